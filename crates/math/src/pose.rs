use std::ops::Mul;

use jostle2d_base::{Result, finite, finite_vector, persist};

use crate::{Real, Rotation, Vector};

/// Where something is and how it is turned: a frame of reference.
///
/// ```
/// use jostle2d_math::{Pose, Vector};
///
/// let (car, wheel_on_car) = (Pose::new([10.0, 0.0], 0.0), Pose::new([1.5, -0.5], 0.3));
/// assert_eq!((car * wheel_on_car).position, Vector::new(11.5, -0.5));
/// assert_eq!(car.to_local([12.0, 1.0]), Vector::new(2.0, 1.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pose {
    /// The frame's origin.
    pub position: Vector,
    /// The frame's turn.
    pub rotation: Rotation,
}

persist!(Pose { position, rotation });

impl Pose {
    /// The frame that changes nothing.
    pub const IDENTITY: Self = Self { position: Vector::new(0.0, 0.0), rotation: Rotation::IDENTITY };

    /// A frame at `position`, turned counter-clockwise by `angle` radians.
    #[inline]
    pub fn new(position: impl Into<Vector>, angle: Real) -> Self {
        Self { position: position.into(), rotation: Rotation::new(angle) }
    }

    /// The angle in radians, from −π to π.
    pub fn angle(&self) -> Real {
        self.rotation.angle()
    }

    /// A point of this frame, as seen from outside.
    #[inline]
    pub fn to_world(&self, local_point: impl Into<Vector>) -> Vector {
        self.position + self.rotation * local_point.into()
    }

    /// A point outside, as seen from this frame.
    #[inline]
    pub fn to_local(&self, world_point: impl Into<Vector>) -> Vector {
        self.rotation.inverse() * (world_point.into() - self.position)
    }

    /// The frame that undoes this one.
    #[inline]
    #[must_use]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.inverse();
        Self { position: -(rotation * self.position), rotation }
    }

    /// This pose, if it is safe to compute with.
    ///
    /// # Errors
    ///
    /// If its position is not finite or is beyond 1e18, or its angle is not a number.
    #[inline]
    pub fn checked(self) -> Result<Self> {
        finite_vector("position", self.position).and(finite("angle", self.rotation.cos())).map(|_| self)
    }
}

impl Mul for Pose {
    type Output = Self;

    /// `inner`, which is given in this frame, as seen from outside.
    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self { position: self.to_world(inner.position), rotation: self.rotation * inner.rotation }
    }
}
