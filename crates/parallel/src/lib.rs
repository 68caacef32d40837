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
mod simd;
mod simd_level;
mod wide;
mod wide_vector;

pub use executor::Executor;
pub use simd_level::SimdLevel;

/// Items for the other jostle2d crates. They may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::simd::{IN_ORDER, LANES, Quad, Simd};
    pub use crate::simd_level::{Backend, backend};
    pub use crate::wide::{Lanes, Mask, Wide, gather, scatter};
    pub use crate::wide_vector::{VectorLanes, WideVector};
}
