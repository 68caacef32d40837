use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a level could not be read.
///
/// It prints as `maps/tiles.tsx: line 3: tilewidth must be a whole number, but is "wide"`. The words are for people,
/// and may change between releases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
}

impl Error {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, line: None, cause: cause.to_string() }
    }

    /// The first place that is given stays, since it is the nearest to the fault.
    pub(crate) fn on_line(self, line: usize) -> Self {
        if self.file.is_some() { self } else { Self { line: self.line.or(Some(line)), ..self } }
    }

    /// As [`Error::on_line`], for the file.
    pub(crate) fn in_file(self, file: &Path) -> Self {
        Self { file: self.file.or_else(|| Some(file.to_owned())), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
