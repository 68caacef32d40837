//! Concave polygons, heightfields, one-sided chains and particles in a world, and shapes that change.

use std::f32::consts::FRAC_PI_2;

use jostle2d::prelude::*;

use crate::support::{
    Shorthands, assert_at, assert_near, ball, between, grounded, kinds, open_air, solid_shapes, unit_box,
};

const CUP: [[Real; 2]; 8] =
    [[-2.0, -0.5], [2.0, -0.5], [2.0, 3.0], [1.5, 3.0], [1.5, 0.0], [-1.5, 0.0], [-1.5, 3.0], [-2.0, 3.0]];

/// Every shape that can move, about 0.6 m across.
fn movers() -> impl Iterator<Item = Shape> {
    let arch = [[-0.3, -0.2], [0.0, 0.0], [0.3, -0.2], [0.3, 0.2], [-0.3, 0.2]];
    solid_shapes(0.6).into_iter().chain([
        Shape::polygon(arch, &[]),
        Shape::trapezoid(0.6, 0.3, 0.4),
        Shape::rounded_rectangle(0.6, 0.4, 0.1),
        Shape::line(0.6),
        Shape::particle(),
    ])
}

/// From x = -10 to 10.
fn level_field() -> Shape {
    Shape::heightfield([0.0; 41], 0.5).position([-10.0, 0.0])
}

fn level_points() -> impl Iterator<Item = [Real; 2]> {
    (-20..=20).map(|i| [0.5 * i as Real, 0.0])
}

fn on(ground: Shape) -> (World, BodyId) {
    let mut world = open_air();
    let ground = world.add(Body::fixed().shape(ground));
    (world, ground)
}

fn bottom(world: &World, body: BodyId) -> Real {
    world.get(body).shapes().next().unwrap().aabb().min.y
}

fn contact_changes(events: &[Event]) -> Vec<&'static str> {
    kinds(events).into_iter().filter(|kind| ["begin", "end"].contains(kind)).collect()
}

#[test]
fn every_moving_shape_lands_on_every_ground() {
    let grounds = [
        level_field(),
        Shape::one_sided_chain(level_points()),
        Shape::closed_one_sided_chain([[-9.0, 0.0], [9.0, 0.0], [0.0, 9.0]]),
        Shape::polygon(CUP, &[]),
        Shape::trapezoid(30.0, 20.0, 2.0).position([0.0, -1.0]),
        Shape::rounded_rectangle(20.0, 2.0, 0.5).position([0.0, -1.0]),
    ];
    for ground in grounds {
        for (mover, speed) in movers().flat_map(|mover| [(mover.clone(), 0.0), (mover, 150.0)]) {
            let (mut world, _) = on(ground.clone());
            // A corner that lands at such speed would send its body cartwheeling off the end.
            let locks = if speed > 0.0 { Locks::ROTATION } else { Locks::empty() };
            let body = Body::dynamic().mass(1.0).locks(locks).position([0.0, 2.0]).velocity([0.0, -speed]);
            let body = world.add(body.shape(mover.clone()));
            world.run(120);
            assert!(
                bottom(&world, body).abs() < 0.01,
                "{} for {mover:?} at {speed} on {ground:?}",
                bottom(&world, body)
            );
        }
    }
}

#[test]
fn a_concave_body_holds_a_ball_and_is_one_shape_for_events() {
    let (mut world, _) = grounded();
    let cup = world.add(Body::dynamic().position([0.0, 0.5]).shape(Shape::polygon(CUP, &[])));
    let ball = world.add(ball(0.0, 4.0));
    assert_eq!(contact_changes(&world.run(120)), ["begin"; 2]);
    assert_near(world.get(cup).mass(), 5.0, 1e-5);
    assert_at(world.get(cup).position(), [0.0, 0.5], 0.01);
    assert_at(world.get(ball).position(), [0.0, 1.0], 0.01);
}

#[test]
fn a_particle_needs_a_mass_and_does_not_turn() {
    let (mut world, _) = grounded();
    assert!(world.add_body(Body::dynamic().shape(Shape::particle())).unwrap_err().to_string().contains("mass"));
    let dot = world.add(Body::dynamic().mass(1.0).position([0.0, 0.1]).velocity([3.0, 0.0]).shape(Shape::particle()));
    world.run(120);
    assert_eq!(world.get(dot).angle(), 0.0);
    assert_at(world.get(dot).position(), [1.5, 0.0], 0.05);
}

#[test]
fn a_box_glides_over_the_joins() {
    for ground in [level_field(), Shape::one_sided_chain(level_points())] {
        let (mut world, _) = on(ground.friction(0.0));
        let slider = world.add(unit_box(-9.0, 0.5).velocity([5.0, 0.0]));
        assert_eq!(contact_changes(&world.run(200)), ["begin"]);
        assert_at(world.get(slider).velocity(), [5.0, 0.0], 0.01);
    }
}

#[test]
fn whatever_is_buried_in_hills_comes_up() {
    let random = &mut fastrand::Rng::with_seed(5);
    for mover in movers().flat_map(|mover| std::iter::repeat_n(mover, 6)) {
        let heights: Vec<_> = (0..81).map(|_| between(random, 0.0, 0.6)).collect();
        let (mut world, _) = on(Shape::heightfield(heights.clone(), 0.5));
        let start = [between(random, 18.0, 22.0), between(random, -2.0, 0.3)];
        let body =
            world.add(Body::dynamic().mass(1.0).position(start).angle(between(random, 0.0, 6.0)).shape(mover.clone()));
        world.run(240);
        let place = world.get(body).position();
        let (cell, share) = ((place.x / 0.5) as usize, (place.x / 0.5).fract());
        let surface = heights[cell] + share * (heights[cell + 1] - heights[cell]);
        assert!(place.y > surface - 0.01, "{mover:?} from {start:?} is at {place:?}, under {surface}");
    }
}

#[test]
fn things_fall_off_the_ends_of_a_heightfield() {
    for mover in movers() {
        let (mut world, _) = on(level_field().friction(0.0));
        let body = world.add(Body::dynamic().mass(1.0).position([9.0, 0.4]).velocity([1.5, 0.0]).shape(mover));
        world.run(150);
        assert!(world.get(body).position().y < -5.0 && world.get(body).position().x > 10.0);
    }
}

#[test]
fn a_one_sided_chain_lets_things_through_from_behind() {
    for (mover, speed) in movers().flat_map(|mover| [(mover.clone(), 8.0), (mover, 25.0)]) {
        let (mut world, _) = on(Shape::one_sided_chain(level_points()));
        let body = Body::dynamic().mass(1.0).locks(Locks::ROTATION).position([0.2, -1.0]).velocity([0.0, speed]);
        let body = world.add(body.shape(mover));
        world.run(30);
        assert_near(world.get(body).velocity().y, speed - 5.0, 0.01);
        world.run(330);
        assert_near(bottom(&world, body), 0.0, 0.01);
    }
}

#[test]
fn new_heights_wake_and_move_what_lies_there_without_ending_its_contact() {
    let (mut world, ground) = on(level_field());
    let resting = world.add(unit_box(0.2, 0.5));
    world.run(60);
    assert!(world.get(resting).is_asleep());
    world.edit_shape(ground).set_heights(16, &[2.0; 9]).unwrap();
    assert!(!world.get(resting).is_asleep());
    assert!(contact_changes(&world.run(10)).is_empty());
    world.run(170);
    assert_at(world.get(resting).position(), [0.2, 2.5], 0.02);
    world.edit_shape(ground).set_heights(0, &[-1.0; 41]).unwrap();
    assert_eq!(contact_changes(&world.run(120)), ["end", "begin"]);
    assert_at(world.get(resting).position(), [0.2, -0.5], 0.02);
}

#[test]
fn bad_heights_change_nothing() {
    let (mut world, ground) = on(level_field());
    let (plain, before) = (world.add(unit_box(0.0, 0.5)), world.edit_shape(ground).get().geometry().clone());
    for (first, heights) in [(40, [1.0; 2]), (usize::MAX, [1.0; 2]), (0, [1.0, Real::NAN])] {
        assert!(world.edit_shape(ground).set_heights(first, &heights).is_err());
    }
    assert_eq!(world.edit_shape(ground).get().geometry(), &before);
    assert!(world.edit_shape(plain).set_heights(0, &[1.0]).unwrap_err().to_string().contains("must be a heightfield"));
    assert!(world.add_body(Body::dynamic().mass(1.0).shape(level_field())).is_err());
}

#[test]
fn a_scaled_shape_keeps_its_contact_and_gains_mass() {
    let (mut world, _) = grounded();
    let grown = world.add(unit_box(0.0, 0.5));
    world.run(60);
    world.edit_shape(grown).scale([3.0, 1.1]).unwrap();
    assert!(contact_changes(&world.run(60)).is_empty());
    assert_near(world.get(grown).mass(), 3.3, 1e-5);
    assert_at(world.get(grown).position(), [0.0, 0.55], 0.005);
}

#[test]
fn a_body_is_scaled_whole_or_not_at_all() {
    let mut world = open_air();
    let wedge = Shape::convex([[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]]).position([1.0, 2.0]);
    for (angle, factors) in [(0.0, [2.0, 3.0]), (FRAC_PI_2, [2.0, -3.0]), (0.4, [2.0, 2.0]), (0.4, [-2.0, 2.0])] {
        let body = world.add(Body::dynamic().shape(wedge.clone().angle(angle)));
        let before = world.edit_shape(body).get().aabb();
        world.edit(body).scale(factors).unwrap();
        let expected = Aabb::new(
            before.min.component_mul(&Vector::from(factors)),
            before.max.component_mul(&Vector::from(factors)),
        );
        assert_at(world.edit_shape(body).get().aabb().min, expected.min, 1e-5);
        assert_at(world.edit_shape(body).get().aabb().max, expected.max, 1e-5);
        assert_at(world.get(body).position(), [0.0, 0.0], 1e-5);
        assert_near(world.get(body).mass(), (factors[0] * factors[1]).abs(), 1e-5);
    }
    for awkward in [Shape::circle(1.0), wedge.clone().angle(0.4)] {
        let body = world.add(Body::dynamic().shape(wedge.clone()).shape(awkward));
        let before = world.edit_shape(body).get().aabb();
        assert!(world.edit(body).scale([2.0, 3.0]).unwrap_err().to_string().contains("the same along x and y"));
        assert_eq!(world.edit_shape(body).get().aabb(), before);
    }
}
