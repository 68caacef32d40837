use jostle2d_base::{PointId, Result, finite_vector, non_negative, persist};
use jostle2d_constraints::Similarity;
use jostle2d_math::{Aabb, Pose, Real, Rotation, Vector, angle_between, perp};
use jostle2d_particles::{Particles, Point};
use jostle2d_world::{BodyRef, World};

use super::points::{eased, with_links};
use super::{Push, Scope, checked_area, is_felt, lasting_field, weight};
use crate::support::{acting_gravity, direction, mobility};

/// A tenth of the default for shapes: 10 m/s then just slide a box of a metre over the ground.
const DENSITY: Real = 0.1;

/// Moving air. It drags each body toward its own velocity, and so blows light and broad things about the most.
///
/// With u the air's velocity relative to the body, the force is ½ · density · |u| · u times the body's width across u.
/// It acts on the middle of that width. Bodies do not shelter each other.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Wind {
    velocity: Vector,
    density: Real,
    scope: Scope,
}

persist!(Wind { velocity, density, scope });

/// All that has been set of a [`Wind`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is as in the call that sets it")]
pub struct WindSettings {
    pub velocity: Vector,
    pub density: Real,
    pub area: Option<Aabb>,
    pub mask: u32,
}

impl Wind {
    /// Air with this velocity everywhere. Still air gives falling bodies a terminal speed.
    ///
    /// # Errors
    ///
    /// If the velocity is not finite.
    pub fn new(velocity: impl Into<Vector>) -> Result<Self> {
        Ok(Self { velocity: finite_vector("velocity", velocity)?, density: DENSITY, scope: Scope::new(None) })
    }

    /// The air's mass for each unit of area, as for [shapes](jostle2d_world::Shape::density). The default is 0.1.
    ///
    /// # Errors
    ///
    /// If the density is negative, or is not finite.
    pub fn density(mut self, density: Real) -> Result<Self> {
        self.scope.set(&mut self.density, non_negative("density", density)?);
        Ok(self)
    }

    /// Blows only on bodies whose centre of mass is in this box.
    ///
    /// # Errors
    ///
    /// If the box is not finite, or has its corners the wrong way round.
    pub fn area(mut self, area: Aabb) -> Result<Self> {
        self.scope.set_area(Some(checked_area(area)?));
        Ok(self)
    }

    /// Changes the air's velocity, for gusts.
    ///
    /// # Errors
    ///
    /// If the velocity is not finite.
    pub fn set_velocity(&mut self, velocity: impl Into<Vector>) -> Result<()> {
        finite_vector("velocity", velocity).map(|velocity| self.scope.set(&mut self.velocity, velocity))
    }

    /// What has been set.
    pub fn settings(&self) -> WindSettings {
        WindSettings { velocity: self.velocity, density: self.density, area: self.scope.area, mask: self.scope.mask }
    }

    fn validate(&self) -> Result<()> {
        Self::new(self.velocity)?.density(self.density).map(drop)
    }

    fn follow(&mut self, change: &Similarity) {
        self.velocity = Rotation::new(change.angle) * self.velocity;
    }

    /// Blows for the next step. It does so before each once it is
    /// [added to a world](World::add_controller), or for the steps that it is passed to as a hook.
    ///
    /// # Errors
    ///
    /// If a force would not be finite.
    pub fn apply(&mut self, world: &mut World) -> Result<()> {
        let wind = self.clone();
        let push = |world: &World, body: BodyRef<'_>, duration: Real| wind.push(world, body, duration);
        self.scope.apply(world, push, |world, system, duration| wind.push_points(world, system, duration))
    }

    /// A link is pushed by its width across the wind, as a body is.
    fn push_points(&self, world: &World, system: &Particles, duration: Real) -> Vec<(PointId, Vector)> {
        let across = |[a, b]: [Point; 2], _| {
            let along = direction(self.velocity - 0.5 * (a.velocity + b.velocity)).unwrap_or_default();
            along.perp(&(b.position - a.position)).abs()
        };
        let is_reached = |point: &Point| self.scope.area.is_none_or(|area| area.contains_point(point.position));
        let push = |(id, point, width): (PointId, Point, Real)| {
            let (air, weight) = (self.velocity - point.velocity, acting_gravity(world) * point.mass);
            let drag = 0.5 * self.density * (2.0 * point.radius + width);
            let damping = drag * air.norm() + (drag * weight.norm()).sqrt();
            (id, eased(air * (drag * air.norm()), weight, duration * damping / point.mass))
        };
        with_links(system, across).filter(|(_, point, _)| is_reached(point)).map(push).collect()
    }

    fn push(&self, world: &World, body: BodyRef<'_>, duration: Real) -> Option<Push> {
        let center = body.center_of_mass();
        if self.scope.area.is_some_and(|area| !area.contains_point(center)) {
            return None;
        }
        let along = direction(self.velocity - body.velocity())?;
        let downwind = Pose::new(center, angle_between(Vector::x(), along)).inverse();
        let shapes = body.shapes().filter(|&shape| is_felt(shape, self.scope.mask));
        let bounds = shapes.map(|shape| shape.geometry().aabb(downwind * shape.pose())).reduce(|a, b| a.union(&b))?;

        let arm = perp(along) * bounds.center().y;
        let speed = (self.velocity - body.velocity_at(center + arm)).dot(&along);
        let drag = 0.5 * self.density * bounds.size().y;
        let force = along * (drag * speed * speed.abs());
        // The slope of the drag from this speed to the terminal one, drag · (speed + terminal speed), brings a very light
        // body to its terminal speed in one step.
        let damping = drag * speed.abs() + (drag * weight(world, body).norm()).sqrt();
        Some(Push { force, torque: arm.perp(&force), overshoot: duration * damping * mobility(body, arm, along) })
    }
}

lasting_field!(Wind, "wind");
