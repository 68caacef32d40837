use crate::persist::DAMAGED;
use crate::{Persist, Result, copied};

/// A set of slots. It lists them in rising order, whatever order they came in, which walks memory forwards.
#[derive(Debug, Default)]
pub struct BitSet {
    words: Vec<u64>,
    count: usize,
}

copied!(BitSet { words, count });

impl Persist for BitSet {
    fn save(&self, bytes: &mut Vec<u8>) {
        let Self { words, count } = self;
        words.save(bytes);
        count.save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        let (words, count) = <(Vec<u64>, usize)>::load(bytes)?;
        let counted: u64 = words.iter().map(|word| u64::from(word.count_ones())).sum();
        if counted == count as u64 { Ok(Self { words, count }) } else { Err(DAMAGED) }
    }
}

impl PartialEq for BitSet {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count && self.is_within(other)
    }
}

impl FromIterator<u32> for BitSet {
    fn from_iter<I: IntoIterator<Item = u32>>(slots: I) -> Self {
        let mut set = Self::default();
        slots.into_iter().for_each(|slot| _ = set.insert(slot));
        set
    }
}

impl BitSet {
    /// Adds a slot, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, slot: u32) -> bool {
        let word = slot as usize / 64;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        let is_new = !self.contains(slot);
        self.words[word] |= 1 << (slot % 64);
        self.count += usize::from(is_new);
        is_new
    }

    /// Takes a slot out, and says whether it was in.
    #[inline]
    pub fn remove(&mut self, slot: u32) -> bool {
        let was_in = self.contains(slot);
        if was_in {
            self.words[slot as usize / 64] &= !(1 << (slot % 64));
            self.count -= 1;
        }
        was_in
    }

    /// Adds a slot or takes it out.
    #[inline]
    pub fn set(&mut self, slot: u32, is_in: bool) {
        let _ = if is_in { self.insert(slot) } else { self.remove(slot) };
    }

    /// Replaces the content by those slots of `source` that pass. No branch hangs on the test.
    #[inline]
    pub fn select(&mut self, source: &Self, passes: impl Fn(u32) -> bool) {
        self.words.clear();
        self.words.extend(
            source
                .words
                .iter()
                .zip((0..).step_by(64))
                .map(|(&word, first)| ones(&[word]).fold(0, |bits, bit| bits | u64::from(passes(first + bit)) << bit)),
        );
        self.count = self.words.iter().map(|word| word.count_ones() as usize).sum();
    }

    /// Whether the slot is in.
    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.words.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    /// Whether every slot is in `other` too.
    pub fn is_within(&self, other: &Self) -> bool {
        self.iter().all(|slot| other.contains(slot))
    }

    /// How many slots are in.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// Takes every slot out.
    #[inline]
    pub fn clear(&mut self) {
        if self.count > 0 {
            self.words.fill(0);
            self.count = 0;
        }
    }

    /// The slots, in rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> + '_ {
        ones(if self.count == 0 { &[] } else { &self.words })
    }

    /// Replaces the content of `list` by the slots.
    pub fn list_into(&self, list: &mut Vec<u32>) {
        list.clear();
        self.iter().for_each(|slot| list.push(slot));
    }

    /// The bits, 64 slots to a word.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }
}

/// The places of the set bits, in rising order.
#[inline]
pub fn ones(words: &[u64]) -> impl Iterator<Item = u32> + '_ {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let mut left = word;
        std::iter::from_fn(move || {
            let bit = (left != 0).then(|| left.trailing_zeros())?;
            left &= left - 1;
            Some(index as u32 * 64 + bit)
        })
    })
}
