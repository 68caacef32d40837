//! A character. The [`Walker`] is its state in the world, and a [`Character`] is a game's handle on that.

mod air;
mod bridges;
mod builder;
mod feeler;
mod feeling;
mod figure;
mod gait;
mod ground;
mod orders;
mod platforms;
mod posture;
mod push;
mod settings;
mod stride;
mod tethers;
mod walker;

use std::sync::{Arc, OnceLock};

use jostle2d_base::{
    BodyId, ControllerId, Error, LinkId, ParticlesId, Result, ShapeId, finite, finite_vector, non_negative, persist,
    positive, require,
};
use jostle2d_dynamics::{BodyType, Locks};
use jostle2d_math::{Position, Real, Vector};
use jostle2d_world::{Hooks, World};

pub use self::builder::CharacterBuilder;
use self::figure::Figure;
use self::gait::Gait;
use self::orders::Order;
pub use self::settings::CharacterSettings;
pub(crate) use self::walker::Walker;
use crate::support::{find_body, unit};

/// Someone who walks, jumps and falls: up slopes and steps, onto lifts and through one-way platforms.
///
/// The character lives in the world, which moves it in every step, saves it and rolls it back. This is a handle on it.
/// Say what it should do at any time, and let it [`update`](Character::update) before each step, which hands that on.
/// It is a [`Hooks`] that does so. Impulses, forces and constraints go to its [body](Character::body).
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
    /// As of the last update, with the orders since.
    known: Walker,
    /// As of the step after that, once it has been taken.
    news: Option<Arc<OnceLock<Walker>>>,
    unsent: Vec<Order>,
}

/// A surface that a [`Character`] stands on or has run into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

persist!(Touch { shape, body, link, point, normal });

impl Character {
    /// Starts on an upright capsule of this whole width and height. With both the same, it is a circle.
    pub fn capsule(width: Real, height: Real) -> CharacterBuilder {
        CharacterBuilder::new(width, height, true)
    }

    /// Starts on a box. It stands on the very edge of a ledge, where a capsule slides off.
    pub fn rectangle(width: Real, height: Real) -> CharacterBuilder {
        CharacterBuilder::new(width, height, false)
    }

    /// A handle on the character that has this body, as it stands: in a world that has been opened or restored, or for a
    /// copy of a prefab.
    ///
    /// # Errors
    ///
    /// If the body is gone, or is no character's.
    pub fn of(world: &World, body: BodyId) -> Result<Self> {
        let mut known = find_walker(world, body)?.1.clone();
        known.feel_edits(world, find_body(world, body)?);
        Ok(Self { body, known, news: None, unsent: Vec::new() })
    }

    /// A handle on every character in a world.
    pub fn all(world: &World) -> impl Iterator<Item = Self> {
        world.controllers().filter_map(|(_, _, body)| Self::of(world, body?).ok())
    }

    /// Makes a character of a body, with the default settings as `configure` changes them. Its first shape gives the
    /// figure: a circle or an upright capsule about the origin, or else the box round that shape.
    ///
    /// The body becomes a dynamic bullet with no turning and no gravity of its own. Its velocity counts as a blow.
    ///
    /// # Errors
    ///
    /// If the body is gone, has a controller already, or has no mass or no shape with an area about its origin, or a setting is out of range.
    pub fn adopt(world: &mut World, body: BodyId, configure: impl FnOnce(&mut CharacterSettings)) -> Result<Self> {
        let figure = Figure::of(find_body(world, body)?)?;
        let offset =
            find_body(world, body)?.shapes().next().map(|shape| shape.geometry().aabb(shape.offset()).center());
        require(
            offset.is_some_and(|offset| offset.norm() <= figure.skin),
            "a character's first shape",
            "must be centred on its body's origin",
        )?;
        let mut settings = CharacterSettings::new(figure.size().y);
        settings.push_force = CharacterSettings::usual_push_force(world, figure.size());
        configure(&mut settings);
        settings.check()?;
        require(
            world.controllers().all(|(_, _, owner)| owner != Some(body)),
            "a body",
            "must have one controller at most",
        )?;

        let mut own = world.body_mut(body)?;
        own.set_body_type(BodyType::Dynamic)?;
        own.set_locks(own.get().locks() | Locks::ROTATION);
        own.set_bullet(true);
        own.set_gravity_scale(0.0)?;
        world.add_controller_to(body, Walker::new(world, find_body(world, body)?, figure.size(), settings))?;
        Self::of(world, body)
    }

    /// The dynamic body, to draw, to find in events, to strike, to tie and to remove. Its origin is the character's middle.
    pub fn body(&self) -> BodyId {
        self.body
    }

    fn state(&self) -> &Walker {
        self.news.as_ref().and_then(|news| news.get()).unwrap_or(&self.known)
    }

    fn tell(&mut self, order: Order) {
        if let Some(news) = self.news.take_if(|news| news.get().is_some()).as_deref().and_then(OnceLock::get) {
            self.known.clone_from(news);
        }
        self.known.obey(order);
        // A game may give the same kind of order in every frame, and take no step for long.
        self.unsent.retain(|earlier| std::mem::discriminant(earlier) != std::mem::discriminant(&order));
        self.unsent.push(order);
    }

    /// Walks at this speed from now on, along the ground or through the air. Positive is to the right: toward +x,
    /// whether y points up or down.
    ///
    /// # Errors
    ///
    /// If the speed is not finite.
    pub fn walk(&mut self, speed: Real) -> Result<()> {
        finite("speed", speed).map(|speed| self.tell(Order::Walk(speed)))
    }

    /// The speed that it has been told to [walk](Character::walk) at, if any.
    pub fn walking_speed(&self) -> Option<Real> {
        self.state().intent.walk
    }

    /// Jumps at this speed, if the character is on the ground within the [grace](CharacterBuilder::jump_grace) time.
    /// It rises by speed² / (2 · gravity).
    ///
    /// # Errors
    ///
    /// If the speed is negative, or is not finite.
    pub fn jump(&mut self, speed: Real) -> Result<()> {
        non_negative("speed", speed).map(|speed| self.tell(Order::Jump(speed)))
    }

    /// Drops through the one-way platform that the character stands on. On other ground it does nothing.
    pub fn drop_through(&mut self) {
        self.tell(Order::Drop);
    }

    /// Crouches to this height from now on, with its feet where they are. A capsule gets no lower than it is wide.
    ///
    /// # Errors
    ///
    /// If the height is not above zero, or is not finite.
    pub fn crouch(&mut self, height: Real) -> Result<()> {
        positive("height", height).map(|height| self.tell(Order::Crouch(Some(height))))
    }

    /// Stands up, as soon as it [can](Character::can_stand).
    pub fn stand(&mut self) {
        self.tell(Order::Crouch(None));
    }

    /// The height that it has been told to [crouch](Character::crouch) to, if any.
    pub fn crouching_height(&self) -> Option<Real> {
        self.state().intent.crouch
    }

    /// Whether it is lower than when it stands, because it has been told to be or has no room.
    pub fn is_crouching(&self) -> bool {
        self.state().is_crouching()
    }

    /// Whether it had room for its full height as the last step began.
    pub fn can_stand(&self) -> bool {
        !self.state().gait.is_cramped
    }

    /// The character's own velocity. What a platform, a conveyor or a [blow](Character::knock_back) adds is left out.
    pub fn velocity(&self) -> Vector {
        let state = self.state();
        state.right() * (state.gait.run + state.gait.swing) + state.up * state.gait.rise
    }

    /// The velocity that is left of the blows that it has taken, and in the air that of the platform which it left. No
    /// order changes it. The upward part of a blow is in its [own velocity](Character::velocity), unless it is seen from above.
    pub fn knock_back(&self) -> Vector {
        let state = self.state();
        state.right() * (state.gait.knock.x + state.gait.drift) + state.up * state.gait.knock.y
    }

    /// Sets its own velocity at once, on the ground or not: for a double jump, a ladder, or a game seen from above. It
    /// ends the last [`walk`](Character::walk).
    ///
    /// # Errors
    ///
    /// If the velocity is not finite.
    pub fn set_velocity(&mut self, velocity: impl Into<Vector>) -> Result<()> {
        finite_vector("velocity", velocity).map(|velocity| self.tell(Order::Velocity(velocity)))
    }

    /// The unit vector that points up for the character.
    pub fn up(&self) -> Vector {
        self.state().up
    }

    /// Turns the character, with its gravity, its velocity and its right, to have this up: to walk round a planet.
    ///
    /// # Errors
    ///
    /// If it is zero, or not finite.
    pub fn set_up(&mut self, up: impl Into<Vector>) -> Result<()> {
        unit("up", up).map(|up| self.tell(Order::Up(up)))
    }

    /// See [`CharacterBuilder::gravity`]. `None` follows the world's again.
    ///
    /// # Errors
    ///
    /// If the gravity is negative, or is not finite.
    pub fn set_gravity(&mut self, gravity: impl Into<Option<Real>>) -> Result<()> {
        let gravity = gravity.into().map(|gravity| non_negative("gravity", gravity)).transpose()?;
        self.tell(Order::Gravity(gravity));
        Ok(())
    }

    /// How it moves. Its mass, its filter and its friction are those of its body and its shape.
    pub fn settings(&self) -> CharacterSettings {
        self.state().settings
    }

    /// Replaces its [settings](Character::settings).
    ///
    /// # Errors
    ///
    /// If one is out of range.
    pub fn set_settings(&mut self, settings: CharacterSettings) -> Result<()> {
        settings.check().map(|()| self.tell(Order::Settings(settings)))
    }

    /// Puts the character's middle somewhere else, at rest, with [all that hangs from it](jostle2d_world::BodyMut::teleport).
    ///
    /// # Errors
    ///
    /// If its body has been removed, or the position is not finite.
    pub fn teleport(&mut self, world: &mut World, position: impl Into<Vector>) -> Result<()> {
        let ((id, _), position) = (find_walker(world, self.body)?, finite_vector("position", position)?);
        let mut body = world.body_mut(self.body)?;
        body.teleport(position, body.get().angle()).and_then(|()| body.set_velocity(Vector::zeros()))?;
        self.update(world)?;
        let walker = world.controller_mut::<Walker>(id)?;
        (walker.gait, walker.place, walker.velocity) = (Gait::default(), Position::from(position), Vector::zeros());
        walker.touches.clear();
        self.update(world)
    }

    /// Whether the character stands on something that is not too steep.
    pub fn is_grounded(&self) -> bool {
        self.state().gait.ground.is_some()
    }

    /// What the character stands on.
    pub fn ground(&self) -> Option<Touch> {
        self.state().gait.ground.map(|ground| ground.touch)
    }

    /// A wall or steep slope that the character ran into in the last step.
    pub fn wall(&self) -> Option<Touch> {
        self.touches().iter().copied().find(|touch| touch.normal.dot(&self.up()).abs() < self.settings().least_level())
    }

    /// A ceiling that the character ran into in the last step.
    pub fn ceiling(&self) -> Option<Touch> {
        self.touches().iter().copied().find(|touch| -touch.normal.dot(&self.up()) >= self.settings().least_level())
    }

    /// All that stopped or shoved the character in the last step, the [ground](Character::ground) aside.
    pub fn touches(&self) -> &[Touch] {
        &self.state().touches
    }

    /// Whether the character was squeezed in the last step, with no way out.
    pub fn is_crushed(&self) -> bool {
        self.state().gait.is_crushed
    }

    /// Hands its orders to the world, and looks at the character there. After the next step it knows how that went.
    ///
    /// # Errors
    ///
    /// If its body has been removed.
    pub fn update(&mut self, world: &mut World) -> Result<()> {
        let walker = world.controller_mut::<Walker>(find_walker(world, self.body)?.0)?;
        self.unsent.drain(..).for_each(|order| walker.obey(order));
        self.known.clone_from(walker);
        self.news = Some(Arc::clone(walker.mailbox.0.get_or_insert_default()));
        Ok(())
    }
}

fn find_walker(world: &World, body: BodyId) -> Result<(ControllerId, &Walker)> {
    find_body(world, body)?.controller().ok_or(Error::not_found("character"))
}

impl Hooks for Character {
    fn before_step(&mut self, world: &mut World) {
        // A character whose body has been removed has nothing to do.
        self.update(world).ok();
    }
}
