//! The [`World`]: bodies, shapes and constraints, the step that moves them, and the events that it reports.
//!
//! This crate knows no solver. [`World::builder`] takes any [`Solver`](jostle2d_dynamics::Solver); the `jostle2d`
//! crate picks one for you.
//!
//! A call that is given a bad value refuses it and changes nothing. Any edit is safe at any time outside a step, in
//! hooks and while reading events too, and wakes whatever it affects.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod body;
mod breakage;
mod builder;
mod cable;
mod clock;
mod constraint;
mod contacts;
mod controller;
mod draw;
mod erased;
mod events;
mod graph;
mod hash;
mod hooks;
mod material_table;
#[cfg_attr(not(feature = "particles"), path = "particles/absent.rs")]
mod particles;
mod prefab;
mod query;
mod saved;
mod shape;
mod snapshot;
mod spare_lists;
mod stats;
mod step;
mod transport;
mod world;

pub use body::{Body, BodyMut, BodyPose, BodyRef};
pub use builder::WorldBuilder;
pub use cable::Cable;
pub use clock::{Advance, AdvanceWarning};
pub use constraint::{Connect, Connection, ConstraintMut, ConstraintRef};
pub use controller::{Control, Controller};
pub use draw::{DebugDraw, DrawLayers, DrawStyle, DrawSubject};
pub use erased::BoxedSolver;
pub use events::{
    BodyEvent, ConstraintEvent, ContactEvent, ContactForce, Event, EventKinds, Impact, ParticleEvent, TearEvent,
};
pub use hooks::{ContactEdit, Hooks};
#[cfg(feature = "particles")]
pub use particles::query::{ParticleHit, ParticleQuery};
pub use prefab::{Copies, Prefab};
pub use query::BodyContact;
pub use saved::Loader;
pub use shape::{Shape, ShapeMut, ShapeRef};
pub use snapshot::Snapshot;
pub use stats::{Stats, Timings};
pub use world::World;
