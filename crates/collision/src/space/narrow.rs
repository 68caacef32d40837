//! The narrow phase: one dense pass over the watched pairs, which measures again those that have shifted.

use jostle2d_geometry::internal::{Manifold, Margins, Piece, Proximity, collide, time_of_impact};
use jostle2d_math::internal::{NONE, length, max, min};
use jostle2d_math::{Pose, Real, cross};

use super::pairs::{Pair, PairView};
use super::{Frame, Mobility, Space, outboxes};

/// From five microseconds of work, when every pair is recycled, to a hundred.
const WATCHES_PER_TASK: usize = 1024;

/// A contact is recycled for at most this share of the thinner piece's inner radius.
const RECYCLE_SHARE: Real = 0.5;

/// What tells whether a pair needs measuring.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    pub(super) pair: u32,
    proxies: [u32; 2],
    owners: [u32; 2],
    /// The second frame as seen from the first, when the pair was last measured.
    measured: Pose,
    /// How far the second outline moves for each radian that it turns.
    reach: Real,
    /// How far the second outline may move from there.
    allowance: Real,
    has_contact: bool,
    is_swept: bool,
    /// Both pieces are discs about their owners' origins, so turning changes nothing.
    is_round: bool,
}

/// A pair's news.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// The pair has this contact now.
    Contact {
        /// Where the pieces touch, or will touch within the step.
        manifold: Manifold,
        /// How far the points will slide along the reference face, counter-clockwise, before they touch it.
        lead: Real,
    },
    /// The pair's contact is gone.
    Parted,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    pair: u32,
    change: Option<Change>,
    /// The boxes no longer overlap, so the pair can go.
    is_lost: bool,
}

impl Watch {
    pub(super) fn new(slot: u32, pair: &Pair, owners: [u32; 2], mobilities: [Mobility; 2]) -> Self {
        Self {
            pair: slot,
            proxies: pair.proxies,
            owners,
            measured: Pose::IDENTITY,
            reach: 0.0,
            allowance: 0.0,
            has_contact: pair.tag != NONE,
            is_swept: mobilities != [Mobility::Pushed; 2],
            is_round: false,
        }
    }

    #[inline]
    fn view(&self, first: &Frame, second: &Frame) -> Pose {
        if self.is_round {
            Pose { position: second.position - first.position, ..Pose::IDENTITY }
        } else {
            first.view_of(second)
        }
    }

    #[inline]
    fn has_expired(&self, first: &Frame, second: &Frame) -> bool {
        let now = self.view(first, second);
        // The chord of the turn, overestimated to save a root.
        let (was, is) = (self.measured.rotation, now.rotation);
        let turned = self.reach * ((is.cos() - was.cos()).abs() + (is.sin() - was.sin()).abs());
        let coming = if self.is_swept & !self.has_contact { first.travel + second.travel } else { 0.0 };
        let left = self.allowance - turned - coming;
        (now.position - self.measured.position).norm_squared() >= left * left.abs()
    }
}

impl Space {
    /// How many pairs are watched. Waking an owner appends its pairs.
    pub fn watch_count(&self) -> usize {
        self.watches.len()
    }

    /// Tests the watched pairs from the `first` on, and tells `changed` the news, with the pair's tag. For a contact
    /// it must return a tag: the one it was given, unless that is [`NONE`].
    pub fn update_contacts(
        &mut self,
        first: usize,
        mut changed: impl FnMut(u32, &Change, &dyn Fn() -> PairView) -> u32,
    ) {
        let (mut watches, mut all) = (std::mem::take(&mut self.watches), std::mem::take(&mut self.outboxes));
        let tasks = watches[first..].chunks_mut(WATCHES_PER_TASK);
        let outboxes = outboxes(&mut all, tasks.len());
        self.executor.for_each(tasks.zip(outboxes.iter_mut()), |(watches, outbox)| {
            // Listing the expired ones first keeps the test free of branches that cannot be predicted.
            let (mut expired, mut count) = ([0_u16; WATCHES_PER_TASK], 0);
            for (index, watch) in watches.iter().enumerate() {
                expired[count % WATCHES_PER_TASK] = index as u16;
                let [first, second] = watch.owners.map(|owner| &self.frames[owner as usize]);
                count += usize::from(watch.has_expired(first, second));
            }
            for &index in &expired[..count] {
                outbox.changes.extend(self.measure(&mut watches[usize::from(index)]));
            }
        });
        self.watches = watches;
        for outbox in outboxes {
            for Outcome { pair, change, is_lost } in &outbox.changes {
                if let Some(change) = change {
                    let tag = changed(self.pairs[*pair].tag, change, &|| self.pair(*pair));
                    self.pairs[*pair].tag = if matches!(change, Change::Parted) { NONE } else { tag };
                }
                if *is_lost {
                    self.remove_pair(*pair);
                }
            }
            outbox.changes.clear();
        }
        self.outboxes = all;
    }

    #[inline]
    fn measure(&self, watch: &mut Watch) -> Option<Outcome> {
        let [a, b] = watch.proxies.map(|proxy| &self.bounds[proxy as usize]);
        let is_lost = match a.mobility.min(b.mobility) {
            Mobility::Fixed => !a.swept.overlaps(&b.swept),
            _ => !a.padded.overlaps(&b.padded),
        };
        let contact = if is_lost { None } else { self.find_contact(watch) };
        let had_contact = std::mem::replace(&mut watch.has_contact, contact.is_some());
        let change = contact.or(had_contact.then_some(Change::Parted));
        (is_lost || change.is_some()).then_some(Outcome { pair: watch.pair, change, is_lost })
    }

    #[inline]
    fn find_contact(&self, watch: &mut Watch) -> Option<Change> {
        let tolerances = &self.tolerances;
        let frames @ [first, second] = watch.owners.map(|owner| &self.frames[owner as usize]);
        let pieces @ [a, b] = watch.proxies.map(|proxy| &self.proxies[proxy].piece);
        let recycle =
            min(tolerances.recycle, RECYCLE_SHARE * max(min(a.inner_radius(), b.inner_radius()), tolerances.graze));
        let half_margin = 0.5 * tolerances.contact;
        let margins =
            Margins { contact: tolerances.contact, second_point: half_margin + recycle, graze: tolerances.graze };
        let proximity = collide(a, b, &first.view_of(second), &margins);
        (watch.reach, watch.is_round) = (b.reach(), a.reach() + b.reach() == 0.0);
        watch.measured = watch.view(first, second);

        let (gap, contact) = match proximity {
            Proximity::Near(manifold) => (manifold.gap(), Some(Change::Contact { manifold, lead: 0.0 })),
            Proximity::Apart(gap) => (gap, None),
        };
        if watch.is_swept {
            let turning = a.reach() * first.turn.abs() + b.reach() * second.turn.abs();
            let travel = length(second.shift - first.shift) + turning;
            // A contact across a gap stands for an endless face, and would deflect what only passes by.
            let is_touching = contact.is_some() && gap <= 2.0 * tolerances.touch;
            if travel > max(gap, half_margin) && !is_touching {
                watch.allowance = 0.0;
                return self.sweep(pieces, frames, &margins);
            }
        }
        watch.allowance =
            if contact.is_some() { recycle } else { max(gap - half_margin, min(recycle, tolerances.graze)) };
        contact
    }

    /// The contact that two pieces will have when they meet within the step, if they do.
    fn sweep(&self, [a, b]: [&Piece; 2], [first, second]: [&Frame; 2], margins: &Margins) -> Option<Change> {
        let paths = [first.path(second.position), second.path(second.position)];
        // A plane has no edge to miss, so the present points are the right ones.
        let (share, contact) = if a.is_plane() || b.is_plane() {
            (0.0, Real::MAX)
        } else {
            (time_of_impact(a, &paths[0], b, &paths[1], self.tolerances.touch)?, margins.contact)
        };
        let then = paths[0].at(share).inverse() * paths[1].at(share);
        let Proximity::Near(mut manifold) =
            collide(a, b, &then, &Margins { contact, second_point: Real::MAX, ..*margins })
        else {
            return None;
        };
        let now = first.view_of(second);
        let [then, now] = if manifold.flipped { [then.inverse(), now.inverse()] } else { [then, now] };
        manifold.radial = false;
        manifold.measure(&now);
        Some(Change::Contact { manifold, lead: cross(manifold.normal, then.position - now.position) })
    }
}
