//! Collision detection for jostle2d: which shapes are near each other, where they touch, and what a ray hits.
//!
//! [`CollisionWorld`] is the layer used alone, for a game that moves things itself.
//!
//! ```
//! use jostle2d_collision::CollisionWorld;
//! use jostle2d_geometry::Geometry;
//! use jostle2d_math::Pose;
//!
//! let mut world = CollisionWorld::new();
//! let wall = world.add_fixed(&Geometry::rectangle(1.0, 10.0)?, Pose::IDENTITY)?;
//! let player = world.add(&Geometry::circle(0.5)?, Pose::new([3.0, 0.0], 0.0))?;
//! assert_eq!(world.contacts().count(), 0);
//!
//! world.set_pose(player, Pose::new([0.9, 0.0], 0.0))?;
//! let (a, b, patch) = world.contacts().next().unwrap();
//! assert_eq!((a, b, patch.normal().x), (wall, player, 1.0));
//! # Ok::<(), jostle2d_base::Error>(())
//! ```
//!
//! The work follows what moves. Each convex piece has a padded box in a tree, and looks for new neighbours only when
//! it leaves that box. A pair of neighbours is measured again only when it has shifted enough to matter.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod filter;
mod query;
mod rules;
mod space;
mod tolerances;
mod tree;
mod world;

pub use filter::Filter;
pub use query::{Hit, Query};
pub use world::{CollisionWorld, OverlapEvent};

/// Items for the other jostle2d crates. They may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::query::{ANYWHERE, Queried, box_probe, check_probe, query};
    pub use crate::rules::{CollisionRules, Traits};
    pub use crate::space::{Change, Frame, Meeting, Mobility, PairContact, Risk, Sensed, Sought, Space};
    pub use crate::tolerances::Tolerances;
    pub use crate::tree::plain::BoxTree;
}
