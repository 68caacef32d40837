//! The engine as a game uses it, through the facade.

mod added_mass;
mod advance;
mod blows;
mod bodies;
mod bounces;
mod center_of_mass;
mod clutter;
mod determinism;
mod drawing;
mod errors;
mod events;
mod filters;
mod friction;
mod grid;
mod harsh;
mod hash;
mod joins;
mod long_island;
mod materials;
mod messages;
#[cfg(feature = "particles")]
mod particles;
mod queries;
mod random_calls;
mod resting;
mod saved;
mod sensors;
mod snapshots;
mod support;
mod surfaces;
mod terrain;
mod throws;
mod tunnelling;
mod units;
mod waking;
