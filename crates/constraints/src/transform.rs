//! Moving, turning and resizing constraints along with their bodies.

use jostle2d_math::{Position, Real, Rotation, Vector};

/// A scaling and a turn about a pivot, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    /// The point that the scaling and the turn leave in place.
    pub pivot: Vector,
    /// By how much lengths grow.
    pub factor: Real,
    /// Counter-clockwise, in radians.
    pub angle: Real,
    /// The shift.
    pub offset: Vector,
}

impl Similarity {
    /// The one that changes nothing.
    pub const IDENTITY: Self =
        Self { pivot: Vector::new(0.0, 0.0), factor: 1.0, angle: 0.0, offset: Vector::new(0.0, 0.0) };

    /// Where a point of the world goes.
    pub fn point(&self, point: Vector) -> Vector {
        self.pivot + self.offset + Rotation::new(self.angle) * (point - self.pivot) * self.factor
    }

    /// The same, for a point far from the origin.
    pub fn position(&self, position: Position) -> Position {
        if (self.angle, self.factor) == (0.0, 1.0) {
            return position + self.offset;
        }
        Position::from(self.pivot)
            + self.offset
            + Rotation::new(self.angle) * (position - self.pivot.into()) * self.factor
    }
}

/// What a [`Similarity`] of its bodies does to one constraint; see [`Constraint::transform`](crate::Constraint::transform).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// What is done to the bodies.
    pub similarity: Similarity,
    /// Body A is the world, which stays as it is. So what is given in its frame must change instead.
    pub is_to_world: bool,
}

impl Transform {
    /// What becomes of a length.
    pub fn length(&self, length: Real) -> Real {
        length * self.similarity.factor
    }

    /// What becomes of the anchors on A and B, each in its body's frame.
    pub fn anchors(&self, [a, b]: [Vector; 2]) -> [Vector; 2] {
        let factor = self.similarity.factor;
        [if self.is_to_world { self.similarity.point(a) } else { a * factor }, b * factor]
    }

    /// What becomes of a direction in A's frame.
    pub fn axis(&self, axis: Vector) -> Vector {
        if self.is_to_world { Rotation::new(self.similarity.angle) * axis } else { axis }
    }

    /// What becomes of a value of θ_b − `ratio` · θ_a.
    pub fn angle(&self, angle: f64, ratio: Real) -> f64 {
        angle + f64::from(self.similarity.angle) * if self.is_to_world { 1.0 } else { 1.0 - f64::from(ratio) }
    }

    pub(crate) fn zero(&self, zero: &mut Option<f64>) {
        *zero = zero.map(|zero| self.angle(zero, 1.0));
    }

    pub(crate) fn lengths<'a>(&self, lengths: impl IntoIterator<Item = &'a mut Real>) {
        lengths.into_iter().for_each(|length| *length = self.length(*length));
    }
}
