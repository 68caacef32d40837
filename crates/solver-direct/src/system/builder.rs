//! Turns one equation or contact into lines.

use jostle2d_dynamics::{Contact, Equation, Goal, Measure, Problem, RigidBody, Row, Softness};
use jostle2d_math::{Real, Vector, length, max, min, perp};

use super::Bulk;
use super::line::{Line, Role};
use super::rigidity::{DAMPING_TIME, LARGEST_RIGIDITY, Rigidity};
use crate::factor::Triple;
use crate::load_path::need::inverse_mass_of;
use crate::record::{FRICTION, Record, RowState};

/// How many times the whole system a rigid row weighs. A sudden load slips by its reciprocal, for one sub-step.
const JOINT_RIGIDITY: Real = 1e4;

/// Less than that of joints: contacts are often redundant, and then rounding times this is a false force.
const CONTACT_RIGIDITY: Real = 300.0;

/// In metres or radians. A narrower gap counts as none. Otherwise rounding would give the contacts of a heap targets
/// that disagree, and their rigidity would make large forces of that.
const TOUCH: Real = 1e-4;

/// The share of its error that a row with a cap on its force tries to close in a sub-step, as the soft solver's do.
const RETURN_PER_SUBSTEP: Real = 0.3;

/// The two rates are equal only in a steady turn, and to second order. Without a margin every wobble would cost energy.
const REFLECTION_MARGIN: Real = 1.25;

/// What is asked of a row.
#[derive(Clone, Copy)]
struct Demand {
    /// A range has only one finite limit.
    goal: Goal,
    /// How fast a target or a limit moves.
    goal_speed: Real,
    softness: Softness,
    bounds: [Real; 2],
    rigidity: Real,
    /// How much faster than its present rate says the value will change over the sub-step, as the bodies turn.
    curving: Real,
    /// The share of that to aim for.
    aimed: Real,
    /// The present rate, less that of the goal.
    parting: Real,
    leverage: [Real; 2],
    /// The whole error, if the row is one of two.
    distance: Option<Real>,
}

impl Demand {
    fn new(goal: Goal, softness: Softness, bounds: [Real; 2], rigidity: Real) -> Self {
        Self {
            goal,
            goal_speed: 0.0,
            softness,
            bounds,
            rigidity,
            curving: 0.0,
            aimed: 1.0,
            parting: 0.0,
            leverage: [0.0; 2],
            distance: None,
        }
    }

    /// How a rigid row gets rid of an error: by a true speed, or by a mending that leaves none behind.
    ///
    /// Mending knows no bounds on force. So a row that is too weak to close its error within the sub-step pulls its
    /// bodies back instead, with all that it has. It keeps the larger of its slop and of what is excused.
    #[inline(always)]
    fn recovery(&self, error: Real, [slop, excused]: [Real; 2], inverse_bulk: Real, h: Real) -> (Real, Real) {
        let acceleration = inverse_bulk * if error > 0.0 { -self.bounds[0] } else { self.bounds[1] };
        let distance = self.distance.unwrap_or(error.abs());
        let kept = max(slop, excused);
        let excess = if distance > kept { error * (1.0 - kept / distance) / h } else { 0.0 };
        // One that may keep an error is in no hurry, and mending heeds no neighbours but its own system's.
        let haste = if excess == 0.0 { 0.0 } else { distance / (distance + slop * DAMPING_TIME / h) };
        if acceleration * h * h < distance { (-RETURN_PER_SUBSTEP * excess, 0.0) } else { (0.0, -haste * excess) }
    }
}

/// Adds the lines of one link after another.
pub(super) struct Builder<'a> {
    lines: &'a mut Vec<Line>,
    /// In a later sub-step these are there already.
    rows: &'a mut Vec<([u32; 2], RowState)>,
    problem: &'a Problem<'a>,
    h: Real,
    /// Since the step began.
    time: Real,
    count: u32,
    bulk: &'a Bulk,
    pub(super) has_bounds: bool,
}

/// A link and its bodies.
#[derive(Clone, Copy)]
pub(super) struct Ends<'a> {
    pub(super) bodies: [&'a RigidBody; 2],
    pub(super) ranks: [u32; 2],
    pub(super) block: u32,
    pub(super) record: &'a Record,
    pub(super) index: u32,
    /// It is a contact of a body that has a joint in the system, such as a link of a track.
    pub(super) is_in_machine: bool,
}

#[inline(always)]
pub(super) fn triple(linear: Vector, angular: Real) -> Triple {
    Triple::new(linear.x.into(), linear.y.into(), angular.into())
}

/// How far the end of an arm leaves its tangent in a turn by `angle`: Taylor's series, which stays bounded beyond the
/// angles at which it is good.
#[inline(always)]
fn bend(arm: Vector, angle: Real) -> Vector {
    let angle = angle.clamp(-1.5, 1.5);
    let square = angle * angle;
    let inward = (1.0 / 24.0 - square * (1.0 / 720.0)) * square - 0.5;
    let behind = (1.0 / 120.0 - square * (1.0 / 5040.0)) * square - 1.0 / 6.0;
    arm * (square * inward) + perp(arm) * (angle * square * behind)
}

/// How much of a row's curving to aim for, given its products with the row's present rate and with itself.
///
/// The last chord leaves the path as fast as the next must cut into it. Turning that rate round does no work, but more
/// would: a light link that spins for a moment would haul in a heavy load.
#[inline(always)]
fn reflected_share(with_rate: Real, with_itself: Real) -> Real {
    let with_rate = REFLECTION_MARGIN * with_rate;
    if with_rate < with_itself { max(with_rate / with_itself, 0.0) } else { 1.0 }
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        lines: &'a mut Vec<Line>,
        rows: &'a mut Vec<([u32; 2], RowState)>,
        problem: &'a Problem<'a>,
        [h, time]: [Real; 2],
        count: u32,
        bulk: &'a Bulk,
    ) -> Self {
        lines.clear();
        Self { lines, rows, problem, h, time, count, bulk, has_bounds: false }
    }

    #[inline(always)]
    pub(super) fn add_equation(&mut self, equation: &Equation, ends: &Ends<'_>, starts: [&RigidBody; 2], first: usize) {
        let ([a, b], h) = (ends.bodies, self.h);
        let anchors = equation.measure.anchors().unwrap_or_default();
        let mut arms = [a.rotation() * anchors[0], b.rotation() * anchors[1]];
        let demand = |row: &Row, arms: [Vector; 2], bends: [Vector; 2]| Demand {
            curving: (row.linear[0].dot(&bends[0]) + row.linear[1].dot(&bends[1])) / h,
            leverage: [row.linear[0].dot(&arms[0]), row.linear[1].dot(&arms[1])],
            ..Demand::new(equation.goal, equation.softness, equation.force_bounds, JOINT_RIGIDITY)
        };
        let bends = |arms: [Vector; 2]| [bend(arms[0], h * a.angular_velocity), bend(arms[1], h * b.angular_velocity)];
        let span = (b.center - a.center) + (arms[1] - arms[0]);
        if let Measure::Points { .. } = equation.measure {
            let (most, distance) = (equation.force_bounds[1], Some(length(span)));
            if equation.softness.is_rigid() && most.is_infinite() && a.inverse_inertia + b.inverse_inertia > 0.0 {
                // Impulses at two points that are apart would make a couple.
                let share = a.inverse_inertia / (a.inverse_inertia + b.inverse_inertia);
                arms = [arms[0] + span * share, arms[1] + span * (share - 1.0)];
            }
            let (bends, parting) = (bends(arms), b.velocity_at(arms[1]) - a.velocity_at(arms[0]));
            let curving = (bends[1] - bends[0]) / h;
            let aimed = max(reflected_share(curving.dot(&parting), curving.norm_squared()), self.common_share(a, b));
            for (axis, direction) in [Vector::x(), Vector::y()].into_iter().enumerate() {
                let row = Row::along(direction, arms, span[axis]);
                let demand = Demand {
                    bounds: [-most, most],
                    distance,
                    aimed,
                    parting: parting[axis],
                    ..demand(&row, arms, bends)
                };
                let line = self.add(ends, &row, demand, first + axis);
                if axis == 1 && most.is_finite() {
                    line.role = Role::SecondOfPair(most * h);
                }
            }
            // The way in which a hinge misfits turns with its machine.
            if let [(_, x), (_, y)] = &mut self.rows[self.lines.len() - 2..self.lines.len()] {
                let misfit = max(x.misfit, y.misfit);
                (x.misfit, y.misfit) = (misfit, misfit);
            }
            return;
        }

        let Some(mut row) = equation.measure.rows(a, b).next() else { return };
        let mut demand = demand(&row, arms, bends(arms));
        let across = perp(row.linear[1]);
        let passing = (b.velocity_at(arms[1]) - a.velocity_at(arms[0])).dot(&across);
        // How fast a straight line grows whose end passes sideways.
        let swinging = |passing: Real, length: Real| {
            let (aside, ahead) = (h * passing, max(length, 1e-9));
            aside * passing / ((ahead * ahead + aside * aside).sqrt() + ahead)
        };
        match equation.measure {
            Measure::Distance { .. } => demand.curving += swinging(passing, row.value),
            Measure::Pulley { ground, ratio, .. } => {
                for (side, (body, count)) in [(a, 1.0), (b, ratio)].into_iter().enumerate() {
                    let passing = body.velocity_at(arms[side]).dot(&perp(row.linear[side])) / count;
                    demand.curving +=
                        count * swinging(passing, length((body.center + arms[side]) - ground[side].into()));
                }
            }
            Measure::Offset { .. } => {
                demand.curving += h * a.angular_velocity * (passing - 0.5 * a.angular_velocity * row.value);
                demand.leverage[0] -= row.value;
            }
            Measure::Raw(_) => {
                let moved = |side: usize, now: &RigidBody| {
                    row.linear[side].dot(&(now.center - starts[side].center))
                        + row.angular[side] * (now.angle() - starts[side].angle()) as Real
                };
                row.value += moved(0, a) + moved(1, b);
            }
            _ => {}
        }
        (demand.goal, demand.goal_speed) = (equation.goal_at(self.time), equation.goal_speed[0]);
        if let Goal::Range(lower, upper) = demand.goal {
            // Only the nearer limit can push.
            let [least, most] = equation.force_bounds;
            (demand.goal, demand.bounds) = if lower == upper {
                (Goal::Hold(lower), [least, most])
            } else if row.value - lower < upper - row.value {
                (Goal::Range(lower, Real::INFINITY), [0.0, most])
            } else if upper.is_finite() {
                demand.goal_speed = equation.goal_speed[1];
                (Goal::Range(Real::NEG_INFINITY, upper), [least, 0.0])
            } else {
                return;
            };
        }
        demand.parting = row.rate(a, b) - if let Goal::Speed(speed) = demand.goal { speed } else { demand.goal_speed };
        demand.aimed = reflected_share(demand.curving * demand.parting, demand.curving * demand.curving);
        self.add(ends, &row, demand, first);
        if let Measure::Distance { .. } = equation.measure {
            let unbounded = [Real::NEG_INFINITY, Real::INFINITY];
            let demand = Demand::new(Goal::Spring(0.0), Softness::new(0.0, 0.0), unbounded, 0.0);
            self.add(ends, &Row::along(across, arms, 0.0), demand, first + 1).role =
                Role::Sideways(h / max(row.value, 1e-9));
        }
    }

    #[inline(always)]
    pub(super) fn add_contact(&mut self, contact: &Contact, ends: &Ends<'_>) {
        let ([a, b], softness) = (ends.bodies, self.problem.contact_softness[contact.softness as usize]);
        let normal =
            Demand::new(Goal::Range(0.0, Real::INFINITY), softness.normal, [0.0, Real::INFINITY], CONTACT_RIGIDITY);
        let mut nearest = None;
        for (index, point) in contact.evaluate(a, b).enumerate() {
            self.add(ends, &point.normal_row(), normal, index);
            nearest = nearest.filter(|&(gap, _)| gap <= point.gap).or(Some((point.gap, point.friction_row())));
        }
        if let Some((_, row)) = nearest.filter(|_| contact.friction > 0.0) {
            let unbounded = [Real::NEG_INFINITY, Real::INFINITY];
            let grip = Demand::new(Goal::Speed(contact.slip_target), softness.friction, unbounded, CONTACT_RIGIDITY);
            self.add(ends, &row, grip, FRICTION).role = Role::Friction(contact.friction, contact.count.min(2));
        }
    }

    /// The share of a hinge's curving that comes of the whole system's spin. It is steady, so it is aimed for at once.
    #[inline(always)]
    fn common_share(&self, a: &RigidBody, b: &RigidBody) -> Real {
        let own = if a.angular_velocity.abs() > b.angular_velocity.abs() { a } else { b }.angular_velocity;
        let share = if own * self.bulk.spin() > 0.0 { min(self.bulk.spin() / own, 1.0) } else { 0.0 };
        share * share
    }

    /// What a row's inverse mass would be if each of its bodies weighed as much as the whole system. Turning counts
    /// only if the row has nothing else: a hinge's two rows must both bear a pull along its arm.
    #[inline(always)]
    fn inverse_bulk(&self, row: &Row, bodies: [&RigidBody; 2]) -> Real {
        let moving =
            |side: usize| if inverse_mass_of(bodies[side]) > 0.0 { row.linear[side].norm_squared() } else { 0.0 };
        let turning =
            |side: usize| if bodies[side].inverse_inertia > 0.0 { row.angular[side] * row.angular[side] } else { 0.0 };
        let moving = moving(0) + moving(1);
        if moving > 0.0 { moving * self.bulk.inverse[0] } else { (turning(0) + turning(1)) * self.bulk.inverse[1] }
    }

    /// `index` is the row's in its record.
    #[inline(always)]
    fn add(&mut self, ends: &Ends<'_>, row: &Row, demand: Demand, index: usize) -> &mut Line {
        let ([a, b], h, next) = (ends.bodies, self.h, self.lines.len());
        if next == self.rows.len() {
            let last = ends.record.rows.get(index).copied().unwrap_or_default();
            self.rows.push(([ends.index, index as u32], RowState { mean_force: 0.0, ..last }));
        }
        let state = self.rows[next].1;
        let (error, is_slack) = match demand.goal {
            Goal::Hold(target) | Goal::Spring(target) => (row.value - target, false),
            Goal::Range(lower, _) if lower.is_finite() => (row.value - lower, row.value > lower),
            Goal::Range(_, upper) => (row.value - upper, row.value < upper),
            _ => (0.0, false),
        };
        let speed = if let Goal::Speed(speed) = demand.goal { speed } else { demand.goal_speed };
        let inverse = row.inverse_mass(a, b);
        let mass = if inverse > 1e-30 { 1.0 / inverse } else { 0.0 };
        let bounds = [f64::from(demand.bounds[0] * h), f64::from(demand.bounds[1] * h)];
        let impulse = min(max(f64::from(state.force * h), bounds[0]), bounds[1]);
        let is_apart = is_slack && error.abs() > TOUCH * self.problem.units_per_meter;
        let (low, high) = if ends.ranks[0] < ends.ranks[1] { (0, 1) } else { (1, 0) };
        let mut line = Line {
            ranks: [ends.ranks[low], ends.ranks[high]],
            block: ends.block,
            jacobian: [triple(row.linear[low], row.angular[low]), triple(row.linear[high], row.angular[high])],
            bounds,
            impulse,
            mass,
            is_touching: matches!(demand.goal, Goal::Range(..)) && !is_apart,
            leverage: [demand.leverage[low], demand.leverage[high]],
            ..Line::default()
        };
        // Aiming along the chord of the path, and not its tangent, is what keeps a swing's energy.
        let mut target = speed - demand.curving;
        match demand.softness.resolve(mass, self.problem.dt) {
            _ if mass == 0.0 => {}
            None => {
                let inverse_bulk = self.inverse_bulk(row, ends.bodies);
                let law = Rigidity { inverse_bulk, times: demand.rigidity, h, meter: self.problem.units_per_meter };
                law.set_weights(&mut line, &state, ends.record.slackness);
                // To mend its misfit would drive the machine back to where it fits.
                line.excused = if ends.is_in_machine { state.misfit } else { 0.0 };
                let (returning, mending) = if is_slack {
                    (0.0, 0.0)
                } else {
                    demand.recovery(error, [state.slop, line.excused], inverse_bulk, h)
                };
                line.closing = if is_apart { -error / h } else { 0.0 };
                let unaimed = (1.0 - demand.aimed) * demand.curving;
                target += returning + line.closing + unaimed;
                (line.aim, line.last_rate) = (demand.curving - unaimed, demand.parting);
                (line.mending, line.keeps_to_path) = (mending - unaimed, !matches!(demand.goal, Goal::Speed(_)));
            }
            Some((stiffness, damping)) => {
                let (pull, drag) = match demand.goal {
                    Goal::Spring(_) => {
                        demand.softness.spring_gains(inverse, a.springs.max(b.springs), h, self.problem.dt)
                    }
                    Goal::Speed(_) => (0.0, h * damping),
                    _ => (h * stiffness, h * (h * stiffness + if is_slack { 0.0 } else { damping })),
                };
                let scale = f64::from(min(LARGEST_RIGIDITY * mass / max(drag, Real::MIN_POSITIVE), 1.0));
                (line.weight, line.base) = (f64::from(drag) * scale, -f64::from(pull) * f64::from(error) * scale);
                if let Goal::Spring(_) = demand.goal {
                    // What makes a stiff spring implicit drags on a flywheel, so a slow swing keeps its energy.
                    line.drag = f64::from(max(drag - h * damping, 0.0)) * scale;
                    line.last_rate = row.rate(a, b) - demand.curving;
                    line.base += state.flywheel.momentum(line.drag, line.last_rate, 0.0);
                }
                line.mending_weight = line.weight;
            }
        }
        for side in (0..2).filter(|&side| ends.ranks[side] == self.count) {
            let body = ends.bodies[side];
            target -= row.linear[side].dot(&body.velocity) + row.angular[side] * body.angular_velocity;
        }
        line.target = target.into();
        // Forces are stored in single precision, so one at its bound may come back a hair short of it.
        line.state = line.bounded(impulse * (1.0 + 1e-5)).1;
        self.has_bounds |= bounds[0].is_finite() || bounds[1].is_finite();
        self.lines.push(line);
        &mut self.lines[next]
    }
}
