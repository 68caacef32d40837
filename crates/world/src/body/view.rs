use jostle2d_base::{BodyId, ControllerId};
use jostle2d_dynamics::{BodyType, Locks, RigidBody};
use jostle2d_math::{Aabb, Pose, Position, Real, Rotation, Vector};

use super::BodyRecord;
use crate::{Body, BodyContact, ConstraintRef, Controller, ShapeRef, World};

/// A body in a world, to read.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// let ball = world.body(ball).expect("it has not been removed");
/// assert_eq!((ball.mass(), ball.position().y, ball.shapes().count()), (1.0, 1.0, 1));
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct BodyRef<'w> {
    world: &'w World,
    slot: u32,
}

impl std::fmt::Debug for BodyRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("BodyRef").field(&self.id()).field(self.state()).finish()
    }
}

impl<'w> BodyRef<'w> {
    pub(crate) fn new(world: &'w World, slot: u32) -> Self {
        Self { world, slot }
    }

    #[inline]
    fn state(self) -> &'w RigidBody {
        &self.world.bodies.states[self.slot as usize]
    }

    #[inline]
    fn record(self) -> &'w BodyRecord {
        &self.world.bodies.records[self.slot]
    }

    #[inline]
    pub(crate) fn origin(self) -> Position {
        self.state().center + self.state().rotation() * -self.local_center_of_mass()
    }

    /// The body's id.
    #[inline]
    pub fn id(self) -> BodyId {
        self.world.bodies.records.id(self.slot)
    }

    /// What moves the body.
    pub fn body_type(self) -> BodyType {
        self.state().body_type
    }

    /// Where the body's origin is.
    #[inline]
    pub fn position(self) -> Vector {
        self.origin().rounded()
    }

    /// The same in double precision. The world keeps it so, however far out the body is.
    pub fn precise_position(self) -> [f64; 2] {
        self.origin().to_f64()
    }

    /// How the body is turned, in radians counter-clockwise. It counts whole turns.
    pub fn angle(self) -> Real {
        self.state().angle() as Real
    }

    /// The body's frame, as the last step left it.
    #[inline]
    pub fn pose(self) -> Pose {
        Pose { position: self.position(), rotation: self.state().rotation() }
    }

    /// The body's frame to draw after [`World::advance`]. It trails by less than a step, and moves smoothly.
    pub fn interpolated_pose(self) -> Pose {
        self.pose_at(self.world.alpha())
    }

    /// The body's frame this share of the way through the last step, for a caller with a clock of its own.
    pub fn pose_at(self, alpha: Real) -> Pose {
        let (state, motion) = (self.state(), &self.world.bodies.motions[self.slot as usize]);
        let rotation = Rotation::from_f64(state.angle() + f64::from(motion.turn * (alpha - 1.0)));
        let origin = state.center + (motion.shift * (alpha - 1.0) - rotation * self.local_center_of_mass());
        Pose { position: origin.rounded(), rotation }
    }

    /// How far its origin moved in the last step, and how far it turned. A teleport does not count.
    #[inline(always)]
    pub fn travel(self) -> (Vector, Real) {
        let (motion, center) = (&self.world.bodies.motions[self.slot as usize], self.local_center_of_mass());
        if center == Vector::zeros() {
            return (motion.shift, motion.turn);
        }
        let arm = self.state().rotation() * center;
        (motion.shift - arm + Rotation::new(-motion.turn) * arm, motion.turn)
    }

    /// A point of the body, in the world.
    pub fn to_world(self, local_point: impl Into<Vector>) -> Vector {
        self.pose().to_world(local_point)
    }

    /// A point of the world, in the body's frame.
    pub fn to_local(self, world_point: impl Into<Vector>) -> Vector {
        self.direction_to_local(Position::from(world_point.into()) - self.origin())
    }

    /// A direction in the body's frame, in the world.
    pub fn direction_to_world(self, local_direction: impl Into<Vector>) -> Vector {
        self.state().rotation() * local_direction.into()
    }

    /// A direction in the world, in the body's frame.
    pub fn direction_to_local(self, world_direction: impl Into<Vector>) -> Vector {
        self.state().rotation().inverse() * world_direction.into()
    }

    /// The velocity of the centre of mass.
    #[inline]
    pub fn velocity(self) -> Vector {
        self.state().velocity
    }

    /// In rad/s, counter-clockwise.
    #[inline]
    pub fn angular_velocity(self) -> Real {
        self.state().angular_velocity
    }

    /// The velocity of the body's matter at a point in the world.
    pub fn velocity_at(self, world_point: impl Into<Vector>) -> Vector {
        self.state().velocity_at(Position::from(world_point.into()) - self.state().center)
    }

    /// In kg. It is zero unless the body is dynamic.
    pub fn mass(self) -> Real {
        self.record().mass.mass
    }

    /// The mass that was [given](Body::mass), if it does not follow the shapes' densities.
    pub fn stated_mass(self) -> Option<Real> {
        self.record().stated.mass
    }

    /// The centre of mass that was [given](Body::center_of_mass), if any.
    pub fn stated_center_of_mass(self) -> Option<Vector> {
        self.record().stated.center
    }

    /// The inertia that was [given](Body::inertia), if any.
    pub fn stated_inertia(self) -> Option<Real> {
        self.record().stated.inertia
    }

    /// About the centre of mass, in kg·m². It is zero unless the body is dynamic.
    pub fn inertia(self) -> Real {
        self.record().mass.inertia
    }

    /// The centre of mass, in the world. Unless the body is dynamic, that is its origin.
    pub fn center_of_mass(self) -> Vector {
        self.state().center.rounded()
    }

    /// The centre of mass, in the body's frame.
    #[inline]
    pub fn local_center_of_mass(self) -> Vector {
        self.record().mass.center
    }

    /// Of its motion and its spin, in joules.
    pub fn kinetic_energy(self) -> Real {
        0.5 * (self.mass() * self.velocity().norm_squared()
            + self.inertia() * self.angular_velocity() * self.angular_velocity())
    }

    /// See [`Body::linear_damping`].
    pub fn linear_damping(self) -> Real {
        self.state().linear_damping
    }

    /// See [`Body::angular_damping`].
    pub fn angular_damping(self) -> Real {
        self.state().angular_damping
    }

    /// See [`Body::gravity_scale`].
    pub fn gravity_scale(self) -> Real {
        self.record().gravity_scale
    }

    /// See [`Body::locks`].
    pub fn locks(self) -> Locks {
        self.record().locks
    }

    /// See [`Body::bullet`].
    pub fn is_bullet(self) -> bool {
        self.record().is_bullet
    }

    /// See [`Body::allow_sleep`].
    pub fn allows_sleep(self) -> bool {
        self.world.bodies.sleep_states[self.slot as usize].allows_sleep
    }

    /// Whether the body sleeps. A static or disabled one never does.
    pub fn is_asleep(self) -> bool {
        self.world.bodies.is_asleep(self.slot)
    }

    /// See [`Body::frozen`].
    pub fn is_frozen(self) -> bool {
        self.record().is_frozen
    }

    /// The velocity and the angular velocity with which a body will go on that is frozen, or was
    /// [put to sleep](crate::BodyMut::sleep) while it moved.
    pub fn kept_velocity(self) -> Option<(Vector, Real)> {
        self.world.bodies.kept_velocities.get(self.slot)
    }

    /// The body's controller, if it has one of this type.
    pub fn controller<C: Controller>(self) -> Option<(ControllerId, &'w C)> {
        let id = self.world.controllers.of_body(self.slot)?;
        Some((id, self.world.controller(id)?))
    }

    /// See [`Body::enabled`].
    pub fn is_enabled(self) -> bool {
        self.record().is_enabled
    }

    /// See [`Body::user_data`].
    #[inline]
    pub fn user_data(self) -> u64 {
        self.record().user_data
    }

    /// The body's shapes, in the order in which they were added.
    pub fn shapes(self) -> impl Iterator<Item = ShapeRef<'w>> {
        self.record().shapes.iter().map(move |&slot| ShapeRef::new(self.world, slot))
    }

    /// The constraints and springs on the body.
    pub fn constraints(self) -> impl Iterator<Item = ConstraintRef<'w>> {
        self.world.shown_constraints(self.world.bodies.joints[self.slot].iter().copied())
    }

    /// Where the body touches what it can collide with, within 5 mm. It is measured now, so it is right after any edit.
    pub fn contacts(self) -> Vec<BodyContact> {
        self.world.contacts_of(self.slot)
    }

    /// A description of the body as it now stands, with its shapes, to make copies from.
    pub fn to_body(self) -> Body {
        let (velocity, angular_velocity) = self.kept_velocity().unwrap_or((self.velocity(), self.angular_velocity()));
        Body {
            body_type: self.body_type(),
            position: self.origin(),
            angle: self.state().angle(),
            velocity,
            angular_velocity,
            stated: self.record().stated,
            linear_damping: self.linear_damping(),
            angular_damping: self.angular_damping(),
            gravity_scale: self.gravity_scale(),
            locks: self.locks(),
            is_bullet: self.is_bullet(),
            allows_sleep: self.allows_sleep(),
            is_asleep: self.is_asleep(),
            is_enabled: self.is_enabled(),
            is_frozen: self.is_frozen(),
            user_data: self.user_data(),
            shapes: self.shapes().map(ShapeRef::to_shape).collect(),
        }
    }

    /// The least box that holds the body's shapes. With none it is [`Aabb::EMPTY`].
    pub fn aabb(self) -> Aabb {
        self.shapes().fold(Aabb::EMPTY, |all, shape| all.union(&shape.aabb()))
    }
}
