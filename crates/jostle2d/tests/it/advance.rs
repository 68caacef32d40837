//! Frames of any length: the accumulator, interpolation and hooks.

use jostle2d::AdvanceWarning;
use jostle2d::prelude::*;

use crate::support::{DT, Shorthands, assert_at, assert_near, ball, grounded, kinds, unit_box, weightless};

const FRAME_RATES: [u32; 4] = [30, 50, 60, 144];

#[test]
fn a_force_on_every_frame_gives_the_same_motion_at_any_frame_rate() {
    let positions = FRAME_RATES.map(|rate| {
        let mut world = weightless();
        let body = world.add(unit_box(0.0, 0.0).mass(2.0));
        for _ in 0..2 * rate {
            world.edit(body).apply_force([6.0, 0.0]).unwrap();
            world.edit(body).apply_torque(1.0).unwrap();
            assert_eq!(world.advance(1.0 / rate as Real).warning, None);
        }
        assert_eq!(world.steps(), 120, "{rate} frames a second");
        assert_at(world.get(body).velocity(), [6.0, 0.0], 1e-3);
        assert_near(world.get(body).angular_velocity(), 6.0, 1e-3);
        world.get(body).position()
    });
    positions.into_iter().for_each(|position| assert_at(position, positions[0], 1e-3));
    assert_at(positions[0], [6.0, 0.0], 0.06);
}

#[test]
fn a_force_in_a_frame_without_a_step_is_not_lost() {
    let mut world = weightless();
    let body = world.add(ball(0.0, 0.0));
    world.edit(body).apply_force([100.0, 0.0]).unwrap();
    assert_eq!(world.advance(0.004).steps, 0);
    (0..40).for_each(|_| _ = world.advance(0.007));
    assert_near(world.get(body).velocity().x, 0.4, 1e-4);
}

struct Thrusters {
    early: BodyId,
    late: BodyId,
}

impl Hooks for Thrusters {
    fn before_step(&mut self, world: &mut World) {
        world.edit(self.early).apply_force([6.0, 0.0]).unwrap();
    }

    fn after_step(&mut self, world: &mut World) {
        world.edit(self.late).apply_force([6.0, 0.0]).unwrap();
    }
}

#[test]
fn a_force_in_either_hook_acts_for_one_step_at_any_frame_rate() {
    for rate in FRAME_RATES {
        let mut world = weightless();
        let mut hooks = Thrusters { early: world.add(ball(0.0, 0.0)), late: world.add(ball(0.0, 5.0)) };
        (0..rate).for_each(|_| _ = world.advance_with(1.0 / rate as Real, &mut hooks));
        assert_near(world.get(hooks.early).velocity().x, 6.0, 1e-3);
        assert_near(world.get(hooks.late).velocity().x, 6.0 * 59.0 * DT, 1e-3);
    }
}

#[test]
fn hooks_run_round_each_step_and_may_edit_the_world() {
    struct Sweeper(Vec<(&'static str, u64)>);
    impl Hooks for Sweeper {
        fn before_step(&mut self, world: &mut World) {
            self.0.push(("before", world.steps()));
        }
        fn after_step(&mut self, world: &mut World) {
            self.0.push(("after", world.steps()));
            if let Some(&Event::BeginContact(contact)) = world.events().last() {
                contact.bodies.into_iter().for_each(|body| assert!(world.remove_body(body)));
            }
        }
    }
    let (mut world, _) = grounded();
    world.add(unit_box(0.0, 0.5));
    let mut sweeper = Sweeper(Vec::new());
    world.advance_with(2.5 * DT, &mut sweeper);
    assert_eq!(sweeper.0, [("before", 0), ("after", 1), ("before", 1), ("after", 2)]);
    assert_eq!((kinds(world.events()), world.body_count()), (vec!["begin", "end"], 0));
}

#[test]
fn a_long_frame_is_capped_and_leaves_no_debt() {
    let mut world = jostle2d::world().max_steps(5).build().unwrap();
    let long = world.advance(1.0);
    assert_eq!((long.steps, long.warning), (5, Some(AdvanceWarning::FellBehind)));
    assert_near(long.dropped, 1.0 - 5.0 * DT, 1e-6);
    let next = world.advance(DT);
    assert_eq!((next.steps, next.dropped, next.warning), (1, 0.0, None));
    assert_near(world.time() as Real, 6.0 * DT, 1e-6);
}

#[test]
fn a_much_shorter_step_leaves_no_debt_either() {
    let mut world = jostle2d::world().dt(1.0).build().unwrap();
    assert_eq!(world.advance(0.9).steps, 0);
    world.set_dt(0.01).unwrap();
    world.advance(0.01);
    assert_eq!(world.advance(0.01).steps, 1);
}

#[test]
fn odd_frame_times_get_a_warning() {
    let mut world = weightless();
    let in_milliseconds = world.advance(16.7);
    assert_eq!((in_milliseconds.steps, in_milliseconds.warning), (1, Some(AdvanceWarning::LooksLikeMilliseconds)));
    assert!(in_milliseconds.warning.unwrap().to_string().contains("milliseconds"));
    for frame in [-0.1, Real::NAN, Real::INFINITY] {
        let refused = world.advance(frame);
        assert_eq!((refused.steps, refused.warning), (0, Some(AdvanceWarning::NotATime)));
    }
    assert_eq!(world.advance(DT).steps, 1);
}

#[test]
fn interpolated_poses_move_evenly_one_step_behind() {
    let mut world = weightless();
    let offset_disc = Shape::circle(0.5).position([1.0, 0.0]);
    let body = world.add(Body::dynamic().velocity([3.0, 0.0]).angular_velocity(2.0).shape(offset_disc));
    for frame in 1..=144 {
        world.advance(1.0 / 144.0);
        let time = (frame as Real / 144.0 - DT).max(0.0);
        let pose = world.get(body).interpolated_pose();
        assert_near(pose.angle(), 2.0 * time, 1e-4);
        assert_at(pose.to_world([1.0, 0.0]), [1.0 + 3.0 * time, 0.0], 1e-4);
    }
}

#[test]
fn a_caller_with_its_own_clock_can_ask_for_any_share_of_the_step() {
    let mut world = weightless();
    let body = world.add(ball(0.0, 0.0).velocity([60.0, 0.0]));
    world.run(3);
    for alpha in [0.0, 0.25, 1.0] {
        assert_at(world.get(body).pose_at(alpha).position, [2.0 + alpha, 0.0], 1e-5);
    }
    assert_eq!(world.get(body).interpolated_pose(), world.get(body).pose());
}

#[test]
fn a_teleport_is_not_interpolated() {
    let mut world = weightless();
    let body = world.add(ball(0.0, 0.0).velocity([6.0, 0.0]).angular_velocity(3.0));
    world.advance(1.25 * DT);
    world.edit(body).set_position_and_angle([50.0, 7.0], 1.0).unwrap();
    world.advance(0.25 * DT);
    assert_eq!(world.get(body).interpolated_pose(), Pose::new([50.0, 7.0], 1.0));
    world.advance(DT);
    assert_at(world.get(body).interpolated_pose().position, [50.0 + 3.0 * DT, 7.0], 1e-4);
}

#[test]
fn sprites_that_follow_the_moved_bodies_are_never_out_of_date() {
    let (mut world, ground) = grounded();
    let bodies = [ground, world.add(unit_box(0.0, 1.0)), world.add(ball(3.0, 4.0))];
    let mut sprites = bodies.map(|body| world.get(body).pose());
    for frame in 0..600 {
        match frame {
            40 => world.edit(bodies[2]).set_enabled(false),
            60 => world.edit(bodies[2]).set_enabled(true),
            80 => world.edit(bodies[2]).set_body_type(BodyType::Static).unwrap(),
            300 => world.edit(ground).set_position([0.0, -0.5]).unwrap(),
            _ => {}
        }
        world.advance(1.0 / 144.0);
        for body in world.moved_bodies() {
            sprites[bodies.iter().position(|&id| id == body.id()).unwrap()] = body.interpolated_pose();
        }
        assert_eq!(sprites, bodies.map(|body| world.get(body).interpolated_pose()), "frame {frame}");
    }
    assert_eq!(world.moved_bodies().count(), 0);
}

#[test]
fn a_time_scale_changes_how_many_steps_a_frame_makes_and_not_the_motion() {
    for (scale, frames) in [(0.25, 240), (3.0, 20)] {
        let mut world = crate::support::weightless();
        let body = world.add(ball(0.0, 0.0));
        world.set_time_scale(scale).unwrap();
        for _ in 0..frames {
            world.edit(body).apply_force([2.0, 0.0]).unwrap();
            assert_eq!(world.advance(1.0 / 60.0).warning, None);
        }
        assert_eq!(world.steps(), 60);
        assert_near(world.get(body).velocity().x, 2.0, 1e-4);
        world.set_time_scale(0.0).unwrap();
        assert!(world.advance(0.1).steps == 0 && world.set_time_scale(-1.0).is_err());
    }
}

#[test]
fn gravity_that_is_switched_off_keeps_its_value() {
    let mut world = crate::support::open_air();
    let body = world.add(ball(0.0, 0.0));
    world.set_gravity_enabled(false);
    world.run(60);
    assert!(world.get(body).is_asleep() && world.gravity().y == -10.0);
    world.set_gravity_enabled(true);
    world.run(60);
    assert_near(world.get(body).velocity().y, -10.0, 1e-3);
}

#[test]
fn an_ambient_force_lets_a_body_sleep() {
    let mut world = crate::support::open_air();
    let body = world.add(ball(0.0, 0.0));
    for _ in 0..120 {
        world.edit(body).apply_ambient_force([0.0, 10.0], 0.0).unwrap();
        world.step();
    }
    assert!(world.get(body).is_asleep() && world.get(body).position().y == 0.0);
}
