use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use jostle2d::gameplay::{self, CharacterBuilder, Touch};

use super::Velocity;
use crate::Party;
use crate::mirror::Mirror;

/// Someone who walks and jumps as its [`Orders`] say. It has a body and a shape of its own, so it takes no [`RigidBody`](crate::RigidBody).
///
/// ```
/// # use jostle2d_bevy::prelude::*;
/// let climber = Character::capsule(0.6, 1.8).with(|it| it.max_slope(1.2).step_height(0.5));
/// ```
#[derive(Component, Clone, Debug)]
#[require(Transform, Velocity, Mirror, Orders, CharacterState)]
pub struct Character(Arc<CharacterBuilder>);

/// Only copies of one value are equal.
impl PartialEq for Character {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Character {
    /// An upright capsule of this whole size.
    pub fn capsule(width: f32, height: f32) -> Self {
        Self(Arc::new(gameplay::Character::capsule(width, height)))
    }

    /// A box of this whole size.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self(Arc::new(gameplay::Character::rectangle(width, height)))
    }

    /// With other settings. Its position is that of its `Transform`.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(CharacterBuilder) -> CharacterBuilder) -> Self {
        self.edit(change);
        self
    }

    /// Changes its settings. It goes on as it was moving.
    pub fn edit(&mut self, change: impl FnOnce(CharacterBuilder) -> CharacterBuilder) {
        self.0 = Arc::new(change(self.builder()));
    }

    pub(crate) fn builder(&self) -> CharacterBuilder {
        (*self.0).clone()
    }
}

/// What a [`Character`] is told, which the next step hands on. Each call is that of [the engine's](gameplay::Character).
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Orders(Vec<Order>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Order {
    Walk(f32),
    Jump(f32),
    DropThrough,
    Crouch(f32),
    Stand,
    Velocity(Vec2),
    Up(Vec2),
    Gravity(Option<f32>),
}

impl Orders {
    /// Walks until told otherwise. Positive is toward +x.
    pub fn walk(&mut self, speed: f32) {
        self.tell(Order::Walk(speed));
    }

    /// Jumps if it is on the ground, to a height of speed² / 2g.
    pub fn jump(&mut self, speed: f32) {
        self.tell(Order::Jump(speed));
    }

    /// Drops through the one-way platform underfoot.
    pub fn drop_through(&mut self) {
        self.tell(Order::DropThrough);
    }

    /// Crouches to this height until told to stand.
    pub fn crouch(&mut self, height: f32) {
        self.tell(Order::Crouch(height));
    }

    /// Stands up, as soon as there is room.
    pub fn stand(&mut self) {
        self.tell(Order::Stand);
    }

    /// Replaces its own velocity: for a double jump, a dash, a ladder, or a game seen from above.
    pub fn set_velocity(&mut self, velocity: Vec2) {
        self.tell(Order::Velocity(velocity));
    }

    /// Turns it to have this up.
    pub fn set_up(&mut self, up: Vec2) {
        self.tell(Order::Up(up));
    }

    /// How hard it is pulled down. `None` follows the world's gravity.
    pub fn set_gravity(&mut self, gravity: Option<f32>) {
        self.tell(Order::Gravity(gravity));
    }

    /// A paused game may give the same kind of order in every frame.
    fn tell(&mut self, order: Order) {
        self.0.retain(|earlier| std::mem::discriminant(earlier) != std::mem::discriminant(&order));
        self.0.push(order);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Hands on each that is good, and returns the first error.
    pub(crate) fn give(&mut self, character: &mut gameplay::Character) -> jostle2d::Result<()> {
        let mut outcome = Ok(());
        for order in self.0.drain(..) {
            let mut result = Ok(());
            match order {
                Order::Walk(speed) => result = character.walk(speed),
                Order::Jump(speed) => result = character.jump(speed),
                Order::DropThrough => character.drop_through(),
                Order::Crouch(height) => result = character.crouch(height),
                Order::Stand => character.stand(),
                Order::Velocity(velocity) => result = character.set_velocity(velocity),
                Order::Up(up) => result = character.set_up(up),
                Order::Gravity(gravity) => result = character.set_gravity(gravity),
            }
            outcome = outcome.and(result);
        }
        outcome
    }
}

/// How a [`Character`]'s last step went.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterState {
    /// What it stands on.
    pub ground: Option<Surface>,
    /// A wall or a steep slope that it ran into.
    pub wall: Option<Surface>,
    /// A ceiling that it ran into.
    pub ceiling: Option<Surface>,
    /// Its own velocity, without that of a platform or of a blow.
    pub velocity: Vec2,
    /// It is lower than when it stands.
    pub is_crouching: bool,
    /// It is squeezed with no way out.
    pub is_crushed: bool,
}

/// Something that a [`Character`] touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Whose it is.
    pub owner: Party,
    /// Where, in the world.
    pub point: Vec2,
    /// The unit vector out of it.
    pub normal: Vec2,
}

impl CharacterState {
    /// Whether it stands on something that is not too steep.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    pub(crate) fn of(character: &gameplay::Character, world: &jostle2d::World) -> Self {
        let surface = |touch: Touch| Surface {
            owner: world.shape(touch.shape).map_or(Party::NONE, Party::of),
            point: touch.point.into(),
            normal: touch.normal.into(),
        };
        Self {
            ground: character.ground().map(surface),
            wall: character.wall().map(surface),
            ceiling: character.ceiling().map(surface),
            velocity: character.velocity().into(),
            is_crouching: character.is_crouching(),
            is_crushed: character.is_crushed(),
        }
    }
}
