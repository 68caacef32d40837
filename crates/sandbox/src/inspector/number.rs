//! Numbers as people read and type them.

use jostle2d::Real;

use crate::Outcome;

/// The engine takes none larger, so that a square is finite too.
const LARGEST: f64 = 1e18;

/// With about four digits.
pub(super) fn show(number: Real) -> String {
    match number.abs() {
        Real::INFINITY => "none".to_owned(),
        0.0 => "0".to_owned(),
        size @ 1e-3..1e6 => {
            let text = format!("{number:.*}", (3.0 - size.log10().floor()).max(0.0) as usize);
            if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
        }
        _ => format!("{number:.1e}"),
    }
}

/// A comma may stand for the point, unless it could as well set off thousands. "none" is infinity.
pub(super) fn parse(typed: &str) -> Outcome<Real> {
    let text: String = typed.split_whitespace().collect::<String>().replace('−', "-");
    if text.eq_ignore_ascii_case("none") {
        return Ok(Real::INFINITY);
    }
    let number = text.replace(',', ".").parse::<f64>().ok().filter(|number| !number.is_nan());
    let number = number.ok_or_else(|| format!("\"{}\" is not a number", typed.trim()))?;
    if let Some((whole, rest)) = text.split_once(',')
        && rest.len() == 3
        && whole.parse::<i16>().is_ok_and(|whole| (1..1000).contains(&whole.unsigned_abs()))
    {
        return Err(format!("\"{text}\" could be {whole}{rest} or {whole}.{rest}: type one of those").into());
    }
    if number.abs() > LARGEST {
        Err(format!("{text} is too large; the most is 1e18").into())
    } else {
        Ok(number as Real)
    }
}
