//! Iterations, the tolerance and island splitting.

use jostle2d_dynamics::Persist;
use jostle2d_solver_spook::Spook;
use jostle2d_world::{Body, Shape, World};

/// Stacks of boxes of these heights, apart from each other, after one step.
fn stacks(solver: Spook, heights: &[u8]) -> World {
    let mut world = World::builder(solver).allow_sleep(false).build().unwrap();
    world.add_body(Body::fixed().shape(Shape::plane())).unwrap();
    for (x, &height) in (0u8..).step_by(5).zip(heights) {
        for level in 0..height {
            let place = [f32::from(x), f32::from(level) + 0.5];
            world.add_body(Body::dynamic().position(place).shape(Shape::rectangle(1.0, 1.0))).unwrap();
        }
    }
    world.step();
    world
}

fn fastest(world: &World) -> f32 {
    world.bodies().map(|body| body.velocity().norm()).fold(0.0, f32::max)
}

#[test]
fn with_no_tolerance_every_iteration_runs_and_more_are_more_exact() {
    let [few, many] = [3, 3000].map(|count| {
        let world = stacks(Spook::default().with_iterations(count).unwrap().with_tolerance(0.0).unwrap(), &[4]);
        assert_eq!(world.stats().solver.iterations, count);
        fastest(&world)
    });
    assert!(few > 0.01 && many < 1e-4, "{few} and {many} m/s");
}

#[test]
fn a_looser_tolerance_stops_sooner() {
    let [loose, tight] = [1e-2, 1e-5].map(|tolerance| {
        let solver = Spook::default().with_iterations(1000).unwrap().with_tolerance(tolerance).unwrap();
        stacks(solver, &[3]).stats().solver.iterations
    });
    assert!(1 < loose && loose < tight && tight < 1000, "{loose} and {tight}");
}

#[test]
fn a_split_island_stops_without_waiting_for_the_others() {
    let solver = Spook::default().with_tolerance(1e-2).unwrap();
    let first_box = |world: &World| world.bodies().nth(1).unwrap().velocity();
    let alone = stacks(solver.clone(), &[1]);
    let [split, whole] = [true, false].map(|splits| stacks(solver.clone().with_island_splitting(splits), &[1, 6]));
    assert_eq!([split.stats().solver.groups, whole.stats().solver.groups], [2, 1]);
    assert_eq!(first_box(&split), first_box(&alone));
    assert_ne!(first_box(&whole), first_box(&alone));
}

#[test]
fn a_tower_of_ten_stands() {
    let mut world = stacks(Spook::default(), &[10]);
    (0..600).for_each(|_| world.step());
    let top = world.bodies().last().unwrap().position();
    assert!(top.x.abs() < 0.05 && (top.y - 9.5).abs() < 0.05, "{top}");
}

#[test]
fn options_are_saved() {
    let solver = Spook::default().with_iterations(7).unwrap().with_tolerance(0.5).unwrap().with_island_splitting(false);
    let mut bytes = Vec::new();
    solver.save(&mut bytes);
    let loaded = Spook::load(&mut &bytes[..]).unwrap();
    assert_eq!((loaded.iterations(), loaded.tolerance(), loaded.splits_islands()), (7, 0.5, false));
    assert!(Spook::load(&mut &bytes[1..]).is_err());
}

#[test]
fn bad_options_are_refused_by_name() {
    for count in [0, 10_001] {
        assert!(Spook::default().with_iterations(count).unwrap_err().to_string().contains("iterations"));
    }
    for tolerance in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(Spook::default().with_tolerance(tolerance).unwrap_err().to_string().contains("tolerance"));
    }
}
