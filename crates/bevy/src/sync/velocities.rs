use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use jostle2d::base::finite;

use super::Pending;
use super::changes::{Changes, each_changed};
use crate::faults::Faults;
use crate::mirror::{Course, Follows};
use crate::show::Shown;
use crate::{PhysicsWorld, Velocity};

pub(super) fn sync(
    mut physics: ResMut<PhysicsWorld>,
    mut pending: ResMut<Pending>,
    shown: Res<Shown>,
    changes: Changes<Velocity>,
    mut bodies: Query<(&Follows, &Velocity, &mut Course), Allow<Disabled>>,
    mut faults: Faults,
) {
    let entities = &mut pending.velocities;
    each_changed(&changes, shown.step, |entity| entities.push(entity));
    entities.sort_by_cached_key(|&entity| bodies.get(entity).ok().map(|own| own.0.body));
    for entity in entities.drain(..) {
        let Ok((&Follows { body: Some(id), .. }, &velocity, mut course)) = bodies.get_mut(entity) else { continue };
        let edits @ [is_linear, is_angular] = course.velocity_edits(&velocity);
        if edits != [false; 2] {
            course.velocity = velocity;
            let result = finite("angular velocity", velocity.angular).and(physics.body_mut(id)).and_then(|mut body| {
                is_linear.then(|| body.set_velocity(velocity.linear)).transpose()?;
                is_angular.then(|| body.set_angular_velocity(velocity.angular)).transpose()
            });
            faults.note(entity, "Velocity", result);
        }
    }
}
