use std::fmt::Debug;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use jostle2d::constraints::Similarity;
use jostle2d::gameplay::{PointGravity, Water, Wind};
use jostle2d::{Aabb, Controller, ControllerId};

use crate::mirror::Mirror;

/// A lasting force in a place, which its entity's `Transform` moves, turns and scales.
#[derive(Component, Clone, Debug)]
#[require(Transform, Mirror)]
pub struct Field(Arc<dyn Kind>);

trait Kind: Debug + Send + Sync {
    fn add(&self, world: &mut jostle2d::World, placement: &Similarity) -> jostle2d::Result<ControllerId>;
}

impl<C: Controller> Kind for jostle2d::Result<C> {
    fn add(&self, world: &mut jostle2d::World, placement: &Similarity) -> jostle2d::Result<ControllerId> {
        let mut field = self.clone()?;
        field.transform(placement);
        world.add_controller(field)
    }
}

/// Only copies of one value are equal.
impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Field {
    /// One of the engine's fields, or any other controller, as its constructor returns it.
    pub fn new(field: jostle2d::Result<impl Controller>) -> Self {
        Self(Arc::new(field))
    }

    /// A box of [`Water`] of this whole size, centred on the entity.
    pub fn water(width: f32, height: f32, density: f32) -> Self {
        let corner = 0.5 * Vec2::new(width, height);
        Self::new(Water::new(Aabb { min: (-corner).into(), max: corner.into() }, density))
    }

    /// [`Wind`] that blows everywhere.
    pub fn wind(velocity: Vec2) -> Self {
        Self::new(Wind::new(velocity))
    }

    /// The [`PointGravity`] of a planet at the entity, with this acceleration on its surface.
    pub fn point_gravity(radius: f32, acceleration: f32) -> Self {
        Self::new(PointGravity::new(Vec2::ZERO, radius, acceleration))
    }

    pub(crate) fn add(&self, world: &mut jostle2d::World, placement: &Similarity) -> jostle2d::Result<ControllerId> {
        self.0.add(world, placement)
    }
}
