//! Tests of particles used alone.
