//! What particles need to know of a world. Bodies are named by their slots, and systems by their indices.

use jostle2d_base::BodyId;
use jostle2d_collision::Filter;
use jostle2d_dynamics::{RigidBody, Row};
use jostle2d_geometry::internal::Piece;
use jostle2d_math::{Aabb, Real, Vector};

/// A world, as it stands at the start of a step.
pub trait Surroundings: std::fmt::Debug {
    /// Appends the solid pieces that points with this filter may meet in this box during the step, with boxes that hold them.
    /// Says whether that is all, which it need not be once there are more than `most`.
    fn pieces_in(&self, filter: Filter, bounds: &Aabb, most: usize, found: &mut Vec<(u32, Aabb)>) -> bool;

    /// A piece in the frame of its body's centre of mass, and that body.
    fn piece(&self, piece: u32) -> (&Piece, u32);

    /// How a piece treats the points of a system.
    fn obstacle(&self, system: u32, piece: u32) -> Obstacle;

    /// The friction and restitution between the points of two systems.
    fn mix(&self, systems: [u32; 2]) -> [Real; 2];

    /// A body, with the acceleration that it has in this step.
    fn body(&self, body: u32) -> &RigidBody;

    /// The slot of an enabled body, and its centre of mass in its own frame.
    fn find(&self, body: BodyId) -> Option<(u32, Vector)>;

    /// Appends the rows of a body's contacts and joints with the other bodies that are `wanted`.
    fn ties(&self, body: u32, wanted: &dyn Fn(u32) -> bool, ties: &mut Vec<Tie>);
}

/// How a piece treats points.
#[derive(Clone, Copy, Debug, Default)]
pub struct Obstacle {
    /// Coulomb's coefficient.
    pub friction: Real,
    /// The same at rest.
    pub static_friction: Real,
    /// The share of the speed of an impact that comes back.
    pub restitution: Real,
    /// Clockwise round the shape.
    pub surface_velocity: Real,
    /// For a one-way piece: a unit vector in its body's frame, toward the side that it blocks from.
    pub blocked_side: Option<Vector>,
}

/// One row of a contact or a joint.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    /// A, then B.
    pub bodies: [u32; 2],
    /// Its value is the error, or the gap.
    pub row: Row,
    /// What is asked of it.
    pub law: Law,
    /// The least and the greatest force.
    pub bounds: [Real; 2],
    /// In the last step.
    pub force: Real,
}

/// What is asked of a [`Tie`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Law {
    /// The value changes at this rate.
    Speed(Real),
    /// The value does not fall below zero, or any further.
    Gap,
    /// The same as a speed, within a coefficient times the forces of so many points, whose ties come just before.
    Friction { speed: Real, coefficient: Real, points: usize },
    /// force = −stiffness · value − damping · (rate − speed).
    Spring { stiffness: Real, damping: Real, speed: Real },
}

/// What the points did to a dynamic body in a step.
#[derive(Clone, Copy, Debug)]
pub struct Reaction {
    /// The body.
    pub body: u32,
    /// At its centre of mass.
    pub impulse: Vector,
    /// About its centre of mass.
    pub angular_impulse: Real,
    /// If nothing else holds the body: how far it moves and turns in the step.
    pub path: Option<(Vector, Real)>,
}
