//! Readers of single numbers, words and switches.

use jostle2d_math::Real;

use super::Value;
use crate::fault::{Fault, Result};
use crate::spelling::{excerpt, nearest};

/// The engine refuses more, since it squares and sums its input. Refusing it here names the key.
const LARGEST: Real = 1e18;

/// 2⁵³. Above it an `f64` skips whole numbers, so a count written with a point or an exponent may not be exact.
const LARGEST_EXACT_FLOAT: f64 = 9_007_199_254_740_992.0;

pub(crate) fn boolean(value: Value) -> Result<bool> {
    value.text().parse().map_err(|_| value.mismatch("true or false"))
}

pub(crate) fn string(value: Value) -> Result<String> {
    if !value.text().starts_with('"') {
        return Err(value.mismatch("text in double quotes"));
    }
    Ok(serde_json::from_str(value.text())?)
}

/// What `options` holds for the word in `value`.
pub(crate) fn choice<T: Copy>(value: Value, options: &[(&'static str, T)]) -> Result<T> {
    let word = string(value)?;
    options.iter().find(|(name, _)| *name == word).map(|&(_, option)| option).ok_or_else(|| {
        let names: Vec<_> = options.iter().map(|&(name, _)| name).collect();
        let (nearest, all) = (nearest(&word, names.iter().copied()).unwrap_or_default(), names.join(", "));
        Fault::new(format!("unknown value \"{}\"; the nearest known one is \"{nearest}\" (of {all})", excerpt(&word)))
    })
}

pub(crate) fn number(value: Value) -> Result<Real> {
    let number = float(value)?;
    require(value, number.abs() <= LARGEST, "must be finite, and at most 1e18 in size").map(|()| number)
}

/// A number that keeps more digits than the engine's scalar has.
pub(crate) fn precise(value: Value) -> Result<f64> {
    number(value).map(|rounded| value.text().parse().unwrap_or(rounded.into()))
}

/// A cap on a force. It is only ever compared, so it may be as huge as people write to mean "no cap".
pub(crate) fn cap(value: Value) -> Result<Real> {
    let number = float(value)?;
    require(value, number >= 0.0, "must not be negative").map(|()| number)
}

fn float(value: Value) -> Result<Real> {
    let number: Real = value.text().parse().map_err(|_| value.mismatch("a number"))?;
    require(value, number.is_finite(), "must be finite as a 32-bit float").map(|()| number)
}

pub(crate) fn positive(value: Value) -> Result<Real> {
    let number = number(value)?;
    let underflows = number >= 0.0 && value.text().parse().is_ok_and(|exact: f64| exact > 0.0);
    let requirement = if underflows { "must be above zero as a 32-bit float" } else { "must be above zero" };
    require(value, number >= Real::MIN_POSITIVE, requirement).map(|()| number)
}

pub(crate) fn non_negative(value: Value) -> Result<Real> {
    let number = number(value)?;
    require(value, number >= 0.0, "must not be negative").map(|()| number)
}

/// A count or an index. `60.0` and `1e3` pass, since many programs write every number as a float.
pub(crate) fn whole(value: Value) -> Result<u64> {
    if let Ok(whole) = value.text().parse() {
        return Ok(whole);
    }
    let number: f64 = value.text().parse().map_err(|_| value.mismatch("a whole number"))?;
    require(value, number >= 0.0, "must not be negative")?;
    require(value, number <= LARGEST_EXACT_FLOAT, "must be small enough to count exactly")?;
    require(value, number.fract() == 0.0, "must be a whole number").map(|()| number as u64)
}

fn require(value: Value, holds: bool, requirement: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Fault::new(format!("{requirement}, but is {}", excerpt(value.text())))) }
}
