use jostle2d_base::{Result, ShapeId, finite, finite_vector, non_negative, require};
use jostle2d_dynamics::{BodyType, Locks, Motion, RigidBody};
use jostle2d_math::{Position, Real, Vector, cross};

use super::{BodyRecord, BodyRef, MASSES, Stated, Wrench};
use crate::{Shape, World};

/// A body in a world, to edit. A change wakes whatever it could set in motion.
///
/// Forces and impulses do nothing to a body that is not dynamic. Forces act on the next
/// [`step`](World::step), or throughout the next [`advance`](World::advance).
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// world.body_mut(ball)?.apply_impulse([3.0, 0.0])?;
/// assert_eq!(world.body(ball).unwrap().velocity().x, 3.0);
/// # Ok::<(), jostle2d::Error>(())
/// ```
pub struct BodyMut<'w> {
    pub(super) world: &'w mut World,
    pub(super) slot: u32,
}

impl std::fmt::Debug for BodyMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("BodyMut").field(&self.get().id()).finish()
    }
}

impl<'w> BodyMut<'w> {
    pub(crate) fn new(world: &'w mut World, slot: u32) -> Self {
        Self { world, slot }
    }

    /// The body, to read.
    pub fn get(&self) -> BodyRef<'_> {
        BodyRef::new(self.world, self.slot)
    }

    fn state(&mut self) -> &mut RigidBody {
        &mut self.world.bodies.states[self.slot as usize]
    }

    fn record(&mut self) -> &mut BodyRecord {
        &mut self.world.bodies.records[self.slot]
    }

    /// Teleports the body's origin. It is not swept or interpolated on the way.
    ///
    /// # Errors
    ///
    /// If the position is not finite.
    pub fn set_position(&mut self, position: impl Into<Vector>) -> Result<()> {
        let angle = self.state().angle();
        finite_vector("position", position).map(|position| self.place(position.into(), angle))
    }

    /// [`set_position`](BodyMut::set_position), in double precision.
    ///
    /// # Errors
    ///
    /// If the position is not finite.
    pub fn set_precise_position(&mut self, position: [f64; 2]) -> Result<()> {
        let (position, angle) = (Position::from_f64(position), self.state().angle());
        finite_vector("position", position.rounded()).map(|_| self.place(position, angle))
    }

    /// Turns the body about its origin, at once. Constraints count whole turns, so give the angle that is meant.
    ///
    /// # Errors
    ///
    /// If the angle is not finite.
    pub fn set_angle(&mut self, angle: Real) -> Result<()> {
        finite("angle", angle).map(|angle| self.place(self.get().origin(), angle.into()))
    }

    /// [`set_position`](BodyMut::set_position) and [`set_angle`](BodyMut::set_angle) in one.
    ///
    /// # Errors
    ///
    /// If the position or the angle is not finite.
    pub fn set_position_and_angle(&mut self, position: impl Into<Vector>, angle: Real) -> Result<()> {
        let position = finite_vector("position", position)?;
        finite("angle", angle).map(|angle| self.place(position.into(), angle.into()))
    }

    /// [`set_position_and_angle`](BodyMut::set_position_and_angle), with all that hangs from the body: the dynamic
    /// bodies that constraints lead to, and the systems of particles that are attached to nothing else. Their
    /// velocities turn with them. Anchors on the world and on bodies that are not dynamic stay behind.
    ///
    /// # Errors
    ///
    /// If the position or the angle is not finite.
    pub fn teleport(&mut self, position: impl Into<Vector>, angle: Real) -> Result<()> {
        let position = finite_vector("position", position)?;
        self.world.teleport_joined(self.slot, position.into(), finite("angle", angle)?.into())
    }

    pub(crate) fn place(&mut self, origin: Position, angle: f64) {
        self.world.bodies.courses.remove(self.slot);
        self.world.unsettle(self.slot);
        let local_center = self.record().mass.center;
        let state = self.state();
        state.set_angle(angle);
        state.center = origin + state.rotation() * local_center;
        self.world.bodies.motions[self.slot as usize] = Motion::default();
        self.world.bodies.settled.insert(self.slot);
        self.world.place_in_space(self.slot);
        self.world.space.expire_pairs(self.slot);
        self.world.graph().follow_teleport(self.slot);
        self.world.wake_overlapped(self.slot);
    }

    /// Sets the velocity of the centre of mass. A static body, or a locked axis, stays still. A frozen body keeps it for later.
    ///
    /// # Errors
    ///
    /// If the velocity is not finite.
    pub fn set_velocity(&mut self, velocity: impl Into<Vector>) -> Result<()> {
        finite_vector("velocity", velocity).map(|velocity| self.edit_velocities(|both| both.0 = velocity))
    }

    /// Sets the angular velocity, in rad/s.
    ///
    /// # Errors
    ///
    /// If the angular velocity is not finite.
    pub fn set_angular_velocity(&mut self, angular_velocity: Real) -> Result<()> {
        finite("angular velocity", angular_velocity).map(|spin| self.edit_velocities(|both| both.1 = spin))
    }

    pub(crate) fn edit_velocities(&mut self, change: impl FnOnce(&mut (Vector, Real))) {
        self.world.bodies.courses.remove(self.slot);
        self.world.graph().wake(self.slot);
        let kept = self.get().kept_velocity();
        let mut both = kept.unwrap_or((self.state().velocity, self.state().angular_velocity));
        change(&mut both);
        if kept.is_some() {
            self.world.bodies.kept_velocities.insert(self.slot, both);
        }
        let state = self.state();
        (state.velocity, state.angular_velocity) = both;
        self.velocity_changed();
    }

    pub(super) fn velocity_changed(&mut self) {
        self.world.drop_forbidden_velocity(self.slot);
        self.world.graph().disturb(self.slot);
        if self.state().body_type == BodyType::Kinematic {
            self.world.space.expire_pairs(self.slot);
        }
        self.world.graph().expect_motion(self.slot);
    }

    /// Applies a force at the centre of mass.
    ///
    /// # Errors
    ///
    /// If the force is not finite.
    pub fn apply_force(&mut self, force: impl Into<Vector>) -> Result<()> {
        self.add_force(finite_vector("force", force)?, 0.0)
    }

    /// Applies a force at a point, both given in the world.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn apply_force_at(&mut self, force: impl Into<Vector>, point: impl Into<Vector>) -> Result<()> {
        let (force, moment) = self.in_world(finite_vector("force", force)?, point)?;
        self.add_force(force, moment)
    }

    /// Applies a force at a point, both given in the body's frame: a thruster.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn apply_local_force(&mut self, force: impl Into<Vector>, point: impl Into<Vector>) -> Result<()> {
        let (force, moment) = self.in_body(finite_vector("force", force)?, point)?;
        self.add_force(force, moment)
    }

    /// Applies a torque, counter-clockwise.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn apply_torque(&mut self, torque: Real) -> Result<()> {
        self.add_force(Vector::zeros(), torque)
    }

    /// Applies a force at the centre of mass and a torque, as gravity does: they neither wake the body nor keep it awake.
    /// This is for fields such as buoyancy, in which things should come to rest.
    ///
    /// # Errors
    ///
    /// If the force or the torque is not finite.
    pub fn apply_ambient_force(&mut self, force: impl Into<Vector>, torque: Real) -> Result<()> {
        let force = finite_vector("force", force)?;
        let wrench = Wrench::new(force.x, force.y, finite("torque", torque)?);
        if self.state().is_dynamic() && self.world.bodies.awake.contains(self.slot) {
            self.world.bodies.loads[self.slot].applied += wrench;
            self.world.bodies.forced.insert(self.slot);
        }
        Ok(())
    }

    /// Makes the body harder to accelerate, as if it carried a fluid along, for as long as a force would act. It weighs
    /// no more, and neither wakes nor stays awake.
    ///
    /// A drag of c · velocity is unstable on a body lighter than about c · dt. With that much added mass it is stable,
    /// and needs no cap, so the body's terminal speed and the load that it bears stay exact.
    ///
    /// # Errors
    ///
    /// If the added mass or the added inertia is negative, or a number is not finite.
    pub fn apply_added_mass(&mut self, mass: Real, inertia: Real) -> Result<()> {
        let added = Vector::new(non_negative("added mass", mass)?, non_negative("added inertia", inertia)?);
        if self.state().is_dynamic() && self.world.bodies.awake.contains(self.slot) && added != Vector::zeros() {
            // No body may be heavier, and sums of these stay finite.
            self.world.bodies.added_masses[self.slot].applied += added.inf(&Vector::repeat(*MASSES.end()));
            self.world.bodies.forced.insert(self.slot);
        }
        Ok(())
    }

    fn add_force(&mut self, force: Vector, torque: Real) -> Result<()> {
        let wrench = Wrench::new(force.x, force.y, finite("torque", torque)?);
        // A game that applies its input on every frame, zero or not, should not keep the body awake.
        if self.state().is_dynamic() && wrench != Wrench::zeros() {
            self.world.bodies.loads[self.slot].applied += wrench;
            self.world.bodies.forced.insert(self.slot);
            self.world.graph().wake(self.slot);
        }
        Ok(())
    }

    /// Applies an impulse at the centre of mass.
    ///
    /// # Errors
    ///
    /// If the impulse is not finite.
    pub fn apply_impulse(&mut self, impulse: impl Into<Vector>) -> Result<()> {
        self.add_impulse(finite_vector("impulse", impulse)?, 0.0)
    }

    /// Applies an impulse at a point, both given in the world.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<Vector>, point: impl Into<Vector>) -> Result<()> {
        let (impulse, moment) = self.in_world(finite_vector("impulse", impulse)?, point)?;
        self.add_impulse(impulse, moment)
    }

    /// Applies an impulse at a point, both given in the body's frame.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn apply_local_impulse(&mut self, impulse: impl Into<Vector>, point: impl Into<Vector>) -> Result<()> {
        let (impulse, moment) = self.in_body(finite_vector("impulse", impulse)?, point)?;
        self.add_impulse(impulse, moment)
    }

    /// Applies an angular impulse, counter-clockwise.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn apply_angular_impulse(&mut self, angular_impulse: Real) -> Result<()> {
        self.add_impulse(Vector::zeros(), angular_impulse)
    }

    fn add_impulse(&mut self, impulse: Vector, angular_impulse: Real) -> Result<()> {
        let mut after = *self.state();
        after.apply_impulse(impulse, finite("angular impulse", angular_impulse)?);
        require((after.velocity.sum() + after.angular_velocity).is_finite(), "impulse", "must give a finite speed")?;
        if after.is_dynamic() {
            *self.state() = after;
            self.velocity_changed();
        }
        Ok(())
    }

    /// A push at a point of the world, and its moment about the centre of mass.
    fn in_world(&mut self, push: Vector, point: impl Into<Vector>) -> Result<(Vector, Real)> {
        Ok((push, cross(Position::from(finite_vector("point", point)?) - self.state().center, push)))
    }

    /// The same for a push and a point in the body's frame.
    fn in_body(&mut self, push: Vector, point: impl Into<Vector>) -> Result<(Vector, Real)> {
        Ok((self.state().rotation() * push, cross(finite_vector("point", point)? - self.record().mass.center, push)))
    }

    /// Changes what moves the body. Each point of it keeps its velocity, unless it becomes static.
    ///
    /// # Errors
    ///
    /// If the body would be dynamic with terrain on it, or with no mass or one out of range.
    pub fn set_body_type(&mut self, body_type: BodyType) -> Result<()> {
        if self.state().body_type == body_type {
            self.wake();
            return Ok(());
        }
        let (slot, stated) = (self.slot, self.record().stated);
        let mass = self.world.weigh_as(slot, body_type, stated)?;
        self.world.bodies.courses.remove(slot);
        self.world.withdraw(slot);
        self.state().body_type = body_type;
        self.world.set_mass_properties(slot, mass);
        if self.record().is_enabled {
            self.world.graph().enlist(slot);
        }
        self.mobility_changed();
        Ok(())
    }

    fn mobility_changed(&mut self) {
        let (slot, mobility) = (self.slot, self.world.bodies.mobility(self.slot));
        self.world.graph().edit_space(|space, ended| space.set_mobility(slot, mobility, ended));
        self.world.place_in_space(slot);
        self.world.wake_overlapped(slot);
    }

    /// Sets the whole mass, or with `None` lets it follow the shapes' densities. See [`Body::mass`](crate::Body::mass).
    ///
    /// # Errors
    ///
    /// If the mass is not above zero, or if the body would be dynamic with terrain on it, or with no mass or one out of
    /// range.
    pub fn set_mass(&mut self, mass: impl Into<Option<Real>>) -> Result<()> {
        self.restate(|stated| stated.mass = mass.into())
    }

    /// Sets the centre of mass in the body's frame, or with `None` lets it follow the shapes. Each point of the body
    /// keeps its place and its velocity.
    ///
    /// # Errors
    ///
    /// If the centre is not finite.
    pub fn set_center_of_mass(&mut self, center: Option<Vector>) -> Result<()> {
        self.restate(|stated| stated.center = center)
    }

    /// Sets the moment of inertia about the centre of mass, or with `None` lets it follow the shapes.
    ///
    /// # Errors
    ///
    /// If the inertia is not above zero, or is not finite. To keep a body from turning, give it [`Locks::ROTATION`].
    pub fn set_inertia(&mut self, inertia: impl Into<Option<Real>>) -> Result<()> {
        self.restate(|stated| stated.inertia = inertia.into())
    }

    fn restate(&mut self, change: impl FnOnce(&mut Stated)) -> Result<()> {
        let mut stated = self.record().stated;
        change(&mut stated);
        stated.check()?;
        let mass = self.world.weigh_as(self.slot, self.get().body_type(), stated)?;
        self.record().stated = stated;
        self.wake();
        self.world.set_mass_properties(self.slot, mass);
        Ok(())
    }

    /// See [`Body::linear_damping`](crate::Body::linear_damping).
    ///
    /// # Errors
    ///
    /// If the linear damping is negative, or is not finite.
    pub fn set_linear_damping(&mut self, damping: Real) -> Result<()> {
        non_negative("linear damping", damping).map(|damping| self.state().linear_damping = damping)
    }

    /// See [`Body::angular_damping`](crate::Body::angular_damping).
    ///
    /// # Errors
    ///
    /// If the angular damping is negative, or is not finite.
    pub fn set_angular_damping(&mut self, damping: Real) -> Result<()> {
        non_negative("angular damping", damping).map(|damping| self.state().angular_damping = damping)
    }

    /// See [`Body::gravity_scale`](crate::Body::gravity_scale).
    ///
    /// # Errors
    ///
    /// If the gravity scale is not finite.
    pub fn set_gravity_scale(&mut self, gravity_scale: Real) -> Result<()> {
        self.record().gravity_scale = finite("gravity scale", gravity_scale)?;
        self.world.bodies.reset_acceleration(self.slot, &self.world.settings);
        self.velocity_changed();
        Ok(())
    }

    /// See [`Body::locks`](crate::Body::locks).
    pub fn set_locks(&mut self, locks: Locks) {
        self.world.graph().wake(self.slot);
        self.record().locks = locks;
        self.world.derive_from_mass(self.slot);
        self.velocity_changed();
    }

    /// See [`Body::bullet`](crate::Body::bullet).
    pub fn set_bullet(&mut self, is_bullet: bool) {
        if std::mem::replace(&mut self.record().is_bullet, is_bullet) != is_bullet {
            self.mobility_changed();
        }
    }

    /// See [`Body::allow_sleep`](crate::Body::allow_sleep).
    pub fn set_allow_sleep(&mut self, allows_sleep: bool) {
        self.world.bodies.sleep_states[self.slot as usize].allows_sleep = allows_sleep;
        if !allows_sleep {
            self.wake();
        }
    }

    /// Wakes the body with its island. For one that is not dynamic, it wakes what touches it.
    pub fn wake(&mut self) {
        self.world.graph().disturb(self.slot);
    }

    /// See [`Body::enabled`](crate::Body::enabled). Disabling a body ends its contacts; it keeps its velocity.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.world.set_enabled(self.slot, is_enabled);
    }

    /// See [`Body::user_data`](crate::Body::user_data).
    pub fn set_user_data(&mut self, user_data: u64) {
        self.record().user_data = user_data;
    }

    /// Stretches all the body's shapes about its origin and along its axes; see
    /// [`Geometry::scaled`](jostle2d_geometry::Geometry::scaled). Uneven factors also need every shape to be turned by
    /// a multiple of a right angle. A mass that was given stays, and so do the anchors of constraints. A centre and an inertia that were given follow.
    ///
    /// # Errors
    ///
    /// If a shape cannot be scaled so, or the mass would leave its range.
    pub fn scale(&mut self, factors: impl Into<Vector>) -> Result<()> {
        self.world.scale_body(self.slot, factors.into())
    }

    /// Adds a shape, and with it its mass. Each point of the body keeps its velocity, so that of the centre of mass
    /// changes if the centre moves while the body spins.
    ///
    /// # Errors
    ///
    /// If a value of the shape is out of range, or if the body would be dynamic with terrain on it, or with no mass or
    /// one out of range.
    pub fn add_shape(&mut self, shape: Shape) -> Result<ShapeId> {
        self.world.add_shape(self.slot, &shape)
    }
}
