use jostle2d_base::{Result, non_negative, require, setters};
use jostle2d_dynamics::{Equation, Goal, Measure, persist};
use jostle2d_math::{Real, Vector};

use crate::anchors::Anchors;
use crate::motor::motor_and_limits;
use crate::{Constraint, Ends, Motor, Transform};

/// A rod; or with limits, a rope or a telescope; or with a motor, a winch.
///
/// ```text
/// "motor"    d/dt |p_b − p_a| = speed
/// "limits"   lower ≤ |p_b − p_a| ≤ upper
/// "length"   |p_b − p_a| = length            unless there are limits or a motor
/// ```
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let bucket = world.add_body(Body::dynamic().mass(1.0).position([0.0, 0.0]).shape(Shape::circle(0.2)))?;
/// world.add_constraint(Distance::at([0.0, 1.0], [0.0, 0.0]).rope(3.0).to_world(bucket))?;
/// # for _ in 0..120 { world.step(); }
/// assert!((world.body(bucket).unwrap().position().y + 2.0).abs() < 0.01);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Distance {
    /// The rod's length. `None` takes the present distance.
    pub length: Option<Real>,
    /// The least and the greatest distance.
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::limits"))]
    pub limits: Option<[Real; 2]>,
    /// What changes the distance. Its target is a distance too.
    pub motor: Option<Motor>,
    anchors: Anchors,
}

persist!(Distance { length, limits, motor, anchors });

impl Distance {
    /// A rod from a point of A to a point of B, both given in the world.
    pub fn at(anchor_a: impl Into<Vector>, anchor_b: impl Into<Vector>) -> Self {
        Self { length: None, limits: None, motor: None, anchors: Anchors::in_world(anchor_a, anchor_b) }
    }

    /// A rod from a point of A to a point of B, each given in its body's frame.
    pub fn local(anchor_a: impl Into<Vector>, anchor_b: impl Into<Vector>) -> Self {
        Self { length: None, limits: None, motor: None, anchors: Anchors::on_bodies(anchor_a, anchor_b) }
    }

    setters! {
        /// This rod with another length than the present distance.
        fn length(length: Real) => length = Some(length);
        /// This constraint with the distance free from `lower` to `upper`.
        fn limits(lower: Real, upper: Real) => limits = Some([lower, upper]);
        /// This constraint with a motor.
        fn motor(motor: Motor) => motor = Some(motor);
    }

    /// This constraint as a rope: the distance is free up to `length`.
    #[must_use]
    pub fn rope(self, length: Real) -> Self {
        self.limits(0.0, length)
    }

    /// The anchors on A and on B, each in its body's frame once the constraint has been added.
    pub fn local_anchors(&self) -> [Vector; 2] {
        self.anchors.local()
    }

    fn measure(&self) -> Measure {
        Measure::Distance { anchors: self.anchors.local() }
    }
}

impl Constraint for Distance {
    const NAME: &'static str = "distance";

    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        self.anchors.attach(ends);
        non_negative("length", self.length.unwrap_or(0.0))?;
        self.length = self.length.or(Some(ends.value(self.measure())));
        let are_lengths = self.limits.is_none_or(|[lower, upper]| lower >= 0.0 && upper >= 0.0);
        require(are_lengths, "limits", "of a distance must not be negative")?;
        Motor::check(self.motor)
    }

    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        // A distance cannot go below zero, but a solver would brace for it as the ends of a rope pass each other.
        let limits = self.limits.map(|[lower, upper]| [if lower > 0.0 { lower } else { Real::NEG_INFINITY }, upper]);
        let [motor, limits] = motor_and_limits((self.measure(), self.measure()), self.motor, limits, ends);
        let length = self.length.unwrap_or_default();
        // A rod of no length has no direction to push along, and is a hinge.
        let measure = if length == 0.0 { Measure::Points { anchors: self.anchors.local() } } else { self.measure() };
        let is_rod = self.limits.is_none() && self.motor.is_none();
        [motor, limits, Equation::new("length", measure, Goal::Hold(length)).enabled(is_rod)]
    }

    fn is_renewed_each_step(&self) -> bool {
        Motor::has_target(self.motor)
    }

    fn transform(&mut self, change: &Transform) {
        self.anchors.transform(change);
        change.lengths(&mut self.length);
        change.lengths(self.limits.iter_mut().flatten());
        change.lengths(self.motor.iter_mut().flat_map(|motor| &mut motor.target));
    }

    fn mirror(&mut self) -> Result<()> {
        self.anchors.mirror();
        Ok(())
    }
}
