//! `jostle run --csv`.

use crate::{command, number, scratch, stdout, trace};

const SCENE: &str = r#"{"bodies": [{"name": "ball", "mass": 1, "velocity": [1, 2], "angular_velocity": 3,
    "shapes": [{"type": "circle", "radius": 1}]}],
    "particles": [{"name": "dust", "points": [[5, 6], [7, 8]]}]}"#;

#[test]
fn rows_run_from_the_start_to_the_last_step_and_agree_with_json() {
    let scene = scratch("table.json", SCENE);
    let text = stdout(&scene, "--csv --steps 5 --every 2");
    let lines: Vec<_> = text.lines().collect();
    let start = [
        "step,time,name,point,x,y,angle,vx,vy,angular_velocity,asleep",
        r#"0,0,"ball",,0,0,0,1,2,3,0"#,
        r#"0,0,"dust",0,5,6,,0,0,,0"#,
        r#"0,0,"dust",1,7,8,,0,0,,0"#,
    ];
    assert_eq!(lines[..4], start);
    let balls: Vec<Vec<_>> = lines[1..].iter().step_by(3).map(|line| line.split(',').collect()).collect();
    assert_eq!(balls.iter().map(|cells| cells[0]).collect::<Vec<_>>(), ["0", "2", "4", "5"]);

    let frame = &trace(&scene, "--steps 5").0[0];
    let keys = ["/position/0", "/position/1", "/angle", "/velocity/0", "/velocity/1", "/angular_velocity"];
    for (cell, key) in balls[3][4..].iter().zip(keys) {
        assert_eq!(cell.parse::<f32>().unwrap(), number(frame, "ball", key) as f32, "{key}");
    }
    assert_eq!(stdout(&scene, "--csv --steps 5").lines().count(), 1 + 6 * 3);
}

#[test]
fn names_are_quoted_and_never_formulas() {
    for (name, cell) in [
        ("a,\"b\"\nc", "\"a,\"\"b\"\"\nc\""),
        ("=1+1", "\"'=1+1\""),
        ("+1", "\"'+1\""),
        ("-1", "\"'-1\""),
        ("@x", "\"'@x\""),
        ("\t=1", "\"'\t=1\""),
        ("'=1+1", "\"''=1+1\""),
    ] {
        let scene = scratch("table_names.json", serde_json::json!({"bodies": [{"name": name}]}).to_string());
        let text = stdout(&scene, "--csv --steps 0");
        assert_eq!(text.split_once('\n').unwrap().1, format!("0,0,{cell},,0,0,0,0,0,0,0\n"));
    }
}

#[test]
fn flags_that_a_table_cannot_honour_are_refused() {
    let scene = scratch("table_flags.json", SCENE);
    for flags in ["--csv --json", "--csv --events"] {
        let output = command(&scene, flags).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{flags}");
    }
}
