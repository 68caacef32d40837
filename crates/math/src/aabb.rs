use jostle2d_base::persist;

use crate::vector::{max, min};
use crate::{Real, Vector};

/// A box whose sides run along the axes.
///
/// ```
/// use jostle2d_math::Aabb;
///
/// let (room, hall) = (Aabb::new([0.0, 0.0], [4.0, 3.0]), Aabb::new([4.5, 0.0], [6.0, 3.0]));
/// assert!(!room.overlaps(&hall) && room.padded(1.0).overlaps(&hall));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: Vector,
    /// The corner with the greatest coordinates.
    pub max: Vector,
}

persist!(Aabb { min, max });

impl Aabb {
    /// The box that holds nothing and overlaps nothing. Its union with another box is that box.
    pub const EMPTY: Self = Self {
        min: Vector::new(Real::INFINITY, Real::INFINITY),
        max: Vector::new(Real::NEG_INFINITY, Real::NEG_INFINITY),
    };

    /// The box with these two opposite corners.
    #[inline]
    pub fn new(corner: impl Into<Vector>, opposite: impl Into<Vector>) -> Self {
        let (a, b) = (corner.into(), opposite.into());
        Self { min: a, max: a }.union(&Self { min: b, max: b })
    }

    /// Its corners, counter-clockwise from the least.
    pub fn corners(&self) -> [Vector; 4] {
        [self.min, Vector::new(self.max.x, self.min.y), self.max, Vector::new(self.min.x, self.max.y)]
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> Vector {
        self.min * 0.5 + self.max * 0.5
    }

    /// Width and height.
    #[inline]
    pub fn size(&self) -> Vector {
        self.max - self.min
    }

    /// Whether the boxes share a point, be it only on their edges.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// Whether all of `other` lies in this box.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.x <= other.min.x)
            & (self.min.y <= other.min.y)
            & (other.max.x <= self.max.x)
            & (other.max.y <= self.max.y)
    }

    /// Whether a point lies in this box, be it only on its edge.
    ///
    /// ```
    /// let room = jostle2d_math::Aabb::new([0.0, 0.0], [4.0, 3.0]);
    /// assert!(room.contains_point([4.0, 1.0]) && !room.contains_point([1.0, 4.0]));
    /// ```
    #[inline]
    pub fn contains_point(&self, point: impl Into<Vector>) -> bool {
        let point = point.into();
        self.contains(&Self { min: point, max: point })
    }

    /// The least box that holds both.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: Vector::new(min(self.min.x, other.min.x), min(self.min.y, other.min.y)),
            max: Vector::new(max(self.max.x, other.max.x), max(self.max.y, other.max.y)),
        }
    }

    /// This box with `margin` added on every side.
    #[inline]
    #[must_use]
    pub fn padded(&self, margin: Real) -> Self {
        let margin = Vector::new(margin, margin);
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The least box that holds this one all the way as it moves by `offset`.
    #[inline]
    #[must_use]
    pub fn swept(&self, offset: impl Into<Vector>) -> Self {
        let offset = offset.into();
        self.union(&Self { min: self.min + offset, max: self.max + offset })
    }
}
