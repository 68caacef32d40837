use std::ops::{Add, Sub};

use jostle2d_base::persist;

use crate::{Real, Vector};

/// A point in the world that stays exact far from the origin: the nearest [`Vector`], and what that leaves out.
///
/// At 20 km an `f32` moves in jumps of 2 mm. The difference of two positions is still good to a micrometre there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "[f64; 2]", into = "[f64; 2]")
)]
pub struct Position {
    rounded: Vector,
    remainder: Vector,
}

persist!(Position { rounded, remainder });

impl Position {
    /// The nearest vector.
    #[inline]
    pub fn rounded(self) -> Vector {
        self.rounded
    }

    /// What [`Position::rounded`] leaves out.
    #[inline]
    pub fn remainder(self) -> Vector {
        self.remainder
    }

    /// The position nearest to two double-precision coordinates.
    #[inline]
    pub fn from_f64([x, y]: [f64; 2]) -> Self {
        let rounded = Vector::new(x as Real, y as Real);
        let remainder = Vector::new((x - f64::from(rounded.x)) as Real, (y - f64::from(rounded.y)) as Real);
        Self { rounded, remainder }
    }

    /// The coordinates in double precision.
    #[inline]
    pub fn to_f64(self) -> [f64; 2] {
        [0, 1].map(|axis| f64::from(self.rounded[axis]) + f64::from(self.remainder[axis]))
    }
}

impl From<Vector> for Position {
    #[inline]
    fn from(rounded: Vector) -> Self {
        Self { rounded, remainder: Vector::new(0.0, 0.0) }
    }
}

impl From<[f64; 2]> for Position {
    fn from(coordinates: [f64; 2]) -> Self {
        Self::from_f64(coordinates)
    }
}

impl From<Position> for [f64; 2] {
    fn from(position: Position) -> Self {
        position.to_f64()
    }
}

impl Add<Vector> for Position {
    type Output = Self;

    /// Knuth's two-sum: the rounding error of an addition is itself a float, and can be computed exactly.
    #[inline]
    fn add(self, offset: Vector) -> Self {
        let small = self.remainder + offset;
        let rounded = self.rounded + small;
        let taken = rounded - self.rounded;
        Self { rounded, remainder: (self.rounded - (rounded - taken)) + (small - taken) }
    }
}

impl Sub for Position {
    type Output = Vector;

    #[inline]
    fn sub(self, other: Self) -> Vector {
        (self.rounded - other.rounded) + (self.remainder - other.remainder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_below_the_spacing_of_floats_add_up() {
        let start = Position::from(Vector::new(20_000.0, -20_000.0));
        let end = (0..10_000).fold(start, |at, _| at + Vector::new(1e-4, 1e-4));
        assert!((end - start - Vector::new(1.0, 1.0)).norm() < 1e-5);
    }
}
