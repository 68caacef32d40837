//! A chain has the normals of its whole outline, and none from the ends of single links.

use fastrand::Rng;
use jostle2d_geometry::{ContactPatch, Geometry};
use jostle2d_math::{Pose, Real, Vector};

use crate::support::{assert_at, assert_near, between};

/// Each reaches 0.5 above and below its origin.
fn sliders() -> [Geometry; 4] {
    let rounded = Geometry::rounded_convex([[-0.4, -0.4], [0.4, -0.4], [0.4, 0.4], [-0.4, 0.4]], 0.1);
    [Geometry::circle(0.5), Geometry::rectangle(1.0, 1.0), Geometry::capsule(1.0, 0.5), rounded].map(Result::unwrap)
}

fn patches(chain: &Geometry, other: &Geometry, pose: Pose) -> Vec<ContactPatch> {
    chain.contacts(Pose::IDENTITY, other, pose, 0.02).unwrap()
}

fn least_gap(patches: &[ContactPatch]) -> Real {
    patches.iter().flat_map(ContactPatch::points).map(|point| point.gap).fold(Real::MAX, Real::min)
}

#[test]
fn a_straight_chain_is_flat_on_both_sides() {
    let chain = Geometry::chain((-4..=4).map(|i| [i as Real, 0.0])).unwrap();
    for slider in sliders() {
        for (side, depth) in [(1.0, 0.01), (-1.0, 0.01), (1.0, 0.1), (1.0, -0.01)] {
            for place in -256..=256 {
                let pose = Pose::new([place as Real / 128.0, side * (0.5 - depth)], 0.0);
                let patches = patches(&chain, &slider, pose);
                assert_near(least_gap(&patches), -depth, 1e-5);
                patches.iter().for_each(|patch| assert_at(patch.normal(), [0.0, side], 1e-3));
            }
        }
    }
}

#[test]
fn a_ball_rolls_round_a_peak_and_an_open_end() {
    let (chain, ball) = (Geometry::chain([[-2.0, -2.0], [0.0, 0.0], [2.0, -2.0]]).unwrap(), &sliders()[0]);
    for (corner, angles) in [([0.0, 0.0], 46..135), ([2.0, -2.0], -134..45)] {
        for degrees in angles {
            let normal = Pose::new([0.0; 2], (degrees as Real).to_radians()).to_world([1.0, 0.0]);
            let patches = patches(&chain, ball, Pose::new(Vector::from(corner) + normal * 0.49, 0.0));
            assert_near(least_gap(&patches), -0.01, 1e-5);
            patches.iter().for_each(|patch| assert_at(patch.normal(), normal, 1e-4));
        }
    }
}

#[test]
fn a_ball_in_a_corner_of_a_loop_touches_both_walls() {
    let room = Geometry::closed_chain([[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]]).unwrap();
    let found = patches(&room, &sliders()[0], Pose::new([0.49, 0.49], 0.0));
    assert_eq!(found.len(), 2);
    assert_at(found[0].normal() + found[1].normal(), [1.0, 1.0], 1e-6);
    assert_eq!(patches(&room, &sliders()[0], Pose::new([2.0, 2.0], 0.0)), []);
}

#[test]
fn from_outside_a_convex_loop_is_the_polygon() {
    let mut random = Rng::with_seed(1);
    let (mut compared, mut faults) = (0, Vec::new());
    for _ in 0..400_000 {
        let corners: Vec<_> = crate::support::random_outline(&mut random).into_iter().map(|at| at * 3.0).collect();
        let (chain, solid) = (Geometry::closed_chain(corners.clone()).unwrap(), Geometry::convex(corners).unwrap());
        let slider = random.choice(sliders()).unwrap();
        let place = [between(&mut random, -3.0, 3.0), between(&mut random, -3.0, 3.0)];
        let pose = Pose::new(place, between(&mut random, -3.0, 3.0));
        let (expected, found) =
            (least_gap(&patches(&solid, &slider, pose)), least_gap(&patches(&chain, &slider, pose)));
        if (-0.05..0.0).contains(&expected) {
            compared += 1;
            // A link may push with its face where the polygon would use the other shape's, up to 2 cm deeper.
            if !(expected - 0.02..expected + 0.002).contains(&found) {
                faults.push(format!("{found}, not {expected}: {slider:?} at {pose:?} against {chain:?}"));
            }
        }
    }
    assert!(
        compared > 200 && faults.is_empty(),
        "{} of {compared}: {:#?}",
        faults.len(),
        &faults[..faults.len().min(3)]
    );
}
