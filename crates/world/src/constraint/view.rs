use jostle2d_base::{BodyId, ConstraintId};
use jostle2d_constraints::{Constraint, Ends};
use jostle2d_dynamics::{Equation, Joint, Measure, Softness};
use jostle2d_math::{Real, Vector};

use super::ConstraintRecord;
use crate::World;
use crate::body::GROUND;

/// A constraint or a spring in a world, to read.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// # let hinge = world.add_constraint(Revolute::at([0.0, 2.0]).to_world(ball))?;
/// # for _ in 0..20 { world.step(); }
/// // The hinge bears a ball of 1 kg.
/// assert!((world.constraint(hinge).unwrap().reaction_force().y - 10.0).abs() < 0.1);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct ConstraintRef<'w> {
    world: &'w World,
    slot: u32,
}

impl std::fmt::Debug for ConstraintRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ConstraintRef").field(&self.id()).field(&self.record().constraint).finish()
    }
}

impl<'w> ConstraintRef<'w> {
    pub(crate) fn new(world: &'w World, slot: u32) -> Self {
        Self { world, slot }
    }

    fn record(self) -> &'w ConstraintRecord {
        &self.world.constraints.records[self.slot]
    }

    fn joint(self) -> &'w Joint {
        &self.world.constraints.joints[self.slot as usize]
    }

    fn ends(self) -> Ends<'w> {
        self.world.bodies.ends(self.joint().bodies(), self.world.settings.dt)
    }

    /// The constraint's id.
    pub fn id(self) -> ConstraintId {
        self.world.constraints.records.id(self.slot)
    }

    /// The [name](Constraint::NAME) of its kind.
    pub fn kind(self) -> &'static str {
        self.record().constraint.label()
    }

    /// The constraint itself, if it is of this type.
    pub fn get<C: Constraint>(self) -> Option<&'w C> {
        self.record().get()
    }

    /// Body A, unless that is the world.
    pub fn body_a(self) -> Option<BodyId> {
        Some(self.joint().bodies()[0]).filter(|&body| body != GROUND).map(|body| self.world.bodies.records.id(body))
    }

    /// Body B.
    pub fn body_b(self) -> BodyId {
        self.world.bodies.records.id(self.joint().bodies()[1])
    }

    /// How far B has turned relative to A since the constraint was added. It counts whole turns.
    pub fn angle(self) -> Real {
        (self.ends().angle() - self.record().zero_angle) as Real
    }

    /// See [`Connection::reference_angle`](crate::Connection::reference_angle).
    pub fn reference_angle(self) -> f64 {
        self.record().zero_angle
    }

    /// How far B has moved along the constraint's axis since it was added, if it has one.
    pub fn translation(self) -> Option<Real> {
        self.record().constraint.travel(&self.ends())
    }

    /// For a [`Cable`](crate::Cable): the line to draw, from A's anchor round all that it wraps to B's. Like
    /// [`BodyRef::pose_at`](crate::BodyRef::pose_at), it is for a share of the way through the last step, such as
    /// [`World::alpha`] gives.
    pub fn cable_path(self, alpha: Real) -> Option<Vec<Vector>> {
        self.get().map(|cable| crate::cable::outline(&self.world.bodies, self.joint().bodies(), cable, alpha))
    }

    /// The mean force on B over the last step in which it was awake.
    pub fn reaction_force(self) -> Vector {
        self.world.constraints.reaction(self.slot, &self.world.bodies, &*self.world.solver, self.world.settings.dt).0
    }

    /// The same on either of its bodies. For a pulley or a cable, that on A is not the opposite of that on B.
    pub fn force_on(self, body: BodyId) -> Vector {
        let World { constraints, bodies, solver, settings, .. } = self.world;
        match self.body_a() {
            _ if body == self.body_b() => self.reaction_force(),
            Some(a) if body == a => {
                constraints
                    .wrench(
                        constraints.spans_of(self.slot).first().copied().unwrap_or(self.slot),
                        0,
                        bodies,
                        &**solver,
                        settings.dt,
                    )
                    .0
            }
            _ => Vector::zeros(),
        }
    }

    /// The mean torque on B over the last step in which it was awake, apart from that of the force at its anchor.
    pub fn reaction_torque(self) -> Real {
        self.world.constraints.reaction(self.slot, &self.world.bodies, &*self.world.solver, self.world.settings.dt).1
    }

    /// The equations as the solver gets them, with anchors measured from the centres of mass.
    pub fn equations(self) -> impl Iterator<Item = Equation> {
        self.joint().equations().iter().copied()
    }

    /// False once the equation of this name has been [switched off](crate::ConstraintMut::set_equation_enabled).
    pub fn is_equation_enabled(self, name: &str) -> bool {
        self.record().tweaks.iter().all(|tweak| tweak.name != name || tweak.is_enabled)
    }

    /// The softness that the equation of this name [was given](crate::ConstraintMut::set_equation_softness), if any.
    pub fn equation_softness(self, name: &str) -> Option<Softness> {
        self.record().tweaks.iter().find(|tweak| tweak.name == name)?.softness
    }

    /// The present value of what the equation of this name measures.
    pub fn equation_value(self, name: &str) -> Option<Real> {
        let (ends, equation) = (self.ends(), self.joint().equations().iter().find(|equation| equation.name == name)?);
        Some(equation.measure.value(ends.a.body, ends.b.body))
    }

    /// The mean force of the equation of this name along its measure; for two points, its magnitude.
    pub fn equation_force(self, name: &str) -> Option<Real> {
        let index = self.joint().equations().iter().position(|equation| equation.name == name)?;
        let force = self.world.constraints.equation_force(
            self.world.constraints.bearer(self.slot),
            index,
            &*self.world.solver,
            self.world.settings.dt,
        );
        Some(if matches!(self.joint().equations()[index].measure, Measure::Points { .. }) {
            force.norm()
        } else {
            force.x
        })
    }

    /// See [`Connection::collide_connected`](crate::Connection::collide_connected).
    pub fn collide_connected(self) -> bool {
        self.record().options.collide_connected
    }

    /// See [`Connection::softness`](crate::Connection::softness).
    pub fn softness(self) -> Softness {
        self.record().options.softness
    }

    /// See [`Connection::max_force`](crate::Connection::max_force). It is infinite unless set.
    pub fn max_force(self) -> Real {
        self.record().options.max_force
    }

    /// See [`Connection::break_force`](crate::Connection::break_force). It is infinite unless set.
    pub fn break_force(self) -> Real {
        self.record().options.break_force
    }

    /// See [`Connection::break_torque`](crate::Connection::break_torque). It is infinite unless set.
    pub fn break_torque(self) -> Real {
        self.record().options.break_torque
    }

    /// See [`Connection::user_data`](crate::Connection::user_data).
    pub fn user_data(self) -> u64 {
        self.record().options.user_data
    }
}
