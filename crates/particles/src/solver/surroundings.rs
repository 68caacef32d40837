//! What particles need to know of a world. Bodies are named by their slots, and systems by their indices.

use jostle2d_base::BodyId;
use jostle2d_collision::Filter;
use jostle2d_dynamics::gauss_seidel::Demand;
use jostle2d_dynamics::{Motion, RigidBody};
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

    /// The size of a body.
    fn bulk(&self, body: u32) -> Bulk;

    /// The slot of an enabled body, and its centre of mass in its own frame.
    fn find(&self, body: BodyId) -> Option<(u32, Vector)>;

    /// Appends the rows of a body's contacts and joints with the other bodies that are `wanted`, for sub-steps of `h`.
    fn ties(&self, body: u32, h: Real, wanted: &dyn Fn(u32) -> bool, ties: &mut Vec<Tie>);
}

/// The size of a body's solid shapes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bulk {
    /// How far they reach from its centre of mass. It is infinite for a body that cannot move.
    pub extent: Real,
    /// With the skins of lines and particles. It is zero unless the body is dynamic.
    pub area: Real,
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

/// One row of a body's contact or joint, with the impulse of a sub-step. The row's value is the error, or the gap.
pub type Tie = Demand<Aim>;

/// rate = speed − bias · the row's value, or `least` if that is more.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "the equation describes the fields")]
pub struct Aim {
    pub speed: Real,
    pub bias: Real,
    pub least: Real,
    /// Those of a joint, which turn with their bodies.
    pub arms: [Vector; 2],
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
    /// Through the step, among the points.
    pub motion: Motion,
    /// It has contacts or joints.
    pub is_tied: bool,
    /// The sum of their forces on it in the last step.
    pub support: Vector,
    /// If it is too small for a fluid's points to resolve: the mass of fluid that moves with it.
    pub wet_mass: Real,
    /// The mass of the points that touch it, and their momentum.
    pub company: (Real, Vector),
}
