//! A character: a kinematic body whose every step is planned with shape casts.
//!
//! The plan is handed to the world as a velocity. So the body is interpolated, sets off sensors and stops what is
//! thrown at it like any other, and never has to be teleported.

mod air;
mod bridges;
mod builder;
mod feeler;
mod ground;
mod platforms;
mod push;
mod stride;

use jostle2d_base::{BodyId, LinkId, ParticlesId, Result, ShapeId, finite, finite_vector, non_negative};
use jostle2d_math::{Real, Vector};
use jostle2d_world::{Hooks, ShapeRef, World};

pub use self::builder::CharacterBuilder;
use self::builder::Settings;
use self::feeler::Figure;
use self::stride::Stride;
use crate::support::{acting_gravity, angle_between, direction, find_body, unit};

/// The material of every character's shape. By it, characters tell each other from moving platforms.
const MATERIAL: &str = "character";

/// The most that a body takes as a speed. Two that were accepted can add up to more, halfway through an update.
const FASTEST: Real = 1e18;

/// In radians. Less is rounding, and would keep the body awake.
const LEAST_TURN: Real = 1e-5;

/// The cosine of the angle, some 170°, past which a change of gravity is a flip rather than a turn.
const FLIPPED: Real = -0.985;

/// Someone who walks, jumps and falls: up slopes and steps, onto lifts and through one-way platforms.
///
/// Say what it should do at any time, and let it [`update`](Character::update) before each step. It is a [`Hooks`]
/// that does so.
///
/// ```
/// # use jostle2d_gameplay::Character;
/// # use jostle2d_world::{Body, Shape, World};
/// # let mut world = World::builder(jostle2d_solver_soft::Soft::default()).build()?;
/// world.add_body(Body::fixed().shape(Shape::plane()))?;
/// let mut hero = Character::capsule(0.6, 1.8).position([0.0, 0.9]).add_to(&mut world)?;
///
/// hero.walk(4.0)?;
/// for _ in 0..60 {
///     world.advance_with(1.0 / 60.0, &mut hero);
/// }
/// assert!(hero.is_grounded());
/// assert!((world.body(hero.body()).unwrap().position().x - 4.0).abs() < 0.01);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    body: BodyId,
    figure: Figure,
    settings: Settings,
    up: Vector,
    /// −1 where y points down, so that walking forward is toward +x there too.
    handedness: Real,
    intent: Intent,
    gait: Gait,
    touches: Vec<Touch>,
    last_plan: Option<Plan>,
    /// The dynamic body that bears the character's weight.
    bearer: Option<BodyId>,
}

/// A surface that a [`Character`] stands on or has run into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The shape that was touched. For a link, this and the body name nothing.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The link of particles that was touched in place of a shape, with its system.
    pub link: Option<(ParticlesId, LinkId)>,
    /// Where, in the world.
    pub point: Vector,
    /// The unit vector out of the surface.
    pub normal: Vector,
}

/// What the game has asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Intent {
    walk: Option<Real>,
    /// The speed, and for how many seconds the wish has waited.
    jump: Option<(Real, Real)>,
    drops: bool,
}

/// What carries over from step to step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Gait {
    /// The speed to the right; on the ground, along it.
    run: Real,
    /// The speed upward. It is zero on the ground.
    rise: Real,
    /// In the air: the speed to the right that the last platform gave, which steering does not take away.
    drift: Real,
    ground: Option<ground::Ground>,
    /// Seconds since the character left the ground, unless it did so on purpose.
    falling_for: Option<Real>,
    /// For how many more seconds one-way platforms let the character through.
    dropping_for: Real,
    pushing: Option<push::Pushing>,
    is_crushed: bool,
}

/// Where an update meant the body to be after the step.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Plan {
    step: u64,
    end: Vector,
}

impl Character {
    /// Starts on an upright capsule of this whole width and height. With both the same, it is a circle.
    pub fn capsule(width: Real, height: Real) -> CharacterBuilder {
        CharacterBuilder::new(width, height, true)
    }

    /// Starts on a box. It stands on the very edge of a ledge, where a capsule slides off.
    pub fn rectangle(width: Real, height: Real) -> CharacterBuilder {
        CharacterBuilder::new(width, height, false)
    }

    /// The kinematic body, to draw, to find in events, and to remove. Its origin is the character's middle.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// Walks at this speed from now on, along the ground or through the air. Positive is to the right: toward +x,
    /// whether y points up or down.
    ///
    /// # Errors
    ///
    /// If the speed is not finite.
    pub fn walk(&mut self, speed: Real) -> Result<()> {
        finite("speed", speed).map(|speed| self.intent.walk = Some(speed))
    }

    /// Jumps at this speed, if the character is on the ground within the [grace](CharacterBuilder::jump_grace) time.
    /// It rises by speed² / (2 · gravity).
    ///
    /// # Errors
    ///
    /// If the speed is negative, or is not finite.
    pub fn jump(&mut self, speed: Real) -> Result<()> {
        non_negative("speed", speed).map(|speed| self.intent.jump = Some((speed, 0.0)))
    }

    /// Drops through the one-way platform that the character stands on. On other ground it does nothing.
    pub fn drop_through(&mut self) {
        self.intent.drops = true;
    }

    /// The character's own velocity. What a platform or a conveyor adds is left out.
    pub fn velocity(&self) -> Vector {
        self.right() * self.gait.run + self.up * self.gait.rise
    }

    /// Sets the velocity at once, on the ground or not: for a double jump, a ladder, or a game seen from above. It
    /// ends the last [`walk`](Character::walk).
    ///
    /// # Errors
    ///
    /// If the velocity is not finite.
    pub fn set_velocity(&mut self, velocity: impl Into<Vector>) -> Result<()> {
        let velocity = finite_vector("velocity", velocity)?;
        (self.gait.run, self.gait.rise) = (velocity.dot(&self.right()), velocity.dot(&self.up));
        // With a slanted up, a level velocity has a trace of rise from rounding, which must not count as a leap.
        if self.gait.rise.abs() < 8.0 * Real::EPSILON * self.gait.run.abs() {
            self.gait.rise = 0.0;
        }
        self.intent.walk = None;
        Ok(())
    }

    /// The unit vector that points up for the character.
    pub fn up(&self) -> Vector {
        self.up
    }

    /// Turns the character, with its gravity, its velocity and its right, to have this up: to walk round a planet.
    ///
    /// # Errors
    ///
    /// If it is zero, or not finite.
    pub fn set_up(&mut self, up: impl Into<Vector>) -> Result<()> {
        self.up = unit("up", up)?;
        self.settings.up = Some(self.up);
        Ok(())
    }

    /// See [`CharacterBuilder::gravity`]. `None` follows the world's again.
    ///
    /// # Errors
    ///
    /// If the gravity is negative, or is not finite.
    pub fn set_gravity(&mut self, gravity: impl Into<Option<Real>>) -> Result<()> {
        self.settings.gravity = gravity.into().map(|gravity| non_negative("gravity", gravity)).transpose()?;
        Ok(())
    }

    /// Puts the character's middle somewhere else, at rest.
    ///
    /// # Errors
    ///
    /// If its body has been removed, or the position is not finite.
    pub fn teleport(&mut self, world: &mut World, position: impl Into<Vector>) -> Result<()> {
        let mut body = world.body_mut(self.body)?;
        body.set_position(position)?;
        (self.gait, self.last_plan) = (Gait::default(), None);
        self.touches.clear();
        body.set_velocity(Vector::zeros())
    }

    /// Whether the character stands on something that is not too steep.
    pub fn is_grounded(&self) -> bool {
        self.gait.ground.is_some()
    }

    /// What the character stands on.
    pub fn ground(&self) -> Option<Touch> {
        self.gait.ground.map(|ground| ground.touch)
    }

    /// A wall or steep slope that the character ran into in the last step.
    pub fn wall(&self) -> Option<Touch> {
        self.touches.iter().copied().find(|touch| touch.normal.dot(&self.up).abs() < self.settings.least_level())
    }

    /// A ceiling that the character ran into in the last step.
    pub fn ceiling(&self) -> Option<Touch> {
        self.touches.iter().copied().find(|touch| -touch.normal.dot(&self.up) >= self.settings.least_level())
    }

    /// All that stopped or shoved the character in the last step, the [ground](Character::ground) aside.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// Whether the character was squeezed in the last step, with no way out.
    pub fn is_crushed(&self) -> bool {
        self.gait.is_crushed
    }

    /// Plans the next step. Call it before each one, after setting the velocities of platforms.
    ///
    /// The error is for a body that has been removed. A disabled one stays where it is.
    pub fn update(&mut self, world: &mut World) -> Result<()> {
        if !find_body(world, self.body)?.is_enabled() || self.last_plan.is_some_and(|plan| plan.step == world.steps()) {
            return Ok(());
        }
        self.undo_coasting(world)?;
        self.follow_gravity(world.gravity());

        let (body, dt) = (find_body(world, self.body)?, world.dt());
        let turn = angle_between(body.direction_to_world([0.0, self.handedness]), self.up);
        let (mut touches, bridge) = (std::mem::take(&mut self.touches), self.bridge());
        touches.clear();
        let mut stride = Stride::new(self, body, world, touches);
        stride.plan()?;
        let Stride { shift, gait, intent, touches, pushed, .. } = stride;
        self.last_plan = Some(Plan { step: world.steps(), end: body.position() + shift });
        (self.gait, self.intent, self.touches) = (gait, intent, touches);

        self.push(world, pushed)?;
        self.weigh_down(world)?;
        self.weigh_down_link(world, bridge)?;
        // Setting a velocity wakes what touches the body, even if it is the same.
        let mut body = world.body_mut(self.body)?;
        let velocity = (shift / dt).map(|part| part.clamp(-FASTEST, FASTEST));
        if body.get().velocity() != velocity {
            body.set_velocity(velocity)?;
        }
        let spin = if turn.abs() > LEAST_TURN { turn / dt } else { 0.0 };
        if body.get().angular_velocity() != spin {
            body.set_angular_velocity(spin)?;
        }
        Ok(())
    }

    /// Through steps without an update the body has kept its velocity, walls or not. This takes that back.
    fn undo_coasting(&self, world: &mut World) -> Result<()> {
        let Some(plan) = self.last_plan.filter(|plan| world.steps() > plan.step + 1) else { return Ok(()) };
        let body = find_body(world, self.body)?;
        let coasted = body.velocity() * (world.dt() * (world.steps() - plan.step - 1) as Real);
        // If it is elsewhere, the game has put it there.
        if (body.position() - plan.end - coasted).norm() < 0.5 * coasted.norm() {
            world.body_mut(self.body)?.set_position(plan.end)?;
        }
        Ok(())
    }

    fn follow_gravity(&mut self, gravity: Vector) {
        let Some(up) = direction(-gravity).filter(|_| self.settings.follows_gravity()) else { return };
        // When gravity flips, the character falls to the ceiling without turning over, and right stays right.
        if up.dot(&self.up) < FLIPPED {
            (self.handedness, self.gait.rise, self.gait.ground) = (-self.handedness, -self.gait.rise, None);
        }
        self.up = up;
    }

    fn right(&self) -> Vector {
        Vector::new(self.up.y, -self.up.x) * self.handedness
    }

    fn gravity(&self, world: &World) -> Real {
        self.settings.gravity.unwrap_or_else(|| acting_gravity(world).norm())
    }
}

pub(crate) fn is_character(shape: ShapeRef<'_>) -> bool {
    shape.material() == Some(MATERIAL)
}

impl Hooks for Character {
    fn before_step(&mut self, world: &mut World) {
        // A character whose body has been removed has nothing to do.
        self.update(world).ok();
    }
}
