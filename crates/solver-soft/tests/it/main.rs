//! The soft solver in a world: the suite, and what it does beyond that.

mod gliding;
mod linkages;
mod stacks;

use jostle2d_base::BodyId;
use jostle2d_math::Vector;
use jostle2d_solver_soft::Soft;
use jostle2d_world::World;

/// Sleep is off, so that it cannot hide creep or jitter.
fn world() -> World {
    World::builder(Soft::default()).allow_sleep(false).build().unwrap()
}

/// Where a body is after each of the next steps.
fn path(world: &mut World, body: BodyId, steps: u32) -> Vec<Vector> {
    let next = |_| {
        world.step();
        world.body(body).unwrap().position()
    };
    (0..steps).map(next).collect()
}

#[test]
fn passes_the_suite() {
    jostle2d_testkit::suite::run(Soft::default()).assert_passed();
}

#[test]
fn passes_the_suite_with_more_substeps() {
    jostle2d_testkit::suite::run(Soft::default().with_substeps(8).unwrap()).assert_passed();
}
