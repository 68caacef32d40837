use jostle2d_base::{BodyId, Error, Result, finite, finite_vector, non_negative, positive, setters};
use jostle2d_constraints::{Motor, Wheel};
use jostle2d_dynamics::Softness;
use jostle2d_math::{Real, Vector, max};
use jostle2d_world::{Body, Connect, Shape, World};

use super::{Stuff, assemble, made_of_stuff};
use crate::Group;
use crate::support::{find_body, nominal_gravity};

/// As shares of the length: the proportions of a buggy, which is low and long enough not to rear up under full power.
const WHEEL_RADIUS: Real = 0.12;
const AXLE_PLACE: Real = 0.35;
const CHASSIS_HEIGHT: Real = 0.14;

/// Rubber. With the default ground it makes 0.77, which climbs 35°.
const WHEEL_FRICTION: Real = 2.0;

/// As a share of the car's weight: the push of both wheels together. It is about what they can pass to the ground.
const POWER: Real = 0.8;

/// As a share of a wheel's radius: how far the springs give under the car's own weight.
const SETTLING: Real = 0.15;

/// Firm, and with hardly a second bounce.
const DAMPING_RATIO: Real = 0.7;

/// A car that is seen from the side: a chassis on two sprung wheels, both driven.
#[derive(Clone, Debug, PartialEq)]
pub struct Car {
    group: Group,
    /// The turn of a wheel for each unit of way toward +x, times its radius: −1 with y up.
    spin: Real,
    max_torque: Real,
}

/// The description of a [`Car`].
#[derive(Clone, Debug)]
#[must_use]
pub struct CarBuilder {
    ground: Vector,
    length: Real,
    wheel_radius: Real,
    max_torque: Option<Real>,
    stuff: Stuff,
}

impl Car {
    /// Starts on a car of this length, which stands with its middle over a point of the ground.
    pub fn at(ground: impl Into<Vector>, length: Real) -> CarBuilder {
        let (ground, wheel_radius) = (ground.into(), WHEEL_RADIUS * length);
        CarBuilder { ground, length, wheel_radius, max_torque: None, stuff: Stuff::default() }
    }

    /// The chassis and then the wheels toward +x, with their [`Wheel`] constraints.
    pub fn group(&self) -> &Group {
        &self.group
    }

    /// The body that the wheels are on.
    pub fn chassis(&self) -> BodyId {
        self.group.bodies()[0]
    }

    /// Drives toward +x at this speed from now on, or with zero, brakes.
    ///
    /// # Errors
    ///
    /// If its bodies or constraints have been removed, or the speed is not finite.
    pub fn drive(&self, world: &mut World, speed: Real) -> Result<()> {
        // The group may have been scaled since it was made.
        let radius = 0.5 * find_body(world, self.group.bodies()[1])?.aabb().size().x;
        let spin = finite("speed", finite("speed", speed)? * self.spin / radius)?;
        self.set_motor(world, Some(Motor::speed(spin, self.max_torque)))
    }

    /// Lets the wheels turn freely, as they do at first.
    ///
    /// # Errors
    ///
    /// If its bodies or constraints have been removed.
    pub fn coast(&self, world: &mut World) -> Result<()> {
        self.set_motor(world, None)
    }

    fn set_motor(&self, world: &mut World, motor: Option<Motor>) -> Result<()> {
        let axles = self.group.constraints();
        axles.iter().try_for_each(|&axle| world.constraint(axle).map(drop).ok_or(Error::not_found("wheel")))?;
        axles.iter().try_for_each(|&axle| world.constraint_mut(axle)?.edit(|wheel: &mut Wheel| wheel.motor = motor))
    }
}

impl CarBuilder {
    setters! {
        /// The size of the wheels. The default is 0.12 of the length.
        fn wheel_radius(wheel_radius: Real) => wheel_radius = wheel_radius;
        /// The most torque on each wheel, driving or braking. By default the two push with 0.8 of the car's weight.
        fn max_torque(max_torque: Real) => max_torque = Some(max_torque);
    }

    /// Adds the car to a world, or says what is wrong.
    ///
    /// # Errors
    ///
    /// If a size, a count or a place is out of range. Then nothing is added.
    pub fn add_to(self, world: &mut World) -> Result<Car> {
        let (length, radius) = (positive("length", self.length)?, positive("wheel radius", self.wheel_radius)?);
        finite_vector("ground", self.ground).and(non_negative("max torque", self.max_torque.unwrap_or(0.0)))?;
        let gravity = nominal_gravity(world);
        let (mut spin, mut mass) = (0.0, 0.0);
        let group = assemble(world, |site| {
            let frame = self.stuff.of(Shape::rectangle(length, CHASSIS_HEIGHT * length));
            let middle = self.ground + site.up * (radius + 0.5 * CHASSIS_HEIGHT * length);
            let chassis = site.body(Body::dynamic().position(middle).shape(frame))?;
            (spin, mass) = (-site.up.y, find_body(site.world, chassis)?.mass());
            let stiffness = 0.5 * mass * gravity / (SETTLING * radius);
            let spring = Softness::new(stiffness, 2.0 * DAMPING_RATIO * stiffness.sqrt() * (0.5 * mass).sqrt());

            for side in [-1.0, 1.0] {
                let hub =
                    self.ground + Vector::x() * (side * max(AXLE_PLACE * length, 1.05 * radius)) + site.up * radius;
                let tire = self.stuff.of(Shape::circle(radius).friction(WHEEL_FRICTION));
                let wheel = site.body(Body::dynamic().position(hub).shape(tire))?;
                let axle = Wheel::at(hub, site.up).suspension(spring).limits(-0.3 * radius, 0.7 * radius);
                site.join(axle.between(chassis, wheel))?;
                mass += find_body(site.world, wheel)?.mass();
            }
            Ok(())
        })?;
        let max_torque = self.max_torque.unwrap_or(0.5 * POWER * mass * gravity * radius);
        Ok(Car { group, spin, max_torque })
    }
}

made_of_stuff!(CarBuilder);
