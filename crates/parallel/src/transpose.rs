//! Between eight records of four numbers and four registers of eight lanes.

use fearless_simd::{Simd, SimdBase, SimdCombine, SimdFrom, SimdSplit, f32x4, f32x8};
use jostle2d_math::Real;

use crate::wide::{LANES, Wide};

/// Four numbers that one instruction can load.
pub type Quad = [Real; 4];

/// Register `k` gets field `k` of the records that `record` gives for the eight indices.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, indices: &[u32; LANES], record: impl Fn(u32) -> Quad) -> [Wide<S>; 4] {
    macro_rules! row {
        ($low:literal) => {
            f32x4::simd_from(simd, record(indices[$low])).combine(f32x4::simd_from(simd, record(indices[$low + 4])))
        };
    }
    let [a, b, c, d] = transpose_halves(simd, [row!(0), row!(1), row!(2), row!(3)]);
    [Wide(a), Wide(b), Wide(c), Wide(d)]
}

/// The reverse of [`gather`]: hands `put` each index with its record.
#[inline(always)]
pub fn scatter<S: Simd>(simd: S, indices: &[u32; LANES], fields: [Wide<S>; 4], mut put: impl FnMut(u32, Quad)) {
    let rows = transpose_halves(simd, [fields[0].0, fields[1].0, fields[2].0, fields[3].0]);
    macro_rules! row {
        ($($low:literal)*) => {$(
            let (low, high) = rows[$low].split();
            put(indices[$low], low.into());
            put(indices[$low + 4], high.into());
        )*};
    }
    row!(0 1 2 3);
}

/// [`gather`] for eight records in a row.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, records: &[Quad; LANES]) -> [Wide<S>; 4] {
    gather(simd, &[0, 1, 2, 3, 4, 5, 6, 7], |index| records[index as usize])
}

/// Transposes the 4 × 4 matrix in the low halves, and that in the high halves.
#[inline(always)]
fn transpose_halves<S: Simd>(simd: S, rows: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = simd.level().as_avx2() {
        use fearless_simd::SimdInto;
        let [a, b, c, d] =
            avx2::transpose_halves(avx2, [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()]);
        return [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)];
    }
    let [a, b, c, d] = [rows[0].split(), rows[1].split(), rows[2].split(), rows[3].split()];
    let (low, high) = (transpose_4(a.0, b.0, c.0, d.0), transpose_4(a.1, b.1, c.1, d.1));
    [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
}

#[inline(always)]
fn transpose_4<S: Simd>(a: f32x4<S>, b: f32x4<S>, c: f32x4<S>, d: f32x4<S>) -> [f32x4<S>; 4] {
    let (ac, bd) = (a.interleave(c), b.interleave(d));
    [ac.0.zip_low(bd.0), ac.0.zip_high(bd.0), ac.1.zip_low(bd.1), ac.1.zip_high(bd.1)]
}

/// AVX2 shuffles both halves in one instruction, which the portable operations have no way to ask for.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::{__m256, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::{__m256, _mm256_unpackhi_ps, _mm256_unpacklo_ps};

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn transpose_halves(avx2: Avx2, rows: [__m256; 4]) -> [__m256; 4] {
            let [a, b, c, d] = rows;
            let ac = (_mm256_unpacklo_ps(a, c), _mm256_unpackhi_ps(a, c));
            let bd = (_mm256_unpacklo_ps(b, d), _mm256_unpackhi_ps(b, d));
            [
                _mm256_unpacklo_ps(ac.0, bd.0),
                _mm256_unpackhi_ps(ac.0, bd.0),
                _mm256_unpacklo_ps(ac.1, bd.1),
                _mm256_unpackhi_ps(ac.1, bd.1),
            ]
        }
    );
}
