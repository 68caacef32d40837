//! Headless Bevy apps.
#![allow(clippy::wildcard_imports, clippy::type_complexity, reason = "these are Bevy's habits")]

mod bodies;
mod characters;
mod colliders;
mod events;
mod faults;
#[cfg(feature = "gizmos")]
mod gizmos;
mod joints;
mod queries;
mod rollback;
mod support;
