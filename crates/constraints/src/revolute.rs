use jostle2d_base::{Result, setters};
use jostle2d_dynamics::{Equation, Goal, Measure, persist};
use jostle2d_math::{Real, Vector};

use crate::anchors::Anchors;
use crate::motor::motor_and_limits;
use crate::{Constraint, Ends, Motor, Transform};

/// A hinge.
///
/// ```text
/// "motor"    ω_b − ω_a = speed
/// "limits"   lower ≤ θ_b − θ_a ≤ upper
/// "point"    p_b − p_a = 0
/// ```
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let door = world.add_body(Body::dynamic().mass(1.0).position([1.0, 0.0]).shape(Shape::circle(0.2)))?;
/// // A door of which the hinge is at the origin, and that drops by half a radian.
/// let hinge = world.add_constraint(Revolute::at([0.0, 0.0]).limits(-0.5, 0.5).to_world(door))?;
/// # for _ in 0..120 { world.step(); }
/// assert!((world.constraint(hinge).unwrap().angle() + 0.5).abs() < 0.01);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Revolute {
    /// The least and the greatest angle, in radians. They may be more than a turn apart, or infinite.
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::limits"))]
    pub limits: Option<[Real; 2]>,
    /// What drives the hinge.
    pub motor: Option<Motor>,
    anchors: Anchors,
    zero: Option<f64>,
}

persist!(Revolute { limits, motor, anchors, zero });

impl Revolute {
    /// A hinge at a point in the world.
    pub fn at(anchor: impl Into<Vector>) -> Self {
        Self { limits: None, motor: None, anchors: Anchors::at(anchor), zero: None }
    }

    /// A hinge that holds a point of A and a point of B together.
    pub fn local(anchor_a: impl Into<Vector>, anchor_b: impl Into<Vector>) -> Self {
        Self { anchors: Anchors::on_bodies(anchor_a, anchor_b), ..Self::at([0.0; 2]) }
    }

    setters! {
        /// This hinge with its angle kept from `lower` to `upper`.
        fn limits(lower: Real, upper: Real) => limits = Some([lower, upper]);
        /// This hinge with a motor.
        fn motor(motor: Motor) => motor = Some(motor);
        /// This hinge with its angle zero where θ_b − θ_a is `angle`, and not where the bodies stand when it is added.
        fn zero_angle(angle: f64) => zero = Some(angle);
    }

    /// The anchors on A and on B, each in its body's frame once the constraint has been added.
    pub fn local_anchors(&self) -> [Vector; 2] {
        self.anchors.local()
    }
}

impl Constraint for Revolute {
    const NAME: &'static str = "revolute";

    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        self.anchors.attach(ends);
        self.zero.get_or_insert(ends.angle());
        Motor::check(self.motor)
    }

    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let angle = Measure::Angle { ratio: 1.0, zero: self.zero.unwrap_or_default() };
        let [motor, limits] = motor_and_limits((angle, angle), self.motor, self.limits, ends);
        [motor, limits, Equation::new("point", Measure::Points { anchors: self.anchors.local() }, Goal::Hold(0.0))]
    }

    fn is_renewed_each_step(&self) -> bool {
        Motor::has_target(self.motor)
    }

    fn transform(&mut self, change: &Transform) {
        self.anchors.transform(change);
        change.zero(&mut self.zero);
    }

    fn mirror(&mut self) -> Result<()> {
        self.anchors.mirror();
        self.zero = self.zero.map(|zero| -zero);
        self.motor = self.motor.map(Motor::reversed);
        self.limits = self.limits.map(|[lower, upper]| [-upper, -lower]);
        Ok(())
    }
}
