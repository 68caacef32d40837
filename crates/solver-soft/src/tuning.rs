//! The numbers that make a rigid constraint a soft one. Frequencies are shares of the sub-step rate, so that the
//! solver is equally stable at any step length. The figures in hertz are for four sub-steps at 60 Hz.

use jostle2d_dynamics::Problem;
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{Simd, Wide};

/// 30 Hz. Stiffer contacts make tall stacks shake.
const CONTACT_FREQUENCY: Real = 0.125;

/// 60 Hz. Against a static body only one side gives, and nothing may be pressed through the ground.
const GROUND_FREQUENCY: Real = 0.25;

/// Far past critical, so that overlaps are mended without a bounce.
const CONTACT_DAMPING_RATIO: Real = 10.0;

/// 72 Hz. A hanging net of 100 by 100 hinges starts to shake at about 90.
const JOINT_FREQUENCY: Real = 0.3;

/// 50 Hz, for the rows that hold a weld or a slider in line. The warm start makes their impulses lag, and the two passes
/// make up for that only while (hω)² is below two. Above it, the slow bending of a beam grows.
const BEAM_FREQUENCY: Real = 0.21;

/// 36 Hz, for angles. Such a row and the next of its joint undo each other's work, which adds to the lag. At 50 Hz, three
/// equal bodies that are welded together can shake.
const ANGLE_FREQUENCY: Real = 0.15;

/// In metres or radians: the error at which a rigid row is half way to [`OVERLOADED_STIFFNESS`].
const YIELDING_ERROR: Real = 0.05;

/// The share of its stiffness that a row keeps far from its goal. Its mass changes as its bodies turn, so it is a spring
/// that can give back more than it took, and needs more damping for its stiffness. Above 1/9, more error is more force.
const OVERLOADED_STIFFNESS: Real = 0.3;

/// Past critical, so that long chains do not ring.
const JOINT_DAMPING_RATIO: Real = 2.0;

/// In m/s. Overlapping bodies part no faster than this.
const PUSH_SPEED: Real = 3.0;

/// A spring that is as stiff as the bodies are heavy. One implicit Euler step of it asks for
/// speed + `bias` · error + `give` · impulse / mass = 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gains {
    pub(crate) bias: Real,
    pub(crate) give: Real,
    /// That, solved for a row alone: impulse ← `rate` · (impulse − mass · speed) − `error` · mass · error.
    pub(crate) rate: Real,
    pub(crate) error: Real,
}

impl Gains {
    fn new(cycles_per_substep: Real, damping_ratio: Real, h: Real) -> Self {
        let h_omega = std::f32::consts::TAU * cycles_per_substep;
        let give = 1.0 / (h_omega * (2.0 * damping_ratio + h_omega));
        let (bias, rate) = (give * h_omega * h_omega / h, 1.0 / (1.0 + give));
        Self { bias, give, rate, error: rate * bias }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub(crate) substeps: u32,
    /// The length of a sub-step, in seconds.
    pub(crate) h: Real,
    pub(crate) inverse_h: Real,
    pub(crate) push_speed: Real,
    pub(crate) meters_per_unit: Real,
    pub(crate) contact: Gains,
    pub(crate) ground: Gains,
    pub(crate) joint: Gains,
    pub(crate) beam: Gains,
    pub(crate) angle: Gains,
    /// [`YIELDING_ERROR`] as a length.
    yielding_length: Real,
    /// [`OVERLOADED_STIFFNESS`], or one with a partner. There is no ballast then, and a net that yielded would tear.
    overloaded_stiffness: Real,
}

impl Tuning {
    pub(crate) fn new(problem: &Problem<'_>, substeps: u32, has_partner: bool) -> Self {
        let h = problem.dt / substeps as Real;
        Self {
            substeps,
            h,
            inverse_h: 1.0 / h,
            push_speed: PUSH_SPEED * problem.units_per_meter,
            meters_per_unit: 1.0 / problem.units_per_meter,
            contact: Gains::new(CONTACT_FREQUENCY, CONTACT_DAMPING_RATIO, h),
            ground: Gains::new(GROUND_FREQUENCY, CONTACT_DAMPING_RATIO, h),
            joint: Gains::new(JOINT_FREQUENCY, JOINT_DAMPING_RATIO, h),
            beam: Gains::new(BEAM_FREQUENCY, JOINT_DAMPING_RATIO, h),
            angle: Gains::new(ANGLE_FREQUENCY, JOINT_DAMPING_RATIO, h),
            yielding_length: YIELDING_ERROR * problem.units_per_meter,
            overloaded_stiffness: if has_partner { 1.0 } else { OVERLOADED_STIFFNESS },
        }
    }

    /// The share of its stiffness that a rigid row has, given the square of its error.
    #[inline(always)]
    pub(crate) fn firmness<S: Simd>(&self, squared_error: Wide<S>, is_angle: bool) -> Wide<S> {
        if self.overloaded_stiffness == 1.0 {
            return squared_error.constant(1.0);
        }
        let scale = if is_angle { YIELDING_ERROR } else { self.yielding_length };
        let (square, least) = (scale * scale, self.overloaded_stiffness);
        squared_error.constant(square * (1.0 - least)) / (squared_error + square) + least
    }
}
