//! One row's demand, and the iteration.

use jostle2d_dynamics::{Link, Problem, RigidBody, Row};
use jostle2d_math::{Real, max, min};

use crate::law::Law;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Bounds {
    Between(Real, Real),
    /// Coulomb's coefficient, and how many demands just before this one carry the load.
    Friction(Real, usize),
    /// The most that this impulse and that of the demand at this index may come to, as a vector.
    WithPartner(Real, usize),
}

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
pub(crate) struct Demand {
    pub(crate) source: Link,
    /// Which of the source's forces this is: the equation and its row, or zero and the point.
    pub(crate) part: (usize, usize),
    pub(crate) bodies: [u32; 2],
    pub(crate) row: Row,
    pub(crate) inverse_mass: Real,
    pub(crate) law: Law,
    pub(crate) bounds: Bounds,
    pub(crate) impulse: Real,
    /// What the next step starts from: see [`warm_start`](crate::warm_start).
    pub(crate) load: Real,
    /// The law's target, without the part that mends an error.
    pub(crate) load_target: Real,
    pub(crate) role: Role,
    /// What the impulse would be without its bounds.
    wish: Real,
}

impl Demand {
    /// A demand that starts from the `force` that it had in the last step.
    pub(crate) fn new(
        (source, part): (Link, (usize, usize)),
        (problem, working): (&Problem<'_>, &[RigidBody]),
        row: Row,
        law: Law,
        bounds: Bounds,
        force: Real,
    ) -> Self {
        let bodies = source.bodies(problem);
        let inverse_mass = row.inverse_mass(&working[bodies[0] as usize], &working[bodies[1] as usize]);
        let impulse = force * problem.dt;
        Self {
            source,
            part,
            bodies,
            row,
            inverse_mass,
            law,
            bounds,
            impulse,
            load: impulse,
            load_target: law.target,
            role: Role::Gives,
            wish: impulse,
        }
    }

    pub(crate) fn is_of_joint(&self) -> bool {
        matches!(self.source, Link::Joint(_))
    }

    pub(crate) fn apply(&self, bodies: &mut [RigidBody], impulse: Real) {
        (0..2).for_each(|side| self.row.push(side, &mut bodies[self.bodies[side] as usize], impulse));
    }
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
    target: impl Fn(&Demand) -> Real,
) -> u32 {
    let joints = demands.partition_point(Demand::is_of_joint);
    for iteration in 1..=limit {
        let (mut largest_change, is_forward) = (0.0, (limit - iteration).is_multiple_of(2));
        for count in 0..demands.len() {
            let index = if is_forward || count >= joints { count } else { joints - 1 - count };
            let Demand { bodies: [a, b], row, inverse_mass, law, bounds, impulse, .. } = demands[index];
            let shortfall = target(&demands[index])
                - law.weight * row.rate(&bodies[a as usize], &bodies[b as usize])
                - law.give * impulse;
            let response = law.weight * inverse_mass + law.give;
            let wish = if response > 0.0 && inverse_mass > 0.0 { impulse + shortfall / response } else { 0.0 };
            let allowed = match bounds {
                Bounds::Between(least, most) => min(max(wish, least), most),
                Bounds::Friction(friction, points) => {
                    let grip =
                        friction * demands[index - points..index].iter().map(|normal| normal.impulse).sum::<Real>();
                    min(max(wish, -grip), grip)
                }
                Bounds::WithPartner(most, partner) => {
                    let size = (wish * wish + demands[partner].wish * demands[partner].wish).sqrt();
                    if size > most { wish * (most / size) } else { wish }
                }
            };
            demands[index].apply(bodies, allowed - impulse);
            (demands[index].impulse, demands[index].wish) = (allowed, wish);
            largest_change = max(largest_change, (allowed - impulse).abs() * inverse_mass);
        }
        if largest_change < tolerance {
            return iteration;
        }
    }
    limit
}
