use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use jostle2d::{BodyId, Error};

use super::Pending;
use crate::faults::Faults;
use crate::links::JointLink;
use crate::{Joint, PhysicsWorld};

pub(super) fn sync(
    mut physics: ResMut<PhysicsWorld>,
    mut pending: ResMut<Pending>,
    joints: Query<(Entity, &Joint, Has<Disabled>)>,
    changed: Query<Entity, (Changed<Joint>, Allow<Disabled>)>,
    mut faults: Faults,
) {
    let mut entities: EntityIndexSet = pending.joints.drain(..).chain(&changed).collect();
    if std::mem::take(&mut pending.has_new_bodies) {
        let is_loose = |&entity: &Entity| physics.constraint_of(entity).and_then(|id| physics.constraint(id)).is_none();
        entities.extend(joints.iter().map(|own| own.0).filter(is_loose));
    }
    let mut all: Vec<_> = entities.into_iter().map(|entity| (entity, joints.get(entity).ok())).collect();
    all.sort_by_cached_key(|&(entity, own)| {
        let id = physics.constraint_of(entity);
        (id.is_none(), id, own.and_then(|(_, joint, _)| ends(&physics, joint).ok()))
    });
    for (entity, own) in all {
        let wanted = own.filter(|&(.., is_disabled)| !is_disabled).map(|own| own.1);
        let link = link(&mut physics, entity, wanted, &mut faults);
        physics.links.edit(entity, |node| (node.joint, node.joint_link) = (own.map(|own| own.1.clone()), link));
    }
}

fn ends(physics: &PhysicsWorld, joint: &Joint) -> jostle2d::Result<(Option<BodyId>, BodyId)> {
    let find = |entity: Entity| {
        physics.body_of(entity).ok_or(Error::invalid("each end of a joint", "must be an entity with a body"))
    };
    Ok((joint.a.map(find).transpose()?, find(joint.b)?))
}

fn link(physics: &mut PhysicsWorld, entity: Entity, wanted: Option<&Joint>, faults: &mut Faults) -> Option<JointLink> {
    let old = physics.links.joint(entity).cloned();
    let Some(joint) = wanted else {
        old.map(|old| physics.remove_constraint(old.id));
        return None;
    };
    let ends = ends(physics, joint);
    // If it went with one of its bodies, that is no fault.
    if old.as_ref().is_some_and(|old| old.joint == *joint && ends.as_ref().ok().is_none_or(|&ends| ends == old.ends)) {
        return old;
    }
    let new = ends.and_then(|ends| {
        let id = match old.as_ref().filter(|old| physics.constraint(old.id).is_some()) {
            Some(old) if old.joint.is_like(joint) => {
                joint.apply(&old.joint, &mut physics.constraint_mut(old.id)?).map(|()| old.id)?
            }
            _ => {
                let id = joint.add(physics, ends.0, ends.1)?;
                old.as_ref().map(|old| physics.remove_constraint(old.id));
                physics.constraint_mut(id)?.set_user_data(entity.to_bits());
                id
            }
        };
        Ok(JointLink { id, ends, joint: joint.clone() })
    });
    faults.note(entity, "Joint", new).or(old)
}

/// After a step. Until then no body has moved, so an edit settles the anchors where they were.
pub(crate) fn follow_joints(physics: Res<PhysicsWorld>, mut joints: Query<(Entity, &mut Joint)>) {
    for (entity, mut joint) in joints.iter_mut().filter(|(_, joint)| joint.is_changed() || joint.is_cable()) {
        let link = physics.links.joint(entity).filter(|link| link.joint == *joint);
        if let Some(constraint) = link.and_then(|link| physics.constraint(link.id)) {
            joint.bypass_change_detection().follow(constraint);
        }
    }
}
