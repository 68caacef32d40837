//! Runs the equation kernels over a group's batches.

use jostle2d_base::append;
use jostle2d_dynamics::lanes::BodyLanes;
use jostle2d_dynamics::{Link, Overload, RigidBody};
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{LANES, Lanes, Quad, Simd, Wide, WideVector, gather};

use super::law::Progress;
use super::points::PointsWork;
use super::scalar::ScalarWork;
use super::{GoalKind, JointBatches, MeasureKind, RowKind};
use crate::bodies::{Bodies, Indices, InverseMass, Twist, TwistLanes};
use crate::overloads::{growth, report};
use crate::trim::{LARGEST_TURNING, Trims, split_firmness};
use crate::tuning::Tuning;

/// A row that alone calls for this share of a body's inertia is looked at for ballast.
const STRAINED_SHARE: Real = 0.5;

/// What a group's joints need within a step, in the order in which they are solved.
#[derive(Clone, Debug, Default)]
pub(crate) struct JointWork {
    heads: Vec<HeadWork>,
    points: Vec<PointsWork>,
    scalars: Vec<ScalarWork>,
    has_springs: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct HeadWork {
    masses: [TwistLanes; 2],
    /// The warm start repeats the last sub-step's impulses along the Jacobians that they had then. This is the
    /// impulse on each body that makes up for how those have turned since.
    correction: [TwistLanes; 2],
    crowd: Lanes,
    /// Into how many parts each body is split, if any is.
    parts: Option<[Lanes; 2]>,
}

impl RowKind {
    fn has_turning_jacobian(self) -> bool {
        matches!(self.measure, MeasureKind::Offset | MeasureKind::Distance | MeasureKind::Pulley)
    }

    fn needs_angles(self) -> bool {
        matches!(self.measure, MeasureKind::Angle | MeasureKind::Raw) && self.goal != GoalKind::Speed
    }
}

/// Evaluates `$body` for each head, with its rows. `$points` and `$scalars` yield the rows' working data in turn.
macro_rules! each_head {
    ($self:ident, $batches:ident, |$kinds:ident, $head:ident, $work:ident, $rows:ident, $points:ident, $scalars:ident| $body:expr) => {
        let (mut works, mut $points, mut $scalars) =
            ($self.heads.iter_mut(), $self.points.iter_mut(), $self.scalars.iter_mut());
        for batch in $batches.by_color.iter_mut().flat_map(|batches| batches.iter_mut()) {
            let $kinds = &batch.signature[..];
            for (($head, $rows), $work) in batch.heads.iter().zip(batch.rows.chunks_mut($kinds.len())).zip(&mut works) {
                $body;
            }
        }
    };
}

impl JointWork {
    /// Makes room for these batches.
    pub(crate) fn plan(&mut self, batches: &JointBatches) {
        let mut used = [0; 3];
        self.has_springs = false;
        for batch in batches.by_color.iter().flat_map(|batches| batches.iter()) {
            used[0] += batch.heads.len();
            self.has_springs |= !batch.heads.is_empty() && has_spring(&batch.signature);
            batch
                .signature
                .iter()
                .for_each(|kind| used[1 + usize::from(kind.measure != MeasureKind::Points)] += batch.heads.len());
        }
        self.reserve(used);
    }

    /// Makes room for all that `other` has room for.
    pub(crate) fn grow_to(&mut self, other: &Self) {
        self.reserve([other.heads.len(), other.points.len(), other.scalars.len()]);
    }

    fn reserve(&mut self, [heads, points, scalars]: [usize; 3]) {
        self.heads.resize_with(heads.max(self.heads.len()), Default::default);
        self.points.resize_with(points.max(self.points.len()), Default::default);
        self.scalars.resize_with(scalars.max(self.scalars.len()), Default::default);
    }

    /// Evaluates the equations for the bodies as they now stand, and applies last step's impulses.
    #[inline(always)]
    pub(crate) fn begin<S: Simd>(
        &mut self,
        simd: S,
        batches: &mut JointBatches,
        velocity: &mut [Quad],
        all: &[RigidBody],
        trims: Option<Trims<'_>>,
        tuning: &Tuning,
    ) {
        let zero = Twist::zero(simd);
        let unturned = WideVector { x: Wide::splat(simd, 1.0), y: zero.angular };
        each_head!(self, batches, |kinds, head, work, rows, points, scalars| {
            let mut starts =
                [BodyLanes::gather(simd, all, &head.bodies[0]), BodyLanes::gather(simd, all, &head.bodies[1])];
            work.parts = None;
            if let Some(trims) = trims {
                trims.weigh_down(simd, &mut starts, &head.bodies);
                let parts = [trims.parts(simd, &head.bodies[0]), trims.parts(simd, &head.bodies[1])];
                if (parts[0].max(parts[1]) - 1.0).is_positive().any() {
                    work.parts = Some([parts[0].store(), parts[1].store()]);
                }
            }
            let is_used = head.is_used.load(simd);
            let mut masses = [Twist::inverse_mass(&starts[0]), Twist::inverse_mass(&starts[1])];
            for (side, mass) in masses.iter_mut().enumerate() {
                *mass = Twist { linear: mass.linear * is_used, angular: mass.angular * is_used };
                work.masses[side].set(*mass);
                work.correction[side].set(zero);
            }
            if has_spring(kinds) {
                let springs = |lane: usize, side: usize| all[head.bodies[side][lane] as usize].springs;
                work.crowd =
                    Lanes(std::array::from_fn(|lane| Real::from(springs(lane, 0).max(springs(lane, 1)).max(1))));
            }
            let (shifts, rotations, turns) = ([zero.linear; 2], [unturned; 2], [zero.angular; 2]);
            let ((split_masses, split_firmness), crowd) = (work.split(simd, masses), work.crowd.load(simd));
            let now = Progress { shifts, rotations, turns, masses, split_masses, split_firmness, crowd, h: tuning.h };
            let mut twists = gather_both(simd, velocity, &head.ids);
            for (&kind, row) in kinds.iter().zip(rows) {
                row.total_impulse = Default::default();
                if kind.measure == MeasureKind::Points {
                    let Some(work) = points.next() else { return };
                    work.span.between(simd, row, &starts);
                    work.evaluate(simd, kind, row, &now, tuning);
                    work.apply(simd, &mut twists, &masses, row.impulse.load(simd));
                } else {
                    let Some(work) = scalars.next() else { return };
                    work.begin(simd, (kind, row), (head, all), &starts);
                    work.measure(simd, kind, row, &now);
                    work.weigh(simd, kind, row, &now);
                    work.apply(simd, kind, &mut twists, &masses, row.impulse.x.load(simd));
                }
            }
            scatter_both(simd, twists, velocity, &head.ids)
        });
    }

    /// The pass before the bodies move, in which errors pull like springs.
    ///
    /// True springs go first. If a body moved off with a spring's impulse before its other joints had answered, their
    /// late answer would feed the swing.
    #[inline(always)]
    pub(crate) fn push<S: Simd>(
        &mut self,
        simd: S,
        batches: &mut JointBatches,
        velocity: &mut [Quad],
        tuning: &Tuning,
    ) {
        for springs in [true, false].into_iter().skip(usize::from(!self.has_springs)) {
            self.push_some(simd, batches, velocity, tuning, springs);
        }
    }

    /// Pushes with only the springs, or with all other rows.
    #[inline(always)]
    fn push_some<S: Simd>(
        &mut self,
        simd: S,
        batches: &mut JointBatches,
        velocity: &mut [Quad],
        tuning: &Tuning,
        springs: bool,
    ) {
        let has_springs = self.has_springs;
        each_head!(self, batches, |kinds, head, work, rows, points, scalars| {
            let is_first_visit = springs == (has_springs && has_spring(kinds));
            if springs && !is_first_visit {
                for kind in kinds {
                    if kind.measure == MeasureKind::Points { _ = points.next() } else { _ = scalars.next() }
                }
                continue;
            }
            let masses = [work.masses[0].load(simd), work.masses[1].load(simd)];
            let mut twists = gather_both(simd, velocity, &head.ids);
            for side in (0..2).filter(|_| is_first_visit) {
                let correction = work.correction[side].load(simd);
                twists[side].push(&masses[side], correction.linear, correction.angular);
            }
            for (&kind, row) in kinds.iter().zip(rows) {
                if kind.measure == MeasureKind::Points {
                    let Some(work) = points.next() else { return };
                    if springs == (kind.goal == GoalKind::Spring) {
                        let change = work.solve(simd, (kind, row), &twists, tuning, false);
                        work.apply(simd, &mut twists, &masses, change);
                    }
                } else {
                    let Some(work) = scalars.next() else { return };
                    if springs == (kind.goal == GoalKind::Spring) {
                        let change = work.solve(simd, (kind, row), &twists, tuning, false);
                        work.apply(simd, kind, &mut twists, &masses, change);
                    }
                }
            }
            scatter_both(simd, twists, velocity, &head.ids)
        });
    }

    /// The pass after the bodies have moved. It evaluates the equations for itself and for the next push.
    #[inline(always)]
    pub(crate) fn relax<S: Simd>(
        &mut self,
        simd: S,
        batches: &mut JointBatches,
        bodies: &mut Bodies<'_>,
        tuning: &Tuning,
    ) {
        each_head!(self, batches, |kinds, head, work, rows, points, scalars| {
            let now = work.progress(simd, bodies, &head.ids, kinds.iter().any(|kind| kind.needs_angles()), tuning.h);
            let mut twists = gather_both(simd, bodies.velocity, &head.ids);
            let mut correction = [Twist::zero(simd); 2];
            for (&kind, row) in kinds.iter().zip(rows) {
                if kind.measure == MeasureKind::Points {
                    let Some(work) = points.next() else { return };
                    let impulse = row.impulse.load(simd);
                    let before = work.moments(simd, impulse);
                    work.evaluate(simd, kind, row, &now, tuning);
                    let after = work.moments(simd, impulse);
                    correction[0].angular += after[0] - before[0];
                    correction[1].angular += after[1] - before[1];
                    if kind.is_relaxed(&work.stiff_share) {
                        let change = work.solve(simd, (kind, row), &twists, tuning, true);
                        work.apply(simd, &mut twists, &now.masses, change);
                    }
                    row.total_impulse = (row.total_impulse.load(simd) + row.impulse.load(simd)).store();
                    continue;
                }
                let Some(work) = scalars.next() else { return };
                work.time += tuning.h;
                if kind.has_turning_jacobian() {
                    let impulse = row.impulse.x.load(simd);
                    let before = [work.spread(simd, 0, impulse), work.spread(simd, 1, impulse)];
                    work.measure(simd, kind, row, &now);
                    work.weigh(simd, kind, row, &now);
                    for side in 0..2 {
                        let after = work.spread(simd, side, impulse);
                        correction[side].linear = correction[side].linear + (after.linear - before[side].linear);
                        correction[side].angular += after.angular - before[side].angular;
                    }
                } else {
                    work.measure(simd, kind, row, &now);
                }
                if kind.is_relaxed(&work.stiff_share) {
                    let change = work.solve(simd, (kind, row), &twists, tuning, true);
                    work.apply(simd, kind, &mut twists, &now.masses, change);
                }
                row.total_impulse.x = (row.total_impulse.x.load(simd) + row.impulse.x.load(simd)).store();
            }
            work.correction[0].set(correction[0]);
            work.correction[1].set(correction[1]);
            scatter_both(simd, twists, bodies.velocity, &head.ids)
        });
    }

    #[inline(always)]
    pub(crate) fn find_overloads<S: Simd>(
        &mut self,
        simd: S,
        batches: &mut JointBatches,
        tuning: &Tuning,
        found: &mut Vec<Overload>,
    ) {
        each_head!(self, batches, |kinds, head, work, rows, points, scalars| {
            let mut give = Wide::splat(simd, 0.0);
            for (&kind, row) in kinds.iter().zip(rows) {
                let inverse_mass = if kind.measure == MeasureKind::Points {
                    let Some(point) = points.next() else { return };
                    point.inverse_mass(simd, &[work.masses[0].load(simd), work.masses[1].load(simd)])
                } else {
                    let Some(scalar) = scalars.next() else { return };
                    scalar.mass.load(simd).recip_or_zero()
                };
                let (last, total) = (row.impulse.load(simd), row.total_impulse.load(simd));
                let added = growth(last.dot(last).sqrt(), total.dot(total).sqrt(), tuning);
                let unit = if kind.measure == MeasureKind::Angle { 1.0 } else { tuning.meters_per_unit };
                give = give.max(added * inverse_mass * (tuning.h * unit));
            }
            report(
                give,
                &work.masses,
                |lane| (Link::Joint(head.slots[lane]), head.bodies.each_ref().map(|side| side[lane])),
                found,
            )
        });
    }

    /// Lists the joints whose forces turn a body so hard that it may need ballast.
    #[inline(always)]
    pub(crate) fn find_strained<S: Simd>(
        &mut self,
        simd: S,
        batches: &mut JointBatches,
        tuning: &Tuning,
        found: &mut Vec<u32>,
    ) {
        let most = LARGEST_TURNING * STRAINED_SHARE * tuning.inverse_h;
        each_head!(self, batches, |kinds, head, work, rows, points, scalars| {
            let ([of_a, of_b], mut lanes) = ([work.masses[0].angular.load(simd), work.masses[1].angular.load(simd)], 0);
            for (&kind, row) in kinds.iter().zip(rows) {
                let [a, b] = if kind.measure == MeasureKind::Points {
                    let Some(point) = points.next() else { return };
                    let (a, b) = (point.span.arms[0].load(simd), point.span.arms[1].load(simd));
                    [a.dot(a), b.dot(b)]
                } else {
                    let Some(scalar) = scalars.next() else { return };
                    [scalar.squared_arm(simd, kind, 0), scalar.squared_arm(simd, kind, 1)]
                };
                let impulse = row.impulse.load(simd);
                let squared_spin = impulse.dot(impulse) * (a * of_a * of_a).max(b * of_b * of_b);
                lanes |= squared_spin.gt(squared_spin.constant(most * most)).bits();
            }
            if lanes != 0 {
                (0..LANES).filter(|lane| lanes >> lane & 1 == 1).for_each(|lane| append(found, head.slots[lane]));
            }
        });
    }
}

#[inline(always)]
fn has_spring(kinds: &[RowKind]) -> bool {
    kinds.iter().any(|kind| kind.goal == GoalKind::Spring)
}

impl HeadWork {
    /// The split inverse masses, and the firmness that goes with them.
    #[inline(always)]
    fn split<S: Simd>(&self, simd: S, mut masses: [InverseMass<S>; 2]) -> ([InverseMass<S>; 2], Wide<S>) {
        let Some([a, b]) = &self.parts else { return (masses, Wide::splat(simd, 1.0)) };
        let parts = [a.load(simd), b.load(simd)];
        for (mass, parts) in masses.iter_mut().zip(parts) {
            *mass = Twist { linear: mass.linear * parts, angular: mass.angular * parts };
        }
        (masses, split_firmness(parts[0].max(parts[1])))
    }

    #[inline(always)]
    fn progress<S: Simd>(
        &self,
        simd: S,
        bodies: &Bodies<'_>,
        ids: &[Indices; 2],
        needs_angles: bool,
        h: Real,
    ) -> Progress<S> {
        let a = gather(simd, &ids[0], |id| bodies.pose[id as usize]);
        let b = gather(simd, &ids[1], |id| bodies.pose[id as usize]);
        let moved = if needs_angles { gather_both(simd, bodies.displacement, ids) } else { [Twist::zero(simd); 2] };
        let masses = [self.masses[0].load(simd), self.masses[1].load(simd)];
        let (split_masses, split_firmness) = self.split(simd, masses);
        Progress {
            shifts: [WideVector { x: a[0], y: a[1] }, WideVector { x: b[0], y: b[1] }],
            rotations: [WideVector { x: a[2], y: a[3] }, WideVector { x: b[2], y: b[3] }],
            turns: [moved[0].angular, moved[1].angular],
            masses,
            split_masses,
            split_firmness,
            crowd: self.crowd.load(simd),
            h,
        }
    }
}

#[inline(always)]
fn gather_both<S: Simd>(simd: S, from: &[Quad], ids: &[Indices; 2]) -> [Twist<S>; 2] {
    [Twist::gather(simd, from, &ids[0]), Twist::gather(simd, from, &ids[1])]
}

#[inline(always)]
fn scatter_both<S: Simd>(simd: S, twists: [Twist<S>; 2], to: &mut [Quad], ids: &[Indices; 2]) {
    twists[0].scatter(simd, to, &ids[0]);
    twists[1].scatter(simd, to, &ids[1]);
}
