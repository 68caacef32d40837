//! All that a world holds beyond its description, exactly as it is in memory.

use jostle2d_dynamics::internal::{load_equations, save_equations};
use jostle2d_math::{Persist, Result};

use super::{ensure, save_section, take_section};
use crate::World;

/// Raise this with any change to what is cached or to what it means. A test pins the bytes of one cache, as a reminder.
const CACHE_VERSION: u32 = 5;

fn fingerprint() -> (String, u32) {
    (env!("CARGO_PKG_VERSION").to_owned(), CACHE_VERSION)
}

impl World {
    pub(super) fn save_caches(&self, bytes: &mut Vec<u8>) {
        fingerprint().save(bytes);
        self.save_cache(bytes);
        self.space.save_cache(bytes);
        self.bodies.save_cache(bytes);
        self.constraints.save_cache(bytes);
        self.constraints.records.live().for_each(|slot| save_equations(&self.constraints.joints[slot as usize], bytes));
        self.save_particle_caches(bytes);
        save_section(bytes, |bytes| self.solver.save_kept(bytes));
    }

    pub(super) fn load_caches(&mut self, mut bytes: &[u8]) -> Result<()> {
        let bytes = &mut bytes;
        ensure(<(String, u32)>::load(bytes)? == fingerprint())?;
        self.load_cache(bytes)?;
        self.space.load_cache(bytes)?;
        self.bodies.load_cache(bytes)?;
        self.constraints.load_cache(bytes)?;
        for slot in self.constraints.records.live() {
            load_equations(&mut self.constraints.joints[slot as usize], bytes)?;
        }
        self.load_particle_caches(bytes)?;
        let is_taken = self.solver.load_kept(take_section(bytes)?);
        ensure((is_taken || self.is_solver_fresh) && bytes.is_empty())
    }
}
