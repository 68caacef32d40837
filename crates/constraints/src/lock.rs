use jostle2d_base::Result;
use jostle2d_dynamics::{Equation, Goal, Measure, persist};
use jostle2d_math::Vector;

use crate::anchors::Anchors;
use crate::{Constraint, Ends, Transform};

/// A weld.
///
/// ```text
/// "angle"   θ_b − θ_a = 0
/// "point"   p_b − p_a = 0
/// ```
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let sign = world.add_body(Body::dynamic().mass(1.0).position([0.0, 0.0]).shape(Shape::circle(0.2)))?;
/// // It bears its 10 N, and would come off at 50.
/// let weld = world.add_constraint(Lock::new().to_world(sign).break_force(50.0))?;
/// # for _ in 0..120 { world.step(); }
/// assert!(world.constraint(weld).is_some());
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Lock {
    anchors: Option<Anchors>,
    zero: Option<f64>,
}

persist!(Lock { anchors, zero });

impl Lock {
    /// A weld at the origin of B.
    pub fn new() -> Self {
        Self::default()
    }

    /// A weld at a point in the world. That is where it bends, if it is soft.
    pub fn at(anchor: impl Into<Vector>) -> Self {
        Self { anchors: Some(Anchors::at(anchor)), zero: None }
    }

    /// A weld that holds a point of A and a point of B together.
    pub fn local(anchor_a: impl Into<Vector>, anchor_b: impl Into<Vector>) -> Self {
        Self { anchors: Some(Anchors::on_bodies(anchor_a, anchor_b)), zero: None }
    }

    /// This weld with its angle zero where θ_b − θ_a is `angle`, and not where the bodies stand when it is added.
    #[must_use]
    pub fn zero_angle(self, angle: f64) -> Self {
        Self { zero: Some(angle), ..self }
    }

    /// The anchors on A and on B, each in its body's frame once the constraint has been added.
    pub fn local_anchors(&self) -> [Vector; 2] {
        self.anchors.map(|anchors| anchors.local()).unwrap_or_default()
    }
}

impl Constraint for Lock {
    const NAME: &'static str = "lock";

    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        let origin = Vector::zeros();
        self.anchors.get_or_insert(Anchors::on_bodies(ends.a.to_local(ends.b.to_world(origin)), origin)).attach(ends);
        self.zero.get_or_insert(ends.angle());
        Ok(())
    }

    fn equations(&self, _: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let anchors = self.local_anchors();
        [
            Equation::new("angle", Measure::Angle { ratio: 1.0, zero: self.zero.unwrap_or_default() }, Goal::Hold(0.0)),
            Equation::new("point", Measure::Points { anchors }, Goal::Hold(0.0)),
        ]
    }

    fn transform(&mut self, change: &Transform) {
        self.anchors.iter_mut().for_each(|anchors| anchors.transform(change));
        change.zero(&mut self.zero);
    }

    fn mirror(&mut self) -> Result<()> {
        self.anchors.iter_mut().for_each(Anchors::mirror);
        self.zero = self.zero.map(|zero| -zero);
        Ok(())
    }
}
