//! The checks that public calls make on their arguments.

use crate::{Error, Real, Result, Vector};

/// The largest magnitude that a call accepts. Its square, and sums of many such squares, are still finite.
const LARGEST: Real = 1e18;

/// Refuses with `name` and `requirement` unless the condition `holds`.
#[inline]
pub fn require(holds: bool, name: &'static str, requirement: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(name, requirement)) }
}

/// Passes a number that is safe to compute with.
#[inline]
pub fn finite(name: &'static str, value: Real) -> Result<Real> {
    require(value.abs() <= LARGEST, name, "must be a finite number, of at most 1e18").map(|()| value)
}

/// Passes a vector that is safe to compute with.
#[inline]
pub fn finite_vector(name: &'static str, value: impl Into<Vector>) -> Result<Vector> {
    let value = value.into();
    finite(name, value.x).and(finite(name, value.y)).map(|_| value)
}

/// Passes a finite number above zero.
#[inline]
pub fn positive(name: &'static str, value: Real) -> Result<Real> {
    require(finite(name, value)? >= Real::MIN_POSITIVE, name, "must be above zero").map(|()| value)
}

/// Passes a number of units to the metre with which the engine's tolerances, and their squares, stay in range.
pub fn sane_units(units_per_meter: Real) -> Result<Real> {
    require((1e-6..=1e6).contains(&units_per_meter), "units per meter", "must be from 1e-6 to 1e6")
        .map(|()| units_per_meter)
}

/// Passes a finite number that is zero or more.
#[inline]
pub fn non_negative(name: &'static str, value: Real) -> Result<Real> {
    require(finite(name, value)? >= 0.0, name, "must not be negative").map(|()| value)
}
