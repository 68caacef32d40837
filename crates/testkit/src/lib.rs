//! What the tests, benchmarks and demos of jostle2d share.
//!
//! [`suite`] holds the cases that any solver must pass.

// The standard scenes, for jostle2d's own benchmarks and demos. They may change in any release.
#[doc(hidden)]
pub mod scenes;
pub mod suite;
