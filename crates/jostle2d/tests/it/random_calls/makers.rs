//! Makes up the arguments of calls, bad ones among them.

use jostle2d::Result;
use jostle2d::constraints::Constraint;
use jostle2d::prelude::*;

use super::caller::{Caller, MATERIALS};
use crate::support::between;

impl Caller {
    /// Mostly within the range.
    pub(super) fn number(&mut self, low: Real, high: Real) -> Real {
        match self.random.u8(..100) {
            0..2 => self.pick(&[Real::NAN, Real::INFINITY, Real::NEG_INFINITY, 1e30, -1.0, 0.0]),
            2..4 if self.has_extremes => self.pick(&[1e18, -1e18, 1e9, 1e4, 1e-5, 1e-12, 1e-30]),
            _ => between(&mut self.random, low, high),
        }
    }

    pub(super) fn vector(&mut self, reach: Real) -> Vector {
        Vector::new(self.number(-reach, reach), self.number(-reach, reach))
    }

    pub(super) fn place(&mut self) -> Vector {
        self.vector(2.5) + Vector::new(0.0, 2.5)
    }

    pub(super) fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.random.usize(..all.len())]
    }

    pub(super) fn body(&mut self, world: &World) -> BodyId {
        let live: Vec<_> = world.bodies().map(|body| body.id()).collect();
        let all = if live.is_empty() || self.random.u8(..10) == 0 { &self.bodies } else { &live };
        all[self.random.usize(..all.len())]
    }

    pub(super) fn body_type(&mut self) -> BodyType {
        self.pick(&[BodyType::Static, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic, BodyType::Dynamic])
    }

    pub(super) fn filter(&mut self) -> Filter {
        Filter::new(self.random.u32(1..4), self.random.u32(..8) | self.random.u32(..8))
            .with_team(self.pick(&[0, 0, 0, 1, -1]))
    }

    pub(super) fn softness(&mut self) -> Softness {
        if self.random.bool() { Softness::RIGID } else { Softness::from_frequency(self.number(1.0, 20.0), 1.0) }
    }

    pub(super) fn geometry(&mut self) -> Result<Geometry> {
        let size = self.number(0.2, 1.0);
        match self.random.u8(..20) {
            0..4 => Geometry::circle(size),
            4..8 => Geometry::rectangle(2.0 * size, self.number(0.2, 2.0)),
            8..10 => Geometry::capsule(self.number(0.2, 2.0), 0.5 * size),
            10 => Geometry::regular_polygon(self.random.usize(2..12), size),
            11 => Geometry::rounded_convex([(); 3].map(|()| self.vector(1.0)), 0.2 * size),
            12 => Geometry::line(3.0 * size),
            13 => Ok(Geometry::plane()),
            14 => Geometry::chain([(); 5].map(|()| self.vector(3.0))),
            15 => Geometry::polygon([(); 5].map(|()| self.vector(1.0)), &[]),
            16 => Geometry::grid(4, 4, [size, 0.5], |_, _| self.random.u8(..5) > 0),
            17 => Geometry::heightfield([(); 4].map(|()| self.number(-1.0, 1.0)), size),
            18 => Ok(Geometry::particle()),
            _ => Geometry::closed_chain([(); 4].map(|()| self.vector(3.0))),
        }
    }

    pub(super) fn new_shape(&mut self) -> Shape {
        let shape = self.geometry().map_or(Shape::circle(-1.0), Shape::new).density(self.number(0.5, 5.0));
        match self.random.u8(..12) {
            0 => shape.position(self.vector(1.0)).angle(self.number(-3.0, 3.0)),
            1 => shape.restitution(self.number(0.0, 1.0)).friction(self.number(0.0, 1.0)),
            2 => shape.material(self.pick(&MATERIALS)),
            3 => shape.filter(self.filter()),
            4 => shape.sensor(self.random.bool()).responds(self.random.bool()),
            5 => shape.one_way(self.vector(1.0)).hooked(self.random.bool()),
            6 => shape.surface_velocity(self.number(-2.0, 2.0)).static_friction(self.number(0.0, 1.0)),
            7 => shape.rolling_resistance(self.number(0.0, 0.2)).restitution(self.number(0.6, 1.0)),
            _ => shape,
        }
    }

    pub(super) fn new_body(&mut self) -> Body {
        let body = Body::new(self.body_type()).position(self.place()).angle(self.number(-3.0, 3.0));
        let body = (0..self.pick(&[0, 1, 1, 1, 1, 2, 3])).fold(body, |body, _| body.shape(self.new_shape()));
        match self.random.u8(..10) {
            0 => body.velocity(self.vector(5.0)).angular_velocity(self.number(-5.0, 5.0)),
            1 => body.mass(self.number(0.1, 10.0)),
            2..5 => body.asleep(true),
            5 => body.enabled(false),
            6 => body.bullet(true),
            _ => body,
        }
    }

    /// Any kind but a hinge.
    pub(super) fn add_other_constraint(&mut self, world: &mut World) -> Result<ConstraintId> {
        let (a, b, axis, strength) = (self.place(), self.place(), self.vector(1.0), self.number(1.0, 300.0));
        let motor = Motor::position(self.number(-1.0, 1.0), 2.0, strength);
        match self.random.u8(..11) {
            0 => self.connect(world, Distance::at(a, b)),
            1 => self.connect(world, Gear::new(axis.x)),
            2 => self.connect(world, LinearSpring::at(a, b, strength)),
            3 => self.connect(world, Lock::at(a)),
            4 => self.connect(world, Prismatic::at(a, axis).motor(motor)),
            5 => self.connect(world, Pulley::new(a, b)),
            6 => self.connect(world, RotationalSpring::new(strength)),
            7 => self.connect(world, Target::at(a, strength)),
            8 => self.connect(world, Cable::at(a, b).via([a + axis])),
            9 => self.connect(world, Cable::at(a, b).winch(Motor::speed(axis.x, strength))),
            _ => self.connect(world, Wheel::at(a, axis)),
        }
    }

    pub(super) fn connect(&mut self, world: &mut World, constraint: impl Constraint) -> Result<ConstraintId> {
        let (a, b) = (self.body(world), self.body(world));
        let connection = if self.random.u8(..4) == 0 { constraint.to_world(b) } else { constraint.between(a, b) };
        world.add_constraint(connection.collide_connected(self.random.bool()).break_force(self.number(0.0, 3000.0)))
    }
}
