//! The rules of three small games, on the public API of jostle2d. Each is one file, to read and to copy from.
//!
//! A game fills a world, and then takes its steps. It draws nothing, and gets along without any body that is removed.

mod artillery;
mod pinball;
mod platformer;

pub use artillery::Artillery;
pub use pinball::Pinball;
pub use platformer::Platformer;

/// The arrow keys that are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    /// Left, or A.
    pub left: bool,
    /// Right, or D.
    pub right: bool,
    /// Up, or W.
    pub up: bool,
    /// Down, or S.
    pub down: bool,
}

impl Keys {
    /// No key.
    pub const NONE: Self = Self { left: false, right: false, up: false, down: false };

    /// -1, 0 or 1, positive to the right.
    pub fn sideways(self) -> jostle2d::Real {
        (i8::from(self.right) - i8::from(self.left)).into()
    }

    /// The keys that are held in either.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            left: self.left || other.left,
            right: self.right || other.right,
            up: self.up || other.up,
            down: self.down || other.down,
        }
    }
}
