//! Makes up calls. It keeps ids after their removal, so stale ones come up.

use fastrand::Rng;
use jostle2d::Result;
use jostle2d::prelude::*;
use jostle2d::solvers::{Direct, Soft, Spook};

use crate::support::{Shorthands, between};

const MATERIALS: [&str; 3] = ["ice", "steel", "rubber"];

pub(super) struct Caller {
    random: Rng,
    has_extremes: bool,
    bodies: Vec<BodyId>,
    shapes: Vec<ShapeId>,
    constraints: Vec<ConstraintId>,
    /// Each both ways round.
    pub(super) disabled_pairs: Vec<[BodyId; 2]>,
}

impl Caller {
    pub(super) fn new(seed: u64, has_extremes: bool) -> Self {
        Self {
            random: Rng::with_seed(seed),
            has_extremes,
            bodies: vec![BodyId::from_bits(0), BodyId::from_bits(u64::MAX)],
            shapes: vec![ShapeId::from_bits(u64::MAX)],
            constraints: vec![ConstraintId::from_bits(u64::MAX)],
            disabled_pairs: Vec::new(),
        }
    }

    /// A step drops the events of the last one, so those of a run of steps are moved to `events`.
    pub(super) fn call(&mut self, world: &mut World, events: &mut Vec<Event>) -> Result<()> {
        match self.random.u8(..100) {
            0..20 => events.extend(world.run(self.random.usize(1..8))),
            20..24 => drop(world.advance(self.number(0.0, 0.05))),
            24..33 => {
                let body = world.add_body(self.new_body())?;
                self.bodies.push(body);
                self.shapes.extend(world.body(body).unwrap().shapes().map(|shape| shape.id()));
            }
            33..37 => {
                let body = self.body(world);
                assert_eq!(world.body(body).is_some(), world.remove_body(body));
            }
            37..67 => self.edit_body(world)?,
            67..79 => self.edit_shape(world)?,
            79..92 => self.edit_constraints(world)?,
            92..95 => {
                let (a, b, collide) = (self.body(world), self.body(world), self.random.bool());
                world.set_collision_between(a, b, collide)?;
                self.disabled_pairs.retain(|&pair| pair != [a, b] && pair != [b, a]);
                self.disabled_pairs.extend([[a, b], [b, a]].into_iter().filter(|_| !collide));
            }
            _ => self.edit_world(world)?,
        }
        Ok(())
    }

    /// Mostly within the range.
    fn number(&mut self, low: Real, high: Real) -> Real {
        match self.random.u8(..100) {
            0..2 => self.pick(&[Real::NAN, Real::INFINITY, Real::NEG_INFINITY, 1e30, -1.0, 0.0]),
            2..4 if self.has_extremes => self.pick(&[1e18, -1e18, 1e9, 1e4, 1e-5, 1e-12, 1e-30]),
            _ => between(&mut self.random, low, high),
        }
    }

    fn vector(&mut self, reach: Real) -> Vector {
        Vector::new(self.number(-reach, reach), self.number(-reach, reach))
    }

    fn place(&mut self) -> Vector {
        self.vector(2.5) + Vector::new(0.0, 2.5)
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.random.usize(..all.len())]
    }

    fn body(&mut self, world: &World) -> BodyId {
        let live: Vec<_> = world.bodies().map(|body| body.id()).collect();
        let all = if live.is_empty() || self.random.u8(..10) == 0 { &self.bodies } else { &live };
        all[self.random.usize(..all.len())]
    }

    fn body_type(&mut self) -> BodyType {
        self.pick(&[BodyType::Static, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic, BodyType::Dynamic])
    }

    fn filter(&mut self) -> Filter {
        Filter::new(self.random.u32(1..4), self.random.u32(..8) | self.random.u32(..8))
    }

    fn softness(&mut self) -> Softness {
        if self.random.bool() { Softness::RIGID } else { Softness::from_frequency(self.number(1.0, 20.0), 1.0) }
    }

    fn geometry(&mut self) -> Result<Geometry> {
        let size = self.number(0.2, 1.0);
        match self.random.u8(..16) {
            0..4 => Geometry::circle(size),
            4..8 => Geometry::rectangle(2.0 * size, self.number(0.2, 2.0)),
            8..10 => Geometry::capsule(self.number(0.2, 2.0), 0.5 * size),
            10 => Geometry::regular_polygon(self.random.usize(2..12), size),
            11 => Geometry::rounded_convex([(); 3].map(|()| self.vector(1.0)), 0.2 * size),
            12 => Geometry::line(3.0 * size),
            13 => Ok(Geometry::plane()),
            14 => Geometry::chain([(); 5].map(|()| self.vector(3.0))),
            _ => Geometry::closed_chain([(); 4].map(|()| self.vector(3.0))),
        }
    }

    fn new_shape(&mut self) -> Shape {
        let shape = self.geometry().map_or(Shape::circle(-1.0), Shape::new).density(self.number(0.5, 5.0));
        match self.random.u8(..6) {
            0 => shape.position(self.vector(1.0)).angle(self.number(-3.0, 3.0)),
            1 => shape.restitution(self.number(0.0, 1.0)).friction(self.number(0.0, 1.0)),
            2 => shape.material(self.pick(&MATERIALS)),
            3 => shape.filter(self.filter()),
            _ => shape,
        }
    }

    fn new_body(&mut self) -> Body {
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

    fn edit_body(&mut self, world: &mut World) -> Result<()> {
        let mut body = world.body_mut(self.body(world))?;
        match self.random.u8(..22) {
            0..2 => body.set_position(self.place())?,
            2 => body.set_angle(self.number(-7.0, 7.0))?,
            3 => body.set_velocity(self.vector(4.0))?,
            4 => body.set_velocity([0.0, 0.0]).and(body.set_angular_velocity(0.0))?,
            5 => body.set_angular_velocity(self.number(-5.0, 5.0))?,
            6 => body.apply_force_at(self.vector(50.0), self.place())?,
            7 => body.apply_local_impulse(self.vector(5.0), self.vector(1.0))?,
            8..12 => body.set_body_type(self.body_type())?,
            12 => body.set_mass(self.random.bool().then(|| self.number(0.1, 10.0)))?,
            13 => body.set_gravity_scale(self.number(-0.2, 2.0))?,
            14 => body.set_locks(Locks::from_bits_truncate(self.random.u8(..) & self.random.u8(..))),
            15 => body.set_bullet(self.random.bool()),
            16 => body.set_allow_sleep(self.random.u8(..4) > 0),
            17 => body.set_linear_damping(self.number(0.0, 10.0))?,
            18..21 => body.set_enabled(self.random.u8(..3) > 0),
            _ => {
                let shape = body.add_shape(self.new_shape())?;
                self.shapes.push(shape);
            }
        }
        Ok(())
    }

    fn edit_shape(&mut self, world: &mut World) -> Result<()> {
        let id = self.shapes[self.random.usize(..self.shapes.len())];
        if self.random.u8(..8) == 0 {
            assert_eq!(world.shape(id).is_some(), world.remove_shape(id));
            return Ok(());
        }
        let mut shape = world.shape_mut(id)?;
        match self.random.u8(..7) {
            0 => shape.set_geometry(self.geometry()?)?,
            1 => shape.set_offset(Pose::new(self.vector(1.0), self.number(-3.0, 3.0)))?,
            2 => shape.set_density(self.number(0.0, 5.0))?,
            3 => shape.set_friction(self.number(0.0, 1.0))?,
            4 => shape.set_restitution(self.number(0.0, 1.0))?,
            5 => shape.set_material(self.random.choice(MATERIALS)),
            _ => shape.set_filter(self.filter()),
        }
        Ok(())
    }

    fn edit_constraints(&mut self, world: &mut World) -> Result<()> {
        let id = self.constraints[self.random.usize(..self.constraints.len())];
        let motor = self.random.bool().then(|| Motor::speed(self.number(-2.0, 2.0), self.number(0.0, 20.0)));
        match self.random.u8(..10) {
            0..3 => {
                let mut hinge = Revolute::at(self.place());
                hinge.motor = motor.filter(|_| self.random.bool());
                hinge.limits = self.random.bool().then(|| [self.number(-1.0, 0.0), self.number(0.0, 1.0)]);
                let (a, b) = (self.body(world), self.body(world));
                let hinge = if self.random.u8(..4) == 0 { hinge.to_world(b) } else { hinge.between(a, b) };
                let hinge = hinge.collide_connected(self.random.bool()).break_force(self.number(0.0, 3000.0));
                self.constraints.push(world.add_constraint(hinge)?);
            }
            3..5 => assert_eq!(world.constraint(id).is_some(), world.remove_constraint(id)),
            5 => world.constraint_mut(id)?.edit(|hinge: &mut Revolute| hinge.motor = motor)?,
            6 => world.constraint_mut(id)?.set_collide_connected(self.random.bool()),
            7 => world.constraint_mut(id)?.set_softness(self.softness())?,
            8 => world.constraint_mut(id)?.set_max_force(self.number(0.0, 100.0))?,
            _ => {
                let name = self.pick(&["point", "limits", "motor", "unknown"]);
                world.constraint_mut(id)?.set_equation_enabled(name, self.random.bool())?;
            }
        }
        Ok(())
    }

    fn edit_world(&mut self, world: &mut World) -> Result<()> {
        let material = ContactMaterial::new().friction(self.number(0.0, 1.0)).softness(self.softness());
        match self.random.u8(..8) {
            0 => world.set_gravity(self.vector(2.0) + Vector::new(0.0, -8.0))?,
            1 => world.set_dt(self.number(0.005, 0.03))?,
            2 => world.set_allow_sleep(self.random.u8(..5) > 0),
            3 => world.set_solver(Soft::default().with_substeps(self.random.u32(..6))?),
            4 => match world.solver::<Soft>().cloned() {
                Some(soft) => world.set_solver(Direct::around(soft).taking_all()),
                None if self.random.bool() => world.set_solver(Spook::default()),
                None => world.set_solver(Direct::around(Soft::default())),
            },
            5 => world.set_contact_material(self.pick(&MATERIALS), self.pick(&MATERIALS), material)?,
            6 => world.set_default_contact_material(material)?,
            _ => *world = world.clone(),
        }
        Ok(())
    }
}
