//! Bodies of every shape, and ground of every kind.

use jostle2d::Result;
use jostle2d::prelude::*;

use crate::dice::Dice;

const TRIANGLE: [[Real; 2]; 3] = [[-0.35, -0.2], [0.35, -0.2], [0.0, 0.35]];
const ELBOW: [[Real; 2]; 6] = [[-0.3, -0.3], [0.3, -0.3], [0.3, 0.0], [0.0, 0.0], [0.0, 0.3], [-0.3, 0.3]];

/// An arc and a curve, whose flattening needs trigonometry and roots.
const DROP: &str = "M-0.3 0 A0.3 0.25 20 0 1 0.3 0 Q0.25 0.3 0 0.4 C-0.1 0.3 -0.3 0.2 -0.3 0 Z";

/// Every shape that a moving body can have, each about 0.7 m across.
pub(super) fn movable_shapes() -> Vec<Shape> {
    let square = |half: Real| vec![[-half, -half], [half, -half], [half, half], [-half, half]];
    vec![
        Shape::circle(0.35),
        Shape::rectangle(0.7, 0.45),
        Shape::rounded_rectangle(0.7, 0.5, 0.1),
        Shape::capsule(0.4, 0.17),
        Shape::trapezoid(0.7, 0.3, 0.5),
        Shape::regular_polygon(7, 0.35),
        Shape::convex(TRIANGLE),
        Shape::rounded_convex(TRIANGLE, 0.05),
        Shape::polygon(ELBOW, &[]),
        Shape::polygon(square(0.3), &[square(0.15)]),
        Shape::svg_path(DROP, 0.03),
        Shape::line(0.7),
        Shape::particle(),
    ]
}

/// A tumbling body with one of these shapes, and now and then a rarer surface or a second shape.
pub(super) fn jumbled(shapes: &[Shape], place: impl Into<Vector>, dice: &mut Dice) -> Body {
    let shape = shapes[dice.below(shapes.len())].clone().friction(dice.between(0.0, 0.8));
    let shape = match dice.below(16) {
        0 => shape.restitution(0.9),
        1 => shape.restitution(0.3),
        2 => shape.rolling_resistance(0.1),
        3 => shape.static_friction(1.0),
        4 => shape.material("soft"),
        _ => shape,
    };
    let body = Body::dynamic()
        .mass(dice.between(0.2, 2.0))
        .position(place)
        .angle(dice.between(-3.0, 3.0))
        .velocity(dice.vector(2.0))
        .angular_velocity(dice.between(-4.0, 4.0))
        .shape(shape);
    match dice.below(32) {
        0 => body.shape(Shape::circle(0.15).position([0.2, 0.2])),
        1 => body.shape(Shape::circle(0.5).sensor(true)),
        2 => body.linear_damping(0.7).angular_damping(1.3),
        3 => body.locks(Locks::ROTATION),
        _ => body,
    }
}

/// Uneven ground from x = -40 to 40, no higher than y = 0, with a wall at each end and a plane under it all.
pub(super) fn add_terrain(world: &mut World, dice: &mut Dice) -> Result<()> {
    let mut bumps = |from: Real| -> Vec<_> { (0..=10).map(|x| [from + x as Real, dice.between(-0.6, 0.0)]).collect() };
    let (two_sided, one_sided) = (bumps(-40.0), bumps(-30.0));
    let heights: Vec<_> = (0..=40).map(|_| dice.between(-0.8, 0.0)).collect();
    let ground = [
        Shape::plane().position([0.0, -2.0]).angle(0.01),
        Shape::chain([[-40.0, 40.0], [-40.0, -3.0], [40.0, -3.0], [40.0, 40.0]]),
        Shape::chain(two_sided),
        Shape::one_sided_chain(one_sided),
        Shape::heightfield(heights, 0.5).position([-20.0, 0.0]),
        Shape::grid(30, 3, [0.5, 0.5], |_, row| row == 0 || dice.one_in(2)).position([0.0, -1.5]),
        Shape::rectangle(8.0, 0.4).position([19.0, -0.2]).surface_velocity(2.0),
        Shape::rectangle(6.0, 0.2).position([26.0, -0.1]).one_way([0.0, 1.0]),
        Shape::closed_chain([[30.0, -1.0], [34.0, -1.0], [32.0, 0.0]]),
        Shape::closed_one_sided_chain([[35.0, -1.0], [37.0, 0.0], [39.0, -1.0]]),
    ];
    ground.into_iter().try_for_each(|shape| world.add_body(Body::fixed().shape(shape)).map(drop))
}
