use std::fmt;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A value that makes no physical sense. Made by [`Error::invalid`].
    #[non_exhaustive]
    Invalid {
        /// What the value is, such as `"radius"`.
        name: &'static str,
        /// What it has to be, such as `"must be above zero"`.
        requirement: &'static str,
    },
    /// An id or name of something that was removed, or never existed. Made by [`Error::not_found`].
    #[non_exhaustive]
    NotFound {
        /// What was looked for, such as `"body"`.
        kind: &'static str,
    },
}

/// The result of a call that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error that reads as `name`, a space, and `requirement`.
    pub const fn invalid(name: &'static str, requirement: &'static str) -> Self {
        Self::Invalid { name, requirement }
    }

    /// An error for a missing thing of this kind.
    pub const fn not_found(kind: &'static str) -> Self {
        Self::NotFound { kind }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { name, requirement } => write!(f, "{name} {requirement}"),
            Self::NotFound { kind } => write!(f, "no such {kind}: it was removed, or never existed"),
        }
    }
}

impl std::error::Error for Error {}
