//! Turns one equation or contact into lines.

use jostle2d_dynamics::{Contact, Equation, Goal, Measure, Problem, RigidBody, Row, Softness};
use jostle2d_math::internal::{max, min};
use jostle2d_math::{Real, Vector, perp};

use super::Part;
use super::line::{Line, Role};
use crate::choice::inverse_mass;
use crate::factor::Triple;
use crate::forces::Forces;

/// How many times the whole island's mass a rigid row weighs. A sudden load slips by its reciprocal, for one step.
const JOINT_RIGIDITY: Real = 1e4;

/// Less than that of joints: contacts are often redundant, and then rounding times this is a false force.
const CONTACT_RIGIDITY: Real = 300.0;

/// The most that a row may outweigh its own bodies. Double precision then has four digits left for their masses.
const LARGEST_RIGIDITY: Real = 1e11;

/// What is asked of a row.
#[derive(Clone, Copy)]
struct Demand {
    goal: Goal,
    softness: Softness,
    bounds: [Real; 2],
    rigidity: Real,
    /// What the rate will grow by over the sub-step, as the bodies turn.
    drift: Real,
    force: Real,
    leverage: [Real; 2],
    /// The whole error, if the row is one of two.
    distance: Option<Real>,
}

impl Demand {
    /// How a rigid row gets rid of an error: by a true speed, or by a mending that leaves none behind.
    ///
    /// Mending knows no bounds on force. So a row that is too weak to close its error within the sub-step pulls its
    /// bodies back instead, at a speed from which it can stop them.
    #[inline(always)]
    fn recovery(&self, error: Real, inverse_mass: Real, h: Real) -> (Real, Real) {
        let acceleration = inverse_mass * if error > 0.0 { -self.bounds[0] } else { self.bounds[1] };
        let distance = self.distance.unwrap_or(error.abs());
        if acceleration * h * h < distance {
            (-error * (acceleration / distance).sqrt(), 0.0)
        } else {
            (0.0, -error / h)
        }
    }
}

/// Adds the lines of one link.
pub(super) struct Builder<'a> {
    pub(super) lines: &'a mut Vec<Line>,
    pub(super) tallies: &'a mut Vec<(Part, Real)>,
    /// In a later sub-step the lines are there already, and their impulses are the ones to start from.
    pub(super) is_first: bool,
    pub(super) next: usize,
    pub(super) h: Real,
    pub(super) dt: Real,
    pub(super) count: u32,
    pub(super) total_mass: Real,
    pub(super) touch: Real,
    pub(super) bend: Real,
    pub(super) has_bounds: bool,
}

/// The bodies of a link.
#[derive(Clone, Copy)]
pub(super) struct Ends<'a> {
    pub(super) bodies: [&'a RigidBody; 2],
    pub(super) ranks: [u32; 2],
    pub(super) block: u32,
}

#[inline(always)]
pub(super) fn triple(linear: Vector, angular: Real) -> Triple {
    Triple::new(linear.x.into(), linear.y.into(), angular.into())
}

impl Builder<'_> {
    #[inline(always)]
    pub(super) fn add_equation(
        &mut self,
        equation: &Equation,
        ends: &Ends<'_>,
        starts: [&RigidBody; 2],
        part: impl Fn(u8) -> Part,
        force: Vector,
    ) {
        let ([a, b], h) = (ends.bodies, self.h);
        let arms = match equation.measure {
            Measure::Points { anchors }
            | Measure::Offset { anchors, .. }
            | Measure::Distance { anchors }
            | Measure::Pulley { anchors, .. } => [a.rotation() * anchors[0], b.rotation() * anchors[1]],
            _ => [Vector::zeros(); 2],
        };
        let spins = [a.angular_velocity * a.angular_velocity, b.angular_velocity * b.angular_velocity];
        let demand = |row: &Row, force: Real| {
            let leverage = [row.linear[0].dot(&arms[0]), row.linear[1].dot(&arms[1])];
            let (goal, softness, bounds) = (equation.goal, equation.softness, equation.force_bounds);
            let drift = -h * (leverage[0] * spins[0] + leverage[1] * spins[1]);
            Demand { goal, softness, bounds, rigidity: JOINT_RIGIDITY, drift, force, leverage, distance: None }
        };
        if let Measure::Points { .. } = equation.measure {
            let error = (b.center - a.center) + (arms[1] - arms[0]);
            for (axis, direction) in [Vector::x(), Vector::y()].into_iter().enumerate() {
                let (row, most) = (Row::along(direction, arms, error[axis]), equation.force_bounds[1]);
                let distance = most.is_finite().then(|| error.norm());
                let demand = Demand { bounds: [-most, most], distance, ..demand(&row, force[axis]) };
                let line = self.add(ends, &row, demand, part(axis as u8));
                if axis == 1 && most.is_finite() {
                    line.role = Role::SecondOfPair(most * h);
                }
            }
            return;
        }

        let Some(mut row) = equation.measure.rows(a, b).next() else { return };
        let mut demand = demand(&row, force.x);
        let passing = b.velocity_at(arms[1]) - a.velocity_at(arms[0]);
        let across = perp(row.linear[1]);
        match equation.measure {
            Measure::Distance { .. } => {
                demand.drift +=
                    h * min(passing.dot(&across) * passing.dot(&across) / max(row.value, 1e-9), passing.norm() / h)
            }
            Measure::Offset { .. } => {
                demand.drift += h * (2.0 * a.angular_velocity * passing.dot(&across) - spins[0] * row.value)
            }
            // A lever as long as the island multiplies whatever a weld gives.
            Measure::Angle { .. } => demand.rigidity *= (self.count as Real).min(1000.0),
            Measure::Raw(_) => {
                let moved = |side: usize, now: &RigidBody| {
                    row.linear[side].dot(&(now.center - starts[side].center))
                        + row.angular[side] * (now.angle() - starts[side].angle()) as Real
                };
                row.value += moved(0, a) + moved(1, b);
            }
            _ => {}
        }
        let first = self.next;
        if let Goal::Range(lower, upper) = equation.goal {
            let [least, most] = equation.force_bounds;
            let sides = [
                (Goal::Range(lower, Real::INFINITY), lower, [0.0, most]),
                (Goal::Range(Real::NEG_INFINITY, upper), upper, [least, 0.0]),
            ];
            for (goal, _, bounds) in sides.into_iter().filter(|side| side.1.is_finite()) {
                self.add(ends, &row, Demand { goal, bounds, ..demand }, part(0));
            }
        } else {
            self.add(ends, &row, demand, part(0));
        }
        if matches!(equation.measure, Measure::Distance { .. }) && self.next > first {
            let (sideways, nothing) = (Row::along(across, arms, 0.0), Softness::new(0.0, 0.0));
            let demand = Demand {
                goal: Goal::Speed(0.0),
                softness: nothing,
                bounds: [Real::NEG_INFINITY, Real::INFINITY],
                drift: 0.0,
                force: 0.0,
                leverage: [0.0; 2],
                ..demand
            };
            self.add(ends, &sideways, demand, Part::Nothing).role = Role::Sideways(h / max(row.value, 1e-9), 1);
        }
    }

    pub(super) fn add_contact(&mut self, slot: u32, ends: &Ends<'_>, problem: &Problem<'_>, forces: Option<&Forces>) {
        let (contact, [a, b]): (&Contact, _) = (&problem.contacts[slot], ends.bodies);
        let softness = problem.contact_softness[contact.softness as usize];
        let last = forces.map(|forces| forces.contacts[slot as usize]).unwrap_or_default();
        let loads = if contact.count == 2 { last.normal } else { [last.normal[0] + last.normal[1], 0.0] };
        let (goal, bounds) = (Goal::Range(0.0, Real::INFINITY), [0.0, Real::INFINITY]);
        let normal = Demand {
            goal,
            softness: softness.normal,
            bounds,
            rigidity: CONTACT_RIGIDITY,
            drift: 0.0,
            force: 0.0,
            leverage: [0.0; 2],
            distance: None,
        };
        let mut nearest = None;
        for (index, point) in contact.evaluate(a, b).enumerate() {
            self.add(
                ends,
                &point.normal_row(),
                Demand { force: loads[index], ..normal },
                Part::Contact { slot, point: index as u8 },
            );
            nearest = nearest.filter(|&(gap, _)| gap <= point.gap).or(Some((point.gap, point.friction_row())));
        }
        if let Some((_, row)) = nearest {
            let bounds = [Real::NEG_INFINITY, Real::INFINITY];
            let grip = Demand {
                goal: Goal::Speed(contact.slip_target),
                softness: softness.friction,
                bounds,
                force: last.friction,
                ..normal
            };
            self.add(ends, &row, grip, Part::Contact { slot, point: 2 }).role =
                Role::Friction(contact.friction, contact.count.min(2));
        }
    }

    /// A range must have only one finite limit.
    #[inline(always)]
    fn add(&mut self, ends: &Ends<'_>, row: &Row, demand: Demand, part: Part) -> &mut Line {
        let ([a, b], h) = (ends.bodies, self.h);
        let (error, is_slack) = match demand.goal {
            Goal::Hold(target) | Goal::Spring(target) => (row.value - target, false),
            Goal::Range(lower, _) if lower.is_finite() => (row.value - lower, row.value > lower),
            Goal::Range(_, upper) => (row.value - upper, row.value < upper),
            _ => (0.0, false),
        };
        let speed = if let Goal::Speed(speed) = demand.goal { Some(speed) } else { None };
        let inverse = row.inverse_mass(a, b);
        let mass = if inverse > 1e-30 { 1.0 / inverse } else { 0.0 };
        let last = if self.is_first { f64::from(demand.force * h) } else { self.lines[self.next].impulse };
        let bounds = [f64::from(demand.bounds[0] * h), f64::from(demand.bounds[1] * h)];
        let impulse = last.max(bounds[0]).min(bounds[1]);

        let (weight, base, mut target, mending) = match demand.softness.resolve(mass, self.dt) {
            // Aiming along the chord of the path, and not its tangent, is what keeps a swing's energy.
            None => {
                let rigidity = demand.rigidity * max(self.total_mass * max(inverse_mass(a), inverse_mass(b)), 1.0);
                let closing = if is_slack && error.abs() > self.touch { -error / h } else { 0.0 };
                self.bend =
                    max(self.bend, if speed.is_some() || is_slack { 0.0 } else { 0.5 * h * demand.drift.abs() });
                let weight = f64::from(min(rigidity, LARGEST_RIGIDITY)) * f64::from(mass);
                let (returning, mending) = if is_slack { (0.0, 0.0) } else { demand.recovery(error, inverse, h) };
                (weight, impulse, speed.unwrap_or(closing + returning - 0.5 * demand.drift), mending)
            }
            Some((stiffness, damping)) => {
                let (pull, drag) = match demand.goal {
                    Goal::Spring(_) => demand.softness.spring_gains(inverse, a.springs.max(b.springs), h, self.dt),
                    Goal::Speed(_) => (0.0, h * damping),
                    _ => (h * stiffness, h * (h * stiffness + if is_slack { 0.0 } else { damping })),
                };
                let scale = f64::from(min(LARGEST_RIGIDITY * mass / max(drag, Real::MIN_POSITIVE), 1.0));
                (f64::from(drag) * scale, -f64::from(pull) * f64::from(error) * scale, speed.unwrap_or(0.0), 0.0)
            }
        };
        for side in (0..2).filter(|&side| ends.ranks[side] == self.count) {
            target -= row.linear[side].dot(&ends.bodies[side].velocity)
                + row.angular[side] * ends.bodies[side].angular_velocity;
        }
        let (low, high) = if ends.ranks[0] < ends.ranks[1] { (0, 1) } else { (1, 0) };
        let mut line = Line {
            ranks: [ends.ranks[low], ends.ranks[high]],
            block: ends.block,
            jacobian: [triple(row.linear[low], row.angular[low]), triple(row.linear[high], row.angular[high])],
            weight,
            target: target.into(),
            base: if mass > 0.0 { base } else { 0.0 },
            bounds,
            impulse,
            mass,
            mending,
            is_touching: matches!(demand.goal, Goal::Range(..)) && (!is_slack || error.abs() <= self.touch),
            leverage: [demand.leverage[low], demand.leverage[high]],
            ..Line::default()
        };
        // Forces are stored in single precision, so one at its bound may come back a hair short of it.
        line.state = line.bounded(impulse * (1.0 + 1e-5)).1;
        self.has_bounds |= bounds[0].is_finite() || bounds[1].is_finite();
        if self.is_first {
            self.lines.push(line);
            self.tallies.push((part, 0.0));
        } else {
            self.lines[self.next] = line;
        }
        self.next += 1;
        &mut self.lines[self.next - 1]
    }
}
