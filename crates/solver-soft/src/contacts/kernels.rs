//! The arithmetic of eight contacts.
//!
//! ```text
//! gap  = n · (p_b − p_a) − radii ≥ 0       rate = n · (v_b − v_a) + (r_b × n) ω_b − (r_a × n) ω_a
//! |friction impulse| ≤ μ Σ normal impulses  slip = t · (v_b − v_a) + (r_b × t) ω_b − (r_a × t) ω_a
//! ```
//!
//! Normals and arms are found once a step, and within it the gap follows the rate. Both points of a contact lie on
//! one tangent line, so one friction row serves the two.

use jostle2d_math::Real;
use jostle2d_parallel::internal::{Lanes, Quad, Simd, VectorLanes, Wide, WideVector};

use super::Block;
use crate::bodies::{Indices, InverseMass, Start, Twist, TwistLanes};
use crate::tuning::Tuning;

/// What eight contacts need within a step.
#[derive(Clone, Debug)]
pub(super) struct Work<const POINTS: usize> {
    seats: [Indices; 2],
    normal: VectorLanes,
    masses: [TwistLanes; 2],
    points: [Point; POINTS],
    grip: Axis,
    friction: Lanes,
    total_impulse: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
struct Point {
    axis: Axis,
    /// Nothing moves between a relaxation and the next push, so the one leaves the gap for the other.
    gap: Lanes,
    start_gap: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
struct Axis {
    /// r × direction, for each body.
    arms: [Lanes; 2],
    mass: Lanes,
    impulse: Lanes,
}

/// The laws of eight contacts with a softness of their own, as impulses in a sub-step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SoftLaw {
    /// For each unit of overlap, and for each unit of closing speed: a fixed part, and one for each unit of mass.
    pub(super) stiffness: [Lanes; 2],
    pub(super) damping: [Lanes; 2],
    /// For each unit of slip.
    pub(super) grip: [Lanes; 2],
    /// One where the normal is rigid.
    pub(super) is_rigid: Lanes,
    /// Added to the second gap, to put it out of reach where there is only one point.
    pub(super) second_gap: Lanes,
}

/// Which variant of the kernels to run. It is a constant at each call, so the branches on it are compiled away.
#[derive(Clone, Copy)]
pub(super) struct Variant<'a> {
    pub(super) a_moves: bool,
    pub(super) law: Option<&'a SoftLaw>,
}

/// The two sides' velocities while a block is worked on.
struct Sides<S: Simd> {
    twists: [Twist<S>; 2],
    a_moves: bool,
}

impl<S: Simd> Sides<S> {
    #[inline(always)]
    fn gather(simd: S, from: &[Quad], seats: &[Indices; 2], a_moves: bool) -> Self {
        let a = if a_moves { Twist::gather(simd, from, &seats[0]) } else { Twist::zero(simd) };
        Self { twists: [a, Twist::gather(simd, from, &seats[1])], a_moves }
    }

    #[inline(always)]
    fn scatter(&self, simd: S, to: &mut [Quad], seats: &[Indices; 2]) {
        if self.a_moves {
            self.twists[0].scatter(simd, to, &seats[0]);
        }
        self.twists[1].scatter(simd, to, &seats[1]);
    }

    #[inline(always)]
    fn along(&self, simd: S, direction: WideVector<S>, axis: &Axis) -> Wide<S> {
        let [a, b] = self.twists;
        let turning = b.angular * axis.arms[1].load(simd);
        if self.a_moves {
            direction.dot(b.linear - a.linear) + (turning - a.angular * axis.arms[0].load(simd))
        } else {
            direction.dot(b.linear) + turning
        }
    }

    #[inline(always)]
    fn apply(&mut self, simd: S, masses: &[TwistLanes; 2], direction: WideVector<S>, axis: &Axis, impulse: Wide<S>) {
        // The products that do not wait for the impulse come first, which shortens the chain from row to row.
        let response = |side: usize| (&masses[side], &axis.arms[side]);
        if self.a_moves {
            self.twists[0].pull(
                &Self::response(simd, response(0), direction),
                WideVector { x: impulse, y: impulse },
                impulse,
            );
        }
        self.twists[1].push(
            &Self::response(simd, response(1), direction),
            WideVector { x: impulse, y: impulse },
            impulse,
        );
    }

    #[inline(always)]
    fn response(simd: S, (mass, arm): (&TwistLanes, &Lanes), direction: WideVector<S>) -> Twist<S> {
        let mass = mass.load(simd);
        let linear = WideVector { x: mass.linear.x * direction.x, y: mass.linear.y * direction.y };
        Twist { linear, angular: mass.angular * arm.load(simd) }
    }

    /// Takes an axis's impulse to `total`, and applies the difference.
    #[inline(always)]
    fn settle(&mut self, simd: S, masses: &[TwistLanes; 2], direction: WideVector<S>, axis: &mut Axis, total: Wide<S>) {
        let change = total - axis.impulse.load(simd);
        axis.impulse = total.store();
        self.apply(simd, masses, direction, axis, change);
    }
}

impl Axis {
    #[inline(always)]
    fn set<S: Simd>(
        &mut self,
        direction: WideVector<S>,
        arms: [Wide<S>; 2],
        masses: &[InverseMass<S>; 2],
        impulse: Wide<S>,
    ) {
        let linear = masses[0].linear + masses[1].linear;
        let inverse_mass = direction.x * direction.x * linear.x
            + direction.y * direction.y * linear.y
            + (masses[0].angular * arms[0] * arms[0] + masses[1].angular * arms[1] * arms[1]);
        *self = Self {
            arms: [arms[0].store(), arms[1].store()],
            mass: inverse_mass.recip_or_zero().store(),
            impulse: impulse.store(),
        };
    }
}

impl<const POINTS: usize> Default for Work<POINTS> {
    fn default() -> Self {
        let (seats, normal, masses, grip, friction, total_impulse) = Default::default();
        Self { seats, normal, masses, points: [Point::default(); POINTS], grip, friction, total_impulse }
    }
}

impl<const POINTS: usize> Work<POINTS> {
    /// Finds the normals, gaps and masses for the bodies as they now stand, and applies last step's impulses.
    #[inline(always)]
    pub(super) fn begin<S: Simd>(
        &mut self,
        simd: S,
        variant: Variant<'_>,
        block: &Block,
        [a, b]: [Start<S>; 2],
        velocity: &mut [Quad],
        h: Real,
    ) {
        let masses = [if variant.a_moves { a.mass } else { Twist::zero(simd) }, b.mass];
        let anchor = block.anchor.load(simd).rotated(a.rotation);
        let (coarse, fine) = (b.center - a.center, b.remainder - a.remainder);
        let (between, from_anchor) = (coarse + fine, (coarse - anchor) + fine);
        let mut normal = block.normal.load(simd).rotated(a.rotation);
        let is_radial = block.radial.load(simd).is_positive();
        if (POINTS == 1 || variant.law.is_some()) && is_radial.any() {
            let offset = from_anchor + block.points[0].load(simd).rotated(b.rotation);
            normal = normal.unless(is_radial, offset.normalized_or(normal).0);
        }
        let radii = [block.radii[0].load(simd), block.radii[1].load(simd)];
        let mut sides = Sides::gather(simd, velocity, &block.seats, variant.a_moves);
        let mut depth = Wide::splat(simd, Real::MAX);
        for (index, point) in self.points.iter_mut().enumerate() {
            let core = block.points[index].load(simd).rotated(b.rotation);
            let mut gap = normal.dot(from_anchor + core) - radii[0] - radii[1];
            if let (1, Some(law)) = (index, variant.law) {
                gap += law.second_gap.load(simd);
            }
            (point.gap, point.start_gap) = (gap.store(), gap.store());
            let arms = [(between + core).cross(normal) - block.lead.load(simd), core.cross(normal)];
            let impulse = block.normal_forces[index].load(simd) * h;
            point.axis.set(normal, arms, &masses, impulse);
            depth = depth.min(normal.dot(core));
        }
        let arms = [normal.dot(anchor) + radii[0].max(Wide::splat(simd, 0.0)), depth - radii[1]];
        self.grip.set(normal.perp(), arms, &masses, block.friction_force.load(simd) * h);
        (self.seats, self.normal, self.friction) = (block.seats, normal.store(), block.friction);
        self.total_impulse = Lanes::default();
        self.masses[0].set(masses[0]);
        self.masses[1].set(masses[1]);

        for point in &self.points {
            sides.apply(simd, &self.masses, normal, &point.axis, point.axis.impulse.load(simd));
        }
        sides.apply(simd, &self.masses, normal.perp(), &self.grip, self.grip.impulse.load(simd));
        sides.scatter(simd, velocity, &self.seats);
    }

    /// The pass before the bodies move: an overlap pushes like a spring, and a gap may close but no more.
    #[inline(always)]
    pub(super) fn push<S: Simd>(&mut self, simd: S, variant: Variant<'_>, velocity: &mut [Quad], tuning: &Tuning) {
        let gains = if variant.a_moves { &tuning.contact } else { &tuning.ground };
        let (normal, zero) = (self.normal.load(simd), Wide::splat(simd, 0.0));
        let mut sides = Sides::gather(simd, velocity, &self.seats, variant.a_moves);
        for Point { axis, gap, .. } in &mut self.points {
            let (gap, mass, impulse) = (gap.load(simd), axis.mass.load(simd), axis.impulse.load(simd));
            let is_apart = gap.is_positive();
            let bias =
                is_apart.select(gap * tuning.inverse_h, (gap * gains.error).max(gap.constant(-tuning.push_speed)));
            let share = is_apart.select(gap.constant(1.0), gap.constant(gains.rate));
            let rate = sides.along(simd, normal, axis);
            let mut total = (share * impulse - mass * bias) - (share * mass) * rate;
            if let Some(law) = variant.law {
                let stiffness = law.stiffness[0].load(simd) + law.stiffness[1].load(simd) * mass;
                let damping = law.damping[0].load(simd) + law.damping[1].load(simd) * mass;
                // A damper does not act across a gap.
                let drag = stiffness * tuning.h + (!is_apart).keep(damping);
                let soft = (drag * (impulse - mass * rate) - mass * stiffness * gap) * (mass + drag).recip_or_zero();
                total = law.is_rigid.load(simd).is_positive().select(total, soft);
            }
            sides.settle(simd, &self.masses, normal, axis, total.max(zero));
        }
        sides.scatter(simd, velocity, &self.seats);
    }

    /// The pass after the bodies have moved: no spring, and friction.
    #[inline(always)]
    pub(super) fn relax<S: Simd>(
        &mut self,
        simd: S,
        variant: Variant<'_>,
        velocity: &mut [Quad],
        displacement: &[Quad],
        tuning: &Tuning,
    ) {
        let (normal, zero) = (self.normal.load(simd), Wide::splat(simd, 0.0));
        let moved = Sides::gather(simd, displacement, &self.seats, variant.a_moves);
        for point in &mut self.points {
            point.gap = (point.start_gap.load(simd) + moved.along(simd, normal, &point.axis)).store();
        }
        let mut sides = Sides::gather(simd, velocity, &self.seats, variant.a_moves);
        let mut load = zero;
        for Point { axis, gap, .. } in &mut self.points {
            let (mass, impulse) = (axis.mass.load(simd), axis.impulse.load(simd));
            let allowed = gap.load(simd).max(zero) * tuning.inverse_h;
            let mut total = ((impulse - mass * allowed) - mass * sides.along(simd, normal, axis)).max(zero);
            if let Some(law) = variant.law {
                total = law.is_rigid.load(simd).is_positive().select(total, impulse);
            }
            sides.settle(simd, &self.masses, normal, axis, total);
            load += total;
        }
        self.total_impulse = (self.total_impulse.load(simd) + load).store();

        let (tangent, mass) = (normal.perp(), self.grip.mass.load(simd));
        let mut total = self.grip.impulse.load(simd) - mass * sides.along(simd, tangent, &self.grip);
        if let Some(law) = variant.law {
            let drag = law.grip[0].load(simd) + law.grip[1].load(simd) * mass;
            total = total * (drag * (mass + drag).recip_or_zero());
        }
        let limit = self.friction.load(simd) * load;
        sides.settle(simd, &self.masses, tangent, &mut self.grip, total.clamp(-limit, limit));
        sides.scatter(simd, velocity, &self.seats);
    }

    /// Keeps the impulses for the next step, as forces, in case its sub-steps have another length.
    #[inline(always)]
    pub(super) fn end<S: Simd>(&self, simd: S, block: &mut Block, inverse_h: Real) {
        for (force, point) in block.normal_forces.iter_mut().zip(&self.points) {
            *force = (point.axis.impulse.load(simd) * inverse_h).store();
        }
        block.friction_force = (self.grip.impulse.load(simd) * inverse_h).store();
        block.impulse = self.total_impulse;
    }
}
