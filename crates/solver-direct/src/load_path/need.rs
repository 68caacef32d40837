//! How badly an iterative solver would hold a link.
//!
//! Such a solver makes a rigid row a spring whose stiffness goes by the row's own two bodies, whatever they carry:
//!
//! ```text
//! sag = F · K · h² / (hω)²        need = sag / (tolerance · crowding)
//! ```
//!
//! | Symbol | Meaning |
//! | --- | --- |
//! | F | The row's force, as the last step found it |
//! | K | The inverse mass of its two bodies, J M⁻¹ Jᵀ |
//! | h, ω | The sub-step, and the spring's angular frequency |
//!
//! So need is in proportion to the load, whether that comes of a mass, a lever, a motor or a spin. A link with a need
//! of one sags by as much as is tolerated.

use jostle2d_dynamics::{Contact, Equation, Goal, Link, Measure, Problem, RigidBody, Row};
use jostle2d_math::{Real, Vector, cross, length, max, min, perp};
use smallvec::SmallVec;

use super::crowding::{Crowding, loops};
use crate::record::Forces;

/// The (hω)² of the soft solver's contacts; of its rigid equations, of those that hold a weld or a slider in line, and of
/// those on angles; and the most that its other equations come to.
const CONTACT_STIFFNESS: Real = 0.6;
const JOINT_STIFFNESS: Real = 3.5;
const BEAM_STIFFNESS: Real = 1.74;
const ANGLE_STIFFNESS: Real = 0.89;
const SPRING_STIFFNESS: Real = 2.5;

/// A contact may sink by this many metres, or by this share of its thinner body if that is less.
const CONTACT_TOLERANCE: (Real, Real) = (4e-3, 0.02);

/// Small bodies have contacts with many that they do not touch. Whatever its loops, a contact in a pile of well under so
/// many bodies may sink by no more than this share of its thinner body.
const SMALL_PILE: Real = 150.0;
const PILE_TOLERANCE: Real = 0.05;

/// A joint may part by this many metres, or by this share of its bodies' span: a chain's errors add up.
const JOINT_TOLERANCE: (Real, Real) = (2e-3, 1.5e-3);

/// In radians: 1 cm at the end of a 20 m boom.
const ANGLE_TOLERANCE: Real = 5e-4;

/// A stop on an angle may give this many times as much, and so may a figure's brake. Nothing is lined up by them.
const STOP_LENIENCE: Real = 40.0;

/// A spring may give by this share more than Hooke's law says.
const SPRING_TOLERANCE: Real = 0.01;

/// The h² · tension · arm / inertia from which a pull off the centre is too much for an explicit step. It blows up at 4.
const ROCKING_TOLERANCE: Real = 0.25;

/// A column of n springy courses buckles under its own weight once sag · height · n² / width² reaches 1.96, by
/// Greenhill's formula. At this figure it is 60% as tall as that.
const BUCKLING_TOLERANCE: Real = 0.43;

/// A stiff column on a springy footing tips over once sag · height · n / width² reaches 0.5.
const TIPPING_TOLERANCE: Real = 0.15;

/// The least share of the tolerance that buckling leaves. A contact that is narrower still is a corner, not a course.
const LEAST_BUCKLING: Real = 0.05;

/// Among this many closed loops, a column that is not bonded to its neighbours is taken to stand twice as tall.
const BRACING_LOOPS: Real = 300.0;

/// In a pile of well over so many closed loops, a course that moves by this share of its height in a step is tumbling,
/// and no part of a column.
const TUMBLING_LOOPS: Real = 50.0;
const TUMBLING: Real = 0.02;

/// In such a pile, bodies that are being swept along hide an error of so many steps' travel, up to so many tolerances.
const BLUR: (Real, Real) = (2.0, 3.0);

/// What judging a link takes.
#[derive(Clone, Copy)]
pub(crate) struct Gauge<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) crowding: &'a Crowding,
    /// The iterative solver's sub-step.
    pub(crate) h: Real,
}

/// How a loaded contact, or a loaded equation of a joint, fares in the iterative solver. Errors are in its own unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strain {
    /// Zero for a contact.
    pub(crate) equation: usize,
    /// What its load would make it give beyond its own law, and what a unit of load more would.
    pub(crate) sag: Real,
    pub(crate) compliance: Real,
    /// How much more load it could take before it gave way, as it was told to.
    pub(crate) spare_load: Real,
    pub(crate) tolerance: Real,
    /// The length that one unit of its error comes to: its bodies' span for an angle, and otherwise one.
    pub(crate) lever: Real,
    /// Of its force: the sign as `x`, or for two points the direction.
    pub(crate) direction: Vector,
    /// Its fault does not show as an error: it gives by a law of its own, or is about to shake its bodies.
    pub(crate) is_hidden: bool,
    pub(crate) crowd: Crowd,
    /// The share of the tolerance that is owed to crowding. A column that could buckle has next to none.
    pub(crate) heaped: Real,
}

/// The company that a link is in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crowd {
    pub(crate) loops: Real,
    pub(crate) crowding: Real,
    pub(crate) looseness: Real,
    /// That of a contact's thinner body. A joint has no end of it.
    pub(crate) thickness: Real,
}

impl Strain {
    pub(crate) fn need(&self) -> Real {
        self.sag / self.tolerance
    }
}

/// The greatest need.
pub(crate) fn need_of(strains: &[Strain]) -> Real {
    strains.iter().map(Strain::need).fold(0.0, max)
}

impl Gauge<'_> {
    pub(crate) fn strains(&self, link: Link, forces: &impl Forces) -> SmallVec<[Strain; 4]> {
        let crowd = |thickness| {
            let ends = link.dynamic_ends(self.problem);
            let loops = loops(ends[0], thickness, self.problem);
            let looseness = self.crowding.looseness(link, self.problem);
            Crowd { loops, thickness, looseness, crowding: self.crowding.of(link, ends, loops, self.problem) }
        };
        match link {
            Link::Contact(slot) => {
                let load = forces.of_contact(slot).normal.iter().sum();
                let contact = (load > 0.0).then(|| &self.problem.contacts[slot]);
                contact.and_then(|contact| self.of_contact(contact, load, crowd)).into_iter().collect()
            }
            Link::Joint(slot) => {
                let (joint, crowd) = (&self.problem.joints[slot], crowd(Real::MAX));
                let bodies = joint.bodies().map(|body| &self.problem.bodies[body]);
                let enabled = joint.equations().iter().enumerate().filter(|(_, equation)| equation.enabled);
                let is_welded = enabled.clone().any(|(_, equation)| is_weld(equation));
                let strain = |(index, equation): (usize, &Equation)| {
                    let stiffness = match equation.measure {
                        Measure::Angle { .. } => ANGLE_STIFFNESS,
                        Measure::Offset { .. } => BEAM_STIFFNESS,
                        _ if is_welded => BEAM_STIFFNESS,
                        _ => JOINT_STIFFNESS,
                    };
                    let strain =
                        self.of_equation(equation, stiffness, bodies, forces.of_equation(slot, index), crowd)?;
                    Some(Strain { equation: index, ..strain })
                };
                enabled.filter_map(strain).collect()
            }
        }
    }

    fn of_contact(&self, contact: &Contact, load: Real, crowd: impl Fn(Real) -> Crowd) -> Option<Strain> {
        let (problem, [a, b]) = (self.problem, contact.bodies.map(|body| &self.problem.bodies[body]));
        let mut points = contact.evaluate(a, b);
        let first = points.next()?;
        let last = points.next().unwrap_or(first);
        let arms = [0, 1].map(|side| 0.5 * (first.arms[side] + last.arms[side]));
        let inverse_mass = Row::along(first.normal, arms, 0.0).inverse_mass(a, b);
        let rigid = self.h * self.h * inverse_mass / (CONTACT_STIFFNESS * Real::from(contact.count));
        let law = problem.contact_softness[contact.softness as usize].normal.resolve(1.0 / inverse_mass, problem.dt);
        let compliance = max(rigid - law.map_or(0.0, |(stiffness, _)| 1.0 / stiffness), 0.0);

        let thicknesses = thicknesses(problem, contact, arms, first.normal);
        let thinner = thicknesses.clone().fold(Real::MAX, min);
        let crowd @ Crowd { loops, crowding, .. } = crowd(thinner);
        let alone = tolerance(CONTACT_TOLERANCE, thinner, problem);
        let size =
            problem.island_size(problem.island(contact.bodies[usize::from(b.is_dynamic())])) as Real / SMALL_PILE;
        let most = max(PILE_TOLERANCE * (1.0 + size * size) * thinner / alone, 1.0);
        let crowding = if self.crowding.has_figure(contact.bodies) { crowding } else { min(crowding, most) };
        let speed = |body: &RigidBody| if body.is_dynamic() { length(body.velocity) } else { Real::MAX };
        let blur = min(BLUR.0 * min(speed(a), speed(b)) * problem.dt, BLUR.1 * crowding * alone);
        let plain = crowding * alone + loops / (loops + TUMBLING_LOOPS) * blur;
        let mut tolerance = plain;

        let weight = |body: &RigidBody| length(body.acceleration) / inverse_mass_of(body);
        let heavier = [a, b].into_iter().filter(|body| inverse_mass_of(body) > 0.0).map(weight).fold(0.0, max);
        if contact.count == 2 && heavier > 0.0 && a.inverse_inertia + b.inverse_inertia > 0.0 {
            let (height, width) = (thicknesses.fold(0.0, max), cross(last.arms[1] - first.arms[1], first.normal));
            // In a crowd the courses lean on their neighbours, unless they stand squarely on each other.
            let offset = |side: usize, body: &RigidBody| {
                if body.is_dynamic() { cross(arms[side], first.normal).abs() } else { 0.0 }
            };
            let bond = min(2.0 * max(offset(0, a), offset(1, b)) / max(width.abs(), 1e-9), 1.0);
            let courses = load / (heavier * (1.0 + loops * (bond * bond + loops / (BRACING_LOOPS * BRACING_LOOPS))));
            let share = if a.is_dynamic() && b.is_dynamic() { BUCKLING_TOLERANCE / courses } else { TIPPING_TOLERANCE };
            let stirring = min(length(a.velocity), length(b.velocity)) + length(b.velocity - a.velocity);
            let least = LEAST_BUCKLING + loops / (loops + TUMBLING_LOOPS) * stirring * problem.dt / (TUMBLING * height);
            tolerance = min(max(share * width * width / (height * courses), least * tolerance), tolerance);
        }
        Some(Strain {
            equation: 0,
            sag: load * compliance,
            compliance,
            spare_load: Real::MAX,
            tolerance,
            lever: 1.0,
            direction: Vector::x(),
            is_hidden: false,
            crowd,
            heaped: tolerance / plain * (1.0 - 1.0 / crowding),
        })
    }

    fn of_equation(
        &self,
        equation: &Equation,
        rigid_stiffness: Real,
        [a, b]: [&RigidBody; 2],
        force: Vector,
        crowd @ Crowd { crowding, .. }: Crowd,
    ) -> Option<Strain> {
        let (problem, load, [least, most]) = (self.problem, length(force), equation.force_bounds);
        let cap = if force.x < 0.0 && !equation.measure.has_two_rows() { -least } else { most };
        // One at its cap is giving way, as it was told to.
        if load == 0.0 || load >= 0.999 * cap {
            return None;
        }
        let (direction, hh) = (force / load, self.h * self.h);
        let row = row_along(equation.measure, direction, a, b);
        let inverse_mass = row.inverse_mass(a, b);
        let arms = equation.measure.anchors().map_or([0.0; 2], |anchors| anchors.map(length));
        let reach = |arm: Real, body: &RigidBody| if body.is_dynamic() { arm + radius_of_gyration(body) } else { 0.0 };
        let is_cord = matches!(equation.measure, Measure::Distance { .. } | Measure::Pulley { .. });
        let span = reach(arms[0], a) + reach(arms[1], b) + if is_cord { row.value } else { 0.0 };
        let (mut tolerance, mut lever) = (crowding * tolerance(JOINT_TOLERANCE, span, problem), 1.0);
        if let Measure::Angle { .. } = equation.measure {
            let lenience = match equation.goal {
                Goal::Range(..) => STOP_LENIENCE,
                Goal::Speed(_) => 1.0 + crowd.looseness * (STOP_LENIENCE - 1.0),
                _ => 1.0,
            };
            tolerance = crowding * lenience * min(ANGLE_TOLERANCE, JOINT_TOLERANCE.0 * problem.units_per_meter / span);
            lever = span;
        }

        let law = equation.softness.resolve(1.0 / inverse_mass, problem.dt);
        let compliance = match (equation.goal, law) {
            // A running motor's own travel, or a damper's own creep, hides a lag of the same size.
            (Goal::Speed(speed), _) => {
                tolerance += 0.5 * problem.dt * (speed.abs() + law.map_or(0.0, |(_, damping)| load / damping));
                inverse_mass * hh / SPRING_STIFFNESS
            }
            (_, Some((stiffness, _))) => {
                tolerance = min(tolerance + SPRING_TOLERANCE * load / stiffness, problem.units_per_meter);
                inverse_mass * hh / SPRING_STIFFNESS - 1.0 / stiffness
            }
            (_, None) => inverse_mass * hh / rigid_stiffness,
        };
        let sideways = Row::along(perp(row.linear[1]), [Vector::zeros(); 2], 0.0).inverse_mass(a, b);
        let sideways = if is_cord { sideways / max(row.value, tolerance) } else { 0.0 };
        let rocking = hh * (arms[0] * a.inverse_inertia + arms[1] * b.inverse_inertia + sideways)
            / (ROCKING_TOLERANCE * crowding);
        let rocks = load * rocking >= 1.0;
        let compliance = max(compliance, tolerance * rocking);
        Some(Strain {
            equation: 0,
            sag: load * compliance,
            compliance,
            spare_load: min(cap - load, Real::MAX),
            tolerance,
            lever,
            direction,
            is_hidden: rocks || law.is_some(),
            crowd,
            heaped: max(1.0 - 1.0 / crowding, 0.0),
        })
    }
}

/// Those of a contact's dynamic bodies, along its normal. A cup's centre of mass may lie in its very floor. Then half of
/// its thinnest part counts, which is less than any convex body has, unless that is a line.
pub(super) fn thicknesses(
    problem: &Problem<'_>,
    contact: &Contact,
    arms: [Vector; 2],
    normal: Vector,
) -> impl Iterator<Item = Real> + Clone + use<> {
    let thickness = |side: usize| {
        let (slot, body) = (contact.bodies[side], &problem.bodies[contact.bodies[side]]);
        let least = || max(0.5 * problem.thickness(slot), 0.02 * radius_of_gyration(body));
        body.is_dynamic().then(|| max(2.0 * arms[side].dot(&normal).abs(), least()))
    };
    [thickness(0), thickness(1)].into_iter().flatten()
}

fn is_weld(equation: &Equation) -> bool {
    matches!((equation.measure, equation.goal), (Measure::Angle { .. }, Goal::Hold(_))) && equation.softness.is_rigid()
}

/// A measure's row. For two points it is the one along `direction`.
pub(super) fn row_along(measure: Measure, direction: Vector, a: &RigidBody, b: &RigidBody) -> Row {
    let Measure::Points { anchors } = measure else { return measure.rows(a, b).next().unwrap_or_default() };
    let arms = [a.rotation() * anchors[0], b.rotation() * anchors[1]];
    Row::along(direction, arms, direction.dot(&((b.center - a.center) + (arms[1] - arms[0]))))
}

/// A body without a size, such as a point that cannot turn, gets the full tolerance.
fn tolerance((meters, share): (Real, Real), size: Real, problem: &Problem<'_>) -> Real {
    let most = meters * problem.units_per_meter;
    if size > 0.0 { min(most, share * size) } else { most }
}

/// Zero for a body that does not turn.
pub(crate) fn radius_of_gyration(body: &RigidBody) -> Real {
    if body.inverse_inertia > 0.0 { (inverse_mass_of(body) / body.inverse_inertia).sqrt() } else { 0.0 }
}

pub(crate) fn inverse_mass_of(body: &RigidBody) -> Real {
    max(body.inverse_mass.x, body.inverse_mass.y)
}
