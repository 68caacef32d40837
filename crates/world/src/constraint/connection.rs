use jostle2d_base::{BodyId, Result, require, setters};
use jostle2d_constraints::Constraint;
use jostle2d_dynamics::Softness;
use jostle2d_math::Real;

/// Says which bodies a constraint joins, which makes it ready for [`World::add_constraint`](crate::World::add_constraint).
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// # let other = world.add_body(Body::dynamic().mass(1.0).position([0.0, 0.0]).shape(Shape::circle(0.2)))?;
/// world.add_constraint(Revolute::at([0.0, 2.0]).to_world(ball))?;
/// world.add_constraint(Distance::at([0.0, 1.0], [0.0, 0.0]).between(ball, other).break_force(500.0))?;
/// # Ok::<(), jostle2d::Error>(())
/// ```
pub trait Connect: Constraint {
    /// Joins body A to body B.
    fn between(self, a: BodyId, b: BodyId) -> Connection<Self> {
        Connection { body_a: Some(a), ..self.to_world(b) }
    }

    /// Joins a body, as B, to the fixed world. Anchors and axes for A are then in the world's frame.
    fn to_world(self, b: BodyId) -> Connection<Self> {
        let options = Options::new(Self::COLLIDE_CONNECTED);
        Connection { constraint: self, body_a: None, body_b: b, options, reference_angle: None }
    }
}

impl<C: Constraint> Connect for C {}

/// A constraint with its bodies, and the settings that every kind of constraint has.
#[derive(Clone, Debug)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Connection<C> {
    pub(super) constraint: C,
    pub(super) body_a: Option<BodyId>,
    pub(super) body_b: BodyId,
    pub(super) options: Options,
    pub(super) reference_angle: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Options {
    pub(crate) collide_connected: bool,
    pub(crate) softness: Softness,
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::cap"))]
    pub(crate) max_force: Real,
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::cap"))]
    pub(crate) break_force: Real,
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::cap"))]
    pub(crate) break_torque: Real,
    pub(crate) user_data: u64,
}

impl Options {
    pub(crate) fn new(collide_connected: bool) -> Self {
        let [max_force, break_force, break_torque] = [Real::INFINITY; 3];
        Self { collide_connected, softness: Softness::RIGID, max_force, break_force, break_torque, user_data: 0 }
    }

    pub(crate) fn is_breakable(&self) -> bool {
        self.break_force < Real::INFINITY || self.break_torque < Real::INFINITY
    }

    pub(super) fn check(&self) -> Result<()> {
        let limits =
            [("max force", self.max_force), ("break force", self.break_force), ("break torque", self.break_torque)];
        limits.into_iter().try_for_each(|(name, limit)| require(limit >= 0.0, name, "must not be negative"))?;
        self.softness.check()
    }
}

impl<C> Connection<C> {
    setters! {
        /// Whether the two bodies collide with each other. By default those on a spring do, and others do not.
        fn collide_connected(collide_connected: bool) => options.collide_connected = collide_connected;
        /// The softness of each equation that would be rigid, motors aside.
        fn softness(softness: Softness) => options.softness = softness;
        /// Caps the force, or for an angle the torque, of each equation. Past that the constraint gives way.
        fn max_force(max_force: Real) => options.max_force = max_force;
        /// Removes the constraint when its mean force over a step exceeds this.
        fn break_force(break_force: Real) => options.break_force = break_force;
        /// Removes the constraint when its mean torque over a step exceeds this.
        fn break_torque(break_torque: Real) => options.break_torque = break_torque;
        /// The θ_b − θ_a from which [`ConstraintRef::angle`](crate::ConstraintRef::angle) counts, in place of the
        /// present one. It is for copies of a constraint, and does not move the zero of its limits.
        fn reference_angle(angle: f64) => reference_angle = Some(angle);
        /// A number of your own, which events carry.
        fn user_data(user_data: u64) => options.user_data = user_data;
    }
}
