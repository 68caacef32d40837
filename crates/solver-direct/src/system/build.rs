//! Sets up an island's masses and lines for a sub-step.

use jostle2d_dynamics::{Problem, RigidBody};
use jostle2d_math::internal::exp;
use jostle2d_math::{Real, Vector};

use super::builder::{Builder, Ends, triple};
use super::{Link, Part, System};
use crate::choice::inverse_mass;
use crate::factor::Triple;
use crate::forces::Forces;

/// The mass of a locked axis, as a multiple of the island's.
const LOCKED: f64 = 1e14;

/// In metres or radians. A narrower gap counts as none. Otherwise rounding would give the contacts of a heap targets
/// that disagree, and their rigidity would make large forces of that.
const TOUCH: Real = 1e-4;

impl System {
    /// Builds the lines for a sub-step of `h`, starting from `forces`, or without those from the last sub-step.
    /// Returns how far any anchor will leave its tangent.
    pub(super) fn build(&mut self, problem: &Problem<'_>, forces: Option<&Forces>, h: Real) -> Real {
        let (count, total_mass) = (self.members.len() as u32, self.weigh_bodies(h));
        if forces.is_some() {
            self.lines.clear();
            self.tallies.clear();
        }
        let (lines, tallies, is_first) = (&mut self.lines, &mut self.tallies, forces.is_some());
        let touch = TOUCH * problem.units_per_meter;
        let mut builder = Builder {
            lines,
            tallies,
            is_first,
            next: 0,
            h,
            dt: problem.dt,
            count,
            total_mass,
            touch,
            bend: 0.0,
            has_bounds: false,
        };
        let ends = |link: &Link, slots: [u32; 2]| {
            // A contact's bodies may have traded places since the island was analysed.
            let [a, b] = if link.slots == slots { link.ends } else { [link.ends[1], link.ends[0]] };
            Ends {
                bodies: [&self.bodies[a as usize], &self.bodies[b as usize]],
                ranks: [a.min(count), b.min(count)],
                block: link.block,
            }
        };
        for (&slot, link) in self.joints.iter().zip(&self.links) {
            let joint = &problem.joints[slot];
            for (index, equation) in joint.equations().iter().enumerate().filter(|(_, equation)| equation.enabled) {
                let force = forces.map_or_else(Vector::zeros, |forces| forces.of_equation(slot, index));
                let part = |axis| Part::Equation { joint: slot, index: index as u16, axis };
                let starts = joint.bodies().map(|body| &problem.bodies[body]);
                builder.add_equation(equation, &ends(link, joint.bodies()), starts, part, force);
            }
        }
        for (&slot, link) in self.contacts.iter().zip(&self.links[self.joints.len()..]) {
            builder.add_contact(slot, &ends(link, problem.contacts[slot].bodies), problem, forces);
        }
        self.has_bounds = builder.has_bounds;
        builder.bend
    }

    /// Sets the masses, the velocities and the free momenta. Returns the island's mass.
    fn weigh_bodies(&mut self, h: Real) -> Real {
        let members = &self.bodies[..self.members.len()];
        let weight = |body: &RigidBody| if inverse_mass(body) > 0.0 { 1.0 / inverse_mass(body) } else { 0.0 };
        let total: Real = members.iter().map(weight).sum();
        let locked = LOCKED * f64::from(if total > 0.0 { total } else { 1.0 });
        [&mut self.masses, &mut self.velocities, &mut self.momenta].into_iter().for_each(Vec::clear);
        for (body, turning) in members.iter().zip(&mut self.turning) {
            let mass = |inverse: Real| if inverse > 0.0 { f64::from(1.0 / inverse) } else { locked };
            let mass = Triple::new(mass(body.inverse_mass.x), mass(body.inverse_mass.y), mass(body.inverse_inertia));
            let decay = |damping: Real| if damping == 0.0 { 1.0 } else { exp(-damping * h) };
            let free = body.velocity * decay(body.linear_damping) + body.acceleration * h;
            let free =
                triple(free, body.angular_velocity * decay(body.angular_damping) + body.angular_acceleration * h);
            turning.inertia = mass.z;
            self.masses.push(mass);
            self.velocities.push(triple(body.velocity, body.angular_velocity));
            self.momenta.push(mass.component_mul(&free));
        }
        [&mut self.masses, &mut self.velocities, &mut self.momenta]
            .into_iter()
            .for_each(|list| list.push(Triple::zeros()));
        total
    }
}
