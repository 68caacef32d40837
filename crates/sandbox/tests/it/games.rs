//! The demos that have code of their own can be played as their lines say.

use jostle2d::{Form, Real, Vector};
use jostle2d_sandbox::{Keys, Overlays, Session, Tool};

use crate::support::{Play, at, open};

/// The numbers in the demo's status line.
fn score(session: &Session) -> Vec<u32> {
    session.stage().status().unwrap().split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

fn links(session: &Session) -> usize {
    session.world().particle_systems().map(|(_, system)| system.link_count()).sum()
}

#[test]
fn the_slingshot_hits_the_castle_and_reloads() {
    let mut session = open("slingshot");
    session.run(1.0);
    assert_eq!(score(&session), [0, 6]);
    let (bodies, roof) = (session.world().body_count(), session.dynamic().iter().rev().nth(1).unwrap().id());
    session.pull([-9.5, 3.1], [-11.9, 2.2]);
    session.run(0.3);
    session.release();
    session.run(6.0);
    assert_eq!((score(&session)[0], session.world().body_count()), (1, bodies + 1));
    assert!(session.world().body(roof).unwrap().position().y < 7.0);
}

#[test]
fn the_hero_jumps_through_ledges_and_drops_through_them() {
    let mut session = open("obstacle_course");
    session.hold(Keys { left: true, ..Keys::NONE }, 0.55);
    for _ in 0..3 {
        session.hold(Keys { up: true, ..Keys::NONE }, 0.1);
        session.run(1.0);
    }
    assert!((session.hero().unwrap().y - 6.75).abs() < 0.05 && score(&session)[0] == 2);
    session.hold(Keys { down: true, ..Keys::NONE }, 2.5);
    assert!(session.hero().unwrap().y < 0.8);
}

#[test]
fn the_hero_runs_up_the_steps_and_over_the_bridge() {
    let mut session = open("obstacle_course");
    session.hold(Keys { right: true, ..Keys::NONE }, 4.5);
    assert!(session.hero().unwrap().x > 21.0 && session.hero().unwrap().y > 1.5 && score(&session)[0] >= 2);
}

#[test]
fn the_platformers_hero_gets_through_the_tunnel_only_if_it_crouches() {
    let mut session = open("platformer");
    session.hold(Keys { right: true, ..Keys::NONE }, 3.0);
    assert_eq!((session.hero().unwrap().x.round(), score(&session)[0]), (14.0, 4));
    session.hold(Keys { right: true, down: true, ..Keys::NONE }, 0.7);
    assert!(session.hero().unwrap().x > 17.0 && score(&session)[0] == 3);
}

#[test]
fn a_click_fires_a_shell_through_the_glass_into_the_hill() {
    let mut session = open("artillery");
    session.click([24.0, 7.2]);
    session.run(3.0);
    assert_eq!(score(&session), [1, 0]);
}

#[test]
fn the_pinball_is_launched_scores_and_drains() {
    let mut session = open("pinball");
    session.hold(Keys { down: true, ..Keys::NONE }, 30.0);
    assert!(score(&session).iter().all(|&count| count > 0));
}

#[test]
fn the_car_climbs_the_hills_and_brakes() {
    let mut session = open("car");
    session.hold(Keys { right: true, ..Keys::NONE }, 15.0);
    assert!(session.hero().unwrap().x > 120.0);
    session.hold(Keys { down: true, ..Keys::NONE }, 6.0);
    assert!(score(&session)[0] < 2);
}

/// Plays with keys that go by where the hero is, and by the time, until the goal is reached.
fn play_through(name: &str, seconds: f64, keys: impl Fn(Vector, f64) -> Keys) -> Session {
    let mut session = open(name);
    while session.stage().finished_at().is_none() {
        let (place, time) = (session.hero().unwrap(), session.world().time());
        assert!(time < seconds, "the hero is stuck at {place:?}");
        session.set_keys(keys(place, time));
        session.step();
    }
    session
}

const RIGHT: Keys = Keys { right: true, ..Keys::NONE };

#[test]
fn the_car_reaches_its_flag() {
    play_through("car", 120.0, |_, _| Keys { up: true, ..RIGHT });
}

#[test]
fn the_obstacle_course_can_be_finished() {
    // It hops along, and then waits on the lift until that is up.
    play_through("obstacle_course", 90.0, |place, time| match place.x {
        ..42.0 => Keys { up: place.x > 22.0 && time % 0.2 < 0.1, ..RIGHT },
        44.0.. if place.y < 7.2 => Keys::NONE,
        _ => Keys { up: place.y > 7.2 && time % 0.2 < 0.1, ..RIGHT },
    });
}

#[test]
fn the_platformer_can_be_finished() {
    play_through("platformer", 30.0, |place, _| Keys {
        down: (13.0..15.0).contains(&place.x),
        up: (23.0..29.3).contains(&place.x),
        ..RIGHT
    });
}

#[test]
fn the_workbenchs_cart_drives_both_ways() {
    let mut session = open("workbench");
    for (keys, x) in [(RIGHT, 7.9), (Keys { left: true, ..Keys::NONE }, -7.9)] {
        session.hold(keys, 6.0);
        assert!((session.dynamic()[0].position().x - x).abs() < 1.5);
    }
}

#[test]
fn hard_cornering_leaves_skid_marks() {
    let marks = |corners: bool| {
        let mut session = open("top_down");
        session.hold(Keys { up: true, ..Keys::NONE }, 2.5);
        session.hold(Keys { up: true, right: corners, ..Keys::NONE }, 0.5);
        session.picture(Overlays::default()).marks.len()
    };
    assert!(marks(true) > marks(false) + 20);
}

#[test]
fn the_top_down_car_speeds_up_and_turns_left() {
    let mut session = open("top_down");
    session.hold(Keys { up: true, ..Keys::NONE }, 1.5);
    assert!(score(&session)[0] > 25);
    session.hold(Keys { left: true, ..Keys::NONE }, 0.6);
    assert!(session.dynamic().last().unwrap().angle() > 0.3);
}

#[test]
fn a_billiard_ball_is_potted_and_the_break_scatters_the_rack() {
    let mut session = open("billiards");
    session.set_paused(true);
    session.stroke(Tool::Drag, [4.5, 0.0], [-8.5, 3.5]);
    session.stroke(Tool::Drag, [-5.0, 0.0], [-3.5, -1.5]);
    session.run(2.0);
    assert_eq!((score(&session)[0], session.dynamic().len()), (1, 15));

    session.reset();
    session.stroke(Tool::Drag, [-5.0, 0.0], [-9.5, 0.02]);
    session.run(1.0);
    assert!(session.dynamic().iter().filter(|ball| ball.velocity().norm() > 0.2).count() >= 8);
    session.run(15.0);
    assert!(session.dynamic().iter().all(|ball| ball.is_asleep() && ball.position().x.abs() < 10.3));
}

#[test]
fn the_ragdolls_tumble_down_in_one_piece() {
    let mut session = open("ragdoll_stairs");
    let height = |session: &Session| session.dynamic().iter().map(|part| part.position().y).sum::<Real>() / 66.0;
    let before = height(&session);
    session.run(5.0);
    assert!(height(&session) < before - 2.5 && session.world().constraints().count() == 60);
}

#[test]
fn the_wall_shelters_the_last_pyramid_from_a_blast() {
    let mut session = open("explosions");
    session.click([6.5, 1.0]);
    let is_thrown = |side: fn(Real) -> bool| {
        session.dynamic().iter().any(|body| side(body.position().x) && body.velocity().norm() > 1.0)
    };
    assert!(is_thrown(|x| x < 7.0) && !is_thrown(|x| x > 7.0));
}

#[test]
fn a_dug_shaft_lets_the_balls_out() {
    let mut session = open("digging");
    session.run(1.0);
    assert!(session.dynamic().iter().all(|ball| ball.position().y > 7.0));
    session.pull([-5.0, 1.0], [-5.0, 8.0]);
    session.release();
    session.run(4.0);
    assert!(session.dynamic().iter().filter(|ball| ball.position().y < 2.0).count() > 30);
}

#[test]
fn the_cloth_hangs_whole_until_it_is_pulled() {
    let mut session = open("cloth");
    let whole = links(&session);
    session.run(2.0);
    assert_eq!(links(&session), whole);
    session.pull([0.0, 6.0], [4.0, 0.5]);
    session.release();
    assert!(links(&session) < whole);
    let pinned =
        session.world().particle_systems().flat_map(|(_, cloth)| cloth.points()).filter(|(_, point)| point.pinned);
    assert_eq!(pinned.count(), 13);
}

#[test]
fn jellies_keep_their_area_and_can_be_lifted_by_the_middle() {
    let mut session = open("soft_bodies");
    session.run(4.0);
    for (_, jelly) in session.world().particle_systems() {
        let (id, _, area) = jelly.areas().next().unwrap();
        assert!((jelly.enclosed_area(id).unwrap() / area - 1.0).abs() < 0.05);
    }
    let middle = |session: &Session| {
        let (_, jelly) = session.world().particle_systems().next().unwrap();
        jelly.points().map(|(_, point)| point.position).sum::<Vector>() / jelly.point_count() as Real
    };
    let from = middle(&session);
    session.pull(from, [0.0, 10.0]);
    session.run(1.0);
    assert!(middle(&session).y > 6.0);
}

#[test]
fn the_grains_turn_the_wheel() {
    let mut session = open("grains");
    session.run(3.0);
    assert!(session.dynamic()[0].angle() > 0.5);
}

#[test]
fn light_things_float_and_the_anchor_sinks() {
    let mut session = open("buoyancy");
    session.run(10.0);
    let heights: Vec<_> = session.dynamic().iter().map(|body| body.position().y).collect();
    assert!(heights[..4].is_sorted_by(|lighter, heavier| lighter > heavier) && heights[3] > -0.8, "{heights:?}");
    assert_eq!(heights.iter().filter(|&&height| height < -3.5).count(), 1);
}

#[test]
fn the_updraught_lifts_light_things_only() {
    let mut session = open("wind");
    session.run(10.0);
    let bodies = session.dynamic();
    assert!(bodies.iter().any(|body| body.position().y > 5.0));
    assert!(bodies.iter().filter(|body| body.mass() > 5.0).all(|body| body.position().y < 3.0));
}

#[test]
fn the_rocks_stay_in_orbit() {
    let mut session = open("planet");
    session.run(10.0);
    let is_in_orbit = |place: Vector| (6.0..10.5).contains(&place.norm());
    assert_eq!(session.dynamic().iter().filter(|body| is_in_orbit(body.position())).count(), 144);
}

#[test]
fn every_ray_of_the_lamp_ends_on_a_shape() {
    let mut session = open("rays");
    let lamp = Vector::new(9.9, 6.0);
    session.point_at(at(lamp));
    let marks = session.picture(Overlays::default()).marks;
    let ends: Vec<_> = marks
        .iter()
        .filter(|(points, _)| points.len() == 3 && points[0] == lamp)
        .map(|(points, _)| points[1])
        .collect();
    assert_eq!(ends.len(), 720);
    assert!(ends.into_iter().all(|end| session.world().query().nearest(end, 0.01).unwrap().is_some()));
}

#[test]
fn the_hook_sorts_the_balls_and_the_sensor_counts_them() {
    let mut session = open("events");
    session.run(12.0);
    let sensor = session.world().bodies().flat_map(|body| body.shapes()).find(|shape| shape.is_sensor()).unwrap();
    let inside: Vec<_> =
        sensor.overlaps().filter(|shape| matches!(shape.geometry().form(), Form::Circle { .. })).collect();
    assert!(inside.len() >= 4 && score(&session)[0] as usize >= inside.len());
    let colour = inside[0].body().user_data();
    assert!(inside.iter().all(|ball| ball.body().user_data() == colour));
    assert!(session.dynamic().iter().any(|ball| ball.user_data() != colour && ball.position().y < 1.0));
}
