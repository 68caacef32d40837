//! `--rollback`, `--save` and `--resume`.

use std::path::{Path, PathBuf};

use crate::{bundled, command, scratch, trace};

/// Bodies come and go, and a force is held across the moment of saving.
const BUSY: &str = r#"{"world": {"steps": 120}, "bodies": [
    {"name": "floor", "shapes": [{"type": "plane"}]},
    {"name": "zone", "position": [0, 1], "shapes": [{"type": "box", "width": 3, "height": 1, "sensor": true}]},
    {"name": "a", "mass": 1, "position": [0, 0.5], "shapes": [{"type": "box", "width": 1, "height": 1}]},
    {"name": "b", "mass": 200, "position": [0.2, 2], "shapes": [{"type": "circle", "radius": 0.5}]}],
  "constraints": [{"type": "distance", "body_b": "b", "local_anchor_a": [0, 3], "break_force": 2100}],
  "actions": [
    {"step": 10, "do": "add_body", "body": {"name": "c", "mass": 1, "position": [0.3, 4], "shapes": [{"type": "circle", "radius": 0.3}]}},
    {"step": 20, "do": "remove_body", "body": "c"},
    {"step": 30, "do": "add_body", "body": {"name": "d", "mass": 1, "position": [-0.3, 4], "shapes": [{"type": "circle", "radius": 0.3}]}},
    {"step": 40, "do": "apply_force", "body": "b", "force": [500, -900], "steps": 30},
    {"step": 50, "do": "apply_impulse", "body": "d", "impulse": [1, 0]},
    {"step": 90, "do": "remove_body", "body": "a"}]}"#;

fn place(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

#[test]
fn rolling_back_and_resuming_end_as_an_unbroken_run_does() {
    let (scene, file) = (scratch("busy.json", BUSY), place("busy.world"));
    for solver in ["auto", "soft", "direct", "spook"] {
        let run = |flags: String| trace(&scene, &format!("--solver {solver} {flags}"));
        let (frames, whole) = run("--events --every 1".into());
        let (replayed, summary) = run("--events --every 1 --rollback 7".into());
        assert_eq!((&replayed, &summary["hash"]), (&frames, &whole["hash"]));
        for stop in [0, 25, 50, 51, 119] {
            run(format!("--steps {stop} --save {}", file.display()));
            let (rest, summary) = run(format!("--events --every 1 --threads 2 --resume {}", file.display()));
            assert_eq!((&rest[..], &summary["hash"]), (&frames[stop..], &whole["hash"]), "{solver} from {stop}");
        }
    }
}

#[test]
fn a_file_that_does_not_fit_is_refused_and_a_failed_run_leaves_the_old_one() {
    let (scene, file) = (bundled("falling_ball.json"), place("refused.world"));
    trace(&scene, &format!("--steps 5 --save {}", file.display()));
    let saved = std::fs::read(&file).unwrap();
    let refusal = |scene: &Path, flags: String| {
        let output = command(scene, &flags).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &[][..]), "{flags}");
        String::from_utf8(output.stderr).unwrap()
    };
    let resume = |file: &Path| format!("--resume {}", file.display());
    assert!(refusal(&bundled("pyramid.json"), resume(&file)).contains("not from this scene"));
    assert!(refusal(&scene, resume(&file) + " --solver spook").contains("saved on the solver auto"));
    assert!(refusal(&scene, resume(&scene)).contains("must start with"));
    let cut = scratch("cut.world", &saved[..saved.len() - 1]);
    assert!(refusal(&scene, format!("{} --save {}", resume(&cut), file.display())).contains("undamaged"));
    assert!(refusal(&scene, format!("--save {}", place("no/such/folder").display())).contains("cannot write"));
    assert!(refusal(&scene, "--rollback 0".into()).contains("--rollback"));
    assert_eq!(std::fs::read(&file).unwrap(), saved);
}

#[cfg(unix)]
#[test]
fn saving_keeps_the_mode_of_a_file_and_refuses_a_read_only_one() {
    use std::fs::{Permissions, metadata, read, set_permissions};
    use std::os::unix::fs::PermissionsExt;

    // A file that the last run left read-only could not be made anew.
    std::fs::remove_file(place("private.world")).ok();
    let (scene, file) = (bundled("falling_ball.json"), scratch("private.world", "old"));
    let save = format!("--steps 1 --save {}", file.display());
    set_permissions(&file, Permissions::from_mode(0o600)).unwrap();
    trace(&scene, &save);
    assert_eq!(metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);

    std::fs::write(&file, "old").unwrap();
    set_permissions(&file, Permissions::from_mode(0o400)).unwrap();
    let output = command(&scene, &save).output().unwrap();
    assert_eq!((output.status.code(), &read(&file).unwrap()[..]), (Some(2), &b"old"[..]));
    assert!(String::from_utf8(output.stderr).unwrap().contains("read-only"));
}
