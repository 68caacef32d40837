//! Levels for jostle2d, from [Tiled](https://www.mapeditor.org) maps and SVG drawings.
//!
//! A [`Level`] is read once, added to a world, and then tells what the world's shapes stand for.
//!
//! ```
//! use jostle2d::prelude::*;
//! use jostle2d_import::{Level, Units};
//!
//! let drawing = r#"<svg width="400" height="300">
//!     <rect id="floor" y="250" width="400" height="50"/>
//!     <circle id="ball" cx="200" cy="50" r="25" data-mass="2"/>
//! </svg>"#;
//! let level = Level::from_files(&[("room.svg", drawing)], Units::Meters { pixels_per_meter: 50.0 })?;
//! let mut world = jostle2d::world().build()?;
//! level.add_to(&mut world)?;
//!
//! (0..120).for_each(|_| world.step());
//! let ball = level.body(&world, "ball").unwrap();
//! assert!((world.body(ball).unwrap().position().y - 1.5).abs() < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | feature | what it reads |
//! | --- | --- |
//! | `tiled` (default) | `.tmx` maps, with their `.tsx` tilesets and `.tx` templates |
//! | `svg` (default) | `.svg` and `.svgz` drawings |
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]
// Each reader uses only a part of what the two share.
#![cfg_attr(not(all(feature = "svg", feature = "tiled")), allow(dead_code))]

mod draft;
mod error;
mod figure;
mod files;
mod level;
mod limits;
mod object;
mod properties;
mod report;
mod settings;
mod solid;
#[cfg(feature = "svg")]
mod svg;
mod tile_layer;
#[cfg(feature = "tiled")]
mod tmx;
mod units;
mod xml;

pub use error::Error;
pub use level::Level;
pub use object::Object;
pub use properties::Properties;
pub use tile_layer::Tile;
pub use units::Units;
