//! A vehicle that is seen from above. As in p2, each tire is a constraint between the chassis and the ground.

use std::f32::consts::PI;

use jostle2d_base::{BodyId, ConstraintId, Error, Result, finite, finite_vector, non_negative, positive, require};
use jostle2d_constraints::{Constraint, Ends, Transform};
use jostle2d_dynamics::{Equation, Goal, Measure, Row, persist};
use jostle2d_math::{Aabb, Pose, Real, Rotation, Vector, angle_between, min, perp};
use jostle2d_world::{Connect, World};

use crate::support::{find_body, is_dynamic, nominal_gravity, unit};

/// As a share of the distance from the centre of mass to the nearer end of the chassis: where a car has its axles.
const AXLE_PLACE: Real = 0.7;

/// A speed that nothing reaches, in metres or in pixels, so that an engine with no top speed always gives its force.
const UNBOUNDED: Real = 1e9;

/// The index of the front axle.
const FRONT: usize = 0;

/// A wheel on the floor of a game that is seen from above. Join it to the world, with the chassis as body B.
///
/// A [`Vehicle`] makes and works its tires. Use them directly for a trailer, a tank or a shopping trolley.
///
/// ```text
/// "roll"   speed along the wheel = 0      with at most brake_force; while that is less than
///          or = ± top_speed               the engine's force, with at most the difference
/// "grip"   speed across it = 0            with at most grip
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tire {
    /// Where it is, in the chassis's frame.
    pub position: Vector,
    /// The way that it rolls, in radians counter-clockwise from the chassis's x axis.
    pub angle: Real,
    /// The most force that it bears from the side. Past that it skids.
    pub grip: Real,
    /// The force that drives it forward, or if negative, backward.
    pub engine_force: Real,
    /// The most force with which it resists rolling.
    pub brake_force: Real,
    /// The speed past which the engine does not drive it. `None` leaves it unbounded.
    pub top_speed: Option<Real>,
}

persist!(Tire { position, angle, grip, engine_force, brake_force, top_speed });

impl Tire {
    /// A tire at a point of the chassis, which rolls freely along its x axis.
    pub fn new(position: impl Into<Vector>, grip: Real) -> Self {
        Self { position: position.into(), angle: 0.0, grip, engine_force: 0.0, brake_force: 0.0, top_speed: None }
    }
}

impl Constraint for Tire {
    const NAME: &'static str = "tire";
    const COLLIDE_CONNECTED: bool = true;

    fn attach(&mut self, _: &Ends<'_>) -> Result<()> {
        finite_vector("position", self.position).and(finite("angle", self.angle))?;
        non_negative("grip", self.grip).and(finite("engine force", self.engine_force))?;
        non_negative("brake force", self.brake_force)
            .and(positive("top speed", self.top_speed.unwrap_or(1.0)))
            .map(drop)
    }

    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let chassis = ends.b.body;
        // A tire that pushed along its axle as that is at either end of the step would do work, and slow down every
        // turn. So it pushes as half-way through, until it does not slip at the end.
        let half_turn = 0.5 * chassis.angular_velocity * ends.dt;
        let turned = chassis.rotation() * Rotation::new(half_turn);
        let arm = turned * (self.position - ends.b.local_center);
        let arms = [(chassis.center + arm) - ends.a.body.center, arm];
        let forward = turned * Rotation::new(self.angle) * Vector::x();
        let speed_along = |direction| Measure::Raw(Row::along(direction, arms, 0.0));

        let (surplus, side) = (self.engine_force.abs() - self.brake_force, self.engine_force.signum());
        let mut roll = Equation::new("roll", speed_along(forward), Goal::Speed(0.0)).max_force(surplus.abs());
        if surplus > 0.0 {
            roll.goal = Goal::Speed(side * self.top_speed.unwrap_or(UNBOUNDED));
            roll.force_bounds = if side > 0.0 { [0.0, surplus] } else { [-surplus, 0.0] };
        }
        let no_slip = Goal::Speed(chassis.velocity.dot(&forward) * half_turn);
        [roll, Equation::new("grip", speed_along(perp(forward)), no_slip).max_force(self.grip)]
    }

    fn is_renewed_each_step(&self) -> bool {
        true
    }

    fn transform(&mut self, change: &Transform) {
        self.position *= change.similarity.factor;
    }

    fn mirror(&mut self) -> Result<()> {
        (self.position.x, self.angle) = (-self.position.x, PI - self.angle);
        Ok(())
    }
}

/// A car that is seen from above: a chassis of your own, on a steered front axle and a driven rear one.
///
/// Its controls stay as they are set, and need no call on each step.
///
/// ```
/// # use jostle2d_gameplay::Vehicle;
/// # use jostle2d_world::{Body, Shape, World};
/// # let mut world = World::builder(jostle2d_solver_soft::Soft::default()).gravity([0.0, 0.0]).build()?;
/// let chassis = world.add_body(Body::dynamic().mass(1000.0).shape(Shape::rectangle(4.0, 2.0)))?;
/// let car = Vehicle::new(&mut world, chassis, [1.0, 0.0])?;
/// car.set_engine_force(&mut world, 4000.0)?;
/// car.set_steering(&mut world, 0.3)?;
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Vehicle {
    chassis: BodyId,
    /// The front one, then the rear one.
    tires: [ConstraintId; 2],
    /// In radians from the chassis's x axis.
    heading: Real,
}

impl Vehicle {
    /// Puts axles under a dynamic body that drives toward `forward` in its own frame. They are near its ends, and
    /// together bear its weight on Earth from the side, as tires on a dry road do.
    ///
    /// # Errors
    ///
    /// If the chassis is no dynamic body with a shape, `forward` is zero, or a number is out of range.
    pub fn new(world: &mut World, chassis: BodyId, forward: impl Into<Vector>) -> Result<Self> {
        let (body, forward) = (find_body(world, chassis)?, unit("forward", forward)?);
        require(is_dynamic(body), "a chassis", "must be a dynamic body")?;
        let (center, angle) = (body.local_center_of_mass(), angle_between(Vector::x(), forward));
        let lengthwise = Pose::new(center, angle).inverse();
        let bounds = body.shapes().map(|shape| shape.geometry().aabb(lengthwise * shape.offset()));
        let bounds = bounds.fold(Aabb::EMPTY, |all, bounds| all.union(&bounds));
        let reach = AXLE_PLACE * min(bounds.max.x, -bounds.min.x);
        require(reach > 0.0, "a chassis", "must have a shape with some length")?;

        let grip = non_negative("grip", 0.5 * body.mass() * nominal_gravity(world))?;
        let mut add = |place: Real| {
            world.add_constraint(Tire { angle, ..Tire::new(center + forward * place, grip) }.to_world(chassis))
        };
        Ok(Self { chassis, tires: [add(reach)?, add(-reach)?], heading: angle })
    }

    /// The vehicle that a chassis has, as in a world that has been opened or in a copy of a prefab.
    ///
    /// # Errors
    ///
    /// If the body is gone, or does not have just two tires.
    pub fn of(world: &World, chassis: BodyId) -> Result<Self> {
        let tires: Vec<_> = find_body(world, chassis)?
            .constraints()
            .filter_map(|joint| Some((joint.id(), joint.get::<Tire>()?)))
            .collect();
        let [first, second] = tires[..] else { return Err(Error::invalid("a chassis", "must have two tires")) };
        // The rear one is never steered, so it points straight at the other.
        let rolling = |tire: &Tire| Rotation::new(tire.angle) * Vector::x();
        let aim = |from: &Tire, to: &Tire| rolling(from).dot(&(to.position - from.position));
        let (front, rear) =
            if aim(second.1, first.1) >= aim(first.1, second.1) { (first, second) } else { (second, first) };
        Ok(Self { chassis, tires: [front.0, rear.0], heading: rear.1.angle })
    }

    /// The body that was given. Removing it removes the vehicle.
    pub fn chassis(&self) -> BodyId {
        self.chassis
    }

    /// The front and the rear [`Tire`], to move, to read their forces, or to give one a handbrake.
    pub fn tires(&self) -> [ConstraintId; 2] {
        self.tires
    }

    /// How fast the vehicle goes forward. It is negative in reverse.
    ///
    /// # Errors
    ///
    /// If its chassis has been removed.
    pub fn speed(&self, world: &World) -> Result<Real> {
        find_body(world, self.chassis)
            .map(|body| body.velocity().dot(&body.direction_to_world(Rotation::new(self.heading) * Vector::x())))
    }

    /// Turns the front wheels, in radians counter-clockwise from straight ahead.
    ///
    /// # Errors
    ///
    /// If its bodies or constraints have been removed, or the value is out of range.
    pub fn set_steering(&self, world: &mut World, angle: Real) -> Result<()> {
        let angle = self.heading + finite("steering angle", angle)?;
        self.edit(world, |axle, tire| tire.angle = if axle == FRONT { angle } else { tire.angle })
    }

    /// Drives the rear wheels with this force, which is negative for reverse.
    ///
    /// # Errors
    ///
    /// If its bodies or constraints have been removed, or the value is out of range.
    pub fn set_engine_force(&self, world: &mut World, force: Real) -> Result<()> {
        finite("engine force", force)?;
        self.edit(world, |axle, tire| tire.engine_force = if axle == FRONT { tire.engine_force } else { force })
    }

    /// Brakes with this force, half of it on each axle. A little of it is rolling resistance.
    ///
    /// # Errors
    ///
    /// If its bodies or constraints have been removed, or the value is out of range.
    pub fn set_brake_force(&self, world: &mut World, force: Real) -> Result<()> {
        non_negative("brake force", force)?;
        self.edit(world, |_, tire| tire.brake_force = 0.5 * force)
    }

    /// Sets the most force that each axle bears from the side. With less at the rear, the vehicle drifts.
    ///
    /// # Errors
    ///
    /// If its bodies or constraints have been removed, or the value is out of range.
    pub fn set_grip(&self, world: &mut World, front: Real, rear: Real) -> Result<()> {
        non_negative("grip", front).and(non_negative("grip", rear))?;
        self.edit(world, |axle, tire| tire.grip = if axle == FRONT { front } else { rear })
    }

    /// Sets the speed past which the engine does not drive. At first there is none.
    ///
    /// # Errors
    ///
    /// If its bodies or constraints have been removed, or the value is out of range.
    pub fn set_top_speed(&self, world: &mut World, speed: impl Into<Option<Real>>) -> Result<()> {
        let speed = speed.into().map(|speed| positive("top speed", speed)).transpose()?;
        self.edit(world, |_, tire| tire.top_speed = speed)
    }

    fn edit(&self, world: &mut World, change: impl Fn(usize, &mut Tire)) -> Result<()> {
        let tire =
            |id| world.constraint(id).and_then(|tire| tire.get::<Tire>()).cloned().ok_or(Error::not_found("tire"));
        for (axle, before) in [tire(self.tires[0])?, tire(self.tires[1])?].into_iter().enumerate() {
            let mut after = before.clone();
            change(axle, &mut after);
            // Controls that are set on every frame, changed or not, should not keep a parked vehicle awake.
            if after != before {
                world.constraint_mut(self.tires[axle])?.edit(|tire: &mut Tire| *tire = after)?;
            }
        }
        Ok(())
    }
}
