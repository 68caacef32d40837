//! Systems in a saved world. The description is fixed since format version 1, and its additions since version 2.

use jostle2d_base::{Arena, Persist, Result, is_numeric};
use jostle2d_particles::Particles;
use jostle2d_particles::internal::{check_cache, load_additions, load_description, save_additions, save_description};

use crate::World;
use crate::saved::ensure;

impl World {
    /// It writes nothing for a world that has never had particles, which then opens without the feature too.
    pub(crate) fn save_particles(&self, bytes: &mut Vec<u8>) {
        let systems = &self.particles;
        if !systems.all.is_empty() {
            systems.ids.save_with(bytes, |slot, bytes| save_description(&systems.all[slot as usize], bytes));
            systems.partners.save(bytes);
            systems.live().for_each(|(_, system)| save_additions(system, bytes));
            systems.meetings.save(bytes);
        }
    }

    pub(crate) fn load_particles(&mut self, mut bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let (systems, bodies) = (&mut self.particles, &self.bodies);
        systems.ids = Arena::load_with(&mut bytes, |bytes| {
            let system = bytes.map_or_else(|| Ok(Particles::default()), load_description)?;
            systems.all.push(&system);
            systems.trends.push(Default::default());
            ensure(system.attachments().all(|held| bodies.find(held.body).is_ok()))
        })?;
        systems.partners = Persist::load(&mut bytes)?;
        // Version 1 ends here.
        if !bytes.is_empty() {
            systems.ids.live().try_for_each(|slot| load_additions(&mut systems.all[slot as usize], &mut bytes))?;
            systems.meetings = Persist::load(&mut bytes)?;
            ensure(systems.meetings.is_sorted_by(|a, b| a.key() < b.key()))?;
        }
        let exists = |&[body, system]: &[u32; 2]| bodies.records.is_live(body) && systems.ids.is_live(system);
        ensure(bytes.is_empty() && systems.partners.is_sorted() && systems.partners.iter().all(exists))
    }

    pub(crate) fn save_particle_caches(&self, bytes: &mut Vec<u8>) {
        self.particles.trends.iter().for_each(|trend| trend.save(bytes));
        self.particles.live().for_each(|(_, system)| system.save_cache(bytes));
    }

    pub(crate) fn load_particle_caches(&mut self, bytes: &mut &[u8]) -> Result<()> {
        let systems = &mut self.particles;
        systems.trends.iter_mut().try_for_each(|trend| Persist::load(bytes).map(|loaded| *trend = loaded))?;
        systems.ids.live().try_for_each(|slot| systems.all[slot as usize].load_cache(bytes))
    }

    pub(crate) fn check_particle_caches(&self, described: &Self) -> Result<()> {
        ensure(is_numeric(&self.particles.trends))?;
        self.particles
            .live()
            .try_for_each(|(slot, system)| check_cache(system, &described.particles.all[slot as usize]))
    }
}
