//! Where a constraint sits.

use jostle2d_base::{NONE, Persist, persist};

use super::{Batches, GROUP_CAPACITY};
use crate::contacts::Kind;

/// The home of a constraint between two groups is this plus its strip's index.
pub(super) const BOUNDARY: u32 = 1 << 31;

/// What tells a constraint's batch from the others of its colour.
pub(super) trait Sort: Copy + Default + Persist {
    /// Constraints of one palette are solved together, so their colours must differ. There are three.
    fn palette(self) -> usize;
    /// The ids of a lane's bodies.
    fn ids(self, home: &Batches, color: u8, position: u32) -> [u32; 2];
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
    fn ids(self, home: &Batches, color: u8, position: u32) -> [u32; 2] {
        home.contacts.batch(color, self.kind).entry(position).ids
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

    fn ids(self, home: &Batches, color: u8, position: u32) -> [u32; 2] {
        home.joints.batch(color, self.batch.into()).ids(position)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place<S> {
    /// A group's index, a strip's from [`BOUNDARY`] on, or [`NONE`].
    pub(super) home: u32,
    pub(super) position: u32,
    pub(super) bodies: [u32; 2],
    /// A bit for each body that holds the colour. One that impulses do not move needs none.
    pub(super) holders: u8,
    pub(super) color: u8,
    pub(super) sort: S,
}

persist!(Place<S> where [S: Sort] { home, position, bodies, holders, color, sort });

impl<S: Sort> Place<S> {
    pub(super) fn nowhere() -> Self {
        Self { home: NONE, position: 0, bodies: [NONE; 2], holders: 0, color: 0, sort: S::default() }
    }

    #[inline]
    pub(super) fn is_somewhere(&self) -> bool {
        self.home != NONE
    }

    #[inline]
    pub(super) fn is_in_boundary(&self) -> bool {
        self.home >= BOUNDARY
    }

    /// Which of a body's sets of colours this one is from. The boundary has its own.
    #[inline]
    pub(super) fn palette(&self) -> usize {
        self.sort.palette() + if self.is_in_boundary() { 3 } else { 0 }
    }

    /// The bit of its colour, if this side's body holds it.
    #[inline]
    pub(super) fn color_held(&self, side: usize) -> u16 {
        u16::from(self.holders >> side & 1) << self.color
    }

    /// The id that the kernels use for a global one: within the group, or for the boundary across all groups.
    #[inline]
    pub(super) fn kernel_id(&self, global_id: u32) -> u32 {
        match (global_id, self.is_in_boundary()) {
            (NONE, _) => 0,
            (_, true) => global_id,
            _ => global_id % GROUP_CAPACITY as u32,
        }
    }

    /// The reverse of that.
    #[inline]
    pub(super) fn global_id(&self, id: u32) -> u32 {
        match (id, self.is_in_boundary()) {
            (0, _) => NONE,
            (_, true) => id,
            _ => self.home * GROUP_CAPACITY as u32 + id,
        }
    }
}
