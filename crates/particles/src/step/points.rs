//! The points of an island during a step, one system after another.

use std::ops::Range;

use jostle2d_base::{Key, NONE};
use jostle2d_math::{Aabb, Position, Real, Vector, exp, max, min};
use jostle2d_parallel::lanes::Quad;

use super::{Conditions, largest, push, velocity};
use crate::point::Traits;
use crate::{Integrator, Particles};

/// A point's solver id within its system. The first id is a spare, for lanes that are not in use.
#[inline]
pub(crate) fn solver_id(slot: u32) -> usize {
    slot as usize + 1
}

/// One system of the island.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub(crate) system: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// The share of a velocity that drag leaves after a sub-step.
    keep: Real,
}

impl Member {
    pub(crate) fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Drag, gravity and applied forces.
    pub(crate) fn kick(&self, state: &mut [Quad], gains: &[Vector], inverse_masses: &[Real]) {
        if self.keep < 1.0 {
            for (quad, _) in state.iter_mut().zip(inverse_masses).filter(|(_, inverse_mass)| **inverse_mass > 0.0) {
                (quad[2], quad[3]) = (quad[2] * self.keep, quad[3] * self.keep);
            }
        }
        state.iter_mut().zip(gains).for_each(|(quad, &gain)| push(quad, gain));
    }
}

/// All lists but `members` are by id.
#[derive(Debug, Default)]
pub(crate) struct SolverPoints {
    /// The length of a sub-step.
    pub(crate) h: Real,
    /// What positions are measured from, so that they are exact far out in the world too.
    pub(crate) origin: Position,
    pub(crate) members: Vec<Member>,
    pub(crate) state: Vec<Quad>,
    pub(crate) inverse_masses: Vec<Real>,
    pub(crate) radii: Vec<Real>,
    pub(crate) traits: Vec<Traits>,
    /// The velocity that gravity and applied forces add in a sub-step.
    pub(crate) gains: Vec<Vector>,
    /// How far the point is to move in this sub-step to mend overlaps, apart from its velocity.
    pub(crate) nudges: Vec<Vector>,
    /// Some nudge may not be zero.
    pub(crate) is_nudged: bool,
}

impl SolverPoints {
    pub(crate) fn member_index(&self, id: u32) -> usize {
        self.members.partition_point(|member| member.end <= id)
    }

    pub(super) fn load(&mut self, systems: &mut [Particles], island: &[u32], conditions: &Conditions<'_>, h: Real) {
        let (mut bounds, mut count) = (Aabb::EMPTY, 0);
        self.members.clear();
        for &index in island {
            let system = &systems[index as usize];
            let (start, end) = (count, count + solver_id(system.points.slots().len() as u32));
            let keep = exp(-system.settings.drag * h);
            self.members.push(Member { system: index, start: start as u32, end: end as u32, keep });
            (bounds, count) = (bounds.union(&system.presence.bounds), end);
        }
        // The corner nearest the world's origin. One point that flies off cannot take it away from the rest.
        let nearest =
            bounds.min.zip_map(&bounds.max, |low, high| if low <= high { max(min(0.0, high), low) } else { 0.0 });
        (self.h, self.origin) = (h, nearest.into());
        self.state.resize(count, [0.0; 4]);
        self.inverse_masses.resize(count, 0.0);
        self.radii.resize(count, 0.0);
        self.traits.resize(count, Traits::GHOST);
        self.gains.resize(count, Vector::zeros());
        self.nudges.resize(count, Vector::zeros());
        for index in 0..self.members.len() {
            let member = self.members[index];
            self.load_member(&member, &mut systems[member.system as usize], conditions);
        }
    }

    fn load_member(&mut self, member: &Member, system: &mut Particles, conditions: &Conditions<'_>) {
        let (spare, first, end) = (member.start as usize, member.start as usize + 1, member.end as usize);
        (self.state[spare], self.gains[spare], self.traits[spare]) = ([0.0; 4], Vector::zeros(), Traits::GHOST);
        self.inverse_masses[spare] = 0.0;
        let (state, gains, traits) =
            (&mut self.state[first..end], &mut self.gains[first..end], &mut self.traits[first..end]);
        let (inverse_masses, radii) = (&mut self.inverse_masses[first..end], &mut self.radii[first..end]);
        let (points, h, origin) = (system.points.slots(), self.h, self.origin);
        // A velocity at the start of a sub-step is half a kick away from the mean over the one before.
        let lag = |traits: Traits| match system.settings.integrator {
            Integrator::Verlet if traits.contains(Traits::LEVEL) => -0.5,
            _ => 0.0,
        };
        let gravity = conditions.gravity * h;
        for (slot, point) in points.iter().enumerate() {
            let gain = if point.inverse_mass > 0.0 { gravity } else { Vector::zeros() };
            let own =
                if point.inverse_mass > 0.0 { point.velocity + gain * lag(point.traits) } else { Vector::zeros() };
            let (place, is_held) =
                (point.position - origin, point.first_link != NONE || point.traits.contains(Traits::RINGED));
            (state[slot], gains[slot]) = ([place.x, place.y, own.x, own.y], gain);
            (inverse_masses[slot], radii[slot]) = (point.inverse_mass, point.radius);
            traits[slot] = point.traits | if is_held { Traits::HELD } else { Traits::empty() };
        }
        system.forces.draw(conditions.banked_share, conditions.dt, |slot, force| {
            let gain = force * (h * inverse_masses[slot]);
            gains[slot] += gain;
            push(&mut state[slot], gain * lag(traits[slot]));
        });
        for &(slot, goal) in &system.goals {
            push(&mut state[slot as usize], (Position::from(goal) - points[slot as usize].position) / conditions.dt);
        }
        system.attachments.iter().for_each(|attachment| traits[attachment.point.slot() as usize] |= Traits::HELD);
    }

    /// The largest coordinate of these points' nudges, without its sign.
    #[inline(always)]
    pub(crate) fn longest_nudge(&self, points: Range<usize>) -> Real {
        if self.is_nudged { largest(self.nudges[points].iter().flat_map(|nudge| [&nudge.x, &nudge.y])) } else { 0.0 }
    }

    pub(super) fn drift(&mut self) {
        let h = self.h;
        if !std::mem::take(&mut self.is_nudged) {
            return self
                .state
                .iter_mut()
                .for_each(|quad| (quad[0], quad[1]) = (quad[0] + quad[2] * h, quad[1] + quad[3] * h));
        }
        for (quad, nudge) in self.state.iter_mut().zip(&self.nudges) {
            let shift = velocity(quad) * h + *nudge;
            *quad = [quad[0] + shift.x, quad[1] + shift.y, quad[2], quad[3]];
        }
        self.nudges.fill(Vector::zeros());
    }
}
