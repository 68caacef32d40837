//! A character, vehicles, fields and ready-made assemblies for the jostle2d physics engine.
//!
//! | For | Use |
//! | --- | --- |
//! | A player or an enemy | [`Character`] |
//! | A game seen from above | [`Vehicle`], [`GroundFriction`] |
//! | The mouse | [`DragTool`], [`Blade`] |
//! | Forces on many bodies | [`Explosion`], [`PointGravity`], [`Wind`], [`Water`] |
//! | Many bodies as one | [`Group`], and the [`assemblies`] |
//!
//! Everything here is built on the world's public API, and is plain data: clone it along with the world, and both
//! copies go on alike. What must act on every step, a character or a field, is a [`Hooks`](jostle2d_world::Hooks).
//!
//! Lengths are in the world's units, and up is against its gravity, so pixels with y pointing down need nothing more.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

pub mod assemblies;
mod blade;
mod character;
mod drag;
mod fields;
mod ground_friction;
mod group;
mod outline;
mod support;
mod vehicle;

pub use blade::Blade;
pub use character::{Character, CharacterBuilder, Touch};
pub use drag::DragTool;
pub use fields::{Blast, Explosion, PointGravity, Water, Wind};
pub use ground_friction::GroundFriction;
pub use group::Group;
pub use vehicle::{Tire, Vehicle};
