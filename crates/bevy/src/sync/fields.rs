use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Vec2};

use super::tree::Tree;
use super::{Pending, spot};
use crate::faults::Faults;
use crate::frames::{is_near, similarity};
use crate::links::FieldLink;
use crate::{Field, PhysicsWorld};

/// There are few fields, and one may ride on a body. So all are looked at.
pub(super) fn sync(
    mut physics: ResMut<PhysicsWorld>,
    mut pending: ResMut<Pending>,
    fields: Query<(Entity, &Field, Has<Disabled>)>,
    tree: Tree,
    mut faults: Faults,
) {
    let entities: EntityIndexSet = pending.fields.drain(..).chain(fields.iter().map(|own| own.0)).collect();
    let mut all: Vec<_> = entities.into_iter().map(|entity| (entity, placement(&physics, &tree, entity))).collect();
    all.sort_by_key(|(entity, placement)| {
        let id = physics.controller_of(*entity);
        (id.is_none(), id, spot(placement))
    });
    for (entity, placement) in all {
        let (own, mut link) = (fields.get(entity).ok(), physics.links.field(entity).cloned());
        let old = link.as_ref().map(|link| link.id);
        match own {
            Some((_, field, false))
                if link.as_ref().is_some_and(|old| old.field == *field && is_near(&old.placement, &placement)) => {}
            Some((_, field, false)) => {
                let id =
                    similarity(&placement, "the frame of a field").and_then(|frame| field.add(&mut physics, &frame));
                link = faults
                    .note(entity, "Field", id)
                    .map(|id| FieldLink { id, field: field.clone(), placement })
                    .or(link);
            }
            _ => link = None,
        }
        if let Some(old) = old.filter(|&old| link.as_ref().is_none_or(|link| link.id != old)) {
            physics.remove_controller(old);
        }
        let field = own.map(|own| own.1.clone());
        if physics.links.get(entity).is_none_or(|node| (&node.field, &node.field_link) != (&field, &link)) {
            physics.links.edit(entity, |node| (node.field, node.field_link) = (field, link));
        }
    }
}

/// On a body it goes by where the engine has that, since the body's `Transform` may be interpolated.
fn placement(physics: &PhysicsWorld, tree: &Tree, entity: Entity) -> Affine2 {
    let carrier = tree
        .body_over(Some(entity))
        .and_then(|carrier| Some((carrier, physics.body(physics.body_of(carrier)?)?.pose())));
    let Some((carrier, pose)) = carrier else { return tree.placement(Some(entity), None) };
    let (x, scale) = (Vec2::new(pose.rotation.cos(), pose.rotation.sin()), tree.scale(carrier).abs());
    Affine2::from_cols(x * scale.x, x.perp() * scale.y, pose.position.into())
        * tree.placement(Some(entity), Some(carrier))
}
