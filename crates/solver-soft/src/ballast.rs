//! Keeps bodies that are too light for their joints from being shaken ever harder. There are two ways for that to start.
//!
//! - A force at the end of an arm turns a body into line with it, like a torsion spring of force · arm that the rows
//!   know nothing of. A body whose inertia is too small for the sub-step gets *ballast*: more inertia, for all its joints
//!   and contacts alike. That is little beside the load, since it goes with h² times the load's acceleration. Ballast is
//!   taken on at rest and dropped with its energy, so it can only drain a linkage.
//! - Where many joints take turns at a light hub, each undoes the last, and the error circles round them. The warm start
//!   extrapolates the circle into a spiral. So the hub is *split*: each row reckons with only a part of its mass.
//!
//! A partner takes such joints over, and judges them by the true masses, so neither is done when there is one.

use jostle2d_base::{append, lengthen, persist, state};
use jostle2d_dynamics::{Equation, Goal, Joint, Measure, Motion, Problem, RigidBody};
use jostle2d_math::{Real, length, max, min};

use crate::joints::LARGEST_STRAIN;
use crate::layout::Layout;
use crate::trim::{LARGEST_TURNING, Trim, Trims};

/// The least inertia, as a share of mass · arm² of a body's rigid rows. It has to meet a blow that comes with no warning.
const LEAST_INERTIA: Real = 0.02;

/// The share of ballast that outlasts a step. Inertia that followed every swing of the force would pump the swing.
const BALLAST_KEPT: Real = 0.98;

/// How many joints may have a body to themselves before it is split. Between two, as in a chain, nothing can circle.
const UNSPLIT_JOINTS: Real = 2.0;

/// Into how many more parts each further joint splits it. With fewer the error still circles, and with more the
/// rows lag.
const PARTS_PER_JOINT: Real = 0.5;

/// A joint has a body mostly to itself if that makes up more than this share of its inverse mass.
const DOMINANT_SHARE: Real = 0.6;

/// A body with ballast.
#[derive(Clone, Copy, Debug)]
struct Laden {
    body: u32,
    /// With the ballast.
    inertia: Real,
    /// As the last step ended.
    spin: Real,
}

persist!(Laden { body, inertia, spin });

/// What a body's joints ask of it, and what it had in the last step.
#[derive(Clone, Copy, Debug, Default)]
struct Demand {
    inertia: Real,
    /// The sum of its shares in its joints' inverse masses.
    joints: Real,
    last: Option<Laden>,
}

/// What lasts from step to step.
#[derive(Debug, Default)]
pub(crate) struct Ballast {
    /// The joints to look at: those that the kernels found strained, and those of bodies that need a trim.
    pub(crate) candidates: Vec<u32>,
    laden: Vec<Laden>,
}

state!(Ballast { candidates, laden });

/// Memory that means nothing between steps.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    /// By slot. Only those of the `touched` bodies differ from the default.
    demands: Vec<Demand>,
    trims: Vec<Trim>,
    touched: Vec<u32>,
    is_any_trimmed: bool,
}

impl Tally {
    pub(crate) fn trims(&self) -> Option<Trims<'_>> {
        self.is_any_trimmed.then_some(Trims(&self.trims))
    }

    fn clear(&mut self) {
        for body in self.touched.drain(..) {
            (self.demands[body as usize], self.trims[body as usize]) = Default::default();
        }
        self.is_any_trimmed = false;
    }

    fn demand(&mut self, body: u32) -> &mut Demand {
        append(&mut self.touched, body);
        &mut self.demands[body as usize]
    }
}

impl Ballast {
    /// Whether one that was read from a file names only joints and bodies that exist.
    pub(crate) fn is_sound(&self, problem: &Problem<'_>) -> bool {
        let Self { candidates, laden } = self;
        candidates.iter().all(|&slot| (slot as usize) < problem.joints.all.len())
            && laden.iter().all(|&Laden { body, inertia: _, spin: _ }| (body as usize) < problem.bodies.all.len())
    }

    pub(crate) fn clear(&mut self, tally: &mut Tally) {
        self.candidates.clear();
        self.laden.clear();
        tally.clear();
    }

    /// Finds the trims for a step with sub-steps of `h`.
    pub(crate) fn update(&mut self, tally: &mut Tally, layout: &Layout, problem: &Problem<'_>, h: Real) {
        let Problem { bodies, joints, .. } = problem;
        if problem.is_fresh {
            self.clear(tally);
        }
        let news = if problem.is_fresh { [joints.active, &[]] } else { [joints.added, joints.changed] };
        news.into_iter().flatten().for_each(|&slot| append(&mut self.candidates, slot));
        self.candidates.sort_unstable();
        self.candidates.dedup();
        self.candidates.retain(|&slot| layout.has_joint(slot));
        tally.clear();
        if self.candidates.is_empty() && self.laden.is_empty() {
            return;
        }

        lengthen(&mut tally.demands, bodies.all.len());
        lengthen(&mut tally.trims, bodies.all.len());
        for laden in self.laden.drain(..) {
            tally.demand(laden.body).last = Some(laden);
        }
        for &body in bodies.removed {
            tally.demands.get_mut(body as usize).into_iter().for_each(|demand| demand.last = None);
        }
        for &slot in &self.candidates {
            for (body, (inertia, share)) in joints[slot].bodies().into_iter().zip(demands(slot, layout, problem, h)) {
                let demand = tally.demand(body);
                demand.inertia += inertia;
                demand.joints += share;
            }
        }
        tally.touched.sort_unstable();
        tally.touched.dedup();
        for &body in &tally.touched {
            let (trim, laden) = tally.demands[body as usize].meet(body, &bodies[body]);
            laden.into_iter().for_each(|laden| append(&mut self.laden, laden));
            tally.trims[body as usize] = trim;
            tally.is_any_trimmed |= trim.is_needed();
        }
        self.candidates.retain(|&slot| {
            let ends = joints[slot].bodies();
            // A hub may be given its spokes one at a time, and they must add up.
            let may_be_hub = |side: usize| {
                layout.joints_on(ends[side]) as Real > UNSPLIT_JOINTS
                    && shares(&joints[slot], problem, h)[side] > DOMINANT_SHARE
            };
            ends.iter().any(|&body| tally.trims[body as usize].is_needed()) || (0..2).any(may_be_hub)
        });
    }

    /// Notes how the step has ended.
    pub(crate) fn finish(&mut self, motions: &[Motion]) {
        self.laden.iter_mut().for_each(|laden| laden.spin = motions[laden.body as usize].angular_velocity);
    }
}

impl Trim {
    fn is_needed(&self) -> bool {
        self.own_share < 1.0 || self.parts > 1.0
    }
}

impl Demand {
    fn meet(&self, slot: u32, body: &RigidBody) -> (Trim, Option<Laden>) {
        let trim = Trim { parts: 1.0 + PARTS_PER_JOINT * max(self.joints - UNSPLIT_JOINTS, 0.0), ..Trim::default() };
        let (last_inertia, last_spin) = self.last.map_or((0.0, 0.0), |last| (last.inertia, last.spin));
        let inertia = max(self.inertia, last_inertia * BALLAST_KEPT);
        if !(inertia * body.inverse_inertia > 1.0 && inertia.is_finite()) {
            return (trim, None);
        }
        let own = 1.0 / body.inverse_inertia;
        let ballast = min(max(last_inertia, own), inertia) - own;
        // An impulse between steps has turned the body alone, and the ballast still has its old spin.
        let shared = (own * body.angular_velocity + ballast * last_spin) / inertia;
        let spin = if shared.abs() < body.angular_velocity.abs() { shared } else { body.angular_velocity };
        let trim = Trim { own_share: own / inertia, lost_spin: body.angular_velocity - spin, ..trim };
        (trim, Some(Laden { body: slot, inertia, spin }))
    }
}

/// For each body of a joint: the inertia that the joint calls for, and the body's largest share in the inverse mass of
/// a row.
fn demands(slot: u32, layout: &Layout, problem: &Problem<'_>, h: Real) -> [(Real, Real); 2] {
    let joint = &problem.joints[slot];
    let [a, b] = joint.bodies().map(|body| &problem.bodies[body]);
    let inverse_mass = a.inverse_mass.max() + b.inverse_mass.max();
    let counts = joint.bodies().map(|body| layout.joints_on(body));
    let (mut inertias, mut is_pin) = ([0.0; 2], true);
    for (index, impulse, _) in layout.joint_impulses(slot) {
        let equation = &joint.equations()[index];
        let (is_rigid, is_angle) = (equation.softness.is_rigid(), matches!(equation.measure, Measure::Angle { .. }));
        is_pin &= is_rigid && matches!(equation.measure, Measure::Points { .. });
        // A torque turns nothing into line. But a rigid row yields to it by as much as it would turn the body.
        if is_angle && (!is_rigid || matches!(equation.goal, Goal::Speed(_))) {
            continue;
        }
        let force = max(length(impulse) / h, spring_force(equation, [a, b], problem.dt, h));
        let least = if is_rigid && !is_angle && inverse_mass > 0.0 { LEAST_INERTIA / inverse_mass } else { 0.0 };
        for ((inertia, arm), count) in inertias.iter_mut().zip(arms(equation, [a, b])).zip(counts) {
            // A blow comes in by one joint and leaves by another, however many there are.
            let struck = 2.0 / count.max(2) as Real;
            *inertia += (h * h * force / LARGEST_TURNING + struck * least * arm) * arm;
        }
    }
    let shares = shares(joint, problem, h);
    // A bob on nothing but a pin is solved exactly by its row, whatever its inertia.
    [0, 1].map(|side| (if is_pin && counts[side] == 1 { 0.0 } else { inertias[side] }, shares[side]))
}

/// Each body's largest share in the inverse mass of one of a joint's rows, whichever way the rows point. The give of a
/// soft row takes a share too.
fn shares(joint: &Joint, problem: &Problem<'_>, h: Real) -> [Real; 2] {
    let (bodies, mut most) = (joint.bodies().map(|body| &problem.bodies[body]), [0.0; 2]);
    for equation in joint.equations().iter().filter(|equation| equation.enabled) {
        let (arms, is_angle) = (arms(equation, bodies), matches!(equation.measure, Measure::Angle { .. }));
        let along_arms = bodies.map(|body| if is_angle { 0.0 } else { body.inverse_mass.max() });
        let across_arms = [0, 1].map(|side| along_arms[side] + bodies[side].inverse_inertia * arms[side] * arms[side]);
        for [a, b] in [along_arms, across_arms].into_iter().filter(|[a, b]| a + b > 0.0) {
            let law = equation.softness.resolve(1.0 / (a + b), problem.dt);
            let total = a + b + law.map_or(0.0, |(stiffness, damping)| 1.0 / (h * (damping + h * stiffness)));
            most = [max(most[0], a / total), max(most[1], b / total)];
        }
    }
    most
}

/// The most torque that a unit of an equation's force can put on each body.
fn arms(equation: &Equation, [a, b]: [&RigidBody; 2]) -> [Real; 2] {
    match equation.measure {
        Measure::Points { anchors } | Measure::Distance { anchors } | Measure::Pulley { anchors, .. } => {
            anchors.map(length)
        }
        // The axis turns with A, so A's arm reaches to B's anchor.
        Measure::Offset { anchors, .. } => {
            [length((b.center + b.rotation() * anchors[1]) - a.center), length(anchors[1])]
        }
        Measure::Angle { ratio, .. } => [ratio.abs(), 1.0],
        _ => [0.0; 2],
    }
}

/// Unlike other forces, that of a spring is known before its first step.
fn spring_force(equation: &Equation, [a, b]: [&RigidBody; 2], dt: Real, h: Real) -> Real {
    let Goal::Spring(rest) = equation.goal else { return 0.0 };
    let pulls = equation.measure.rows(a, b).map(|row| {
        let mass = 1.0 / max(row.inverse_mass(a, b), Real::MIN_POSITIVE);
        let stiffness = equation.softness.resolve(mass, dt).map_or(0.0, |(stiffness, _)| stiffness);
        min(stiffness, LARGEST_STRAIN * mass / (h * h)) * (row.value - rest).abs()
    });
    min(pulls.sum(), max(-equation.force_bounds[0], equation.force_bounds[1]))
}
