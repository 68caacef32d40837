//! Sets up a system's masses and lines for a sub-step.

use jostle2d_dynamics::{Link, Motion, Problem, RigidBody};
use jostle2d_math::{Real, max, min};

use super::builder::{Builder, Ends, triple};
use super::stiffness::Turning;
use super::{Bulk, System};
use crate::factor::Triple;
use crate::load_path::need::radius_of_gyration;
use crate::record::{ROWS_PER_EQUATION, Record};

/// The mass of a locked axis, as a multiple of the system's.
const LOCKED: f64 = 1e14;

impl System {
    pub(super) fn weigh_bodies(&mut self) {
        let members = &self.bodies[..self.members.len()];
        let amount = |inverse: Real| if inverse > 0.0 { f64::from(1.0 / inverse) } else { 0.0 };
        self.bulk = Bulk::of(members);
        self.least_radius = members.iter().map(radius_of_gyration).filter(|&radius| radius > 0.0).fold(Real::MAX, min);
        let locked = LOCKED * max(self.bulk.inverse.map(amount).iter().sum::<f64>(), 1.0);
        let or_locked = |inverse: Real| if inverse > 0.0 { amount(inverse) } else { locked };
        let masses = |body: &RigidBody| {
            Triple::from([body.inverse_mass.x, body.inverse_mass.y, body.inverse_inertia].map(or_locked))
        };
        self.masses.clear();
        self.masses.extend(members.iter().map(masses).chain([Triple::zeros()]));
        self.turning.clear();
        self.turning.extend(self.masses.iter().map(|mass| Turning::new(mass.z)));
    }

    /// Builds the lines for the bodies as they now stand.
    pub(super) fn build(&mut self, problem: &Problem<'_>, records: &[Record]) {
        let time = self.h * self.substep as Real;
        if self.substep > 0 {
            self.place_bodies(problem, time);
        }
        for (velocity, body) in self.velocities.iter_mut().zip(&self.bodies[..self.members.len()]) {
            *velocity = triple(body.velocity, body.angular_velocity);
        }
        let count = self.members.len() as u32;
        let mut builder = Builder::new(&mut self.lines, &mut self.rows, problem, [self.h, time], count, &self.bulk);
        for (&index, place) in self.records.iter().zip(&self.places) {
            let record = &records[index as usize];
            let bodies = place.ends.map(|end| &self.bodies[end as usize]);
            let ranks = place.ends.map(|end| end.min(count));
            let is_in_machine =
                matches!(record.link, Link::Contact(_)) && ranks.iter().any(|&rank| self.jointed.contains(rank));
            let ends = Ends { bodies, ranks, block: place.block, record, index, is_in_machine };
            match record.link {
                Link::Contact(slot) => builder.add_contact(&problem.contacts[slot], &ends),
                Link::Joint(slot) => {
                    let joint = &problem.joints[slot];
                    for (index, equation) in
                        joint.equations().iter().enumerate().filter(|(_, equation)| equation.enabled)
                    {
                        let starts = joint.bodies().map(|body| &problem.bodies[body]);
                        builder.add_equation(equation, &ends, starts, index * ROWS_PER_EQUATION);
                    }
                }
            }
        }
        (self.has_bounds, self.is_built, self.is_factorised) = (builder.has_bounds, true, false);
        self.start_stiffness();
        self.couple_lines(true);
    }

    /// Moves the bodies to where the sub-steps so far have taken them.
    fn place_bodies(&mut self, problem: &Problem<'_>, time: Real) {
        for (index, (body, &slot)) in self.bodies.iter_mut().zip(&self.slots).enumerate() {
            let (start, steady) = (&problem.bodies[slot], Motion::steady(body.velocity, body.angular_velocity, time));
            let motion = self.motions.get(index).unwrap_or(&steady);
            body.center = start.center + motion.shift;
            body.set_angle(start.angle() + f64::from(motion.turn));
        }
    }
}
