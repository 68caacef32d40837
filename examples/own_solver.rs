//! A whole solver on public items alone, and the suite that any solver must pass.
//!
//! Each row of each contact and equation becomes a spring and a damper, stepped by implicit Euler. Sweeps over the
//! rows then find the impulses. Nothing is carried from step to step, so the lists of changes can be ignored.

use std::collections::BTreeMap;

use jostle2d::dynamics::{ContactForces, Goal, Measure, Motion, Problem, RigidBody, Row, Softness, Solver, persist};
use jostle2d::{Real, Vector};

/// Enough for a low stack, starting from nothing.
const SWEEPS: u32 = 100;

/// The share of its error that a rigid row mends in a step.
const MENDING: Real = 0.4;

/// In m/s. Overlapping bodies part no faster than this.
const PUSH_SPEED: Real = 2.0;

/// What one row asks for: impulse = drag · (speed − rate) + push. If the drag is infinite, rate = speed.
#[derive(Clone, Copy)]
struct Wish {
    speed: Real,
    drag: Real,
    push: Real,
}

impl Wish {
    fn speed(speed: Real, gains: Option<(Real, Real)>, h: Real) -> Self {
        Self { speed, drag: gains.map_or(Real::INFINITY, |(_, damping)| h * damping), push: 0.0 }
    }

    fn mend(error: Real, gains: Option<(Real, Real)>, h: Real) -> Self {
        let Some((stiffness, damping)) = gains else { return Self::speed(-MENDING * error / h, None, h) };
        Self { speed: 0.0, drag: h * (damping + h * stiffness), push: -h * stiffness * error }
    }

    /// For a limit or a contact. While `is_open`, the gap may close within the step, but no more.
    fn stop(error: Real, is_open: bool, gains: Option<(Real, Real)>, h: Real) -> Self {
        match gains {
            None if is_open => Self::speed(-error / h, None, h),
            Some((stiffness, _)) if is_open => Self::mend(error, Some((stiffness, 0.0)), h),
            _ => Self::mend(error, gains, h),
        }
    }
}

#[derive(Clone, Copy)]
enum Bounds {
    Between(Real, Real),
    /// Coulomb's coefficient, and the first of the rows before this one that carry the load.
    Friction(Real, usize),
    /// A cap on the magnitude of this impulse together with that of another row.
    Shared(Real, usize),
}

/// Where a row's force is reported: a joint, equation and axis, or a contact and point. Friction has no point.
#[derive(Clone, Copy)]
enum Owner {
    Joint(u32, usize, usize),
    Contact(u32, Option<usize>),
}

struct Task {
    owner: Owner,
    bodies: [usize; 2],
    row: Row,
    wish: Wish,
    bounds: Bounds,
}

fn gains(softness: Softness, row: &Row, [a, b]: [&RigidBody; 2], h: Real) -> Option<(Real, Real)> {
    softness.resolve(1.0 / row.inverse_mass(a, b).max(1e-12), h)
}

fn add_contacts(problem: &Problem<'_>, tasks: &mut Vec<Task>) {
    let h = problem.dt;
    for (slot, contact) in problem.contacts.iter() {
        let (ends, first) = (contact.bodies.map(|end| &problem.bodies[end]), tasks.len());
        let (softness, bodies) =
            (problem.contact_softness[contact.softness as usize], contact.bodies.map(|end| end as usize));
        for (index, point) in contact.evaluate(ends[0], ends[1]).enumerate() {
            let row = point.normal_row();
            let mut wish = Wish::stop(point.gap, point.gap > 0.0, gains(softness.normal, &row, ends, h), h);
            wish.speed = wish.speed.min(PUSH_SPEED * problem.units_per_meter);
            let bounds = Bounds::Between(0.0, Real::INFINITY);
            tasks.push(Task { owner: Owner::Contact(slot, Some(index)), bodies, row, wish, bounds });
        }
        if let Some(row) = contact.evaluate(ends[0], ends[1]).next().map(|point| point.friction_row()) {
            let wish = Wish::speed(contact.slip_target, gains(softness.friction, &row, ends, h), h);
            let bounds = Bounds::Friction(contact.friction, first);
            tasks.push(Task { owner: Owner::Contact(slot, None), bodies, row, wish, bounds });
        }
    }
}

fn add_joints(problem: &Problem<'_>, tasks: &mut Vec<Task>) {
    let h = problem.dt;
    for (slot, joint) in problem.joints.iter() {
        let ([a, b], bodies) = (joint.bodies().map(|end| &problem.bodies[end]), joint.bodies().map(|end| end as usize));
        for (index, equation) in joint.equations().iter().enumerate().filter(|(_, equation)| equation.enabled) {
            let ([least, most], first) = (equation.force_bounds.map(|force| force * h), tasks.len());
            for (axis, row) in equation.measure.rows(a, b).enumerate() {
                let gains = gains(equation.softness, &row, [a, b], h);
                let bounds = match equation.measure {
                    Measure::Points { .. } => Bounds::Shared(most, first + 1 - axis),
                    _ => Bounds::Between(least, most),
                };
                let mut add = |wish, bounds| {
                    tasks.push(Task { owner: Owner::Joint(slot, index, axis), bodies, row, wish, bounds })
                };
                match equation.goal {
                    Goal::Hold(target) => add(Wish::mend(row.value - target, gains, h), bounds),
                    Goal::Speed(speed) => add(Wish::speed(speed, gains, h), bounds),
                    Goal::Spring(rest) => {
                        let crowd = a.springs.max(b.springs);
                        let (pull, drag) = equation.softness.spring_gains(row.inverse_mass(a, b), crowd, h, h);
                        add(Wish { speed: 0.0, drag, push: -pull * (row.value - rest) }, bounds);
                    }
                    Goal::Range(lower, upper) => {
                        if lower.is_finite() {
                            add(Wish::stop(row.value - lower, row.value > lower, gains, h), Bounds::Between(0.0, most));
                        }
                        if upper.is_finite() {
                            add(
                                Wish::stop(row.value - upper, row.value < upper, gains, h),
                                Bounds::Between(least, 0.0),
                            );
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}

/// Changes the bodies' velocities, and returns each task's impulse.
fn sweep(tasks: &[Task], bodies: &mut [RigidBody]) -> Vec<Real> {
    let (mut impulses, mut unbounded) = (vec![0.0; tasks.len()], vec![0.0; tasks.len()]);
    for _ in 0..SWEEPS {
        for (index, &Task { bodies: [a, b], row, wish, bounds, .. }) in tasks.iter().enumerate() {
            let (inverse_mass, old) = (row.inverse_mass(&bodies[a], &bodies[b]), impulses[index]);
            if inverse_mass == 0.0 {
                continue;
            }
            let shortfall = wish.speed - row.rate(&bodies[a], &bodies[b]) + inverse_mass * old;
            let wanted: Real = match wish.drag {
                Real::INFINITY => shortfall / inverse_mass,
                drag => (drag * shortfall + wish.push) / (1.0 + drag * inverse_mass),
            };
            let [least, most] = match bounds {
                Bounds::Between(least, most) => [least, most],
                Bounds::Friction(friction, first) => {
                    [-friction, friction].map(|share| share * impulses[first..index].iter().sum::<Real>())
                }
                Bounds::Shared(most, other) => {
                    let size = Vector::new(wanted, unbounded[other]).norm();
                    [-most, most].map(|cap| if size > most { cap * wanted.abs() / size } else { cap })
                }
            };
            (impulses[index], unbounded[index]) = (wanted.max(least).min(most), wanted);
            row.push(0, &mut bodies[a], impulses[index] - old);
            row.push(1, &mut bodies[b], impulses[index] - old);
        }
    }
    impulses
}

#[derive(Clone, Debug, Default)]
struct Sweeper {
    contacts: BTreeMap<u32, ContactForces>,
    equations: BTreeMap<(u32, usize), Vector>,
}

// It has no settings to save.
persist!(Sweeper { ..contacts, equations });

impl Solver for Sweeper {
    fn name(&self) -> &'static str {
        "sweeper"
    }

    fn solve(&mut self, problem: &Problem<'_>, motions: &mut [Motion]) {
        let (h, mut bodies, mut tasks) = (problem.dt, problem.bodies.all.to_vec(), Vec::new());
        for &slot in problem.bodies.active {
            let body = &mut bodies[slot as usize];
            body.velocity = body.velocity * (-body.linear_damping * h).exp() + body.acceleration * h;
            body.angular_velocity =
                body.angular_velocity * (-body.angular_damping * h).exp() + body.angular_acceleration * h;
        }
        add_joints(problem, &mut tasks);
        add_contacts(problem, &mut tasks);

        *self = Self::default();
        for (task, impulse) in tasks.iter().zip(sweep(&tasks, &mut bodies)) {
            match task.owner {
                Owner::Joint(slot, index, axis) => {
                    self.equations.entry((slot, index)).or_default()[axis] += impulse / h
                }
                Owner::Contact(slot, None) => self.contacts.entry(slot).or_default().friction = impulse / h,
                Owner::Contact(slot, Some(point)) => {
                    let forces = self.contacts.entry(slot).or_default();
                    forces.normal[point] = impulse / h;
                    forces.impulse += impulse;
                }
            }
        }
        for &slot in problem.bodies.active {
            let body = &bodies[slot as usize];
            motions[slot as usize] = Motion::steady(body.velocity, body.angular_velocity, h);
        }
    }

    fn contact_forces(&self, contact: u32) -> ContactForces {
        self.contacts.get(&contact).copied().unwrap_or_default()
    }

    fn equation_force(&self, joint: u32, equation: usize) -> Vector {
        self.equations.get(&(joint, equation)).copied().unwrap_or_default()
    }
}

fn main() {
    let report = jostle2d_testkit::suite::run(Sweeper::default());
    println!("{report}");
    report.assert_passed();
}
