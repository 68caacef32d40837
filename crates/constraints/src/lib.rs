//! Joints, motors, limits and springs.
//!
//! A [`Constraint`] is a description that turns itself into a few [`Equation`](jostle2d_dynamics::Equation)s. It does
//! no solving, so each one runs on every solver, and one written outside this crate is as fast as these.
//!
//! Every constraint joins a body A to a body B. Its angles and translations are zero when it is added. They are
//! positive when B turns counter-clockwise, or moves along the axis, relative to A.

mod anchors;
mod constraint;
mod distance;
mod gear;
mod lock;
mod motor;
mod prismatic;
mod pulley;
mod rail;
mod revolute;
mod springs;
mod target;
mod wheel;

pub use constraint::{Constraint, End, Ends};
pub use distance::Distance;
pub use gear::Gear;
pub use lock::Lock;
pub use motor::Motor;
pub use prismatic::Prismatic;
pub use pulley::Pulley;
pub use revolute::Revolute;
pub use springs::{LinearSpring, RotationalSpring};
pub use target::Target;
pub use wheel::Wheel;
