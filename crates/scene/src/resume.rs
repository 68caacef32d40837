//! Goes on with a scene from a world that was saved part of the way through it.

use std::collections::HashMap;

use jostle2d_base::BodyId;
use jostle2d_gameplay::Character;
use jostle2d_world::{BodyRef, World};

use crate::format::Document;
use crate::script::{Cue, Stage};

/// Stands for a body that the scene has added and removed again.
const GONE: BodyId = BodyId::from_bits(u64::MAX);

impl Stage {
    /// This stage, which must be at the start, as it would be after the `past` cues with `world` in it. `None` if that
    /// world did not come from this scene.
    pub(crate) fn resumed(mut self, world: World, document: &Document, past: &[Cue]) -> Option<Self> {
        let ids: HashMap<_, _> = world.bodies().map(|body| (body.user_data(), body.id())).collect();
        // Performed without stepping, the cues show which bodies there should be, and which forces are held.
        past.iter().try_for_each(|cue| self.perform(document, cue)).ok()?;
        self.held.iter_mut().for_each(|held| held.left -= (world.steps() - document.actions[held.action].step) as f64);
        for (number, id) in (0..).zip(&mut self.bodies) {
            let saved = ids.get(&number).copied();
            let is_same = match (self.world.body(*id), saved.and_then(|id| world.body(id))) {
                // A character may have crouched.
                (Some(expected), Some(found)) => {
                    Character::of(&world, found.id()).is_ok() || have_same_outlines(expected, found)
                }
                (expected, found) => expected.is_none() && found.is_none(),
            };
            *id = is_same.then_some(saved.unwrap_or(GONE))?;
        }
        let is_same = world.body_count() == self.world.body_count()
            && (world.dt(), world.units_per_meter()) == (self.world.dt(), self.world.units_per_meter())
            && world
                .constraints()
                .all(|joint| self.world.constraint(joint.id()).is_some_and(|own| own.kind() == joint.kind()));
        is_same.then_some(Self { world, ..self })
    }
}

fn have_same_outlines(a: BodyRef<'_>, b: BodyRef<'_>) -> bool {
    a.shapes().map(|shape| shape.geometry()).eq(b.shapes().map(|shape| shape.geometry()))
}
