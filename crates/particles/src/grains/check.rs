//! Checks pairs that were read from a file.

use super::pairs::{CHUNK, PairBlock, Pairs, SPARES};
use super::solve::{MOST_CALMING, PATIENCE};

impl Pairs {
    /// They serve only an island with as many ids as they have anchors, so that is what they are held against.
    pub(crate) fn is_sound(&self) -> bool {
        let Self {
            ids,
            blocks,
            ends,
            kinds,
            anchors,
            substeps,
            boiling,
            center: _,
            has_fleeting: _,
            revision: _,
            layout: _,
            h: _,
        } = self;
        let lie_within = |blocks: Option<&[PairBlock]>, count: usize| {
            let fits = |PairBlock { places, impulse: _ }: &PairBlock| {
                places.iter().flatten().all(|&place| (place as usize) < count)
            };
            blocks.is_some_and(|blocks| blocks.iter().all(fits))
        };
        let mut start = 0;
        let are_chunks_whole = ids.chunks(CHUNK).zip(ends).all(|(chunk, &end)| {
            let own = blocks.get(std::mem::replace(&mut start, end as usize)..end as usize);
            chunk.len() >= SPARES && lie_within(own, chunk.len())
        });
        are_chunks_whole
            && ends.len() == ids.len().div_ceil(CHUNK)
            && lie_within(blocks.get(start..), ids.len())
            && ids.iter().all(|&id| (id as usize) < anchors.len())
            && (blocks.is_empty() || [1, blocks.len()].contains(&kinds.len()))
            && (0.0..=MOST_CALMING).contains(substeps)
            && (0.0..=MOST_CALMING + PATIENCE).contains(boiling)
    }
}
