use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use jostle2d::base::finite;

use crate::faults::Faults;
use crate::mirror::Mirror;
use crate::{PhysicsWorld, Velocity};

/// A mirror counts as changed only when it is given a body.
pub(super) fn sync(
    mut physics: ResMut<PhysicsWorld>,
    mut changed: Query<(Entity, &Velocity, &mut Mirror), (Or<(Changed<Velocity>, Changed<Mirror>)>, Allow<Disabled>)>,
    mut faults: Faults,
) {
    let mut edited = Vec::new();
    for (entity, &velocity, mut mirror) in &mut changed {
        if let (Some(id), edits @ ([true, _] | [_, true])) = (mirror.body, mirror.velocity_edits(&velocity)) {
            mirror.bypass_change_detection().velocity = velocity;
            edited.push((id, entity, velocity, edits));
        }
    }
    edited.sort_unstable_by_key(|own| own.0);
    for (id, entity, Velocity { linear, angular }, [is_linear, is_angular]) in edited {
        let result = finite("angular velocity", angular).and(physics.body_mut(id)).and_then(|mut body| {
            is_linear.then(|| body.set_velocity(linear)).transpose()?;
            is_angular.then(|| body.set_angular_velocity(angular)).transpose()
        });
        faults.note(entity, "Velocity", result);
    }
}
