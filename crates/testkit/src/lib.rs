//! What the tests, benchmarks and demos of jostle2d share.
//!
//! [`scenes`] holds the standard scenes, each with a measure of how accurately it was simulated. [`suite`] holds
//! the cases that any solver must pass.

pub mod scenes;
pub mod suite;
