//! Craters, fills and what comes loose.

use std::f32::consts::PI;

use fastrand::Rng;
use jostle2d_base::BodyId;
use jostle2d_constraints::Revolute;
use jostle2d_gameplay::Stencil;
use jostle2d_geometry::{Form, Geometry, Ray};
use jostle2d_math::{Pose, Real, Vector};
use jostle2d_world::{Body, Connect, Shape, World};

use crate::support::{GRAVITY, assert_near, run, world};

fn disc(center: [Real; 2], radius: Real) -> Stencil {
    Stencil::new(Geometry::circle(radius).unwrap(), Pose::new(center, 0.0))
}

fn slot(center: [Real; 2], width: Real, height: Real) -> Stencil {
    Stencil::new(Geometry::rectangle(width, height).unwrap(), Pose::new(center, 0.0))
}

fn area(world: &World, body: BodyId) -> Real {
    world.body(body).unwrap().shapes().map(|shape| shape.geometry().mass_properties(1.0).unwrap().mass).sum()
}

fn ground(world: &mut World, size: Real) -> BodyId {
    let slab = Shape::rectangle(20.0 * size, 10.0 * size).friction(0.7).user_data(7);
    world.add_body(Body::fixed().position([0.0, -5.0 * size]).shape(slab)).unwrap()
}

#[test]
fn a_crater_takes_its_area_and_a_fill_gives_it_back() {
    for size in [0.01, 1.0, 100.0] {
        let mut world = world([0.0, -GRAVITY]);
        let (ground, unit) = (ground(&mut world, size), size * size);
        assert_eq!(disc([0.0, 0.0], 2.0 * size).carve(&mut world, ground), Ok(vec![]));
        assert_near(area(&world, ground) / unit, 200.0 - 2.0 * PI, 0.01);
        disc([5.0 * size, -5.0 * size], size).carve(&mut world, ground).unwrap();
        assert_near(area(&world, ground) / unit, 200.0 - 3.0 * PI, 0.02);
        assert!(world.body(ground).unwrap().shapes().all(|shape| shape.friction() == 0.7 && shape.user_data() == 7));

        slot([0.0, -size], 6.0 * size, 4.0 * size).fill(&mut world, ground).unwrap();
        assert_near(area(&world, ground) / unit, 206.0 - PI, 0.02);
    }
}

#[test]
fn a_sleeping_ball_falls_to_the_bottom_of_a_crater() {
    let mut world = world([0.0, -GRAVITY]);
    let ground = ground(&mut world, 1.0);
    let ball = |x| Body::dynamic().position([x, 0.25]).shape(Shape::circle(0.25));
    let [near, far] = [0.0, 8.0].map(|x| world.add_body(ball(x)).unwrap());
    run(&mut world, 120, &mut ());
    disc([0.0, 0.0], 2.0).carve(&mut world, ground).unwrap();
    run(&mut world, 120, &mut ());
    assert_near(world.body(near).unwrap().position().y, -1.75, 0.01);
    assert_near(world.body(far).unwrap().position().y, 0.25, 0.005);
}

#[test]
fn many_craters_leave_just_what_none_of_them_holds() {
    for seed in 0..3 {
        let (mut world, mut random) = (world([0.0, -GRAVITY]), Rng::with_seed(seed));
        let ground = ground(&mut world, 1.0);
        let mut place = || Vector::new(20.0 * random.f32() - 10.0, -10.0 * random.f32());
        let craters: Vec<_> = (0..150).map(|index| (place(), 0.1 + 0.006 * index as Real)).collect();
        craters
            .iter()
            .for_each(|&(center, radius)| drop(disc(center.into(), radius).carve(&mut world, ground).unwrap()));
        for point in (0..3000).map(|_| place()) {
            let clearance =
                craters.iter().map(|(center, radius)| (point - center).norm() - radius).fold(9.0, Real::min);
            let is_solid = !world.query().at_point(point, 0.0).unwrap().is_empty();
            assert!(is_solid == (clearance > 0.0) || clearance.abs() < 0.01, "seed {seed}: {point:?}, {clearance}");
        }
    }
}

#[test]
fn a_crater_replaces_only_the_shapes_near_it_and_nothing_trips_on_their_joins() {
    let mut world = world([0.0, -GRAVITY]);
    let bottom = (0..=4000).map(|index| [0.1 * index as Real, -3.0 - 0.2 * (index % 2) as Real]);
    let level = Shape::polygon(bottom.chain([[400.0, 0.0], [0.0, 0.0]]), &[]).friction(0.0);
    let ground = world.add_body(Body::fixed().shape(level)).unwrap();
    let shapes = |world: &World| world.body(ground).unwrap().shapes().map(|shape| shape.id()).collect::<Vec<_>>();
    disc([390.0, 0.0], 1.0).carve(&mut world, ground).unwrap();
    let before = shapes(&world);
    disc([300.0, 0.0], 1.0).carve(&mut world, ground).unwrap();
    assert!(before.len() > 20 && before.iter().filter(|shape| !shapes(&world).contains(shape)).count() <= 2);

    let puck = Body::dynamic().position([1.0, 0.25]).velocity([20.0, 0.0]).shape(Shape::rectangle(1.0, 0.5));
    let puck = world.add_body(puck).unwrap();
    run(&mut world, 600, &mut ());
    assert_near(world.body(puck).unwrap().velocity().x, 20.0, 0.01);
}

#[test]
fn the_top_of_a_pillar_comes_loose_if_it_is_small_enough() {
    let outline =
        [[-9.0, -4.0], [9.0, -4.0], [9.0, 0.0], [1.0, 0.0], [1.0, 6.0], [-1.0, 6.0], [-1.0, 0.0], [-9.0, 0.0]];
    let grid = Shape::grid(36, 20, [0.5, 0.5], |column, row| row < 8 || (16..20).contains(&column));
    for shape in [Shape::polygon(outline, &[]), grid.position([-9.0, -4.0])] {
        for (largest, count) in [(0.0, 0), (5.0, 0), (7.0, 1), (Real::INFINITY, 1)] {
            let mut world = world([0.0, -GRAVITY]);
            let ground = world.add_body(Body::fixed().shape(shape.clone().density(2.0))).unwrap();
            let loose = slot([0.0, 2.5], 4.0, 1.0).loosen_up_to(largest).carve(&mut world, ground).unwrap();
            assert_eq!(loose.len(), count);
            run(&mut world, 120, &mut ());
            let top = world.query().cast_ray(Ray::new([0.0, 9.0], [0.0, -1.0])).unwrap().unwrap();
            assert_near(top.point.y, 6.0 - count as Real, 0.01);
            loose.iter().for_each(|&top| assert_near(world.body(top).unwrap().mass(), 12.0, 1e-3));
        }
    }
}

#[test]
fn a_grid_loses_and_gains_the_cells_whose_centres_are_inside() {
    let mut world = world([0.0, -GRAVITY]);
    let ground = world.add_body(Body::fixed().shape(Shape::grid(10, 10, [1.0, 1.0], |_, row| row < 6))).unwrap();
    let count = |world: &World| {
        let Form::Grid(grid) = world.body(ground).unwrap().shapes().next().unwrap().geometry().form() else { panic!() };
        (0..100).filter(|cell| grid.is_solid(cell % 10, cell / 10)).count()
    };
    disc([5.0, 3.0], 2.0).carve(&mut world, ground).unwrap();
    assert_eq!(count(&world), 60 - 12);
    slot([0.0, 9.0], 4.0, 40.0).fill(&mut world, ground).unwrap();
    assert_eq!(count(&world), 48 + 8);
}

#[test]
fn a_dynamic_body_falls_into_parts_that_keep_their_velocities_and_joints() {
    let mut world = world([0.0, 0.0]);
    let plank = Body::dynamic().mass(100.0).angular_velocity(2.0).shape(Shape::rectangle(10.0, 1.0));
    let plank = world.add_body(plank).unwrap();
    world.add_constraint(Revolute::at([4.0, 0.0]).to_world(plank)).unwrap();
    let end = slot([2.0, 0.0], 2.0, 3.0).carve(&mut world, plank).unwrap()[0];
    for (body, mass, x) in [(plank, 60.0, -2.0), (end, 20.0, 4.0)] {
        let body = world.body(body).unwrap();
        assert_near(body.mass(), mass, 1e-3);
        assert_near(body.velocity().y, 2.0 * x, 1e-4);
        assert_eq!(body.constraints().count(), usize::from(x > 0.0));
    }
    assert_eq!(disc([4.0, 0.0], 2.0).carve_all(&mut world), Ok(vec![]));
    assert!(world.body(end).is_none());
}

#[test]
fn what_cannot_be_carved_is_refused_and_stays_as_it_was() {
    let mut world = world([0.0, -GRAVITY]);
    let (ground, plane) = (ground(&mut world, 1.0), world.add_body(Body::fixed().shape(Shape::plane())).unwrap());
    let before = world.to_bytes();
    let line = Stencil::new(Geometry::line(1.0).unwrap(), Pose::IDENTITY);
    for stencil in [line, disc([Real::NAN, 0.0], 1.0), disc([0.0, 0.0], 1.0).loosen_up_to(-1.0)] {
        assert!(stencil.carve(&mut world, ground).is_err() && stencil.fill(&mut world, ground).is_err());
    }
    assert!(disc([0.0, 0.0], 1.0).carve(&mut world, plane).is_err());
    assert!(world.to_bytes() == before);
}
