use std::fmt;

use fearless_simd::Level;

use crate::simd::Halves;

/// A set of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SimdLevel {
    /// Plain code. A WebAssembly module with vectors leaves it out, since it would only add to the download.
    Scalar,
    /// Four lanes at a time, on any x86-64 processor.
    Sse2,
    /// Eight lanes at a time, on x86 processors since about 2013.
    Avx2,
    /// The same eight lanes with twice the registers, on Intel's Ice Lake, AMD's Zen 4 and later ones that have AVX-512.
    Avx512,
    /// Four lanes at a time, on 64-bit Arm.
    Neon,
    /// Four lanes at a time, in WebAssembly built with the `simd128` target feature.
    Wasm,
}

impl SimdLevel {
    /// The fastest level that this processor has.
    pub fn detect() -> Self {
        Backend::best().0
    }

    /// Whether this processor has the level.
    pub fn is_available(self) -> bool {
        Backend::of(self).is_some()
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Scalar => "scalar",
            Self::Sse2 => "sse2",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Wasm => "wasm",
        })
    }
}

/// A [`SimdLevel`], with the proof that the processor has it. Only [`dispatch!`](crate::dispatch) looks inside.
#[derive(Clone, Copy, Debug)]
pub enum Backend {
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    #[doc(hidden)]
    Scalar(Halves<fearless_simd::Fallback>),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[doc(hidden)]
    Sse2(Halves<fearless_simd::Sse2>),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[doc(hidden)]
    Avx2(fearless_simd::Avx2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[doc(hidden)]
    Avx512(MoreRegisters, fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    #[doc(hidden)]
    Neon(Halves<fearless_simd::Neon>),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    #[doc(hidden)]
    Wasm(Halves<fearless_simd::WasmSimd128>),
}

/// Lets the compiler use AVX-512's registers and masks for a kernel that is written for AVX2.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct MoreRegisters(fearless_simd::Avx512);

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl MoreRegisters {
    #[inline(always)]
    pub fn enable<T>(self, kernel: impl FnOnce() -> T) -> T {
        fearless_simd::Simd::vectorize(self.0, kernel)
    }
}

impl Backend {
    pub(crate) fn best() -> (SimdLevel, Self) {
        [SimdLevel::Avx512, SimdLevel::Avx2, SimdLevel::Sse2, SimdLevel::Neon, SimdLevel::Wasm, SimdLevel::Scalar]
            .into_iter()
            .find_map(|level| Some((level, Self::of(level)?)))
            .expect("a build has plain code, or vectors that it needs in order to load")
    }

    pub(crate) fn of(level: SimdLevel) -> Option<Self> {
        match (level, Level::new()) {
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            (SimdLevel::Scalar, _) => Some(Self::Scalar(Halves(fearless_simd::Fallback::new()))),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            (SimdLevel::Sse2, found) => found.as_sse2().map(Halves).map(Self::Sse2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            (SimdLevel::Avx2, found) => found.as_avx2().map(Self::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            (SimdLevel::Avx512, found) => Some(Self::Avx512(MoreRegisters(found.as_avx512()?), found.as_avx2()?)),
            #[cfg(target_arch = "aarch64")]
            (SimdLevel::Neon, found) => found.as_neon().map(Halves).map(Self::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            (SimdLevel::Wasm, found) => found.as_wasm_simd128().map(Halves).map(Self::Wasm),
            _ => None,
        }
    }
}

/// Compiles an expression once for each instruction set, and evaluates the one for this [`Backend`].
///
/// Only code that is inlined into the expression gets the instructions. So every function that takes the token is
/// `#[inline(always)]`, and so is every closure that handles a [`Wide`](crate::lanes::Wide).
#[macro_export]
macro_rules! dispatch {
    ($backend:expr, $simd:ident => $body:expr) => {
        match $backend {
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            $crate::lanes::Backend::Scalar($simd) => $crate::dispatch!(@with $simd, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::lanes::Backend::Sse2($simd) => $crate::dispatch!(@with $simd, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::lanes::Backend::Avx2($simd) => $crate::dispatch!(@with $simd, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::lanes::Backend::Avx512(registers, $simd) => registers.enable(#[inline(always)] || $body),
            #[cfg(target_arch = "aarch64")]
            $crate::lanes::Backend::Neon($simd) => $crate::dispatch!(@with $simd, $body),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::lanes::Backend::Wasm($simd) => $crate::dispatch!(@with $simd, $body),
        }
    };
    (@with $simd:ident, $body:expr) => {
        $crate::lanes::Simd::enable($simd, #[inline(always)] || $body)
    };
}
