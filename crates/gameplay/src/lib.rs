//! A character, vehicles, fields and ready-made assemblies for the jostle2d physics engine.
//!
//! | For | Use |
//! | --- | --- |
//! | A player or an enemy | [`Character`] |
//! | A game seen from above | [`Vehicle`], [`GroundFriction`] |
//! | The mouse | [`DragTool`] |
//! | Destruction | [`Stencil`], [`Shatter`], [`Blade`] |
//! | Forces on many bodies | [`Explosion`], [`PointGravity`], [`Wind`], [`Water`] |
//! | Many bodies as one | [`Group`], and the [`assemblies`] |
//!
//! Everything here is built on the world's public API. What must last lives in the world, as a constraint or as a
//! [`Controller`](jostle2d_world::Controller), and so is in its snapshots and saved bytes.
//!
//! Lengths are in the world's units, and up is against its gravity, so pixels with y pointing down need nothing more.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

pub mod assemblies;
mod character;
mod destruction;
mod drag;
mod fields;
mod ground_friction;
mod group;
mod outline;
mod support;
mod vehicle;

pub use character::{Character, CharacterBuilder, CharacterSettings, Touch};
pub use destruction::{Blade, Shatter, Stencil};
pub use drag::DragTool;
pub use fields::{Blast, Explosion, PointGravity, PointGravitySettings, Water, WaterSettings, Wind, WindSettings};
pub use ground_friction::GroundFriction;
pub use group::Group;
pub use vehicle::{Tire, Vehicle};

/// Tells a loader of this crate's constraints and controllers.
pub fn teach(loader: jostle2d_world::Loader) -> jostle2d_world::Loader {
    let loader = loader.constraint::<GroundFriction>().constraint::<Tire>().controller::<character::Walker>();
    loader.controller::<PointGravity>().controller::<Water>().controller::<Wind>()
}
