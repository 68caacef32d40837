use jostle2d_base::{finite, non_negative};
use jostle2d_dynamics::{Equation, Goal, Measure, persist};
use jostle2d_math::{Real, max, min};

use crate::Ends;

/// The share of the remaining way that a motor with a target tries to cover in one step. More would overshoot.
const APPROACH_PER_STEP: Real = 0.2;

/// Drives a hinge or a slider, with no more than a given force. For a rotation, forces are torques.
///
/// A motor at speed zero is a brake, or dry friction in the joint.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let arm = world.add_body(Body::dynamic().mass(1.0).position([0.0, 0.0]).shape(Shape::circle(0.2)))?;
/// // A servo: to 1 rad, at up to 2 rad/s and 10 N·m.
/// world.add_constraint(Revolute::at([0.0, 0.0]).motor(Motor::position(1.0, 2.0, 10.0)).to_world(arm))?;
/// # for _ in 0..120 { world.step(); }
/// assert!((world.body(arm).unwrap().angle() - 1.0).abs() < 0.01);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Motor {
    /// The speed to keep; or with a target, the most at which to head for it.
    pub speed: Real,
    /// The most force that the motor uses. It may be infinite.
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::cap"))]
    pub max_force: Real,
    /// The angle or translation to go to and stay at.
    pub target: Option<Real>,
}

persist!(Motor { speed, max_force, target });

impl Motor {
    /// Keeps a speed, in rad/s or m/s.
    pub fn speed(speed: Real, max_force: Real) -> Self {
        Self { speed, max_force, target: None }
    }

    /// Goes to an angle or a translation at up to `max_speed`, and holds it.
    pub fn position(target: Real, max_speed: Real, max_force: Real) -> Self {
        Self { speed: max_speed, max_force, target: Some(target) }
    }

    pub(crate) fn check(motor: Option<Self>) -> jostle2d_base::Result<()> {
        match motor {
            Some(Self { speed, target: Some(target), .. }) => {
                non_negative("max speed", speed).and(finite("target", target))
            }
            _ => Ok(0.0),
        }
        .map(drop)
    }

    /// The motor that does the same the other way round.
    pub(crate) fn reversed(self) -> Self {
        match self.target {
            Some(target) => Self { target: Some(-target), ..self },
            None => Self { speed: -self.speed, ..self },
        }
    }

    pub(crate) fn has_target(motor: Option<Self>) -> bool {
        motor.is_some_and(|motor| motor.target.is_some())
    }
}

/// The equations `"motor"` and `"limits"` for one way in which a joint moves.
pub(crate) fn motor_and_limits(
    (driven, limited): (Measure, Measure),
    motor: Option<Motor>,
    limits: Option<[Real; 2]>,
    ends: &Ends<'_>,
) -> [Equation; 2] {
    let Motor { speed, max_force, target } = motor.unwrap_or(Motor::speed(0.0, 0.0));
    let speed = target
        .map_or(speed, |target| max(min((target - ends.value(driven)) * APPROACH_PER_STEP / ends.dt, speed), -speed));
    let [lower, upper] = limits.unwrap_or([Real::NEG_INFINITY, Real::INFINITY]);
    [
        Equation::new("motor", driven, Goal::Speed(speed)).max_force(max_force).enabled(motor.is_some()),
        Equation::new("limits", limited, Goal::Range(lower, upper)).enabled(limits.is_some()),
    ]
}
