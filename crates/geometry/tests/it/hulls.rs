use fastrand::Rng;
use jostle2d_geometry::Geometry;
use jostle2d_math::Vector;

#[test]
fn a_hull_is_the_square_round_its_cloud_at_any_size() {
    for (seed, size) in [(0, 0.01), (1, 1.0), (2, 1000.0)] {
        let mut random = Rng::with_seed(seed);
        let mut points: Vec<_> = (0..500).map(|_| [random.f32(), random.f32()]).collect();
        points.extend([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.5, 0.0], [1.0, 1.0]]);
        random.shuffle(&mut points);
        let hull = Geometry::convex_hull(points.into_iter().map(|point| Vector::from(point) * size)).unwrap();
        assert!((hull.mass_properties(1.0).unwrap().mass / (size * size) - 1.0).abs() < 1e-5);
    }
}

#[test]
fn points_with_no_area_have_no_hull() {
    for points in [&[][..], &[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]], &[[0.0, 0.0], [1.0, 0.0], [f32::NAN, 1.0]]] {
        assert!(Geometry::convex_hull(points.iter().copied()).is_err());
    }
}
