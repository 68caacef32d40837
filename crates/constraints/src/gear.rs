use jostle2d_base::Result;
use jostle2d_dynamics::{Equation, Goal, Measure, persist};
use jostle2d_math::Real;

use crate::{Constraint, Ends, Transform};

/// Makes B turn at a multiple of A's rate. It holds neither body in place; give each a hinge.
///
/// ```text
/// "angle"   θ_b − ratio · θ_a = 0
/// ```
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let small = world.add_body(Body::dynamic().mass(1.0).position([0.0, 0.0]).shape(Shape::circle(0.2)))?;
/// # let large = world.add_body(Body::dynamic().mass(1.0).position([1.0, 0.0]).shape(Shape::circle(0.2)))?;
/// world.add_constraint(Revolute::at([0.0, 0.0]).motor(Motor::speed(2.0, 10.0)).to_world(small))?;
/// world.add_constraint(Revolute::at([1.0, 0.0]).to_world(large))?;
/// world.add_constraint(Gear::new(-0.5).between(small, large))?;
/// # for _ in 0..120 { world.step(); }
/// assert!((world.body(large).unwrap().angular_velocity() + 1.0).abs() < 0.01);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gear {
    /// How many turns B makes for one of A. Two meshing wheels have a negative ratio. A new ratio counts from where
    /// the bodies then stand.
    pub ratio: Real,
    /// The ratio that `zero` was taken for.
    meshed_ratio: Option<Real>,
    zero: f64,
}

persist!(Gear { ratio, meshed_ratio, zero });

impl Gear {
    /// Gears of this ratio.
    pub fn new(ratio: Real) -> Self {
        Self { ratio, meshed_ratio: None, zero: 0.0 }
    }

    /// These gears meshed where θ_b − ratio · θ_a is `angle`, and not where the bodies stand when they are added.
    #[must_use]
    pub fn zero_angle(self, angle: f64) -> Self {
        Self { meshed_ratio: Some(self.ratio), zero: angle, ..self }
    }
}

impl Constraint for Gear {
    const NAME: &'static str = "gear";

    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        if self.meshed_ratio.replace(self.ratio) != Some(self.ratio) {
            self.zero = ends.b.body.angle() - f64::from(self.ratio) * ends.a.body.angle();
        }
        Ok(())
    }

    fn equations(&self, _: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        [Equation::new("angle", Measure::Angle { ratio: self.ratio, zero: self.zero }, Goal::Hold(0.0))]
    }

    fn transform(&mut self, change: &Transform) {
        self.zero = change.angle(self.zero, self.ratio);
    }

    fn mirror(&mut self) -> Result<()> {
        self.zero = -self.zero;
        Ok(())
    }
}
