//! Makes up calls. It keeps ids after their removal, so stale ones come up.

use fastrand::Rng;
use jostle2d::prelude::*;
use jostle2d::solvers::{Direct, Soft, Spook};
use jostle2d::{DebugDraw, DrawLayers, DrawStyle, Result};

use super::gameplay::Toys;
use crate::support::Shorthands;

pub(super) const MATERIALS: [&str; 3] = ["ice", "steel", "rubber"];

struct FiniteLines;

impl DebugDraw for FiniteLines {
    fn line(&mut self, from: Vector, to: Vector, _: DrawStyle) {
        assert!(from.iter().chain(&to).all(|number| number.is_finite()), "{from} {to}");
    }
}

#[derive(Clone)]
pub(super) struct Caller {
    pub(super) random: Rng,
    pub(super) has_extremes: bool,
    pub(super) bodies: Vec<BodyId>,
    shapes: Vec<ShapeId>,
    constraints: Vec<ConstraintId>,
    /// Each both ways round.
    pub(super) disabled_pairs: Vec<[BodyId; 2]>,
    pub(super) toys: Toys,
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
            toys: Toys::default(),
        }
    }

    /// A step drops the events of the last one, so those of a run of steps are moved to `events`.
    pub(super) fn call(&mut self, world: &mut World, events: &mut Vec<Event>) -> Result<()> {
        match self.random.u8(..100) {
            0..3 => self.step_with_hooks(world, events),
            3..7 => self.play(world)?,
            7..20 => events.extend(world.run(self.random.usize(1..8))),
            20..24 => drop(world.advance(self.number(0.0, 0.05))),
            24 => self.edit_particles(world)?,
            25..33 => {
                let body = world.add_body(self.new_body())?;
                self.bodies.push(body);
                self.shapes.extend(world.body(body).unwrap().shapes().map(|shape| shape.id()));
            }
            33..37 => {
                let body = self.body(world);
                assert_eq!(world.body(body).is_some(), world.remove_body(body));
            }
            37..40 => self.edit_particles(world)?,
            40..67 => self.edit_body(world)?,
            67..79 => self.edit_shape(world)?,
            79..92 => self.edit_constraints(world)?,
            92..95 => {
                let (a, b, collide) = (self.body(world), self.body(world), self.random.bool());
                world.set_collision_between(a, b, collide)?;
                self.disabled_pairs.retain(|&pair| pair != [a, b] && pair != [b, a]);
                self.disabled_pairs.extend([[a, b], [b, a]].into_iter().filter(|_| !collide));
            }
            95..97 => self.ask(world)?,
            _ => self.edit_world(world)?,
        }
        Ok(())
    }

    /// A caller that knows the same ids, and makes other calls.
    pub(super) fn with_seed(&self, seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), ..self.clone() }
    }

    fn ask(&mut self, world: &World) -> Result<()> {
        let (query, pose) = (world.query().sensors(true).excluding(self.body(world)), Pose::new(self.place(), 1.0));
        let hits = match self.random.u8(..7) {
            0 => query.cast_ray_all(Ray::new(self.place(), self.vector(1.0)).back_faces(true))?,
            1 => query.cast_shape_all(&self.geometry()?, pose, self.vector(5.0))?,
            2 => query.overlapping(&self.geometry()?, pose, self.number(0.0, 1.0))?,
            3 => query.overlapping_box(Aabb::new(self.place(), self.place()))?,
            4 => query.at_point(self.place(), self.number(0.0, 1.0))?,
            5 => query.cast_shape(&self.geometry()?, pose, self.vector(5.0))?.into_iter().collect(),
            _ => query.nearest(self.place(), self.number(0.0, 5.0))?.into_iter().collect(),
        };
        assert!(
            hits.iter().all(|hit| (hit.point + hit.normal).sum().is_finite() && hit.distance.is_finite()),
            "{hits:?}"
        );
        Ok(())
    }

    fn edit_body(&mut self, world: &mut World) -> Result<()> {
        let mut body = world.body_mut(self.body(world))?;
        match self.random.u8(..30) {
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
            21 => body.apply_torque(self.number(-50.0, 50.0))?,
            22 => body.move_to(self.place(), self.number(-3.0, 3.0))?,
            23 => body.teleport(self.place(), self.number(-3.0, 3.0))?,
            24 => body.set_center_of_mass(self.random.bool().then(|| self.vector(0.5)))?,
            25 => body.set_inertia(self.random.bool().then(|| self.number(0.1, 10.0)))?,
            26..28 => body.set_frozen(self.random.u8(..3) == 0),
            28 => _ = body.sleep(),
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
        match self.random.u8(..22) {
            0 => shape.set_geometry(self.geometry()?)?,
            1 => shape.set_offset(Pose::new(self.vector(1.0), self.number(-3.0, 3.0)))?,
            2 => shape.set_density(self.number(0.0, 5.0))?,
            3 => shape.set_friction(self.number(0.0, 1.0))?,
            4 => shape.set_restitution(self.number(0.0, 1.0))?,
            5 => shape.set_material(self.random.choice(MATERIALS)),
            6 => shape.set_sensor(self.random.u8(..3) == 0),
            7 => shape.set_responds(self.random.u8(..3) > 0),
            8 => shape.set_one_way(self.random.bool().then(|| self.vector(1.0)))?,
            9 => shape.set_drops_through(self.random.bool()),
            10 => shape.set_cell(self.random.u32(..5), self.random.u32(..5), self.random.bool())?,
            11 => shape.scale(Vector::repeat(self.number(0.7, 1.4)))?,
            12 => shape.set_heights(self.random.usize(..4), &[self.number(-1.0, 1.0)])?,
            13 => shape.set_static_friction(self.number(0.0, 2.0))?,
            14 => shape.set_rolling_resistance(self.number(0.0, 0.5))?,
            15 => shape.set_surface_velocity(self.number(-3.0, 3.0))?,
            16..18 => shape.set_hooked(self.random.u8(..4) > 0),
            18 => shape.set_sees_sensors(self.random.bool()),
            19 => shape.set_break_impulse(self.number(0.0, 3.0))?,
            20 => shape.set_force_threshold(self.number(0.0, 30.0))?,
            _ => shape.set_filter(self.filter()),
        }
        Ok(())
    }

    fn edit_constraints(&mut self, world: &mut World) -> Result<()> {
        let id = self.constraints[self.random.usize(..self.constraints.len())];
        let motor = self.random.bool().then(|| Motor::speed(self.number(-2.0, 2.0), self.number(0.0, 20.0)));
        match self.random.u8(..14) {
            0..3 => {
                let mut hinge = Revolute::at(self.place());
                hinge.motor = motor.filter(|_| self.random.bool());
                hinge.limits = self.random.bool().then(|| [self.number(-1.0, 0.0), self.number(0.0, 1.0)]);
                let hinge = self.connect(world, hinge)?;
                self.constraints.push(hinge);
            }
            10..13 => {
                let other = self.add_other_constraint(world)?;
                self.constraints.push(other);
            }
            3..5 => assert_eq!(world.constraint(id).is_some(), world.remove_constraint(id)),
            5 => world.constraint_mut(id)?.edit(|hinge: &mut Revolute| hinge.motor = motor)?,
            6 => world.constraint_mut(id)?.set_collide_connected(self.random.bool()),
            7 => world.constraint_mut(id)?.set_softness(self.softness())?,
            8 => world.constraint_mut(id)?.set_max_force(self.number(0.0, 100.0))?,
            13 => world.constraint_mut(id)?.set_break_force(self.number(0.0, 100.0))?,
            _ => {
                let name = self.pick(&["point", "limits", "motor", "unknown"]);
                world.constraint_mut(id)?.set_equation_enabled(name, self.random.bool())?;
            }
        }
        Ok(())
    }

    fn edit_world(&mut self, world: &mut World) -> Result<()> {
        let material = ContactMaterial::new().friction(self.number(0.0, 1.0)).softness(self.softness());
        match self.random.u8(..14) {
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
            7 => world.set_time_scale(self.number(0.0, 3.0))?,
            8 => world.set_gravity_enabled(self.random.u8(..4) > 0),
            9 if self.random.u8(..5) == 0 => world.clear(),
            9..11 => world.debug_draw(&mut FiniteLines, Aabb::new(self.place(), self.place()), DrawLayers::all()),
            11 => world.shift_origin(self.vector(0.3))?,
            12 => {
                let originals = [self.body(world), self.body(world)];
                let prefab = world.prefab(&originals, self.place())?.mirrored()?;
                let copies = world.add_prefab(&prefab, self.place(), self.number(-3.0, 3.0))?;
                if let (&[a, b], true) = (&copies.bodies[..], self.disabled_pairs.contains(&originals)) {
                    self.disabled_pairs.extend([[a, b], [b, a]]);
                }
                self.bodies.extend(copies.bodies);
            }
            _ => *world = world.clone(),
        }
        Ok(())
    }
}
