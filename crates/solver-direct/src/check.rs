//! Checks a cache that was read from a file.

use jostle2d_base::{BitSet, Result, positive, require};
use jostle2d_dynamics::{Problem, Slots, Solver};

use crate::Cache;

impl Cache {
    /// Also has the wrapped solver check its own, against its share of the problem.
    pub(crate) fn check(&self, inner: &impl Solver, next: &Problem<'_>) -> Result<()> {
        let Self { path, handover, dt, stats: _, crowding: _, systems: _, retaken: _, overloads: _, islands: _ } = self;
        positive("step", *dt)?;
        path.check(next)?;
        let [contacts, joints] = handover.withheld();
        let are_taken = contacts.is_within(&path.taken.contacts) && joints.is_within(&path.taken.joints);
        require(are_taken, "a withheld link", "must be on the load path")?;

        let (mut rest, lists) = (*next, [without(&next.contacts, contacts), without(&next.joints, joints)]);
        let Problem { contacts, joints, .. } = &mut rest;
        [contacts.active, contacts.removed, contacts.added, contacts.changed] = lists[0].each_ref().map(Vec::as_slice);
        [joints.active, joints.removed, joints.added, joints.changed] = lists[1].each_ref().map(Vec::as_slice);
        inner.check_cache(&rest)
    }
}

fn without<T>(slots: &Slots<'_, T>, withheld: &BitSet) -> [Vec<u32>; 4] {
    [slots.active, slots.removed, slots.added, slots.changed]
        .map(|list| list.iter().copied().filter(|&slot| !withheld.contains(slot)).collect())
}
