//! What has been applied to a body, and that no step has used yet.

use jostle2d_math::{Real, Vector};

/// A force along x and y, and a torque.
pub(crate) type Wrench = jostle2d_math::nalgebra::Vector3<Real>;

/// A mass and an inertia. They are banked and drawn as forces are, so that a force never acts without its added mass.
pub(crate) type AddedMass = Load<Vector>;

/// By default, of a force and a torque.
pub(crate) type Load<T = Wrench> = jostle2d_base::Load<T>;
