//! What `jostle run` prints.

use serde_json::{Value, json};

use crate::{bundled, number, scratch, stdout, trace};

#[test]
fn the_starting_frame_gives_back_the_file_exactly() {
    let scene = r#"{"bodies": [{"name": "a \"b\"", "mass": 1, "position": [0.1, 16777216], "angle": 0.3}]}"#;
    let text = stdout(&scratch("start.json", scene), "--json --steps 0");
    let frame = concat!(
        r#"{"step":0,"time":0.0,"bodies":[{"name":"a \"b\"","position":[0.1,16777216.0],"angle":0.3,"#,
        r#""velocity":[0.0,0.0],"angular_velocity":0.0,"asleep":false}],"particles":[],"events":[]}"#,
    );
    let summary =
        r#"{"summary":{"steps":0,"step_ms_total":0.0,"step_ms_max":0.0,"step_ms_max_after_first":0.0,"hash":""#;
    assert!(text.starts_with(&format!("{frame}\n{summary}")), "{text}");
}

#[test]
fn frames_come_every_k_steps_and_at_the_end_but_never_twice() {
    let steps = |flags| -> Vec<u64> {
        let (frames, _) = trace(&bundled("falling_ball.json"), flags);
        frames.iter().map(|frame| frame["step"].as_u64().unwrap()).collect()
    };
    assert_eq!(steps(""), [600]);
    assert_eq!(steps("--steps 10 --every 4"), [4, 8, 10]);
    assert_eq!(steps("--steps 8 --every 4"), [4, 8]);
    assert_eq!(steps("--steps 0 --every 4"), [0]);
}

#[test]
fn a_second_of_free_fall() {
    let (frames, summary) = trace(&bundled("falling_ball.json"), "--steps 60");
    assert_eq!((&frames[0]["time"], &summary["steps"]), (&json!(1.0), &json!(60)));
    assert!((number(&frames[0], "ball", "/velocity/1") + 9.82).abs() < 1e-3);
    let (total, slowest) = (summary["step_ms_total"].as_f64().unwrap(), summary["step_ms_max"].as_f64().unwrap());
    assert!(0.0 < slowest && slowest < total, "{summary}");
    assert_eq!(summary["hash"].as_str().unwrap().len(), 16);
}

#[test]
fn events_come_once_with_names_and_only_on_request() {
    let scene = scratch(
        "events.json",
        r#"{"world": {"steps": 200},
            "bodies": [{"name": "floor", "shapes": [{"type": "plane"}]},
                {"name": "crate", "mass": 1, "position": [0, 0.5], "shapes": [{"type": "box", "width": 1, "height": 1}]}],
            "actions": [{"step": 100, "do": "set_mass", "body": "crate", "mass": 2},
                {"step": 110, "do": "remove_body", "body": "crate"}]}"#,
    );
    let (frames, _) = trace(&scene, "--events --every 100");
    let words = |frame: &Value| -> Vec<String> {
        let line = |event: &Value| {
            let mut names: Vec<_> = ["a", "b"].iter().filter_map(|key| event[key].as_str()).collect();
            names.sort_unstable();
            format!("{} {}", event["type"].as_str().unwrap(), names.join(" "))
        };
        frame["events"].as_array().unwrap().iter().map(line).collect()
    };
    assert_eq!(words(&frames[0]), ["begin_contact crate floor", "sleep crate"]);
    assert_eq!(words(&frames[1]), ["wake crate", "end_contact crate floor"]);
    assert_eq!((&frames[0]["events"][0]["step"], &frames[1]["events"][1]["step"]), (&json!(1), &json!(111)));
    assert_eq!(trace(&scene, "").0[0]["events"], json!([]));
}

#[test]
fn a_broken_constraint_is_named_and_later_actions_on_it_do_nothing() {
    let scene = r#"{"world": {"steps": 10}, "bodies": [{"mass": 10, "shapes": [{"type": "circle", "radius": 1}]}],
        "constraints": [{"name": "nail", "type": "revolute", "body_b": "0", "anchor": [0, 0], "break_force": 5}],
        "actions": [{"step": 5, "do": "set_motor", "constraint": "nail", "motor": {"speed": 1, "max_force": 9}}]}"#;
    let (frames, _) = trace(&scratch("nail.json", scene), "--events");
    assert_eq!(frames[0]["events"], json!([{"step": 1, "type": "constraint_broken", "a": "nail"}]));
    assert_eq!(number(&frames[0], "0", "/angular_velocity"), 0.0);
}

#[test]
fn the_hash_follows_the_state_and_not_the_flags() {
    let hash = |flags| trace(&bundled("paddle_wheel.json"), flags).1["hash"].clone();
    let plain = hash("");
    for flags in ["--threads 3", "--simd scalar", "--simd auto --solver auto", "--events --every 7"] {
        assert_eq!(hash(flags), plain, "{flags}");
    }
    assert_ne!(hash("--steps 599"), plain);
}

#[test]
fn the_report_shows_the_world_and_the_stages() {
    let scene = bundled("falling_ball.json");
    let report = stdout(&scene, "--events");
    let hash = trace(&scene, "").1["hash"].take();
    let expected = ["600 steps, 10.00 s", "bodies 2 (awake 0)", "sleep 1", "asleep", "narrow phase", "100%"];
    for words in expected.into_iter().chain(hash.as_str()) {
        assert!(report.contains(words), "{words} is not in:\n{report}");
    }
    assert!(!stdout(&scene, "--steps 0").contains("NaN"));
}
