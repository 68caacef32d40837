//! A wall hides from a fluid's point the other bodies that lie behind it. The point feels pieces from farther off than a wall may be
//! thick, and would press on a dry crate outside its tank.

use jostle2d_math::{Real, Vector, max, min};

use super::proxies::Proxies;
use super::touch::Touch;
use crate::ramp::ramp;
use crate::solver::Surroundings;

/// In radii of a point: the most of a piece's thickness that tells which side of a wall it is on. It may sink in from behind by half of
/// that, as contacts let it.
const SKIN: Real = 0.5;

/// In radii: over what distance a shadow fades beyond the edge of a wall.
const PENUMBRA: Real = 0.5;

/// A wall must go on this many times as far to the side as where the line of sight meets it. So it does not hide a plank that only lies
/// level with it.
const OVERHANG: Real = 1.5;

/// In radii: how far a body reaches from its centre when it begins to be a wall, and when it is wholly one. A smaller one keeps nothing dry,
/// and the shadows that moved with the stones of a heap would do work on it.
const WALL_EXTENT: [Real; 2] = [4.0, 6.0];

/// What one point sees.
pub(super) struct Sight<'a> {
    pub(super) place: Vector,
    pub(super) radius: Real,
    pub(super) touches: &'a [Touch],
    pub(super) proxies: &'a Proxies,
    pub(super) surroundings: &'a dyn Surroundings,
}

impl Sight<'_> {
    /// From zero to one: how far the nearest place of a piece is in view.
    pub(super) fn exposure(&self, own: &Touch) -> Real {
        let walls = self.touches.iter().filter(|wall| {
            self.mirror(wall) != self.mirror(own) && wall.gap < Real::INFINITY && wall.normal.dot(&own.normal) > 0.0
        });
        1.0 - walls.map(|wall| self.shade(wall, own)).fold(0.0, max)
    }

    fn mirror(&self, touch: &Touch) -> u32 {
        self.proxies[touch.proxy].moving_body()
    }

    /// The distance to a piece, and the depth of its skin.
    fn measure(&self, touch: &Touch) -> [Real; 2] {
        let thickness = self.surroundings.piece(touch.piece).0.inner_radius();
        [touch.distance(self.radius), min(thickness, SKIN * self.radius)]
    }

    fn shade(&self, wall: &Touch, own: &Touch) -> Real {
        let (cosine, body) = (wall.normal.dot(&own.normal), &self.proxies[wall.proxy]);
        let size = ramp(body.bulk.extent / self.radius, WALL_EXTENT);
        if size == 0.0 {
            return 0.0;
        }
        let ([near, wall_skin], [far, skin]) = (self.measure(wall), self.measure(own));
        let height = near - far * cosine;
        // Two that overlap must not hide each other.
        if near + wall_skin >= far + skin || height >= skin || !wall.blocks(body) {
            return 0.0;
        }
        let aside = (wall.normal - own.normal / cosine) * (OVERHANG * near);
        let probe = self.place - wall.normal * near + aside;
        let tiles = self.touches.iter().filter(|tile| self.mirror(tile) == self.mirror(wall));
        let beyond = tiles.map(|tile| self.clearance(tile, probe)).fold(Real::INFINITY, min);
        let behind = min(2.0 * (skin - height) / max(skin, Real::MIN_POSITIVE), 1.0);
        size * behind * (1.0 - beyond / (PENUMBRA * self.radius)).clamp(0.0, 1.0)
    }

    fn clearance(&self, touch: &Touch, place: Vector) -> Real {
        let proxy = &self.proxies[touch.proxy];
        self.surroundings.piece(touch.piece).0.clearance(proxy.body.rotation().inverse() * proxy.arm(place)).0
    }
}
