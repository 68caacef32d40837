//! What every part of a step works on.

mod conditions;
mod points;
pub(crate) mod quads;
mod surroundings;

pub use self::conditions::Conditions;
pub(crate) use self::points::{Member, SolverPoints};
pub(crate) use self::quads::{WidePoints, largest, position, push, scattered_directions, solver_id, spread, velocity};
pub use self::surroundings::{Aim, Bulk, Obstacle, Reaction, Surroundings, Tie};

/// No more sub-steps than this are taken to keep links and areas firm.
pub(crate) const MOST_SUBSTEPS: jostle2d_math::Real = 64.0;

/// Heavy points and a joint or a strand would pull a light thing between them to and fro, ever harder. So that takes on added
/// mass, until it is as hard to move as this share of the points that lie against it. They are refunded the momentum that the
/// added mass takes up.
pub(crate) const ENTRAINED: jostle2d_math::Real = 0.3;
