//! Bad components, in the log.

use std::collections::HashMap;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use jostle2d::Error;

/// By entity and component. One that was refused is tried again whenever something near it changes, and is logged only once.
#[derive(Resource, Debug, Default)]
pub(crate) struct Logged(HashMap<Entity, HashMap<&'static str, Error>>);

#[derive(SystemParam)]
pub(crate) struct Faults<'w, 's> {
    logged: ResMut<'w, Logged>,
    names: Query<'w, 's, NameOrEntity, Allow<Disabled>>,
}

impl Faults<'_, '_> {
    /// Gives what a component came to, or else logs why it was refused.
    pub(crate) fn note<T>(
        &mut self,
        entity: Entity,
        component: &'static str,
        result: jostle2d::Result<T>,
    ) -> Option<T> {
        match &result {
            Ok(_) => _ = self.logged.0.get_mut(&entity).map(|own| own.remove(component)),
            Err(error) => {
                if self.logged.0.entry(entity).or_default().insert(component, error.clone()).as_ref() != Some(error) {
                    let name = self.names.get(entity).ok().and_then(|own| own.name);
                    let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
                    log::error!("the {component} of entity {entity}{name} is refused: {error}");
                }
            }
        }
        result.ok()
    }

    pub(crate) fn forget(&mut self, entity: Entity) {
        self.logged.0.remove(&entity);
    }
}
