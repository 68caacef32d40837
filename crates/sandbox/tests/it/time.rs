//! The clock, the timeline, and settings that change on the way.

use jostle2d::{Real, Vector};
use jostle2d_sandbox::{Overlays, Session, SolverChoice, SolverKind, Subject, Tool};

use crate::support::{Play, at, one_box, open};

#[test]
fn the_world_keeps_pace_with_the_clock_at_any_frame_rate() {
    for (frames, speed, steps) in [(144u8, 1.0, 60), (240, 0.25, 15), (200, 2.0, 120)] {
        let mut session = one_box();
        session.set_speed(speed);
        (0..frames).for_each(|_| session.advance(1.001 / Real::from(frames)));
        session.set_paused(true);
        session.advance(1.0);
        assert_eq!(session.world().steps(), steps);
    }
}

#[test]
fn a_stall_is_not_made_up_for() {
    let mut session = one_box();
    [60.0, Real::NAN, -1.0].into_iter().for_each(|seconds| session.advance(seconds));
    assert!((1..=6).contains(&session.world().steps()));
}

#[test]
fn the_picture_moves_between_steps() {
    let mut session = open("falling_ball");
    session.run(0.5);
    let (before, steps) = (session.picture(Overlays::default()), session.world().steps());
    session.advance(0.005);
    assert!(session.world().steps() == steps && session.picture(Overlays::default()) != before);
}

#[test]
fn after_going_back_the_same_future_comes_again() {
    // A scene's actions, a demo's code with its random numbers, and particles.
    for name in ["pyramid", "events", "hammock"] {
        let mut session = open(name);
        session.run(3.0);
        let end = session.world().state_hash();
        session.scrub_to(1.0);
        assert!(session.is_paused() && (session.world().time() - 1.0).abs() < 0.1, "{name}");
        session.run(3.0 - session.world().time() as Real);
        assert_eq!(session.world().state_hash(), end, "{name}");
    }
}

#[test]
fn the_future_stays_until_a_step_replaces_it() {
    let mut session = open("falling_ball");
    session.run(2.0);
    let end = session.world().state_hash();
    session.step_back();
    assert_eq!(session.world().steps(), 119);
    session.scrub_to(0.5);
    session.click(session.place_of("ball"));
    session.scrub_to(99.0);
    assert_eq!(session.world().state_hash(), end);
    session.scrub_to(0.5);
    session.step();
    assert!(*session.span().end() < 0.6);
}

#[test]
fn the_timeline_reaches_back_fifteen_seconds() {
    let mut session = one_box();
    session.run(20.0);
    assert!((session.span().start() - 5.0).abs() < 0.1);
}

#[test]
fn a_moment_of_dragging_comes_back_without_the_hand() {
    let mut session = one_box();
    session.pull([0.0, 0.5], [0.0, 5.0]);
    session.scrub_to(0.3);
    assert!(session.place_of("box").y > 1.0 && session.world().constraints().count() == 0);
}

#[test]
fn settings_act_at_once_and_outlast_a_reset() {
    let mut session = one_box();
    session.stroke(Tool::Circle, [3.0, 3.0], [4.0, 3.0]);
    session.set_solver(SolverChoice { kind: SolverKind::Soft, substeps: 9, ..SolverChoice::default() }).unwrap();
    session.set_gravity(Vector::new(0.0, 2.0)).unwrap();
    session.set_step_rate(120.0).unwrap();
    for bodies in [3, 2] {
        session.run(1.0);
        let world = session.world();
        assert_eq!((world.body_count(), world.steps(), world.stats().solver.substeps), (bodies, 120, 9));
        assert!((session.place_of("box").y - 1.5).abs() < 0.02);
        session.reset();
    }
}

#[test]
fn every_solver_can_take_over_a_running_world() {
    let mut session = open("arch");
    let height = session.place_of("keystone").y;
    for kind in SolverKind::ALL.into_iter().rev() {
        let before = session.stage().solver();
        session.set_solver(SolverChoice { kind, iterations: 100, ..before }).unwrap();
        session.run(0.2);
        assert_eq!(session.world().solver_name() == "spook", kind == SolverKind::Spook);
        assert!((session.place_of("keystone").y - height).abs() < 0.1);
    }
}

#[test]
fn a_setting_that_is_refused_is_told_and_not_kept() {
    let mut session = one_box();
    assert!(session.set_step_rate(0.0).is_err());
    session.reset();
    session.run(1.0);
    assert_eq!(session.world().steps(), 60);
}

#[test]
fn the_profile_has_the_stages_of_the_latest_steps() {
    let mut session = open("pyramid");
    session.run(3.0);
    assert_eq!(session.profile().steps().count(), 120);
    assert!(session.profile().means().any(|(name, mean)| name == "solve" && mean > 0.0));
}

#[test]
fn the_profile_lists_its_stages_before_the_first_step() {
    let means: Vec<_> = one_box().profile().means().map(|(name, mean)| format!("{name} {mean}")).collect();
    assert!(means.iter().any(|line| line == "solve 0"), "{means:?}");
}

#[test]
fn a_slip_of_the_pointer_or_a_stray_key_keeps_the_future() {
    let mut session = open("falling_ball");
    session.run(2.0);
    let end = session.world().state_hash();
    session.scrub_to(0.5);
    let ball = session.place_of("ball");
    session.press(0, at(ball));
    session.point_at(at(ball + Vector::new(0.03, 0.0)));
    session.release();
    session.finish_polygon();
    session.stroke(Tool::Cut, [8.0, 8.0], [9.0, 9.0]);
    session.stroke(Tool::Box, [8.0, 8.0], [8.0, 8.0]);
    assert!(session.type_into(Subject::World, "Gravity x", "abc").is_err());
    session.scrub_to(99.0);
    assert_eq!(session.world().state_hash(), end);
}

#[test]
fn time_does_not_jump_after_a_pause() {
    let mut session = one_box();
    session.set_paused(true);
    session.set_paused(false);
    session.advance(1.0);
    assert_eq!(session.world().steps(), 1);
}

#[test]
fn actions_keep_their_times_and_their_impulses_at_any_rate_and_through_a_save() {
    let json = br#"{"world": {"gravity": [0, 0]}, "bodies": [{"name": "puck", "mass": 1}], "actions": [
        {"step": 61, "do": "apply_force", "body": "puck", "force": [60, 0]},
        {"step": 120, "do": "apply_force", "body": "puck", "force": [1, 0], "steps": 60}]}"#;
    for rate in [30.0, 60.0, 100.0, 480.0] {
        let mut session = Session::of_file("puck.json", json).unwrap();
        session.set_step_rate(rate).unwrap();
        for (seconds, speed) in [(0.9, 0.0), (0.6, 1.0), (1.0, 1.5), (1.0, 2.0)] {
            session.run(seconds);
            let error = session.named("puck")[0].velocity().x - speed;
            assert!(error.abs() < 0.02, "{error} at {rate} Hz");
            if speed > 0.0 {
                session = session.saved_and_opened();
            }
        }
    }
}
