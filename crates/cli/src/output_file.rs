//! A file that a command writes at its end.

use std::io;
use std::path::Path;

use crate::failure::Failure;

/// A file to come. Until it is finished, whatever is at its path stays as it is.
#[derive(Debug)]
pub(crate) struct OutputFile<'a>(&'a Path);

impl<'a> OutputFile<'a> {
    /// A path that cannot be written is bad input, and is refused before the work.
    pub(crate) fn new(path: &'a Path) -> Result<Self, Failure> {
        jostle2d_output::check(path).map(|()| Self(path)).map_err(|error| Failure::BadInput(message(path, &error)))
    }

    pub(crate) fn finish(self, bytes: &[u8]) -> Result<(), Failure> {
        jostle2d_output::write(self.0, bytes).map_err(|error| Failure::Stopped(message(self.0, &error)))
    }
}

fn message(path: &Path, error: &io::Error) -> String {
    format!("{}: cannot write the file: {error}", path.display())
}
