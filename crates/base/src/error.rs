use std::fmt;

use crate::Vector;

/// Why a call was refused. A refused call changes nothing.
///
/// A number counts as finite up to 1e18, so that its square is finite too. The words in an error are for people,
/// and may change between releases.
// Not `Copy`, so that a later variant can own text, such as a name from a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A value that makes no physical sense. Made by [`Error::invalid`].
    #[non_exhaustive]
    Invalid {
        /// What the value is, such as `"radius"`.
        name: &'static str,
        /// What it has to be, such as `"must be above zero"`.
        requirement: &'static str,
        /// Which of a body's shapes it belongs to; see [`Error::shape_index`].
        shape: Option<u32>,
    },
    /// An id or name of something that was removed, or never existed. Made by [`Error::not_found`].
    #[non_exhaustive]
    NotFound {
        /// What was looked for, such as `"body"`.
        kind: &'static str,
    },
    /// An outline that goes wrong at one place. Made by [`Error::invalid_at`].
    #[non_exhaustive]
    InvalidAt {
        /// What the value is, such as `"an outline"`.
        name: &'static str,
        /// What it has to be, such as `"must not cross itself"`.
        requirement: &'static str,
        /// Where it is not, in the coordinates that it was given in.
        point: Vector,
        /// Which of a body's shapes it belongs to; see [`Error::shape_index`].
        shape: Option<u32>,
    },
}

// The point of an error is never NaN.
impl Eq for Error {}

/// The result of a call that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error that reads as `name`, a space, and `requirement`.
    pub const fn invalid(name: &'static str, requirement: &'static str) -> Self {
        Self::Invalid { name, requirement, shape: None }
    }

    /// An [invalid](Error::invalid) value, and the finite point at which it goes wrong.
    pub const fn invalid_at(name: &'static str, requirement: &'static str, point: Vector) -> Self {
        Self::InvalidAt { name, requirement, point, shape: None }
    }

    /// An error for a missing thing of this kind.
    pub const fn not_found(kind: &'static str) -> Self {
        Self::NotFound { kind }
    }

    /// Which shape is at fault, if a body has several: counted from 0, in the order that the body lists them.
    pub fn shape_index(&self) -> Option<usize> {
        match *self {
            Self::Invalid { shape, .. } | Self::InvalidAt { shape, .. } => shape.map(|index| index as usize),
            Self::NotFound { .. } => None,
        }
    }

    /// For the world: this error, as that of the shape at `index` among a body's `count`.
    #[doc(hidden)]
    #[must_use]
    pub fn in_shape(self, index: usize, count: usize) -> Self {
        self.with_shape(u32::try_from(index).ok().filter(|_| count > 1))
    }

    /// For scene files, which number shapes in their own way.
    #[doc(hidden)]
    #[must_use]
    pub fn without_shape(self) -> Self {
        self.with_shape(None)
    }

    fn with_shape(mut self, index: Option<u32>) -> Self {
        if let Self::Invalid { shape, .. } | Self::InvalidAt { shape, .. } = &mut self {
            *shape = index;
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { name, requirement, .. } => write!(f, "{name} {requirement}"),
            Self::InvalidAt { name, requirement, point, .. } => {
                write!(f, "{name} {requirement}: see ({}, {})", point.x, point.y)
            }
            Self::NotFound { kind } => write!(f, "no such {kind}: it was removed, or never existed"),
        }?;
        self.shape_index().map_or(Ok(()), |index| write!(f, ", in the body's shape at index {index}"))
    }
}

impl std::error::Error for Error {}
