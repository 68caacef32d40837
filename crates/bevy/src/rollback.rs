//! Brings the entities in line with a [`PhysicsWorld`] that has been put in the place of the one they followed.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use crate::links::{Node, Parts, Source};
use crate::mirror::{Course, Follows, Mirror};
use crate::show::Shown;
use crate::step::show_characters;
use crate::{Character, Collider, Field, Joint, PhysicsWorld, RigidBody, Velocity};

/// A rollback needed an entity that had been despawned. The new one has only its physics, so give it back its own components.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Respawned {
    /// The new entity.
    pub entity: Entity,
    /// The one that it stands for.
    pub former: Entity,
}

/// What must outlast a rollback.
#[derive(Resource, Debug, Default)]
pub(crate) struct Timeline {
    stamp: u64,
    /// Older snapshots know a respawned entity by its former name.
    successors: EntityHashMap<Entity>,
}

impl Timeline {
    pub(crate) fn is_replaced(&self, physics: &PhysicsWorld) -> bool {
        physics.stamp != Some(self.stamp)
    }
}

pub(crate) fn is_replaced(timeline: Res<Timeline>, physics: Res<PhysicsWorld>) -> bool {
    timeline.is_replaced(&physics)
}

impl PhysicsWorld {
    /// Rolls an app's world back to this clone, entities and all, at once. Putting the clone in the resource's place does the same
    /// at the next [sync](crate::PhysicsSystems), which overwrites any edit in between.
    pub fn restore(&self, world: &mut World) {
        match world.get_resource_mut::<Self>() {
            Some(mut physics) => (*physics).clone_from(self),
            None => return log::error!("a `PhysicsWorld` can be restored only into an app with the `PhysicsPlugin`"),
        }
        reconcile(world);
    }
}

pub(crate) fn reconcile(world: &mut World) {
    let mut successors = std::mem::take(&mut world.resource_mut::<Timeline>().successors);
    successors.retain(|_, &mut entity| world.get_entity(entity).is_ok());
    rename(world, &successors);
    clear_abandoned(world);
    let missing = world.resource::<PhysicsWorld>().links.entities().filter(|&own| world.get_entity(own).is_err());
    let respawned: EntityHashMap<_> =
        EntityHashSet::from_iter(missing).into_iter().map(|former| (former, world.spawn_empty().id())).collect();
    rename(world, &respawned);
    successors.extend(&respawned);
    let links = world.resource::<PhysicsWorld>().links.clone();
    links.iter().for_each(|(entity, node)| put_back(world, entity, node));

    let stamp = world.resource::<Timeline>().stamp + 1;
    *world.resource_mut() = Timeline { stamp, successors };
    world.resource_mut::<PhysicsWorld>().stamp = Some(stamp);
    *world.resource_mut() = Shown::default();
    _ = world.run_system_cached(show_characters);
    for (former, entity) in respawned {
        world.write_message(Respawned { entity, former });
        world.trigger(Respawned { entity, former });
    }
    world.flush();
}

fn rename(world: &mut World, names: &EntityHashMap<Entity>) {
    let mut physics = world.resource_mut::<PhysicsWorld>();
    if !names.is_empty() && physics.links.entities().any(|entity| names.contains_key(&entity)) {
        physics.rename(|entity| *names.get(&entity).unwrap_or(&entity));
    }
}

/// Takes away the physics that came after the snapshot.
fn clear_abandoned(world: &mut World) {
    let links = world.resource::<PhysicsWorld>().links.clone();
    let (mut strays, mut abandoned) = (Vec::new(), Vec::new());
    for (entity, mirror, parent) in
        world.query_filtered::<(Entity, &Mirror, Option<&ChildOf>), Allow<Disabled>>().iter(world)
    {
        match links.get(entity) {
            Some(node) => strays.extend(parent.filter(|own| node.parts.parent() != Some(own.parent())).map(|_| entity)),
            None => abandoned.extend(mirror.is_disposable.map(|is_disposable| (entity, is_disposable))),
        }
    }
    // One that is only an ancestor in the snapshot has been there all along.
    if !abandoned.is_empty() {
        let known: EntityHashSet = links.entities().collect();
        abandoned.iter_mut().for_each(|(entity, is_disposable)| *is_disposable &= !known.contains(entity));
    }
    // They would be despawned with a parent that they did not have yet.
    strays.into_iter().for_each(|entity| _ = world.get_entity_mut(entity).map(|mut own| _ = own.remove::<ChildOf>()));
    for (entity, is_disposable) in abandoned {
        match world.get_entity_mut(entity) {
            Ok(own) if is_disposable => own.despawn(),
            Ok(mut own) => _ = own.remove::<(RigidBody, Character, Collider, Joint, Field, Mirror, Course, Follows)>(),
            Err(_) => {}
        }
    }
}

/// Touches only what differs, so that a rollback sets off no observer and no change detection without cause.
fn put<C: Component + Clone + PartialEq>(entity: &mut EntityWorldMut<'_>, wanted: Option<&C>) {
    if !entity.is_despawned() && entity.get::<C>() != wanted {
        match wanted {
            Some(wanted) => entity.insert(wanted.clone()),
            None => entity.remove::<C>(),
        };
    }
}

fn put_back(world: &mut World, entity: Entity, node: &Node) {
    let Parts { ancestors, mut transform, .. } = node.parts.clone();
    for (index, (ancestor, transform)) in ancestors.iter().enumerate() {
        let Ok(mut own) = world.get_entity_mut(*ancestor) else { continue };
        let parent = ancestors.get(index + 1).map(|own| ChildOf(own.0));
        if parent.is_some() || transform.is_some() {
            put(&mut own, parent.as_ref());
            put(&mut own, transform.as_ref());
        }
    }
    let link = node.body_link.as_ref().filter(|link| link.source != Source::Lone);
    let physics = world.resource::<PhysicsWorld>();
    let body = link.and_then(|link| physics.body(link.id));
    let velocity = body.map(|body| Velocity { linear: body.velocity().into(), angular: body.angular_velocity() });
    let mut course = Course::default();
    if let (Some(link), Some(body), Some(velocity)) = (link, body, velocity) {
        course.set_frame(link.frame);
        course.follow(body);
        course.place(0.0, &mut transform);
        course.velocity = velocity;
        transform.translation.z = world.get::<Transform>(entity).unwrap_or(&transform).translation.z;
    }
    let mut joint = node.joint.clone();
    if let (Some(joint), Some(link)) = (&mut joint, &node.joint_link) {
        physics.constraint(link.id).filter(|_| link.joint == *joint).into_iter().for_each(|own| joint.follow(own));
    }
    let body = body.map(|body| body.id());
    let Ok(mut own) = world.get_entity_mut(entity) else { return };
    put(&mut own, node.parts.parent().map(ChildOf).as_ref());
    put(&mut own, node.parts.body.as_ref());
    put(&mut own, node.parts.character.as_ref());
    put(&mut own, node.parts.collider.as_ref());
    put(&mut own, node.field.as_ref());
    put(&mut own, joint.as_ref());
    if own.is_despawned() {
        return;
    }
    if own.contains::<Disabled>() != node.parts.is_disabled {
        _ = if node.parts.is_disabled { own.insert(Disabled) } else { own.remove::<Disabled>() };
    }
    set(&mut own, Some(transform));
    if velocity.is_some() && !own.contains::<Velocity>() {
        own.insert(Velocity::default());
    }
    set(&mut own, velocity);
    if let (Some(mut present), Some(joint)) = (own.get_mut::<Joint>(), joint) {
        *present.bypass_change_detection() = joint;
    }
    if let Ok((mut mirror, mut own_course, mut follows)) =
        own.get_components_mut::<(&mut Mirror, &mut Course, &mut Follows)>()
    {
        *mirror = Mirror { transform, is_disposable: mirror.is_disposable.or(Some(true)) };
        (*own_course, *follows) = (course, Follows { body, moved: None });
    }
}

fn set<C: Component<Mutability = bevy_ecs::component::Mutable> + PartialEq>(
    entity: &mut EntityWorldMut<'_>,
    wanted: Option<C>,
) {
    if let (Some(mut own), Some(wanted)) = (entity.get_mut::<C>(), wanted) {
        own.set_if_neq(wanted);
    }
}
