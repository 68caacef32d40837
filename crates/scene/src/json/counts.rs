//! Limits on all that a file holds, found in one pass before any of it is read.

use super::syntax::end_of_string;
use crate::Error;

/// Two million bodies with a shape each. A few bytes of `{},` become some hundreds in memory.
const MOST_OBJECTS: usize = 4_000_000;

/// Items of lists and entries of objects. Reading takes some seconds for this many.
const MOST_VALUES: usize = 32_000_000;

pub(crate) fn check_counts(text: &str) -> Result<(), Error> {
    // Each takes a byte at least, so most files cannot have too many.
    if text.len() <= MOST_OBJECTS {
        return Ok(());
    }
    let (mut objects, mut commas) = (0, 0);
    let mut bytes = text.bytes().enumerate();
    while let Some((_, byte)) = bytes.next() {
        match byte {
            b'"' => drop(end_of_string(&mut bytes)),
            b'{' => objects += 1,
            b',' => commas += 1,
            _ => {}
        }
        if objects > MOST_OBJECTS || commas >= MOST_VALUES {
            let (limit, what) =
                if objects > MOST_OBJECTS { (MOST_OBJECTS, "objects") } else { (MOST_VALUES, "values") };
            return Err(Error::new(format!("the file holds more than the limit of {limit} {what}")));
        }
    }
    Ok(())
}
