//! What the tests, benchmarks and demos of jostle2d share.
//!
//! [`scenes`] holds the standard scenes, each with a measure of how accurately it was simulated.

pub mod scenes;
