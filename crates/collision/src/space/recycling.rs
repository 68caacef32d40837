//! Contact recycling: what tells whether a pair needs measuring again.

use bitflags::bitflags;
use jostle2d_base::persist;
use jostle2d_math::{Pose, Real, Vector};
use jostle2d_parallel::lanes::{LANES, Quad, Simd, WideVector, gather};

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

/// A bit for each of up to eight awake pairs that has used up its recycle distance.
#[inline(always)]
pub(super) fn expired<S: Simd>(simd: S, awake_pairs: &[AwakePair], frames: &[Frame]) -> u32 {
    let (mut lanes, mut owners) = ([0; LANES], [[0; LANES]; 2]);
    for lane in 0..LANES {
        lanes[lane] = lane.min(awake_pairs.len() - 1) as u32;
        [owners[0][lane], owners[1][lane]] = awake_pairs[lanes[lane] as usize].owners;
    }
    let place = |owner: u32| {
        let position = frames[owner as usize].position;
        [position.rounded().x, position.rounded().y, position.remainder().x, position.remainder().y]
    };
    let heading = |owner: u32| {
        let frame = &frames[owner as usize];
        [frame.rotation.cos(), frame.rotation.sin(), frame.leeway, frame.travel]
    };
    let motion = |owner: u32| {
        let frame = &frames[owner as usize];
        [frame.shift.x, frame.shift.y, frame.turn, frame.reach]
    };
    let (a, b) = (gather(simd, &owners[0], place), gather(simd, &owners[1], place));
    let ([cos_a, sin_a, leeway_a, _], [cos_b, sin_b, leeway_b, _]) =
        (gather(simd, &owners[0], heading), gather(simd, &owners[1], heading));
    let [x, y, cos, sin] = gather(simd, &lanes, |lane| awake_pairs[lane as usize].measured);
    // The owners only fill the quad, so that it is one load.
    let [reach, recycle_distance, ..] = gather(simd, &lanes, |lane| {
        let AwakePair { reach, recycle_distance, owners, .. } = awake_pairs[lane as usize];
        [reach, recycle_distance, Real::from_bits(owners[0]), Real::from_bits(owners[1])]
    });
    let (back, zero) = (WideVector { x: cos_a, y: -sin_a }, x.constant(0.0));
    let between = WideVector { x: (b[0] - a[0]) + (b[2] - a[2]), y: (b[1] - a[1]) + (b[3] - a[3]) };
    let shifted = between.rotated(back).unless(reach.lt(zero), between) - WideVector { x, y };
    let turned = WideVector { x: cos_b, y: sin_b }.rotated(back) - WideVector { x: cos, y: sin };
    let (own, other) = (gather(simd, &owners[0], motion), gather(simd, &owners[1], motion));
    let closing = WideVector { x: other[0] - own[0], y: other[1] - own[1] };
    let turning = own[2].max(-own[2]) * own[3] + other[2].max(-other[2]) * other[3];
    let ahead = (closing.dot(closing).sqrt() + turning - leeway_a.min(leeway_b)).max(zero);
    let used = shifted.dot(shifted).sqrt() + reach.max(zero) * turned.dot(turned).sqrt() + ahead;
    recycle_distance.le(used).bits() & ((1 << awake_pairs.len()) - 1)
}
