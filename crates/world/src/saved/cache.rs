//! All that a world holds beyond its description, exactly as it is in memory.

use jostle2d_base::{Persist, Result, require};

use super::description::Moment;
use super::{ensure, save_section, take_section};
use crate::World;

/// Raise this with any change to what is cached or to what it means. A test pins the bytes of one cache, as a reminder.
const CACHE_VERSION: u32 = 11;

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
        self.constraints.records.live().for_each(|slot| self.constraints.joints[slot as usize].save_equations(bytes));
        self.save_particle_caches(bytes);
        save_section(bytes, |bytes| {
            if !self.is_solver_fresh {
                self.solver.save_kept(bytes);
            }
        });
    }

    /// This world, which was made from the `description`, with the file's cache if that holds.
    pub(super) fn with_cache(&self, description: &[u8], cache: &[u8], moment: &Moment) -> Result<Self> {
        let bytes = &mut &*cache;
        require(<(String, u32)>::load(bytes)? == fingerprint(), "a cache", "must be of this release")?;
        let mut exact = self.clone();
        exact.events.clone_from(&moment.events);
        exact.load_caches(bytes)?;
        exact.check_caches(self, Some(description))?;
        exact.bodies.list_poses();
        Ok(exact)
    }

    fn load_caches(&mut self, bytes: &mut &[u8]) -> Result<()> {
        self.load_cache(bytes)?;
        self.space.load_cache(bytes)?;
        self.bodies.load_cache(bytes)?;
        self.constraints.load_cache(bytes)?;
        for slot in self.constraints.records.live() {
            self.constraints.joints[slot as usize].load_equations(bytes)?;
        }
        self.load_particle_caches(bytes)?;
        let kept = take_section(bytes)?;
        // A fresh solver forgets what it knew, and has no last step to check that against.
        require(self.is_solver_fresh || self.solver.load_kept(kept), "the solver", "must take its cache")?;
        ensure(bytes.is_empty())
    }
}
