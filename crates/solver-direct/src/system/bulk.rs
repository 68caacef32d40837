//! Bodies taken as one.

use jostle2d_dynamics::RigidBody;
use jostle2d_math::{Real, Vector};
use nalgebra::Vector2;

use crate::load_path::need::inverse_mass_of;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bulk {
    /// One over their mass, and over their moment of inertia about their common centre. Zero if there is none.
    pub(crate) inverse: [Real; 2],
    /// Their momentum and angular momentum over those, before a step and after it.
    pub(crate) velocities: [(Vector, Real); 2],
}

impl Bulk {
    /// As the step began.
    #[inline(always)]
    pub(super) fn spin(&self) -> Real {
        self.velocities[0].1
    }

    pub(super) fn of(bodies: &[RigidBody]) -> Self {
        let amount = |inverse: Real| if inverse > 0.0 { f64::from(1.0 / inverse) } else { 0.0 };
        let inverse = |amount: f64| if amount > 0.0 { 1.0 / amount } else { 0.0 };
        let (mut mass, mut inertia, mut angular_momentum) = (0.0, 0.0, 0.0);
        let (mut moment, mut momentum) = (Vector2::<f64>::zeros(), Vector2::<f64>::zeros());
        for body in bodies {
            let (own_mass, own_inertia) = (amount(inverse_mass_of(body)), amount(body.inverse_inertia));
            let (place, velocity) = ((body.center - bodies[0].center).cast::<f64>(), body.velocity.cast::<f64>());
            (mass, moment, momentum) = (mass + own_mass, moment + place * own_mass, momentum + velocity * own_mass);
            inertia += own_inertia + own_mass * place.norm_squared();
            angular_momentum += own_inertia * f64::from(body.angular_velocity) + own_mass * place.perp(&velocity);
        }
        let center = moment * inverse(mass);
        let inverse = [mass, inertia - center.dot(&moment)].map(inverse);
        let spin = (angular_momentum - center.perp(&momentum)) * inverse[1];
        Self {
            inverse: inverse.map(|inverse| inverse as Real),
            velocities: [((momentum * inverse[0]).cast(), spin as Real); 2],
        }
    }
}
