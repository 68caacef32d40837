use bitflags::bitflags;
use jostle2d_base::{persist, persist_flags, persist_variants};
use jostle2d_math::{Pose, Position, Real, Rotation, Vector, perp};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum BodyType {
    /// Nothing.
    #[default]
    Static,
    /// Its own velocity alone. It pushes dynamic bodies and feels nothing.
    Kinematic,
    /// Gravity, forces, contacts and constraints.
    Dynamic,
}

persist_variants!(BodyType { Static, Kinematic, Dynamic });

bitflags! {
    /// The ways in which a dynamic body may not move.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct Locks: u8 {
        /// Along the world's x axis.
        const X = 1;
        /// Along the world's y axis.
        const Y = 2;
        /// Turning.
        const ROTATION = 4;
    }
}

persist_flags!(Locks);

/// A body as a solver sees it. Its frame has its origin at the centre of mass.
// The first twelve numbers are in the order in which lane kernels load them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[repr(C)]
pub struct RigidBody {
    /// The centre of mass.
    pub center: Position,
    rotation: Rotation,
    /// One over the mass, for each world axis. It is zero along a locked axis, and unless the body is dynamic.
    pub inverse_mass: Vector,
    /// One over the moment of inertia, or zero if no torque turns the body.
    pub inverse_inertia: Real,
    /// Of the centre of mass.
    pub velocity: Vector,
    /// In rad/s, counter-clockwise.
    pub angular_velocity: Real,
    angle: f64,
    /// From gravity and applied forces, throughout this step.
    pub acceleration: Vector,
    /// From applied torques, throughout this step.
    pub angular_acceleration: Real,
    /// Per second: left alone, the speed falls as exp(−damping · t).
    pub linear_damping: Real,
    /// As `linear_damping`, for the angular velocity.
    pub angular_damping: Real,
    /// How many springs pull on the body; see [`Softness::spring_gains`](crate::Softness::spring_gains).
    pub springs: u16,
    /// What moves the body.
    pub body_type: BodyType,
}

persist! { RigidBody {
    center, rotation, inverse_mass, inverse_inertia, velocity, angular_velocity, angle, acceleration,
    angular_acceleration, linear_damping, angular_damping, springs, body_type
} }

impl RigidBody {
    /// A static body.
    pub fn fixed(center: impl Into<Vector>) -> Self {
        Self { center: center.into().into(), ..Self::default() }
    }

    /// A dynamic body at rest. An infinite `inertia` keeps it from turning.
    ///
    /// # Errors
    ///
    /// If the mass or the inertia is not above zero, or a number is not finite.
    pub fn dynamic(center: impl Into<Vector>, mass: Real, inertia: Real) -> jostle2d_base::Result<Self> {
        use jostle2d_base::{finite_vector, positive};
        let inverse_mass = Vector::repeat(1.0 / positive("mass", mass)?);
        let inverse_inertia = if inertia == Real::INFINITY { 0.0 } else { 1.0 / positive("inertia", inertia)? };
        let placed = Self::fixed(finite_vector("position", center)?);
        Ok(Self { inverse_mass, inverse_inertia, body_type: BodyType::Dynamic, ..placed })
    }

    /// The angle in radians. It counts whole turns.
    #[inline]
    pub fn angle(&self) -> f64 {
        self.angle
    }

    /// Turns the body to this angle.
    #[inline]
    pub fn set_angle(&mut self, angle: f64) {
        (self.angle, self.rotation) = (angle, Rotation::from_f64(angle));
    }

    /// The angle as a rotation.
    #[inline]
    pub fn rotation(&self) -> Rotation {
        self.rotation
    }

    /// The frame at the centre of mass.
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose { position: self.center.rounded(), rotation: self.rotation }
    }

    /// Whether contacts and joints move the body.
    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.body_type == BodyType::Dynamic
    }

    /// The velocity of the point at `arm` from the centre of mass, in world axes.
    #[inline]
    pub fn velocity_at(&self, arm: Vector) -> Vector {
        self.velocity + perp(arm) * self.angular_velocity
    }

    /// Changes the velocities by an impulse at the centre of mass and an angular impulse.
    #[inline]
    pub fn apply_impulse(&mut self, impulse: Vector, angular_impulse: Real) {
        self.velocity += self.inverse_mass.component_mul(&impulse);
        self.angular_velocity += self.inverse_inertia * angular_impulse;
    }

    /// Carries out a solver's answer.
    #[inline(always)]
    pub fn advance(&mut self, motion: &Motion) {
        (self.velocity, self.angular_velocity) = (motion.velocity, motion.angular_velocity);
        self.center = self.center + motion.shift;
        self.set_angle(self.angle + f64::from(motion.turn));
    }
}

/// What a step does to a body: a solver's answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// At the end of the step.
    pub velocity: Vector,
    /// At the end of the step.
    pub angular_velocity: Real,
    /// How far the centre of mass has moved.
    pub shift: Vector,
    /// How far the body has turned, in radians.
    pub turn: Real,
}

persist!(Motion { velocity, angular_velocity, shift, turn });

impl Motion {
    /// A motion with these velocities at the end, and this displacement.
    #[inline]
    pub fn new(velocity: Vector, angular_velocity: Real, shift: Vector, turn: Real) -> Self {
        Self { velocity, angular_velocity, shift, turn }
    }

    /// Moving at these velocities for `dt` seconds.
    #[inline]
    pub fn steady(velocity: Vector, angular_velocity: Real, dt: Real) -> Self {
        Self::new(velocity, angular_velocity, velocity * dt, angular_velocity * dt)
    }
}
