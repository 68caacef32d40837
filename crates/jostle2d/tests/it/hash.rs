//! What the hash of a world's state tells apart, and what it does not.

use std::collections::HashMap;

use jostle2d::particles::{Integrator, Link, ParticleSettings, Particles, Point, PointId};
use jostle2d::prelude::*;
use jostle2d::solvers::{Direct, Soft, Spook};
use jostle2d::{BodyMut, ConstraintMut, EventKinds, Result, ShapeMut, WorldBuilder};

use crate::support::{Shorthands, ball, unit_box};

/// A world with something of everything, and the ids of its parts.
#[derive(Clone)]
struct Sample {
    world: World,
    bodies: [BodyId; 3],
    joints: [ConstraintId; 2],
    points: [PointId; 3],
}

impl Sample {
    fn new(builder: WorldBuilder) -> Self {
        let mut world = builder.build().unwrap();
        let grid = Body::fixed().position([0.0, -9.0]).shape(Shape::grid(90, 90, [0.1, 0.01], |_, _| true));
        let field = Shape::heightfield([0.0; 2000], 1.0).position([20.0, 0.0]);
        let bodies = [unit_box(0.0, 0.0), ball(3.0, 0.0), grid.shape(field)].map(|body| world.add(body));
        let joints = [
            world.add_constraint(Revolute::at([0.0, 1.0]).to_world(bodies[0])).unwrap(),
            world.add_constraint(LinearSpring::at([3.0, 2.0], [3.0, 0.0], 50.0).to_world(bodies[1])).unwrap(),
        ];
        let mut system = Particles::default();
        let points = [[9.0, 0.0], [10.0, 0.0], [9.0, 1.0]].map(|place| system.add_point(Point::at(place)).unwrap());
        system.add_link(points[0], points[1], Link::rigid()).unwrap();
        system.add_area(&points, None).unwrap();
        world.add_particles(system);
        Self { world, bodies, joints, points }
    }

    fn body(&mut self) -> BodyMut<'_> {
        self.world.edit(self.bodies[0])
    }

    fn shape(&mut self) -> ShapeMut<'_> {
        self.world.edit_shape(self.bodies[0])
    }

    fn terrain(&mut self, index: usize) -> ShapeMut<'_> {
        let id = self.world.get(self.bodies[2]).shapes().nth(index).unwrap().id();
        self.world.shape_mut(id).unwrap()
    }

    fn joint(&mut self, index: usize) -> ConstraintMut<'_> {
        self.world.constraint_mut(self.joints[index]).unwrap()
    }

    fn system_id(&self) -> ParticlesId {
        self.world.particle_systems().next().unwrap().0
    }

    fn system(&mut self) -> &mut Particles {
        self.world.particles_mut(self.system_id()).unwrap()
    }

    fn settings(&mut self, edit: impl FnOnce(&mut ParticleSettings)) -> Result<()> {
        let mut settings = self.system().settings().clone();
        edit(&mut settings);
        self.system().set_settings(settings)
    }

    fn point(&mut self, edit: impl FnOnce(Point) -> Point) -> Result<()> {
        let id = self.points[2];
        let point = edit(self.system().point(id).unwrap());
        self.system().set_point(id, point)
    }

    fn link(&mut self, link: Link) -> Result<()> {
        let id = self.system().links().next().unwrap().0;
        self.system().set_link(id, link)
    }
}

/// For each call, its text and the hash of a sample on which it was made. A call that is refused changes nothing.
macro_rules! hashes_after {
    ($sample:ident: $($call:expr),+ $(,)?) => {{
        let original = Sample::new(jostle2d::world());
        [$({
            let mut $sample = original.clone();
            let _ = $call;
            (stringify!($call), $sample.world.state_hash())
        }),+]
    }};
}

/// From each other, and from the sample as it was.
#[track_caller]
fn assert_all_differ(hashes: &[(&str, u64)]) {
    let mut seen = HashMap::from([(Sample::new(jostle2d::world()).world.state_hash(), "no change")]);
    hashes.iter().for_each(|&(call, hash)| assert_eq!(seen.insert(hash, call), None, "{call}"));
}

#[test]
fn it_tells_a_changed_setting() {
    let built = |builder: WorldBuilder| Sample::new(builder).world;
    assert_all_differ(&hashes_after!(s:
        s.world.set_gravity([0.0, -1.0]),
        s.world.set_gravity_enabled(false),
        s.world.set_dt(0.01),
        s.world.set_allow_sleep(false),
        s.world.set_solver(Soft::default()),
        s.world.set_solver(Soft::default().with_substeps(5).unwrap()),
        s.world.set_solver(Direct::around(Soft::default().with_substeps(5).unwrap())),
        s.world.set_solver(Direct::around(Soft::default()).taking_all()),
        s.world.set_solver(Spook::default()),
        s.world.set_default_contact_material(ContactMaterial::new().friction(0.1)),
        s.world.set_contact_material("ice", "steel", ContactMaterial::new().friction(0.1)),
        s.world.set_contact_material("ice", "steel", ContactMaterial::new().friction(0.2)),
        s.world.set_contact_material("ice", "wood", ContactMaterial::new().friction(0.1)),
        s.world.clone_from(&built(jostle2d::world().units_per_meter(2.0))),
        s.world.clone_from(&built(jostle2d::world().max_speed(9.0))),
        s.world.clone_from(&built(jostle2d::world().max_angular_speed(9.0))),
        s.world.clone_from(&built(jostle2d::world().sleep_speed(9.0))),
        s.world.clone_from(&built(jostle2d::world().sleep_time(9.0))),
    ));
}

#[test]
fn it_tells_a_changed_body() {
    assert_all_differ(&hashes_after!(s:
        s.body().set_position([0.0, 0.1]),
        s.body().set_angle(0.1),
        s.body().set_velocity([0.0, 0.1]),
        s.body().set_angular_velocity(0.1),
        s.body().set_mass(2.0),
        s.body().set_mass(1.0),
        s.body().set_body_type(BodyType::Kinematic),
        s.body().set_linear_damping(0.7),
        s.body().set_angular_damping(0.7),
        s.body().set_gravity_scale(0.7),
        s.body().set_locks(Locks::X),
        s.body().set_bullet(true),
        s.body().set_allow_sleep(false),
        s.body().set_enabled(false),
        s.body().apply_force([1.0, 0.0]),
        s.body().apply_torque(1.0),
        s.body().apply_added_mass(1.0, 0.0),
        s.world.set_collision_between(s.bodies[0], s.bodies[1], false),
        s.world.set_collision_between(s.bodies[0], s.bodies[2], false),
        s.world.remove_body(s.bodies[2]),
    ));
}

#[test]
fn it_tells_a_changed_shape() {
    assert_all_differ(&hashes_after!(s:
        s.shape().set_density(2.0),
        s.shape().set_friction(0.7),
        s.shape().set_static_friction(0.7),
        s.shape().set_rolling_resistance(0.7),
        s.shape().set_restitution(0.7),
        s.shape().set_surface_velocity(0.7),
        s.shape().set_material(Some("ice")),
        s.shape().set_material(Some("oak")),
        s.shape().set_filter(Filter::new(2, u32::MAX)),
        s.shape().set_filter(Filter::new(2, 2)),
        s.shape().set_filter(Filter::new(2, 2).with_team(1)),
        s.shape().set_sensor(true),
        s.shape().set_responds(false),
        s.shape().set_one_way(Some(Vector::x())),
        s.shape().set_one_way(Some(Vector::y())),
        s.shape().set_drops_through(true),
        s.shape().set_hooked(true),
        // These have no mass to give a change away.
        s.terrain(0).set_cell(80, 80, false),
        s.terrain(1).set_heights(1999, &[0.1]),
        s.terrain(1).set_offset(Pose::new([20.0, 0.0], 0.1)),
        s.terrain(1).set_geometry(Geometry::circle(1.0).unwrap()),
        s.terrain(1).set_geometry(Geometry::line(1.0).unwrap()),
        s.world.edit(s.bodies[2]).add_shape(Shape::particle()),
        s.world.remove_shape(s.world.first_shape(s.bodies[2])),
    ));
}

#[test]
fn it_tells_a_changed_constraint() {
    assert_all_differ(&hashes_after!(s:
        s.joint(0).edit(|hinge: &mut Revolute| hinge.limits = Some([-1.0, 1.0])),
        s.joint(0).edit(|hinge: &mut Revolute| hinge.motor = Some(Motor::speed(0.0, 1.0))),
        s.joint(1).edit(|spring: &mut LinearSpring| spring.stiffness = 51.0),
        s.joint(0).set_softness(Softness::new(9.0, 1.0)),
        s.joint(0).set_max_force(9.0),
        s.joint(0).set_break_force(9.0),
        s.joint(0).set_break_torque(9.0),
        s.joint(0).set_collide_connected(true),
        s.joint(0).set_equation_enabled("point", false),
        s.joint(0).set_equation_softness("point", Softness::new(9.0, 1.0)),
        s.world.add_constraint(Gear::new(2.0).between(s.bodies[0], s.bodies[1])),
        s.world.add_constraint(Gear::new(2.0).between(s.bodies[1], s.bodies[0])),
        s.world.remove_constraint(s.joints[1]),
    ));
}

#[test]
fn it_tells_changed_particles() {
    let Sample { points: [a, b, c], bodies, .. } = Sample::new(jostle2d::world());
    let area = Sample::new(jostle2d::world()).system().areas().next().unwrap().0;
    assert_all_differ(&hashes_after!(s:
        s.settings(|settings| settings.drag = 0.7),
        s.settings(|settings| settings.integrator = Integrator::Euler),
        s.settings(|settings| settings.substeps = 7),
        s.settings(|settings| settings.friction = 0.7),
        s.settings(|settings| settings.restitution = 0.7),
        s.settings(|settings| settings.self_collision = true),
        s.settings(|settings| settings.filter = Filter::new(2, 2)),
        s.settings(|settings| settings.material = Some("ice".into())),
        s.system().set_position(c, [9.0, 2.0]),
        s.point(|point| point.velocity([1.0, 0.0])),
        s.point(|point| point.mass(2.0)),
        s.point(|point| point.radius(0.1)),
        s.point(|point| point.pinned(true)),
        s.point(|point| point.collides(false)),
        s.link(Link::rigid().length(2.0)),
        s.link(Link::spring(9.0, 0.0)),
        s.link(Link::spring(9.0, 1.0)),
        s.link(Link::rigid().tear_strain(1.0)),
        s.link(Link::rigid().tear_force(1.0)),
        s.system().add_link(a, c, Link::rigid().length(1.0)),
        s.system().add_link(b, c, Link::rigid().length(1.0)),
        s.system().set_area(area, 2.0),
        s.system().remove_area(area),
        s.system().apply_force(a, [1.0, 0.0]),
        s.system().drag_to(c, [0.0, 0.0]),
        s.world.attach_local(s.system_id(), a, bodies[0], [0.0, 0.0]),
        s.world.attach_local(s.system_id(), a, bodies[0], [0.0, 1.0]),
        s.world.attach_local(s.system_id(), a, bodies[1], [0.0, 0.0]),
        s.world.add_particles(Particles::default()),
    ));
}

#[test]
fn it_passes_over_what_moves_nothing() {
    let built = |builder: WorldBuilder| Sample::new(builder).world;
    let hashes = hashes_after!(s:
        s.body().set_user_data(7),
        s.shape().set_user_data(7),
        s.joint(0).set_user_data(7),
        s.settings(|settings| (settings.user_data, settings.gravity) = (7, Vector::x())),
        [Some("ice"), None].map(|name| s.shape().set_material(name)),
        s.world.set_time_scale(2.0),
        s.world.advance(0.001),
        s.world.set_executor(Executor::with_threads(2).unwrap()),
        s.world.clone_from(&built(jostle2d::world().max_steps(2).impact_speed(9.0).event_kinds(EventKinds::empty()))),
    );
    let unchanged = Sample::new(jostle2d::world()).world.state_hash();
    hashes.into_iter().for_each(|(call, hash)| assert_eq!(hash, unchanged, "{call}"));
}

#[test]
fn it_lasts_through_a_snapshot_and_a_file() {
    let mut sample = Sample::new(jostle2d::world());
    sample.world.run(20);
    sample.body().apply_force([1.0, 0.0]).unwrap();
    let (world, bytes) = (&sample.world, sample.world.to_bytes());
    let opened = [true, false].map(|uses_cache| jostle2d::loader().use_cache(uses_cache).load(&bytes).unwrap());
    assert_eq!(
        [world.snapshot().state_hash(), opened[0].state_hash(), opened[1].state_hash()],
        [world.state_hash(); 3]
    );
}
