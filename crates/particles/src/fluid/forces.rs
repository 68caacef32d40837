//! The two passes of a sub-step: one for the pressures, and one for the forces.

use std::f32::consts::PI;

use jostle2d_math::Real;
use jostle2d_parallel::lanes::{IN_ORDER, LANES, Lanes, Mask, Quad, Simd, VectorLanes, Wide, WideVector, gather};

use super::clusters::{LONGEST_LIST, Lists};
use super::kernel::{BREADTH, DRAG, SUPPORT, steepness, weight};
use super::strain::{Law, Strains};

/// Suction would crowd the points of a surface into a skin, which the kernel does not resist. So within this many spacings it
/// repels, and at no distance it is the second number times as strong as the pull.
const CORE: Real = 1.0;
const REPULSION: Real = 12.0;

/// From the first of these sums on, walls count less, and from the second not at all. So they fill at most the mean of the two, and a
/// point on its own is under no pressure, however it is hemmed in.
pub(super) const HEMMED: [Real; 2] = [0.6, 0.8];

/// What only a cluster itself needs. All that other passes read is kept apart from it, or each would drag the whole of a large
/// fluid through the cache.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cluster {
    pub(super) strains: Strains,
    /// The suction of a point that has no company at all.
    pub(super) tension: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tuning {
    pub(super) norm: Real,
    pub(super) law: Law,
    pub(super) has_tension: bool,
}

/// One task's clusters, from the place `first` on. The slices are those of the [pool](super::pool::Pool).
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) first: usize,
    pub(super) lists: &'a Lists,
    pub(super) quads: &'a [Quad],
    pub(super) natures: &'a [Quad],
    pub(super) walls: &'a [Lanes],
    pub(super) mobilities: &'a [Lanes],
    pub(super) tuning: Tuning,
}

impl Task<'_> {
    /// The quads and natures of the cluster at a place.
    #[inline(always)]
    fn load<S: Simd, const MIXED: bool>(&self, simd: S, first: usize) -> [[Wide<S>; 4]; 2] {
        let (quads, natures) = (&self.quads[first..][..LANES], &self.natures[if MIXED { first } else { 0 }..][..LANES]);
        [gather(simd, &IN_ORDER, |lane| quads[lane as usize]), gather(simd, &IN_ORDER, |lane| natures[lane as usize])]
    }
}

#[inline(always)]
fn is_kin<S: Simd>(kind: Wide<S>, nature: &Quad) -> Mask<S> {
    kind.le(kind.constant(nature[3])) & kind.constant(nature[3]).le(kind)
}

/// For each point: its pressure, and its suction. Returns the [work](Strains::respond) of blows.
///
/// Unless the fluids are `MIXED`, all points have one nature, and there is no surface tension.
#[inline(always)]
pub(super) fn find_pressures<S: Simd, const MIXED: bool>(
    simd: S,
    task: Task<'_>,
    clusters: &mut [Cluster],
    pressures: &mut [[Real; 2]],
) -> Real {
    let (Task { first, lists, quads, tuning, .. }, zero, one) = (task, Wide::splat(simd, 0.0), Wide::splat(simd, 1.0));
    let (natures, mut works) = (&task.natures[..quads.len()], zero);
    let outputs = clusters.iter_mut().zip(pressures.as_chunks_mut::<LANES>().0);
    for ((first, list), (cluster, pressure)) in (first..).step_by(LANES).zip(lists.iter()).zip(outputs) {
        let [[x, y, ..], [area, half, _, kind]] = task.load::<S, MIXED>(simd, first);
        let (mut sum, mut company, mut inverse) = (zero, zero, one / (half + half));
        for &other in list {
            let (quad, nature) = (&quads[other as usize], &natures[other as usize]);
            if MIXED {
                inverse = one / (half + nature[1]);
            }
            let offset = WideVector { x: x - quad[0], y: y - quad[1] };
            let weight = weight((one - offset.dot(offset) * (inverse * inverse)).max(zero));
            sum += if MIXED { weight * (inverse * inverse * nature[0]) } else { weight };
            if MIXED && tuning.has_tension {
                let squared = inverse * inverse * (1.0 / (BREADTH * BREADTH));
                let broad = (one - offset.dot(offset) * squared).max(zero);
                company += is_kin(kind, nature).keep(broad * broad * broad * (squared * nature[0]));
            }
        }
        let sum = if MIXED { sum } else { sum * (inverse * inverse * area) };
        let walls = task.walls[first / LANES].load(simd).min(zero.constant(HEMMED[1]));
        let excess = (walls - HEMMED[0]).max(zero);
        let walls = walls - excess * excess * (0.5 / (HEMMED[1] - HEMMED[0]));
        let fullness = if list.len() < LONGEST_LIST { sum * tuning.norm + walls } else { zero };
        let is_free = zero.lt(task.mobilities[first / LANES].load(simd));
        let [own, work] = cluster.strains.respond(simd, fullness - one, is_free, &tuning.law);
        works += work;
        let suction = (one - company * (4.0 / PI)).max(zero) * cluster.tension.load(simd);
        let (own, suction) = (own.store(), suction.store());
        *pressure = std::array::from_fn(|lane| [own[lane], suction[lane]]);
    }
    works.store().0.iter().sum()
}

/// With r from the neighbour to the point, v their relative velocity and μ the dynamic viscosity, the force on a unit of
/// area is the sum of
///
/// ```text
/// V · (pᵢ + pⱼ − DRAG · μ / R² · v · r) · −∇W  +  V · (sᵢ + sⱼ) · ∇G
/// ```
///
/// The suction s is surface tension. It grows with how far a point lacks company of its own fluid, as the broad kernel
/// G = 4 / π · (1 − r²)³, at [`BREADTH`] times the support, measures that. So it is zero within a fluid, where a pull between
/// pairs would freeze the points into a crystal.
#[inline(always)]
pub(super) fn find_forces<S: Simd, const MIXED: bool>(
    simd: S,
    task: Task<'_>,
    pressures: &[[Real; 2]],
    changes: &mut [VectorLanes],
) {
    let (Task { first, lists, quads, tuning, .. }, zero, one) = (task, Wide::splat(simd, 0.0), Wide::splat(simd, 1.0));
    let (natures, pressures, slope) = (&task.natures[..quads.len()], &pressures[..quads.len()], 2.0 * tuning.norm);
    for ((first, list), change) in (first..).step_by(LANES).zip(lists.iter()).zip(changes) {
        let [[x, y, speed_x, speed_y], [area, half, viscosity, kind]] = task.load::<S, MIXED>(simd, first);
        let own = Lanes(std::array::from_fn(|lane| pressures[first + lane][0])).load(simd);
        let suction = Lanes(std::array::from_fn(|lane| pressures[first + lane][1])).load(simd);
        let (mut sum, mut inverse) = (WideVector { x: zero, y: zero }, one / (half + half));
        let mut drag = viscosity * inverse * inverse * DRAG;
        for &other in list {
            let (quad, nature, pressure) =
                (&quads[other as usize], &natures[other as usize], &pressures[other as usize]);
            if MIXED {
                inverse = one / (half + nature[1]);
                drag = viscosity.min(zero.constant(nature[2])) * inverse * inverse * DRAG;
            }
            let offset = WideVector { x: x - quad[0], y: y - quad[1] };
            let apart = offset.dot(offset) * (inverse * inverse);
            let parting = offset.dot(WideVector { x: speed_x - quad[2], y: speed_y - quad[3] });
            let mut push = (own + pressure[0] - drag * parting) * steepness((one - apart).max(zero));
            if MIXED {
                push = push * ((inverse * inverse * nature[0]) * (inverse * inverse));
            }
            if MIXED && tuning.has_tension {
                let squared = inverse * inverse * (1.0 / (BREADTH * BREADTH));
                let core = (one - apart * (SUPPORT * SUPPORT / (CORE * CORE))).max(zero) * REPULSION;
                let broad = (one - offset.dot(offset) * squared).max(zero);
                let broad = (broad * broad - core) * (squared * nature[0]) * squared;
                push -= is_kin(kind, nature).keep((suction + pressure[1]) * broad * (24.0 / PI / slope));
            }
            sum = sum + offset * push;
        }
        let sum = if MIXED { sum } else { sum * (inverse * inverse * area) * (inverse * inverse) };
        let slope = if list.len() < LONGEST_LIST { slope } else { 0.0 };
        *change = (sum * (task.mobilities[first / LANES].load(simd) * slope)).store();
    }
}
