//! How jostle2d uses the processor: an [`Executor`] says how many threads to run on, and which vector instructions.
//!
//! Neither choice changes a result by a single bit. Work is cut into tasks by the data alone, never by the number of
//! threads. Kernels always work on eight lanes, with operations that every instruction set rounds alike.
//!
//! ```
//! use jostle2d_parallel::Executor;
//!
//! let mut heights = vec![1.0; 1000];
//! Executor::serial().for_each(heights.chunks_mut(100), |chunk| chunk.fill(2.0));
//! assert_eq!(heights.iter().sum::<f32>(), 2000.0);
//! ```

mod executor;
#[cfg(feature = "threads")]
mod pool;
#[cfg(feature = "rayon")]
mod rayon;
mod simd;
mod simd_level;
mod threads;
mod wide;
mod wide_vector;

pub use executor::Executor;
#[cfg(feature = "rayon")]
pub use rayon::Rayon;
pub use simd_level::SimdLevel;
pub use threads::{Job, Threads};

/// Kernels: code that works on eight numbers at once, one in each *lane*, and is written once for all instruction sets.
///
/// [`Lanes`](lanes::Lanes) are eight numbers in memory, and a [`Wide`](lanes::Wide) is eight in a register. Making one takes
/// the [`Simd`](lanes::Simd) token that [`dispatch!`] gives.
///
/// ```
/// use jostle2d_parallel::lanes::{Lanes, Wide};
/// use jostle2d_parallel::{Executor, dispatch};
///
/// let speeds = Lanes([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
/// let capped = dispatch!(Executor::serial().backend(), simd => speeds.load(simd).min(Wide::splat(simd, 5.0)).store());
/// assert_eq!(capped.0, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 5.0, 5.0]);
/// ```
pub mod lanes {
    pub use crate::simd::{IN_ORDER, LANES, Quad, Simd};
    pub use crate::simd_level::Backend;
    pub use crate::wide::{Lanes, Mask, Wide, gather, scatter};
    pub use crate::wide_vector::{VectorLanes, WideVector};
}
