//! Eight numbers at once. Only operations that give the same bits on every instruction set are offered: no fused
//! multiply-add, no approximate reciprocal.

use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Index, IndexMut, Mul, Neg, Not, Sub, SubAssign};

use fearless_simd::{Select, Simd, SimdBase, SimdFloat, SimdFrom, SimdMask, f32x8, mask32x8};
use jostle2d_math::Real;

/// How many numbers a kernel works on at once. Narrower instruction sets take them in parts.
pub const LANES: usize = 8;

/// Eight numbers in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub struct Lanes(pub [Real; LANES]);

impl Lanes {
    /// The numbers, in registers.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<S> {
        Wide(f32x8::simd_from(simd, self.0))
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
pub struct Wide<S: Simd>(pub(crate) f32x8<S>);

/// Eight truths in registers.
#[derive(Clone, Copy, Debug)]
pub struct Mask<S: Simd>(mask32x8<S>);

impl<S: Simd> Wide<S> {
    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: Real) -> Self {
        Self(f32x8::splat(simd, value))
    }

    /// `value` in every lane, with this one's instruction set.
    #[inline(always)]
    pub fn constant(self, value: Real) -> Self {
        Self::splat(self.0.simd, value)
    }

    /// The numbers, for memory.
    #[inline(always)]
    pub fn store(self) -> Lanes {
        Lanes(self.0.into())
    }

    /// The square roots.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// The magnitudes.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The reciprocals of positive lanes, and zero for the rest.
    #[inline(always)]
    pub fn recip_or_zero(self) -> Self {
        self.gt(self.constant(Real::MIN_POSITIVE)).keep(self.constant(1.0) / self)
    }

    /// Where this is less than `other`.
    #[inline(always)]
    pub fn lt(self, other: Self) -> Mask<S> {
        Mask(self.0.simd_lt(other.0))
    }

    /// Where this is at most `other`.
    #[inline(always)]
    pub fn le(self, other: Self) -> Mask<S> {
        Mask(self.0.simd_le(other.0))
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
        if self.is_x86() { Self(self.0.min(other.0)) } else { self.lt(other).select(self, other) }
    }

    /// `if self > other { self } else { other }`; see [`Wide::min`].
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        if self.is_x86() { Self(self.0.max(other.0)) } else { self.gt(other).select(self, other) }
    }

    /// The nearest numbers from `low` to `high`.
    #[inline(always)]
    pub fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    #[inline(always)]
    fn is_x86(self) -> bool {
        cfg!(any(target_arch = "x86", target_arch = "x86_64"))
            && !matches!(self.0.simd.level(), fearless_simd::Level::Fallback(_))
    }
}

impl<S: Simd> Mask<S> {
    /// `yes` in the true lanes, and `no` in the others.
    #[inline(always)]
    pub fn select(self, yes: Wide<S>, no: Wide<S>) -> Wide<S> {
        Wide(self.0.select(yes.0, no.0))
    }

    /// `value` in the true lanes, and zero in the others.
    #[inline(always)]
    pub fn keep(self, value: Wide<S>) -> Wide<S> {
        self.select(value, value.constant(0.0))
    }

    /// A bit for each lane, the first lane lowest.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.to_bitmask() as u32
    }

    /// Whether some lane is true.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any_true()
    }
}

macro_rules! operators {
    ($type:ident: $($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
    ($type:ident with Real: $($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait<Real> for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Real) -> Self {
                self.$method(self.constant(other))
            }
        }
    )*};
}

operators!(Wide: Add add, Sub sub, Mul mul, Div div);
operators!(Wide with Real: Add add, Sub sub, Mul mul);
operators!(Mask: BitAnd bitand, BitOr bitor);

impl<S: Simd> Neg for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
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
