//! Joints, motors, limits and springs.
//!
//! A [`Constraint`] is a description that turns itself into a few [`Equation`](jostle2d_dynamics::Equation)s. It does
//! no solving, so each one runs on every solver, and one written outside this crate is as fast as these.
//!
//! Every constraint joins a body A to a body B. Its angles and translations are zero when it is added. They are
//! positive when B turns counter-clockwise, or moves along the axis, relative to A.

mod anchors;
mod constraint;
mod motor;
mod revolute;

pub use constraint::{Constraint, End, Ends};
pub use motor::Motor;
pub use revolute::Revolute;
