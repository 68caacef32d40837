use jostle2d_base::{Result, setters};
use jostle2d_dynamics::{Equation, Goal, Measure, persist};
use jostle2d_math::{Real, Vector};

use crate::motor::motor_and_limits;
use crate::rail::Rail;
use crate::{Constraint, Ends, Motor, Transform};

/// A slider: a point of B moves along a line fixed in A.
///
/// ```text
/// "motor"    d/dt axis · (p_b − p_a) = speed
/// "limits"   lower ≤ axis · (p_b − p_a) ≤ upper
/// "angle"    θ_b − θ_a = 0                       unless rotation is free
/// "line"     axis × (p_b − p_a) = 0
/// ```
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let lift = world.add_body(Body::dynamic().mass(1.0).position([0.0, 0.0]).shape(Shape::circle(0.2)))?;
/// let shaft = Prismatic::at([0.0, 0.0], [0.0, 1.0]).limits(0.0, 1.5).motor(Motor::speed(1.0, 100.0));
/// world.add_constraint(shaft.to_world(lift))?;
/// # for _ in 0..120 { world.step(); }
/// assert!((world.body(lift).unwrap().position().y - 1.5).abs() < 0.01);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Prismatic {
    /// The least and the greatest translation.
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::limits"))]
    pub limits: Option<[Real; 2]>,
    /// What drives the slider.
    pub motor: Option<Motor>,
    /// Whether B is kept from turning. Locking it again holds the angle that it has then.
    pub locks_rotation: bool,
    rail: Rail,
    zero: Option<f64>,
}

persist!(Prismatic { limits, motor, locks_rotation, rail, zero });

impl Prismatic {
    /// A slider through a point and along an axis, both given in the world.
    pub fn at(anchor: impl Into<Vector>, axis: impl Into<Vector>) -> Self {
        Self::on(Rail::at(anchor, axis))
    }

    /// A slider that keeps a point of B on the line through a point of A, along an axis in A's frame.
    pub fn local(anchor_a: impl Into<Vector>, anchor_b: impl Into<Vector>, axis: impl Into<Vector>) -> Self {
        Self::on(Rail::on_bodies(anchor_a, anchor_b, axis))
    }

    fn on(rail: Rail) -> Self {
        Self { limits: None, motor: None, locks_rotation: true, rail, zero: None }
    }

    setters! {
        /// This slider with its translation kept from `lower` to `upper`.
        fn limits(lower: Real, upper: Real) => limits = Some([lower, upper]);
        /// This slider with a motor.
        fn motor(motor: Motor) => motor = Some(motor);
        /// This slider with B kept from turning, as it is by default, or free to.
        fn lock_rotation(locks_rotation: bool) => locks_rotation = locks_rotation;
        /// This slider with its angle zero where θ_b − θ_a is `angle`, and not where the bodies stand when it is added.
        fn zero_angle(angle: f64) => zero = Some(angle);
    }

    /// This slider with its translation counted from the anchor on A, and not from where B is when it is added.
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

impl Constraint for Prismatic {
    const NAME: &'static str = "prismatic";

    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        self.zero = self.locks_rotation.then(|| self.zero.unwrap_or(ends.angle()));
        self.rail.attach(ends).and(Motor::check(self.motor))
    }

    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let [motor, limits] = motor_and_limits((self.rail.along(), self.rail.along()), self.motor, self.limits, ends);
        let angle = Measure::Angle { ratio: 1.0, zero: self.zero.unwrap_or_default() };
        let angle = Equation::new("angle", angle, Goal::Hold(0.0)).enabled(self.locks_rotation);
        [motor, limits, angle, Equation::new("line", self.rail.across(), Goal::Hold(0.0))]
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
        change.lengths(self.motor.iter_mut().flat_map(|motor| &mut motor.target));
    }

    fn mirror(&mut self) -> Result<()> {
        self.rail.mirror();
        self.zero = self.zero.map(|zero| -zero);
        Ok(())
    }
}
