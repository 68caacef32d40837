use jostle2d_base::BodyId;
use jostle2d_gameplay::Shatter;
use jostle2d_geometry::Form;
use jostle2d_math::{Real, Vector};
use jostle2d_world::{Body, BodyRef, Shape, World};

use crate::support::{GRAVITY, assert_near, run, world};

/// Mass, momentum, angular momentum about the origin, and twice the energy.
fn totals(world: &World, bodies: &[BodyId]) -> [Real; 5] {
    bodies.iter().map(|&body| world.body(body).unwrap()).fold([0.0; 5], |sum, body| {
        let (momentum, spin) = (body.velocity() * body.mass(), body.inertia() * body.angular_velocity());
        let energy = momentum.dot(&body.velocity()) + spin * body.angular_velocity();
        let own = [body.mass(), momentum.x, momentum.y, spin + body.center_of_mass().perp(&momentum), energy];
        std::array::from_fn(|index| sum[index] + own[index])
    })
}

/// Area over the square of the greatest width: 0.5 for a square.
fn plumpness(body: BodyRef<'_>) -> Real {
    let corners = body.shapes().flat_map(|shape| shape.geometry().convex_parts(shape.offset())).flatten();
    let corners: Vec<Vector> = corners.collect();
    let widths = corners.iter().flat_map(|a| corners.iter().map(move |b| (a - b).norm_squared()));
    body.mass() / widths.fold(0.0, Real::max)
}

#[test]
fn pieces_keep_mass_momentum_and_energy_and_none_is_a_sliver() {
    for (seed, size, count) in [(0, 1.0, 12), (1, 0.02, 5), (2, 50.0, 40), (3, 1.0, 150), (4, 1.0, 2)] {
        let ell = [[-1.0, -1.0], [1.0, -1.0], [1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [-1.0, 1.0]];
        let ell = Shape::polygon(ell.map(|corner| Vector::from(corner) * size), &[]);
        for shape in [Shape::rectangle(2.0 * size, 3.0 * size), Shape::circle(size), ell] {
            let mut world = world([0.0, 0.0]);
            let body = Body::dynamic().position([size, 0.0]).angle(0.4).velocity([size, 2.0 * size]);
            let body = world.add_body(body.angular_velocity(3.0).shape(shape)).unwrap();
            let before = totals(&world, &[body]);
            let pieces = Shatter::new([0.5 * size, 0.0], count).seed(seed).apply(&mut world, body).unwrap();
            assert!(
                pieces[0] == body && (count * 3 / 4..=count * 5 / 4 + 1).contains(&pieces.len()),
                "{}",
                pieces.len()
            );
            for (found, expected) in totals(&world, &pieces).into_iter().zip(before) {
                assert_near(found / expected, 1.0, 5e-4);
            }
            let thinnest = pieces.iter().map(|&piece| plumpness(world.body(piece).unwrap())).fold(1.0, Real::min);
            assert!(thinnest > 0.1, "seed {seed}: {thinnest}");
        }
    }
}

#[test]
fn pieces_are_smallest_near_the_point_and_do_not_push_each_other_apart() {
    let mut world = world([0.0, 0.0]);
    let pane = world.add_body(Body::fixed().shape(Shape::rectangle(4.0, 4.0))).unwrap();
    let pieces = Shatter::new([1.0, 1.0], 40).apply(&mut world, pane).unwrap();
    run(&mut world, 30, &mut ());
    let mut pieces: Vec<_> = pieces.iter().map(|&piece| world.body(piece).unwrap()).collect();
    assert!(pieces.iter().all(|piece| piece.position().norm() < 1e-3));
    let distance = |piece: &BodyRef<'_>| (piece.center_of_mass() - Vector::new(1.0, 1.0)).norm();
    pieces.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let [near, far] =
        [0, pieces.len() - 10].map(|first| pieces[first..][..10].iter().map(|piece| piece.mass()).sum::<Real>());
    assert!(far > 1.5 * near, "{near} and {far}");
}

#[test]
fn a_refusal_leaves_the_body_whole() {
    let mut world = world([0.0, -GRAVITY]);
    let [pane, plane] =
        [Shape::rectangle(1.0, 1.0), Shape::plane()].map(|shape| world.add_body(Body::fixed().shape(shape)).unwrap());
    let before = world.state_hash();
    for (point, count, body) in [(0.0, 0, pane), (0.0, 257, pane), (Real::NAN, 4, pane), (0.0, 4, plane)] {
        assert!(Shatter::new([point, 0.0], count).apply(&mut world, body).is_err());
    }
    assert_eq!(world.state_hash(), before);
    assert!(matches!(world.body(pane).unwrap().shapes().next().unwrap().geometry().form(), Form::Rectangle { .. }));
}
