//! The narrow phase: one dense pass over the watched pairs, which measures again those that have shifted.

use jostle2d_geometry::internal::{Manifold, Margins, Piece, Proximity, collide, time_of_impact};
use jostle2d_math::internal::{NONE, length, max, min, ones};
use jostle2d_math::{Real, cross, persist};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::internal::{LANES, Quad, Simd, WideVector, backend, gather};

use super::pairs::{Pair, PairView};
use super::{Frame, Mobility, Space, outboxes};
use crate::conduct::Traits;

/// From five microseconds of work, when every pair is recycled, to a hundred.
pub(super) const WATCHES_PER_TASK: usize = 1024;

/// A contact is recycled for at most this share of the thinner piece's inner radius.
const RECYCLE_SHARE: Real = 0.5;

/// What tells whether a pair needs measuring.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Watch {
    /// The second frame as seen from the first, when the pair was last measured: x, y, cosine and sine.
    measured: Quad,
    /// How far the second outline moves for each radian that it turns.
    reach: Real,
    /// How far the second outline may move from there.
    allowance: Real,
    /// One if the motion to come counts against the allowance, and otherwise zero.
    foresight: Real,
    /// One if both pieces are discs about their owners' origins, so that turning changes nothing.
    roundness: Real,
    owners: [u32; 2],
    proxies: [u32; 2],
    pub(super) pair: u32,
    has_contact: bool,
    is_swept: bool,
    /// The contact was swept in the last step, so it may still carry the force of a blow.
    has_landed: bool,
    traits: Traits,
    /// One piece has begun to drop through the other, and goes on until they have parted.
    pub(super) is_passing: bool,
}

persist!(Watch {
    measured,
    reach,
    allowance,
    foresight,
    roundness,
    owners,
    proxies,
    pair,
    has_contact,
    is_swept,
    has_landed,
    traits,
    is_passing
});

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
            measured: [0.0; 4],
            reach: 0.0,
            allowance: 0.0,
            has_contact: pair.tag != NONE,
            is_swept: mobilities != [Mobility::Pushed; 2],
            foresight: 0.0,
            roundness: 0.0,
            traits: pair.traits,
            is_passing: false,
            has_landed: false,
        }
    }

    /// Has the pair measured in the next pass, as one without a contact.
    pub(super) fn start_afresh(&mut self) {
        (self.allowance, self.has_contact) = (0.0, false);
    }
}

/// A bit for each of up to eight watches that has used up its allowance.
#[inline(always)]
fn expired<S: Simd>(simd: S, watches: &[Watch], frames: &[Frame]) -> u32 {
    let (mut lanes, mut owners) = ([0; LANES], [[0; LANES]; 2]);
    for lane in 0..LANES {
        lanes[lane] = lane.min(watches.len() - 1) as u32;
        [owners[0][lane], owners[1][lane]] = watches[lanes[lane] as usize].owners;
    }
    let place = |owner: u32| {
        let position = frames[owner as usize].position;
        [position.rounded().x, position.rounded().y, position.remainder().x, position.remainder().y]
    };
    let heading = |owner: u32| {
        let frame = &frames[owner as usize];
        [frame.rotation.cos(), frame.rotation.sin(), frame.travel, frame.slack]
    };
    let (a, b) = (gather(simd, &owners[0], place), gather(simd, &owners[1], place));
    let ([cos_a, sin_a, travel_a, _], [cos_b, sin_b, travel_b, _]) =
        (gather(simd, &owners[0], heading), gather(simd, &owners[1], heading));
    let [x, y, cos, sin] = gather(simd, &lanes, |lane| watches[lane as usize].measured);
    let [reach, allowance, foresight, roundness] = gather(simd, &lanes, |lane| {
        let watch = &watches[lane as usize];
        [watch.reach, watch.allowance, watch.foresight, watch.roundness]
    });
    let back = WideVector { x: cos_a, y: -sin_a };
    let between = WideVector { x: (b[0] - a[0]) + (b[2] - a[2]), y: (b[1] - a[1]) + (b[3] - a[3]) };
    let shifted = between.rotated(back).unless(roundness.is_positive(), between) - WideVector { x, y };
    let turned = WideVector { x: cos_b, y: sin_b }.rotated(back) - WideVector { x: cos, y: sin };
    let used = shifted.dot(shifted).sqrt() + reach * turned.dot(turned).sqrt() + foresight * (travel_a + travel_b);
    allowance.le(used).bits() & ((1 << watches.len()) - 1)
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
        let tasks = watches.some_mut(&[])[first..].chunks_mut(WATCHES_PER_TASK);
        let outboxes = outboxes(&mut all, tasks.len());
        self.executor.for_each(tasks.zip(outboxes.iter_mut()), |(watches, outbox)| {
            let mut masks = [0; WATCHES_PER_TASK / LANES];
            dispatch!(backend(&self.executor), simd => for (mask, watches) in masks.iter_mut().zip(watches.chunks(LANES)) {
                *mask = expired(simd, watches, &self.frames) as u8;
            });
            outbox.measured = std::array::from_fn(|word| u64::from_le_bytes(masks.as_chunks().0[word]));
            for index in ones(&outbox.measured) {
                self.measure(&mut watches[index as usize], &mut outbox.changes);
            }
        });
        for (start, outbox) in (first..).step_by(WATCHES_PER_TASK).zip(&*outboxes) {
            watches.note_words(start, &outbox.measured);
        }
        self.watches = watches;
        for outbox in outboxes {
            for Outcome { pair, change, is_lost } in &outbox.changes {
                if let Some(change) = change {
                    let gap = if let Change::Contact { manifold, .. } = change { manifold.gap() } else { Real::MAX };
                    if !self.make_room(*pair, gap) {
                        self.watches[self.pairs[*pair].watch as usize].start_afresh();
                        continue;
                    }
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

    #[inline(always)]
    fn measure(&self, watch: &mut Watch, outcomes: &mut Vec<Outcome>) {
        let (a, b) = (&self.bounds[watch.proxies[0] as usize], &self.bounds[watch.proxies[1] as usize]);
        // Pieces that were in contact a step ago have hardly left their boxes, and it would cost two loads to see.
        let is_lost = !watch.has_contact && !a.is_near(b);
        if !(watch.has_contact || is_lost) && self.are_crowded(watch.proxies) {
            return watch.start_afresh();
        }
        let mut contact = if is_lost { None } else { self.find_contact(watch) };
        if watch.traits.intersects(Traits::ONE_WAY | Traits::HOOKED) && !self.admits(watch, contact.as_ref()) {
            (contact, watch.allowance) = (None, 0.0);
        }
        let had_contact = std::mem::replace(&mut watch.has_contact, contact.is_some());
        watch.foresight = Real::from(u8::from(watch.is_swept && contact.is_none()));
        let change = contact.or(had_contact.then_some(Change::Parted));
        if is_lost || change.is_some() {
            outcomes.push(Outcome { pair: watch.pair, change, is_lost });
        }
    }

    #[cold]
    fn admits(&self, watch: &mut Watch, contact: Option<&Change>) -> bool {
        let Some(Change::Contact { manifold, .. }) = contact else {
            watch.is_passing = false;
            return true;
        };
        watch.is_passing |= self.is_dropping(watch.proxies) && manifold.gap() < self.tolerances.contact;
        let [first, second] = watch.owners.map(|owner| &self.frames[owner as usize]);
        let view = first.view_of(second);
        let normal =
            if manifold.flipped { second.rotation * -manifold.normal } else { first.rotation * manifold.normal };
        let slack = match (watch.has_contact, watch.is_swept) {
            (true, _) => Real::MAX,
            (false, true) => 0.0,
            (false, false) => max(normal.dot(&(first.shift - second.shift)), 0.0),
        };
        !watch.is_passing && !self.pairs[watch.pair].is_vetoed && self.blocks(watch.proxies, manifold, &view, slack)
    }

    #[inline(always)]
    fn find_contact(&self, watch: &mut Watch) -> Option<Change> {
        let tolerances = &self.tolerances;
        let frames @ [first, second] = [&self.frames[watch.owners[0] as usize], &self.frames[watch.owners[1] as usize]];
        let pieces @ [a, b] = [&self.proxies[watch.proxies[0]].piece, &self.proxies[watch.proxies[1]].piece];
        let recycle =
            min(tolerances.recycle, RECYCLE_SHARE * max(min(a.inner_radius(), b.inner_radius()), tolerances.graze));
        let half_margin = 0.5 * tolerances.contact;
        let turning = a.reach() * first.turn.abs() + b.reach() * second.turn.abs();
        // A piece that pivots on one point may bring the other down within the step.
        let second_point = half_margin + recycle + if watch.is_swept { turning } else { 0.0 };
        let margins = Margins { contact: tolerances.contact, second_point, graze: tolerances.graze };
        let (view, is_round) = (first.view_of(second), a.reach() + b.reach() == 0.0);
        let proximity = collide(a, b, &view, &margins);
        let seen = if is_round { second.position - first.position } else { view.position };
        watch.measured = [seen.x, seen.y, view.rotation.cos(), view.rotation.sin()];
        (watch.reach, watch.roundness) = (b.reach(), Real::from(u8::from(is_round)));

        let (gap, mut contact) = match proximity {
            Proximity::Near(manifold) => (manifold.gap(), Some(Change::Contact { manifold, lead: 0.0 })),
            Proximity::Apart(gap) => (gap, None),
        };
        if watch.is_swept {
            let travel = length(second.shift - first.shift) + turning;
            // A contact across a gap stands for an endless face, and would deflect what only passes by.
            let is_touching = contact.is_some() && gap <= 2.0 * tolerances.touch;
            if travel > max(gap, half_margin) && !is_touching {
                let contact = self.sweep(watch, pieces, frames, &margins);
                (watch.allowance, watch.has_landed) = (0.0, contact.is_some());
                return contact;
            }
        }
        if matches!(&proximity, Proximity::Near(manifold) if self.is_ghost(watch.proxies, watch.owners, manifold, &view))
        {
            watch.allowance = 0.0;
            return None;
        }
        watch.allowance =
            if contact.is_some() { recycle } else { max(gap - half_margin, min(recycle, tolerances.graze)) };
        if std::mem::take(&mut watch.has_landed)
            && let Some(Change::Contact { manifold, .. }) = &mut contact
        {
            self.widen(watch.proxies, manifold, &view);
            watch.allowance = 0.0;
        }
        contact
    }

    /// The contact that two pieces will have when they meet within the step, if they do.
    #[inline(never)]
    fn sweep(
        &self,
        watch: &Watch,
        [a, b]: [&Piece; 2],
        [first, second]: [&Frame; 2],
        margins: &Margins,
    ) -> Option<Change> {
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
        if self.is_ghost(watch.proxies, watch.owners, &manifold, &then) {
            return None;
        }
        self.widen(watch.proxies, &mut manifold, &then);
        let now = first.view_of(second);
        let [then, now] = if manifold.flipped { [then.inverse(), now.inverse()] } else { [then, now] };
        manifold.radial = false;
        manifold.measure(&now);
        Some(Change::Contact { manifold, lead: cross(manifold.normal, then.position - now.position) })
    }
}
