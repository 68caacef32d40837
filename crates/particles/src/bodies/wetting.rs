//! A fluid against shapes. A shape fills part of the neighbourhood of a point beside it, as more fluid would, and so it
//! takes part of that point's pressure. The rest goes through their contact.

use jostle2d_math::{Real, Vector, max, min, perp};

use super::Coupling;
use super::proxies::Proxy;
use super::touch::Touch;
use crate::fluid::kernel::{flatness, wall};
use crate::fluid::pool::Pool;
use crate::parts::Traits;
use crate::solver::{SolverPoints, position, push, velocity};
use crate::system::Particles;

/// The share of the viscosity that a fluid has of its own, which also acts on walls. Without any, a light ball would spin for ever.
const CLINGING: Real = 3e-3;

/// The damping ratio between a light body and a point that presses on it. Water stops a ping-pong ball dead, but the wall's fill
/// alone is a spring.
const DAMPING_RATIO: Real = 2.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Wetting {
    pub(super) id: u32,
    pub(super) touch: u32,
    /// The piece is not just one more tile of a nearer one.
    pub(super) is_outermost: bool,
    /// How fast the piece's share of the neighbourhood falls with the distance, in spacings.
    pub(super) slope: Real,
    curvature: Real,
}

impl Wetting {
    /// h² times the stiffness between the point and the piece. A lighter body would be flung off in a sub-step.
    pub(super) fn mass(&self, pool: &Pool, h: Real) -> Real {
        let pressure = pool.pressure(self.id);
        if pressure > 0.0 {
            h * h * (pool.modulus() * self.slope * self.slope + pressure * self.curvature)
        } else {
            0.0
        }
    }
}

/// How far a piece is a wall of its own, and not one more tile of a nearer one: by how far its nearest place stands out of
/// that one's plane. A nearer one hides it by no more than its `opacity`, from zero to one.
pub(super) fn novelty(touches: &[Touch], index: usize, radius: Real, opacity: impl Fn(&Touch) -> Real) -> Real {
    let own = &touches[index];
    let nearer = (0..).zip(touches).filter(|(other, touch)| (touch.gap, *other) < (own.gap, index));
    let hidden = |(_, touch): (usize, &Touch)| {
        let height = touch.gap + radius - (own.gap + radius) * own.normal.dot(&touch.normal);
        opacity(touch) * (1.0 - max(height / max(touch.gap + radius, radius), 0.0))
    };
    1.0 - nearer.map(hidden).fold(0.0, max)
}

/// A dashpot between a point and a shape: impulse = mass · the speed that is left between them along this `way`.
fn resist(points: &mut SolverPoints, id: u32, touch: &Touch, proxy: &mut Proxy, way: Vector, mass: Real) {
    if mass > 0.0 {
        let (quad, own) = (&mut points.state[id as usize], points.inverse_masses[id as usize]);
        let arm = proxy.arm(position(quad));
        let slip = way.dot(&(velocity(quad) - touch.surface_velocity(proxy, arm)));
        let impulse = way * (slip / (1.0 / mass + own + proxy.response(arm, way)));
        push(quad, -impulse * own);
        proxy.receive(arm, impulse);
    }
}

impl Coupling {
    /// Tells the fluid of its walls.
    pub(crate) fn wet(&mut self, points: &SolverPoints, pool: &mut Pool) {
        self.wettings.clear();
        for group in self.groups.iter().filter(|group| points.traits[group.id as usize].contains(Traits::FLUID)) {
            let (id, touches) = (group.id as usize, &self.touches[group.range()]);
            for (index, touch) in touches.iter().enumerate() {
                let (proxy, radius) = (&self.proxies[touch.proxy], points.radii[id]);
                let [fill, slope, curvature] = wall(0.5 + 0.5 * touch.gap / radius);
                if fill > 0.0 && points.inverse_masses[id] > 0.0 && touch.blocks(proxy) {
                    let flatness = |touch: &Touch| flatness(0.5 * self.proxies[touch.proxy].extent / radius);
                    let own = flatness(touch);
                    let novelty = novelty(touches, index, radius, |nearer| min(flatness(nearer) / own, 1.0));
                    let share = novelty * own;
                    pool.add_wall(group.id, fill * share);
                    self.wettings.push(Wetting {
                        id: group.id,
                        touch: group.start + index as u32,
                        is_outermost: novelty > 0.5,
                        slope: slope * share,
                        curvature: curvature * share,
                    });
                }
            }
        }
    }

    /// Lets the fluid and the shapes drag each other by its viscosity, and damps light bodies. This comes before any other impulse
    /// of the sub-step, which would pass for a flow.
    pub(crate) fn cling(&mut self, systems: &[Particles], points: &mut SolverPoints, pool: &Pool) {
        for wetting @ &Wetting { id, touch, slope, .. } in &self.wettings {
            let (touch, member) = (&self.touches[touch as usize], points.members[points.member_index(id)]);
            let Some(fluid) = systems[member.system as usize].settings.fluid else { continue };
            let proxy = &mut self.proxies[touch.proxy];
            // The shear stress across half a spacing, over a whole one.
            let viscosity = max(fluid.density * fluid.viscosity, CLINGING * pool.least_viscosity);
            let drag = 2.0 * points.h * viscosity * slope / wall(0.5)[1];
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
    pub(crate) fn press(&mut self, points: &mut SolverPoints, pool: &Pool) {
        for &Wetting { id, touch, slope, .. } in &self.wettings {
            let (touch, spacing) = (&mut self.touches[touch as usize], 2.0 * points.radii[id as usize]);
            let (proxy, quad) = (&mut self.proxies[touch.proxy], &mut points.state[id as usize]);
            let impulse = touch.normal * (points.h * pool.pressure(id) * spacing * slope);
            push(quad, impulse * points.inverse_masses[id as usize]);
            proxy.receive(proxy.arm(position(quad)), -impulse);
            // A light body may float on this alone, and must sleep and wake with the fluid.
            touch.has_touched |= impulse != Vector::zeros();
        }
    }
}
