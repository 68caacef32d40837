use std::f64::consts::PI;

use jostle2d_testkit::scenes::{self, BodyState, Workload};

use crate::{build, entries};

const STILL: [f64; 2] = [0.0, 0.0];

fn at(name: &str, position: [f64; 2]) -> BodyState {
    BodyState::new(name, position, 0.0, STILL)
}

/// The bodies that are not static, as they start.
fn start(workload: &Workload) -> Vec<BodyState> {
    let moving = entries(workload, "bodies").into_iter().filter(|body| body["type"] != "static");
    let states = moving.map(|body| {
        let vector = |key: &str| [0, 1].map(|axis| body[key][axis].as_f64().unwrap_or(0.0));
        BodyState::new(body["name"].as_str().expect("a name"), vector("position"), 0.0, vector("velocity"))
    });
    states.collect()
}

#[track_caller]
fn assert_defect(workload: &Workload, bodies: &[BodyState], expected: f64) {
    let defect = workload.defect(bodies);
    assert!((defect - expected).abs() < 1e-9, "{defect}, not {expected} {}", workload.defect_unit());
}

#[test]
fn every_scene_starts_without_a_defect() {
    // Debris starts with nothing to measure.
    for scene in scenes::all().iter().filter(|scene| scene.name() != "debris") {
        for size in [1, 30, 700] {
            let workload = scene.build(size);
            assert_defect(&workload, &start(&workload), 0.0);
        }
    }
}

#[test]
fn missing_or_broken_states_are_infinitely_wrong() {
    for scene in scenes::all() {
        let workload = scene.build(30);
        assert_eq!(workload.defect(&[]), f64::INFINITY, "{}", scene.name());
        let mut bodies = start(&workload);
        bodies.push(at("stray", [f64::NAN, 0.0]));
        assert_eq!(workload.defect(&bodies), f64::INFINITY, "{}", scene.name());
    }
}

#[test]
fn drift_is_that_of_the_body_that_moved_most() {
    let bodies = [at("0_0_0", [-0.6, 0.5]), at("0_0_1", [0.5, 0.5]), at("0_1_0", [0.3, 1.1])];
    assert_defect(&build("large_pyramid", 3), &bodies, 0.5);
}

#[test]
fn overlap_is_shared_among_the_bodies_present() {
    // The boxes are 0.25 m wide. The first two straddle a whole coordinate, where a grid search could miss them.
    let bodies = [at("0_0", [-0.05, 0.0]), at("0_1", [0.05, 0.0]), at("1_0", [1.0, 0.0])];
    assert_defect(&build("tumbler", 4), &bodies, 0.15 / 3.0);
}

#[test]
fn each_escaped_body_adds_a_metre() {
    assert_defect(&build("tumbler", 4), &[at("0_0", STILL), at("0_1", [0.0, -1e30])], 1.0);
    assert_defect(&build("small_game", 4), &[at("piece0", [0.0, 99.0]), at("piece1", [99.0, 1.0])], 2.0);
    assert_defect(&build("debris", 4), &[at("piece0", [0.0, 0.1]), at("piece1", [0.0, -2.0])], 1.0);
}

#[test]
fn hinge_gaps_follow_the_turn_of_a_body() {
    // Two balls hang from two pins and are hinged to each other. Half a turn opens both hinges of one by 1 m.
    let bodies = [BodyState::new("0_1", [0.0, -1.0], PI, STILL), at("1_1", [1.0, -1.0])];
    assert_defect(&build("joint_grid", 4), &bodies, 2.0 / 3.0);
}

#[test]
fn momentum_is_weighed_by_mass() {
    // The ram has eight times the mass of the one brick, and starts at 40 m/s.
    let moving = |name, speed| BodyState::new(name, STILL, 0.0, [speed, 0.0]);
    assert_defect(&build("smash", 1), &[moving("ram", 35.0), moving("0_0", 40.0)], 0.0);
    assert_defect(&build("smash", 1), &[moving("ram", 30.0), moving("0_0", 0.0)], 25.0);
}

#[test]
fn a_large_ball_overlaps_what_is_far_from_its_centre() {
    // The radii are 1 m and 0.25 m.
    assert_defect(&build("heavy_ball", 1), &[at("ball", [0.9, 1.0]), at("0_0", [2.05, 1.0])], 0.1 / 2.0);
}

#[test]
fn a_chain_is_judged_by_its_stretch() {
    let workload = build("demolition", 40);
    let mut bodies = start(&workload);
    bodies.retain(|body| *body != at("ball", [-8.25, 9.75]));
    bodies.push(at("ball", [-8.56, 9.75]));
    assert_defect(&workload, &bodies, 0.31 / 31.0);
}
