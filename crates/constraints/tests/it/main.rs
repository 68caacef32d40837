//! Constraints in a world, on each solver. The mechanics of each kind are cases of the solver suite.

mod bad_values;
mod edits;
mod equations;
mod readings;
mod springs;
mod swapping;

use jostle2d::BodyRef;
use jostle2d::prelude::{Body, BodyId, Shape, World};
use jostle2d::solvers::{Soft, Spook};

/// In m/s².
const G: f32 = 9.82;

const ORIGIN: [f32; 2] = [0.0; 2];

/// An empty world for each solver. A failed test's output ends with the name of the one that it was on.
fn worlds() -> impl Iterator<Item = World> {
    let builders = [World::builder(Soft::default()), World::builder(Spook::default())];
    builders.into_iter().map(|builder| builder.build().unwrap()).inspect(|world| println!("{}", world.solver_name()))
}

/// As [`worlds`], with no gravity and no sleep.
fn spaces() -> impl Iterator<Item = World> {
    worlds().map(|mut world| {
        world.set_gravity(ORIGIN).unwrap();
        world.set_allow_sleep(false);
        world
    })
}

/// One metre across, with a mass of 8 kg and an inertia of 1 kg·m².
fn disc(position: [f32; 2]) -> Body {
    Body::dynamic().position(position).mass(8.0).shape(Shape::circle(0.5))
}

/// A body, some steps from now.
fn after(world: &mut World, steps: u32, body: BodyId) -> BodyRef<'_> {
    (0..steps).for_each(|_| world.step());
    world.body(body).unwrap()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected} ± {tolerance}");
}
