//! Contact recycling: what tells whether a pair needs measuring again.

use bitflags::bitflags;
use jostle2d_base::persist;
use jostle2d_math::{Pose, Real, Vector};
use jostle2d_parallel::lanes::{IN_ORDER, LANES, Quad, Simd, Wide, WideVector, gather};

use super::Frame;

/// In place of the reach: both pieces are discs about their owners' origins, so that turning changes nothing.
const ROUND: Real = -1.0;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct AwakePair {
    /// The second frame as seen from the first, when the pair was last measured: x, y, cosine and sine.
    measured: Quad,
    /// How far the second outline moves for each radian that it turns, or [`ROUND`].
    reach: Real,
    /// How far the second outline may move from there. The motion to come counts too, beyond the pair's leeway.
    recycle_distance: Real,
    pub(super) owners: [u32; 2],
    /// The pair's slot, and above that the [`Flags`].
    bits: u32,
}

persist!(AwakePair { measured, reach, recycle_distance, owners, bits });

bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Flags: u32 {
        const HAS_CONTACT = 1 << 30;
        /// One piece has begun to drop through the other, and goes on until they have parted.
        const IS_PASSING = 1 << 31;
    }
}

impl AwakePair {
    pub(super) fn new(slot: u32, has_contact: bool, owners: [u32; 2]) -> Self {
        let flags = if has_contact { Flags::HAS_CONTACT } else { Flags::empty() };
        Self { measured: [0.0; 4], reach: 0.0, recycle_distance: 0.0, owners, bits: slot | flags.bits() }
    }

    #[inline]
    pub(super) fn pair(&self) -> u32 {
        self.bits & !Flags::all().bits()
    }

    #[inline]
    pub(super) fn has(&self, flag: Flags) -> bool {
        self.bits & flag.bits() != 0
    }

    #[inline]
    pub(super) fn set(&mut self, flag: Flags, is_on: bool) {
        self.bits = self.bits & !flag.bits() | if is_on { flag.bits() } else { 0 };
    }

    /// Has the pair measured in the next pass, as one without a contact.
    pub(super) fn start_afresh(&mut self) {
        self.conclude(false, 0.0);
    }

    /// Notes how the pair lies: the second frame's `view` from the first, and `between` them in world axes.
    #[inline]
    pub(super) fn note(&mut self, view: &Pose, between: Vector, reaches: [Real; 2]) {
        let (seen, reach) = if reaches[0] + reaches[1] == 0.0 { (between, ROUND) } else { (view.position, reaches[1]) };
        (self.measured, self.reach) = ([seen.x, seen.y, view.rotation.cos(), view.rotation.sin()], reach);
    }

    /// Notes what measuring found, and how far the pair may shift until it is measured again.
    #[inline]
    pub(super) fn conclude(&mut self, has_contact: bool, recycle_distance: Real) {
        self.set(Flags::HAS_CONTACT, has_contact);
        self.recycle_distance = recycle_distance;
    }
}

/// A bit for each of eight awake pairs that has used up its recycle distance.
#[inline(always)]
pub(super) fn expired<S: Simd>(simd: S, pairs: &[AwakePair; LANES], frames: &[Frame]) -> u32 {
    let [x, y, cos, sin] = gather(simd, &IN_ORDER, |lane| pairs[lane as usize].measured);
    // The owners only fill the quad, so that it is one load.
    let [reach, recycle_distance, ..] = gather(simd, &IN_ORDER, |lane| {
        let AwakePair { reach, recycle_distance, owners, .. } = pairs[lane as usize];
        [reach, recycle_distance, Real::from_bits(owners[0]), Real::from_bits(owners[1])]
    });
    let (a, b) = (FrameLanes::gather(simd, pairs, 0, frames), FrameLanes::gather(simd, pairs, 1, frames));
    let (back, zero) = (WideVector { x: a.rotation.x, y: -a.rotation.y }, x.constant(0.0));
    let between = (b.position - a.position) + (b.remainder - a.remainder);
    let shifted = between.rotated(back).unless(reach.lt(zero), between) - WideVector { x, y };
    let (turned, closing) = (b.rotation.rotated(back) - WideVector { x: cos, y: sin }, b.shift - a.shift);
    let ahead = (closing.dot(closing).sqrt() + (a.turning + b.turning) - a.leeway.min(b.leeway)).max(zero);
    let used = shifted.dot(shifted).sqrt() + reach.max(zero) * turned.dot(turned).sqrt() + ahead;
    recycle_distance.le(used).bits()
}

struct FrameLanes<S: Simd> {
    position: WideVector<S>,
    remainder: WideVector<S>,
    rotation: WideVector<S>,
    leeway: Wide<S>,
    shift: WideVector<S>,
    /// How far the turn to come moves the outline.
    turning: Wide<S>,
}

impl<S: Simd> FrameLanes<S> {
    #[inline(always)]
    fn gather(simd: S, pairs: &[AwakePair; LANES], side: usize, all: &[Frame]) -> Self {
        let mut frames = [&all[0]; LANES];
        frames.iter_mut().zip(pairs).for_each(|(frame, pair)| *frame = &all[pair.owners[side] as usize]);
        let [x, y, rest_x, rest_y] = gather(simd, &IN_ORDER, |lane| {
            let position = frames[lane as usize].position;
            [position.rounded().x, position.rounded().y, position.remainder().x, position.remainder().y]
        });
        let [cos, sin, leeway, _] = gather(simd, &IN_ORDER, |lane| {
            let frame = frames[lane as usize];
            [frame.rotation.cos(), frame.rotation.sin(), frame.leeway, frame.travel]
        });
        let [shift_x, shift_y, turn, reach] = gather(simd, &IN_ORDER, |lane| {
            let frame = frames[lane as usize];
            [frame.shift.x, frame.shift.y, frame.turn, frame.reach]
        });
        Self {
            position: WideVector { x, y },
            remainder: WideVector { x: rest_x, y: rest_y },
            rotation: WideVector { x: cos, y: sin },
            leeway,
            shift: WideVector { x: shift_x, y: shift_y },
            turning: turn.max(-turn) * reach,
        }
    }
}
