use jostle2d_base::{Result, setters};
use jostle2d_dynamics::{Equation, Goal, Measure, Softness, persist};
use jostle2d_math::{Real, Vector};

use crate::motor::motor_and_limits;
use crate::rail::Rail;
use crate::{Constraint, Ends, Motor, Transform};

/// A wheel B on a sprung strut of a chassis A.
///
/// ```text
/// "motor"        ω_b − ω_a = speed
/// "suspension"   force = −stiffness · axis · (p_b − p_a) − damping · its rate
/// "limits"       lower ≤ axis · (p_b − p_a) ≤ upper
/// "line"         axis × (p_b − p_a) = 0
/// ```
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let chassis = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// # let tyre = world.add_body(Body::dynamic().mass(1.0).position([0.0, 0.0]).shape(Shape::circle(0.2)))?;
/// let strut = Wheel::at([0.0, 0.0], [0.0, 1.0]).suspension(Softness::from_frequency(4.0, 0.7));
/// world.add_constraint(strut.motor(Motor::speed(-10.0, 50.0)).between(chassis, tyre))?;
/// # for _ in 0..120 { world.step(); }
/// assert!(world.body(tyre).unwrap().angular_velocity() < -9.0);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Wheel {
    /// The strut's spring, which is at rest where the wheel is added. At first it is rigid.
    pub suspension: Softness,
    /// The least and the greatest travel of the strut.
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::limits"))]
    pub limits: Option<[Real; 2]>,
    /// What spins the wheel.
    pub motor: Option<Motor>,
    rail: Rail,
    zero: Option<f64>,
}

persist!(Wheel { suspension, limits, motor, rail, zero });

impl Wheel {
    /// A wheel whose hub and strut axis are given in the world.
    pub fn at(hub: impl Into<Vector>, axis: impl Into<Vector>) -> Self {
        Self::on(Rail::at(hub, axis))
    }

    /// A wheel whose hub, a point of B, rides on the line through a point of A along an axis in A's frame.
    pub fn local(anchor_a: impl Into<Vector>, hub_b: impl Into<Vector>, axis: impl Into<Vector>) -> Self {
        Self::on(Rail::on_bodies(anchor_a, hub_b, axis))
    }

    fn on(rail: Rail) -> Self {
        Self { suspension: Softness::RIGID, limits: None, motor: None, rail, zero: None }
    }

    setters! {
        /// This wheel with a spring in its strut.
        fn suspension(suspension: Softness) => suspension = suspension;
        /// This wheel with the strut's travel kept from `lower` to `upper`.
        fn limits(lower: Real, upper: Real) => limits = Some([lower, upper]);
        /// This wheel with a motor on its spin.
        fn motor(motor: Motor) => motor = Some(motor);
        /// This wheel with its angle zero where θ_b − θ_a is `angle`, and not where the bodies stand when it is added.
        fn zero_angle(angle: f64) => zero = Some(angle);
    }

    /// This wheel with its translation counted from the anchor on A, and not from where B is when it is added.
    #[must_use]
    pub fn zero_at_anchor(self) -> Self {
        Self { rail: self.rail.zero_at_anchor(), ..self }
    }

    /// The anchors on A and on B, each in its body's frame once the constraint has been added. That on A is where the
    /// translation is zero.
    pub fn local_anchors(&self) -> [Vector; 2] {
        self.rail.anchors.local()
    }

    /// The axis: a unit vector in A's frame once the constraint has been added.
    pub fn local_axis(&self) -> Vector {
        self.rail.axis
    }
}

impl Constraint for Wheel {
    const NAME: &'static str = "wheel";

    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        self.zero.get_or_insert(ends.angle());
        self.rail.attach(ends).and(Motor::check(self.motor))
    }

    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let spin = Measure::Angle { ratio: 1.0, zero: self.zero.unwrap_or_default() };
        let [motor, limits] = motor_and_limits((spin, self.rail.along()), self.motor, self.limits, ends);
        let goal = if self.suspension.is_rigid() { Goal::Hold(0.0) } else { Goal::Spring(0.0) };
        let suspension = Equation::new("suspension", self.rail.along(), goal).softness(self.suspension);
        [motor, suspension, limits, Equation::new("line", self.rail.across(), Goal::Hold(0.0))]
    }

    fn is_renewed_each_step(&self) -> bool {
        Motor::has_target(self.motor)
    }

    fn translation(&self, ends: &Ends<'_>) -> Option<Real> {
        Some(ends.value(self.rail.along()))
    }

    fn transform(&mut self, change: &Transform) {
        self.rail.transform(change);
        change.zero(&mut self.zero);
        change.lengths(self.limits.iter_mut().flatten());
    }

    fn mirror(&mut self) -> Result<()> {
        self.rail.mirror();
        self.zero = self.zero.map(|zero| -zero);
        self.motor = self.motor.map(Motor::reversed);
        Ok(())
    }
}
