//! What each layer says of bad input, kept as snapshots so that a change of wording is seen in review.

use jostle2d::collision::CollisionWorld;
use jostle2d::dynamics::{Equation, Goal, Measure, Persist};
use jostle2d::gameplay::Group;
use jostle2d::prelude::*;
use jostle2d::solvers::{Soft, Spook};

use crate::support::{Shorthands, ball, weightless};

/// Takes a snapshot of each call beside its error.
macro_rules! assert_messages {
    ($($call:expr),+ $(,)?) => {
        let lines = [$((stringify!($call), $call.map(drop).unwrap_err())),+].map(|(call, error)| {
            format!("{}\n    {error}\n", call.split_whitespace().collect::<Vec<_>>().join(" "))
        });
        insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(lines.concat()) });
    };
}

#[test]
fn of_base_math_and_parallel() {
    assert_messages![u32::load(&mut &[1][..]), Pose::new([Real::NAN, 0.0], 0.0).checked(), Executor::with_threads(0)];
}

#[test]
fn of_geometry() {
    assert_messages![
        Geometry::circle(0.0),
        Geometry::rectangle(1.0, Real::INFINITY),
        Geometry::convex([[0.0, 0.0], [2.0, 0.0], [1.0, 0.5], [1.0, 2.0]]),
        Geometry::polygon([[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 3.0]], &[]),
        Geometry::chain([[0.0, 0.0]]),
        Geometry::heightfield([1.0], 1.0),
        Geometry::plane().cast_ray(Pose::IDENTITY, Ray::new([0.0, 1.0], [0.0, 0.0])),
    ];
}

#[test]
fn of_collision() {
    let mut world = CollisionWorld::new();
    let [kept, removed] = [(); 2].map(|()| world.add(&Geometry::plane(), Pose::IDENTITY).unwrap());
    world.remove(removed);
    assert_messages![
        CollisionWorld::with_units_per_meter(0.0),
        world.set_sensor(removed, true),
        world.set_collision_between(kept, kept, false),
    ];
}

#[test]
fn of_dynamics_and_the_solvers() {
    let angle = Measure::Angle { ratio: 1.0, zero: 0.0 };
    assert_messages![
        Softness::from_frequency(-1.0, 1.0).check(),
        ContactMaterial::new().friction(-1.0).check(),
        Equation::new("limits", angle, Goal::Range(1.0, 0.0)).check(),
        Soft::default().with_substeps(0),
        Spook::default().with_iterations(0),
    ];
}

#[test]
fn of_constraints() {
    let mut world = weightless();
    let body = world.add(ball(0.0, 0.0));
    assert_messages![
        world.add_constraint(Lock::new().between(body, body)),
        world.add_constraint(Prismatic::at([0.0, 0.0], [0.0, 0.0]).to_world(body)),
        world.add_constraint(Distance::at([0.0, 1.0], [0.0, 0.0]).rope(-1.0).to_world(body)),
        world.add_constraint(Revolute::at([0.0, 0.0]).motor(Motor::speed(1.0, -1.0)).to_world(body)),
    ];
}

#[test]
fn of_the_world() {
    let mut world = weightless();
    let removed = world.add(ball(0.0, 0.0));
    world.remove_body(removed);
    assert_messages![
        jostle2d::world().dt(0.0).build(),
        world.add_body(Body::dynamic()),
        world.add_body(ball(0.0, 0.0).shape(Shape::plane())),
        world.body_mut(removed),
        jostle2d::loader().load(b"GIF89a"),
        jostle2d::Loader::new().load(&world.to_bytes()),
    ];
}

#[test]
fn of_particles_and_gameplay() {
    let mut world = weightless();
    assert_messages![
        Particles::default().add_point(jostle2d::particles::Point::at([Real::NAN, 0.0])),
        Group::new().scale(&mut world, 0.0, [0.0, 0.0]),
    ];
}
