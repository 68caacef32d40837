//! Shapes, against closed forms, numeric integration and parry2d.

#[cfg(feature = "clipping")]
mod bitmaps;
mod chains;
mod hulls;
mod mass;
mod outlines;
mod pairs;
mod parry_traps;
mod polygons;
mod probes;
mod sizes;
mod support;
#[cfg(feature = "svg")]
mod svg;
mod sweeps;
