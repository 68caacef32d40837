//! Limits on the lists, objects and values of a file, whatever they stand for.

use super::walk::{Walk, path_of};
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

#[derive(Default)]
pub(crate) struct Counts {
    objects: usize,
    commas: usize,
}

impl Counts {
    /// Counts the `mark` that a walk has just passed.
    #[inline]
    pub(crate) fn add(&mut self, walk: &Walk, mark: u8) -> Result<(), Error> {
        self.objects += usize::from(mark == b'{');
        self.commas += usize::from(mark == b',');
        let too_many = |limit, what| Err(Error::new(format!("the file holds more than the limit of {limit} {what}")));
        match &walk.open[..] {
            _ if self.objects > MOST_OBJECTS => too_many(MOST_OBJECTS, "objects"),
            _ if self.commas >= MOST_VALUES => too_many(MOST_VALUES, "values"),
            open if open.len() > DEEPEST => {
                let cause = format!("lists and objects are nested deeper than the limit of {DEEPEST}");
                Err(Error::after(&walk.text[..walk.offset - 1], String::new(), cause))
            }
            [outer @ .., level] if level.index >= MOST_ITEMS => {
                let cause = format!("holds more than the limit of {MOST_ITEMS} items");
                Err(Error::after(&walk.text[..level.offset], path_text(&path_of(outer)), cause))
            }
            _ => Ok(()),
        }
    }
}
