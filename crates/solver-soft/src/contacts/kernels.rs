//! The arithmetic of eight contacts.
//!
//! ```text
//! gap  = n · (p_b − p_a) − radii ≥ 0       rate = n · (v_b − v_a) + (r_b × n) ω_b − (r_a × n) ω_a
//! |friction impulse| ≤ μ Σ normal impulses  slip = t · (v_b − v_a) + (r_b × t) ω_b − (r_a × t) ω_a
//! ```
//!
//! Normals and arms are found once a step, and within it the gap follows the rate. Both points of a contact lie on
//! one tangent line, so one friction row serves the two.

use jostle2d_dynamics::lanes::ContactLanes;
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{Lanes, Mask, Quad, Simd, VectorLanes, Wide, WideVector};

use super::Block;
use crate::bodies::{Indices, InverseMass, Twist, TwistLanes};
use crate::overloads::growth;
use crate::tuning::Tuning;

/// The inverse mass given to a row that moves nothing. It keeps that row's impulse at next to zero.
const INERT: Real = 1e15;

/// Keeps the matrix of two points that nearly coincide from being singular.
const COUPLING_SHARE: Real = 0.9999;

/// The (hω)² above which a soft contact is relaxed like a rigid one. It then sinks as deep, but a stack of them is calm.
const SPRINGY_STRAIN: Real = 0.25;

/// What eight contacts need within a step, beside their [`Block`].
#[derive(Clone, Debug)]
pub(super) struct Work<const POINTS: usize, const COUPLINGS: usize> {
    normal: VectorLanes,
    pub(super) masses: [TwistLanes; 2],
    points: [Point; POINTS],
    /// With two points: the change in one's rate for a unit impulse at the other.
    coupling: [Lanes; COUPLINGS],
    grip: Axis,
    friction: Lanes,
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
    inverse_mass: Lanes,
}

/// What a point asks for: rate + bias + give · impulse = 0, unless that takes a pull.
#[derive(Clone, Copy)]
struct Demand<S: Simd> {
    bias: Wide<S>,
    give: Wide<S>,
}

/// The laws of eight contacts with a softness of their own, as impulses in a sub-step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SoftLaw {
    /// For each unit of overlap, and for each unit of closing speed: a fixed part, and one for each unit of mass.
    pub(super) stiffness: [Lanes; 2],
    pub(super) damping: [Lanes; 2],
    /// For each unit of slip.
    pub(super) grip: [Lanes; 2],
    pub(super) slip_target: Lanes,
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
    fn gather(simd: S, from: &[Quad], ids: &[Indices; 2], a_moves: bool) -> Self {
        let a = if a_moves { Twist::gather(simd, from, &ids[0]) } else { Twist::zero(simd) };
        Self { twists: [a, Twist::gather(simd, from, &ids[1])], a_moves }
    }

    #[inline(always)]
    fn scatter(&self, simd: S, to: &mut [Quad], ids: &[Indices; 2]) {
        if self.a_moves {
            self.twists[0].scatter(simd, to, &ids[0]);
        }
        self.twists[1].scatter(simd, to, &ids[1]);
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

    /// Applies impulses along one direction, at one or two points.
    #[inline(always)]
    fn apply(&mut self, simd: S, masses: &[TwistLanes; 2], direction: WideVector<S>, parts: &[(&Axis, Wide<S>)]) {
        let (first, mut sum) = parts[0];
        let mut moments = [first.arms[0].load(simd) * sum, first.arms[1].load(simd) * sum];
        if let [_, (second, impulse)] = *parts {
            sum += impulse;
            moments[0] += second.arms[0].load(simd) * impulse;
            moments[1] += second.arms[1].load(simd) * impulse;
        }
        if self.a_moves {
            self.twists[0].pull(&masses[0].load(simd), direction * sum, moments[0]);
        }
        self.twists[1].push(&masses[1].load(simd), direction * sum, moments[1]);
    }
}

/// The change in the rate along `direction` at one pair of arms, for a unit impulse at another.
#[inline(always)]
fn response<S: Simd>(direction: WideVector<S>, arms: [[Wide<S>; 2]; 2], masses: &[InverseMass<S>; 2]) -> Wide<S> {
    let linear = masses[0].linear + masses[1].linear;
    direction.x * direction.x * linear.x
        + direction.y * direction.y * linear.y
        + (masses[0].angular * arms[0][0] * arms[1][0] + masses[1].angular * arms[0][1] * arms[1][1])
}

impl Axis {
    #[inline(always)]
    fn new<S: Simd>(direction: WideVector<S>, arms: [Wide<S>; 2], masses: &[InverseMass<S>; 2]) -> Self {
        let found = response(direction, [arms; 2], masses);
        let inverse_mass = found.gt(found.constant(1e-19)).select(found, found.constant(INERT));
        Self { arms: [arms[0].store(), arms[1].store()], inverse_mass: inverse_mass.store() }
    }

    #[inline(always)]
    fn arms<S: Simd>(&self, simd: S) -> [Wide<S>; 2] {
        [self.arms[0].load(simd), self.arms[1].load(simd)]
    }
}

impl<const POINTS: usize, const COUPLINGS: usize> Default for Work<POINTS, COUPLINGS> {
    fn default() -> Self {
        let (normal, masses, grip, friction) = Default::default();
        let coupling = [Lanes::default(); COUPLINGS];
        Self { normal, masses, points: [Point::default(); POINTS], coupling, grip, friction }
    }
}

impl<const POINTS: usize, const COUPLINGS: usize> Work<POINTS, COUPLINGS> {
    #[inline(always)]
    pub(super) fn may_be_radial(&self, variant: Variant<'_>) -> bool {
        POINTS == 1 || variant.law.is_some()
    }

    /// Takes in the contacts as their bodies now stand, and applies last step's impulses.
    #[inline(always)]
    pub(super) fn begin<S: Simd>(
        &mut self,
        simd: S,
        variant: Variant<'_>,
        block: &mut Block,
        contacts: &ContactLanes<S>,
        velocity: &mut [Quad],
    ) {
        let (normal, [a, b]) = (contacts.normal, &contacts.bodies);
        let masses = [if variant.a_moves { Twist::inverse_mass(a) } else { Twist::zero(simd) }, Twist::inverse_mass(b)];
        let mut sides = Sides::gather(simd, velocity, &block.ids, variant.a_moves);
        for (index, point) in self.points.iter_mut().enumerate() {
            let mut gap = contacts.gaps[index];
            if let (1, Some(law)) = (index, variant.law) {
                gap += law.second_gap.load(simd);
            }
            (point.gap, point.start_gap) = (gap.store(), gap.store());
            point.axis = Axis::new(normal, contacts.arms[index], &masses);
        }
        let [arm_a, arm_b] = contacts.friction_arms[0];
        self.grip = Axis::new(normal.perp(), [arm_a, arm_b.min(contacts.friction_arms[POINTS - 1][1])], &masses);
        (self.normal, self.friction) = (normal.store(), contacts.friction.store());
        block.total_impulse = Lanes::default();
        self.masses[0].set(masses[0]);
        self.masses[1].set(masses[1]);

        let (first, last) = (&self.points[0].axis, &self.points[POINTS - 1].axis);
        if let Some(coupling) = self.coupling.first_mut() {
            *coupling = response(normal, [first.arms(simd), last.arms(simd)], &masses).store();
        }
        let parts = [(first, block.normal_impulses[0].load(simd)), (last, block.normal_impulses[1].load(simd))];
        sides.apply(simd, &self.masses, normal, &parts[..POINTS]);
        sides.apply(simd, &self.masses, normal.perp(), &[(&self.grip, block.friction_impulse.load(simd))]);
        sides.scatter(simd, velocity, &block.ids);
    }

    /// Meets the demands of the points. Two are solved together: in turn, the first would always be favoured, and a
    /// box that lands flat would leap sideways.
    #[inline(always)]
    fn solve<S: Simd>(
        &self,
        simd: S,
        block: &mut Block,
        sides: &mut Sides<S>,
        demands: [Demand<S>; 2],
        gate: Option<Mask<S>>,
    ) {
        let (normal, one) = (self.normal.load(simd), Wide::splat(simd, 1.0));
        let (first, last) = (&self.points[0].axis, &self.points[POINTS - 1].axis);
        let impulses = [block.normal_impulses[0].load(simd), block.normal_impulses[1].load(simd)];
        let a = first.inverse_mass.load(simd) + demands[0].give;
        let excess_a = sides.along(simd, normal, first) + (demands[0].bias + demands[0].give * impulses[0]);
        let mut reliefs = if POINTS == 1 {
            [(excess_a * (one / a)).min(impulses[0]); 2]
        } else {
            let (b, coupling) = (last.inverse_mass.load(simd) + demands[1].give, self.coupling[..][0].load(simd));
            let excess_b = sides.along(simd, normal, last) + (demands[1].bias + demands[1].give * impulses[1]);
            // The second point's answer if neither were bounded, bounded. From there one sweep is exact.
            let scale = one / (a * b - coupling * coupling * COUPLING_SHARE);
            let guess = ((a * excess_b - coupling * excess_a) * scale).min(impulses[1]);
            let relief_a = ((excess_a - coupling * guess) * (one / a)).min(impulses[0]);
            [relief_a, ((excess_b - coupling * relief_a) * (one / b)).min(impulses[1])]
        };
        if let Some(gate) = gate {
            reliefs = [gate.keep(reliefs[0]), gate.keep(reliefs[1])];
        }
        sides.apply(simd, &self.masses, normal, &[(first, -reliefs[0]), (last, -reliefs[1])][..POINTS]);
        for index in 0..POINTS {
            block.normal_impulses[index] = (impulses[index] - reliefs[index]).store();
        }
    }

    /// Two points share the load as a flat face does. Weighing each with its own turning, they would be so soft that a
    /// tower of fifteen boxes buckles.
    #[inline(always)]
    fn shared_inverse_mass<S: Simd>(&self, simd: S, point: &Point) -> Wide<S> {
        let own = point.axis.inverse_mass.load(simd);
        if POINTS == 1 { own } else { ((own + self.coupling[..][0].load(simd)) * 0.5).max(own * 0.25) }
    }

    /// The pass before the bodies move: an overlap pushes like a spring, and a gap may close but no more.
    #[inline(always)]
    pub(super) fn push<S: Simd>(
        &self,
        simd: S,
        variant: Variant<'_>,
        block: &mut Block,
        velocity: &mut [Quad],
        tuning: &Tuning,
    ) {
        let (gains, zero) = (if variant.a_moves { &tuning.contact } else { &tuning.ground }, Wide::splat(simd, 0.0));
        let mut demands = [Demand { bias: zero, give: zero }; 2];
        for (point, demand) in self.points.iter().zip(&mut demands) {
            let (gap, inverse_mass) = (point.gap.load(simd), point.axis.inverse_mass.load(simd));
            let shared = self.shared_inverse_mass(simd, point);
            let is_apart = gap.is_positive();
            let push = (gap * gains.bias).max(gap.constant(-tuning.push_speed));
            *demand = Demand {
                bias: is_apart.select(gap * tuning.inverse_h, push),
                give: is_apart.select(zero, shared * gains.give),
            };
            if let Some(law) = variant.law {
                let mass = inverse_mass.recip_or_zero();
                let stiffness = law.stiffness[0].load(simd) + law.stiffness[1].load(simd) * mass;
                let damping = law.damping[0].load(simd) + law.damping[1].load(simd) * mass;
                // A damper does not act across a gap.
                let give = (stiffness * tuning.h + is_apart.select(zero, damping)).max(mass * 1e-9).recip_or_zero();
                // A law stiffer than that of a rigid contact is more than the sub-steps can bear.
                let softest = law
                    .is_rigid
                    .load(simd)
                    .is_positive()
                    .select(zero, (stiffness * tuning.h + damping).recip_or_zero());
                let is_rigid =
                    softest.lt(shared * gains.give) & (stiffness + damping + law.is_rigid.load(simd)).is_positive();
                demand.bias = is_rigid.select(demand.bias, stiffness * give * gap);
                demand.give = is_rigid.select(demand.give, give);
            }
        }
        let mut sides = Sides::gather(simd, velocity, &block.ids, variant.a_moves);
        self.solve(simd, block, &mut sides, demands, None);
        sides.scatter(simd, velocity, &block.ids);
    }

    /// How far the load that the step has added would move the bodies in a sub-step, in the world's units.
    #[inline(always)]
    pub(super) fn added_give<S: Simd>(&self, simd: S, block: &Block, tuning: &Tuning) -> Wide<S> {
        let mut last = block.normal_impulses[0].load(simd);
        if POINTS == 2 {
            last += block.normal_impulses[1].load(simd);
        }
        growth(last, block.total_impulse.load(simd), tuning) * self.points[0].axis.inverse_mass.load(simd) * tuning.h
    }

    /// After a step: how deep its load has pressed a contact, and how far apart the centres are along the normal.
    #[inline(always)]
    pub(super) fn sag_and_span<S: Simd>(&self, simd: S, block: &Block, tuning: &Tuning) -> (Wide<S>, Wide<S>) {
        let per_impulse = tuning.contact.give / (tuning.contact.bias * (tuning.substeps as usize * POINTS) as Real);
        let sag = block.total_impulse.load(simd) * self.shared_inverse_mass(simd, &self.points[0]) * per_impulse;
        // A blow is over before the contact has sunk that far.
        let overlap = -self.points[0].gap.load(simd).min(self.points[POINTS - 1].gap.load(simd));
        let [a, b] = self.grip.arms(simd);
        (sag.min(overlap), a.max(-a) + b.max(-b))
    }

    /// The pass after the bodies have moved: no spring, and friction.
    #[inline(always)]
    pub(super) fn relax<S: Simd>(
        &mut self,
        simd: S,
        variant: Variant<'_>,
        block: &mut Block,
        velocity: &mut [Quad],
        displacement: &[Quad],
        tuning: &Tuning,
    ) {
        let (normal, zero) = (self.normal.load(simd), Wide::splat(simd, 0.0));
        let moved = Sides::gather(simd, displacement, &block.ids, variant.a_moves);
        let mut demands = [Demand { bias: zero, give: zero }; 2];
        for (point, demand) in self.points.iter_mut().zip(&mut demands) {
            let gap = point.start_gap.load(simd) + moved.along(simd, normal, &point.axis);
            (point.gap, demand.bias) = (gap.store(), gap.max(zero) * tuning.inverse_h);
        }
        let mut sides = Sides::gather(simd, velocity, &block.ids, variant.a_moves);
        // Relaxing a soft contact would take the spring out of it. One too stiff for the sub-step has none to show.
        let mut gate = None;
        if let Some(law) = variant.law {
            let per_mass = law.stiffness[0].load(simd) * self.points[0].axis.inverse_mass.load(simd);
            let strain = (per_mass + law.stiffness[1].load(simd)) * tuning.h;
            gate = Some(strain.max(law.is_rigid.load(simd)).gt(zero.constant(SPRINGY_STRAIN)));
        }
        self.solve(simd, block, &mut sides, demands, gate);
        let mut load = block.normal_impulses[0].load(simd);
        if POINTS == 2 {
            load += block.normal_impulses[1].load(simd);
        }
        block.total_impulse = (block.total_impulse.load(simd) + load).store();

        let (tangent, impulse) = (normal.perp(), block.friction_impulse.load(simd));
        let mass = zero.constant(1.0) / self.grip.inverse_mass.load(simd);
        let mut total = impulse - mass * sides.along(simd, tangent, &self.grip);
        if let Some(law) = variant.law {
            let drag = law.grip[0].load(simd) + law.grip[1].load(simd) * mass;
            total = (total + mass * law.slip_target.load(simd)) * (drag * (mass + drag).recip_or_zero());
        }
        let limit = self.friction.load(simd) * load;
        let total = total.clamp(-limit, limit);
        block.friction_impulse = total.store();
        sides.apply(simd, &self.masses, tangent, &[(&self.grip, total - impulse)]);
        sides.scatter(simd, velocity, &block.ids);
    }
}
