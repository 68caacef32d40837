//! Where a constraint sits.

use jostle2d_math::internal::NONE;
use jostle2d_math::{Persist, Result, persist};

use super::{Batches, GROUP_SEATS};
use crate::contacts::Kind;

/// The home of a constraint between two groups is this plus its band's index.
pub(super) const SEAM: u32 = 1 << 31;

/// What tells a constraint's batch from the others of its colour.
pub(super) trait Sort: Copy + Default + Persist {
    /// Constraints of one palette are solved together, so their colours must differ. There are three.
    fn palette(self) -> usize;
    /// The seats in a lane.
    fn seats(self, home: &Batches, color: u8, position: u32) -> [u32; 2];
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ContactSort {
    pub(super) kind: Kind,
    pub(super) points: u8,
}

persist!(ContactSort { kind, points });

impl Sort for ContactSort {
    #[inline]
    fn palette(self) -> usize {
        1 + usize::from(self.kind.is_ground())
    }

    #[inline]
    fn seats(self, home: &Batches, color: u8, position: u32) -> [u32; 2] {
        home.contacts.batch(color, self.kind).entry(position).seats
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct JointSort {
    pub(super) batch: u16,
}

persist!(JointSort { batch });

impl Sort for JointSort {
    fn palette(self) -> usize {
        0
    }

    fn seats(self, home: &Batches, color: u8, position: u32) -> [u32; 2] {
        home.joints.batch(color, self.batch.into()).seats(position)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place<S> {
    /// A group's index, a band's from [`SEAM`] on, or [`NONE`].
    pub(super) home: u32,
    pub(super) position: u32,
    pub(super) bodies: [u32; 2],
    /// A bit for each body that holds the colour. One that impulses do not move needs none.
    pub(super) holders: u8,
    pub(super) color: u8,
    pub(super) sort: S,
}

impl<S: Sort> Persist for Place<S> {
    fn save(&self, bytes: &mut Vec<u8>) {
        let Self { home, position, bodies, holders, color, sort } = *self;
        (([home, position], bodies), [holders, color], sort).save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        let (([home, position], bodies), [holders, color], sort) = Persist::load(bytes)?;
        Ok(Self { home, position, bodies, holders, color, sort })
    }
}

impl<S: Sort> Place<S> {
    pub(super) fn nowhere() -> Self {
        Self { home: NONE, position: 0, bodies: [NONE; 2], holders: 0, color: 0, sort: S::default() }
    }

    #[inline]
    pub(super) fn is_somewhere(&self) -> bool {
        self.home != NONE
    }

    #[inline]
    pub(super) fn is_in_seam(&self) -> bool {
        self.home >= SEAM
    }

    /// Which of a seat's sets of colours this one is from. The seam has its own.
    #[inline]
    pub(super) fn palette(&self) -> usize {
        self.sort.palette() + if self.is_in_seam() { 3 } else { 0 }
    }

    /// The bit of its colour, if this side's body holds it.
    #[inline]
    pub(super) fn color_held(&self, side: usize) -> u16 {
        u16::from(self.holders >> side & 1) << self.color
    }

    /// The index that the kernels use for a seat's number: within the group, or for the seam across all groups.
    #[inline]
    pub(super) fn seat(&self, number: u32) -> u32 {
        match (number, self.is_in_seam()) {
            (NONE, _) => 0,
            (_, true) => number,
            _ => number % GROUP_SEATS as u32,
        }
    }

    /// The reverse of that.
    #[inline]
    pub(super) fn number(&self, seat: u32) -> u32 {
        match (seat, self.is_in_seam()) {
            (0, _) => NONE,
            (_, true) => seat,
            _ => self.home * GROUP_SEATS as u32 + seat,
        }
    }
}
