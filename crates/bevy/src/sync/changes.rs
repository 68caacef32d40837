//! Finds changed components. Bevy's own filter would also find all that the plugin has written itself, one entity at a time.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::ArchetypeFilter;

/// Ticks that are compared at once.
const CHUNK: usize = 64;

/// Asking whether an entity is disabled lets those in that are.
pub(super) type Changes<'w, 's, C, F = ()> = Query<'w, 's, (Entity, Ref<'static, C>, Has<Disabled>), F>;

/// The entities whose component has changed since the system last ran, at other than the plugin's `own` tick.
pub(super) fn each_changed<C: Component, F: ArchetypeFilter>(
    query: &Changes<'_, '_, C, F>,
    own: Option<Tick>,
    mut found: impl FnMut(Entity),
) {
    // Only a game's own sparse components for disabling entities can split the tables up.
    let Ok(tables) = query.contiguous_iter() else {
        let changed =
            query.iter().filter(|(_, component, _)| component.is_changed() && Some(component.last_changed()) != own);
        return changed.for_each(|(entity, ..)| found(entity));
    };
    for (entities, components, _) in tables {
        let (last, now) = (components.last_run_tick(), components.this_run_tick());
        let (span, own) = (now.get().wrapping_sub(last.get()), own.unwrap_or(last));
        let is_edit = |tick: &Tick| (now.get().wrapping_sub(tick.get()) < span) & (*tick != own);
        for (entities, ticks) in entities.chunks(CHUNK).zip(components.changed_ticks_slice().chunks(CHUNK)) {
            if ticks.iter().fold(false, |is_any, tick| is_any | is_edit(tick)) {
                entities.iter().zip(ticks).filter(|(_, tick)| is_edit(tick)).for_each(|(&entity, _)| found(entity));
            }
        }
    }
}
