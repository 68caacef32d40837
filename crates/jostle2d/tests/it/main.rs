//! The engine as a game uses it, through the facade.

mod advance;
mod bodies;
mod bounces;
mod determinism;
mod errors;
mod events;
mod filters;
mod friction;
mod grid;
mod joins;
mod materials;
mod random_calls;
mod snapshots;
mod support;
mod terrain;
mod tunnelling;
mod units;
mod waking;
