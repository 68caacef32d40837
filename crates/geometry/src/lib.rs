//! Shapes for jostle2d: valid by construction, with exact mass, contact manifolds and casts.
//!
//! A [`Geometry`] is an outline and nothing else. It has no place, material or body.
//!
//! ```
//! use jostle2d_geometry::Geometry;
//! use jostle2d_math::Pose;
//!
//! let (ground, wheel) = (Geometry::plane(), Geometry::circle(0.5)?);
//! let patches = ground.contacts(Pose::IDENTITY, &wheel, Pose::new([3.0, 0.4], 0.0), 0.0)?;
//! assert!((patches[0].points()[0].gap + 0.1).abs() < 1e-6);
//! assert_eq!(wheel.mass_properties(4.0)?.mass, std::f32::consts::PI);
//! # Ok::<(), jostle2d_base::Error>(())
//! ```
//!
//! Inside, every geometry is cut into convex pieces. parry2d is the general route for any two, and kernels in this crate
//! are fast paths over it. Both say which face or corner a contact belongs to, so that it stays exact while shapes slide
//! and roll.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod axis;
#[cfg(feature = "clipping")]
mod bitmap;
mod clearance;
#[cfg(feature = "clipping")]
mod clipping;
mod contact;
mod decompose;
#[cfg(feature = "serde")]
mod described;
#[cfg(feature = "clipping")]
mod drawing;
mod facets;
mod general;
mod geometry;
mod grid;
mod heightfield;
mod hull;
mod manifold;
mod mass;
mod outline;
mod parry;
mod patch;
mod piece;
mod piece_cache;
mod polygon;
mod probe;
mod ray;
mod saved;
mod scale;
mod sized;
mod spot;
#[cfg(feature = "svg")]
mod svg;
mod sweep;

#[cfg(feature = "clipping")]
pub use drawing::FillRule;
pub use geometry::{Form, Geometry};
pub use grid::TileGrid;
pub use mass::MassProperties;
pub use patch::{ContactPatch, PatchPoint};
pub use polygon::Polygon;
pub use ray::Ray;
pub use spot::Spot;

/// Items for the other jostle2d crates. They may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::contact::collide;
    pub use crate::decompose::pieces;
    pub use crate::grid::{interior, set_cell};
    pub use crate::manifold::{Manifold, Margins, Parting, Proximity};
    pub use crate::mass::rod_properties;
    pub use crate::patch::{patch, patch_at};
    pub use crate::piece::Piece;
    pub use crate::ray::Course;
    pub use crate::spot::placed;
    #[cfg(feature = "svg")]
    pub use crate::svg::FlatPath;
    pub use crate::sweep::{Path, Sweep};
}
