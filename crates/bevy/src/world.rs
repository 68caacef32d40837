use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use jostle2d::{BodyId, ConstraintId, ControllerId, ShapeId};

use crate::Search;
use crate::links::Links;

/// The engine's world, which this derefs to, and which entity has what in it. It is all of the physics' state.
///
/// **To roll back**, keep a clone, and later put it in the resource's place or call [`restore`](PhysicsWorld::restore).
/// `clone_from` copies only what differs.
///
/// It knows the components as of the last [sync](crate::PhysicsSystems). The user data of bodies, shapes and constraints is the
/// plugin's: it holds their entities.
#[derive(Resource, Debug)]
pub struct PhysicsWorld {
    pub(crate) engine: jostle2d::World,
    pub(crate) links: Links,
    /// Tells the one that the entities agree with from any other. A clone has none.
    pub(crate) stamp: Option<u64>,
}

impl PhysicsWorld {
    /// The body of a [`RigidBody`](crate::RigidBody), a [`Character`](crate::Character) or a lone collider.
    pub fn body_of(&self, entity: Entity) -> Option<BodyId> {
        Some(self.links.body(entity)?.id)
    }

    /// The shape of a [`Collider`](crate::Collider).
    pub fn shape_of(&self, entity: Entity) -> Option<ShapeId> {
        Some(self.links.shape(entity)?.id)
    }

    /// The constraint of a [`Joint`](crate::Joint).
    pub fn constraint_of(&self, entity: Entity) -> Option<ConstraintId> {
        Some(self.links.joint(entity)?.id)
    }

    /// The controller of a [`Field`](crate::Field).
    pub fn controller_of(&self, entity: Entity) -> Option<ControllerId> {
        Some(self.links.field(entity)?.id)
    }

    /// As [`SpatialQuery::search`](crate::SpatialQuery::search), but as of the last sync. It is for a system that writes
    /// `Transform`, or that should run beside others.
    pub fn search(&self) -> Search<'_> {
        Search::new(self)
    }

    pub(crate) fn rename(&mut self, name: impl FnMut(Entity) -> Entity) {
        self.links.rename(name);
        for (entity, node) in self.links.iter() {
            let (engine, bits) = (&mut self.engine, entity.to_bits());
            if let Some(mut body) = node.body_link.as_ref().and_then(|link| engine.body_mut(link.id).ok()) {
                body.set_user_data(bits);
            }
            let hull = node.body_link.as_ref().filter(|_| node.parts.character.is_some());
            let hull = hull.and_then(|link| Some(engine.body(link.id)?.shapes().next()?.id()));
            for id in hull.into_iter().chain(node.shape_link.as_ref().map(|link| link.id)) {
                _ = engine.shape_mut(id).map(|mut shape| shape.set_user_data(bits));
            }
            if let Some(mut joint) = node.joint_link.as_ref().and_then(|link| engine.constraint_mut(link.id).ok()) {
                joint.set_user_data(bits);
            }
        }
    }
}

impl Clone for PhysicsWorld {
    fn clone(&self) -> Self {
        Self { engine: self.engine.clone(), links: self.links.clone(), stamp: None }
    }

    fn clone_from(&mut self, source: &Self) {
        self.engine.clone_from(&source.engine);
        (self.links, self.stamp) = (source.links.clone(), None);
    }
}

/// For a rollback library that spawns entities anew.
impl MapEntities for PhysicsWorld {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.rename(|entity| mapper.get_mapped(entity));
        self.stamp = None;
    }
}

impl std::ops::Deref for PhysicsWorld {
    type Target = jostle2d::World;

    fn deref(&self) -> &Self::Target {
        &self.engine
    }
}

impl std::ops::DerefMut for PhysicsWorld {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.engine
    }
}
