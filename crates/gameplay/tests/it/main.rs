//! Tests of the gameplay tools, against known answers.

mod assemblies;
mod bad_values;
mod blade;
mod carving;
mod character_blows;
mod character_dynamics;
mod character_levels;
mod character_platforms;
mod character_posture;
mod character_settings;
mod character_surfaces;
mod character_terrain;
mod fields;
mod groups;
mod light_bodies;
mod shattering;
mod support;
mod top_down;
mod water;
