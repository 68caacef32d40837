//! Takes what the game has done to its components into the engine's world.
//!
//! The order of the engine's calls decides its ids and its last bits. So each pass first sorts its entities: by the ids that they
//! have in the engine, and new ones by where they are. Only new ones on the same spot go in the order of their spawning.

mod bodies;
mod changes;
mod fields;
mod joints;
mod shapes;
mod tree;
mod velocities;

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::{NonSendMarker, ScheduleSystem};
use bevy_math::Affine2;

pub(crate) use self::joints::follow_joints;
pub(crate) use self::shapes::ShapeSync;
use crate::mirror::Mirror;
use crate::rollback::{is_replaced, reconcile};
use crate::{Character, Collider, Field, Joint, RigidBody};

/// For each pass: the entities that have gained or lost something, in the order in which they did. Unlike Bevy's lists of removed
/// components, these last through frames in which there is no step.
#[derive(Resource, Debug, Default)]
pub(crate) struct Pending {
    shapes: Vec<Entity>,
    velocities: Vec<Entity>,
    joints: Vec<Entity>,
    fields: Vec<Entity>,
    /// The joints should look for their bodies again.
    has_new_bodies: bool,
}

type Parts = (RigidBody, Character, Collider, Joint, Field, Mirror, Disabled);

pub(crate) fn watch(app: &mut App) {
    type Concerned<'w, 's> = Query<'w, 's, (), (Or<(With<Mirror>, With<Children>)>, Allow<Disabled>)>;
    let note = |entity: Entity, concerned: &Concerned<'_, '_>, pending: &mut Pending| {
        pending.shapes.extend(concerned.contains(entity).then_some(entity));
    };
    app.init_resource::<Pending>()
        .add_observer(move |event: On<Insert<(Parts, ChildOf)>>, concerned: Concerned, mut pending: ResMut<Pending>| {
            note(event.entity, &concerned, &mut pending);
        })
        .add_observer(
            move |event: On<Remove<(Parts, ChildOf)>>, concerned: Concerned, mut pending: ResMut<Pending>| {
                note(event.entity, &concerned, &mut pending);
            },
        );
}

pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    let shapes = |mut sync: ShapeSync, _: NonSendMarker| sync.run();
    (reconcile.run_if(is_replaced), shapes.pipe(velocities::sync).pipe(joints::sync).pipe(fields::sync)).chain()
}

/// Any order will do that all machines agree on.
fn spot(placement: &Affine2) -> [u32; 6] {
    let [a, b, c, d, x, y] = placement.to_cols_array().map(f32::to_bits);
    [y, x, a, b, c, d]
}
