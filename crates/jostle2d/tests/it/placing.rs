//! Moving a body to a pose, teleporting it with what hangs from it, and places far from the origin.

use jostle2d::prelude::*;

use crate::support::{DT, Shorthands, assert_at, assert_near, ball, grounded, kinds, open_air, unit_box, weightless};

#[test]
fn a_platform_that_is_moved_to_poses_carries_its_rider_at_any_frame_rate() {
    for frame_time in [DT, 1.0 / 144.0, 1.0 / 25.0] {
        let mut world = open_air();
        let platform = world.add(Body::kinematic().position([0.0, -0.25]).shape(Shape::rectangle(4.0, 0.5)));
        let rider = world.add(unit_box(0.0, 0.5));
        let mut time = 0.0;
        while time < 5.0 {
            time += frame_time;
            let way = 1.0 - Real::cos(Real::min(time, std::f32::consts::PI));
            world.edit(platform).move_to([way, way - 0.25], 0.0).unwrap();
            world.advance(frame_time);
        }
        assert_at(world.get(platform).position(), [2.0, 1.75], 1e-5);
        assert_at(world.get(rider).position(), [2.0, 2.5], 0.05);
        assert!(world.get(rider).is_asleep());
    }
}

#[test]
fn it_turns_the_shorter_way_and_stops() {
    let mut world = weightless();
    let (door, loose) = (
        world.add(Body::kinematic().angle(3.0).shape(Shape::circle(0.5).position([2.0, 0.0]))),
        world.add(ball(9.0, 0.0)),
    );
    world.edit(door).move_to([1.0, 0.0], -3.0).unwrap();
    world.run(3);
    assert_near(world.get(door).angle(), std::f32::consts::TAU - 3.0, 1e-5);
    assert_at(world.get(door).position(), [1.0, 0.0], 1e-5);
    assert!(
        world.edit(loose).move_to([0.0, 0.0], 0.0).is_err() && world.edit(door).move_to([Real::NAN, 0.0], 0.0).is_err()
    );
}

#[test]
fn a_teleport_takes_a_chain_along_at_rest() {
    let mut world = open_air();
    world.set_allow_sleep(false);
    let hand = world.add(Body::kinematic());
    let links: Vec<_> = (0..20u8).map(|link| world.add(ball(0.0, -0.5 - Real::from(link)))).collect();
    for (link, above) in (0..20u8).zip([hand].iter().chain(&links)) {
        world.add_constraint(Revolute::at([0.0, -Real::from(link)]).between(*above, links[usize::from(link)])).unwrap();
    }
    let bystander = world.add(ball(9.0, 0.0).gravity_scale(0.0));
    world.run(30);
    let end = world.get(links[19]).position();
    world.edit(hand).teleport([300.0, 50.0], 0.0).unwrap();
    for _ in 0..30 {
        world.step();
        assert!(links.iter().all(|&link| world.get(link).velocity().norm() < 0.2));
    }
    assert_at(world.get(links[19]).position(), end + Vector::new(300.0, 50.0), 0.005);
    assert_at(world.get(bystander).position(), [9.0, 0.0], 0.0);
}

#[test]
fn a_teleport_turns_joints_and_velocities() {
    let mut world = weightless();
    let [a, b] = [0.0, 2.0].map(|x| world.add(ball(x, 0.0).velocity([1.0, 0.0])));
    world.add_constraint(Lock::at([1.0, 0.0]).between(a, b)).unwrap();
    world.edit(a).teleport([10.0, 0.0], std::f32::consts::FRAC_PI_2).unwrap();
    world.run(60);
    assert_at(world.get(b).position(), [10.0, 3.0], 1e-4);
}

#[test]
fn positions_go_in_and_come_out_in_double_precision() {
    let mut world = weightless();
    let far = [1e7 + 0.123_456, -3e6 - 0.000_789];
    let probe = world.add(ball(0.0, 0.0).precise_position(far).velocity([0.06, 0.0]).allow_sleep(false));
    let error = |world: &World, [x, y]: [f64; 2]| {
        let found = world.get(probe).precise_position();
        (found[0] - x).abs() + (found[1] - y).abs()
    };
    assert!(error(&world, far) < 1e-7);
    world.run(60);
    assert!(error(&jostle2d::loader().load(&world.to_bytes()).unwrap(), [far[0] + 0.06, far[1]]) < 1e-5);
    world.edit(probe).set_precise_position([far[1], far[0]]).unwrap();
    assert!(error(&world, [far[1], far[0]]) < 1e-7 && world.edit(probe).set_precise_position([f64::NAN, 0.0]).is_err());
}

#[test]
fn shifting_the_origin_wakes_nothing_and_changes_no_motion() {
    for offset in [[3.0, -2.0], [-4000.0, 1000.0]] {
        let (mut world, _) = grounded();
        let tower = [0.5, 1.5, 2.5].map(|y| world.add(unit_box(0.0, y)));
        world.add(Body::fixed().shape(Shape::circle(1.0).sensor(true)));
        let bob = world.add(ball(12.0, 6.0));
        world.add_constraint(Distance::at([9.0, 9.0], [12.0, 6.0]).to_world(bob)).unwrap();
        world.run(120);
        let mut unshifted = world.clone();
        world.shift_origin(offset).unwrap();
        let hit = world.query().cast_ray(Ray::new(Vector::new(0.0, 9.0) - Vector::from(offset), [0.0, -1.0])).unwrap();
        assert_eq!(hit.map(|hit| hit.body), Some(tower[2]));
        assert_eq!(kinds(&world.run(60)), [""; 0]);
        unshifted.run(60);
        assert!(tower.iter().all(|&floor| world.get(floor).is_asleep()));
        assert_at(world.get(bob).position() + Vector::from(offset), unshifted.get(bob).position(), 2e-3);
    }
}
