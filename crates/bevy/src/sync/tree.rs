//! The hierarchy of entities, as it is now. `GlobalTransform` is a frame behind, and interpolated.

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine2, Vec2};
use bevy_transform::components::Transform;

use crate::frames::planar;
use crate::{Character, RigidBody};

#[derive(SystemParam)]
pub(super) struct Tree<'w, 's> {
    transforms: Query<'w, 's, &'static Transform, Allow<Disabled>>,
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    bodies: Query<'w, 's, (), (Or<(With<RigidBody>, With<Character>)>, Allow<Disabled>)>,
}

impl Tree<'_, '_> {
    pub(super) fn transform(&self, entity: Entity) -> Transform {
        self.transforms.get(entity).copied().unwrap_or_default()
    }

    pub(super) fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    /// The entity and its ancestors.
    fn line(&self, entity: Option<Entity>) -> impl Iterator<Item = Entity> {
        std::iter::successors(entity, |&entity| self.parent(entity))
    }

    /// The nearest body at or above an entity.
    pub(super) fn body_over(&self, entity: Option<Entity>) -> Option<Entity> {
        self.line(entity).find(|&entity| self.bodies.contains(entity))
    }

    /// As [`Parts`](crate::links::Parts) has them.
    pub(super) fn ancestors(&self, entity: Entity) -> Vec<(Entity, Option<Transform>)> {
        let body = self.body_over(self.parent(entity));
        let between = self.line(self.parent(entity)).take_while(|&own| Some(own) != body);
        between.map(|own| (own, self.transforms.get(own).ok().copied())).chain(body.map(|body| (body, None))).collect()
    }

    /// From an entity's frame to that of an ancestor, or of the world.
    pub(super) fn placement(&self, entity: Option<Entity>, ancestor: Option<Entity>) -> Affine2 {
        let line = self.line(entity).take_while(|&entity| Some(entity) != ancestor);
        line.fold(Affine2::IDENTITY, |placement, entity| planar(&self.transform(entity)) * placement)
    }

    /// That of a body, with its parent's.
    pub(super) fn scale(&self, body: Entity) -> Vec2 {
        self.transform(body).scale.truncate() * self.placement(self.parent(body), None).x_axis.length()
    }

    pub(super) fn add_descendants(&self, entities: &mut EntityIndexSet) {
        let mut next = 0;
        while let Some(&entity) = entities.get_index(next) {
            entities.extend(self.children.get(entity).into_iter().flatten().copied());
            next += 1;
        }
    }
}
