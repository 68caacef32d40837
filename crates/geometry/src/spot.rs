use jostle2d_math::{Pose, Real, Vector};

use crate::parry::{Vec2, from_parry};

/// A place on an outline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// The place.
    pub point: Vector,
    /// The unit vector that points out of the shape there.
    pub normal: Vector,
    /// For a cast, how far it went. Otherwise the gap, which is negative for an overlap.
    pub distance: Real,
}

impl Spot {
    #[inline]
    pub(crate) fn new(point: Vec2, normal: Vec2, distance: Real) -> Self {
        Self { point: from_parry(point), normal: from_parry(normal), distance }
    }
}

/// A spot of this frame, as seen from outside.
#[inline]
pub fn placed(spot: Spot, pose: &Pose) -> Spot {
    Spot { point: pose.to_world(spot.point), normal: pose.rotation * spot.normal, distance: spot.distance }
}
