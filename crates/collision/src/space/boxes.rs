//! Keeps each piece inside its padded box.

use std::hint::select_unpredictable;

use jostle2d_base::{NONE, Pool, ones};
use jostle2d_geometry::internal::{Path, Piece};
use jostle2d_math::{Aabb, Real, Vector, max, min};
use jostle2d_parallel::dispatch;

use super::{Bounds, Frame, Mobility, Proxy, Risk, Searches, Space, outboxes, tree_of};
use crate::tolerances::Tolerances;

/// Owner slots to a task: four words of the awake set.
const OWNERS_PER_TASK: usize = 256;

/// Tasks whose boxes are put into the trees before the next are run, so that the lists of them stay short.
const TASKS_PER_WAVE: usize = 12;

/// Fewer awake owners than this are not worth a second thread.
const FEWEST_TO_SHARE: usize = 1000;

/// A box is padded by this share of the piece's size, up to [`Tolerances::padding`]. Wider boxes last longer, but in a
/// moving crowd the idle pairs that they make cost more than the searches that they save.
const PADDING_SHARE: Real = 0.08;

/// So many times its leeway of a piece's way may lie outside its box. Reaching all the way would have a falling crowd
/// renew every box in every step.
const UNSEEN_LEEWAYS: Real = 2.0;

/// That is cut down for an owner that is more than so many times as thick as the thinnest, lest it swallow that.
const LIKE_SIZE: Real = 3.0;

/// A box that is this many times as large as its piece and its way is renewed, so that none stays large after a fast flight.
const BAGGY: Real = 2.0;

/// New boxes for a proxy.
#[derive(Clone, Copy, Debug)]
pub(super) struct Renewal {
    proxy: u32,
    searches: Searches,
    padded: Aabb,
    swept: Aabb,
}

impl Bounds {
    /// How far the piece can move within its box, and the boxes that it should have.
    #[inline(always)]
    pub(super) fn review(
        &self,
        piece: &Piece,
        frame: &Frame,
        tolerances: &Tolerances,
        thinnest: Real,
    ) -> (Real, Renewal) {
        let (outline, place) = (piece.aabb(&frame.pose()), frame.position.rounded());
        // Boxes are in single precision, which far from the origin is coarser than the margin.
        let rounding = 2.0 * Real::EPSILON * max(place.x.abs(), place.y.abs());
        let tight = outline.padded(0.5 * tolerances.contact + rounding);
        let turning = if piece.is_plane() { 0.0 } else { piece.reach() * min(frame.turn.abs(), 2.0) };
        let (way, size) = (tight.padded(turning).swept(frame.shift), min(outline.size().x, outline.size().y));
        let unseen = UNSEEN_LEEWAYS * frame.leeway * min(LIKE_SIZE * thinnest / frame.inner_radius, 1.0);
        let seen = max(1.0 - unseen / frame.travel, 0.0);
        let needed = tight.padded(seen * turning).swept(frame.shift * seen);
        let padding =
            if self.mobility == Mobility::Fixed { 0.0 } else { min(PADDING_SHARE * size, tolerances.padding) };
        // Reaching further than one step ahead makes idle pairs too.
        let ahead = Vector::new(max(min(frame.shift.x, size), -size), max(min(frame.shift.y, size), -size));

        // In a moving crowd, no processor can guess which boxes are due.
        let (girth, fresh) = (|aabb: &Aabb| aabb.size().x + aabb.size().y, needed.padded(padding).swept(ahead));
        let loose = BAGGY * girth(&tight);
        let is_due = !self.padded.contains(&needed) | (girth(&self.padded) > loose + 2.0 * BAGGY * frame.travel);
        let padded = *select_unpredictable(is_due, &fresh, &self.padded);
        let leads_out = is_due | !padded.contains(&way);
        let swept = *select_unpredictable(leads_out, &way.union(&padded), &self.swept);
        let searches = u8::from(is_due) * Searches::MOVING.bits() + u8::from(leads_out) * Searches::FIXED.bits();
        let (before, after) = (tight.min - padded.min, padded.max - tight.max);
        let room = min(min(before.x, before.y), min(after.x, after.y));
        let renewal = Renewal { proxy: NONE, searches: Searches::from_bits_retain(searches), padded, swept };
        (select_unpredictable(girth(&padded) > loose, -1.0, room), renewal)
    }

    #[inline]
    pub(super) fn renew(&mut self, renewal: Renewal) {
        (self.padded, self.swept) = (renewal.padded, renewal.swept);
        self.searches |= renewal.searches;
    }
}

/// What reviewing an owner's boxes reads.
struct Reviewer<'a> {
    proxies: &'a Pool<Proxy>,
    bounds: &'a [Bounds],
    tolerances: &'a Tolerances,
    thinnest: Real,
}

/// Borrows those fields of a space, and leaves it the others.
macro_rules! reviewer_of {
    ($space:expr) => {
        Reviewer {
            proxies: &$space.proxies,
            bounds: &$space.bounds,
            tolerances: &$space.tolerances,
            thinnest: $space.thinnest,
        }
    };
}

impl Reviewer<'_> {
    /// An owner with slack to spare is passed over without a look at its pieces. At rest, that is every owner.
    #[inline(always)]
    fn review_all(&self, frames: &mut [Frame], words: &[u64], renewals: &mut Vec<Renewal>) {
        let mut due = [0; OWNERS_PER_TASK / 64];
        for owner in ones(words).map(|owner| owner as usize) {
            due[owner / 64] |= u64::from(frames[owner].slack < frames[owner].travel) << (owner % 64);
        }
        for owner in ones(&due) {
            self.review(&mut frames[owner as usize], renewals);
        }
    }

    #[inline(always)]
    fn review(&self, frame: &mut Frame, renewals: &mut Vec<Renewal>) {
        frame.slack = Real::MAX;
        let mut proxy = frame.first_proxy;
        while proxy != NONE {
            let Proxy { piece, next, .. } = &self.proxies[proxy];
            let (slack, renewal) = self.bounds[proxy as usize].review(piece, frame, self.tolerances, self.thinnest);
            frame.slack = min(frame.slack, slack);
            renewals.push(Renewal { proxy, ..renewal });
            renewals.truncate(renewals.len() - usize::from(renewal.searches.is_empty()));
            proxy = *next;
        }
    }
}

impl Space {
    /// Renews the boxes that the pieces of awake owners have left, or are about to leave.
    pub fn renew_boxes(&mut self) {
        const WAVE: usize = TASKS_PER_WAVE * OWNERS_PER_TASK;
        let awake = std::mem::take(&mut self.awake);
        let is_large = awake.count() >= FEWEST_TO_SHARE;
        self.frames.note_words(0, awake.words());
        for (first, words) in (0..).step_by(WAVE).zip(awake.words().chunks(WAVE / 64)) {
            let reviewer = reviewer_of!(self);
            let (frames, words) = (&mut self.frames.some_mut(&[])[first..], words.chunks(OWNERS_PER_TASK / 64));
            let count = words.len();
            let tasks = frames.chunks_mut(OWNERS_PER_TASK).zip(words).zip(outboxes(&mut self.outboxes, count));
            self.executor.for_each_if(is_large, tasks, |((frames, words), outbox)| {
                dispatch!(self.executor.backend(), _simd => reviewer.review_all(frames, words, &mut outbox.boxes));
            });
            self.apply_renewals(count);
        }
        self.awake = awake;
        self.trees.iter_mut().for_each(|tree| tree.refit());
    }

    /// Grows an owner's boxes round the rest of a `path`, whose start is measured from its frame. Follow with
    /// [`Space::find_pairs`]. Only at the greatest `risk` are moving neighbours looked for.
    pub fn cover(&mut self, owner: u32, path: &Path, from: Real, risk: Risk) {
        let (mut frame, pose) = (self.frames[owner as usize], path.at(from));
        (frame.position, frame.rotation) = (frame.position + pose.position, pose.rotation);
        frame.expect(path.start.position + path.shift - pose.position, path.turn * (1.0 - from));
        (frame.leeway, frame.slack) = (if risk == Risk::All { frame.leeway } else { Real::MAX }, Real::NEG_INFINITY);
        self.frames[owner as usize].slack = frame.slack;
        let reviewer = reviewer_of!(self);
        let renewals = &mut outboxes(&mut self.outboxes, 1)[0].boxes;
        reviewer.review(&mut frame, renewals);
        // The frame stays where the step began, and so must its boxes.
        for renewal in renewals {
            let Bounds { padded, swept, .. } = self.bounds[renewal.proxy as usize];
            (renewal.padded, renewal.swept) = (renewal.padded.union(&padded), renewal.swept.union(&swept));
        }
        self.apply_renewals(1);
        self.trees.iter_mut().for_each(|tree| tree.refit());
    }

    pub(super) fn renew_boxes_of(&mut self, owner: u32) {
        if self.frames[owner as usize].slack >= self.frames[owner as usize].travel {
            return;
        }
        let reviewer = reviewer_of!(self);
        reviewer.review(&mut self.frames[owner as usize], &mut outboxes(&mut self.outboxes, 1)[0].boxes);
        self.apply_renewals(1);
        self.trees.iter_mut().for_each(|tree| tree.refit());
    }

    fn apply_renewals(&mut self, outboxes: usize) {
        for renewal in self.outboxes[..outboxes].iter_mut().flat_map(|outbox| outbox.boxes.drain(..)) {
            let bounds = &mut self.bounds[renewal.proxy as usize];
            bounds.renew(renewal);
            if renewal.searches.contains(Searches::MOVING) {
                self.trees[tree_of(bounds.mobility)].relocate(renewal.proxy, &renewal.padded);
            }
            self.searching.insert(renewal.proxy);
        }
    }
}
