//! The bundled scenes do what their descriptions say. The tests of the `jostle` command cover five more.

use jostle2d::{Real, Vector};
use jostle2d_sandbox::{Overlays, Session, Stage};

use crate::support::{Play, at, open};

fn after(name: &str, seconds: Real) -> Session {
    let mut session = open(name);
    session.run(seconds);
    session
}

/// The least and the most of a reading, over some seconds.
fn range(session: &mut Session, seconds: Real, reading: impl Fn(&Session) -> Real) -> (Real, Real) {
    (0..(seconds * 60.0) as u32).fold((Real::MAX, Real::MIN), |(least, most), _| {
        session.step();
        (least.min(reading(session)), most.max(reading(session)))
    })
}

#[test]
fn the_wave_reaches_the_far_end_of_the_spring_chain() {
    let (least, most) = range(&mut open("spring_chain"), 2.0, |session| session.place_of("bead_10").y);
    assert!(most - least > 0.4 && least > 6.0);
}

#[test]
fn only_the_last_ball_of_the_cradle_swings_out() {
    let session = after("newtons_cradle", 2.2);
    assert!(session.place_of("ball_4").x > 5.5);
    assert!(session.named("ball_")[..4].iter().all(|ball| (ball.position().y - 1.5).abs() < 0.01));
}

#[test]
fn the_piston_strokes_twice_the_crank_and_pushes_the_balls_out() {
    let mut session = open("gears_and_piston");
    let (least, most) = range(&mut session, 15.0, |session| session.place_of("piston").x);
    assert!((most - least - 3.0).abs() < 0.02);
    assert!((session.named("pinion")[0].angle() / session.named("wheel")[0].angle() - 3.0).abs() < 0.01);
    assert!(session.named("ball").iter().filter(|ball| ball.position().y < 1.0).count() >= 2);
}

#[test]
fn the_fuller_pan_sinks_and_one_kilogram_holds_two() {
    let session = after("pulleys", 10.0);
    assert!(session.place_of("left_pan").y < 0.2);
    assert!(session.place_of("one_kg").y > 1.0 && session.place_of("two_kg").y > 2.0);
}

#[test]
fn the_bridge_bears_the_crates_and_not_the_boulder() {
    let mut session = after("bridge", 4.0);
    assert_eq!(session.world().constraints().count(), 17);
    session.run(8.0);
    assert!(session.world().constraints().count() < 17 && session.place_of("boulder").y < 2.5);
}

#[test]
fn the_pendulums_line_up_again_after_a_minute() {
    let mut session = after("pendulum_wave", 30.0);
    let on_the_right = |session: &Session| session.named("bob").iter().filter(|bob| bob.position().x > 0.0).count();
    assert_eq!(on_the_right(&session), 7);
    session.run(30.0);
    assert_eq!(on_the_right(&session), 15);
}

#[test]
fn the_rigid_beam_stays_level_and_the_others_sag() {
    let session = after("welded_beams", 5.0);
    assert!((session.place_of("rigid_7").y - 8.5).abs() < 0.01);
    assert!(session.place_of("soft_7").y < 5.8 && session.place_of("sprung_7").y < 2.5);
}

#[test]
fn the_wrecking_ball_stretches_one_solvers_chain_and_not_the_others() {
    let session = after("wrecking_ball", 1.5);
    let reach = |stage: &Stage| {
        let ball = stage.world().bodies().find(|body| stage.body_name(body.id()) == Some("ball")).unwrap();
        (ball.position() - Vector::new(-1.0, 12.0)).norm()
    };
    assert!(reach(&session.stages()[0]) > 10.0 && (reach(&session.stages()[1]) - 9.4).abs() < 0.05);
}

#[test]
fn the_cup_catches_peas() {
    let session = after("outlines", 4.0);
    let cup = session.named("cup")[0].aabb();
    assert!(session.named("pea").iter().filter(|pea| cup.contains(&pea.aabb())).count() >= 6);
}

#[test]
fn the_belts_fill_the_bin() {
    let session = after("conveyors", 20.0);
    let is_in_bin = |place: Vector| place.x > 3.4 && place.y < 3.0;
    assert!(session.named("parcel").iter().filter(|parcel| is_in_bin(parcel.position())).count() >= 10);
}

#[test]
fn every_domino_falls() {
    assert!(after("dominoes", 12.0).named("domino").iter().all(|domino| domino.angle() < -0.8));
}

#[test]
fn the_arch_stands_until_a_stone_is_pulled_out() {
    let mut session = after("arch", 4.0);
    assert!(session.place_of("keystone").y > 7.0);
    session.pull(session.place_of("stone_3"), [-9.0, 2.0]);
    session.run(5.0);
    assert!(session.named("stone").iter().all(|stone| stone.position().y < 5.0));
}

#[test]
fn each_ball_bounces_to_the_square_of_its_restitution() {
    for (name, restitution) in [("ball_0", 0.0), ("ball_4", 0.5), ("ball_8", 1.0)] {
        let (_, peak) = range(&mut after("bounces", 1.2), 1.5, |session| session.place_of(name).y);
        assert!((peak - 0.5 - 6.0 * restitution * restitution).abs() < 0.15, "{name} rose to {peak}");
    }
}

#[test]
fn more_friction_slides_slower_and_the_most_stays_put() {
    let session = after("ramps", 2.0);
    let speeds: Vec<_> = session.named("box").iter().map(|body| body.velocity().norm()).collect();
    assert!(speeds.is_sorted_by(|upper, lower| upper > lower) && speeds[3] < 0.01, "{speeds:?}");
}

#[test]
fn each_kind_stops_on_its_own_shelf() {
    let session = after("filters", 4.0);
    for (kind, shelf) in [("ball", 7.5), ("box", 4.5), ("wedge", 1.5)] {
        let loose = session.named(kind).into_iter().filter(|body| body.mass() > 0.0);
        assert_eq!(loose.filter(|body| (shelf..shelf + 1.5).contains(&body.position().y)).count(), 8, "{kind}");
    }
}

#[test]
fn no_pellet_passes_a_plank_or_the_wall() {
    let mut session = after("bullets", 0.8);
    assert!(session.place_of("pellet_0").x < session.place_of("plank_1").x);
    session.run(9.2);
    assert!(session.named("pellet").iter().all(|pellet| pellet.position().x < 9.0));
    assert!(session.named("plank").iter().all(|plank| plank.angle().abs() > 1.0));
}

#[test]
fn the_galton_board_fills_its_middle_bins_most() {
    let session = after("galton_board", 50.0);
    let landed: Vec<_> = session.dynamic().iter().map(|ball| ball.position()).filter(|place| place.y < 6.0).collect();
    let in_band = |from: Real| landed.iter().filter(|place| (from..from + 1.6).contains(&place.x.abs())).count();
    assert!(landed.len() > 190 && in_band(0.0) > in_band(1.6) && in_band(1.6) > 2 * in_band(3.2), "{}", landed.len());
}

#[test]
fn the_lamps_hang_on_their_ropes_and_the_hammock_holds_its_load() {
    let (least, _) = range(&mut open("ropes"), 5.0, |session| session.place_of("lamp_1").y);
    assert!((least - (8.0 - 5.5 - 0.4)).abs() < 0.1);
    assert!(after("hammock", 5.0).named("thing").iter().all(|thing| thing.position().y > 3.0));
}

#[test]
fn the_cart_and_the_pucks_stay_in_the_picture() {
    for name in ["cart_and_hoist", "ice_and_rubber"] {
        let mut session = open(name);
        for _ in 0..40 {
            session.run(1.0);
            assert!(session.dynamic().iter().all(|body| session.home().contains(&body.aabb())), "{name}");
        }
    }
}

#[test]
fn shapes_that_are_poured_from_above_land_in_the_bowl() {
    let mut session = open("paddle_wheel");
    session.press(0, at([0.0, 10.0]));
    session.run(2.0);
    session.release();
    session.run(2.0);
    assert!(
        session.dynamic().iter().filter(|body| body.position().x.abs() < 4.0 && body.position().y < 7.0).count() > 20
    );
}

#[test]
fn things_end_up_on_the_water_and_under_the_oil() {
    let heights = |session: &Session| {
        let mean = |places: &[Vector]| places.iter().map(|place| place.y).sum::<Real>() / places.len() as Real;
        session
            .world()
            .particle_systems()
            .map(|(_, system)| (system.settings().fluid.unwrap().density, mean(system.positions())))
            .collect::<Vec<_>>()
    };
    let [first, second] = heights(&after("oil_and_water", 15.0))[..] else { panic!() };
    assert!((first.0 < second.0) == (first.1 > second.1) && (first.1 - second.1).abs() > 0.8);
    let boat = after("boat", 5.0);
    assert!(boat.place_of("boat").y > 1.5 * heights(&boat)[0].1);
    assert!(after("water_wheel", 6.0).named("wheel")[0].angle().abs() > 2.0);
}

#[test]
fn the_flood_sweeps_the_crates_to_the_far_wall() {
    assert!(after("dam_break", 2.0).named("crate").iter().all(|body| body.position().x > 9.0));
}

#[test]
fn a_sleeping_pyramid_shows_its_contacts() {
    let session = after("pyramid", 2.0);
    let marks = |contacts| session.picture(Overlays { contacts, ..Overlays::default() }).marks.len();
    assert!(session.dynamic().iter().all(|body| body.is_asleep()));
    assert!(marks(true) > marks(false) + 30);
}
