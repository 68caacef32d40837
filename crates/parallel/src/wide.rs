//! Eight numbers at once, with operators.

use std::ops::{Add, AddAssign, BitAnd, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};

use jostle2d_base::{Persist, Result};
use jostle2d_math::Real;

use crate::simd::{LANES, Quad, Simd};

/// Eight numbers in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub struct Lanes(pub [Real; LANES]);

impl Lanes {
    /// The numbers, in registers.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<S> {
        Wide(simd.load(&self.0), simd)
    }
}

impl Persist for Lanes {
    fn save(&self, bytes: &mut Vec<u8>) {
        self.0.save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        Persist::load(bytes).map(Self)
    }

    fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
        self.0.all_floats(passes)
    }
}

impl Index<usize> for Lanes {
    type Output = Real;

    #[inline(always)]
    fn index(&self, lane: usize) -> &Real {
        &self.0[lane]
    }
}

impl IndexMut<usize> for Lanes {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut Real {
        &mut self.0[lane]
    }
}

/// Eight numbers in registers.
#[derive(Clone, Copy, Debug)]
pub struct Wide<S: Simd>(S::Numbers, S);

/// Eight truths in registers.
#[derive(Clone, Copy, Debug)]
pub struct Mask<S: Simd>(S::Truths, S);

impl<S: Simd> Wide<S> {
    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: Real) -> Self {
        Self(simd.splat(value), simd)
    }

    /// `value` in every lane, with this one's instruction set.
    #[inline(always)]
    pub fn constant(self, value: Real) -> Self {
        Self(self.1.splat(value), self.1)
    }

    /// The numbers, for memory.
    #[inline(always)]
    pub fn store(self) -> Lanes {
        Lanes(self.1.store(self.0))
    }

    /// The square roots.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.1.sqrt(self.0), self.1)
    }

    /// The reciprocals of positive lanes, and zero for the rest.
    #[inline(always)]
    pub fn recip_or_zero(self) -> Self {
        self.gt(self.constant(Real::MIN_POSITIVE)).keep(self.constant(1.0) / self)
    }

    /// Where this is less than `other`.
    #[inline(always)]
    pub fn lt(self, other: Self) -> Mask<S> {
        Mask(self.1.lt(self.0, other.0), self.1)
    }

    /// Where this is at most `other`.
    #[inline(always)]
    pub fn le(self, other: Self) -> Mask<S> {
        Mask(self.1.le(self.0, other.0), self.1)
    }

    /// Where this is greater than `other`.
    #[inline(always)]
    pub fn gt(self, other: Self) -> Mask<S> {
        other.lt(self)
    }

    /// Where this is above zero.
    #[inline(always)]
    pub fn is_positive(self) -> Mask<S> {
        self.gt(self.constant(0.0))
    }

    /// `if self < other { self } else { other }`, which is x86's instruction. The others treat ±0 and NaN differently.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.1.min(self.0, other.0), self.1)
    }

    /// `if self > other { self } else { other }`; see [`Wide::min`].
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.1.max(self.0, other.0), self.1)
    }

    /// The nearest numbers from `low` to `high`.
    #[inline(always)]
    pub fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }
}

impl<S: Simd> Mask<S> {
    /// `yes` in the true lanes, and `no` in the others.
    #[inline(always)]
    pub fn select(self, yes: Wide<S>, no: Wide<S>) -> Wide<S> {
        Wide(self.1.select(self.0, yes.0, no.0), self.1)
    }

    /// `value` in the true lanes, and zero in the others.
    #[inline(always)]
    pub fn keep(self, value: Wide<S>) -> Wide<S> {
        self.select(value, value.constant(0.0))
    }

    /// A bit for each lane, the first lane lowest.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.1.bits(self.0)
    }

    /// Whether some lane is true.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.bits() != 0
    }
}

macro_rules! operators {
    ($type:ident: $($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.1.$method(self.0, other.0), self.1)
            }
        }
    )*};
    ($type:ident with Real: $($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait<Real> for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Real) -> Self {
                Self(self.1.$method(self.0, self.1.splat(other)), self.1)
            }
        }
    )*};
}

operators!(Wide: Add add, Sub sub, Mul mul, Div div);
operators!(Wide with Real: Add add, Sub sub, Mul mul);

impl<S: Simd> Neg for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.1.neg(self.0), self.1)
    }
}

impl<S: Simd> BitAnd for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.1.and(self.0, other.0), self.1)
    }
}

impl<S: Simd> AddAssign for Wide<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Simd> SubAssign for Wide<S> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// Register `k` gets field `k` of the records that `record` gives for the eight indices.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, indices: &[u32; LANES], record: impl Fn(u32) -> Quad) -> [Wide<S>; 4] {
    let [a, b, c, d] = simd.gather(indices, record);
    [Wide(a, simd), Wide(b, simd), Wide(c, simd), Wide(d, simd)]
}

/// The reverse of [`gather`]: hands `put` each index with its record.
#[inline(always)]
pub fn scatter<S: Simd>(simd: S, indices: &[u32; LANES], [a, b, c, d]: [Wide<S>; 4], put: impl FnMut(u32, Quad)) {
    simd.scatter(indices, [a.0, b.0, c.0, d.0], put);
}
