//! Eight lanes in one register. `kernel!` checks that the token allows each intrinsic, so none needs `unsafe`.

#[cfg(target_arch = "x86")]
use std::arch::x86 as arch;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64 as arch;

use arch::{__m128, __m256};
use fearless_simd::{Avx2, SimdFrom, f32x4, f32x8, kernel};
use jostle2d_math::Real;

use super::{LANES, Quad, Simd};

/// In bytes, on every processor with AVX2.
const CACHE_LINE: usize = 64;

macro_rules! operations {
    ($(fn $name:ident($token:ident $(, $argument:ident: $type:ty)*) -> $output:ty { $body:expr })*) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: $type)*) -> $output {
            kernel!(#[inline(always)] fn run($token: Avx2 $(, $argument: $type)*) -> $output { $body });
            run(self $(, $argument)*)
        }
    )*};
}

impl Simd for Avx2 {
    type Numbers = __m256;
    type Truths = __m256;

    #[inline(always)]
    fn enable<T>(self, kernel: impl FnOnce() -> T) -> T {
        fearless_simd::Simd::vectorize(self, kernel)
    }

    operations! {
        fn splat(avx2, value: Real) -> __m256 { arch::_mm256_set1_ps(value) }
        fn load(avx2, lanes: &[Real; LANES]) -> __m256 { f32x8::simd_from(avx2, *lanes).into() }
        fn store(avx2, a: __m256) -> [Real; LANES] { f32x8::simd_from(avx2, a).into() }
        fn add(avx2, a: __m256, b: __m256) -> __m256 { arch::_mm256_add_ps(a, b) }
        fn sub(avx2, a: __m256, b: __m256) -> __m256 { arch::_mm256_sub_ps(a, b) }
        fn mul(avx2, a: __m256, b: __m256) -> __m256 { arch::_mm256_mul_ps(a, b) }
        fn div(avx2, a: __m256, b: __m256) -> __m256 { arch::_mm256_div_ps(a, b) }
        fn min(avx2, a: __m256, b: __m256) -> __m256 { arch::_mm256_min_ps(a, b) }
        fn max(avx2, a: __m256, b: __m256) -> __m256 { arch::_mm256_max_ps(a, b) }
        fn neg(avx2, a: __m256) -> __m256 { arch::_mm256_xor_ps(a, arch::_mm256_set1_ps(-0.0)) }
        fn sqrt(avx2, a: __m256) -> __m256 { arch::_mm256_sqrt_ps(a) }
        fn lt(avx2, a: __m256, b: __m256) -> __m256 { arch::_mm256_cmp_ps::<{ arch::_CMP_LT_OQ }>(a, b) }
        fn le(avx2, a: __m256, b: __m256) -> __m256 { arch::_mm256_cmp_ps::<{ arch::_CMP_LE_OQ }>(a, b) }
        fn and(avx2, a: __m256, b: __m256) -> __m256 { arch::_mm256_and_ps(a, b) }
        fn select(avx2, mask: __m256, yes: __m256, no: __m256) -> __m256 { arch::_mm256_blendv_ps(no, yes, mask) }
        fn bits(avx2, mask: __m256) -> u32 { arch::_mm256_movemask_ps(mask) as u32 }
    }

    #[inline(always)]
    fn prefetch<T>(self, item: *const T) {
        kernel!(
            #[inline(always)]
            fn run(avx2: Avx2, address: *const i8) {
                arch::_mm_prefetch::<{ arch::_MM_HINT_T0 }>(address)
            }
        );
        // An item that is not aligned to cache lines may reach into one more.
        let size = size_of::<T>() + CACHE_LINE.saturating_sub(align_of::<T>());
        for line in 0..size.div_ceil(CACHE_LINE) {
            run(self, item.cast::<i8>().wrapping_add((line * CACHE_LINE).min(size_of::<T>().saturating_sub(1))));
        }
    }

    #[inline(always)]
    fn gather(self, at: &[u32; LANES], record: impl Fn(u32) -> Quad) -> [__m256; 4] {
        let rows = [
            join(self, record(at[0]), record(at[4])),
            join(self, record(at[1]), record(at[5])),
            join(self, record(at[2]), record(at[6])),
            join(self, record(at[3]), record(at[7])),
        ];
        transpose_halves(self, rows)
    }

    #[inline(always)]
    fn scatter(self, at: &[u32; LANES], fields: [__m256; 4], mut put: impl FnMut(u32, Quad)) {
        let (at, rows) = (*at, transpose_halves(self, fields));
        for (index, row) in rows.iter().enumerate() {
            let [low, high] = split(self, *row);
            put(at[index], low);
            put(at[index + 4], high);
        }
    }
}

kernel!(
    #[inline(always)]
    fn join(avx2: Avx2, low: Quad, high: Quad) -> __m256 {
        let (low, high): (__m128, __m128) = (f32x4::simd_from(avx2, low).into(), f32x4::simd_from(avx2, high).into());
        arch::_mm256_set_m128(high, low)
    }
);

kernel!(
    #[inline(always)]
    fn split(avx2: Avx2, row: __m256) -> [Quad; 2] {
        let (low, high) = (arch::_mm256_castps256_ps128(row), arch::_mm256_extractf128_ps::<1>(row));
        [f32x4::simd_from(avx2, low).into(), f32x4::simd_from(avx2, high).into()]
    }
);

kernel!(
    /// Transposes the 4 × 4 matrix in the low halves, and that in the high halves.
    #[inline(always)]
    fn transpose_halves(avx2: Avx2, rows: [__m256; 4]) -> [__m256; 4] {
        use arch::{_mm256_unpackhi_ps as high, _mm256_unpacklo_ps as low};
        let [a, b, c, d] = rows;
        let (ac, bd) = ((low(a, c), high(a, c)), (low(b, d), high(b, d)));
        [low(ac.0, bd.0), high(ac.0, bd.0), low(ac.1, bd.1), high(ac.1, bd.1)]
    }
);
