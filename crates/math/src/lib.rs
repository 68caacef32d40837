//! The numbers that every layer of jostle2d shares: vectors, rotations, poses and boxes.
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
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod aabb;
mod pose;
mod position;
mod rotation;
mod vector;

pub use aabb::Aabb;
pub use jostle2d_base::{Error, Result};
/// The exponential function, with the same bits on every platform.
pub use libm::expf as exp;
/// The crate whose type [`Vector`] is.
pub use nalgebra;
pub use pose::Pose;
pub use position::Position;
pub use rotation::Rotation;
pub use vector::{Vector, angle_between, cross, length, max, min, perp};

/// The engine's scalar.
pub type Real = f32;
