//! A fluid against shapes. A shape takes the pressure on the [images](super::images) in it, which is nearly all of it. The rest
//! goes through its contacts with the points.

use jostle2d_math::{Real, Vector, max, min, perp};

use super::Coupling;
use super::images::Image;
use super::proxies::Proxy;
use super::shadows::Sight;
use super::touch::Touch;
use crate::fluid::kernel::{SUPPORT, WALL_RANGE, flatness};
use crate::fluid::pool::Pool;
use crate::parts::Traits;
use crate::solver::{SolverPoints, Surroundings, position, push, velocity};

/// The share of the viscosity that a fluid has of its own, which also acts on walls. Without any, a light ball would spin for ever.
const CLINGING: Real = 3e-3;

/// The damping ratio between a light body and a point that presses on it. Water stops a ping-pong ball dead, but the images
/// alone are a spring.
const DAMPING_RATIO: Real = 2.0;

/// The slope of a point that touches a flat wall, in a square grid.
const FULL_SLOPE: Real = 0.89;

/// A point that feels a piece. Its image has the same index.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wetting {
    pub(super) id: u32,
    pub(super) touch: u32,
    /// How fast the piece's share of the neighbourhood falls with the distance, in spacings.
    pub(super) slope: Real,
    /// How far no [shadow](super::shadows) hides the piece.
    pub(super) exposure: Real,
    /// The share of the point that the body displaces, if it is [debris](super::debris).
    pub(super) displaced: Real,
    /// The point's velocity at the start of the sub-step.
    pub(super) start: Vector,
}

impl Wetting {
    /// h² times the stiffness between the point and the piece. A lighter body would be flung off in a sub-step.
    pub(super) fn mass(&self, pool: &Pool, h: Real) -> Real {
        pool.tautness(self.id) * h * h * pool.modulus() * self.slope * self.slope
    }
}

/// How far a piece is a wall of its own, and not one more tile of a nearer one: by how far its nearest place stands out of
/// that one's plane. Only those that `may_hide` it count.
pub(super) fn novelty(touches: &[Touch], index: usize, radius: Real, may_hide: impl Fn(&Touch) -> bool) -> Real {
    let own = &touches[index];
    let nearer = (0..).zip(touches).filter(|(other, touch)| (touch.clearance(), *other) < (own.clearance(), index));
    let standing = |(_, touch): (usize, &Touch)| {
        let height = touch.clearance() + radius - (own.clearance() + radius) * own.normal.dot(&touch.normal);
        max(height / max(touch.clearance() + radius, radius), 0.0)
    };
    nearer.filter(|(_, touch)| may_hide(touch)).map(standing).fold(1.0, min)
}

/// How fast the normal turns as a point with this centre and radius moves along a piece: not at all beside a face.
fn curvature(touch: &Touch, proxy: &Proxy, (place, radius): (Vector, Real), surroundings: &dyn Surroundings) -> Real {
    let (corners, rounding) = surroundings.piece(touch.piece).0.corners();
    let local = proxy.body.rotation().inverse() * proxy.arm(place);
    let nearest = corners.map(|corner| (corner - local).norm_squared()).fold(Real::INFINITY, min).sqrt();
    if nearest - rounding < touch.distance(radius) + touch.tolerance { 1.0 / max(nearest, radius) } else { 0.0 }
}

/// A dashpot between a point and a shape: impulse = mass · the speed that is left between them along this `way`.
fn resist(points: &mut SolverPoints, id: u32, touch: &Touch, proxy: &mut Proxy, way: Vector, mass: Real) {
    if mass > 0.0 {
        let (quad, own) = (&mut points.state[id as usize], points.inverse_masses[id as usize]);
        let arm = proxy.arm(position(quad));
        let slip = way.dot(&(velocity(quad) - touch.surface_velocity(proxy, arm)));
        let impulse = way * (slip / (1.0 / mass + own + proxy.response(arm, way)));
        push(quad, -impulse * own);
        proxy.feel(arm, impulse);
    }
}

impl Coupling {
    /// Tells the fluid of its walls.
    pub(crate) fn wet(&mut self, points: &SolverPoints, pool: &mut Pool, surroundings: &dyn Surroundings) {
        self.wettings.clear();
        self.images.list.clear();
        for group in self.groups.iter().filter(|group| points.traits[group.id as usize].contains(Traits::FLUID)) {
            let (id, touches) = (group.id as usize, &self.touches[group.range()]);
            let (place, radius) = (position(&points.state[id]), points.radii[id]);
            let sight = Sight { place, radius, touches, proxies: &self.proxies, surroundings };
            for (index, touch) in touches.iter().enumerate() {
                let proxy = &self.proxies[touch.proxy];
                let distance = touch.distance(radius);
                if distance < 2.0 * radius * WALL_RANGE && points.inverse_masses[id] > 0.0 && touch.blocks(proxy) {
                    let (flatness, mirror) =
                        (flatness(0.5 * proxy.bulk.extent / radius) * proxy.solidity(radius), proxy.moving_body());
                    let exposure = sight.exposure(touch);
                    let novelty = exposure
                        * novelty(touches, index, radius, |nearer| self.proxies[nearer.proxy].moving_body() == mirror);
                    let (normal, [area, half]) = (touch.normal, pool.size(group.id));
                    self.images.list.push(Image { place, area, half, normal, distance, novelty, flatness, mirror });
                    let (id, touch) = (group.id, group.start + index as u32);
                    self.wettings.push(Wetting {
                        id,
                        touch,
                        slope: 0.0,
                        exposure,
                        displaced: 0.0,
                        start: velocity(&points.state[id as usize]),
                    });
                }
            }
        }
        self.images.fill(pool.norm(), SUPPORT * pool.coarsest);
        for (wetting, effect) in self.wettings.iter_mut().zip(&self.images.effects) {
            pool.add_wall(wetting.id, effect.fill);
            wetting.slope = effect.slope * 2.0 * points.radii[wetting.id as usize];
        }
        self.immerse(points, pool);
    }

    /// Lets the fluid and the shapes drag each other by its viscosity, and damps light bodies. This comes before any other impulse
    /// of the sub-step, which would pass for a flow.
    pub(crate) fn cling(&mut self, points: &mut SolverPoints, pool: &Pool) {
        for wetting @ &Wetting { id, touch, slope, .. } in &self.wettings {
            let touch = &self.touches[touch as usize];
            let proxy = &mut self.proxies[touch.proxy];
            // The shear stress across half a spacing, over a whole one. A pinched point would rattle in its seam.
            let viscosity = pool.viscosity(id, points, CLINGING + touch.pinch);
            let drag = 2.0 * points.h * viscosity * max(slope / FULL_SLOPE, touch.pinch);
            resist(points, id, touch, proxy, perp(touch.normal), drag);
            let (own, bare) = (points.inverse_masses[id as usize], proxy.own_inverse_mass());
            if bare > 0.0 {
                let response = own + proxy.response(proxy.arm(position(&points.state[id as usize])), touch.normal);
                let critical = 2.0 * (wetting.mass(pool, points.h) / response).sqrt();
                resist(points, id, touch, proxy, touch.normal, DAMPING_RATIO * critical * bare / (bare + own));
            }
        }
    }

    /// Lets the fluid and the shapes push each other.
    pub(crate) fn press(&mut self, points: &mut SolverPoints, pool: &Pool, surroundings: &dyn Surroundings) {
        self.images.press(|index| pool.wall_pressure(self.wettings[index].id));
        for (&Wetting { id, touch, .. }, effect) in self.wettings.iter().zip(&self.images.effects) {
            let touch = &mut self.touches[touch as usize];
            let (proxy, quad) = (&mut self.proxies[touch.proxy], &mut points.state[id as usize]);
            let mut impulse = touch.normal * (points.h * effect.load);
            if effect.moment != 0.0 {
                let turning = curvature(touch, proxy, (position(quad), points.radii[id as usize]), surroundings);
                impulse += perp(touch.normal) * (points.h * effect.moment * turning);
            }
            push(quad, (impulse + effect.push * points.h) * points.inverse_masses[id as usize]);
            proxy.feel(proxy.arm(position(quad)), -impulse);
            // A light body may float on this alone, and must sleep and wake with the fluid.
            touch.has_touched |= impulse != Vector::zeros();
        }
    }
}
