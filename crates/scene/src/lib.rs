//! Scene files for jostle2d: a world and what happens to it, as JSON.
//!
//! A [`Player`] builds the world, on a solver of your choice, and steps it with the scene's actions.
//!
//! ```
//! use jostle2d_scene::{Player, Scene};
//! use jostle2d_solver_soft::Soft;
//! use jostle2d_world::World;
//!
//! let scene = Scene::from_json(
//!     r#"{"bodies": [
//!         {"name": "floor", "shapes": [{"type": "plane"}]},
//!         {"name": "ball", "mass": 1, "position": [0, 3], "shapes": [{"type": "circle", "radius": 0.5}]}
//!     ]}"#,
//! )?;
//! let mut player = Player::new(&scene, World::builder(Soft::default()))?;
//! for _ in 0..scene.steps() {
//!     player.step()?;
//! }
//! assert!((player.body("ball").unwrap().position().y - 0.5).abs() < 0.01);
//! # Ok::<(), jostle2d_scene::Error>(())
//! ```
//!
//! A [`Scene`] is checked whole as it is read, its actions too. An [`Error`] says where the mistake is and what it is.
//!
//! ```
//! use jostle2d_scene::Scene;
//!
//! let error = Scene::from_json(r#"{"bodies": [{"shapes": [{"type": "circle", "radius": -1}]}]}"#).unwrap_err();
//! assert_eq!(error.path(), "bodies[0].shapes[0].radius");
//! assert_eq!(error.cause(), "must be above zero, but is -1");
//! ```
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod build;
mod capture;
mod controllers;
mod error;
mod fault;
mod format;
mod joining;
mod joint_kinds;
mod json;
mod limits;
mod outlines;
mod particles;
mod player;
mod references;
mod resume;
mod scene;
mod script;
#[cfg(feature = "solvers")]
mod solver_choice;
mod spelling;
mod staging;

pub use error::Error;
#[cfg(feature = "schema")]
pub use format::json_schema;
pub use format::{Presentation, SolverSettings};
pub use player::Player;
pub use scene::Scene;
#[cfg(feature = "solvers")]
pub use solver_choice::{SolverChoice, SolverKind};
