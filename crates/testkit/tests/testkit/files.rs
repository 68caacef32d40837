use std::collections::HashSet;

use jostle2d_testkit::scenes::{self, Workload};
use serde_json::Value;

use crate::entries;

/// Follows the scene's bodies by name, asserting that each name is new and that each reference is to a live body.
/// Returns how many dynamic bodies are left.
fn follow_bodies(workload: &Workload) -> usize {
    let name = |value: &Value| value.as_str().expect("a name").to_owned();
    let bodies = entries(workload, "bodies");
    let mut live: HashSet<_> = bodies.iter().map(|body| name(&body["name"])).collect();
    assert_eq!(live.len(), bodies.len());
    for hinge in entries(workload, "constraints") {
        assert!(hinge.get("body_a").into_iter().chain([&hinge["body_b"]]).all(|body| live.contains(&name(body))));
    }
    for action in entries(workload, "actions") {
        assert!(action["step"].as_u64().expect("a step") < u64::from(workload.steps()));
        let is_sound = match action["do"].as_str() {
            Some("add_body") => live.insert(name(&action["body"]["name"])),
            Some("remove_body") => live.remove(&name(&action["body"])),
            _ => live.contains(&name(&action["body"])),
        };
        assert!(is_sound, "{action}");
    }
    live.len() - bodies.iter().filter(|body| body["type"] != "dynamic").count()
}

#[test]
fn size_counts_the_moving_bodies() {
    for scene in scenes::all() {
        for (size, tolerance) in [(400, 0.2), (scene.full_size(), 0.001)] {
            let count = follow_bodies(&scene.build(size));
            assert!((count as f64 / f64::from(size) - 1.0).abs() < tolerance, "{}: {count} for {size}", scene.name());
        }
    }
}

#[test]
fn the_smallest_sizes_still_have_something_that_moves() {
    for scene in scenes::all() {
        for size in 0..12 {
            assert!(follow_bodies(&scene.build(size)) > 0, "{} at {size}", scene.name());
        }
    }
}

#[test]
fn building_twice_gives_the_same_file() {
    for scene in scenes::all() {
        assert_eq!(scene.build(100).json(), scene.build(100).json());
    }
}

#[test]
fn each_name_finds_its_own_scene() {
    for scene in scenes::all() {
        assert_eq!(scenes::find(scene.name()).map(|found| found.description()), Some(scene.description()));
    }
    assert!(scenes::find("no_such_scene").is_none());
}
