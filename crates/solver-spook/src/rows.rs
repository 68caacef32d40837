//! Turns contacts and equations into demands, and the impulses found back into forces.

use std::ops::Range;

use jostle2d_dynamics::gauss_seidel::Bounds;
use jostle2d_dynamics::{Equation, Goal, Link, Measure, Problem, RigidBody, Row, Softness};
use jostle2d_math::{Real, Vector, max, min};

use crate::demand::{Demand, Note, demand_of};
use crate::law::{CONTACT_RELAXATION, JOINT_RELAXATION, Situation};
use crate::{Spook, block, stiffness, warm_start};

/// In m/s. Overlapping bodies part no faster than this.
const PUSH_SPEED: Real = 3.0;

/// In metres: too little to see. A rigid contact with such a gap only keeps it from closing. With no error to mend it
/// can start from all of its last impulse, which is what lets a stack stand on few iterations.
const RESTING_GAPS: Range<Real> = -0.005..0.001;

/// Where a contact's friction comes in [`Note::part`]: after its two points.
const FRICTION: usize = 2;

/// Where the row across a rod comes in [`Note::part`]. It is none of the equation's own, which are at most two.
const ACROSS: usize = 2;

impl Spook {
    pub(crate) fn add_contact(&mut self, slot: u32, problem: &Problem<'_>) {
        let (contact, h) = (&problem.contacts[slot], problem.dt);
        let [a, b] = contact.bodies.map(|end| &problem.bodies[end]);
        let softness = problem.contact_softness[contact.softness as usize];
        let last = std::mem::take(&mut self.contact_forces[slot as usize]);
        let loads = if contact.count == 2 { last.normal } else { [last.normal[0] + last.normal[1], 0.0] };
        let mut demand = |part, row, law, bounds, force: Real| {
            let name = (Link::Contact(slot), (0, part));
            self.demands.push(demand_of(name, (problem, &self.bodies), row, law, bounds, force));
        };
        for (index, point) in contact.evaluate(a, b).enumerate() {
            let (row, meter) = (point.normal_row(), problem.units_per_meter);
            let now = Situation::new(&row, [a, b], h, CONTACT_RELAXATION);
            let is_resting = RESTING_GAPS.contains(&(point.gap / meter));
            let law = if !softness.normal.is_rigid() {
                // A stiff contact sinks so little that it would chatter between being open and shut.
                now.keep_apart(if is_resting { min(point.gap, 0.0) } else { point.gap }, softness.normal)
            } else if is_resting {
                now.drive(0.0, Softness::RIGID)
            } else {
                now.keep_apart(max(point.gap, -PUSH_SPEED * meter * CONTACT_RELAXATION * h), Softness::RIGID)
            };
            demand(index, row, law, Bounds::Between(0.0, Real::INFINITY), loads[index]);
        }
        if let Some(point) = contact.evaluate(a, b).min_by(|x, y| x.gap.total_cmp(&y.gap)) {
            let row = point.friction_row();
            let law = Situation::new(&row, [a, b], h, CONTACT_RELAXATION).drive(contact.slip_target, softness.friction);
            demand(FRICTION, row, law, Bounds::Friction(contact.friction, contact.count.into()), last.friction);
        }
    }

    pub(crate) fn add_joint(&mut self, slot: u32, problem: &Problem<'_>) {
        let (equations, first) = (problem.joints[slot].equations(), self.demands.len());
        self.joint_forces[slot as usize].resize(equations.len(), Default::default());
        for (index, equation) in equations.iter().enumerate() {
            let (_, last) = std::mem::take(&mut self.joint_forces[slot as usize][index]);
            if equation.enabled {
                self.add_equation(slot, index, last, problem);
            }
        }
        block::eliminate(&mut self.demands, first, &self.bodies, &mut self.eliminations);
    }

    fn add_equation(&mut self, slot: u32, index: usize, last: Vector, problem: &Problem<'_>) {
        let (joint, h) = (&problem.joints[slot], problem.dt);
        let (equation, [a, b]) = (&joint.equations()[index], joint.bodies().map(|end| &problem.bodies[end]));
        let ([least, most], softness) = (equation.force_bounds.map(|force| force * h), equation.softness);
        let first = self.demands.len();
        for (axis, row) in equation.measure.rows(a, b).enumerate() {
            let row = if is_firm(equation) { at_one_point(row, &equation.measure, [a, b]) } else { row };
            let (now, force) = (Situation::new(&row, [a, b], h, JOINT_RELAXATION), last[axis]);
            let mut demand = |law, bounds, force| {
                let name = (Link::Joint(slot), (index, axis));
                self.demands.push(demand_of(name, (problem, &self.bodies), row, law, bounds, force));
            };
            let bounds = match equation.measure {
                Measure::Points { .. } if most < Real::INFINITY => Bounds::WithPartner(most, first + 1 - axis),
                _ => Bounds::Between(least, most),
            };
            match equation.goal {
                Goal::Hold(target) => demand(now.hold(row.value - target, softness), bounds, force),
                Goal::Speed(speed) => demand(now.drive(speed, softness), bounds, force),
                Goal::Spring(rest) => {
                    demand(now.spring(row.value - rest, softness, a.springs.max(b.springs)), bounds, force)
                }
                Goal::Range(lower, upper) => {
                    if lower.is_finite() {
                        demand(
                            now.keep_apart(row.value - lower, softness),
                            Bounds::Between(0.0, most),
                            max(force, 0.0),
                        );
                    }
                    if upper.is_finite() {
                        demand(
                            now.keep_under(row.value - upper, softness),
                            Bounds::Between(least, 0.0),
                            min(force, 0.0),
                        );
                    }
                }
                _ => {}
            }
            if let Some(demand) = self.demands.last_mut().filter(|_| softness.is_rigid()) {
                warm_start::cast(demand, equation.goal, row.rate(a, b));
            }
        }
        if let Some((row, law)) = stiffness::across_rod(equation, [a, b], last.x, h) {
            let (name, bounds) = ((Link::Joint(slot), (index, ACROSS)), Bounds::Between(-Real::MAX, Real::MAX));
            self.demands.push(demand_of(name, (problem, &self.bodies), row, law, bounds, 0.0));
        }
    }

    pub(crate) fn keep_forces(&mut self, h: Real) {
        for &Demand { note: Note { source, part: (equation, axis), load, .. }, impulse, .. } in &self.demands {
            match source {
                Link::Joint(_) if axis == ACROSS => {}
                Link::Joint(slot) => {
                    let forces = &mut self.joint_forces[slot as usize][equation];
                    forces.0[axis] += impulse / h;
                    forces.1[axis] += load / h;
                }
                Link::Contact(slot) if axis == FRICTION => self.contact_forces[slot as usize].friction = impulse / h,
                Link::Contact(slot) => {
                    let forces = &mut self.contact_forces[slot as usize];
                    forces.normal[axis] = impulse / h;
                    forces.impulse += impulse;
                }
            }
        }
    }
}

/// Whether an equation gives way to no force.
pub(crate) fn is_firm(equation: &Equation) -> bool {
    equation.softness.is_rigid() && equation.force_bounds[1] == Real::INFINITY
}

/// A rigid pin that has opened would push its two bodies at different points, and that couple would spin them up or
/// down. So its row is moved to one point in the gap, nearer to the heavier body's anchor.
fn at_one_point(row: Row, measure: &Measure, [a, b]: [&RigidBody; 2]) -> Row {
    let Measure::Points { anchors } = *measure else { return row };
    let arms = [a.rotation() * anchors[0], b.rotation() * anchors[1]];
    let gap = (b.center + arms[1]) - (a.center + arms[0]);
    let share = a.inverse_mass.max() / max(a.inverse_mass.max() + b.inverse_mass.max(), Real::MIN_POSITIVE);
    Row::along(row.linear[1], [arms[0] + gap * share, arms[1] - gap * (1.0 - share)], row.value)
}
