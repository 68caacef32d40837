//! Eight lanes in two registers, for the instruction sets that every processor of their kind has. Those need not be
//! switched on, so ordinary inlining does.

use std::fmt::Debug;

use fearless_simd::{Select, SimdBase, SimdFloat, SimdFrom, SimdMask, f32x4, mask32x4};
use jostle2d_math::Real;

use super::{LANES, Quad, Simd};

/// SSE2, NEON, WebAssembly's vectors, or plain code.
#[derive(Clone, Copy, Debug)]
pub struct Halves<S>(pub(crate) S);

macro_rules! on_halves {
    ($(fn $name:ident($($argument:ident: $type:ident),*) -> $output:ident $body:block)*) => {$(
        #[inline]
        fn $name(self, $($argument: Self::$type),*) -> Self::$output {
            [{ $(let $argument = $argument[0];)* $body }, { $(let $argument = $argument[1];)* $body }]
        }
    )*};
}

impl<S: fearless_simd::Simd + Debug> Simd for Halves<S> {
    type Numbers = [f32x4<S>; 2];
    type Truths = [mask32x4<S>; 2];

    #[inline(never)]
    fn enable<T>(self, kernel: impl FnOnce() -> T) -> T {
        kernel()
    }

    on_halves! {
        fn add(a: Numbers, b: Numbers) -> Numbers { a + b }
        fn sub(a: Numbers, b: Numbers) -> Numbers { a - b }
        fn mul(a: Numbers, b: Numbers) -> Numbers { a * b }
        fn div(a: Numbers, b: Numbers) -> Numbers { a / b }
        fn min(a: Numbers, b: Numbers) -> Numbers { extremes::min(a, b) }
        fn max(a: Numbers, b: Numbers) -> Numbers { extremes::max(a, b) }
        fn neg(a: Numbers) -> Numbers { -a }
        fn sqrt(a: Numbers) -> Numbers { a.sqrt() }
        fn lt(a: Numbers, b: Numbers) -> Truths { a.simd_lt(b) }
        fn le(a: Numbers, b: Numbers) -> Truths { a.simd_le(b) }
        fn and(a: Truths, b: Truths) -> Truths { a & b }
        fn select(mask: Truths, yes: Numbers, no: Numbers) -> Numbers { mask.select(yes, no) }
    }

    #[inline]
    fn splat(self, value: Real) -> Self::Numbers {
        [f32x4::splat(self.0, value); 2]
    }

    #[inline]
    fn load(self, lanes: &[Real; LANES]) -> Self::Numbers {
        [f32x4::from_slice(self.0, &lanes[..4]), f32x4::from_slice(self.0, &lanes[4..])]
    }

    #[inline]
    fn store(self, [low, high]: Self::Numbers) -> [Real; LANES] {
        let mut lanes = [0.0; LANES];
        low.store_slice(&mut lanes[..4]);
        high.store_slice(&mut lanes[4..]);
        lanes
    }

    #[inline]
    fn bits(self, [low, high]: Self::Truths) -> u32 {
        (low.to_bitmask() | high.to_bitmask() << 4) as u32
    }

    #[inline]
    fn gather(self, at: &[u32; LANES], record: impl Fn(u32) -> Quad) -> [Self::Numbers; 4] {
        let row = |lane: usize| f32x4::simd_from(self.0, record(at[lane]));
        let (low, high) = (transpose([row(0), row(1), row(2), row(3)]), transpose([row(4), row(5), row(6), row(7)]));
        [[low[0], high[0]], [low[1], high[1]], [low[2], high[2]], [low[3], high[3]]]
    }

    #[inline]
    fn scatter(self, at: &[u32; LANES], [a, b, c, d]: [Self::Numbers; 4], mut put: impl FnMut(u32, Quad)) {
        for half in 0..2 {
            let rows = transpose([a[half], b[half], c[half], d[half]]);
            (0..4).for_each(|row| put(at[4 * half + row], rows[row].into()));
        }
    }
}

#[inline]
fn transpose<S: fearless_simd::Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (ac, bd) = (a.interleave(c), b.interleave(d));
    [ac.0.zip_low(bd.0), ac.0.zip_high(bd.0), ac.1.zip_low(bd.1), ac.1.zip_high(bd.1)]
}

/// The first number if it is the lesser or the greater, and otherwise the second, NaN or not.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod extremes {
    use fearless_simd::{Select, Simd, SimdBase, f32x4};

    #[inline]
    pub(super) fn min<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> f32x4<S> {
        a.simd_lt(b).select(a, b)
    }

    #[inline]
    pub(super) fn max<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> f32x4<S> {
        b.simd_lt(a).select(a, b)
    }
}

/// WebAssembly has one instruction for each, which the compiler does not find by itself.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod extremes {
    use std::arch::wasm32::{f32x4_pmax, f32x4_pmin};

    use fearless_simd::{Simd, SimdFrom, f32x4};

    #[inline]
    pub(super) fn min<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> f32x4<S> {
        f32x4::simd_from(a.simd, f32x4_pmin(b.into(), a.into()))
    }

    #[inline]
    pub(super) fn max<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> f32x4<S> {
        f32x4::simd_from(a.simd, f32x4_pmax(b.into(), a.into()))
    }
}
