use jostle2d_math::internal::{NONE, Tracked};
use jostle2d_math::{persist, state};

use crate::Slots;

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// The place in `active`.
    index: u32,
    /// The solver had this slot in its last step.
    was_solved: bool,
    /// The slot has been inactive since.
    has_lapsed: bool,
    is_touched: bool,
}

persist!(Entry { index, was_solved, has_lapsed, is_touched });

/// Which slots are active. It boils any run of edits down to the lists that a solver is given.
#[derive(Debug, Default)]
pub struct Roster {
    entries: Tracked<Entry>,
    active: Vec<u32>,
    touched: Vec<u32>,
    removed: Vec<u32>,
    added: Vec<u32>,
    changed: Vec<u32>,
}

state!(Roster { entries, active, touched, ..removed, added, changed });

impl Roster {
    /// Makes a slot active or inactive.
    #[inline]
    pub fn set_active(&mut self, slot: u32, is_active: bool) {
        if is_active == self.is_active(slot) {
            return;
        }
        if is_active {
            let blank = Entry { index: NONE, was_solved: false, has_lapsed: false, is_touched: false };
            self.entries.grow_with(slot as usize + 1, || blank);
            self.entries[slot as usize].index = self.active.len() as u32;
            self.active.push(slot);
        } else {
            let entry = &mut self.entries[slot as usize];
            let index = std::mem::replace(&mut entry.index, NONE);
            entry.has_lapsed = true;
            self.active.swap_remove(index as usize);
            if let Some(&moved) = self.active.get(index as usize) {
                self.entries[moved as usize].index = index;
            }
        }
        self.touch(slot);
    }

    /// Notes that a slot has new data.
    #[inline]
    pub fn touch(&mut self, slot: u32) {
        if self.entries.get(slot as usize).is_some_and(|entry| !entry.is_touched) {
            self.entries[slot as usize].is_touched = true;
            self.touched.push(slot);
        }
    }

    /// Has the solver forget a slot and take it up anew.
    pub fn restart(&mut self, slot: u32) {
        if self.is_active(slot) {
            self.entries[slot as usize].has_lapsed = true;
            self.touch(slot);
        }
    }

    /// Whether the slot is active.
    #[inline]
    pub fn is_active(&self, slot: u32) -> bool {
        self.entries.get(slot as usize).is_some_and(|entry| entry.index != NONE)
    }

    /// Whether the solver can report on what is in the slot.
    #[inline]
    pub fn is_solved(&self, slot: u32) -> bool {
        self.entries.get(slot as usize).is_some_and(|entry| entry.was_solved && !entry.has_lapsed)
    }

    /// The active slots.
    #[inline]
    pub fn active(&self) -> &[u32] {
        &self.active
    }

    /// Draws up the lists of changes. The solver must be run next.
    pub fn settle(&mut self) {
        self.removed.clear();
        self.added.clear();
        self.changed.clear();
        for slot in self.touched.drain(..) {
            let entry = &mut self.entries[slot as usize];
            let is_active = entry.index != NONE;
            if entry.was_solved && !entry.has_lapsed {
                self.changed.push(slot);
            } else {
                self.removed.extend(entry.was_solved.then_some(slot));
                self.added.extend(is_active.then_some(slot));
            }
            *entry = Entry { was_solved: is_active, has_lapsed: false, is_touched: false, ..*entry };
        }
    }

    /// The view of `all` that a solver is given.
    pub fn slots<'a, T>(&'a self, all: &'a [T]) -> Slots<'a, T> {
        Slots { all, active: &self.active, removed: &self.removed, added: &self.added, changed: &self.changed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_between_steps_boil_down_to_their_net_effect() {
        let mut roster = Roster::default();
        (0..4).for_each(|slot| roster.set_active(slot, true));
        roster.settle();
        for (slot, is_active) in [(0, false), (1, false), (1, true), (4, true), (4, false), (5, true)] {
            roster.set_active(slot, is_active);
        }
        [0, 2, 2, 5].into_iter().for_each(|slot| roster.touch(slot));
        roster.settle();
        let slots = roster.slots::<()>(&[]);
        assert_eq!((slots.removed, slots.added, slots.changed), (&[0, 1][..], &[1, 5][..], &[2][..]));
    }
}
