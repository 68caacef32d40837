//! Seeded worlds that use every setting, shape and constraint, and have been edited since they were built.

use fastrand::Rng;
use jostle2d_base::BodyId;
use jostle2d_collision::Filter;
use jostle2d_constraints::{
    Constraint, Distance, Gear, LinearSpring, Lock, Motor, Prismatic, Pulley, Revolute, RotationalSpring, Target, Wheel,
};
use jostle2d_dynamics::{ContactMaterial, Locks, Softness};
use jostle2d_gameplay::{GroundFriction, Tire};
use jostle2d_math::{Real, Vector};
use jostle2d_particles::{Integrator, Link, ParticleSettings, Particles, Point};
use jostle2d_world::{Body, Connect, Shape, World};

use super::builder;

/// In metres, between the groups of bodies. They do not meet, so rounding is not amplified by chance collisions.
const PITCH: Real = 12.0;

const KINDS_OF_JOINT: usize = 12;

const MATERIALS: [&str; 3] = ["steel", "ice", "tar"];

pub(super) fn world(seed: u64, has_particles: bool) -> World {
    let mut dice = Dice(Rng::with_seed(seed));
    let mut world = dice.empty_world();
    for (index, kind) in (0..KINDS_OF_JOINT).map(|index| (index, (index + seed as usize) % KINDS_OF_JOINT)) {
        let place = Vector::new(PITCH * (index % 4) as Real, PITCH * (index / 4) as Real);
        let [a, b] = [-2.5, 2.5].map(|x| dice.add_body(&mut world, place + Vector::new(x, 0.0)));
        dice.join(&mut world, kind, [a, b], place);
        // This takes the joint away from its zero, and puts the origins where a file's numbers can say.
        for id in [a, b] {
            let (position, angle) = world.body(id).map(|body| (body.position(), body.angle())).unwrap();
            let (position, angle) = (position + dice.vector(0.01), angle + dice.around(0.01));
            world.body_mut(id).unwrap().set_position_and_angle(position, angle).unwrap();
        }
        world.set_collision_between(a, b, dice.0.bool()).unwrap();
        world.body_mut(a).unwrap().set_enabled(!dice.rarely());
        if has_particles && dice.rarely() {
            dice.add_particles(&mut world, b);
        }
    }
    let spare = dice.add_body(&mut world, Vector::zeros());
    world.add_body(dice.terrain().position([0.0, -PITCH])).unwrap();
    world.add_body(Body::kinematic().position([-PITCH, 0.0]).velocity(dice.vector(1.0)).shape(dice.shape())).unwrap();
    world.add_body(Body::dynamic().mass(1.0).position([-PITCH, PITCH]).asleep(true).shape(dice.shape())).unwrap();
    world.remove_body(spare);
    world
}

struct Dice(Rng);

impl Dice {
    fn within(&mut self, low: Real, high: Real) -> Real {
        low + (high - low) * self.0.f32()
    }

    fn around(&mut self, reach: Real) -> Real {
        self.within(-reach, reach)
    }

    fn vector(&mut self, reach: Real) -> Vector {
        Vector::new(self.around(reach), self.around(reach))
    }

    fn rarely(&mut self) -> bool {
        self.0.u8(..5) == 0
    }

    fn maybe(&mut self, low: Real, high: Real) -> Option<Real> {
        self.0.bool().then(|| self.within(low, high))
    }

    fn cap(&mut self) -> Real {
        self.maybe(10.0, 100.0).unwrap_or(Real::INFINITY)
    }

    fn softness(&mut self) -> Softness {
        let laws = [|_, _| Softness::RIGID, Softness::new, Softness::from_frequency, Softness::from_relaxation];
        laws[self.0.usize(..4)](self.within(2.0, 9.0), self.within(0.5, 2.0))
    }

    fn filter(&mut self) -> Filter {
        Filter::new(self.0.u32(..), self.0.u32(..)).with_team(self.0.i32(-1..2))
    }

    fn contact_material(&mut self) -> ContactMaterial {
        let mut material = ContactMaterial::new();
        [
            material.friction,
            material.static_friction,
            material.rolling_resistance,
            material.restitution,
            material.surface_velocity,
        ] = std::array::from_fn(|_| self.maybe(0.0, 1.0));
        [material.softness, material.friction_softness] =
            std::array::from_fn(|_| self.0.bool().then(|| self.softness()));
        material
    }

    fn empty_world(&mut self) -> World {
        let builder =
            builder().gravity(self.vector(9.0)).dt(self.within(0.005, 0.02)).units_per_meter(self.within(0.5, 2.0));
        let builder = builder
            .max_steps(self.0.u32(1..9))
            .max_speed(self.within(50.0, 99.0))
            .max_angular_speed(self.within(50.0, 99.0));
        let builder = builder
            .sleep_speed(self.within(0.0, 0.1))
            .sleep_time(self.within(1.0, 2.0))
            .impact_speed(self.within(0.0, 2.0));
        let mut world = builder.allow_sleep(!self.rarely()).build().unwrap();
        world.set_gravity_enabled(!self.rarely());
        world.set_time_scale(self.within(0.0, 2.0)).unwrap();
        world.set_default_contact_material(self.contact_material()).unwrap();
        for other in MATERIALS {
            world.set_contact_material(MATERIALS[0], other, self.contact_material()).unwrap();
        }
        world
    }

    fn shape(&mut self) -> Shape {
        let (width, height) = (self.within(0.6, 1.2), self.within(0.6, 1.2));
        let notched = [[-0.5, -0.5], [0.5, -0.5], [0.6, 0.5], [0.0, 0.2], [-0.5, 0.5]];
        let shape = match self.0.u8(..8) {
            0 => Shape::circle(0.5 * width),
            1 => Shape::rectangle(width, height),
            2 => Shape::capsule(width, 0.3 * height),
            3 => Shape::rounded_rectangle(width, height, 0.1),
            4 => Shape::trapezoid(width, 0.3, height),
            5 => Shape::polygon(notched, &[vec![[-0.2, -0.3], [0.2, -0.3], [0.1, 0.0]]]),
            6 => Shape::line(width),
            _ => Shape::particle(),
        };
        let friction = self.within(0.0, 1.0);
        let shape = shape
            .density(self.within(0.5, 3.0))
            .friction(friction)
            .static_friction(self.maybe(friction + 0.1, 2.0).unwrap_or(0.0));
        let shape = shape
            .rolling_resistance(self.within(0.0, 0.1))
            .restitution(self.within(0.0, 1.0))
            .surface_velocity(self.around(1.0));
        let shape =
            shape.sensor(self.rarely()).responds(!self.rarely()).drops_through(self.rarely()).hooked(self.rarely());
        let shape = if self.rarely() { shape.one_way(self.vector(2.0)) } else { shape };
        let shape = if self.0.bool() { shape.material(MATERIALS[self.0.usize(..3)]) } else { shape };
        shape.filter(self.filter()).user_data(self.0.u64(..)).position(self.vector(0.2))
    }

    fn terrain(&mut self) -> Body {
        let points = [[0.0, 0.0], [2.0, self.around(0.5)], [1.0, 2.0]];
        let shapes = [
            Shape::plane(),
            Shape::chain(points),
            Shape::closed_one_sided_chain(points),
            Shape::heightfield([0.0, self.around(1.0), 1.0], 2.0),
            Shape::grid(5, 3, [0.5, 0.25], |_, _| self.0.bool()),
        ];
        shapes.into_iter().fold(Body::fixed(), Body::shape)
    }

    fn add_body(&mut self, world: &mut World, place: Vector) -> BodyId {
        let body = Body::dynamic()
            .position(place)
            .angle(self.around(9.0))
            .velocity(self.vector(1.0))
            .angular_velocity(self.around(1.0));
        let body = body
            .linear_damping(self.within(0.0, 1.0))
            .angular_damping(self.within(0.0, 1.0))
            .gravity_scale(self.around(1.0));
        let body = body.bullet(self.rarely()).allow_sleep(!self.rarely()).user_data(self.0.u64(..));
        let body = if self.rarely() { body.locks(Locks::from_bits_truncate(self.0.u8(..))) } else { body };
        let body = self.maybe(1.0, 3.0).into_iter().fold(body, Body::mass).shape(Shape::rectangle(1.0, 1.0));
        let id = world.add_body(body.shape(self.shape())).unwrap();
        let (mut body, size) = (world.body_mut(id).unwrap(), self.within(0.8, 1.2));
        // What is round cannot be stretched along one axis alone.
        body.scale([size, -1.3]).or_else(|_| body.scale([size, size])).unwrap();
        body.add_shape(self.shape().angle(self.around(3.0))).unwrap();
        id
    }

    fn limits(&mut self) -> Option<[Real; 2]> {
        self.0.bool().then(|| [-self.cap() / 1000.0, self.cap() / 1000.0])
    }

    fn motor(&mut self, around: Real) -> Option<Motor> {
        let (speed, force) = (self.within(0.0, 1.0), self.cap());
        [None, Some(Motor::speed(-speed, force)), Some(Motor::position(around + 0.1, speed, force))][self.0.usize(..3)]
    }

    fn join(&mut self, world: &mut World, kind: usize, bodies: [BodyId; 2], place: Vector) {
        let [left, right] = [-2.5, 2.5].map(|x| place + Vector::new(x, 0.0) + self.vector(0.3));
        let (axis, up) = (self.vector(1.0), Vector::new(0.0, 4.0));
        match kind {
            0 => {
                let mut hinge = Revolute::at(place);
                (hinge.limits, hinge.motor) = (self.limits(), self.motor(0.0));
                self.connect(world, hinge, bodies);
            }
            1 => {
                let mut slider = Prismatic::at(right, axis).lock_rotation(self.0.bool());
                (slider.limits, slider.motor) = (self.limits(), self.motor(0.0));
                self.connect(world, slider, bodies);
            }
            2 => {
                let mut rod = Distance::at(left, right);
                (rod.limits, rod.motor) = (self.0.bool().then(|| [1.0, self.cap()]), self.motor(5.0));
                self.connect(world, rod, bodies);
            }
            3 => {
                let mut wheel = Wheel::at(right, axis).suspension(self.softness());
                (wheel.limits, wheel.motor) = (self.limits(), self.motor(0.0));
                self.connect(world, wheel, bodies);
            }
            4 => self.connect(world, Lock::at(place), bodies),
            5 => self.connect(world, Gear::new(2.0 * axis.x), bodies),
            6 => self.connect(world, Pulley::new(left + up, right + up).at(left, right).ratio(2.0 + axis.x), bodies),
            7 => self.connect(world, LinearSpring::at(left, right, 9.0).damping(axis.x.abs()), bodies),
            8 => self.connect(world, RotationalSpring::new(3.0).damping(0.2).rest_angle(axis.x), bodies),
            9 => {
                let pull = Target::local(axis * 0.2, right, self.cap()).softness(self.softness());
                self.connect(world, pull, bodies);
            }
            10 => {
                let mut tire = Tire::new(axis, 5.0);
                (tire.angle, tire.engine_force) = (self.around(1.0), self.around(9.0));
                (tire.brake_force, tire.top_speed) = (self.within(0.0, 2.0), self.maybe(1.0, 9.0));
                self.connect(world, tire, bodies);
            }
            _ => self.connect(world, GroundFriction::new(axis.x.abs()), bodies),
        }
    }

    fn connect<C: Constraint>(&mut self, world: &mut World, constraint: C, [a, b]: [BodyId; 2]) {
        let connection = if self.rarely() { constraint.to_world(b) } else { constraint.between(a, b) };
        let connection = if C::NAME.ends_with("spring") { connection } else { connection.softness(self.softness()) };
        let connection = connection.max_force(self.cap()).break_force(1e6 * self.cap()).break_torque(1e6 * self.cap());
        let id = world.add_constraint(connection.collide_connected(self.0.bool()).user_data(self.0.u64(..))).unwrap();
        let mut joint = world.constraint_mut(id).unwrap();
        for name in joint.get().equations().map(|equation| equation.name).collect::<Vec<_>>() {
            joint.set_equation_enabled(name, !self.rarely()).unwrap();
            if self.rarely() {
                joint.set_equation_softness(name, Softness::from_frequency(self.within(2.0, 9.0), 1.0)).unwrap();
            }
        }
    }

    fn add_particles(&mut self, world: &mut World, body: BodyId) {
        let settings =
            ParticleSettings::new().drag(self.within(0.0, 1.0)).substeps(self.0.u32(3..9)).filter(self.filter());
        let settings =
            settings.friction(self.within(0.0, 1.0)).restitution(self.within(0.0, 1.0)).self_collision(self.0.bool());
        let settings = settings.integrator([Integrator::Verlet, Integrator::Euler][self.0.usize(..2)]);
        let mut system = Particles::new(settings.material(MATERIALS[1]).user_data(self.0.u64(..))).unwrap();
        let origin = world.body(body).unwrap().position() + Vector::new(0.0, 3.0);
        let spare = system.add_point(Point::at(origin)).unwrap();
        let ring = [[0.0, 0.0], [1.0, 0.0], [1.5, 1.0], [0.5, 2.0], [-0.5, 1.0]].map(|offset| {
            let point = Point::at(origin + Vector::from(offset)).velocity(self.vector(0.2)).mass(self.within(0.1, 0.3));
            let point = point.radius(self.within(0.0, 0.1)).collides(!self.rarely());
            system.add_point(point.pinned(offset[1] == 2.0 && self.0.bool())).unwrap()
        });
        system.remove_point(spare);
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            // With only springs at the point that may be pinned, nothing rigid is in conflict.
            let mut link = Link::spring(40.0, self.maybe(0.0, 1.0).unwrap_or(0.0));
            link.stiffness = link.stiffness.filter(|_| self.0.bool() || ring[2..4].contains(&a));
            link.length = link.stiffness.map(|_| self.within(1.0, 1.3));
            (link.tear_strain, link.tear_force) = (self.maybe(1.0, 2.0), self.maybe(1e5, 1e6));
            system.add_link(a, b, link).unwrap();
        }
        system.add_area(&ring, self.within(2.499, 2.501)).unwrap();
        let id = world.add_particles(system);
        world.attach(id, ring[0], body).unwrap();
    }
}
