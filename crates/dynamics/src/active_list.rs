use jostle2d_base::{BitSet, Result, Tracked, append, make_room, persist, require, state};

use crate::Slots;

/// A slot's place in the list of active ones, counted from one, and above that three flags.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    bits: u32,
}

persist!(Entry { bits });

/// The solver had the slot in its last step.
const WAS_SOLVED: u32 = 1 << 31;
/// The slot has been inactive since.
const HAS_LAPSED: u32 = 1 << 30;
const IS_TOUCHED: u32 = 1 << 29;
const PLACE: u32 = IS_TOUCHED - 1;

impl Entry {
    #[inline]
    fn is_active(self) -> bool {
        self.bits & PLACE != 0
    }

    #[inline]
    fn is_solved(self) -> bool {
        self.bits & (WAS_SOLVED | HAS_LAPSED) == WAS_SOLVED
    }

    #[inline]
    fn set_place(&mut self, place: u32) -> u32 {
        let before = self.bits & PLACE;
        self.bits ^= before ^ place;
        before
    }
}

/// Which slots are active. It boils any run of edits down to the lists that a solver is given.
#[derive(Debug, Default)]
pub struct ActiveList {
    entries: Tracked<Entry>,
    active: Tracked<u32>,
    touched: Vec<u32>,
    /// The added slots, and then the changed ones.
    news: Vec<u32>,
    added: usize,
    removed: Vec<u32>,
}

state!(ActiveList { entries, active, touched, ..news, added, removed });

impl ActiveList {
    /// Makes a slot active or inactive.
    #[inline]
    pub fn set_active(&mut self, slot: u32, is_active: bool) {
        if is_active == self.is_active(slot) {
            return;
        }
        if is_active {
            self.entries.grow_with(slot as usize + 1, Entry::default);
            self.active.push(slot);
            self.entries[slot as usize].set_place(self.active.len() as u32);
        } else {
            let entry = &mut self.entries[slot as usize];
            let place = entry.set_place(0);
            entry.bits |= HAS_LAPSED;
            self.active.swap_remove(place as usize - 1);
            if let Some(&moved) = self.active.get(place as usize - 1) {
                self.entries[moved as usize].set_place(place);
            }
        }
        self.touch(slot);
    }

    /// Starts over with these slots active, as they were in the solver's last step.
    pub fn resume(&mut self, solved: impl Iterator<Item = u32>) {
        self.settle();
        while let Some(slot) = self.active.pop() {
            self.entries[slot as usize] = Entry::default();
        }
        solved.for_each(|slot| self.set_active(slot, true));
        self.settle();
    }

    /// Notes that a slot has new data.
    #[inline]
    pub fn touch(&mut self, slot: u32) {
        if self.entries.get(slot as usize).is_some_and(|entry| entry.bits & IS_TOUCHED == 0) {
            self.entries[slot as usize].bits |= IS_TOUCHED;
            append(&mut self.touched, slot);
        }
    }

    /// Has the solver forget a slot and take it up anew.
    pub fn restart(&mut self, slot: u32) {
        if self.is_active(slot) {
            self.entries[slot as usize].bits |= HAS_LAPSED;
            self.touch(slot);
        }
    }

    /// Whether the slot is active.
    #[inline]
    pub fn is_active(&self, slot: u32) -> bool {
        self.entries.get(slot as usize).is_some_and(|entry| entry.is_active())
    }

    /// Where a slot is among the [active](ActiveList::active) ones. One that leaves is replaced by the last.
    #[inline]
    pub fn place_of(&self, slot: u32) -> Option<usize> {
        ((self.entries.get(slot as usize)?.bits & PLACE) as usize).checked_sub(1)
    }

    /// Whether the solver can report on what is in the slot.
    #[inline]
    pub fn is_solved(&self, slot: u32) -> bool {
        self.entries.get(slot as usize).is_some_and(|entry| entry.is_solved())
    }

    /// The active slots.
    #[inline]
    pub fn active(&self) -> &[u32] {
        &self.active
    }

    /// Draws up the lists of changes. The solver must be run next.
    pub fn settle(&mut self) {
        self.removed.clear();
        self.news.clear();
        make_room(&mut self.news, self.touched.len());
        // The changed slots stay behind in `touched`.
        self.touched.retain(|&slot| {
            let entry = &mut self.entries[slot as usize];
            let before = *entry;
            entry.bits = entry.bits & PLACE | if entry.is_active() { WAS_SOLVED } else { 0 };
            if !before.is_solved() {
                self.removed.extend((before.bits & WAS_SOLVED != 0).then_some(slot));
                self.news.extend(before.is_active().then_some(slot));
            }
            before.is_solved()
        });
        self.added = self.news.len();
        self.news.append(&mut self.touched);
    }

    /// Checks an active list that was read from a file, for a list of so many slots. Returns the active ones.
    pub fn check(&self, slots: usize) -> Result<BitSet> {
        let Self { entries, active, touched, news: _, added: _, removed: _ } = self;
        let bits = |slot: u32| entries.get(slot as usize).map_or(0, |entry| entry.bits);
        let count = |flags: u32| entries.iter().filter(|entry| entry.bits & flags != 0).count();
        let is_listed = entries.len() <= slots
            && active.len() == count(PLACE)
            && (1..).zip(active.iter()).all(|(place, &slot)| bits(slot) & PLACE == place);
        require(is_listed, "an active list", "must list its active slots")?;
        let is_as_solved = |entry: &Entry| entry.bits & !PLACE == if entry.is_active() { WAS_SOLVED } else { 0 };
        let knows_changes = touched.iter().all(|&slot| bits(slot) & IS_TOUCHED != 0)
            && [touched.iter().copied().collect::<BitSet>().count(), count(IS_TOUCHED)] == [touched.len(); 2]
            && entries.iter().all(|entry| entry.bits & IS_TOUCHED != 0 || is_as_solved(entry))
            && entries.iter().all(|entry| entry.is_active() || !entry.is_solved());
        require(knows_changes, "an active list", "must list its changes")?;
        Ok(active.iter().copied().collect())
    }

    /// The view of `all` that a solver is given.
    pub fn slots<'a, T>(&'a self, all: &'a [T]) -> Slots<'a, T> {
        let (added, changed) = self.news.split_at(self.added);
        Slots { all, active: &self.active, removed: &self.removed, added, changed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_between_steps_boil_down_to_their_net_effect() {
        let mut active_list = ActiveList::default();
        (0..4).for_each(|slot| active_list.set_active(slot, true));
        active_list.settle();
        for (slot, is_active) in [(0, false), (1, false), (1, true), (4, true), (4, false), (5, true)] {
            active_list.set_active(slot, is_active);
        }
        [0, 2, 2, 5].into_iter().for_each(|slot| active_list.touch(slot));
        active_list.settle();
        let slots = active_list.slots::<()>(&[]);
        assert_eq!((slots.removed, slots.added, slots.changed), (&[0, 1][..], &[1, 5][..], &[2][..]));
    }
}
