//! Tests of the gameplay tools, against known answers.

mod assemblies;
mod bad_values;
mod blade;
mod character_dynamics;
mod character_levels;
mod character_platforms;
mod character_settings;
mod character_terrain;
mod fields;
mod groups;
mod light_bodies;
mod support;
mod top_down;
mod water;
