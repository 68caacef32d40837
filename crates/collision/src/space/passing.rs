//! The contacts that are let pass: by one-way pieces, and by the caller's veto.

use jostle2d_base::NONE;
use jostle2d_geometry::internal::Manifold;
use jostle2d_math::{Pose, Real, Vector};

use super::Space;
use crate::rules::Traits;

/// The cosine of 61°: a one-way slope of up to 60° still carries.
const STEEPEST: Real = 0.485;

/// As a multiple of the graze margin: what has cleared a one-way piece all but this much is lifted onto it.
const NEARLY_CLEAR: Real = 2.0;

impl Space {
    /// Whether the one-way pieces of a pair, if any, block this contact. `view` places the second frame in the first,
    /// and `slack` is how deep a new contact may be for having come in fast.
    pub(super) fn blocks(&self, proxies: [u32; 2], manifold: &Manifold, view: &Pose, slack: Real) -> bool {
        let normal = if manifold.flipped { view.rotation * -manifold.normal } else { manifold.normal };
        let is_clear = manifold.gap() > -(NEARLY_CLEAR * self.tolerances.graze + slack);
        let outward = [normal, view.rotation.inverse() * -normal];
        (0..2).all(|side| {
            !self.bounds[proxies[side] as usize].traits.contains(Traits::ONE_WAY)
                || (is_clear && self.blocks_along(proxies[side], outward[side]))
        }) && !self.is_dropping(proxies)
    }

    /// Whether a piece pushes along this normal of its frame.
    pub(super) fn blocks_along(&self, proxy: u32, normal: Vector) -> bool {
        !self.bounds[proxy as usize].traits.contains(Traits::ONE_WAY)
            || self.quirks[proxy].blocked_side.dot(&normal) > STEEPEST
    }

    pub(super) fn is_dropping(&self, proxies: [u32; 2]) -> bool {
        let [a, b] = proxies.map(|proxy| self.bounds[proxy as usize].traits);
        [(a, b), (b, a)].iter().any(|(own, other)| own.contains(Traits::DROPS) && other.contains(Traits::ONE_WAY))
    }

    /// The awake pairs of hooked pieces, from the `first` awake one on.
    pub fn list_hooked(&self, first: usize, pairs: &mut Vec<u32>) {
        pairs.extend(self.hooked.iter().filter(|&pair| self.pairs[pair].awake_index as usize >= first));
    }

    /// Whether one of a pair's pieces is hooked.
    pub fn is_hooked(&self, pair: u32) -> bool {
        self.pairs[pair].traits.contains(Traits::HOOKED)
    }

    /// The tag of a pair's contact, if it has one.
    pub fn tag(&self, pair: u32) -> Option<u32> {
        Some(self.pairs[pair].tag).filter(|&tag| tag != NONE)
    }

    /// Keeps an awake pair from having a contact, or lets it again. Returns the tag of the contact that this ends.
    pub fn set_vetoed(&mut self, slot: u32, is_vetoed: bool) -> Option<u32> {
        let pair = &mut self.pairs[slot];
        if std::mem::replace(&mut pair.is_vetoed, is_vetoed) == is_vetoed {
            return None;
        }
        self.awake_pairs[pair.awake_index as usize].start_afresh();
        let tag = pair.tag;
        self.retag(slot, self.owners_of(slot), NONE);
        self.set_crowding(slot, false);
        (tag != NONE).then_some(tag)
    }
}
