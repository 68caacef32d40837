//! How much of last step's impulses an island starts from.
//!
//! All its joints carry the same share, the least that any of them may. With unequal ones, the forces on a light body would not cancel at the start of
//! the step, and that kick is never quite taken back.
//!
//! With only a share carried, a motor that the iterations do not settle creeps under its load for ever. So an island of
//! motors and rigid joints takes two passes. The first finds the *loads*, which mend no errors and so can be carried whole,
//! and the second mends.

use jostle2d_dynamics::{Goal, RigidBody};
use jostle2d_math::{Real, max, min};

use crate::demand::{Demand, Note, Role, is_of_joint, iterate};
use crate::law::carried_share;

/// Per radian that an island's fastest body turns in a step: how much of the loads is dropped, since they point the old way.
const STALENESS: Real = 6.0;

/// Gives the demand of a joint's rigid row, which now has this rate, its role and its load target.
pub(crate) fn cast(demand: &mut Demand, goal: Goal, rate: Real) {
    (demand.note.role, demand.note.load_target) = match goal {
        Goal::Hold(_) => (Role::Holds, 0.0),
        // A motor's load keeps up as much of its speed as it has reached.
        Goal::Speed(speed) => (Role::Drives, min(max(rate, min(speed, 0.0)), max(speed, 0.0))),
        _ => return,
    };
}

/// Meets an island's demands, and returns how many iterations the longer pass took.
pub(crate) fn solve(demands: &mut [Demand], bodies: &mut [RigidBody], h: Real, limit: u32, tolerance: Real) -> u32 {
    let joints = || demands.iter().filter(|demand| is_of_joint(demand));
    let has_loads = joints().any(|demand| demand.note.role == Role::Drives)
        && joints().all(|demand| demand.note.role != Role::Gives || demand.impulse == 0.0);
    let joint_share = if has_loads {
        let spins = joints().flat_map(|demand| demand.bodies).map(|end| bodies[end as usize].angular_velocity.abs());
        1.0 / (1.0 + STALENESS * h * spins.fold(0.0, max))
    } else {
        carried_share(joints().filter(|demand| demand.impulse != 0.0).map(|demand| demand.note.mending).fold(0.0, max))
    };
    for demand in &mut *demands {
        demand.impulse *= if is_of_joint(demand) { joint_share } else { carried_share(demand.note.mending) };
        demand.apply(bodies, demand.impulse);
    }
    let target = |note: &Note| if has_loads { note.load_target } else { note.target };
    let used = iterate(demands, bodies, limit, tolerance, target);
    demands.iter_mut().for_each(|demand| demand.note.load = demand.impulse);
    if has_loads { used.max(iterate(demands, bodies, limit, tolerance, |note| note.target)) } else { used }
}
