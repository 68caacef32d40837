use jostle2d_base::{Result, non_negative, setters};
use jostle2d_dynamics::{Equation, Goal, Measure, persist};
use jostle2d_math::{Real, Vector};

use crate::anchors::Anchors;
use crate::{Constraint, Ends, Transform};

/// A cord from A over two fixed wheels to B. It pulls, and goes slack rather than push.
///
/// ```text
/// "length"   |p_a − ground_a| + ratio · |p_b − ground_b| ≤ length
/// ```
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let left = world.add_body(Body::dynamic().mass(1.0).position([-1.0, 0.0]).shape(Shape::circle(0.2)))?;
/// # let right = world.add_body(Body::dynamic().mass(1.0).position([1.0, 0.0]).shape(Shape::circle(0.2)))?;
/// // Equal weights hang still.
/// world.add_constraint(Pulley::new([-1.0, 2.0], [1.0, 2.0]).between(left, right))?;
/// # for _ in 0..120 { world.step(); }
/// assert!(world.body(left).unwrap().position().y.abs() < 0.01);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pulley {
    /// Where the cord runs over the wheel above A and that above B, in the world.
    pub ground_anchors: [Vector; 2],
    /// How many times B's side counts, as in a block and tackle. B then feels that many times the force.
    pub ratio: Real,
    /// The cord's length. `None` takes the present one, so set it to that along with a new ratio.
    pub length: Option<Real>,
    anchors: Anchors,
}

persist!(Pulley { ground_anchors, ratio, length, anchors });

impl Pulley {
    /// A cord over wheels at these two points of the world, tied to the origins of A and B.
    pub fn new(ground_anchor_a: impl Into<Vector>, ground_anchor_b: impl Into<Vector>) -> Self {
        let ground_anchors = [ground_anchor_a.into(), ground_anchor_b.into()];
        Self { ground_anchors, ratio: 1.0, length: None, anchors: Anchors::on_bodies([0.0; 2], [0.0; 2]) }
    }

    setters! {
        /// This pulley with the cord tied to A and B at these points of the world.
        fn at(on_a: impl Into<Vector>, on_b: impl Into<Vector>) => anchors = Anchors::in_world(on_a, on_b);
        /// This pulley with the cord tied to these points, each in its body's frame.
        fn local(on_a: impl Into<Vector>, on_b: impl Into<Vector>) => anchors = Anchors::on_bodies(on_a, on_b);
        /// This pulley with another ratio than 1.
        fn ratio(ratio: Real) => ratio = ratio;
    }

    /// The anchors on A and on B, each in its body's frame once the constraint has been added.
    pub fn local_anchors(&self) -> [Vector; 2] {
        self.anchors.local()
    }

    fn measure(&self) -> Measure {
        Measure::Pulley { anchors: self.anchors.local(), ground: self.ground_anchors, ratio: self.ratio }
    }
}

impl Constraint for Pulley {
    const NAME: &'static str = "pulley";

    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        self.anchors.attach(ends);
        self.length = self.length.or(Some(ends.value(self.measure())));
        // A measured length is checked too, as it will be when it is read from a file. A bad anchor is named first.
        Equation::new("length", self.measure(), Goal::Hold(0.0)).check()?;
        non_negative("length", self.length.unwrap_or(0.0)).map(drop)
    }

    fn equations(&self, _: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        [Equation::new("length", self.measure(), Goal::Range(Real::NEG_INFINITY, self.length.unwrap_or_default()))]
    }

    fn transform(&mut self, change: &Transform) {
        self.anchors.transform(change);
        self.ground_anchors = self.ground_anchors.map(|anchor| change.similarity.point(anchor));
        change.lengths(&mut self.length);
    }

    fn mirror(&mut self) -> Result<()> {
        self.anchors.mirror();
        self.ground_anchors.iter_mut().for_each(|anchor| anchor.x = -anchor.x);
        Ok(())
    }
}
