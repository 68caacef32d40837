use std::f32::consts::PI;

use jostle2d_base::BodyId;
use jostle2d_constraints::Revolute;
use jostle2d_gameplay::Blade;
use jostle2d_math::{Pose, Real, Rotation, Vector};
use jostle2d_world::{Body, Connect, Shape, World};

use crate::support::{GRAVITY, assert_near, run, world};

fn fork() -> Shape {
    Shape::polygon(
        [[-1.5, -1.0], [1.5, -1.0], [1.5, 2.0], [0.5, 2.0], [0.5, 0.0], [-0.5, 0.0], [-0.5, 2.0], [-1.5, 2.0]],
        &[],
    )
}

fn ring() -> Shape {
    let square = |r: Real| vec![[-r, -r], [r, -r], [r, r], [-r, r]];
    Shape::polygon(square(2.0), &[square(1.0)])
}

fn masses(world: &World, pieces: &[BodyId]) -> Vec<Real> {
    pieces.iter().map(|&piece| (world.body(piece).unwrap().mass() * 1e3).round() / 1e3).collect()
}

/// Mass, its first moment, momentum, angular momentum and energy.
fn totals(world: &World) -> [Real; 7] {
    world.bodies().fold([0.0; 7], |sum, body| {
        let (center, momentum) = (body.center_of_mass(), body.velocity() * body.mass());
        let (moment, spin) = (center * body.mass(), center.perp(&momentum) + body.inertia() * body.angular_velocity());
        let own = [body.mass(), moment.x, moment.y, momentum.x, momentum.y, spin, body.kinetic_energy()];
        std::array::from_fn(|i| sum[i] + own[i])
    })
}

#[test]
fn slicing_again_and_again_keeps_mass_and_both_momenta() {
    let kinds = [
        vec![Shape::rectangle(3.0, 2.0)],
        vec![Shape::circle(1.5)],
        vec![Shape::capsule(2.0, 0.8).angle(0.4).position([0.3, 0.1])],
        vec![Shape::rounded_rectangle(3.0, 2.0, 0.5)],
        vec![fork()],
        vec![ring()],
        vec![
            Shape::circle(1.0).density(5.0),
            Shape::rectangle(4.0, 0.5),
            Shape::circle(0.3).position([0.0, 2.0]),
            Shape::line(1.0),
        ],
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for (round, shapes) in kinds.iter().cycle().take(210).enumerate() {
        let mut number = || 2.0 * random.f32() - 1.0;
        let (mut space, center) = (world([0.0; 2]), Vector::new(number(), number()));
        let body = Body::dynamic()
            .position(center)
            .angle(3.0 * number())
            .velocity([number(), number()])
            .angular_velocity(2.0 * number());
        let body = shapes.iter().cloned().fold(body, Body::shape);
        space.add_body(if round % 2 == 0 { body } else { body.mass(3.0) }).unwrap();
        let before = totals(&space);
        for _ in 0..5 {
            let (point, way) =
                (center + Vector::new(number(), number()) * 0.5, Rotation::new(PI * number()) * Vector::x());
            let ids: Vec<_> = space.bodies().map(|body| body.id()).collect();
            for id in ids {
                Blade::line(point, point + way).slice(&mut space, id).unwrap();
            }
            // No piece has matter on both sides of the line.
            for body in space.bodies() {
                let solid = body.shapes().filter(|shape| shape.geometry().mass_properties(1.0).unwrap().mass > 0.0);
                let view = Pose::new(point, way.y.atan2(way.x)).inverse();
                let bounds =
                    solid.map(|shape| shape.geometry().aabb(view * shape.pose())).reduce(|a, b| a.union(&b)).unwrap();
                assert!(bounds.min.y > -3e-3 || bounds.max.y < 3e-3, "round {round}: {bounds:?}");
            }
        }
        assert!(space.body_count() >= 6);
        for (after, before_one) in totals(&space).into_iter().zip(before) {
            assert_near(after, before_one, 1e-4 * before[0]);
        }
    }
}

#[test]
fn only_what_the_blade_goes_right_through_comes_apart() {
    let cases = [
        (Shape::circle(1.0), Blade::segment([-2.0, 0.0], [2.0, 0.0]), vec![1.571, 1.571]),
        (Shape::circle(1.0), Blade::segment([-2.0, 0.0], [0.9, 0.0]), vec![]),
        (Shape::rectangle(2.0, 2.0), Blade::line([1.0, 0.0], [1.0, 1.0]), vec![]),
        (Shape::rectangle(2.0, 2.0), Blade::line([0.0, 0.0], [1.0, 1.0]), vec![2.0, 2.0]),
        (fork(), Blade::line([0.0, 1.0], [1.0, 1.0]), vec![5.0, 1.0, 1.0]),
        (fork(), Blade::line([0.0, 0.0], [1.0, 0.0]), vec![3.0, 2.0, 2.0]),
        (fork(), Blade::segment([0.0, 1.0], [2.0, 1.0]), vec![6.0, 1.0]),
        (fork(), Blade::segment([-1.0, 1.0], [2.0, 1.0]), vec![6.0, 1.0]),
        (ring(), Blade::segment([0.0, 0.0], [3.0, 0.0]), vec![]),
        (ring(), Blade::line([0.0, 0.0], [1.0, 1.0]), vec![6.0, 6.0]),
    ];
    for (index, (shape, blade, expected)) in cases.into_iter().enumerate() {
        let mut space = world([0.0; 2]);
        space.add_body(Body::dynamic().shape(shape)).unwrap();
        let pieces = blade.slice_all(&mut space).unwrap().concat();
        assert_eq!(masses(&space, &pieces), expected, "case {index}");
        run(&mut space, 10, &mut ());
        assert!(space.bodies().all(|body| body.position().norm() < 1e-3), "the pieces of case {index} push each other");
    }
}

#[test]
fn the_piece_with_the_hinge_stays_hanging_and_all_keep_their_settings() {
    let mut room = world([0.0, -GRAVITY]);
    let sign = room.add_body(Body::dynamic().user_data(7).shape(Shape::rectangle(1.0, 4.0).friction(0.9))).unwrap();
    room.add_constraint(Revolute::at([0.0, 2.0]).to_world(sign).user_data(8)).unwrap();
    let pieces = Blade::segment([-1.0, 1.0], [1.0, 1.0]).slice(&mut room, sign).unwrap();
    run(&mut room, 60, &mut ());
    let [big, small] = [0, 1].map(|index| room.body(pieces[index]).unwrap());
    assert_eq!((big.id(), small.user_data(), small.shapes().next().unwrap().friction()), (sign, 7, 0.9));
    assert_eq!(
        room.constraints().map(|hinge| (hinge.body_b(), hinge.user_data())).collect::<Vec<_>>(),
        [(small.id(), 8)]
    );
    assert_near(small.center_of_mass().y, 1.5, 1e-3);
    assert_near(big.center_of_mass().y, -0.5 - 0.5 * GRAVITY, 0.05);
}
