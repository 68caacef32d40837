//! Equations of one row. Each measure gives a value and a Jacobian J, as `Measure::rows` does; then
//!
//! ```text
//! rate = J · velocities        mass = 1 / (J M⁻¹ Jᵀ)
//! impulse ← keep · impulse − rate gain · rate − error gain · (value − goal)
//! ```

use jostle2d_dynamics::RigidBody;
use jostle2d_dynamics::lanes::BodyLanes;
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{LANES, Lanes, Simd, Wide, WideVector};

use super::law::{Progress, Span, soft_gains, stiff_share};
use super::{GoalKind, Head, MeasureKind, RowBlock, RowKind};
use crate::bodies::{InverseMass, Twist, TwistLanes};
use crate::tuning::Tuning;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ScalarWork {
    value: Lanes,
    start_value: Lanes,
    /// Since the step began.
    pub(super) time: Real,
    pub(super) mass: Lanes,
    /// The mass that a rigid row's stiffness goes by.
    sprung_mass: Lanes,
    jacobian: [TwistLanes; 2],
    /// Of a soft row: keep, rate gain and error gain.
    gains: [Lanes; 3],
    pub(super) stiff_share: Lanes,
    /// An offset keeps its axis in the second of the starts.
    span: Span,
}

impl ScalarWork {
    /// Notes what stays the same throughout the step.
    #[inline(always)]
    pub(super) fn begin<S: Simd>(
        &mut self,
        simd: S,
        (kind, row): (RowKind, &RowBlock),
        (head, all): (&Head, &[RigidBody]),
        starts: &[BodyLanes<S>; 2],
    ) {
        self.time = 0.0;
        match kind.measure {
            MeasureKind::Angle => {
                self.jacobian[0].angular = (-row.ratio.load(simd)).store();
                self.jacobian[1].angular = Lanes([1.0; LANES]);
                // Whole turns pile up without end, so this one difference is taken in double precision.
                for lane in (0..LANES).filter(|_| kind.goal != GoalKind::Speed) {
                    let [a, b] = [0, 1].map(|side| all[head.bodies[side][lane] as usize].angle());
                    let zero = f64::from(row.extras[0].x[lane]) + f64::from(row.extras[0].y[lane]);
                    self.start_value[lane] = (b - f64::from(row.ratio[lane]) * a - zero) as Real;
                }
            }
            MeasureKind::Raw => {
                self.jacobian[0] = TwistLanes { linear: row.anchors[0], angular: row.extras[0].x };
                self.jacobian[1] = TwistLanes { linear: row.anchors[1], angular: row.extras[0].y };
                self.start_value = row.ratio;
            }
            MeasureKind::Pulley => self.span.over_wheels(simd, row, starts),
            _ => {
                self.span.between(simd, row, starts);
                self.span.starts[1] = row.extras[0].load(simd).rotated(starts[0].rotation).store();
            }
        }
    }

    #[inline(always)]
    pub(super) fn measure<S: Simd>(&mut self, simd: S, kind: RowKind, row: &RowBlock, now: &Progress<S>) {
        let along_x = WideVector { x: Wide::splat(simd, 1.0), y: Wide::splat(simd, 0.0) };
        let (linear, arms, value) = match kind.measure {
            MeasureKind::Angle if kind.goal == GoalKind::Speed => return,
            MeasureKind::Angle | MeasureKind::Raw => {
                let moved = [
                    Twist { linear: now.shifts[0], angular: now.turns[0] },
                    Twist { linear: now.shifts[1], angular: now.turns[1] },
                ];
                self.value = (self.start_value.load(simd) + self.rate(simd, kind, &moved)).store();
                return;
            }
            MeasureKind::Offset => {
                let ([a, b], span) = self.span.now(simd, now);
                let axis = self.span.starts[1].load(simd).rotated(now.rotations[0]);
                ([-axis, axis], [a + span, b], axis.dot(span))
            }
            MeasureKind::Pulley => {
                let ((a, moved_a), (b, moved_b)) = (self.span.end(simd, 0, now), self.span.end(simd, 1, now));
                let (down_a, length_a) = (self.span.starts[0].load(simd) + moved_a).normalized_or(along_x);
                let (down_b, length_b) = (self.span.starts[1].load(simd) + moved_b).normalized_or(along_x);
                let ratio = row.ratio.load(simd);
                ([down_a, down_b * ratio], [a, b], length_a + ratio * length_b)
            }
            _ => {
                let (arms, span) = self.span.now(simd, now);
                let (direction, distance) = span.normalized_or(along_x);
                ([-direction, direction], arms, distance)
            }
        };
        self.value = value.store();
        for side in 0..2 {
            self.jacobian[side].set(Twist { linear: linear[side], angular: arms[side].cross(linear[side]) });
        }
    }

    /// Finds the mass and the gains for the present Jacobian.
    #[inline(always)]
    pub(super) fn weigh<S: Simd>(&mut self, simd: S, kind: RowKind, row: &RowBlock, now: &Progress<S>) {
        let inverse_mass = self.inverse_mass(simd, kind, &now.split_masses);
        let mass = inverse_mass.recip_or_zero();
        (self.mass, self.sprung_mass) = (mass.store(), (mass * kind.split_firmness(now)).store());
        if kind.is_soft {
            let (pull, drag) =
                soft_gains(simd, kind, row, [self.inverse_mass(simd, kind, &now.masses), inverse_mass], now);
            self.stiff_share = stiff_share(pull, inverse_mass, now.h).store();
            let leak = pull.constant(1.0) / (drag * inverse_mass + 1.0);
            self.gains = [(drag * inverse_mass * leak).store(), (drag * leak).store(), (pull * leak).store()];
        }
    }

    #[inline(always)]
    fn inverse_mass<S: Simd>(&self, simd: S, kind: RowKind, masses: &[InverseMass<S>; 2]) -> Wide<S> {
        let mut inverse_mass = Wide::splat(simd, 0.0);
        for (jacobian, mass) in self.jacobian.iter().zip(masses) {
            let Twist { linear, angular } = jacobian.load(simd);
            inverse_mass += mass.angular * angular * angular;
            if kind.measure != MeasureKind::Angle {
                inverse_mass += mass.linear.x * linear.x * linear.x + mass.linear.y * linear.y * linear.y;
            }
        }
        inverse_mass
    }

    #[inline(always)]
    fn rate<S: Simd>(&self, simd: S, kind: RowKind, [a, b]: &[Twist<S>; 2]) -> Wide<S> {
        let [of_a, of_b] = [self.jacobian[0].load(simd), self.jacobian[1].load(simd)];
        if kind.measure == MeasureKind::Angle {
            return of_a.angular * a.angular + b.angular;
        }
        (of_a.linear.dot(a.linear) + of_b.linear.dot(b.linear)) + (of_a.angular * a.angular + of_b.angular * b.angular)
    }

    /// The square of about the most torque that a unit of force can put on one body.
    #[inline(always)]
    pub(super) fn squared_arm<S: Simd>(&self, simd: S, kind: RowKind, side: usize) -> Wide<S> {
        let (arm, turning) = (self.span.arms[side].load(simd), self.jacobian[side].angular.load(simd));
        match kind.measure {
            MeasureKind::Angle | MeasureKind::Raw => turning * turning,
            MeasureKind::Offset if side == 0 => {
                let reach = arm + self.span.starts[0].load(simd);
                reach.dot(reach)
            }
            _ => arm.dot(arm),
        }
    }

    /// What an impulse along the row comes to on one body.
    #[inline(always)]
    pub(super) fn spread<S: Simd>(&self, simd: S, side: usize, impulse: Wide<S>) -> Twist<S> {
        let jacobian = self.jacobian[side].load(simd);
        Twist { linear: jacobian.linear * impulse, angular: jacobian.angular * impulse }
    }

    #[inline(always)]
    pub(super) fn apply<S: Simd>(
        &self,
        simd: S,
        kind: RowKind,
        twists: &mut [Twist<S>; 2],
        masses: &[InverseMass<S>; 2],
        impulse: Wide<S>,
    ) {
        for side in 0..2 {
            let spread = self.spread(simd, side, impulse);
            if kind.measure == MeasureKind::Angle {
                twists[side].angular += masses[side].angular * spread.angular;
            } else {
                twists[side].push(&masses[side], spread.linear, spread.angular);
            }
        }
    }

    /// The change of impulse that one pass asks for. It is added to the row's.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(
        &self,
        simd: S,
        (kind, row): (RowKind, &mut RowBlock),
        twists: &[Twist<S>; 2],
        tuning: &Tuning,
        is_relaxing: bool,
    ) -> Wide<S> {
        let (impulse, mass, zero) = (row.impulse.x.load(simd), self.mass.load(simd), Wide::splat(simd, 0.0));
        let (mut goal, mut upper) = (row.goal[0].load(simd), row.goal[1].load(simd));
        let (value, mut rate) = (self.value.load(simd), self.rate(simd, kind, twists));
        if kind.goal == GoalKind::Speed {
            rate -= goal;
        } else if kind.is_wound {
            let speeds = [row.goal_speed[0].load(simd), row.goal_speed[1].load(simd)];
            (goal, upper) = (goal + speeds[0] * self.time, upper + speeds[1] * self.time);
            // Only the nearer limit can push.
            rate -= (value - goal).lt(upper - value).select(speeds[0], speeds[1]);
        }
        let stopping = impulse - mass * rate;
        let (steady, error_gain) = if is_relaxing && kind.is_partly_relaxed() {
            (impulse - self.gains[1].load(simd) * self.stiff_share.load(simd) * rate, zero)
        } else if kind.is_soft {
            (self.gains[0].load(simd) * impulse - self.gains[1].load(simd) * rate, self.gains[2].load(simd))
        } else if is_relaxing || kind.goal == GoalKind::Speed {
            (stopping, zero)
        } else {
            let (gains, error) = (kind.gains(tuning), value - value.clamp(goal, upper));
            let firmness = tuning.firmness(error * error, kind.measure == MeasureKind::Angle);
            (stopping * gains.rate, self.sprung_mass.load(simd) * firmness * gains.error)
        };
        let mut total = match kind.goal {
            GoalKind::Speed => steady,
            GoalKind::Hold | GoalKind::Spring => steady - error_gain * (value - goal),
            // Only a limit that has pushed may go on pushing.
            GoalKind::Range if is_relaxing && kind.is_soft => {
                impulse.is_positive().select(steady.max(zero), impulse.lt(zero).select(steady.min(zero), zero))
            }
            GoalKind::Range => {
                // Short of a rigid limit, the gap may close within the sub-step but no more. One signed impulse
                // serves both limits, since only one of them can push.
                let (above, below) = (value - goal, value - upper);
                let closing = mass * tuning.inverse_h;
                let (short_of_lower, short_of_upper) =
                    if kind.is_soft { (zero, zero) } else { (stopping - closing * above, stopping - closing * below) };
                let lower = above.is_positive().select(short_of_lower, steady - error_gain * above);
                let upper = below.lt(zero).select(short_of_upper, steady - error_gain * below);
                lower.max(zero) + upper.min(zero)
            }
        };
        if kind.is_capped {
            let (least, most) = (row.force_bounds[0].load(simd) * tuning.h, row.force_bounds[1].load(simd) * tuning.h);
            total = total.clamp(least, most);
            if is_relaxing && kind.goal != GoalKind::Speed {
                // A row at its cap is a plain force, and the speed that it gave is real: relaxing would take it back.
                total = impulse.lt(most).select(impulse.gt(least).select(total, impulse), impulse);
            }
        }
        row.impulse.x = total.store();
        total - impulse
    }
}
