//! Bodies during a step, and how kernels get them into lanes.

use jostle2d_base::lengthen;
use jostle2d_dynamics::RigidBody;
use jostle2d_dynamics::lanes::BodyLanes;
use jostle2d_math::{Real, exp};
use jostle2d_parallel::lanes::{IN_ORDER, LANES, Lanes, Quad, Simd, VectorLanes, Wide, WideVector, gather, scatter};

use crate::trim::{Trim, Trims};

/// One index for each lane.
pub(crate) type Indices = [u32; LANES];

/// The state of a run of solver bodies. Each quad is x, y, angle and a spare, unless it says otherwise.
pub(crate) struct Bodies<'a> {
    pub(crate) velocity: &'a mut [Quad],
    /// Since the start of the step.
    pub(crate) displacement: &'a mut [Quad],
    /// The displacement as x, y, cosine and sine. It is kept up only where there are joints.
    pub(crate) pose: &'a mut [Quad],
}

/// What moves the bodies apart from their constraints, as quads that lie side by side for the vector units.
#[derive(Clone, Debug, Default)]
pub(crate) struct Drives {
    /// The velocity that gravity and forces add in a sub-step.
    gains: Vec<Quad>,
    /// The share of the velocity that damping leaves.
    keeps: Vec<Quad>,
    /// The velocity in this sub-step before any constraint acted.
    free: Vec<Quad>,
}

impl Drives {
    pub(crate) fn len(&self) -> usize {
        self.free.len()
    }

    pub(crate) fn lengthen(&mut self, length: usize) {
        [&mut self.gains, &mut self.keeps, &mut self.free].into_iter().for_each(|list| lengthen(list, length));
    }
}

impl Bodies<'_> {
    /// Reads the bodies in, with the first sub-step's gravity. That is added to their velocities.
    #[inline(always)]
    pub(crate) fn load(
        &mut self,
        drives: &mut Drives,
        members: &[u32],
        all: &[RigidBody],
        trims: Option<Trims<'_>>,
        h: Real,
    ) {
        let decay = |damping: Real| if damping == 0.0 { 1.0 } else { exp(-damping * h) };
        let drives = drives.gains.iter_mut().zip(&mut drives.keeps).zip(&mut drives.free);
        for ((&member, velocity), ((gain, keep), free)) in members.iter().zip(&mut *self.velocity).zip(drives) {
            let Some(body) = all.get(member as usize) else {
                (*gain, *keep, *free) = Default::default();
                continue;
            };
            // The torques are the same with ballast, and turn that too.
            let Trim { own_share, lost_spin, .. } = trims.map(|trims| trims.of(member)).unwrap_or_default();
            let (linear, angular) = (decay(body.linear_damping), decay(body.angular_damping * own_share));
            *gain = [body.acceleration.x, body.acceleration.y, body.angular_acceleration * own_share, 0.0]
                .map(|part| part * h);
            *keep = [linear, linear, angular, 0.0];
            let start = [body.velocity.x, body.velocity.y, body.angular_velocity - lost_spin, 0.0];
            *free = std::array::from_fn(|i| start[i] * keep[i] + gain[i]);
            *velocity = std::array::from_fn(|i| free[i] + velocity[i]);
        }
        self.displacement.fill([0.0; 4]);
    }

    /// Starts a later sub-step: gravity, and the warm start.
    ///
    /// The constraints' impulses so far are exactly what changed each velocity in the last sub-step. Adding that
    /// change again applies them all, without a pass over the constraints.
    #[inline(always)]
    pub(crate) fn kick(&mut self, drives: &mut Drives) {
        let laws = drives.keeps.as_flattened().iter().zip(drives.gains.as_flattened());
        let speeds = self.velocity.as_flattened_mut().iter_mut().zip(drives.free.as_flattened_mut());
        for ((speed, free), (keep, gain)) in speeds.zip(laws) {
            let before = std::mem::replace(free, *speed * keep + gain);
            *speed = *free + (*speed - before);
        }
    }

    /// Moves the bodies through a sub-step.
    #[inline(always)]
    pub(crate) fn drift(&mut self, h: Real) {
        for (moved, speed) in self.displacement.as_flattened_mut().iter_mut().zip(self.velocity.as_flattened()) {
            *moved += h * speed;
        }
    }

    #[inline(always)]
    pub(crate) fn update_poses<S: Simd>(&mut self, simd: S) {
        for (poses, displacements) in
            self.pose.as_chunks_mut::<LANES>().0.iter_mut().zip(self.displacement.as_chunks::<LANES>().0)
        {
            let [x, y, angle, _] = gather(simd, &IN_ORDER, |lane| displacements[lane as usize]);
            let turn = WideVector::from_angle(angle);
            scatter(simd, &IN_ORDER, [x, y, turn.x, turn.y], |lane, pose| poses[lane as usize] = pose);
        }
    }
}

/// Turns ids into indices that need no bounds check. The sixteen branches that a block would otherwise start with
/// can cost a sixth of the solver's time, depending on where the linker puts them.
#[inline(always)]
fn clamp_to(quads: &[Quad]) -> impl Fn(u32) -> usize + use<> {
    let last = quads.len().checked_sub(1).expect("every group has the body that stands for still ones");
    move |id| {
        debug_assert!(id as usize <= last);
        last.min(id as usize)
    }
}

/// The velocities, or the displacements, of eight bodies.
#[derive(Clone, Copy)]
pub(crate) struct Twist<S: Simd> {
    pub(crate) linear: WideVector<S>,
    pub(crate) angular: Wide<S>,
}

impl<S: Simd> Twist<S> {
    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        let zero = Wide::splat(simd, 0.0);
        Self { linear: WideVector { x: zero, y: zero }, angular: zero }
    }

    #[inline(always)]
    pub(crate) fn inverse_mass(bodies: &BodyLanes<S>) -> Self {
        Self { linear: bodies.inverse_mass, angular: bodies.inverse_inertia }
    }

    #[inline(always)]
    pub(crate) fn gather(simd: S, from: &[Quad], ids: &Indices) -> Self {
        let within = clamp_to(from);
        let [x, y, angular, _] = gather(simd, ids, |id| from[within(id)]);
        Self { linear: WideVector { x, y }, angular }
    }

    /// Lanes may share an id only if no impulse moves it, so the order of the writes does not matter.
    #[inline(always)]
    pub(crate) fn scatter(self, simd: S, to: &mut [Quad], ids: &Indices) {
        let fields = [self.linear.x, self.linear.y, self.angular, Wide::splat(simd, 0.0)];
        let within = clamp_to(to);
        scatter(simd, ids, fields, |id, quad| to[within(id)] = quad);
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, mass: &InverseMass<S>, linear: WideVector<S>, angular: Wide<S>) {
        self.linear.x += mass.linear.x * linear.x;
        self.linear.y += mass.linear.y * linear.y;
        self.angular += mass.angular * angular;
    }

    /// The opposite of [`Twist::push`].
    #[inline(always)]
    pub(crate) fn pull(&mut self, mass: &InverseMass<S>, linear: WideVector<S>, angular: Wide<S>) {
        self.linear.x -= mass.linear.x * linear.x;
        self.linear.y -= mass.linear.y * linear.y;
        self.angular -= mass.angular * angular;
    }
}

/// Inverse masses along x and y, and inverse inertias.
pub(crate) type InverseMass<S> = Twist<S>;

/// A [`Twist`] in memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TwistLanes {
    pub(crate) linear: VectorLanes,
    pub(crate) angular: Lanes,
}

impl TwistLanes {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> Twist<S> {
        Twist { linear: self.linear.load(simd), angular: self.angular.load(simd) }
    }

    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, twist: Twist<S>) {
        (self.linear, self.angular) = (twist.linear.store(), twist.angular.store());
    }
}
