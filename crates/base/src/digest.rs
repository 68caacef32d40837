//! A hash of values as they are saved, and so the same on every platform.

use crate::{Persist, Real};

/// Words that are mixed side by side, so that no multiplication waits for the last.
const LANES: usize = 4;

/// In bytes: what is gathered before it is mixed in. It stays in the fastest cache.
const BATCH: usize = 4096;

/// Takes in values one after the other. It tells accidents apart, and is no defence against a forger.
#[derive(Debug)]
pub struct Digest {
    lanes: [u64; LANES],
    pending: Vec<u8>,
}

impl Default for Digest {
    fn default() -> Self {
        Self { lanes: [1; LANES], pending: Vec::with_capacity(2 * BATCH) }
    }
}

/// A multiplication by 2⁶⁴ over the golden ratio, and a fold of the high half. Neither loses a bit.
#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

impl Digest {
    /// Takes in a value.
    #[inline]
    pub fn add(&mut self, value: &impl Persist) {
        self.add_with(|bytes| value.save(bytes));
    }

    /// Takes in numbers. It is faster than [`Digest::add`], which appends them one by one.
    #[inline]
    pub fn add_floats<const N: usize>(&mut self, floats: [Real; N]) {
        self.add_with(|bytes| bytes.extend_from_slice(floats.map(Real::to_le_bytes).as_flattened()));
    }

    /// Takes in a name, or the lack of one.
    #[inline]
    pub fn add_name(&mut self, name: Option<&str>) {
        self.add(&name.map(str::len));
        name.into_iter().for_each(|name| self.add_with(|bytes| bytes.extend_from_slice(name.as_bytes())));
    }

    /// Takes in the bytes that `save` appends.
    #[inline]
    pub fn add_with(&mut self, save: impl FnOnce(&mut Vec<u8>)) {
        save(&mut self.pending);
        if self.pending.len() >= BATCH {
            self.mix_in();
        }
    }

    fn mix_in(&mut self) {
        let rows = self.pending.as_chunks::<8>().0.as_chunks::<LANES>().0;
        // A flipped top bit comes through one mixing as just two, which the next word could undo.
        let mix_row = |lanes: [u64; LANES], row: &[[u8; 8]; LANES]| {
            std::array::from_fn(|lane| mix(mix(lanes[lane], u64::from_le_bytes(row[lane])), 0))
        };
        self.lanes = rows.iter().fold(self.lanes, mix_row);
        self.pending.drain(..size_of_val(rows));
    }

    /// The hash of all that it has taken in.
    pub fn finish(mut self) -> u64 {
        // The mark tells the padding from zeros that were taken in.
        self.pending.push(1);
        self.pending.resize(self.pending.len().next_multiple_of(8 * LANES), 0);
        self.mix_in();
        self.lanes.into_iter().fold(0, mix)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn any_length_and_any_few_flipped_signs_give_another_hash() {
        let hash = |length: usize, flipped: &[usize]| {
            let mut digest = Digest::default();
            (0..length).for_each(|index| digest.add(&if flipped.contains(&index) { -0.0f32 } else { 0.0 }));
            digest.finish()
        };
        let mut seen = HashSet::new();
        assert!((0..1100).all(|length| seen.insert(hash(length, &[]))));
        for (first, second) in (0..24).flat_map(|first| (0..=first).map(move |second| (first, second))) {
            assert!(seen.insert(hash(24, &[first, second])));
            assert!((first + 1..24).all(|third| first == second || seen.insert(hash(24, &[first, second, third]))));
        }
    }
}
