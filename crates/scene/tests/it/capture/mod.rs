//! A world that is written as a scene loads back the same.

mod description;
mod random;

use jostle2d_constraints::{Constraint, Distance, Ends, Lock, Prismatic, Revolute};
use jostle2d_dynamics::{Equation, persist};
use jostle2d_gameplay::{GroundFriction, Tire};
use jostle2d_math::{Real, Vector};
use jostle2d_particles::{Particles, Point};
use jostle2d_scene::Scene;
use jostle2d_solver_soft::Soft;
use jostle2d_world::{Body, Connect, Loader, Shape, World, WorldBuilder};

use self::description::assert_described_alike;
use crate::{assert_near, load, play};

const SEEDS: std::ops::Range<u64> = 0..60;

/// In metres, after [`STEPS`]. Positions some 40 m out are rounded by 2 µm, and stiff joints amplify that.
const DRIFT: Real = 1e-3;

const STEPS: u32 = 20;

fn builder() -> WorldBuilder {
    World::builder(Soft::default())
}

fn through_a_file(world: &World) -> World {
    let text = Scene::from_world(world).unwrap().to_json();
    Scene::from_json(&text).unwrap().to_world(builder()).unwrap()
}

fn run(world: &mut World, steps: u32) {
    (0..steps).for_each(|_| world.step());
}

#[track_caller]
fn assert_go_on_alike(mut original: World, mut copy: World, seed: u64) {
    let places = |world: &mut World| -> Vec<Vector> {
        run(world, STEPS);
        let bodies = world.bodies().flat_map(|body| [body.position(), body.to_world([1.0, 0.0])]);
        bodies
            .chain(world.particle_systems().flat_map(|(_, system)| system.points().map(|(_, point)| point.position)))
            .collect()
    };
    let (expected, found) = (places(&mut original), places(&mut copy));
    assert_eq!(expected.len(), found.len());
    for (index, (expected, found)) in expected.iter().zip(&found).enumerate() {
        assert!((expected - found).norm() < DRIFT, "seed {seed}, place {index}: {found:?} for {expected:?}");
    }
}

fn assert_load_back_the_same(has_particles: bool) {
    for seed in SEEDS {
        let world = random::world(seed, has_particles);
        let copy = through_a_file(&world);
        assert_described_alike(&world, &copy);
        assert_go_on_alike(world, copy, seed);
    }
}

#[test]
fn random_worlds_keep_their_description_and_go_on_alike() {
    assert_load_back_the_same(false);
}

#[test]
fn so_do_those_with_particles() {
    assert_load_back_the_same(true);
}

#[test]
fn random_worlds_keep_their_description_in_mid_run() {
    for seed in SEEDS {
        let mut world = random::world(seed, true);
        run(&mut world, STEPS);
        assert_described_alike(&world, &through_a_file(&world));
    }
}

#[test]
fn from_mid_run_they_go_on_as_a_saved_world_does_without_its_cache() {
    let loader = Loader::new().solver::<Soft>().constraint::<Tire>().constraint::<GroundFriction>().use_cache(false);
    for seed in SEEDS {
        let mut world = random::world(seed, false);
        run(&mut world, STEPS);
        assert_go_on_alike(loader.load(&world.to_bytes()).unwrap(), through_a_file(&world), seed);
    }
}

#[test]
fn angles_and_translations_read_as_they_did() {
    let mut world = builder().gravity([0.0; 2]).build().unwrap();
    let body = Body::dynamic().velocity([2.0, 0.0]).angular_velocity(9.0).shape(Shape::circle(1.0));
    let body = world.add_body(body).unwrap();
    world.add_constraint(Prismatic::at([0.0; 2], [1.0, 0.0]).lock_rotation(false).to_world(body)).unwrap();
    run(&mut world, 60);
    let copy = through_a_file(&world);
    let slider = copy.constraints().next().unwrap();
    assert_near(slider.angle(), 9.0);
    assert_near(slider.translation().unwrap(), 2.0);
}

#[test]
fn what_the_plain_keys_refuse_has_keys_of_its_own() {
    let mut world = builder().build().unwrap();
    let bare = world.add_body(Body::dynamic().shape(Shape::rectangle(2.0, 3.0))).unwrap();
    let shape = world.body(bare).unwrap().shapes().next().unwrap().id();
    world.remove_shape(shape);
    world.add_constraint(Distance::at([0.0; 2], [0.0; 2]).to_world(bare)).unwrap();
    world.add_constraint(Revolute::at([0.0; 2]).limits(Real::MIN, 1.0).to_world(bare)).unwrap();
    world.add_particles(Particles::default());
    let copy = through_a_file(&world);
    assert_eq!((copy.bodies().next().unwrap().mass(), copy.particle_systems().count()), (6.0, 1));
    let joints: Vec<_> = copy.constraints().collect();
    assert_eq!(joints[0].get::<Distance>().unwrap().length, Some(0.0));
    assert_eq!(joints[1].get::<Revolute>().unwrap().limits, Some([Real::NEG_INFINITY, 1.0]));
}

#[test]
fn sleepers_stay_asleep_whatever_is_added_after_them() {
    let mut world = builder().build().unwrap();
    let [a, b] = [0.0, 3.0]
        .map(|x| world.add_body(Body::dynamic().position([x, 0.5]).shape(Shape::rectangle(1.0, 1.0))).unwrap());
    world.add_body(Body::fixed().shape(Shape::plane())).unwrap();
    world.add_body(Body::fixed().shape(Shape::circle(1.0).sensor(true))).unwrap();
    world.set_collision_between(a, b, false).unwrap();
    let weld = world.add_constraint(Lock::new().between(a, b)).unwrap();
    world.constraint_mut(weld).unwrap().set_equation_enabled("angle", false).unwrap();
    let mut grain = Particles::default();
    grain.add_point(Point::at([9.0, 0.1]).radius(0.1)).unwrap();
    world.add_particles(grain);
    run(&mut world, 120);
    let mut copy = through_a_file(&world);
    assert_described_alike(&world, &copy);
    run(&mut copy, 2);
    assert_eq!(copy.bodies().filter(|body| body.is_asleep()).count(), 2);
    assert!(copy.particle_systems().all(|(_, system)| system.is_asleep()));
}

/// A constraint that scene files have no word for.
#[derive(Clone, Debug)]
struct Tag {
    number: u32,
}

persist!(Tag { number });

impl Constraint for Tag {
    const NAME: &'static str = "tag";

    fn equations(&self, _: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        []
    }
}

#[test]
fn a_constraint_of_the_users_own_is_named() {
    let mut world = builder().build().unwrap();
    let body = world.add_body(Body::dynamic().mass(1.0)).unwrap();
    world.add_constraint(Tag { number: 1 }.to_world(body)).unwrap();
    let message = Scene::from_world(&world).unwrap_err().to_string();
    assert!(message.contains(r#"your own kind "tag" on the body "0""#), "{message}");
}

const PLAY: &str = r#"{"description": "A play", "world": {"steps": 50, "gravity": [0, 0], "solver": {"substeps": 4}},
    "bodies": [{"name": "gone", "mass": 1}, {"name": "puck", "mass": 1, "user_data": 77}, {"mass": 1}],
    "constraints": [{"name": "weak", "type": "lock", "body_b": "2", "break_force": 1}],
    "springs": [{"name": "coil", "type": "rotational", "body_b": "puck", "stiffness": 1, "user_data": 5}],
    "particles": [{"name": "dust", "points": [[0, 9]]}],
    "actions": [
        {"step": 1, "do": "remove_body", "body": "gone"},
        {"step": 2, "do": "apply_force", "body": "puck", "force": [6, 0], "steps": 20},
        {"step": 3, "do": "apply_impulse", "body": "2", "impulse": [9, 0]},
        {"step": 4, "do": "add_body", "body": {"name": "early", "mass": 1}},
        {"step": 30, "do": "remove_constraint", "constraint": "weak"},
        {"step": 30, "do": "add_body", "body": {"name": "late", "mass": 1}},
        {"step": 40, "do": "set_velocity", "body": "late", "velocity": [0, 3]}]}"#;

#[test]
fn a_player_keeps_its_names_user_data_and_remaining_actions() {
    let mut player = load(PLAY).unwrap();
    play(&mut player, 10);
    let scene = player.to_scene().unwrap();
    assert_eq!((scene.description(), scene.steps(), scene.solver().substeps), (Some("A play"), 40, Some(4)));
    let world = scene.to_world(builder()).unwrap();
    assert_eq!(world.bodies().map(|body| body.user_data()).sum::<u64>(), 77);
    assert_eq!(world.constraints().map(|joint| joint.user_data()).collect::<Vec<_>>(), [5]);

    let mut rest = load(&scene.to_json()).unwrap();
    play(&mut player, 40);
    play(&mut rest, 40);
    assert_eq!((rest.bodies().count(), rest.constraint_name(0)), (4, Some("coil")));
    assert_eq!(rest.particle_systems().next().unwrap().0, "dust");
    for (name, body) in player.bodies() {
        assert_near((rest.body(name).unwrap().position() - body.position()).norm(), 0.0);
    }
    assert_near(rest.body("puck").unwrap().velocity().x, 2.0);
}

#[test]
fn a_body_added_by_hand_gets_a_name_that_no_other_has() {
    let mut player = load(r#"{"bodies": [{"name": "1"}]}"#).unwrap();
    player.world_mut().add_body(Body::fixed()).unwrap();
    let rest = load(&player.to_scene().unwrap().to_json()).unwrap();
    assert_eq!(rest.bodies().map(|(name, _)| name).collect::<Vec<_>>(), ["1", "1'"]);
}

#[test]
fn the_solver_is_named_and_can_be_given_options() {
    let scene = Scene::from_world(&builder().build().unwrap()).unwrap();
    let mut solver = scene.solver().clone();
    assert_eq!((solver.name.as_deref(), scene.dt()), (Some("soft"), 1.0 / 60.0));
    solver.substeps = Some(9);
    assert_eq!(scene.with_solver(solver.clone()).unwrap().solver(), &solver);
}
