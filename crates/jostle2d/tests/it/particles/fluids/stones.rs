//! Slow bodies in still water: those that barely sink or float, and heaps.

use std::f32::consts::PI;

use jostle2d::particles::{Emitter, Fluid};
use jostle2d::prelude::*;

use super::{WATER, middle, places, pour, tank, water};
use crate::support::{GRAVITY, Shorthands, assert_near, open_air};

/// Open at the top, with the middle of its bottom at the origin.
fn hull(body: Body, [width, height]: [Real; 2], thickness: Real, density: Real) -> Body {
    let side = |x: Real| Shape::rectangle(thickness, height).position([x * (width - thickness), 0.5 * height]);
    let bottom = Shape::rectangle(width, thickness).position([0.0, 0.5 * thickness]);
    [bottom, side(-0.5), side(0.5)].into_iter().fold(body, |body, shape| body.shape(shape.density(density)))
}

/// Balls and boxes in turn, over a pool of 20 by 15 spacings. Their size is in spacings too.
fn shower(world: &mut World, spacing: Real, size: Real, count: usize, density: Real) -> Vec<BodyId> {
    world.add(Body::fixed().shape(tank(20.0 * spacing, 90.0 * spacing)));
    pour(world, water(spacing), [0.0; 2], [20.0 * spacing, 15.0 * spacing]);
    let (pitch, width) = (size + 0.8, size * spacing);
    let columns = (19.0 / pitch) as usize;
    let stone = |index: usize| {
        let [column, row] = [index % columns, index / columns].map(|count| count as Real);
        let shape = [Shape::circle(0.5 * width), Shape::rectangle(width, 0.8 * width)][index % 2].clone();
        let place = Vector::new(1.0 + 0.5 * size + pitch * column + 0.1 * row, 18.0 + pitch * row) * spacing;
        world.add(Body::dynamic().position(place).shape(shape.density(density * WATER)))
    };
    (0..count).map(stone).collect()
}

fn mean_speed(world: &World, bodies: &[BodyId]) -> Real {
    bodies.iter().map(|&id| world.get(id).velocity().norm()).sum::<Real>() / bodies.len() as Real
}

#[test]
fn a_heap_of_stones_packs_and_rests_under_water() {
    for (spacing, size, count, density) in
        [(0.1, 0.6, 48, 2.5), (0.1, 1.2, 27, 1.1), (0.01, 2.0, 18, 1.4), (1.0, 2.0, 18, 2.5), (0.1, 4.0, 6, 2.5)]
    {
        let mut world = open_air();
        let stones = shower(&mut world, spacing, size, count, density);
        world.run((3800.0 * spacing.sqrt()) as usize);
        assert!(mean_speed(&world, &stones) < 0.005 * spacing.sqrt(), "{size} of {spacing} m");
        // None hangs on the points.
        assert!(stones.iter().all(|&id| !world.get(id).contacts().is_empty()), "{size} of {spacing} m");
    }
}

#[test]
fn a_crowd_of_any_density_comes_to_rest_afloat() {
    for (size, count, density) in [(0.6, 48, 0.8), (0.8, 36, 0.95), (2.0, 18, 0.5), (4.0, 5, 0.5)] {
        let mut world = open_air();
        let crowd = shower(&mut world, 0.1, size, count, density);
        world.run(1500);
        assert!(mean_speed(&world, &crowd) < 0.002, "{size} {density}");
        assert!(crowd.iter().all(|&id| world.get(id).position().y > 1.2), "{size} {density}");
    }
}

#[test]
fn a_flood_lifts_a_tight_stack_of_crates_whose_middle_is_dry() {
    for density in [0.5, 1.1] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(2.4, 9.0)));
        let shape = Shape::rectangle(0.2, 0.2).density(density * WATER);
        let place = |index: u8| Vector::new(4.0 + Real::from(index % 5), 0.5 + Real::from(index / 5)) * 0.2;
        let crates: Vec<_> =
            (0..25).map(|index| world.add(Body::dynamic().position(place(index)).shape(shape.clone()))).collect();
        pour(&mut world, water(0.1), [0.0; 2], [2.4, 2.0]);
        world.run(240);
        let height = crates.iter().map(|&id| world.get(id).position().y).sum::<Real>() / 25.0;
        assert!(if density < 1.0 { height > 1.5 } else { height < 0.51 }, "{density}: {height}");
    }
}

/// Sizes and heights are in spacings.
#[test]
fn a_body_that_barely_sinks_reaches_the_floor_and_one_that_barely_floats_the_surface() {
    let shallow = [(0.1, 0.5), (0.1, 1.0), (0.1, 2.0), (0.01, 5.0), (1.0, 5.0)].map(|case| (case, 15.0));
    for ((spacing, size), depth) in shallow.into_iter().chain([((0.1, 5.0), 30.0)]) {
        for (is_ball, density) in [(true, 0.98), (false, 0.98), (true, 1.02), (false, 1.02)] {
            let mut world = open_air();
            world.add(Body::fixed().shape(tank(20.0 * spacing, 90.0 * spacing)));
            let (width, half) = (size * spacing, if is_ball { 0.5 * size } else { 0.25 * size });
            let shape = if is_ball { Shape::circle(0.5 * width) } else { Shape::rectangle(2.0 * width, 0.5 * width) };
            let body = Body::dynamic().position([9.3 * spacing, if density < 1.0 { half } else { 8.0 } * spacing]);
            let body = world.add(body.shape(shape.density(density * WATER)));
            let pool = pour(&mut world, water(spacing), [0.0; 2], [20.0 * spacing, depth * spacing]);
            world.run((400.0 * depth * spacing.sqrt()) as usize);
            let area = size * size * if is_ball { 0.25 * PI } else { 1.0 };
            let (count, height) = (places(&world, pool).len() as Real, world.get(body).position().y / spacing);
            // Twice the height of the centroid of all that is under it.
            let level = 2.0 * (count * middle(&world, pool).y / spacing + area * height) / (count + area);
            let gap = if density < 1.0 { level - height - half } else { height - half };
            assert!(gap < if density < 1.0 { 1.0 } else { 0.05 }, "{size} of {spacing} m, {is_ball} {density}: {gap}");
        }
    }
}

#[test]
fn a_ball_stops_between_two_liquids_only_if_its_density_is_between_theirs() {
    // The share of it that is in the water, and the height of its centre over their interface, in radii.
    for (radius, share, rise) in [(0.05, 0.5, 0.0), (0.1, 0.25, 0.404), (0.2, 0.75, -0.404), (0.2, 1.25, 0.0)] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(2.0, 9.0)));
        let ball = Shape::circle(radius).density((0.8 + 0.2 * share) * WATER);
        let ball = world.add(Body::dynamic().position([0.93, 1.6]).shape(ball));
        pour(&mut world, water(0.1), [0.0; 2], [2.0, 1.0]);
        pour(&mut world, Fluid::new(0.05, 0.8 * WATER), [0.0, 1.0], [2.0, 2.0]);
        world.run(900);
        let interface = 1.0 + share * PI * radius * radius / 2.0;
        let (height, tolerance) = if share < 1.0 { (interface + rise * radius, 0.07) } else { (radius, 0.01) };
        assert_near(world.get(ball).position().y, height, tolerance);
    }
}

#[test]
fn a_steel_boat_of_any_size_floats_and_sinks_when_it_is_swamped() {
    for (width, is_swamped) in [(0.3, false), (1.6, false), (1.6, true)] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(3.0, 9.0)));
        let boat = Body::dynamic().position([1.5, if is_swamped { 0.4 } else { 1.5 }]);
        let boat = world.add(hull(boat, [width, 0.5 * width], 0.01 * width, 7.8 * WATER));
        pour(&mut world, water(0.1), [0.0; 2], [3.0, 1.5]);
        world.run(600);
        let displaced = world.get(boat).mass() / WATER;
        let afloat = 1.5 + displaced / 3.0 - displaced / width;
        assert_near(world.get(boat).position().y, if is_swamped { 0.0 } else { afloat }, 0.03);
    }
}

/// A hull that is upside down, with the middle of its rim at this place.
fn upturned(world: &mut World, [x, y]: [Real; 2], height: Real, density: Real) -> BodyId {
    let body = Body::dynamic().position([x, y + height]).angle(PI);
    world.add(hull(body, [2.0 * height, height], 0.1 * height, density * WATER))
}

#[test]
fn a_capsized_hull_comes_to_rest_afloat_or_on_the_floor() {
    for (height, density) in [(0.2, 0.3), (0.35, 0.3), (0.35, 2.5), (0.5, 8.0)] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(1.5, 9.0)));
        let boat = upturned(&mut world, [0.7, 1.42], height, density);
        pour(&mut world, water(0.1), [0.0; 2], [1.5, 1.4]);
        world.run(900);
        for _ in 0..60 {
            world.step();
            assert!(mean_speed(&world, &[boat]) < 0.03, "{height} m, {density}");
        }
        let rim = world.get(boat).position().y - height;
        assert!(if density < 1.0 { rim > 1.0 } else { rim < 0.01 && world.get(boat).is_asleep() }, "{height} m: {rim}");
    }
}

#[test]
fn a_spring_lifts_the_bell_that_stands_over_it() {
    let mut world = open_air();
    world.add(Body::fixed().shape(tank(2.4, 9.0)));
    let bell = upturned(&mut world, [1.2, 0.0], 0.6, 2.5);
    let pool = pour(&mut world, water(0.1), [0.0; 2], [2.4, 1.4]);
    world.run(120);
    let before = places(&world, pool).len();
    world.particles_mut(pool).unwrap().add_emitter(Emitter::new([1.2, 0.15], [0.0, 1.0], 0.2)).unwrap();
    world.run(300);
    let pose = world.get(bell).pose();
    let is_within = |place: Vector| place.x.abs() < 0.6 && (0.0..0.6).contains(&place.y);
    let within = places(&world, pool).iter().filter(|&&place| is_within(pose.to_local(place))).count();
    // It has room for 58 points.
    assert!(places(&world, pool).len() > before + 90 && within < 75, "{within}");
}

#[test]
fn a_submarine_is_buoyed_by_its_hollow_too() {
    for (density, height) in [(0.98, 1.35), (1.02, 0.0)] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(2.4, 9.0)));
        let lid = Shape::rectangle(1.2, 0.05).position([0.0, 0.575]);
        let boat = Body::dynamic().mass(density * WATER * 1.2 * 0.6).position([1.2, 0.7]).locks(Locks::ROTATION);
        let boat = world.add(hull(boat.shape(lid), [1.2, 0.6], 0.05, 1.0));
        for (low, high) in
            [([0.0, 0.0], [2.4, 0.7]), ([0.0, 0.7], [0.6, 1.3]), ([1.8, 0.7], [2.4, 1.3]), ([0.0, 1.3], [2.4, 2.0])]
        {
            pour(&mut world, water(0.1), low, high);
        }
        world.run(1200);
        assert_near(world.get(boat).position().y, height, 0.06);
    }
}

#[test]
fn a_free_piston_levels_the_two_arms_of_a_pipe() {
    for parts in [1, 2] {
        let mut world = open_air();
        let roof = Shape::chain([[1.0, 9.0], [1.0, 0.6], [3.0, 0.6], [3.0, 9.0]]);
        world.add(Body::fixed().shape(tank(4.0, 9.0)).shape(roof));
        let height = 0.58 / parts as Real;
        for part in 0..parts {
            let piston = Body::dynamic().position([1.7, 0.01 + height * (part as Real + 0.5)]);
            world.add(piston.shape(Shape::rectangle(0.6, height).density(WATER).friction(0.0)));
        }
        pour(&mut world, water(0.1), [0.0; 2], [4.0, 0.6]);
        pour(&mut world, water(0.1), [0.0, 0.6], [1.0, 2.0]);
        pour(&mut world, water(0.1), [3.0, 0.6], [4.0, 1.8]);
        world.run(1200);
        let mut counts = [0.0; 2];
        for place in world.particle_systems().flat_map(|(_, system)| system.positions()).filter(|place| place.y > 0.6) {
            counts[usize::from(place.x > 2.0)] += 1.0;
        }
        // Ten points make a spacing of head.
        assert_near(counts[0], counts[1], 6.0);
    }
}

#[test]
fn a_bucket_has_the_weight_of_its_water_and_of_the_stones_in_it() {
    const STIFFNESS: Real = 2e5;
    for (size, count) in [(0.05, 20), (0.15, 6), (0.3, 2)] {
        let mut world = jostle2d::world().gravity([0.0, -GRAVITY]).allow_sleep(false).build().unwrap();
        let bucket = Body::dynamic().mass(100.0).locks(Locks::ROTATION);
        let bucket = world.add(hull(bucket, [1.4, 1.6], 0.1, 1.0));
        let spring = LinearSpring::at([0.0, 3.0], [0.0, 0.0], STIFFNESS).damping(2e4);
        world.add_constraint(spring.to_world(bucket)).unwrap();
        let mut mass = 100.0;
        for index in 0..count {
            let place = [(index as Real + 0.5) * 1.1 / count as Real - 0.55, 1.3];
            let stone =
                world.add(Body::dynamic().position(place).shape(Shape::rectangle(size, size).density(5.0 * WATER)));
            mass += world.get(stone).mass();
        }
        pour(&mut world, water(0.1), [-0.6, 0.1], [0.6, 1.1]);
        world.run(600);
        let weighed = -world.get(bucket).position().y * STIFFNESS / GRAVITY;
        assert_near(weighed / (mass + 1.2 * WATER), 1.0, 0.01);
        for _ in 0..30 {
            world.step();
            assert_near(world.get(bucket).velocity().y, 0.0, 0.02);
        }
    }
}

#[test]
fn heavy_stones_neither_crush_water_through_a_thin_pail_nor_shake_it() {
    for (size, columns, count) in [(0.15, 5, 15), (0.2, 4, 8), (0.3, 3, 3)] {
        let mut world = open_air();
        let pail = world.add(hull(Body::dynamic().mass(20.0), [1.4, 4.0], 0.02, 1.0));
        world.add_constraint(LinearSpring::at([0.0, 6.0], [0.0, 4.0], 2e5).damping(2e4).to_world(pail)).unwrap();
        for index in 0..count {
            let [column, row] = [index % columns, index / columns].map(|count| count as Real);
            let place = [(column + 0.5) * 1.1 / columns as Real - 0.55 + 0.01 * row, 1.4 + row * (size + 0.04)];
            let shape = [Shape::circle(0.5 * size), Shape::rectangle(size, 0.8 * size)][index % 2].clone();
            world.add(Body::dynamic().position(place).shape(shape.density(7.8 * WATER)));
        }
        let pool = pour(&mut world, water(0.1), [-0.6, 0.02], [0.6, 1.02]);
        for step in 0..240 {
            world.step();
            assert!(step < 90 || world.get(pail).angular_velocity().abs() < 1.0, "{size} at {step}");
        }
        let mut within = places(&world, pool).iter().map(|&place| world.get(pail).pose().to_local(place));
        assert!(within.all(|place| place.x.abs() < 0.7 && place.y > 0.0), "{size}");
    }
}
