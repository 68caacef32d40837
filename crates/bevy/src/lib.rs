//! A [Bevy](https://bevy.org) plugin for the jostle2d physics engine. Bodies, shapes, joints, characters and fields are components.
//!
//! ```
//! # use bevy_app::App;
//! # use bevy_transform::prelude::*;
//! use jostle2d_bevy::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins(PhysicsPlugin::pixels_per_meter(50.0));
//! app.world_mut().spawn(Collider::rectangle(800.0, 20.0));
//! app.world_mut().spawn((RigidBody::DYNAMIC, Collider::circle(25.0), Transform::from_xyz(0.0, 300.0, 0.0)));
//! ```
//!
//! | feature | what it adds |
//! | --- | --- |
//! | `gizmos` | `PhysicsGizmosPlugin`, for debug drawing |
#![allow(clippy::type_complexity, reason = "a system's queries are written out as types")]

mod components;
mod events;
mod faults;
mod frames;
#[cfg(feature = "gizmos")]
mod gizmos;
mod links;
mod mirror;
mod plugin;
mod query;
mod rollback;
mod show;
mod step;
mod sync;
mod threads;
mod world;

pub use jostle2d;

pub use self::components::{
    AnyConstraint, Character, CharacterState, Collider, Field, Forces, Joint, Orders, RigidBody, Surface, Velocity,
};
pub use self::events::{ContactBegan, ContactEnded, Impact, JointBroken, Party, SensorEntered, SensorExited};
#[cfg(feature = "gizmos")]
pub use self::gizmos::{PhysicsGizmos, PhysicsGizmosPlugin};
pub use self::plugin::{PhysicsPlugin, PhysicsSystems};
pub use self::query::{Hit, Search, SpatialQuery};
pub use self::rollback::Respawned;
pub use self::world::PhysicsWorld;

/// What most games need. No name in it clashes with one of Bevy's prelude.
pub mod prelude {
    pub use jostle2d::constraints::kinds::*;
    pub use jostle2d::{BodyType, Cable, Filter, Geometry, Locks, Motor, Pose, Ray, Shape, Softness};

    #[cfg(feature = "gizmos")]
    pub use crate::PhysicsGizmosPlugin;
    pub use crate::{
        Character, CharacterState, Collider, ContactBegan, ContactEnded, Field, Forces, Impact, Joint, JointBroken,
        Orders, PhysicsPlugin, PhysicsSystems, PhysicsWorld, RigidBody, SensorEntered, SensorExited, SpatialQuery,
        Velocity,
    };
}
