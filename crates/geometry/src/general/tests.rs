//! Each fast path against the general route, on random pieces from 1 mm to 100 m.

use std::f32::consts::TAU;

use fastrand::Rng;
use jostle2d_math::{Pose, Rotation, Vector};

use super::*;
use crate::contact::collide;
use crate::parry::frame;
use crate::piece::Piece;
use crate::ray::Course;

/// As a share of the size: what parry2d's iterations may be off by.
const TOLERANCE: Real = 3e-3;

/// A disc, a segment or a polygon of up to nine corners, sharp or rounded, about 2 · `size` across.
fn piece(random: &mut Rng, size: Real) -> Piece {
    let (count, radius) = (random.usize(1..10), size * (0.1 + 0.3 * random.f32()));
    let corner =
        |index: usize| Rotation::new(TAU * (index as Real + 0.6 * random.f32()) / count as Real) * Vector::x() * size;
    match (0..count).map(corner).collect::<Vec<_>>()[..] {
        [center] => Piece::disc(center * 0.2, 2.0 * radius),
        ref corners => Piece::polygon(corners, if random.bool() { radius } else { 0.0 }, Pose::IDENTITY),
    }
}

/// Calls `check` with two pieces, the second one's pose at a distance in these many sizes, and the size. Most calls must
/// say that they had something to compare.
fn sample(distances: [Real; 2], mut check: impl FnMut(&Piece, &Piece, Pose, Real) -> bool) {
    let mut random = Rng::with_seed(1);
    let compared = (0..10_000).filter(|_| {
        let size = 1e-3 * Real::powf(1e5, random.f32());
        let distance = size * (distances[0] + (distances[1] - distances[0]) * random.f32());
        let pose = Pose::new(Rotation::new(TAU * random.f32()) * Vector::x() * distance, TAU * random.f32());
        check(&piece(&mut random, size), &piece(&mut random, size), pose, size)
    });
    assert!(compared.count() > 4000);
}

#[track_caller]
fn assert_alike(fast: Real, general: Real, size: Real) {
    assert!((fast - general).abs() < TOLERANCE * size, "{fast} and {general}, at a size of {size}");
}

#[test]
fn separations_and_clearances() {
    sample([0.5, 3.0], |a, b, pose, size| {
        assert_alike(a.separation(b, &pose).distance, separation(a.hull(), b.hull(), &frame(&pose)).distance, size);
        let point = Piece::disc(pose.position * 0.5, 0.0);
        assert_alike(
            a.clearance(point.center()).0,
            separation(a.hull(), point.hull(), &Frame::IDENTITY).distance,
            size,
        );
        true
    });
}

#[test]
fn manifolds() {
    sample([0.8, 2.2], |a, b, pose, size| {
        let margins = Margins { contact: 0.0, second_point: 0.0, graze: 0.0 };
        let gap = |proximity| if let Proximity::Near(manifold) = proximity { manifold.gap() } else { 0.0 };
        let [fast, general] =
            [collide(a, b, &pose, &margins), manifold(a.hull(), b.hull(), &frame(&pose), &margins)].map(gap);
        // A kernel takes edges within 2.5° for side by side.
        assert_alike(fast, general, 2.0 * size);
        fast < 0.0
    });
}

#[test]
fn rays_and_casts() {
    sample([4.0, 20.0], |a, b, pose, size| {
        let direction = (pose.rotation * Vector::x() * 0.8 * size - pose.position).normalize();
        let (way, point) = (
            Course { origin: pose.position, direction, length: Real::MAX, has_back_faces: false },
            Piece::disc(Vector::zeros(), 0.0),
        );
        let mut ray = None;
        a.cross(&way, &|_, _| false, |spot| ray = Some(spot));
        for (fast, moving) in [(ray, &point), (a.catch(b, &pose, &way, &|_, _| false), b)] {
            let general = cast(a.hull(), moving.hull(), &frame(&pose), to_parry(direction));
            // How far a hit is along the way means little at a graze, so it is measured across the surface.
            let slant = |spot: Spot| spot.normal.dot(&direction).abs();
            match (fast, general) {
                (Some(fast), Some(general)) => {
                    assert_alike(slant(fast).min(slant(general)) * (fast.distance - general.distance), 0.0, size)
                }
                (None, None) => {}
                (Some(only), None) | (None, Some(only)) => {
                    let depth = |share: Real| {
                        let then =
                            Pose { position: pose.position + direction * (only.distance + share * size), ..pose };
                        -a.separation(moving, &then).distance
                    };
                    assert!(
                        [0.02, 0.1, 0.5].map(depth).iter().all(|&depth| depth < TOLERANCE * size),
                        "one route misses {only:?}"
                    );
                }
            }
        }
        ray.is_some()
    });
}
