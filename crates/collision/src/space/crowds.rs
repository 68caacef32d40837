//! Keeps thousands of bodies on one spot from having millions of contacts.
//!
//! A piece that lies deep in a dozen others of its own size has enough to push it out. It takes on more as it leaves those.

use jostle2d_base::NONE;
use jostle2d_math::{Real, max};

use super::Space;

/// Twice as many as can touch a disc from outside.
const CROWD: u8 = 12;

/// As a multiple of the graze margin: well past what any load presses in.
const DEEP: Real = 4.0;

/// A smaller piece does not crowd a larger one: a plank may be in a hail of sand.
const LIKE_SIZE: Real = 4.0;

impl Space {
    #[inline]
    fn is_crowded(&self, proxy: u32) -> bool {
        self.bounds[proxy as usize].crowd >= CROWD
    }

    /// Whether a pair can have no new contact, however it lies.
    #[inline]
    pub(super) fn are_crowded(&self, [a, b]: [u32; 2]) -> bool {
        self.is_crowded(a) && self.is_crowded(b)
    }

    /// Notes the gap of a pair's contact, and says whether the pair may have one.
    #[inline]
    pub(super) fn make_room(&mut self, slot: u32, gap: Real) -> bool {
        let pair = &self.pairs[slot];
        if gap > -DEEP * self.tolerances.graze && !pair.is_crowding {
            return true;
        }
        let (proxies, is_new) = (pair.proxies, pair.tag == NONE);
        let [a, b] = proxies.map(|proxy| &self.bounds[proxy as usize]);
        let [size_a, size_b] = [a, b].map(|bounds| bounds.padded.size().sum());
        let is_crowding = self.tolerances.graze > 0.0
            && a.mobility.min(b.mobility).is_pushed()
            && max(size_a / size_b, size_b / size_a) < LIKE_SIZE
            && proxies.iter().all(|&proxy| gap < -0.25 * self.proxies[proxy].piece.inner_radius());
        if is_new && (self.are_crowded(proxies) || (is_crowding && proxies.iter().any(|&proxy| self.is_crowded(proxy))))
        {
            return false;
        }
        self.set_crowding(slot, is_crowding);
        true
    }

    #[inline]
    pub(super) fn set_crowding(&mut self, slot: u32, is_crowding: bool) {
        if self.pairs[slot].is_crowding != is_crowding {
            self.pairs[slot].is_crowding = is_crowding;
            for proxy in self.pairs[slot].proxies {
                let crowd = &mut self.bounds[proxy as usize].crowd;
                *crowd = crowd.saturating_add_signed(if is_crowding { 1 } else { -1 });
            }
        }
    }
}
