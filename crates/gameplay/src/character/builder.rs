use std::f32::consts::FRAC_PI_2;

use jostle2d_base::{Result, non_negative, positive, require, setters};
use jostle2d_collision::Filter;
use jostle2d_math::{Real, Rotation, Vector};
use jostle2d_world::{Body, Shape, World};

use super::{Character, Figure, Gait, Intent, MATERIAL};
use crate::support::{angle_between, direction, limit, nominal_gravity, unit};

/// In radians: 50°, so that the 45° ramps of tile maps are well within it.
const MAX_SLOPE: Real = 0.872_664_6;

/// In radians: 0.1°. A slope that is built to be just at the limit must not fail by rounding.
const SLOPE_ROUNDING: Real = 0.001_75;

/// As a share of the height: a little below the knee.
const STEP_HEIGHT: Real = 0.2;

/// In seconds. Players press late or early by about this much, and expect the jump all the same.
const JUMP_GRACE: Real = 0.1;

/// For each unit of area. A person seen from the side has some 50 kg to the square metre, and pushes with that weight.
const STRENGTH: Real = 50.0;

/// The description of a [`Character`]. [`add_to`](CharacterBuilder::add_to) checks it.
#[derive(Clone, Debug)]
#[must_use]
pub struct CharacterBuilder {
    size: Vector,
    is_round: bool,
    position: Vector,
    push_force: Option<Real>,
    snap_distance: Option<Real>,
    filter: Filter,
    user_data: u64,
    settings: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Settings {
    pub(super) up: Option<Vector>,
    pub(super) gravity: Option<Real>,
    pub(super) is_top_down: bool,
    pub(super) max_slope: Real,
    pub(super) step_height: Real,
    pub(super) snap_distance: Real,
    pub(super) ground_acceleration: Real,
    pub(super) air_acceleration: Real,
    pub(super) jump_grace: Real,
    pub(super) mass: Real,
    pub(super) push_force: Real,
}

impl Settings {
    /// The least upward part that the normal of a floor has.
    pub(super) fn least_level(&self) -> Real {
        Rotation::new(self.max_slope + SLOPE_ROUNDING).cos()
    }

    pub(super) fn follows_gravity(&self) -> bool {
        self.up.is_none() && !self.is_top_down
    }

    fn check(&self) -> Result<()> {
        let is_slope = (0.0..FRAC_PI_2 - 2.0 * SLOPE_ROUNDING).contains(&self.max_slope);
        require(is_slope, "max slope", "must be in radians, from 0 to less than a right angle")?;
        non_negative("gravity", self.gravity.unwrap_or(0.0)).and(non_negative("mass", self.mass))?;
        non_negative("step height", self.step_height).and(non_negative("snap distance", self.snap_distance))?;
        limit("acceleration", self.ground_acceleration).and(limit("acceleration", self.air_acceleration))?;
        non_negative("jump grace", self.jump_grace).and(non_negative("push force", self.push_force)).map(drop)
    }
}

impl CharacterBuilder {
    pub(super) fn new(width: Real, height: Real, is_round: bool) -> Self {
        let settings = Settings {
            up: None,
            gravity: None,
            is_top_down: false,
            max_slope: MAX_SLOPE,
            step_height: STEP_HEIGHT * height,
            snap_distance: 0.0,
            ground_acceleration: Real::INFINITY,
            air_acceleration: Real::INFINITY,
            jump_grace: JUMP_GRACE,
            mass: width * height,
            push_force: 0.0,
        };
        let (size, position, filter) = (Vector::new(width, height), Vector::zeros(), Filter::default());
        Self { size, is_round, position, push_force: None, snap_distance: None, filter, user_data: 0, settings }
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
        /// The mass with which the character weighs down a dynamic body that it stands on, up to ten times that body's
        /// own. The default is its width times its height, as for a box of the default density.
        fn mass(mass: Real) => settings.mass = mass;
        /// The most force with which the character pushes a dynamic body. The default is the weight of its width
        /// times its height at a density of 50: 530 N for 0.6 by 1.8 m on Earth.
        fn push_force(push_force: Real) => push_force = Some(push_force);
        /// What the character collides with. By default that is everything.
        fn filter(filter: Filter) => filter = filter;
        /// A number of your own for the body and its shape, which events carry.
        fn user_data(user_data: u64) => user_data = user_data;
    }

    /// Makes a character for a game seen from above, to steer with [`set_velocity`](Character::set_velocity). It has no
    /// gravity and no ground, and slides along whatever it meets. This is the default in a world without gravity,
    /// unless [`up`](CharacterBuilder::up) or [`gravity`](CharacterBuilder::gravity) is given.
    pub fn top_down(mut self) -> Self {
        self.settings.is_top_down = true;
        self
    }

    /// How quickly the character reaches its [walking](Character::walk) speed. By default it does so at once.
    pub fn acceleration(mut self, on_ground: Real, in_air: Real) -> Self {
        (self.settings.ground_acceleration, self.settings.air_acceleration) = (on_ground, in_air);
        self
    }

    /// Adds the character's body to a world, or says what is wrong.
    ///
    /// # Errors
    ///
    /// If a size or a setting is out of range.
    pub fn add_to(self, world: &mut World) -> Result<Character> {
        let (width, height) = (positive("width", self.size.x)?, positive("height", self.size.y)?);
        let mut settings = self.settings;
        settings.up = settings.up.map(|up| unit("up", up)).transpose()?;
        settings.snap_distance = self.snap_distance.unwrap_or(settings.step_height);
        settings.push_force = self.push_force.unwrap_or(STRENGTH * width * height * nominal_gravity(world));
        settings.check()?;

        let up = settings.up.or(direction(-world.gravity()));
        settings.is_top_down |= up.is_none() && settings.gravity.is_none();
        let up = up.unwrap_or(Vector::y());
        let handedness = if up.y < 0.0 { -1.0 } else { 1.0 };

        let figure = Figure::new(width, height, self.is_round)?;
        let shape = Shape::new(figure.core.clone()).angle(figure.core_angle).material(MATERIAL);
        let shape = shape.filter(self.filter).user_data(self.user_data);
        let body = Body::kinematic().position(self.position).angle(angle_between(Vector::y() * handedness, up));
        let body = world.add_body(body.shape(shape).user_data(self.user_data))?;
        let (intent, gait) = (Intent::default(), Gait::default());
        Ok(Character {
            body,
            figure,
            settings,
            up,
            handedness,
            intent,
            gait,
            touches: Vec::new(),
            last_plan: None,
            bearer: None,
        })
    }
}
