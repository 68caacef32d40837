//! One row's demand, and the iteration.

use jostle2d_dynamics::{Problem, RigidBody, Row};
use jostle2d_math::Real;
use jostle2d_math::internal::{max, min};

use crate::law::Law;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Joint(u32),
    Contact(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Bounds {
    Between(Real, Real),
    /// Coulomb's coefficient, and how many demands just before this one carry the load.
    Friction(Real, usize),
    /// The most that this impulse and that of the demand at this index may come to, as a vector.
    WithPartner(Real, usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Demand {
    pub(crate) source: Source,
    /// Which of the source's forces this is: the equation and its row, or zero and the point.
    pub(crate) part: (usize, usize),
    bodies: [u32; 2],
    row: Row,
    inverse_mass: Real,
    law: Law,
    bounds: Bounds,
    pub(crate) impulse: Real,
    /// What the impulse would be without its bounds.
    wish: Real,
}

impl Demand {
    /// A demand that starts from a share of the `force` that it had in the last step.
    pub(crate) fn new(
        (source, part): (Source, (usize, usize)),
        problem: &Problem<'_>,
        row: Row,
        law: Law,
        bounds: Bounds,
        force: Real,
    ) -> Self {
        let bodies = match source {
            Source::Joint(slot) => problem.joints[slot].bodies(),
            Source::Contact(slot) => problem.contacts[slot].bodies,
        };
        let inverse_mass = row.inverse_mass(&problem.bodies[bodies[0]], &problem.bodies[bodies[1]]);
        let impulse = force * problem.dt * law.carried_share();
        Self { source, part, bodies, row, inverse_mass, law, bounds, impulse, wish: impulse }
    }

    fn apply(&self, bodies: &mut [RigidBody], impulse: Real) {
        (0..2).for_each(|side| self.row.push(side, &mut bodies[self.bodies[side] as usize], impulse));
    }
}

/// Returns how many iterations it took.
pub(crate) fn iterate(demands: &mut [Demand], bodies: &mut [RigidBody], limit: u32, tolerance: Real) -> u32 {
    demands.iter().for_each(|demand| demand.apply(bodies, demand.impulse));
    for iteration in 1..=limit {
        let mut largest_change = 0.0;
        for index in 0..demands.len() {
            let Demand { bodies: [a, b], row, inverse_mass, law, bounds, impulse, .. } = demands[index];
            let shortfall =
                law.target - law.weight * row.rate(&bodies[a as usize], &bodies[b as usize]) - law.give * impulse;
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
