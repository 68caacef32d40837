//! The collision-only world, as a game that moves things itself uses it.

mod brute_force;
mod edits;
mod overlaps;
