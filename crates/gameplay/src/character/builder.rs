use jostle2d_base::{BodyId, Error, Result, non_negative, positive, require, setters};
use jostle2d_collision::Filter;
use jostle2d_math::{Position, Real, Vector, angle_between, max, min};
use jostle2d_world::{Body, Shape, World};

use super::figure::Figure;
use super::orders::Order;
use super::walker::Walker;
use super::{Character, CharacterSettings, find_walker};
use crate::support::find_body;

/// The material of a character's shape, for contact materials.
const MATERIAL: &str = "character";

/// For each unit of area: as good as none. A body must have some mass.
const LEAST_DENSITY: Real = 1e-4;

/// The description of a [`Character`]. [`add_to`](CharacterBuilder::add_to) checks it.
#[derive(Clone, Debug)]
#[must_use]
pub struct CharacterBuilder {
    size: Vector,
    is_round: bool,
    position: Vector,
    mass: Real,
    push_force: Option<Real>,
    snap_distance: Option<Real>,
    filter: Filter,
    user_data: u64,
    settings: CharacterSettings,
}

impl CharacterBuilder {
    pub(super) fn new(width: Real, height: Real, is_round: bool) -> Self {
        let (size, position, filter) = (Vector::new(width, height), Vector::zeros(), Filter::default());
        let (mass, settings) = (width * height, CharacterSettings::new(height));
        Self { size, is_round, position, mass, push_force: None, snap_distance: None, filter, user_data: 0, settings }
    }

    setters! {
        /// Where the character's middle is.
        fn position(position: impl Into<Vector>) => position = position.into();
        /// Which way is up. By default that is against the world's gravity, and follows it.
        fn up(up: impl Into<Vector>) => settings.up = Some(up.into());
        /// How hard the character is pulled down, as an acceleration. By default it is as strong as the world's
        /// gravity.
        fn gravity(gravity: Real) => settings.gravity = Some(gravity);
        /// The steepest slope that the character stands on and climbs, in radians. The default is 50°.
        fn max_slope(max_slope: Real) => settings.max_slope = max_slope;
        /// The highest step that the character walks up. The default is a fifth of its height.
        fn step_height(step_height: Real) => settings.step_height = step_height;
        /// The deepest step that the character walks down without leaving the ground. The default is the step height.
        /// It keeps to slopes at any speed, unless this is zero: then it flies off the ends of ramps.
        fn snap_distance(snap_distance: Real) => snap_distance = Some(snap_distance);
        /// For how many seconds a [jump](Character::jump) waits for the ground, and is still allowed after walking off
        /// a ledge. The default is 0.1.
        fn jump_grace(seconds: Real) => settings.jump_grace = seconds;
        /// The mass with which the character takes blows, hangs on ropes and weighs down what it stands on. The
        /// default is its width times its height, as for a box of the default density.
        fn mass(mass: Real) => mass = mass;
        /// The most force with which the character pushes a dynamic body. The default is the weight of its width
        /// times its height at a density of 50: 530 N for 0.6 by 1.8 m on Earth.
        fn push_force(push_force: Real) => push_force = Some(push_force);
        /// The friction that its feet have at the least, on any ground. From 0.25 on it never slips. The default is 0.
        fn least_friction(least_friction: Real) => settings.least_friction = least_friction;
        /// What the character collides with. By default that is everything.
        fn filter(filter: Filter) => filter = filter;
        /// A number of your own for the body and its shape, which events carry.
        fn user_data(user_data: u64) => user_data = user_data;
    }

    /// Makes a character for a game seen from above, to steer with [`set_velocity`](Character::set_velocity). It has no
    /// gravity and no ground, and slides along whatever it meets. This is the default in a world without gravity,
    /// unless [`up`](CharacterBuilder::up) or [`gravity`](CharacterBuilder::gravity) is given.
    pub fn top_down(mut self) -> Self {
        self.settings.top_down = true;
        self
    }

    /// How quickly the character reaches its [walking](Character::walk) speed. By default it does so at once.
    pub fn acceleration(mut self, on_ground: Real, in_air: Real) -> Self {
        (self.settings.ground_acceleration, self.settings.air_acceleration) = (on_ground, in_air);
        self
    }

    /// Adds the character to a world, or says what is wrong.
    ///
    /// # Errors
    ///
    /// If a size or a setting is out of range.
    pub fn add_to(self, world: &mut World) -> Result<Character> {
        let (settings, shape, mass) = self.checked(world)?;
        let up = Walker::up_in(world, &settings);
        // Where y points down, the body is still upright at an angle of zero.
        let angle = angle_between(Vector::y() * if up.y < 0.0 { -1.0 } else { 1.0 }, up);
        let body = Body::dynamic().mass(mass).position(self.position).angle(angle);
        let body = world.add_body(body.shape(shape).user_data(self.user_data))?;
        Character::adopt(world, body, |own| *own = settings).inspect_err(|_| _ = world.remove_body(body))
    }

    /// Gives the character that has this body all of the description but its position. It keeps its feet where they are, and
    /// goes on as it was moving.
    ///
    /// # Errors
    ///
    /// If a size or a setting is out of range, or the body is no character's.
    pub fn apply_to(self, world: &mut World, body: BodyId) -> Result<Character> {
        let ((settings, shape, mass), (id, walker)) = (self.checked(world)?, find_walker(world, body)?);
        let (own, mut walker) = (find_body(world, body)?, walker.clone());
        let (hull, figure) = (own.shapes().next().ok_or(Error::not_found("shape"))?.id(), Figure::of(own)?);
        // One that crouches stays down.
        let height = if walker.is_crouching() { min(figure.size().y, self.size.y) } else { self.size.y };
        let wanted = Figure::new(Vector::new(self.size.x, height), self.is_round)?;
        let lift = walker.up * (wanted.half_size.y - figure.half_size.y);
        let place = Position::from_f64(own.precise_position()) + lift;
        world.body_mut(body)?.set_mass(mass)?;
        world.shape_mut(hull)?.replace(&shape.geometry(wanted.hull()?))?;
        world
            .body_mut(body)
            .and_then(|mut own| own.set_precise_position(place.to_f64()).map(|()| own.set_user_data(self.user_data)))?;
        (walker.size, walker.place) = (wanted.size(), walker.place + lift);
        walker.obey(Order::Settings(settings));
        *world.controller_mut(id)? = walker;
        Character::of(world, body)
    }

    /// Multiplies its width and its height, and with them its steps and its mass.
    pub fn scaled(mut self, factors: impl Into<Vector>) -> Self {
        let factors = factors.into();
        (self.size, self.mass) = (self.size.component_mul(&factors), self.mass * factors.product());
        let heights = [&mut self.settings.height, &mut self.settings.step_height];
        heights.into_iter().chain(&mut self.snap_distance).for_each(|height| *height *= factors.y);
        self
    }

    /// Its settings, its shape and its mass.
    fn checked(&self, world: &World) -> Result<(CharacterSettings, Shape, Real)> {
        let (width, height) = (positive("width", self.size.x)?, positive("height", self.size.y)?);
        require(!self.is_round || height >= width, "height", "of a capsule must be at least its width")?;
        let mut settings = self.settings;
        settings.snap_distance = self.snap_distance.unwrap_or(settings.step_height);
        settings.push_force = self.push_force.unwrap_or(CharacterSettings::usual_push_force(world, self.size));
        settings.check()?;
        let figure = Figure::new(self.size, self.is_round)?;
        let shape = Shape::new(figure.hull()?).angle(figure.core_angle).material(MATERIAL).filter(self.filter);
        let mass = max(non_negative("mass", self.mass)?, LEAST_DENSITY * width * height);
        Ok((settings, shape.user_data(self.user_data), mass))
    }
}
