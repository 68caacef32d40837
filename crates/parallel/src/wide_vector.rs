//! Eight vectors at once.

use std::ops::{Add, Mul, Neg, Sub};

use jostle2d_base::persist;
use jostle2d_math::{Real, Vector};

use crate::simd::Simd;
use crate::wide::{Lanes, Mask, Wide};

/// Adding and subtracting 1.5 · 2²³ rounds an `f32` to a whole number.
const ROUNDER: Real = 12_582_912.0;

/// Eight vectors in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VectorLanes {
    /// The first coordinates.
    pub x: Lanes,
    /// The second coordinates.
    pub y: Lanes,
}

persist!(VectorLanes { x, y });

impl VectorLanes {
    /// The vectors, in registers.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> WideVector<S> {
        WideVector { x: self.x.load(simd), y: self.y.load(simd) }
    }

    /// One of the vectors.
    #[inline]
    pub fn get(&self, lane: usize) -> Vector {
        Vector::new(self.x[lane], self.y[lane])
    }

    /// Replaces one of the vectors.
    #[inline]
    pub fn set(&mut self, lane: usize, vector: Vector) {
        self.x[lane] = vector.x;
        self.y[lane] = vector.y;
    }
}

/// Eight vectors in registers. A rotation is the unit vector of its cosine and sine.
#[derive(Clone, Copy, Debug)]
pub struct WideVector<S: Simd> {
    /// The first coordinates.
    pub x: Wide<S>,
    /// The second coordinates.
    pub y: Wide<S>,
}

impl<S: Simd> WideVector<S> {
    /// The rotations by these angles, good to 1e-6 within a few turns.
    #[inline(always)]
    pub fn from_angle(angle: Wide<S>) -> Self {
        // Taylor's series on half of what is left of the angle after whole turns, then the double-angle formulas.
        let turns = (angle * (1.0 / std::f32::consts::TAU) + ROUNDER) - ROUNDER;
        let x = (angle - turns * std::f32::consts::TAU) * 0.5;
        let xx = x * x;
        let tail = (xx * (-1.0 / 39_916_800.0) + 1.0 / 362_880.0) * xx - 1.0 / 5040.0;
        let sin = x * (((tail * xx + 1.0 / 120.0) * xx - 1.0 / 6.0) * xx + 1.0);
        let tail = (xx * (-1.0 / 3_628_800.0) + 1.0 / 40_320.0) * xx - 1.0 / 720.0;
        let cos = ((tail * xx + 1.0 / 24.0) * xx - 0.5) * xx + 1.0;
        Self { x: sin * sin * -2.0 + 1.0, y: sin * cos * 2.0 }
    }

    /// The vectors, for memory.
    #[inline(always)]
    pub fn store(self) -> VectorLanes {
        VectorLanes { x: self.x.store(), y: self.y.store() }
    }

    /// The dot products.
    #[inline(always)]
    pub fn dot(self, other: Self) -> Wide<S> {
        self.x * other.x + self.y * other.y
    }

    /// The signed areas; see [`jostle2d_math::cross`].
    #[inline(always)]
    pub fn cross(self, other: Self) -> Wide<S> {
        self.x * other.y - self.y * other.x
    }

    /// The vectors turned a quarter turn counter-clockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// The vectors turned by these rotations.
    #[inline(always)]
    pub fn rotated(self, by: Self) -> Self {
        Self { x: by.x * self.x - by.y * self.y, y: by.y * self.x + by.x * self.y }
    }

    /// The directions and the lengths. A vector too short to have a direction gets `fallback`.
    #[inline(always)]
    pub fn normalized_or(self, fallback: Self) -> (Self, Wide<S>) {
        let length = self.dot(self).sqrt();
        let direction = self * (length.constant(1.0) / length);
        (direction.unless(length.le(length.constant(1e-15)), fallback), length)
    }

    /// These vectors, but `other` in the true lanes.
    #[inline(always)]
    pub fn unless(self, mask: Mask<S>, other: Self) -> Self {
        Self { x: mask.select(other.x, self.x), y: mask.select(other.y, self.y) }
    }
}

impl<S: Simd> Add for WideVector<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for WideVector<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Neg for WideVector<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl<S: Simd> Mul<Wide<S>> for WideVector<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Wide<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
