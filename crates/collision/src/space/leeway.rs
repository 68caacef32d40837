//! How much of an owner's motion goes unswept, and which motions must be swept again after the solver.
//!
//! A sweep costs several times as much as a look at where two pieces are. So a pair that moves little beside its size is
//! left to overlap, and is pushed apart in the next step. In a pile, where that does not show, it may overlap by more.

use jostle2d_base::NONE;
use jostle2d_geometry::internal::{Path, Piece, Sweep};
use jostle2d_math::{Aabb, Real, Vector, length, max, min};

use super::{Frame, Marks, Mobility, Space};
use crate::tolerances::Tolerances;

/// A free owner's leeway is this share of its inner radius, up to [`Tolerances::padding`]. A contact that is found after
/// such an overlap still has nearly the right normal.
pub(super) const LEEWAY_SHARE: Real = 0.25;

/// By how many contacts an owner has with others like it: how many times as much it gets. The most still keeps two centres from crossing.
const CROWDING: [Real; 5] = [1.0, 1.0, 2.5, 4.0, 6.0];

/// As a share of its inner radius: a motion that is this far from the expected one is held against fixed pieces.
const SURPRISE: Real = 0.25;

/// That share falls with the length of the motion, by this much for each inner radius. The expected path of a fast body
/// may lead right through a curved wall, and tells nothing of what it meets once it has been turned aside a little.
const HASTE: Real = 2.0;

/// As a multiple of its leeway: from here on, it is held against moving pieces too.
const GREAT_SURPRISE: Real = 3.0;

/// As a share of its leeway: how far a turning outline may stray from the straight line that a solver takes it for.
const SWERVE: Real = 0.5;

/// As a share of its inner radius: how deep a piece may be pressed into another. Its centre stays outside.
pub(super) const DEEPEST: Real = 0.75;

/// The radius of a piece's core, as a share of its inner radius.
const CORE: Real = 0.3;

/// What a motion may have run into, unseen by the narrow phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// Nothing.
    None,
    /// Fixed pieces.
    Fixed,
    /// Anything.
    All,
}

impl Frame {
    #[inline]
    pub(super) fn fit_leeway(&mut self, tolerances: &Tolerances) {
        let (own, half_margin) = (LEEWAY_SHARE * self.inner_radius, 0.5 * tolerances.contact);
        let crowding = CROWDING[usize::from(self.contacts).min(CROWDING.len() - 1)];
        self.leeway = match self.mobility {
            Mobility::Pushed => crowding * min(own, tolerances.padding),
            Mobility::Bullet => min(own, half_margin),
            Mobility::Fixed | Mobility::Driven => half_margin,
        };
    }

    /// How far its outline may move unswept.
    #[inline]
    pub fn leeway(&self) -> Real {
        self.leeway
    }

    /// How many contacts its pieces have with other pushed owners.
    #[inline]
    pub fn contact_count(&self) -> u16 {
        self.contacts
    }

    /// That of its thinnest piece.
    #[inline]
    pub fn inner_radius(&self) -> Real {
        self.inner_radius
    }

    /// How far back a path of it may be followed, in steps. It may have just come off a wall, and must not be taken to
    /// have come out of that.
    #[inline]
    pub fn earliest_time(&self, path: &Path) -> Real {
        let (travel, most) = (self.travel_of(path.shift, path.turn), DEEPEST * self.inner_radius);
        if self.mobility.is_pushed() && travel > most { -most / travel } else { -1.0 }
    }

    /// Whether a motion that strays this far from the swept one must be held against moving pieces.
    #[inline]
    pub fn is_great_surprise(&self, surprise: Real) -> bool {
        surprise > GREAT_SURPRISE * max(LEEWAY_SHARE * self.inner_radius, self.leeway)
    }

    /// Whether this turn is too large for a speculative contact.
    #[inline]
    pub fn swerves(&self, turn: Real) -> bool {
        0.5 * self.reach * turn * turn > SWERVE * max(LEEWAY_SHARE * self.inner_radius, self.leeway)
    }

    /// How far this motion takes any part of the outline, at most.
    #[inline]
    pub fn travel_of(&self, shift: Vector, turn: Real) -> Real {
        length(shift) + self.reach * turn.abs()
    }

    #[inline]
    pub(super) fn is_pressed(&self) -> bool {
        self.marks.contains(Marks::IS_PRESSED)
    }
}

impl Space {
    /// An owner's frame.
    #[inline]
    pub fn frame(&self, owner: u32) -> &Frame {
        &self.frames[owner as usize]
    }

    /// What this motion of an owner may have run into.
    #[inline(always)]
    pub fn risk(&self, owner: u32, shift: Vector, turn: Real) -> Risk {
        let frame = &self.frames[owner as usize];
        let (surprise, radius) = (frame.travel_of(shift - frame.shift, turn - frame.turn), frame.inner_radius);
        let is_enough = surprise * (radius + HASTE * frame.travel) > SURPRISE * radius * radius;
        let swerves = frame.swerves(max(turn.abs(), frame.turn.abs()));
        if !((is_enough & frame.mobility.is_pushed()) | swerves | frame.is_pressed()) {
            Risk::None
        } else if swerves || frame.is_great_surprise(surprise) {
            Risk::All
        } else if self.nears_fixed(owner, shift, turn) {
            Risk::Fixed
        } else {
            Risk::None
        }
    }

    /// In a pile, only the core of a piece counts. Contacts stop it long before, unless it is being crushed.
    #[inline(never)]
    fn nears_fixed(&self, owner: u32, shift: Vector, turn: Real) -> bool {
        let (frame, mut is_near) = (&self.frames[owner as usize], false);
        let (turning, path) = (min(turn.abs(), 2.0), Path { shift, turn, ..frame.path(frame.position) });
        self.proxies_of(owner).any(|proxy| {
            if usize::from(frame.contacts) < CROWDING.len() - 1 {
                let way = self.bounds[proxy as usize].padded.padded(frame.reach * turning).swept(shift);
                self.each_in_tree(0, &way, &mut |_| is_near = true);
                return is_near;
            }
            let piece = &self.proxies[proxy].piece;
            let (core, start) =
                (Piece::disc(piece.center(), CORE * piece.inner_radius()), frame.pose().to_world(piece.center()));
            let way = Aabb::new(start, start + shift).padded(core.reach() * turning + piece.inner_radius());
            self.each_in_tree(0, &way, &mut |other| {
                let wall = self.frames[self.bounds[other as usize].owner as usize].path(frame.position);
                let sweep = Sweep::new([&self.proxies[other].piece, &core], [wall, path], self.tolerances.touch);
                is_near = is_near || sweep.until(0.0, 0.0).is_some();
            });
            is_near
        })
    }

    /// Gives a pair of these owners a tag, or with [`NONE`] takes it away.
    #[inline]
    pub(super) fn retag(&mut self, pair: u32, owners: [u32; 2], tag: u32) {
        let before = std::mem::replace(&mut self.pairs[pair].tag, tag);
        self.count_contacts(owners, i16::from(tag != NONE) - i16::from(before != NONE));
    }

    #[inline]
    pub(super) fn count_contacts(&mut self, owners: [u32; 2], change: i16) {
        if owners.iter().all(|&owner| self.frames[owner as usize].mobility.is_pushed()) {
            for owner in owners {
                let frame = &mut self.frames[owner as usize];
                frame.contacts = frame.contacts.wrapping_add_signed(change);
                frame.fit_leeway(&self.tolerances);
            }
        }
    }
}
