//! JSON in and out, with no knowledge of physics.
//!
//! serde_json does the parsing, one level at a time. Reading is not derived, because serde buffers a tagged or
//! flattened object, and so loses the place of a mistake inside it and cannot refuse its unknown keys.

mod counts;
mod encoding;
mod layout;
mod object;
mod scalar;
mod syntax;
mod value;
mod walk;

pub(crate) use counts::Counts;
pub(crate) use encoding::decode;
pub(crate) use layout::write;
pub(crate) use object::{Object, Reader, object};
pub(crate) use scalar::{boolean, cap, choice, non_negative, number, positive, precise, string, whole};
pub(crate) use value::{Value, list, pair};
pub(crate) use walk::{Level, Walk, offset_along, unquoted};
