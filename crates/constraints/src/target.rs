use jostle2d_base::Result;
use jostle2d_dynamics::{Equation, Goal, Measure, Softness, persist};
use jostle2d_math::{Real, Vector};

use crate::anchors::Anchors;
use crate::{Constraint, Ends, Transform};

/// Quick enough to feel attached to the hand, with a little give and hardly any overshoot.
const HAND: Softness = Softness::from_frequency(5.0, 0.7);

/// Pulls a point of B toward a target in the world: for dragging with a mouse. Join it to the world.
///
/// ```text
/// "point"   p_b − target = 0      softly, with a force of at most max_force
/// ```
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 0.0]).shape(Shape::circle(0.2)))?;
/// let grip = world.add_constraint(Target::at([0.0, 0.0], 1000.0).to_world(ball))?;
/// world.constraint_mut(grip)?.edit(|grip: &mut Target| grip.target = Vector::new(3.0, 0.0))?;
/// # for _ in 0..120 { world.step(); }
/// assert!((world.body(ball).unwrap().position().x - 3.0).abs() < 0.01);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Target {
    /// Where the point is wanted, in the world.
    pub target: Vector,
    /// The most force that it pulls with. Some tens of times the body's weight lifts it briskly, yet does not drag it
    /// through walls.
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::cap"))]
    pub max_force: Real,
    /// How the pull gives. At first it is 5 Hz with a damping ratio of 0.7.
    pub softness: Softness,
    anchors: Anchors,
}

persist!(Target { target, max_force, softness, anchors });

impl Target {
    /// Grabs B at a point in the world, which is also the first target.
    pub fn at(point: impl Into<Vector>, max_force: Real) -> Self {
        let target = point.into();
        Self { target, max_force, softness: HAND, anchors: Anchors::at(target) }
    }

    /// Pulls a point given in B's frame toward a target in the world.
    pub fn local(anchor_b: impl Into<Vector>, target: impl Into<Vector>, max_force: Real) -> Self {
        Self { anchors: Anchors::on_bodies([0.0; 2], anchor_b), ..Self::at(target, max_force) }
    }

    /// This with another softness.
    #[must_use]
    pub fn softness(self, softness: Softness) -> Self {
        Self { softness, ..self }
    }

    /// The point that is pulled, in B's frame once the constraint has been added.
    pub fn local_anchor(&self) -> Vector {
        self.anchors.local()[1]
    }
}

impl Constraint for Target {
    const NAME: &'static str = "target";
    const COLLIDE_CONNECTED: bool = true;

    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        self.anchors.attach(ends);
        jostle2d_base::finite_vector("target", self.target).map(drop)
    }

    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let anchors = [ends.a.to_local(self.target.into()), self.local_anchor()];
        let pull = Equation::new("point", Measure::Points { anchors }, Goal::Hold(0.0));
        [pull.softness(self.softness).max_force(self.max_force)]
    }

    fn is_renewed_each_step(&self) -> bool {
        // The target is kept in A's frame, and A may move.
        true
    }

    fn transform(&mut self, change: &Transform) {
        self.anchors.transform(change);
        self.target = change.similarity.point(self.target);
    }

    fn mirror(&mut self) -> Result<()> {
        self.anchors.mirror();
        self.target.x = -self.target.x;
        Ok(())
    }
}
