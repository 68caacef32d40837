//! A point during a step is one [`Quad`]: its position, then its velocity.

use jostle2d_math::{Aabb, Real, Vector, max, min};
use jostle2d_parallel::lanes::{Lanes, Quad, Simd, Wide, WideVector, gather, scatter};

use crate::colors::Indices;

/// A point's solver id within its system. The first id is a spare, for lanes that are not in use.
#[inline]
pub(crate) fn solver_id(slot: u32) -> usize {
    slot as usize + 1
}

#[inline(always)]
pub(crate) fn position(quad: &Quad) -> Vector {
    Vector::new(quad[0], quad[1])
}

#[inline(always)]
pub(crate) fn velocity(quad: &Quad) -> Vector {
    Vector::new(quad[2], quad[3])
}

#[inline(always)]
pub(crate) fn push(quad: &mut Quad, change: Vector) {
    quad[2] += change.x;
    quad[3] += change.y;
}

/// The boxes round some points' positions, and round their velocities.
#[inline(always)]
pub(crate) fn spread<S: Simd>(simd: S, state: &[Quad]) -> (Aabb, Aabb) {
    let (mut low, mut high) = (Wide::splat(simd, Real::INFINITY), Wide::splat(simd, Real::NEG_INFINITY));
    let (pairs, odd) = state.as_chunks::<2>();
    let last = odd.first().map(|&quad| [quad; 2]);
    for pairs in [pairs, last.as_slice()] {
        for pair in pairs {
            let both = Lanes(std::array::from_fn(|lane| pair[lane / 4][lane % 4])).load(simd);
            (low, high) = (both.min(low), both.max(high));
        }
    }
    let (low, high) = (low.store(), high.store());
    let low: Quad = std::array::from_fn(|i| min(low[i], low[i + 4]));
    let high: Quad = std::array::from_fn(|i| max(high[i], high[i + 4]));
    (Aabb { min: position(&low), max: position(&high) }, Aabb { min: velocity(&low), max: velocity(&high) })
}

/// The largest of these numbers, without its sign.
#[inline]
pub(crate) fn largest<'a>(numbers: impl IntoIterator<Item = &'a Real>) -> Real {
    // Such numbers are in the order of their bits, and the compiler may compare integers several at a time.
    Real::from_bits(numbers.into_iter().fold(0, |most, number| most.max(number.abs().to_bits() as i32)) as u32)
}

/// The ways in which points on one spot part. They differ, so that a crowd spreads in the plane and not along a line.
#[inline(always)]
pub(crate) fn scattered_directions<S: Simd>(simd: S) -> WideVector<S> {
    const COSINES: Lanes = Lanes([1.0, 0.0, 0.6, -0.8, -0.28, 0.96, -0.6, 0.8]);
    const SINES: Lanes = Lanes([0.0, 1.0, 0.8, 0.6, -0.96, -0.28, -0.8, -0.6]);
    WideVector { x: COSINES.load(simd), y: SINES.load(simd) }
}

/// Eight points in registers.
#[derive(Clone, Copy)]
pub(crate) struct WidePoints<S: Simd> {
    pub(crate) position: WideVector<S>,
    pub(crate) velocity: WideVector<S>,
}

impl<S: Simd> WidePoints<S> {
    #[inline(always)]
    pub(crate) fn gather(simd: S, from: &[Quad], points: &Indices) -> Self {
        let [x, y, speed_x, speed_y] = gather(simd, points, |id| from[id as usize]);
        Self { position: WideVector { x, y }, velocity: WideVector { x: speed_x, y: speed_y } }
    }

    /// Lanes may share an id only if nothing moves it, so the order of the writes does not matter.
    #[inline(always)]
    pub(crate) fn scatter(self, simd: S, to: &mut [Quad], points: &Indices) {
        let fields = [self.position.x, self.position.y, self.velocity.x, self.velocity.y];
        scatter(simd, points, fields, |id, quad| to[id as usize] = quad);
    }
}
