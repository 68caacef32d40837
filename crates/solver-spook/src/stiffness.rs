//! Geometric stiffness: a force that pulls at the end of an arm turns the body into line with it, like a torsion spring
//! of force · arm. A taut rod or strut also pulls its ends back from the side, by force / length. The rows know nothing of
//! either, so a body that is too light for the step swings ever wider.
//!
//! What the body's own inertia cannot take of this stiffness is integrated implicitly, which adds inertia and damps.

use jostle2d_dynamics::{Equation, Goal, Measure, Problem, RigidBody, Row};
use jostle2d_math::{Real, Vector, cross, length, max, min, perp};

use crate::Spook;
use crate::law::Law;
use crate::rows::is_firm;

/// The largest (hω)² that is left to an explicit step. Such a step is stable to 4, but the forces may have grown since
/// the last one.
const SYMPLECTIC_LIMIT: Real = 1.0;

/// A blow comes with no warning. So a rigid joint counts as pulling hard enough to give a body this share of mass · arm²
/// as inertia.
const LEAST_INERTIA: Real = 0.02;

/// The geometric stiffness on one body, summed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Geometric {
    /// In N·m/rad.
    stiffness: Real,
    /// What [`LEAST_INERTIA`] comes to as a stiffness.
    least: Real,
    /// The body has more than one such row, or one to a body that moves.
    is_coupled: bool,
    /// Each stiffness times the rate at which its joint turns as a whole.
    weighted_spin: Real,
    /// In N/m: force / length, of sprung struts.
    sideways: Real,
    /// Each of those times the velocity of the body at the spring's other end.
    weighted_velocity: Vector,
}

impl Spook {
    /// Gives the working bodies the inertia that their joints' forces call for.
    pub(crate) fn stiffen(&mut self, problem: &Problem<'_>) {
        let h = problem.dt;
        self.geometric.resize(problem.bodies.all.len(), Geometric::default());
        for (slot, joint) in problem.joints.iter() {
            let [a, b] = joint.bodies().map(|end| &problem.bodies[end]);
            for (index, equation) in joint.equations().iter().enumerate().filter(|(_, equation)| equation.enabled) {
                let Some((anchors, arms, reach)) = levers(equation, a, b) else { continue };
                let last = self.joint_forces[slot as usize].get(index).map_or(0.0, |&(force, _)| length(force));
                let tension = spring_force(equation, a, b, h);
                let (force, spin) = (max(last, tension), spin_of_pair([a, b], anchors));
                // A rigid row's force is known a step late, and a mass that followed it would pump energy in.
                let sideways = if reach > 0.0 { tension / reach } else { 0.0 };
                let inverse_mass = a.inverse_mass.max() + b.inverse_mass.max();
                let is_rigid = equation.softness.is_rigid() && inverse_mass > 0.0;
                let least = if is_rigid { LEAST_INERTIA / (h * h * inverse_mass) } else { 0.0 };
                for ((end, arm), other) in joint.bodies().into_iter().zip(arms).zip([b, a]) {
                    let sum = &mut self.geometric[end as usize];
                    sum.is_coupled |= other.is_dynamic() || sum.least > 0.0;
                    sum.least += least * arm * arm;
                    sum.stiffness += force * arm;
                    sum.weighted_spin += force * arm * spin;
                    sum.sideways += sideways;
                    sum.weighted_velocity += other.velocity * sideways;
                }
            }
        }
        for end in problem.joints.iter().flat_map(|(_, joint)| joint.bodies()) {
            let Geometric { stiffness, least, is_coupled, weighted_spin, sideways, weighted_velocity } =
                std::mem::take(&mut self.geometric[end as usize]);
            let body = &mut self.bodies[end as usize];
            // A bob on nothing but a fixed pin is solved exactly, whatever its inertia.
            let strain = h * h * max(stiffness, if is_coupled { least } else { 0.0 }) * body.inverse_inertia;
            if strain > SYMPLECTIC_LIMIT {
                let share = SYMPLECTIC_LIMIT / strain;
                // Only the spin that the body does not share with its joints is damped, and none is ever added.
                let own = problem.bodies[end].angular_velocity;
                let shared = min(max(weighted_spin / max(stiffness, Real::MIN_POSITIVE), min(own, 0.0)), max(own, 0.0));
                body.angular_velocity = shared + (body.angular_velocity - shared) * share;
                body.inverse_inertia *= share;
            }
            // Both ends of a spring may move, which can double its stiffness.
            let strain = 2.0 * h * h * sideways * body.inverse_mass.max();
            if strain > SYMPLECTIC_LIMIT {
                let (share, shared) = (SYMPLECTIC_LIMIT / strain, weighted_velocity / sideways);
                let free = body.inverse_mass.map(|freedom| if freedom > 0.0 { 1.0 - share } else { 0.0 });
                body.velocity += (shared - body.velocity).component_mul(&free);
                body.inverse_mass *= share;
            }
        }
    }
}

/// The sideways stiffness of a rod, rope or spring with this force, as a row across it that damps what an explicit step cannot take.
pub(crate) fn across_rod(equation: &Equation, [a, b]: [&RigidBody; 2], force: Real, h: Real) -> Option<(Row, Law)> {
    let Measure::Distance { anchors } = equation.measure else { return None };
    let along = equation.measure.rows(a, b).next().filter(|row| row.value > 0.0)?;
    let row = Row::along(perp(along.linear[1]), [a.rotation() * anchors[0], b.rotation() * anchors[1]], 0.0);
    // A knot has a rod on either side, which doubles the stiffness.
    let inverse_mass = 2.0 * (a.inverse_mass.max() + b.inverse_mass.max());
    let excess =
        h * h * max(force.abs(), spring_force(equation, a, b, h)) / along.value - SYMPLECTIC_LIMIT / inverse_mass;
    (excess > 0.0).then_some((row, Law { weight: excess, give: 1.0, target: 0.0, mending: 0.0 }))
}

/// An equation's anchors; for each body the torsional stiffness that a unit of force gives, which is a length; and the length
/// of a strut that turns with A, or else zero.
fn levers(equation: &Equation, a: &RigidBody, b: &RigidBody) -> Option<([Vector; 2], [Real; 2], Real)> {
    let measure = equation.measure;
    Some(match measure {
        // A pin that has opened acts in its gap, which lengthens the arms.
        Measure::Points { anchors } if is_firm(equation) => {
            (anchors, anchors.map(|anchor| length(anchor) + measure.value(a, b)), 0.0)
        }
        Measure::Points { anchors } | Measure::Pulley { anchors, .. } => (anchors, anchors.map(length), 0.0),
        Measure::Distance { anchors } => {
            // A short rod swings round as the body turns, which adds to the torque.
            let rod = measure.value(a, b);
            (anchors, anchors.map(length).map(|arm| if rod > 0.0 { arm + arm * arm / rod } else { arm }), 0.0)
        }
        // The axis turns with A, which lengthens A's arm all the way to B's anchor.
        Measure::Offset { anchors, .. } => {
            let reach = length((b.center + b.rotation() * anchors[1]) - a.center);
            (anchors, [reach, length(anchors[1])], if a.inverse_inertia > 0.0 { reach } else { 0.0 })
        }
        _ => return None,
    })
}

/// A spring's force is known before its first step.
fn spring_force(equation: &Equation, a: &RigidBody, b: &RigidBody, h: Real) -> Real {
    let Goal::Spring(rest) = equation.goal else { return 0.0 };
    let forces = equation.measure.rows(a, b).map(|row| {
        let mass = 1.0 / max(row.inverse_mass(a, b), Real::MIN_POSITIVE);
        equation.softness.resolve(mass, h).map_or(0.0, |(stiffness, _)| stiffness * (row.value - rest).abs())
    });
    min(forces.sum(), max(-equation.force_bounds[0], equation.force_bounds[1]))
}

/// How fast the line between two bodies turns. One that is not dynamic counts as its anchor.
fn spin_of_pair(bodies: [&RigidBody; 2], anchors: [Vector; 2]) -> Real {
    let [(from, from_velocity), (to, to_velocity)] = [0, 1].map(|side| {
        let body = bodies[side];
        let arm = if body.is_dynamic() { Vector::zeros() } else { body.rotation() * anchors[side] };
        (body.center + arm, body.velocity_at(arm))
    });
    let line = to - from;
    cross(line, to_velocity - from_velocity) / max(line.norm_squared(), Real::MIN_POSITIVE)
}
