//! All that the format can say and the engine cannot simulate. A scene that uses any of it is refused, never run
//! without it.

use crate::fault::{At, Fault, Result, each};
use crate::format::{Document, Shape};

/// Refuses the top-level lists that the engine has no counterpart for.
pub(crate) fn check_lists(document: &Document) -> Result<()> {
    each("particles", &document.particles, |_, _| Err(refusal("a particle system")))
}

/// Refuses the keys of a shape that the engine has no counterpart for, unless they are set to do nothing.
pub(crate) fn check_shape_keys(shape: &Shape) -> Result<()> {
    let in_use = [
        ("sensor", shape.sensor == Some(true)),
        ("one_way", shape.one_way == Some(true)),
        ("surface_velocity", shape.surface_velocity.is_some_and(|speed| speed != 0.0)),
    ];
    in_use.iter().find(|(_, is_used)| *is_used).map_or(Ok(()), |&(key, _)| Err(refusal(&format!("\"{key}\""))).at(key))
}

fn refusal(what: &str) -> Fault {
    Fault::new(format!("{what} is not supported yet"))
}
