//! Solves the rows of one joint as a block.
//!
//! Under a long lever a hinge's motor and its pin ask for nearly the same thing, and Gauss-Seidel would pass the load
//! back and forth between them for thousands of sweeps. So each row is made orthogonal to the joint's rigid rows,
//! as in Gram-Schmidt: it then pushes together with their reaction, and disturbs them no more.

use jostle2d_dynamics::gauss_seidel::Bounds;
use jostle2d_dynamics::{RigidBody, Row};
use jostle2d_math::Real;

use crate::demand::Demand;

/// A row that keeps less than this share of its inverse mass says nothing that the rigid rows have not: what
/// is left is rounding.
const REDUNDANT: Real = 1e-9;

/// A multiple of one demand's row that was taken from another's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Elimination {
    from: usize,
    rigid: usize,
    multiple: Real,
}

/// Works on the demands from `first` on, which are those of one joint.
pub(crate) fn eliminate(demands: &mut [Demand], first: usize, bodies: &[RigidBody], done: &mut Vec<Elimination>) {
    for rigid in first..demands.len() {
        let pivot = demands[rigid];
        let is_unbounded = matches!(pivot.bounds, Bounds::Between(Real::NEG_INFINITY, Real::INFINITY));
        if !(is_unbounded && pivot.give == 0.0 && pivot.inverse_mass > 0.0) {
            continue;
        }
        // What a unit impulse along the rigid row does to bodies at rest.
        let [a, b] = [0, 1].map(|side| {
            let mut body = bodies[pivot.bodies[side] as usize];
            (body.velocity, body.angular_velocity) = Default::default();
            pivot.row.push(side, &mut body, 1.0);
            body
        });
        for from in (first..demands.len()).filter(|&from| from != rigid) {
            let demand = &mut demands[from];
            let multiple = demand.row.rate(&a, &b) / pivot.inverse_mass;
            let linear = [0, 1].map(|side| demand.row.linear[side] - pivot.row.linear[side] * multiple);
            let angular = [0, 1].map(|side| demand.row.angular[side] - pivot.row.angular[side] * multiple);
            let row = Row::new(linear, angular, 0.0);
            if row.inverse_mass(&a, &b) > REDUNDANT * demand.inverse_mass {
                (demand.row, demand.inverse_mass) = (row, row.inverse_mass(&a, &b));
                let scale = multiple * demand.weight / pivot.weight;
                demand.note.target -= scale * pivot.note.target;
                demand.note.load_target -= scale * pivot.note.load_target;
                demands[rigid].impulse += multiple * demands[from].impulse;
                done.push(Elimination { from, rigid, multiple });
            }
        }
    }
}

/// Turns the impulses that were found back into those of the rows as they were.
pub(crate) fn substitute(demands: &mut [Demand], done: &mut Vec<Elimination>) {
    while let Some(Elimination { from, rigid, multiple }) = done.pop() {
        demands[rigid].impulse -= multiple * demands[from].impulse;
        demands[rigid].note.load -= multiple * demands[from].note.load;
    }
}
