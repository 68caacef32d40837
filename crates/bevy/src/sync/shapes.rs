//! All that decides where there are shapes: bodies, characters, colliders and transforms.

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::SpawnDetails;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine2, Quat, Vec2};
use bevy_transform::components::Transform;

use super::changes::{Changes, each_changed};
use super::tree::Tree;
use super::{Pending, spot};
use crate::faults::Faults;
use crate::frames::is_near;
use crate::links::{Parts, ShapeLink};
use crate::mirror::{Course, Follows, Mirror};
use crate::rollback::Timeline;
use crate::show::Shown;
use crate::{Character, Collider, Field, Joint, PhysicsWorld, RigidBody};

#[derive(SystemParam)]
pub(crate) struct ShapeSync<'w, 's> {
    pub(crate) physics: ResMut<'w, PhysicsWorld>,
    timeline: Res<'w, Timeline>,
    pub(super) pending: ResMut<'w, Pending>,
    pub(super) faults: Faults<'w, 's>,
    pub(super) tree: Tree<'w, 's>,
    pub(super) mirrors:
        Query<'w, 's, (&'static mut Mirror, &'static mut Course, &'static mut Follows), Allow<Disabled>>,
    shown: Res<'w, Shown>,
    transforms: Changes<'w, 's, Transform, Or<(With<Mirror>, With<Children>)>>,
    descriptions: (Changes<'w, 's, RigidBody>, Changes<'w, 's, Character>, Changes<'w, 's, Collider>),
    spawns: Query<'w, 's, SpawnDetails, Allow<Disabled>>,
    parts: Query<
        'w,
        's,
        (
            Has<Disabled>,
            Option<&'static RigidBody>,
            Option<&'static Character>,
            Option<&'static Collider>,
            Has<Joint>,
            Has<Field>,
        ),
        With<Mirror>,
    >,
}

/// An entity that may have changed. One that is gone has no parts.
#[derive(Debug)]
pub(super) struct Candidate {
    pub(super) entity: Entity,
    pub(super) parts: Parts,
    /// The entity of the body that its collider belongs to.
    owner: Option<Entity>,
}

impl ShapeSync<'_, '_> {
    pub(crate) fn run(&mut self) {
        // After a rollback it is the entities that must follow.
        if self.timeline.is_replaced(&self.physics) {
            return;
        }
        let mut candidates = self.candidates();
        if candidates.is_empty() {
            return;
        }
        candidates.sort_by_cached_key(|own| {
            let id = self.physics.body_of(own.entity);
            (id.is_none(), id, id.is_none().then(|| spot(&self.tree.placement(Some(own.entity), None))))
        });
        candidates.iter().for_each(|own| self.remove_unwanted_body(own));
        candidates.iter().for_each(|own| self.sync_body(own));
        let mut colliders: Vec<_> = candidates.iter().collect();
        colliders.sort_by_cached_key(|own| {
            let id = self.physics.shape_of(own.entity);
            let place = |owner: Entity| (self.physics.body_of(owner), spot(&self.placement(own.entity, owner)));
            (id.is_none(), id, own.owner.filter(|_| id.is_none()).map(place))
        });
        colliders.iter().for_each(|own| self.remove_unwanted_shape(own));
        colliders.iter().for_each(|own| self.sync_shape(own));
        // Only now do they have their mass.
        candidates.iter().for_each(|own| self.finish_body(own));
        candidates.into_iter().for_each(|own| self.remember(own));
    }

    fn candidates(&mut self) -> Vec<Candidate> {
        let mut entities: EntityIndexSet = self.pending.shapes.drain(..).collect();
        let mut add = |entity: Entity| _ = entities.insert(entity);
        each_changed(&self.descriptions.0, None, &mut add);
        each_changed(&self.descriptions.1, None, &mut add);
        each_changed(&self.descriptions.2, None, &mut add);
        each_changed(&self.transforms, self.shown.last, |entity| {
            let is_edited = self.mirrors.get_mut(entity).ok().is_none_or(|(mut mirror, mut course, _)| {
                course.catch_up(&mut mirror);
                mirror.is_edited(&self.tree.transform(entity))
            });
            is_edited.then(|| add(entity));
        });
        self.tree.add_descendants(&mut entities);
        // A body that was refused may do with its colliders as they are now.
        let owners = entities.iter().filter_map(|&entity| self.tree.body_over(Some(entity)));
        let former = entities.iter().filter_map(|&entity| Some(self.physics.links.shape(entity)?.owner));
        entities.extend(owners.chain(former).collect::<Vec<_>>());
        entities.into_iter().filter_map(|entity| self.candidate(entity)).collect()
    }

    fn candidate(&mut self, entity: Entity) -> Option<Candidate> {
        let (own, node) = (self.parts.get(entity).ok(), self.physics.links.get(entity));
        let (is_disabled, body, character, collider, has_joint, has_field) = own.unwrap_or_default();
        self.pending.joints.extend((has_joint || node.is_some_and(|node| node.joint.is_some())).then_some(entity));
        self.pending.fields.extend(node.is_some_and(|node| node.field.is_some()).then_some(entity));
        if !(body.is_some() || character.is_some() || collider.is_some() || has_joint || has_field) {
            self.faults.forget(entity);
            return node.map(|_| Candidate { entity, parts: Parts::default(), owner: None });
        }
        if let Ok((mut mirror, mut course, _)) = self.mirrors.get_mut(entity) {
            course.catch_up(&mut mirror);
        }
        let (ancestors, transform) = (self.tree.ancestors(entity), self.tree.transform(entity));
        let (body, character, collider) = (body.copied(), character.cloned(), collider.cloned());
        let owner = collider.as_ref().map(|_| self.tree.body_over(Some(entity)).unwrap_or(entity));
        // A body that is disabled keeps its own shape, and so its mass.
        let owner = owner.filter(|&owner| owner == entity || !is_disabled);
        Some(Candidate {
            entity,
            parts: Parts { has_physics: true, ancestors, transform, is_disabled, body, character, collider },
            owner,
        })
    }

    fn placement(&self, collider: Entity, owner: Entity) -> Affine2 {
        if self.tree.body_over(Some(owner)).is_none() {
            return Affine2 { translation: Vec2::ZERO, ..self.tree.placement(Some(collider), None) };
        }
        Affine2::from_scale(self.tree.scale(owner)) * self.tree.placement(Some(collider), Some(owner))
    }

    fn remove_unwanted_shape(&mut self, &Candidate { entity, ref parts, owner }: &Candidate) {
        let body = owner.and_then(|owner| self.physics.body_of(owner));
        let PhysicsWorld { engine, links, .. } = &mut *self.physics;
        let is_renewed =
            |link: &ShapeLink| engine.shape(link.id).is_none() && parts.collider.as_ref() != Some(&link.collider);
        if let Some(link) = links.shape(entity).filter(|link| Some(link.body) != body || is_renewed(link)) {
            if !engine.remove_shape(link.id) {
                // Carving may have made several of it.
                let shapes = engine.body(link.body).into_iter().flat_map(|body| body.shapes());
                let own: Vec<_> =
                    shapes.filter(|shape| shape.user_data() == entity.to_bits()).map(|shape| shape.id()).collect();
                own.into_iter().for_each(|id| _ = engine.remove_shape(id));
            }
            links.edit(entity, |node| node.shape_link = None);
        }
    }

    fn sync_shape(&mut self, &Candidate { entity, ref parts, owner }: &Candidate) {
        let (Some(owner), Some(collider)) = (owner, &parts.collider) else { return };
        let (Some(body), placement) = (self.physics.body_of(owner), self.placement(entity, owner)) else { return };
        let PhysicsWorld { engine, links, .. } = &mut *self.physics;
        let link = links.shape(entity);
        let is_same = |link: &ShapeLink| link.collider == *collider && is_near(&link.placement, &placement);
        if link.is_some_and(|link| is_same(link) || engine.shape(link.id).is_none()) {
            return;
        }
        let shape = collider.placed(placement).map(|shape| shape.user_data(entity.to_bits()));
        let id = shape.and_then(|shape| match link {
            Some(link) => engine.shape_mut(link.id)?.replace(&shape).map(|()| link.id),
            None => engine.body_mut(body)?.add_shape(shape),
        });
        if let Some(id) = self.faults.note(entity, "Collider", id) {
            links.edit(entity, |node| {
                node.shape_link = Some(ShapeLink { id, body, owner, collider: collider.clone(), placement })
            });
        }
    }

    fn remember(&mut self, Candidate { entity, mut parts, .. }: Candidate) {
        if let (Ok((mut mirror, _, follows)), Ok(spawn)) = (self.mirrors.get_mut(entity), self.spawns.get(entity)) {
            let is_disposable =
                parts.has_physics && mirror.is_disposable.unwrap_or(mirror.added() == spawn.spawn_tick());
            (mirror.transform, mirror.is_disposable) = (parts.transform, Some(is_disposable));
            if follows.body.is_some() {
                (parts.transform.translation.x, parts.transform.translation.y) = (0.0, 0.0);
                parts.transform.rotation = Quat::IDENTITY;
            }
        }
        self.physics.links.edit(entity, |node| node.parts = parts);
    }
}
