//! Single edits, with answers worked out by hand.

use jostle2d_collision::{CollisionWorld, Filter};
use jostle2d_geometry::Geometry;
use jostle2d_math::{Pose, Real, Vector};

#[test]
fn a_patch_is_in_the_world_and_points_from_the_first_shape_to_the_second() {
    let (wall, ball) = (Geometry::rectangle(8.0, 2.0).unwrap(), Geometry::circle(0.5).unwrap());
    // Which of the two is fixed decides which comes first.
    for is_wall_fixed in [true, false] {
        let mut world = CollisionWorld::new();
        let wall_pose = Pose::new([10.0, 5.0], std::f32::consts::FRAC_PI_2);
        let ball_pose = Pose::new([11.3, 7.0], 2.0);
        let wall = if is_wall_fixed { world.add_fixed(&wall, wall_pose) } else { world.add(&wall, wall_pose) };
        let ball = if is_wall_fixed { world.add(&ball, ball_pose) } else { world.add_fixed(&ball, ball_pose) };
        let [(a, b, patch)] = &world.contacts().collect::<Vec<_>>()[..] else { panic!("not one contact") };
        let (wall, ball) = (wall.unwrap(), ball.unwrap());
        assert!([*a, *b] == [wall, ball] || [*a, *b] == [ball, wall]);
        assert!((patch.normal() - Vector::new(if *a == wall { 1.0 } else { -1.0 }, 0.0)).norm() < 1e-5);
        assert!((patch.points()[0].position - Vector::new(10.9, 7.0)).norm() < 1e-5);
        assert!((patch.points()[0].gap + 0.2).abs() < 1e-5);
    }
}

#[test]
fn a_disc_that_only_turns_keeps_its_normal() {
    let (mut world, disc) = (CollisionWorld::new(), Geometry::circle(1.0).unwrap());
    let ids = [0.0, 1.5].map(|x| world.add(&disc, Pose::new([x, 0.0], 0.0)).unwrap());
    for angle in [0.0, 1.0, 2.0] {
        world.set_pose(ids[0], Pose::new([0.0, 0.0], angle)).unwrap();
        let (first, _, patch) = world.contacts().next().unwrap();
        assert!((patch.normal().x - if first == ids[0] { 1.0 } else { -1.0 }).abs() < 1e-6);
    }
}

#[test]
fn stale_ids_and_bad_poses_are_refused() {
    let (mut world, disc) = (CollisionWorld::new(), Geometry::circle(1.0).unwrap());
    let old = world.add(&disc, Pose::IDENTITY).unwrap();
    assert!(world.remove(old));
    let new = world.add(&disc, Pose::IDENTITY).unwrap();
    assert!(!world.remove(old) && world.pose(old).is_none());
    assert!(world.set_pose(old, Pose::IDENTITY).is_err() && world.set_filter(old, Filter::default()).is_err());

    let nowhere = Pose::new([Real::NAN, 0.0], 0.0);
    assert!(world.set_pose(new, nowhere).is_err() && world.add(&disc, nowhere).is_err());
    assert_eq!((world.pose(new), world.contacts().count()), (Some(Pose::IDENTITY), 0));
}

#[test]
fn units_have_the_same_range_as_in_a_world() {
    let is_taken = |units: Real| CollisionWorld::with_units_per_meter(units).is_ok();
    assert_eq!([1e-7, 1e-6, 1e6, 1e7, Real::NAN].map(is_taken), [false, true, true, false, false]);
}
