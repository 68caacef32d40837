//! Limits on all that a file holds, found in one pass before any of it is read.

use super::walk::Walk;
use crate::Error;
use crate::fault::path_text;

/// Levels of lists and objects. The format needs 9, and a path longer than this would bury a message.
const DEEPEST: usize = 64;

/// The most items in a list or keys in an object. Without it, a small file of `{},` could ask for many gigabytes.
const MOST_ITEMS: usize = 2_000_000;

/// Two million bodies with a shape each. A few bytes of `{},` become some hundreds in memory.
const MOST_OBJECTS: usize = 4_000_000;

/// Items of lists and entries of objects. Reading takes some seconds for this many.
const MOST_VALUES: usize = 32_000_000;

pub(crate) fn check_counts(text: &str) -> Result<(), Error> {
    let (mut objects, mut commas) = (0, 0);
    let mut walk = Walk::new(text);
    while let Some(mark) = walk.next() {
        objects += usize::from(mark == b'{');
        commas += usize::from(mark == b',');
        if objects > MOST_OBJECTS || commas >= MOST_VALUES {
            let (limit, what) =
                if objects > MOST_OBJECTS { (MOST_OBJECTS, "objects") } else { (MOST_VALUES, "values") };
            return Err(Error::new(format!("the file holds more than the limit of {limit} {what}")));
        }
        if walk.open.len() > DEEPEST {
            let cause = format!("lists and objects are nested deeper than the limit of {DEEPEST}");
            return Err(Error::after(&text[..walk.offset - 1], String::new(), cause));
        }
        if let Some(level) = walk.open.pop_if(|level| level.index >= MOST_ITEMS) {
            let cause = format!("holds more than the limit of {MOST_ITEMS} items");
            return Err(Error::after(&text[..level.offset], path_text(&walk.path()), cause));
        }
    }
    Ok(())
}
