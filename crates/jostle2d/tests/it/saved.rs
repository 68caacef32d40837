//! Saved worlds: the files of each format version, and damaged ones.

use std::ops::Range;

use jostle2d::constraints::{Constraint, Ends};
use jostle2d::dynamics::{Equation, Goal, Measure, persist};
use jostle2d::gameplay::{GroundFriction, Tire};
use jostle2d::particles::{Link, ParticleSettings, Particles, Point, Rope};
use jostle2d::prelude::*;
use jostle2d::solvers::{Soft, Spook};
use jostle2d::{Loader, Snapshot};

use crate::support::{Shorthands, assert_near, ball, grounded, kinds, solid_shapes, unit_box};

/// It was written by [`sampler`], and must never be written again.
const VERSION_1: &[u8] = include_bytes!("fixtures/version_1.world");

/// Something of everything that a saved world can hold. User data counts the bodies from 1.
fn sampler() -> World {
    let mut world = jostle2d::world().gravity([0.0, -10.0]).max_speed(300.0).build().unwrap();
    world.set_contact_material("ice", "steel", ContactMaterial::new().friction(0.02).surface_velocity(0.0)).unwrap();
    let add = |world: &mut World, body: Body| world.add(body.user_data(world.body_count() as u64 + 1));
    let terrain = [
        Shape::plane().material("ice"),
        Shape::heightfield([0.0, 1.0, 0.5], 2.0).position([-20.0, 0.0]),
        Shape::grid(3, 2, [1.0, 0.5], |column, row| row <= column).position([-30.0, 0.0]).one_way([0.0, 1.0]),
        Shape::one_sided_chain([[-40.0, 1.0], [-38.0, 2.0], [-36.0, 1.0]]).surface_velocity(1.5),
        Shape::line(2.0).position([-50.0, 1.0]).hooked(true).filter(Filter::new(2, 3).with_team(-4)),
        Shape::rectangle(2.0, 2.0).sensor(true).user_data(77),
    ];
    add(&mut world, terrain.into_iter().fold(Body::fixed(), Body::shape));
    add(&mut world, Body::dynamic().position([0.0, 0.5]).shape(Shape::rectangle(1.0, 1.0).material("steel")));
    let arrow = Shape::polygon([[-0.5, -0.5], [0.5, -0.5], [0.1, 0.0], [0.5, 0.5], [-0.5, 0.5]], &[]);
    let shapes = solid_shapes(1.0).into_iter().chain([arrow, Shape::particle(), Shape::circle(0.5).responds(false)]);
    let hung: Vec<_> = (1..)
        .zip(shapes)
        .map(|(column, shape)| {
            let body = Body::dynamic().mass(2.0).position([4.0 * column as Real, 5.0]).linear_damping(0.1);
            add(&mut world, body.shape(shape.restitution(0.2)))
        })
        .collect();
    let above = |column: Real| [4.0 * column + 0.5, 7.0];
    let hinge = Revolute::at(above(1.0)).limits(-1.0, 1.0).motor(Motor::position(0.5, 2.0, 90.0));
    world.add_constraint(hinge.to_world(hung[0]).break_force(1e4).user_data(5)).unwrap();
    world.add_constraint(Distance::at(above(2.0), [8.0, 5.0]).rope(2.5).to_world(hung[1])).unwrap();
    world.add_constraint(Prismatic::at([12.0, 5.0], [1.0, 1.0]).limits(-1.0, 0.0).to_world(hung[2])).unwrap();
    world.add_constraint(Wheel::at([16.0, 5.0], [1.0, 0.0]).to_world(hung[3])).unwrap();
    world.add_constraint(RotationalSpring::new(3.0).to_world(hung[3])).unwrap();
    world.add_constraint(Gear::new(2.0).between(hung[0], hung[3])).unwrap();
    world.add_constraint(Pulley::new(above(5.0), above(6.0)).between(hung[4], hung[5])).unwrap();
    world.add_constraint(LinearSpring::at(above(7.0), [28.0, 5.0], 50.0).to_world(hung[6])).unwrap();
    world.add_constraint(Target::at([32.0, 5.0], 500.0).to_world(hung[7])).unwrap();
    let lock = world.add_constraint(Lock::new().to_world(hung[8])).unwrap();
    world.constraint_mut(lock).unwrap().set_equation_enabled("angle", false).unwrap();
    world.set_collision_between(hung[4], hung[5], false).unwrap();
    let ferry = add(&mut world, Body::kinematic().position([0.0, 20.0]).velocity([1.0, 0.0]));
    add(&mut world, ball(0.0, 30.0).enabled(false).bullet(true).locks(Locks::X));
    let mut bits = Particles::new(ParticleSettings::new().self_collision(true).material("ice").user_data(9)).unwrap();
    let rope = bits.add_rope(Rope::new([0.0, 20.0], [0.0, 18.0], 4)).unwrap();
    let ring =
        [[-9.0, 0.1], [-8.0, 0.1], [-8.5, 1.0]].map(|place| bits.add_point(Point::at(place).radius(0.1)).unwrap());
    (0..3).for_each(|i| {
        _ = bits.add_link(ring[i], ring[(i + 1) % 3], Link::spring(900.0, 9.0).tear_strain(0.5)).unwrap()
    });
    bits.add_area(&ring, None).unwrap();
    let bits = world.add_particles(bits);
    world.attach(bits, rope[0], ferry).unwrap();
    let gone = add(&mut world, ball(0.0, 40.0));
    world.remove_body(gone);
    world.run(59);
    world.advance(1.5 / 60.0);
    world
}

#[test]
fn version_1_opens_whole() {
    for uses_cache in [true, false] {
        let mut world = jostle2d::loader().use_cache(uses_cache).load(VERSION_1).unwrap();
        let body = |world: &World, number: u64| world.bodies().find(|body| body.user_data() == number).unwrap().id();
        let stats = world.stats();
        assert_eq!((stats.bodies, stats.shapes, stats.constraints, world.steps()), (13, 17, 10, 60));
        assert_eq!((world.solver_name(), world.gravity().y), ("auto", -10.0));
        assert_eq!(world.contact_material("steel", "ice").unwrap().friction, Some(0.02));
        assert_near(world.alpha(), 0.5, 1e-3);

        // What does not move must be just as it is made today.
        let today = sampler();
        let shapes = |world: &World| {
            world
                .bodies()
                .flat_map(|body| body.shapes())
                .map(|shape| format!("{:?}", (shape.id(), shape.to_shape())))
                .collect::<Vec<_>>()
        };
        let joints = |world: &World| {
            world
                .constraints()
                .map(|joint| format!("{:?}", (joint, joint.body_a(), joint.break_force())))
                .collect::<Vec<_>>()
        };
        assert_eq!((shapes(&world), joints(&world)), (shapes(&today), joints(&today)));
        assert!(
            world
                .bodies()
                .zip(today.bodies())
                .all(|(a, b)| (a.position() - b.position()).norm() < 0.05 && a.mass() == b.mass())
        );

        let (sleeper, ferry, disabled) = (body(&world, 2), body(&world, 12), body(&world, 13));
        assert!(world.get(sleeper).is_asleep() && !world.get(disabled).is_enabled());
        world.take_events();
        world.remove_body(sleeper);
        assert_eq!(kinds(&world.take_events()), ["wake", "end", "leave"]);
        world.run(60);
        assert_near(world.get(ferry).position().x, 2.0, 1e-4);
        let [(_, bits), (_, today)] = [&world, &today].map(|world| world.particle_systems().next().unwrap());
        assert!(
            bits.settings() == today.settings() && bits.links().eq(today.links()) && bits.areas().eq(today.areas())
        );
        assert_near((bits.points().next().unwrap().1.position - Vector::new(2.0, 20.0)).norm(), 0.0, 0.02);
        assert_near(world.get(body(&world, 3)).angle(), 0.5, 0.01);
        assert_near((world.get(body(&world, 4)).position() - Vector::new(8.5, 7.0)).norm(), 2.5, 0.01);
    }
}

/// A car of 1,000 kg seen from above, at rest. Like [`VERSION_1`], it must never be written again.
const VERSION_1_TOP_DOWN: &[u8] = include_bytes!("fixtures/version_1_top_down.world");

#[test]
fn version_1_opens_with_its_tires_ground_friction_and_spook_settings() {
    let mut tire = Tire::new([0.5, 0.0], 700.0);
    (tire.angle, tire.engine_force, tire.brake_force, tire.top_speed) = (0.0, 3000.0, 500.0, Some(9.0));
    let mut world = jostle2d::loader().load(VERSION_1_TOP_DOWN).unwrap();
    let solver = world.solver::<Spook>().unwrap();
    assert_eq!((solver.iterations(), solver.tolerance(), solver.splits_islands()), (23, 1e-5, false));
    let joints: Vec<_> = world.constraints().collect();
    assert_eq!((joints[0].get(), joints[1].get()), (Some(&tire), Some(&GroundFriction::new(1.5))));
    world.run(60);
    // The engine's 3,000 N, less 500 of the brake and 1,500 of the ground.
    assert_near(world.bodies().next().unwrap().velocity().x, 1.0, 0.01);
}

/// If this fails, the cache's layout may have changed: raise `CACHE_VERSION`, and only then accept the snapshot.
#[test]
fn the_cache_keeps_its_layout() {
    let mut world = grounded().0;
    let body = world.add(unit_box(0.0, 0.5));
    world.add_constraint(Revolute::at([0.0, 0.5]).to_world(body)).unwrap();
    world.step();
    insta::assert_snapshot!(format!("{} bytes", world.to_bytes().len()));
}

/// The header and the description are format 2, which must never change. Without particles, only its number is not that of 1. The snapshot has a line for each 16 bytes.
#[test]
fn the_description_keeps_its_layout() {
    let mut world = jostle2d::world().gravity([0.0, -10.0]).build().unwrap();
    let body = world.add(Body::dynamic().position([1.0, 2.0]).user_data(0xdada).shape(Shape::circle(0.5)));
    world.add_constraint(Revolute::at([0.0, 2.0]).to_world(body)).unwrap();
    let bytes = world.to_bytes();
    let length = u64::from_le_bytes(bytes[16..24].try_into().unwrap()) as usize;
    let line = |(row, bytes): (usize, &[u8])| {
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x} ")).collect();
        let text: String = bytes.iter().map(|&byte| if byte.is_ascii_graphic() { byte.into() } else { '.' }).collect();
        format!("{:4}  {hex:48} {text}\n", 16 * row)
    };
    // The checksum covers the cache too.
    let [header, description] =
        [&bytes[..12], &bytes[24..24 + length]].map(|part| part.chunks(16).enumerate().map(line).collect::<String>());
    insta::assert_snapshot!(format!("header\n{header}description\n{description}"));
}

#[test]
fn every_cut_and_every_flipped_bit_is_an_error() {
    let (bytes, loader) = (grounded().0.to_bytes(), jostle2d::loader());
    for index in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[index] ^= 1 << (index % 8);
        assert!(loader.load(&bytes[..index]).is_err() && loader.load(&flipped).is_err(), "byte {index}");
    }
    let later = [&bytes[..8], &[3], &bytes[9..]].concat();
    assert!(loader.load(&later).unwrap_err().to_string().contains("later format"));
}

/// Where the description lies in a file.
pub(crate) fn description_in(file: &[u8]) -> Range<usize> {
    24..24 + usize::try_from(u64::from_le_bytes(file[16..24].try_into().unwrap())).unwrap()
}

pub(crate) fn mend_checksum(file: &mut [u8]) {
    let checksum = crc32fast::hash(&file[16..]);
    file[12..16].copy_from_slice(&checksum.to_le_bytes());
}

/// Whether a forged file opens, once its checksum is repaired. If so, its world must run.
fn opens_and_runs(forge: impl FnOnce(&mut [u8])) -> bool {
    let mut bytes = VERSION_1.to_vec();
    forge(&mut bytes[description_in(VERSION_1)]);
    mend_checksum(&mut bytes);
    let Ok(mut world) = jostle2d::loader().use_cache(false).load(&bytes) else { return false };
    world.run(2);
    assert!(world.bodies().all(|body| body.position().sum().is_finite()));
    world.clear();
    true
}

#[test]
fn a_forged_description_is_refused_or_runs() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut forge = |bytes: &mut [u8]| {
        for _ in 0..random.usize(1..3) {
            bytes[random.usize(..bytes.len())] = random.choice([0, 1, 2, 127, 255, 64, 9]).unwrap();
        }
    };
    let opened = (0..3000).filter(|_| opens_and_runs(&mut forge)).count();
    assert!((500..2900).contains(&opened), "{opened}");
}

/// As the high byte of a float this makes some -4e34, which is finite and has no finite square. A centre of mass that
/// far out would give its shapes endless boxes.
#[test]
fn a_huge_number_anywhere_in_a_description_is_refused_or_runs() {
    let opened =
        (0..description_in(VERSION_1).len()).filter(|&index| opens_and_runs(|bytes| bytes[index] = 0xf9)).count();
    assert!((500..description_in(VERSION_1).len() - 500).contains(&opened), "{opened}");
}

#[test]
fn a_cache_that_does_not_hold_is_worked_out_again() {
    let world = sampler();
    let (mut bytes, loader) = (world.to_bytes(), jostle2d::loader());
    assert_eq!(loader.check_cache(&bytes), Ok(()));
    assert!(loader.check_cache(VERSION_1).unwrap_err().to_string().contains("of this release"));
    // The last copy of a place is in the cache.
    let place = world.bodies().nth(2).unwrap().center_of_mass().x.to_le_bytes();
    let at = bytes.windows(4).rposition(|window| window == place).unwrap();
    bytes[at] ^= 1;
    mend_checksum(&mut bytes);
    assert!(loader.check_cache(&bytes).is_err());
    assert!(loader.load(&bytes).unwrap().to_bytes() == loader.use_cache(false).load(&bytes).unwrap().to_bytes());
}

#[test]
fn a_link_between_the_farthest_points_opens() {
    let (mut world, mut system) = (grounded().0, Particles::default());
    let [a, b] = [-1e18, 1e18].map(|x| system.add_point(Point::at([x, 1.0])).unwrap());
    system.add_link(a, b, Link::rigid()).unwrap();
    world.add_particles(system);
    assert_eq!(jostle2d::loader().check_cache(&world.to_bytes()), Ok(()));
}

#[test]
fn a_pulley_too_long_to_be_read_back_is_refused() {
    let mut world = grounded().0;
    let [a, b] = [0.0, 2.0].map(|x| world.add(ball(x, 1.0)));
    let error = world.add_constraint(Pulley::new([0.0, 1e18], [2.0, 1e18]).between(a, b)).unwrap_err();
    assert!(error.to_string().starts_with("length"), "{error}");
}

/// Shapes share their geometry in a file, but each has its own pieces in memory.
#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    let (mut world, disc) = (grounded().0, Geometry::regular_polygon(1000, 100.0).unwrap());
    world.add((0..500).fold(Body::fixed(), |body, _| body.shape(Shape::new(disc.clone()))));
    let mut bytes = world.to_bytes();
    assert_eq!(jostle2d::loader().check_cache(&bytes), Ok(()));
    bytes.truncate(description_in(&bytes).end);
    bytes.extend(0u64.to_le_bytes());
    mend_checksum(&mut bytes);
    assert!(jostle2d::loader().load(&bytes).unwrap_err().to_string().contains("more pieces"));
}

#[derive(Clone, Debug, PartialEq)]
struct Upright {
    angle: Real,
}

persist!(Upright { angle });

impl Constraint for Upright {
    const NAME: &'static str = "upright";

    fn equations(&self, _: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        [Equation::new("angle", Measure::Angle { ratio: 0.0, zero: 0.0 }, Goal::Hold(self.angle))]
    }
}

#[test]
fn a_loader_must_be_told_of_the_solver_and_of_ones_own_constraints() {
    let mut world = World::builder(Soft::default().with_substeps(7).unwrap()).build().unwrap();
    let body = world.add(unit_box(0.0, 0.0));
    let id = world.add_constraint(Upright { angle: 0.3 }.to_world(body)).unwrap();
    let bytes = world.to_bytes();
    assert!(Loader::new().load(&bytes).unwrap_err().to_string().contains("solver"));
    assert!(jostle2d::loader().load(&bytes).unwrap_err().to_string().contains("constraint"));
    let opened = jostle2d::loader().constraint::<Upright>().load(&bytes).unwrap();
    assert_eq!(opened.constraint(id).unwrap().get(), Some(&Upright { angle: 0.3 }));
    assert_eq!(opened.solver::<Soft>().unwrap().substeps(), 7);
}

#[test]
fn a_restore_brings_back_unread_events_and_keeps_the_executor() {
    fn is_shared<T: Clone + Send + Sync>(_: &T) {}
    let (mut world, _) = grounded();
    world.add(unit_box(0.0, 0.5));
    world.step();
    let snapshot: Snapshot = world.snapshot();
    is_shared(&world);
    is_shared(&snapshot);
    world.set_executor(Executor::with_threads(2).unwrap());
    let abandoned = world.add(ball(5.0, 5.0));
    world.run(5);
    world.restore(&snapshot);
    assert_eq!((kinds(world.events()), world.executor().threads(), snapshot.steps()), (vec!["begin"], 2, 1));
    assert!(world.body(abandoned).is_none());
    assert_eq!(world.add(ball(9.0, 9.0)), abandoned);
}
