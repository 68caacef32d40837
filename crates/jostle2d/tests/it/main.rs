//! The engine as a game uses it, through the facade.

mod added_mass;
mod advance;
mod blows;
mod bodies;
mod bounces;
mod breaking;
mod cables;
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
#[cfg(feature = "gameplay")]
mod late_joiner;
mod long_island;
mod materials;
mod messages;
#[cfg(feature = "particles")]
mod particles;
mod placing;
mod prefabs;
mod queries;
mod random_calls;
mod resting;
mod saved;
mod sensors;
#[cfg(all(feature = "serde", feature = "gameplay"))]
mod serializing;
mod snapshots;
mod strength;
mod support;
mod surfaces;
mod suspension;
mod terrain;
mod throws;
mod tunnelling;
mod units;
mod waking;
