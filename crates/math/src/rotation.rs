use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};
use std::ops::Mul;

use jostle2d_base::{Error, Result, persist, require};

use crate::{Real, Vector};

/// Adding and subtracting 1.5 · 2⁵² rounds an `f64` to a whole number, and leaves that number in the sum's low bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// In radians. Past this, taking off quarter turns by multiplication would cost more than an `f32`'s precision.
const LARGEST_QUICK_ANGLE: f64 = 1e8;

/// A turn about the origin, held as its cosine and sine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "[Real; 2]", into = "[Real; 2]")
)]
pub struct Rotation {
    cos: Real,
    sin: Real,
}

persist!(Rotation { cos, sin });

impl Rotation {
    /// No turn.
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    /// A counter-clockwise turn by `angle` radians.
    #[inline]
    pub fn new(angle: Real) -> Self {
        Self::from_f64(f64::from(angle))
    }

    /// As [`Rotation::new`], for an angle that has counted many whole turns.
    #[inline]
    pub fn from_f64(angle: f64) -> Self {
        // Every awake body comes here on every step, with angles that no branch predictor can guess. So this takes
        // off whole quarter turns and sums Taylor's series, where `libm::sincosf` would branch on the octant.
        let angle = if angle.abs() < LARGEST_QUICK_ANGLE { angle } else { libm::fmod(angle, std::f64::consts::TAU) };
        let shifted = angle * FRAC_2_PI + ROUNDER;
        let quarters = shifted.to_bits() as usize;
        let x = angle - (shifted - ROUNDER) * FRAC_PI_2;
        let xx = x * x;
        let x4 = xx * xx;
        let sin = x * ((1.0 - xx * (1.0 / 6.0)) + x4 * ((1.0 / 120.0 - xx * (1.0 / 5040.0)) + x4 * (1.0 / 362_880.0)));
        let cos = (1.0 - xx * 0.5) + x4 * ((1.0 / 24.0 - xx * (1.0 / 720.0)) + x4 * (1.0 / 40_320.0));
        let sines = [sin as Real, cos as Real, -sin as Real, -cos as Real];
        Self { cos: sines[quarters.wrapping_add(1) & 3], sin: sines[quarters & 3] }
    }

    /// The cosine of the angle.
    #[inline]
    pub fn cos(self) -> Real {
        self.cos
    }

    /// The sine of the angle.
    #[inline]
    pub fn sin(self) -> Real {
        self.sin
    }

    /// The angle in radians, from −π to π.
    pub fn angle(self) -> Real {
        libm::atan2f(self.sin, self.cos)
    }

    /// The turn that undoes this one.
    #[inline]
    #[must_use]
    pub fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// From the cosine and the sine.
impl TryFrom<[Real; 2]> for Rotation {
    type Error = Error;

    fn try_from([cos, sin]: [Real; 2]) -> Result<Self> {
        let is_unit = (cos * cos + sin * sin - 1.0).abs() < 1e-4;
        require(is_unit, "a rotation", "must be the cosine and the sine of one angle").map(|()| Self { cos, sin })
    }
}

impl From<Rotation> for [Real; 2] {
    fn from(Rotation { cos, sin }: Rotation) -> Self {
        [cos, sin]
    }
}

impl Mul for Rotation {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self { cos: self.cos * other.cos - self.sin * other.sin, sin: self.sin * other.cos + self.cos * other.sin }
    }
}

impl Mul<Vector> for Rotation {
    type Output = Vector;

    #[inline]
    fn mul(self, v: Vector) -> Vector {
        Vector::new(self.cos * v.x - self.sin * v.y, self.sin * v.x + self.cos * v.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_libm_over_many_turns() {
        for angle in (-4000..4000).flat_map(|i| [0.003, 7.7, 3e9].map(|pitch| f64::from(i) * pitch)) {
            let turn = Rotation::from_f64(angle);
            let tolerance = 1e-7 + angle.abs() * 1e-16;
            assert!((f64::from(turn.cos()) - libm::cos(angle)).abs() < tolerance, "cos {angle}");
            assert!((f64::from(turn.sin()) - libm::sin(angle)).abs() < tolerance, "sin {angle}");
        }
    }

    #[test]
    fn zero_is_exactly_the_identity() {
        assert_eq!(Rotation::new(0.0), Rotation::IDENTITY);
    }

    #[test]
    fn turns_add_up() {
        assert!(((Rotation::new(0.4) * Rotation::new(-1.5).inverse()).angle() - 1.9).abs() < 1e-6);
    }
}
