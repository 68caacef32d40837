use jostle2d_base::{Result, finite, finite_vector, non_negative, setters};
use jostle2d_dynamics::{BodyType, Locks};
use jostle2d_math::{Position, Real, Vector};
use smallvec::SmallVec;

use super::Stated;
use crate::Shape;

/// The description of a body, for [`World::add_body`](crate::World::add_body), which checks it.
///
/// One description can be cloned to make many bodies. They then share their geometry.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// let head = Shape::rectangle(0.4, 0.2).position([0.0, 0.6]).density(8.0);
/// let hammer = Body::dynamic().shape(Shape::rectangle(0.1, 1.0)).shape(head).angular_velocity(5.0);
/// let hammer = world.add_body(hammer)?;
/// assert!(world.body(hammer).unwrap().local_center_of_mass().y > 0.5);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    pub(crate) body_type: BodyType,
    pub(crate) position: Position,
    pub(crate) angle: f64,
    pub(crate) velocity: Vector,
    pub(crate) angular_velocity: Real,
    pub(crate) stated: Stated,
    pub(crate) linear_damping: Real,
    pub(crate) angular_damping: Real,
    pub(crate) gravity_scale: Real,
    pub(crate) locks: Locks,
    pub(crate) is_bullet: bool,
    pub(crate) allows_sleep: bool,
    pub(crate) is_asleep: bool,
    pub(crate) is_enabled: bool,
    pub(crate) is_frozen: bool,
    pub(crate) user_data: u64,
    pub(crate) shapes: SmallVec<[Shape; 1]>,
}

impl Body {
    /// A body of this type at the origin, at rest and with no shapes.
    pub fn new(body_type: BodyType) -> Self {
        Self {
            body_type,
            position: Position::default(),
            angle: 0.0,
            velocity: Vector::zeros(),
            angular_velocity: 0.0,
            stated: Stated::default(),
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            locks: Locks::empty(),
            is_bullet: false,
            allows_sleep: true,
            is_asleep: false,
            is_enabled: true,
            is_frozen: false,
            user_data: 0,
            shapes: SmallVec::new(),
        }
    }

    /// A static body: one that never moves.
    pub fn fixed() -> Self {
        Self::new(BodyType::Static)
    }

    /// A body that moves by its velocity alone, turning about its origin.
    pub fn kinematic() -> Self {
        Self::new(BodyType::Kinematic)
    }

    /// A body that gravity, forces, contacts and constraints move.
    pub fn dynamic() -> Self {
        Self::new(BodyType::Dynamic)
    }

    /// Adds a shape. Several make a compound.
    pub fn shape(mut self, shape: Shape) -> Self {
        self.shapes.push(shape);
        self
    }

    /// Takes all shapes off again, to give a [copy](crate::BodyRef::to_body) others. A mass, centre or inertia that was given goes too.
    pub fn without_shapes(self) -> Self {
        Self { shapes: SmallVec::new(), stated: Stated::default(), ..self }
    }

    setters! {
        /// Where the body's origin is.
        fn position(position: impl Into<Vector>) => position = position.into().into();
        /// The same in double precision, for a world that is too large for single.
        fn precise_position(position: [f64; 2]) => position = Position::from_f64(position);
        /// How the body is turned, in radians counter-clockwise.
        fn angle(angle: Real) => angle = angle.into();
        /// The velocity of the centre of mass.
        fn velocity(velocity: impl Into<Vector>) => velocity = velocity.into();
        /// In rad/s, counter-clockwise.
        fn angular_velocity(angular_velocity: Real) => angular_velocity = angular_velocity;
        /// The whole mass, in place of what the shapes' densities come to. The centre of mass and the inertia still
        /// follow the shapes, unless they are given too. A dynamic body whose shapes have no area needs this.
        fn mass(mass: Real) => stated.mass = Some(mass);
        /// The centre of mass in the body's frame, in place of the shapes'. The inertia about it stays theirs.
        fn center_of_mass(center: impl Into<Vector>) => stated.center = Some(center.into());
        /// The moment of inertia about the centre of mass, in place of the shapes'.
        fn inertia(inertia: Real) => stated.inertia = Some(inertia);
        /// Per second: left alone, the speed falls as exp(−damping · t). The default is 0.
        fn linear_damping(linear_damping: Real) => linear_damping = linear_damping;
        /// As [`Body::linear_damping`], for the angular velocity.
        fn angular_damping(angular_damping: Real) => angular_damping = angular_damping;
        /// How many times gravity acts on the body. The default is 1.
        fn gravity_scale(gravity_scale: Real) => gravity_scale = gravity_scale;
        /// The ways in which the body may not move while it is dynamic.
        fn locks(locks: Locks) => locks = locks;
        /// Whether the body is kept out of moving bodies as strictly as out of static ones. No fast body passes through
        /// either, but one that is no bullet may overlap a moving one by a share of their size for a step.
        fn bullet(is_bullet: bool) => is_bullet = is_bullet;
        /// Whether the body, and so its island, may fall asleep. By default it may.
        fn allow_sleep(allows_sleep: bool) => allows_sleep = allows_sleep;
        /// Whether the body starts asleep, until something awake touches it. One that has a velocity, or that may not
        /// sleep, starts awake all the same.
        fn asleep(is_asleep: bool) => is_asleep = is_asleep;
        /// Whether the body takes part. A disabled one does not move or collide, and its constraints do nothing.
        fn enabled(is_enabled: bool) => is_enabled = is_enabled;
        /// Whether the body is held still, as an obstacle. It goes on with its velocity when it is
        /// [thawed](crate::BodyMut::set_frozen).
        fn frozen(is_frozen: bool) => is_frozen = is_frozen;
        /// A number of your own, which events carry.
        fn user_data(user_data: u64) => user_data = user_data;
    }

    pub(crate) fn check(&self) -> Result<()> {
        finite_vector("position", self.position.rounded()).and(finite_vector("velocity", self.velocity))?;
        finite("angle", self.angle as Real).and(finite("angular velocity", self.angular_velocity))?;
        non_negative("linear damping", self.linear_damping)
            .and(non_negative("angular damping", self.angular_damping))?;
        finite("gravity scale", self.gravity_scale).and(self.stated.check())
    }
}
