//! The interface between what constrains bodies and what solves for them.
//!
//! Once a step, a [`Solver`] is handed a [`Problem`]: plain slices of [`RigidBody`], [`Contact`] and [`Joint`]. It
//! answers with a [`Motion`] for each awake body. It never sees a shape, a kind of joint or the world.
//!
//! A joint is a short list of [`Equation`]s from a small vocabulary. That is why every joint runs on every solver. A
//! fast solver batches the kinds that it knows; a simple one asks each for its Jacobian [`Row`]s, and so keeps working
//! when a kind is added. Contacts and equations are given in the bodies' own frames, so they can be evaluated again
//! after any motion.

mod active_list;
mod body;
mod contact;
mod equation;
mod impact;
mod islands;
mod lanes;
mod material;
mod measure;
mod partner;
mod problem;
mod softness;
mod solver;

pub use body::{BodyType, Locks, Motion, RigidBody};
pub use contact::{Contact, ContactForces, ContactPoint, ContactSoftness};
pub use equation::{Equation, Goal, Joint};
pub use jostle2d_math::{Persist, persist};
pub use material::ContactMaterial;
pub use measure::{Measure, Row};
pub use partner::{Link, Overload, Partner};
pub use problem::{Problem, Slots};
pub use softness::Softness;
pub use solver::{Solver, SolverStats};

/// Items for the other jostle2d crates. They may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::active_list::ActiveList;
    pub use crate::contact::is_sound;
    pub use crate::equation::{load_equations, move_goal, save_equations};
    pub use crate::impact::{Blow, ImpactSolver, Touch};
    pub use crate::islands::Islands;
    pub use crate::lanes::{BodyLanes, ContactLanes, ContactSource, OUT_OF_REACH};
    pub use crate::material::{Material, MaterialTable, Mixture};
    pub use crate::problem::{last_solved, unchanged, with_islands};
    pub use crate::softness::{Law, SYMPLECTIC_LIMIT, coefficients, law_of};
}
