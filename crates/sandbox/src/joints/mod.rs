//! Joints as the user meets them: made by a stroke, found by their picture, and driven by keys.

pub(crate) mod drive;
mod kinds;
pub(crate) mod marks;

pub use self::kinds::JointKind;
pub(crate) use self::kinds::join;
