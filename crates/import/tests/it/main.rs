//! Tests of levels, through the public API.

mod bad_input;
mod drawings;
mod forms;
mod joins;
mod lookups;
mod objects;
mod support;
mod tiles;
