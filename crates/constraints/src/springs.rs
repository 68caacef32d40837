use jostle2d_base::{Result, non_negative, setters};
use jostle2d_dynamics::{Equation, Goal, Measure, Softness, persist};
use jostle2d_math::{Real, Vector};

use crate::anchors::Anchors;
use crate::{Constraint, Ends, Transform};

/// A coil spring. Undamped, it keeps its energy while a swing lasts some steps; stiffer, it comes to rest instead.
///
/// ```text
/// "spring"   force = −stiffness · (|p_b − p_a| − rest_length) − damping · d/dt |p_b − p_a|
/// ```
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let weight = world.add_body(Body::dynamic().mass(1.0).position([0.0, 0.0]).shape(Shape::circle(0.2)))?;
/// // 10 N stretch a spring of 100 N/m by 10 cm.
/// world.add_constraint(LinearSpring::at([0.0, 1.0], [0.0, 0.0], 100.0).damping(10.0).to_world(weight))?;
/// # for _ in 0..120 { world.step(); }
/// assert!((world.body(weight).unwrap().position().y + 0.1).abs() < 0.01);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LinearSpring {
    /// In N/m.
    pub stiffness: Real,
    /// In N·s/m.
    pub damping: Real,
    /// The length at which it does not pull. `None` takes the present one.
    pub rest_length: Option<Real>,
    anchors: Anchors,
}

persist!(LinearSpring { stiffness, damping, rest_length, anchors });

impl LinearSpring {
    /// An undamped spring from a point of A to a point of B, both given in the world.
    pub fn at(anchor_a: impl Into<Vector>, anchor_b: impl Into<Vector>, stiffness: Real) -> Self {
        Self { stiffness, damping: 0.0, rest_length: None, anchors: Anchors::in_world(anchor_a, anchor_b) }
    }

    /// An undamped spring from a point of A to a point of B, each given in its body's frame.
    pub fn local(anchor_a: impl Into<Vector>, anchor_b: impl Into<Vector>, stiffness: Real) -> Self {
        Self { stiffness, damping: 0.0, rest_length: None, anchors: Anchors::on_bodies(anchor_a, anchor_b) }
    }

    setters! {
        /// This spring with a damper, in N·s/m.
        fn damping(damping: Real) => damping = damping;
        /// This spring at rest at another length than the present one.
        fn rest_length(rest_length: Real) => rest_length = Some(rest_length);
    }

    /// The anchors on A and on B, each in its body's frame once the constraint has been added.
    pub fn local_anchors(&self) -> [Vector; 2] {
        self.anchors.local()
    }
}

impl Constraint for LinearSpring {
    const NAME: &'static str = "linear spring";
    const COLLIDE_CONNECTED: bool = true;

    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        self.anchors.attach(ends);
        non_negative("rest length", self.rest_length.unwrap_or(0.0))?;
        self.rest_length = self.rest_length.or(Some(ends.value(Measure::Distance { anchors: self.anchors.local() })));
        Ok(())
    }

    fn equations(&self, _: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let (anchors, rest) = (self.anchors.local(), self.rest_length.unwrap_or_default());
        // A spring of no length passes through the point where a distance has no direction.
        let measure = if rest == 0.0 { Measure::Points { anchors } } else { Measure::Distance { anchors } };
        [Equation::new("spring", measure, Goal::Spring(rest)).softness(Softness::new(self.stiffness, self.damping))]
    }

    fn transform(&mut self, change: &Transform) {
        self.anchors.transform(change);
        change.lengths(&mut self.rest_length);
    }

    fn mirror(&mut self) -> Result<()> {
        self.anchors.mirror();
        Ok(())
    }
}

/// A torsion spring. It holds neither body in place.
///
/// ```text
/// "spring"   torque = −stiffness · (θ_b − θ_a − rest_angle) − damping · (ω_b − ω_a)
/// ```
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let dial = world.add_body(Body::dynamic().mass(1.0).position([0.0, 0.0]).shape(Shape::circle(0.2)))?;
/// world.add_constraint(Revolute::at([0.0, 0.0]).to_world(dial))?;
/// world.add_constraint(RotationalSpring::new(2.0).damping(0.4).rest_angle(1.0).to_world(dial))?;
/// # for _ in 0..120 { world.step(); }
/// assert!((world.body(dial).unwrap().angle() - 1.0).abs() < 0.02);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RotationalSpring {
    /// In N·m/rad.
    pub stiffness: Real,
    /// In N·m·s/rad.
    pub damping: Real,
    /// The angle at which it does not twist, counted from where the bodies stood when it was added.
    pub rest_angle: Real,
    zero: Option<f64>,
}

persist!(RotationalSpring { stiffness, damping, rest_angle, zero });

impl RotationalSpring {
    /// An undamped spring that is at rest as the bodies stand.
    pub fn new(stiffness: Real) -> Self {
        Self { stiffness, damping: 0.0, rest_angle: 0.0, zero: None }
    }

    setters! {
        /// This spring with a damper, in N·m·s/rad.
        fn damping(damping: Real) => damping = damping;
        /// This spring at rest at another angle.
        fn rest_angle(rest_angle: Real) => rest_angle = rest_angle;
        /// This spring with its angle zero where θ_b − θ_a is `angle`, and not where the bodies stand when it is added.
        fn zero_angle(angle: f64) => zero = Some(angle);
    }
}

impl Constraint for RotationalSpring {
    const NAME: &'static str = "rotational spring";
    const COLLIDE_CONNECTED: bool = true;

    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        self.zero.get_or_insert(ends.angle());
        Ok(())
    }

    fn equations(&self, _: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let angle = Measure::Angle { ratio: 1.0, zero: self.zero.unwrap_or_default() };
        let softness = Softness::new(self.stiffness, self.damping);
        [Equation::new("spring", angle, Goal::Spring(self.rest_angle)).softness(softness)]
    }

    fn transform(&mut self, change: &Transform) {
        change.zero(&mut self.zero);
    }

    fn mirror(&mut self) -> Result<()> {
        self.zero = self.zero.map(|zero| -zero);
        self.rest_angle = -self.rest_angle;
        Ok(())
    }
}
