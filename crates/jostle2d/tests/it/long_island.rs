//! An island too large for the cache, which a lone thread solves as a wave and several threads turn by turn.

use jostle2d::prelude::*;

use crate::support::{Shorthands, assert_near, unit_box};

/// In bricks. Three courses of them fill forty groups.
const LENGTH: usize = 10_000;

/// The bricks are of 1 kg, and the middle course straddles the other two. They are listed by column, from the ground up.
fn wall() -> (World, Vec<[BodyId; 3]>) {
    let mut world = jostle2d::world().gravity([0.0, -10.0]).allow_sleep(false).build().unwrap();
    world.add(Body::fixed().shape(Shape::plane()));
    let column = |index| {
        let x = 1.125 * (index as Real - 0.5 * LENGTH as Real);
        [(x, 0.5), (x + 0.5625, 1.5), (x, 2.5)].map(|(x, y)| world.add(unit_box(x, y).mass(1.0)))
    };
    let bricks = (0..LENGTH).map(column).collect();
    (world, bricks)
}

#[test]
fn the_ground_bears_the_weight_all_along_a_wall() {
    let (mut world, bricks) = wall();
    world.run(30);
    assert!(world.stats().solver.groups >= 40);
    for &[bottom, _, top] in &bricks[20..LENGTH - 20] {
        assert_near(world.get(top).position().y, 2.5, 0.005);
        let forces = world.get(bottom).contacts().into_iter().map(|contact| contact.impulse * 60.0);
        assert_near(forces.fold(0.0, Real::max), 30.0, 0.3);
    }
}

#[test]
fn a_shaken_wall_is_the_same_on_one_thread_and_on_two() {
    let (mut world, bricks) = wall();
    for (index, &[.., top]) in bricks.iter().enumerate() {
        world.body_mut(top).unwrap().set_velocity([(index % 7) as Real - 3.0, -((index % 5) as Real)]).unwrap();
    }
    world.run(2);
    let (start, mut shared) = (world.snapshot(), world.clone());
    shared.set_executor(Executor::with_threads(2).unwrap());
    let play = |world: &mut World| {
        world.run(3);
        // Rods of every reach, so that some strips wait on far ones and two strips' boundaries pull on one brick.
        for (from, to) in [(4100, 4900), (4900, 5600), (4900, 7300), (9000, 9700), (100, 8000)] {
            let [a, b] = [from, to].map(|column| bricks[column][2]);
            let rod = Distance::at(world.get(a).position(), world.get(b).position());
            world.add_constraint(rod.between(a, b)).unwrap();
            world.run(1);
        }
        // Two gaps, so that ids and lanes fall empty.
        bricks[6000..6010].iter().chain(&bricks[6900..6910]).flatten().for_each(|&brick| {
            world.remove_body(brick);
        });
        world.run(3);
        world.state_hash()
    };
    let expected = play(&mut shared);
    assert_eq!(jostle2d::loader().check_cache(&shared.to_bytes()), Ok(()));
    assert_eq!(play(&mut world), expected);
    world.restore(&start);
    world.run(1);
    let mut loaded = jostle2d::loader().load(&world.to_bytes()).unwrap();
    assert_eq!(play(&mut loaded), play(&mut world));
}
