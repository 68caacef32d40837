//! A mistake on its way out to the caller. Each level that it passes adds a segment to its path, so that reading a
//! good file spends nothing on knowing where it is.

use std::fmt::Write;

use crate::Error;
use crate::json::offset_along;
use crate::spelling::excerpt;

pub(crate) type Result<T> = std::result::Result<T, Fault>;

/// One move inwards: to a key of an object, or an item of a list.
#[derive(Debug)]
pub(crate) enum Segment {
    Key(String),
    Index(usize),
}

impl From<&str> for Segment {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Writes a path as `bodies[3].mass`.
pub(crate) fn path_text(path: &[Segment]) -> String {
    let mut text = String::new();
    for segment in path {
        let dot = if text.is_empty() { "" } else { "." };
        // Writing to a `String` cannot fail.
        let _ = match segment {
            Segment::Key(key) => write!(text, "{dot}{}", excerpt(key)),
            Segment::Index(index) => write!(text, "[{index}]"),
        };
    }
    text
}

#[derive(Debug)]
pub(crate) struct Fault {
    path: Vec<Segment>,
    cause: String,
}

impl Fault {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { path: Vec::new(), cause: cause.into() }
    }

    /// The same fault, seen from one level further out.
    pub(crate) fn at(mut self, segment: impl Into<Segment>) -> Self {
        self.path.insert(0, segment.into());
        self
    }

    /// Finds the line and column in `text`, by following the path as far as it exists there.
    pub(crate) fn locate(self, text: &str) -> Error {
        let offset = offset_along(text, &self.path);
        self.after(&text[..offset])
    }

    /// For a value that is known to come straight after the text `before`.
    pub(crate) fn after(self, before: &str) -> Error {
        Error::after(before, path_text(&self.path), self.cause)
    }
}

impl From<jostle2d_base::Error> for Fault {
    fn from(error: jostle2d_base::Error) -> Self {
        Self::new(error.to_string())
    }
}

/// Fails with `cause` unless the condition `holds`.
pub(crate) fn ensure(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Fault::new(cause)) }
}

/// Runs `visit` on each item of the list under `key`, and says which item a fault came from.
pub(crate) fn each<'a, T>(key: &str, items: &'a [T], mut visit: impl FnMut(usize, &'a T) -> Result<()>) -> Result<()> {
    items.iter().enumerate().try_for_each(|(index, item)| visit(index, item).at(index)).at(key)
}

/// [`Fault::at`] for results.
pub(crate) trait At<T> {
    fn at(self, segment: impl Into<Segment>) -> Result<T>;
}

impl<T, E: Into<Fault>> At<T> for std::result::Result<T, E> {
    fn at(self, segment: impl Into<Segment>) -> Result<T> {
        self.map_err(|fault| fault.into().at(segment))
    }
}
