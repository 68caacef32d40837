//! The order of the description's parts, and the world's own values. All but the [additions](super::additions) is format version 1.

use jostle2d_base::{FlatMap, Persist, Result, persist, persist_flags};
use jostle2d_dynamics::Motion;
use jostle2d_math::Real;
use jostle2d_parallel::Executor;

use super::{Loader, ensure, save_section, take_section};
use crate::builder::Settings;
use crate::clock::Clock;
use crate::events::EventQueue;
use crate::material_table::MaterialTable;
use crate::{EventKinds, World};

persist! { Settings {
    gravity, has_gravity, time_scale, dt, units_per_meter, max_steps, max_speed, max_angular_speed, allows_sleep,
    sleep_speed, sleep_time, impact_speed
} }
persist!(Clock { steps, time, backlog, interpolates });
persist!(EventQueue { kinds, list, offered });
persist_flags!(EventKinds);

/// What the description says of the moment of saving. It is applied once the contacts have been found again.
pub(super) struct Moment {
    /// By slot, of each body that can move: whether it is asleep, for how long it has been at rest, and its last motion.
    pub(super) bodies: Vec<(u32, (bool, Real, Motion))>,
    /// The pairs of shapes that have had a begin and no end, and whether the first is a sensor.
    pub(super) open: FlatMap<[u32; 2], bool>,
    pub(super) events: EventQueue,
}

impl World {
    pub(super) fn save_description(&self, bytes: &mut Vec<u8>) {
        (self.settings, self.clock, self.events.clone()).save(bytes);
        self.solver.label().to_owned().save(bytes);
        save_section(bytes, |bytes| self.solver.save_settings(bytes));
        self.materials.save(bytes);
        self.save_bodies(bytes);
        self.save_constraints(bytes);
        save_section(bytes, |bytes| self.save_particles(bytes));
        self.open_pairs().save(bytes);
        self.save_additions(bytes);
    }

    /// The world, with every body awake and no contacts.
    pub(super) fn load_description(mut bytes: &[u8], loader: &Loader, file_size: usize) -> Result<(Self, Moment)> {
        let bytes = &mut bytes;
        let (settings, clock, events) = <(Settings, Clock, EventQueue)>::load(bytes)?;
        let is_timely = clock.steps < u64::MAX / 2 && clock.time.is_finite();
        ensure(is_timely && (0.0..1e18).contains(&clock.backlog) && events.offered <= events.list.len())?;
        let solver = loader.load_solver(&String::load(bytes)?, take_section(bytes)?)?;
        let mut world = Self::new(settings.checked()?, solver, Executor::serial(), events.kinds);
        (world.clock, world.materials) = (clock, MaterialTable::load(bytes)?);
        let bodies = world.load_bodies(bytes, file_size)?;
        world.load_constraints(bytes, loader)?;
        world.load_particles(take_section(bytes)?)?;
        let open = FlatMap::<[u32; 2], bool>::load(bytes)?;
        world.load_additions(bytes, loader, &bodies)?;
        ensure(bytes.is_empty() && open.keys_from([0; 2]).flatten().all(|shape| world.shapes.is_live(shape)))?;
        Ok((world, Moment { bodies, open, events }))
    }
}
