//! Starts a step: the points go to the solver.

use jostle2d_base::{Key, NONE};
use jostle2d_math::{Aabb, Position, Real, Vector, exp, max, min};

use crate::parts::Traits;
use crate::settings::Integrator;
use crate::solver::{Conditions, Member, SolverPoints, push, solver_id};
use crate::system::Particles;

impl SolverPoints {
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
        let kind = if system.settings.fluid.is_some() { Traits::FLUID } else { Traits::empty() };
        gains.fill(gravity);
        for (slot, point) in points.iter().enumerate() {
            let (place, own) = (point.position - origin, point.velocity + gravity * lag(point.traits));
            let is_held = point.first_link != NONE || point.traits.contains(Traits::RINGED);
            state[slot] = [place.x, place.y, own.x, own.y];
            (inverse_masses[slot], radii[slot]) = (point.inverse_mass, point.radius);
            traits[slot] = point.traits | kind | if is_held { Traits::HELD } else { Traits::empty() };
        }
        // Few are pinned, so the loop above has no branch for them.
        for (slot, _) in inverse_masses.iter().enumerate().filter(|(_, inverse_mass)| **inverse_mass <= 0.0) {
            (state[slot][2], state[slot][3], gains[slot]) = (0.0, 0.0, Vector::zeros());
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
}
