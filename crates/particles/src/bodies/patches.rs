//! What the points that wet each moving body show after a step: which body squeezes the fluid hardest, for the
//! [review](Pool::review), and whether one is still rising or sinking.

use jostle2d_base::{NONE, refill};
use jostle2d_math::{Aabb, Real, Vector, length};

use super::Coupling;
use super::touch::Touch;
use crate::fluid::pool::Pool;
use crate::solver::{SolverPoints, position};

/// So many more points, with no compression, count toward each body's mean. A speck then does not outrank a piston.
const BYSTANDERS: Real = 10.0;

/// Over the size of a body's wetted part: how far round that the window reaches.
const MARGIN: Real = 0.5;

/// The points lie all round a body if the mean of their normals is shorter than this. It is 0.64 for a ball that is half under.
const LOPSIDED: Real = 0.25;

/// The share of the sleep speed at which such a body keeps the fluid awake. The points' own viscosity may hold a pebble to far less
/// than its true speed.
const CREEPING: Real = 0.05;

/// The points that wet one body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    bounds: Aabb,
    count: Real,
    compressions: Real,
    normals: Vector,
}

impl Coupling {
    /// After the last sub-step. It is empty if no moving body is wet.
    pub(crate) fn window(&mut self, points: &SolverPoints, pool: &Pool) -> Aabb {
        let empty = Patch { bounds: Aabb::EMPTY, count: 0.0, compressions: 0.0, normals: Vector::zeros() };
        refill(&mut self.patches, self.proxies.count(), empty);
        for wetting in &self.wettings {
            let Touch { proxy, normal, .. } = self.touches[wetting.touch as usize];
            if self.proxies[proxy].moving_body() != NONE {
                let (patch, place) = (&mut self.patches[proxy as usize], position(&points.state[wetting.id as usize]));
                patch.bounds = patch.bounds.union(&Aabb { min: place, max: place });
                patch.normals += normal;
                (patch.count, patch.compressions) =
                    (patch.count + 1.0, patch.compressions + pool.compression(wetting.id));
            }
        }
        let mean = |patch: &Patch| patch.compressions / (patch.count + BYSTANDERS);
        let worst = self.patches.iter().filter(|patch| patch.count > 0.0).max_by(|a, b| mean(a).total_cmp(&mean(b)));
        worst.map_or(Aabb::EMPTY, |Patch { bounds, .. }| bounds.padded(MARGIN * bounds.size().max()))
    }

    /// After the [window](Self::window): whether a free body is still on its way through the fluid.
    pub(crate) fn has_creeper(&self, sleep_speed: Real) -> bool {
        (0..).zip(&self.patches).any(|(proxy, patch)| {
            let proxy = &self.proxies[proxy];
            let is_free = proxy.body.is_dynamic() && !proxy.is_tied;
            is_free
                && (length(patch.normals) < LOPSIDED * patch.count || proxy.calm == 1.0)
                && length(proxy.body.velocity) > CREEPING * sleep_speed
        })
    }
}
