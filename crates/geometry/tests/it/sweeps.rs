//! Small pairs, and moving ones, against the same pairs at unit size and against dense sampling.

use fastrand::Rng;
use jostle2d_geometry::Geometry;
use jostle2d_geometry::internal::{Path, Piece, Sweep, pieces};
use jostle2d_math::{Pose, Real, Vector};

use crate::support::{assert_near, between, random_outline};

fn random_geometry(random: &mut Rng, size: Real) -> Geometry {
    let (outline, radius) = (random_outline(random), between(random, 0.05, 0.4) * size);
    let corners = outline.iter().map(|corner| corner * size);
    match random.usize(..4) {
        0 => Geometry::circle(radius),
        1 => Geometry::capsule(2.0 * size, radius),
        2 => Geometry::rounded_convex(corners, radius),
        _ => Geometry::convex(corners),
    }
    .unwrap()
}

fn piece_of(geometry: &Geometry) -> Piece {
    let mut found = None;
    pieces(geometry, Pose::IDENTITY, |piece| found = Some(piece));
    found.unwrap()
}

#[test]
fn the_gap_of_a_pair_scales_with_it() {
    for seed in 0..1500 {
        let gap_at = |size: Real| {
            let mut random = Rng::with_seed(seed);
            let [a, b] = [(); 2].map(|()| random_geometry(&mut random, size));
            let place = Vector::new(between(&mut random, -2.0, 2.0), between(&mut random, -1.5, 1.5)) * size;
            let patches =
                a.contacts(Pose::IDENTITY, &b, Pose::new(place, between(&mut random, -3.0, 3.0)), 0.0).unwrap();
            patches.iter().flat_map(|patch| patch.points()).map(|point| point.gap / size).fold(0.0, Real::min)
        };
        [1.0 / 1024.0, 1.0 / 128.0, 64.0].into_iter().for_each(|size| assert_near(gap_at(size), gap_at(1.0), 2e-3));
    }
}

#[test]
fn a_sweep_finds_the_first_touch_at_any_size_and_turn() {
    let (mut random, mut hits) = (Rng::with_seed(2), 0);
    for case in 0..600 {
        let size = between(&mut random, -7.0, 4.0).exp();
        let [a, b] = [(); 2].map(|()| piece_of(&random_geometry(&mut random, size)));
        let paths = [0.0, -4.0].map(|x: Real| {
            let mut vector = || Vector::new(between(&mut random, -2.0, 2.0), between(&mut random, -2.0, 2.0)) * size;
            let (shift, bend) = (vector() - Vector::new(1.5 * x * size, 0.0), vector());
            let start = Pose::new([x * size, 0.0], between(&mut random, -3.0, 3.0));
            Path { start, shift, turn: between(&mut random, -4.0, 4.0), bend }
        });
        let gap = |time: Real| a.separation(&b, &(paths[0].at(time).inverse() * paths[1].at(time))).distance / size;
        let found = Sweep::new([&a, &b], paths, 1e-3 * size).until(0.0, 0.0);
        let end = found.unwrap_or(1.0);
        assert!((0..=200).all(|i| gap(end * i as Real / 200.0) > -1e-4), "case {case}");
        assert!(found.is_none_or(|time| gap(time) < 5e-3), "case {case}");
        hits += usize::from(found.is_some());
    }
    assert!((200..550).contains(&hits), "{hits}");
}
