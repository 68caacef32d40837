//! Checks a load path that was read from a file.

use jostle2d_base::{Result, require};
use jostle2d_dynamics::{Link, Problem};

use super::LoadPath;
use crate::link_set::LinkSet;
use crate::record::{FRICTION, Record};

impl LoadPath {
    pub(crate) fn check(&self, next: &Problem<'_>) -> Result<()> {
        let Self { records, taken, step, search, released: _, whole: _, refused: _ } = self;
        let solved = LinkSet { joints: next.joints.last_solved(), contacts: next.contacts.last_solved() };
        let is_sound = |&Record { link, ref rows, slackness: _, need: _, last_need: _, flywheels: _ }: &Record| {
            // An edit may change how many rows a joint has, so those are never counted on.
            let has_rows = matches!(link, Link::Joint(_)) || rows.len() == FRICTION + 1;
            solved.contains(link) && taken.contains(link) && has_rows
        };
        let are_recorded = records.is_sorted_by(|a, b| a.link < b.link)
            && records.iter().all(is_sound)
            && records.len() == taken.joints.count() + taken.contacts.count();
        require(are_recorded && *step < u64::MAX / 2, "the load path", "must be links of the last step")?;
        let are_excused = search.excused.is_sorted_by(|a, b| a.0 < b.0)
            && search.excused.iter().all(|&(link, steps)| solved.contains(link) && steps < u8::MAX);
        require(are_excused, "the excused links", "must be those of the last step")
    }
}
