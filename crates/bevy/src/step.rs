//! One step, and what is given to it alone.

use bevy_ecs::prelude::*;
use bevy_ecs::system::NonSendMarker;
use bevy_time::{Fixed, Time};
use jostle2d::gameplay;

use crate::faults::Faults;
use crate::{CharacterState, Forces, Orders, PhysicsWorld};

pub(crate) fn step(
    mut physics: ResMut<PhysicsWorld>,
    time: Res<Time<Fixed>>,
    mut forces: Query<(Entity, &mut Forces), Changed<Forces>>,
    mut orders: Query<(Entity, &mut Orders)>,
    mut faults: Faults,
    _: NonSendMarker,
) {
    let dt = time.timestep().as_secs_f32();
    if dt != physics.dt()
        && let Err(error) = physics.set_dt(dt)
    {
        return log::error!("the timestep of `Time<Fixed>` is refused: {error}");
    }
    let pushed = forces.iter_mut().filter(|(_, own)| **own != Forces::default());
    let pushed = pushed.map(|(entity, mut own)| (physics.body_of(entity), entity, std::mem::take(&mut *own)));
    let mut pushed: Vec<_> = pushed.collect();
    pushed.sort_unstable_by_key(|own| own.0);
    for (id, entity, own) in pushed {
        let result = id.map(|id| physics.body_mut(id).and_then(|mut body| own.apply(&mut body)));
        faults.note(entity, "Forces", result.transpose());
    }
    // An order touches only its own character, so these need no sorting.
    for (entity, mut own) in orders.iter_mut().filter(|(_, own)| !own.is_empty()) {
        if let Some(mut character) = character(&physics, entity) {
            let result = own.give(&mut character).and(character.update(&mut physics));
            faults.note(entity, "Orders", result);
        }
    }
    physics.step();
}

fn character(physics: &PhysicsWorld, entity: Entity) -> Option<gameplay::Character> {
    gameplay::Character::of(physics, physics.body_of(entity)?).ok()
}

pub(crate) fn show_characters(physics: Res<PhysicsWorld>, mut states: Query<(Entity, &mut CharacterState)>) {
    for (entity, mut state) in &mut states {
        state.set_if_neq(character(&physics, entity).map(|own| CharacterState::of(&own, &physics)).unwrap_or_default());
    }
}
