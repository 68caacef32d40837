//! One row's demand, and the iteration.

use jostle2d_dynamics::gauss_seidel::{self, Bounds, relax};
use jostle2d_dynamics::{Link, Problem, RigidBody, Row};
use jostle2d_math::{Real, max};

use crate::law::Law;

pub(crate) type Demand = gauss_seidel::Demand<Note>;

/// What a demand's impulse follows from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// The load on a joint's rigid row.
    Holds,
    /// The load on a rigid motor.
    Drives,
    /// A stretch or a gap.
    Gives,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    pub(crate) source: Link,
    /// Which of the source's forces this is: the equation and its row, or zero and the point.
    pub(crate) part: (usize, usize),
    /// Those of its [`Law`].
    pub(crate) target: Real,
    pub(crate) mending: Real,
    /// What the next step starts from: see [`warm_start`](crate::warm_start).
    pub(crate) load: Real,
    /// The target, without the part that mends an error.
    pub(crate) load_target: Real,
    pub(crate) role: Role,
}

/// A demand that starts from the `force` that it had in the last step.
pub(crate) fn demand_of(
    (source, part): (Link, (usize, usize)),
    (problem, working): (&Problem<'_>, &[RigidBody]),
    row: Row,
    Law { weight, give, target, mending }: Law,
    bounds: Bounds,
    force: Real,
) -> Demand {
    let (bodies, load) = (source.bodies(problem), force * problem.dt);
    let note = Note { source, part, target, mending, load, load_target: target, role: Role::Gives };
    let mut demand = Demand::new(bodies, row, bounds, load, note);
    demand.inverse_mass = row.inverse_mass(&working[bodies[0] as usize], &working[bodies[1] as usize]);
    (demand.weight, demand.give) = (weight, give);
    demand
}

pub(crate) fn is_of_joint(demand: &Demand) -> bool {
    matches!(demand.note.source, Link::Joint(_))
}

/// Sweeps over an island's demands, of which those of joints come first, and returns how many times it did.
///
/// The joints are swept to and fro. Cut short, sweeps in one direction push across the error as well as against it, which
/// spins a linkage up. Contacts are always swept forward, so that friction follows the load that bounds it.
pub(crate) fn iterate(
    demands: &mut [Demand],
    bodies: &mut [RigidBody],
    limit: u32,
    tolerance: Real,
    target: impl Fn(&Note) -> Real,
) -> u32 {
    let joints = demands.partition_point(is_of_joint);
    for iteration in 1..=limit {
        let (mut largest_change, is_forward) = (0.0, (limit - iteration).is_multiple_of(2));
        for count in 0..demands.len() {
            let index = if is_forward || count >= joints { count } else { joints - 1 - count };
            let target = target(&demands[index].note);
            largest_change = max(largest_change, relax(demands, index, bodies, target));
        }
        if largest_change < tolerance {
            return iteration;
        }
    }
    limit
}
