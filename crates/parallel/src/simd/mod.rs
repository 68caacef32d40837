//! The few operations that each instruction set supplies. All give the same bits: there is no fused multiply-add and
//! no approximate reciprocal.
//!
//! Kernels are inlined whole into one function for each instruction set. What is inlined by force reaches the
//! optimiser unsimplified, so these operations are kept flat; a tower of wrappers here costs minutes of compiling.

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2;
mod halves;

use std::fmt::Debug;

use jostle2d_math::Real;

pub(crate) use self::halves::Halves;

/// How many numbers a kernel works on at once. Narrower instruction sets take them in parts.
pub const LANES: usize = 8;

/// The indices of the lanes themselves.
pub const IN_ORDER: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Four numbers that one instruction can load.
pub type Quad = [Real; 4];

/// The proof that the processor has an instruction set, and its operations on eight lanes.
#[expect(missing_docs, reason = "`Wide` and `Mask` describe these operations")]
pub trait Simd: Copy + Debug + Send + Sync + 'static {
    type Numbers: Copy + Debug;
    type Truths: Copy + Debug;

    /// Runs `kernel` with the instructions switched on.
    fn enable<T>(self, kernel: impl FnOnce() -> T) -> T;

    fn splat(self, value: Real) -> Self::Numbers;
    fn load(self, lanes: &[Real; LANES]) -> Self::Numbers;
    fn store(self, a: Self::Numbers) -> [Real; LANES];
    fn add(self, a: Self::Numbers, b: Self::Numbers) -> Self::Numbers;
    fn sub(self, a: Self::Numbers, b: Self::Numbers) -> Self::Numbers;
    fn mul(self, a: Self::Numbers, b: Self::Numbers) -> Self::Numbers;
    fn div(self, a: Self::Numbers, b: Self::Numbers) -> Self::Numbers;
    fn min(self, a: Self::Numbers, b: Self::Numbers) -> Self::Numbers;
    fn max(self, a: Self::Numbers, b: Self::Numbers) -> Self::Numbers;
    fn neg(self, a: Self::Numbers) -> Self::Numbers;
    fn sqrt(self, a: Self::Numbers) -> Self::Numbers;
    fn lt(self, a: Self::Numbers, b: Self::Numbers) -> Self::Truths;
    fn le(self, a: Self::Numbers, b: Self::Numbers) -> Self::Truths;
    fn and(self, a: Self::Truths, b: Self::Truths) -> Self::Truths;
    fn select(self, mask: Self::Truths, yes: Self::Numbers, no: Self::Numbers) -> Self::Numbers;
    fn bits(self, mask: Self::Truths) -> u32;

    /// Starts fetching an item into the cache, where the instruction set can. Any address is harmless.
    #[inline(always)]
    fn prefetch<T>(self, _item: *const T) {}

    /// Register `k` gets field `k` of the records that `record` gives for the eight indices.
    fn gather(self, indices: &[u32; LANES], record: impl Fn(u32) -> Quad) -> [Self::Numbers; 4];
    /// The reverse: hands `put` each index with its record.
    fn scatter(self, indices: &[u32; LANES], fields: [Self::Numbers; 4], put: impl FnMut(u32, Quad));
}
