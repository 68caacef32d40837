use std::fmt;

/// What is wrong with a scene, and where.
///
/// It prints as `line 3, column 21: bodies[0].mass: must not be negative, but is -2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    path: String,
    line_and_column: Option<(usize, usize)>,
    cause: String,
}

impl Error {
    /// An error of the file as a whole.
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { path: String::new(), line_and_column: None, cause: cause.into() }
    }

    /// An error in the value at `path`, which comes straight after the text `before`.
    pub(crate) fn after(before: &str, path: String, cause: impl Into<String>) -> Self {
        let line_start = memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |newline| newline + 1);
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        let column = before[line_start..].chars().count() + 1;
        Self { path, line_and_column: Some((line, column)), cause: cause.into() }
    }

    /// The way to the value at fault, such as `bodies[3].shapes[0].radius`. Empty when it is the file as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The line of the mistake, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line_and_column.map(|(line, _)| line)
    }

    /// The column of the mistake, in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.line_and_column.map(|(_, column)| column)
    }

    /// The mistake, in words for the file's author. The wording may change between releases.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.line_and_column {
            write!(f, "line {line}, column {column}: ")?;
        }
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
