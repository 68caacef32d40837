//! A fluid against shapes. A shape fills part of the neighbourhood of a point beside it, as more fluid would, and so it
//! takes part of that point's pressure. The rest goes through their contact.

use jostle2d_math::{Real, max, min, perp};

use super::Coupling;
use super::touch::Touch;
use crate::fluid::kernel::wall;
use crate::fluid::pool::Pool;
use crate::parts::Traits;
use crate::solver::{SolverPoints, Surroundings, position, push, velocity};
use crate::system::Particles;

/// The pressure on a body is stable while a row of points as long as its radius weighs no more than this share of it. A
/// lighter body fills less, and is carried by its contacts.
const HEAVIEST: Real = 0.6;

/// With its [added mass](crate::solver::ENTRAINED), a body that is held fills this share however light it is. A free one
/// would tremble.
const LEAST_FILL: Real = 0.5;

/// In m/s². A body counts as held once the force on it would give one point this acceleration.
const HELD: Real = 50.0;

/// The share of the viscosity that a fluid has of its own, which also acts on walls. Without any, a light ball would spin for ever.
const CLINGING: Real = 3e-3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Wetting {
    pub(super) id: u32,
    pub(super) touch: u32,
    /// The piece is not just one more tile of a nearer one.
    pub(super) is_outermost: bool,
    /// How fast the piece's share of the neighbourhood falls with the distance, in spacings.
    pub(super) slope: Real,
}

/// How far a piece is a wall of its own, and not one more tile of a nearer one: by how far its nearest place stands out of
/// that one's plane.
pub(super) fn novelty(touches: &[Touch], index: usize, radius: Real) -> Real {
    let own = &touches[index];
    let nearer = (0..).zip(touches).filter(|(other, touch)| (touch.gap, *other) < (own.gap, index));
    let height = |(_, touch): (usize, &Touch)| {
        (touch.gap + radius - (own.gap + radius) * own.normal.dot(&touch.normal)) / max(touch.gap + radius, radius)
    };
    max(nearer.map(height).fold(1.0, min), 0.0)
}

impl Coupling {
    /// Tells the fluid of its walls.
    pub(crate) fn wet(&mut self, points: &SolverPoints, pool: &mut Pool, surroundings: &dyn Surroundings) {
        self.wettings.clear();
        for group in self.groups.iter().filter(|group| points.traits[group.id as usize].contains(Traits::FLUID)) {
            let (id, touches) = (group.id as usize, &self.touches[group.range()]);
            for (index, touch) in touches.iter().enumerate() {
                let (proxy, radius) = (&self.proxies[touch.proxy], points.radii[id]);
                let (fill, slope) = wall(0.5 + 0.5 * touch.gap / radius);
                if fill > 0.0 && points.inverse_masses[id] > 0.0 && touch.blocks(proxy) {
                    let (mut share, mass) = (novelty(touches, index, radius), 1.0 / points.inverse_masses[id]);
                    let is_outermost = share > 0.5;
                    if proxy.body.is_dynamic() {
                        let piece = surroundings.piece(touch.piece).0;
                        let row = (0.5 * (piece.reach() + piece.corners().1) / radius + 1.0) * mass;
                        let least = LEAST_FILL * proxy.hold(mass * HELD * self.tuning.units_per_meter);
                        share *= min(max(HEAVIEST / (row * proxy.own_inverse_mass()), least), 1.0);
                    }
                    pool.add_wall(group.id, fill * share);
                    self.wettings.push(Wetting {
                        id: group.id,
                        touch: group.start + index as u32,
                        is_outermost,
                        slope: slope * share,
                    });
                }
            }
        }
    }

    /// Lets the fluid and the shapes drag each other by its viscosity. This comes before any other impulse of the sub-step, which
    /// would pass for a flow.
    pub(crate) fn cling(&mut self, systems: &[Particles], points: &mut SolverPoints, pool: &Pool) {
        for &Wetting { id, touch, slope, .. } in &self.wettings {
            let (touch, member) = (&self.touches[touch as usize], points.members[points.member_index(id)]);
            let Some(fluid) = systems[member.system as usize].settings.fluid else { continue };
            let (proxy, quad) = (&mut self.proxies[touch.proxy], &mut points.state[id as usize]);
            let arm = proxy.arm(position(quad));
            // The shear stress across half a spacing, over a whole one.
            let viscosity = max(fluid.density * fluid.viscosity, CLINGING * pool.least_viscosity);
            let drag = 2.0 * points.h * viscosity * slope / wall(0.5).1;
            let (tangent, own) = (perp(touch.normal), points.inverse_masses[id as usize]);
            let slip = tangent.dot(&(velocity(quad) - touch.surface_velocity(proxy, arm)));
            let impulse = tangent * (slip * min(drag, 1.0 / (own + proxy.response(arm, tangent))));
            push(quad, -impulse * own);
            proxy.receive(arm, impulse);
        }
    }

    /// Lets the fluid and the shapes push each other.
    pub(crate) fn press(&mut self, points: &mut SolverPoints, pool: &Pool) {
        for &Wetting { id, touch, slope, .. } in &self.wettings {
            let (touch, spacing) = (&self.touches[touch as usize], 2.0 * points.radii[id as usize]);
            let (proxy, quad) = (&mut self.proxies[touch.proxy], &mut points.state[id as usize]);
            let impulse = touch.normal * (points.h * pool.pressure(id) * spacing * slope);
            push(quad, impulse * points.inverse_masses[id as usize]);
            proxy.receive(proxy.arm(position(quad)), -impulse);
        }
    }
}
