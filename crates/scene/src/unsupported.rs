//! All that the format can say and the engine cannot simulate. A scene that uses any of it is refused, never run
//! without it.

use crate::fault::{Fault, Result, each};
use crate::format::Document;

/// Refuses the top-level lists that the engine has no counterpart for.
pub(crate) fn check_lists(document: &Document) -> Result<()> {
    each("particles", &document.particles, |_, _| Err(refusal("a particle system")))
}

fn refusal(what: &str) -> Fault {
    Fault::new(format!("{what} is not supported yet"))
}
