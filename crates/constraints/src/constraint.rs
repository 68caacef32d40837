use std::fmt::Debug;

use jostle2d_base::{Error, Result};
use jostle2d_dynamics::{Equation, Measure, Persist, RigidBody};
use jostle2d_math::{Position, Real, Vector};

use crate::Transform;

/// Something that ties two bodies together.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let wheel = world.add_body(Body::dynamic().mass(1.0).position([0.0, 0.0]).shape(Shape::circle(0.2)))?;
/// use jostle2d::constraints::{Constraint, Ends};
/// use jostle2d::dynamics::{Equation, Goal, Measure, persist};
///
/// /// Lets B turn only counter-clockwise against A.
/// #[derive(Clone, Debug)]
/// struct Ratchet {}
/// persist!(Ratchet {});
///
/// impl Constraint for Ratchet {
///     const NAME: &'static str = "ratchet";
///
///     fn equations(&self, _: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
///         let mut pawl = Equation::new("pawl", Measure::Angle { ratio: 1.0, zero: 0.0 }, Goal::Speed(0.0));
///         pawl.force_bounds = [0.0, Real::INFINITY];
///         [pawl]
///     }
/// }
///
/// world.add_constraint(Ratchet {}.to_world(wheel))?;
/// world.body_mut(wheel)?.apply_angular_impulse(-1.0)?;
/// world.step();
/// assert!(world.body(wheel).unwrap().angular_velocity().abs() < 0.01);
/// # Ok::<(), jostle2d::Error>(())
/// ```
pub trait Constraint: Clone + Debug + Persist + Send + Sync + 'static {
    /// A short name for reports and saved worlds, such as `"revolute"`.
    const NAME: &'static str;

    /// Whether the two bodies go on colliding with each other, unless the user says otherwise.
    const COLLIDE_CONNECTED: bool = false;

    /// Settles what depends on where the bodies are, such as the local places of an anchor given in the world.
    ///
    /// It is called when the constraint is added and after each edit, and must leave alone what is settled already.
    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        let _ = ends;
        Ok(())
    }

    /// The equations, with anchors measured from the bodies' origins. A solver takes them in this order.
    ///
    /// List the same ones every time, each under a name of its own, and disable those that are not in use.
    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation>;

    /// Whether the equations depend on how the bodies stand, and so must be asked for again before each step.
    /// One with a [`Measure::Raw`] does.
    fn is_renewed_each_step(&self) -> bool {
        false
    }

    /// How far B has moved along the constraint's axis, if it has one.
    fn translation(&self, ends: &Ends<'_>) -> Option<Real> {
        let _ = ends;
        None
    }

    /// Follows its bodies as they are moved, turned and resized together. Stiffnesses and forces stay as they are.
    fn transform(&mut self, change: &Transform) {
        let _ = change;
    }

    /// Follows its bodies into a mirror: in the world and in both their frames, every x and every angle changes its sign.
    ///
    /// # Errors
    ///
    /// By default, since only the constraint knows which of its numbers those are.
    fn mirror(&mut self) -> Result<()> {
        Err(Error::invalid(Self::NAME, "must implement `Constraint::mirror` to be mirrored"))
    }
}

/// The two bodies of a constraint, as they now stand.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ends<'a> {
    /// Body A. For a constraint to the world it is a static body at the origin.
    pub a: End<'a>,
    /// Body B.
    pub b: End<'a>,
    /// The length of a step, in seconds.
    pub dt: Real,
}

/// One body of a constraint.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct End<'a> {
    /// Its state, at its centre of mass.
    pub body: &'a RigidBody,
    /// Its centre of mass, measured from its origin in its own frame.
    pub local_center: Vector,
}

impl<'a> End<'a> {
    /// A body whose centre of mass is at `local_center` in its own frame.
    pub fn new(body: &'a RigidBody, local_center: Vector) -> Self {
        Self { body, local_center }
    }

    /// A point of the body, in the world.
    pub fn to_world(&self, local_point: Vector) -> Position {
        self.body.center + self.body.rotation() * (local_point - self.local_center)
    }

    /// A point of the world, in the body's frame.
    pub fn to_local(&self, world_point: Position) -> Vector {
        self.body.rotation().inverse() * (world_point - self.body.center) + self.local_center
    }
}

impl<'a> Ends<'a> {
    /// Two bodies, in a world that steps by `dt`.
    pub fn new(a: End<'a>, b: End<'a>, dt: Real) -> Self {
        Self { a, b, dt }
    }

    /// A measure whose anchors are given from the bodies' origins, as a solver needs it: from their centres of mass.
    pub fn centered(&self, measure: Measure) -> Measure {
        measure.about([self.a.local_center, self.b.local_center])
    }

    /// The present value of a measure whose anchors are given from the bodies' origins.
    pub fn value(&self, measure: Measure) -> Real {
        self.centered(measure).value(self.a.body, self.b.body)
    }

    /// θ_b − θ_a, counting whole turns.
    pub fn angle(&self) -> f64 {
        self.b.body.angle() - self.a.body.angle()
    }
}
