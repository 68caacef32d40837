//! The numbers that every layer of jostle2d shares: vectors, rotations, poses, boxes, ids and errors.
//!
//! Everything here gives the same bits on every platform. It uses only the operations that IEEE 754 defines exactly,
//! and never the platform's trigonometry.
//!
//! ```
//! use jostle2d_math::{Pose, Vector};
//!
//! let pose = Pose::new([1.0, 0.0], std::f32::consts::FRAC_PI_2);
//! assert!((pose.to_world([2.0, 0.0]) - Vector::new(1.0, 2.0)).norm() < 1e-6);
//! ```

mod aabb;
mod arena;
mod bit_set;
mod check;
mod digest;
mod error;
mod flat_map;
mod growth;
mod id;
mod persist;
mod pose;
mod position;
mod reused;
mod rotation;
mod sparse;
mod state;
mod tracked;
mod vector;

pub use aabb::Aabb;
pub use error::{Error, Result};
pub use id::{AreaId, BodyId, ConstraintId, LinkId, ParticlesId, PointId, ShapeId};
/// The crate whose type [`Vector`] is.
pub use nalgebra;
pub use persist::Persist;
pub use pose::Pose;
pub use position::Position;
pub use rotation::Rotation;
pub use vector::{Vector, cross, perp};

/// The engine's scalar.
pub type Real = f32;

/// Items for the other jostle2d crates. They may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::arena::{Arena, Pool};
    pub use crate::bit_set::{BitSet, ones};
    pub use crate::check::{finite, finite_pose, finite_vector, non_negative, positive, require, sane_units};
    pub use crate::digest::Digest;
    pub use crate::flat_map::FlatMap;
    pub use crate::growth::{append, lengthen, make_room};
    pub use crate::id::{Key, NONE};
    pub use crate::persist::{DAMAGED, is_finite, is_numeric};
    pub use crate::reused::Reused;
    pub use crate::sparse::Sparse;
    pub use crate::tracked::Tracked;
    pub use crate::vector::{length, max, min};
    pub use libm::expf as exp;

    /// Three numbers.
    pub type Vector3 = nalgebra::Vector3<crate::Real>;
}
