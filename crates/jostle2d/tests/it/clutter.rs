//! A world full of every kind of shape, and random edits of it.

use fastrand::Rng;
use jostle2d::prelude::*;

use crate::support::{Shorthands, between, solid_shapes};

pub(crate) fn place(random: &mut Rng) -> Vector {
    Vector::new(between(random, -5.0, 5.0), between(random, -5.0, 5.0))
}

fn filter(random: &mut Rng) -> Filter {
    Filter::new(random.u32(1..4), random.u32(1..4)).with_team(random.i32(-1..=1) * random.i32(0..2))
}

fn body(random: &mut Rng) -> Body {
    let body_type = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic][random.usize(..4)];
    let kinds = if body_type == BodyType::Dynamic { 7 } else { 11 };
    let shape = |random: &mut Rng| {
        let shape = match random.usize(..kinds) {
            kind @ ..6 => solid_shapes(between(random, 0.5, 2.0))[kind].clone(),
            6 => Shape::polygon([[-1.0, -1.0], [1.0, -1.0], [0.2, 0.0], [1.0, 1.0], [-1.0, 1.0]], &[]),
            7 => Shape::grid(6, 6, [0.5, 0.5], |_, _| random.u8(..8) > 0),
            8 => Shape::heightfield([0.0, 0.4, 0.1], 0.7),
            9 => Shape::chain([[0.0, 0.0], [1.0, 0.5], [2.0, 0.0]]),
            _ => Shape::line(2.0),
        };
        let shape = shape.position(place(random) * 0.1).angle(random.f32()).filter(filter(random));
        shape.sensor(random.u8(..5) == 0).responds(random.u8(..8) > 0)
    };
    let body = Body::new(body_type).position(place(random)).angle(between(random, -3.0, 3.0));
    (0..random.usize(1..3))
        .fold(body.velocity(place(random) * 0.3).linear_damping(3.0), |body, _| body.shape(shape(random)))
}

pub(crate) fn cluttered(random: &mut Rng) -> World {
    let mut world = crate::support::weightless();
    for _ in 0..25 {
        world.add(body(random));
    }
    world
}

pub(crate) fn edit(world: &mut World, random: &mut Rng) {
    let id = world.bodies().nth(random.usize(..world.body_count())).unwrap().id();
    match random.u8(..10) {
        0 | 1 => world.edit(id).set_position_and_angle(place(random), random.f32()).unwrap(),
        2 => world.edit(id).set_enabled(random.u8(..3) > 0),
        3 => world.edit_shape(id).set_filter(filter(random)),
        4 => {
            let body_type = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][random.usize(..3)];
            let refused = world.edit(id).set_body_type(body_type).is_err();
            assert!(!refused || body_type == BodyType::Dynamic);
        }
        5 => world.edit_shape(id).set_sensor(random.bool()),
        6 => world.edit_shape(id).set_responds(random.bool()),
        7 => {
            let is_grid = matches!(world.get(id).shapes().next().unwrap().geometry().form(), Form::Grid(_));
            assert_eq!(world.edit_shape(id).set_cell(random.u32(..6), random.u32(..6), random.bool()).is_ok(), is_grid);
        }
        8 => world.edit_shape(id).set_offset(Pose::new(place(random) * 0.1, random.f32())).unwrap(),
        _ => {
            world.remove_body(id);
            world.add(body(random));
        }
    }
}
