//! The calls that read and edit a system.

mod areas;
pub(crate) mod attachments;
pub(crate) mod fluid;
pub(crate) mod forces;
mod links;
pub(crate) mod points;
