//! Which proxies are paired. The standard set leaves a mark for each removal, and under steady churn stops now and
//! then to allocate or rehash. This one closes its holes at once.

use jostle2d_math::internal::Tracked;
use jostle2d_math::state;

/// No pair has two equal proxies.
const VACANT: u64 = 0;

/// An open-addressed set, at most half full.
#[derive(Debug)]
pub(super) struct PairSet {
    keys: Tracked<u64>,
    count: usize,
}

state!(PairSet { keys, count });

impl Default for PairSet {
    fn default() -> Self {
        Self { keys: vec![VACANT; 16].into(), count: 0 }
    }
}

#[inline]
fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

impl PairSet {
    /// Fibonacci hashing: the top bits of the product with 2⁶⁴ over the golden ratio.
    #[inline]
    fn home(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.keys.len().trailing_zeros())) as usize
    }

    /// Where the key is, or the vacancy where it would go.
    #[inline]
    fn find(&self, key: u64) -> usize {
        let mut index = self.home(key);
        while self.keys[index] != key && self.keys[index] != VACANT {
            index = (index + 1) & (self.keys.len() - 1);
        }
        index
    }

    #[inline]
    pub(super) fn contains(&self, proxies: [u32; 2]) -> bool {
        self.keys[self.find(key(proxies))] != VACANT
    }

    /// The pair must be new.
    pub(super) fn insert(&mut self, proxies: [u32; 2]) {
        self.count += 1;
        if 2 * self.count > self.keys.len() {
            let larger = vec![VACANT; 2 * self.keys.len()];
            std::mem::replace(&mut self.keys, larger.into())
                .iter()
                .copied()
                .filter(|&key| key != VACANT)
                .for_each(|key| self.put(key));
        }
        self.put(key(proxies));
    }

    fn put(&mut self, key: u64) {
        let index = self.find(key);
        self.keys[index] = key;
    }

    /// The pair must be there.
    pub(super) fn remove(&mut self, proxies: [u32; 2]) {
        self.count -= 1;
        let (mask, mut hole) = (self.keys.len() - 1, self.find(key(proxies)));
        let mut index = (hole + 1) & mask;
        while self.keys[index] != VACANT {
            // A key may move back into the hole unless that would put it before its home.
            if index.wrapping_sub(self.home(self.keys[index])) & mask >= index.wrapping_sub(hole) & mask {
                (self.keys[hole], hole) = (self.keys[index], index);
            }
            index = (index + 1) & mask;
        }
        self.keys[hole] = VACANT;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_set() {
        let (mut random, mut ours, mut theirs) =
            (fastrand::Rng::with_seed(2), PairSet::default(), std::collections::BTreeSet::new());
        for _ in 0..50_000 {
            let (a, b) = (random.u32(..30), random.u32(30..60));
            assert_eq!(ours.contains([b, a]), theirs.contains(&[a, b]));
            if theirs.insert([a, b]) {
                ours.insert([a, b]);
            } else {
                theirs.remove(&[a, b]);
                ours.remove([b, a]);
            }
        }
    }
}
