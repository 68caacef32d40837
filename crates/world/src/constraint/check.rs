//! Checks the cache of constraints that was read from a file.

use jostle2d_base::{Result, is_finite, require};

use super::Constraints;

impl Constraints {
    pub(crate) fn check(&self) -> Result<()> {
        // The joints' equations are checked as they are read.
        let Self { records, active_list, driven, breakable, renewed, windings, blows, joints: _, cables: _ } = self;
        let active = active_list.check(records.slots().len())?;
        let are_listed = active.iter().all(|slot| records.is_live(slot))
            && [driven, breakable, renewed].iter().all(|set| set.is_within(&active))
            && windings.entries().iter().all(|([slot, _], winding)| records.is_live(*slot) && winding.is_sound());
        require(are_listed, "a listed joint", "must exist")?;
        require(is_finite(blows), "an impact's impulses", "must be finite")
    }
}
