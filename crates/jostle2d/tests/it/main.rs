//! The engine as a game uses it, through the facade.

mod advance;
mod bodies;
mod determinism;
mod errors;
mod events;
mod filters;
mod materials;
mod random_calls;
mod snapshots;
mod support;
mod tunnelling;
mod units;
mod waking;
