//! Meets the demands of Jacobian rows one at a time. A plain solver is this, over and over.
//!
//! ```text
//! weight · rate + give · impulse = target,  with the impulse within its bounds
//! ```

use std::borrow::BorrowMut;

use jostle2d_math::{Real, max, min};

use crate::{RigidBody, Row};

/// What an impulse must keep within.
#[derive(Clone, Copy, Debug)]
pub enum Bounds {
    /// The least and the greatest.
    Between(Real, Real),
    /// Coulomb's coefficient, and how many demands just before this one carry the load.
    Friction(Real, usize),
    /// The most that this impulse and that of the demand at this index may come to, as a vector.
    WithPartner(Real, usize),
}

/// What one row asks of its rate.
#[derive(Clone, Copy, Debug)]
pub struct Demand<T> {
    /// The indices of bodies A and B.
    pub bodies: [u32; 2],
    /// The row.
    pub row: Row,
    /// That of the row, between its two bodies.
    pub inverse_mass: Real,
    /// On the rate.
    pub weight: Real,
    /// Zero for a rigid row.
    pub give: Real,
    /// On the impulse.
    pub bounds: Bounds,
    /// What it has given so far.
    pub impulse: Real,
    /// The caller's own.
    pub note: T,
    /// What the impulse would be without its bounds.
    wish: Real,
}

impl<T> Demand<T> {
    /// A rigid demand that starts from this impulse. It moves nothing until it has an `inverse_mass`.
    pub fn new(bodies: [u32; 2], row: Row, bounds: Bounds, impulse: Real, note: T) -> Self {
        Self { bodies, row, inverse_mass: 0.0, weight: 1.0, give: 0.0, bounds, impulse, note, wish: impulse }
    }

    /// Pushes the two bodies along the row.
    #[inline]
    pub fn apply(&self, bodies: &mut [impl BorrowMut<RigidBody>], impulse: Real) {
        (0..2).for_each(|side| self.row.push(side, bodies[self.bodies[side] as usize].borrow_mut(), impulse));
    }

    /// How fast the row's value changes.
    #[inline]
    pub fn rate(&self, bodies: &[impl BorrowMut<RigidBody>]) -> Real {
        self.row.rate(bodies[self.bodies[0] as usize].borrow(), bodies[self.bodies[1] as usize].borrow())
    }
}

/// Meets the demand at `index`, and returns by how much that changed its rate.
#[inline]
pub fn relax<T>(
    demands: &mut [Demand<T>],
    index: usize,
    bodies: &mut [impl BorrowMut<RigidBody>],
    target: Real,
) -> Real {
    let Demand { inverse_mass, weight, give, bounds, impulse, .. } = demands[index];
    let (shortfall, response) =
        (target - weight * demands[index].rate(bodies) - give * impulse, weight * inverse_mass + give);
    let wish = if response > 0.0 && inverse_mass > 0.0 { impulse + shortfall / response } else { 0.0 };
    let allowed = match bounds {
        Bounds::Between(least, most) => min(max(wish, least), most),
        Bounds::Friction(friction, points) => {
            let grip = friction * demands[index - points..index].iter().map(|normal| normal.impulse).sum::<Real>();
            min(max(wish, -grip), grip)
        }
        Bounds::WithPartner(most, partner) => {
            let size = (wish * wish + demands[partner].wish * demands[partner].wish).sqrt();
            if size > most { wish * (most / size) } else { wish }
        }
    };
    demands[index].apply(bodies, allowed - impulse);
    (demands[index].impulse, demands[index].wish) = (allowed, wish);
    (allowed - impulse).abs() * inverse_mass
}
