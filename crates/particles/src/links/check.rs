//! Checks a plan that was read from a file.

use jostle2d_base::{BitSet, NONE};

use super::{Bundle, Plan};
use crate::system::Particles;

impl Plan {
    pub(crate) fn is_sound(&self, system: &Particles) -> bool {
        let Self {
            is_stale,
            springs,
            spring_links,
            rungs,
            rung_links,
            bundles,
            h: _,
            is_damped: _,
            can_tear: _,
            longest,
        } = self;
        // The spare id comes before those of the points.
        let mut ids = springs.iter().flat_map(|block| &block.ids).chain(rungs.iter().map(|rung| &rung.ids));
        let has_ids = ids.all(|ids| ids.iter().all(|&id| id as usize <= system.points.slots().len()));

        // A stale plan is only asked for its tensions. A link that another lists twice would tear twice.
        let mut seen = BitSet::default();
        let mut links = spring_links.iter().chain(rung_links.iter().flatten().filter(|&&link| link != NONE));
        let has_links = links.all(|&link| {
            (link as usize) < system.links.slots().len()
                && (*is_stale || system.links.is_live(link) && seen.insert(link))
        });

        let follow = |last: u32, &Bundle { start, end, is_taut: _, is_solved_twice: _ }| {
            (start == last && start < end).then_some(end)
        };
        let is_bundled = bundles.iter().try_fold(0, follow).is_some_and(|end| end as usize == rungs.len());
        *longest >= 0.0 && has_ids && has_links && is_bundled && rung_links.len() == rungs.len()
    }
}
