//! The interface between what constrains bodies and what solves for them.
//!
//! Once a step, a [`Solver`] is handed a [`Problem`]: plain slices of [`RigidBody`], [`Contact`] and [`Joint`]. It
//! answers with a [`Motion`] for each awake body. It never sees a shape, a kind of joint or the world.
//!
//! A joint is a short list of [`Equation`]s from a small vocabulary. That is why every joint runs on every solver. A
//! fast solver batches the kinds that it knows; a simple one asks each for its Jacobian [`Row`]s, and so keeps working
//! when a kind is added. Contacts and equations are given in the bodies' own frames, so they can be evaluated again
//! after any motion.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod active_list;
mod body;
mod contact;
mod equation;
pub mod gauss_seidel;
pub mod impact;
mod islands;
pub mod lanes;
mod material;
mod measure;
mod partner;
mod problem;
mod softness;
mod solver;

pub use active_list::ActiveList;
pub use body::{BodyType, Locks, Motion, RigidBody};
pub use contact::{Contact, ContactForces, ContactPoint, ContactSoftness};
pub use equation::{Equation, Goal, Joint};
pub use islands::Islands;
pub use jostle2d_base::{Persist, persist};
pub use material::ContactMaterial;
pub use measure::{Measure, Row};
pub use partner::{Link, Overload, Partner};
pub use problem::{Problem, Slots, Thicknesses};
pub use softness::{Law, SYMPLECTIC_LIMIT, Softness};
pub use solver::{Solver, SolverStats};
