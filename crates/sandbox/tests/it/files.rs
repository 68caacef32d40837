//! Opening, watching and saving scene files.

use std::fs;
use std::path::PathBuf;

use jostle2d_sandbox::files::{Watched, save};
use jostle2d_sandbox::{Session, SolverChoice, SolverKind, Tool, demos};

use crate::support::{Play, one_box, open};

fn empty_folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("sandbox").join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn a_mistake_is_told_with_the_file_and_the_line() {
    let problem = |json: &str| Session::of_file("level.json", json.as_bytes()).unwrap_err().to_string();
    assert!(problem("{\n\"bodeis\": []}").starts_with("level.json: line 2"));
    assert!(problem(r#"{"world": {"solver": {"name": "best"}}}"#).contains("auto, soft, direct, spook"));
    for solver in [r#""substeps": 0"#, r#""name": "spook", "iterations": 0"#, r#""name": "spook", "tolerance": -1"#] {
        let told = problem(&format!("{{\"world\": {{\"solver\":\n{{{solver}}}}}}}"));
        assert!(told.starts_with("level.json: line 2"), "{told}");
    }
}

#[test]
fn an_empty_scene_has_a_view_and_a_scene_may_name_its_solver() {
    let session = Session::of_file("a", br#"{"world": {"solver": {"name": "spook", "iterations": 7}}}"#).unwrap();
    assert!(session.home().size().min() > 0.0);
    let solver = session.stage().solver();
    assert_eq!((solver.kind, solver.iterations, session.world().solver_name()), (SolverKind::Spook, 7, "spook"));
}

#[test]
fn a_watched_file_is_read_once_for_each_change() {
    let path = empty_folder("watch").join("level.json");
    let mut file = Watched::new(&path);
    assert!(file.poll().unwrap().unwrap_err().to_string().contains("level.json"));
    for text in ["{}", "{ }"] {
        assert!(file.poll().is_none());
        save(&path, text).unwrap();
        assert_eq!(file.poll().unwrap().unwrap(), text.as_bytes());
    }
    fs::remove_file(&path).unwrap();
    assert!(file.poll().unwrap().is_err());
}

#[test]
fn a_reload_keeps_the_settings_and_the_tool() {
    let (mut earlier, mut later) = (one_box(), one_box());
    earlier.set_step_rate(128.0);
    earlier.set_tool(Tool::Cut);
    earlier.set_paused(true);
    later.carry_on_from(&earlier);
    assert_eq!((later.world().dt(), later.tool(), later.is_paused()), (1.0 / 128.0, Tool::Cut, true));
}

#[test]
fn a_save_that_fails_leaves_nothing_behind() {
    let folder = empty_folder("save");
    fs::create_dir(folder.join("taken")).unwrap();
    assert!(save(&folder.join("taken"), "{}").unwrap_err().to_string().starts_with("cannot write"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

fn saved_and_opened(session: &Session) -> Session {
    let json = session.to_json().unwrap_or_else(|problem| panic!("{}: {problem}", session.caption().0));
    Session::of_file(session.caption().0, json.as_bytes()).unwrap()
}

#[test]
fn a_saved_scene_has_the_drawing_the_names_and_the_solver_but_not_the_hand() {
    let mut session = one_box();
    session.set_solver(SolverChoice { kind: SolverKind::Soft, substeps: 9, ..SolverChoice::default() });
    session.stroke(Tool::Circle, [3.0, 3.0], [4.0, 3.0]);
    session.set_tool(Tool::Drag);
    session.pull([0.0, 0.5], [0.0, 4.0]);
    let copy = saved_and_opened(&session);
    assert_eq!((copy.world().body_count(), copy.world().constraints().count()), (3, 0));
    assert_eq!((copy.place_of("box"), copy.stage().solver()), (session.place_of("box"), session.stage().solver()));
    assert!(session.is_holding());
}

#[test]
fn every_small_demo_can_be_saved_and_opened() {
    let contents = |session: &Session| {
        let world = session.world();
        let points: usize = world.particle_systems().map(|(_, system)| system.point_count()).sum();
        (world.body_count(), world.constraints().count(), points)
    };
    for mut session in demos::all().map(|demo| open(demo.name())).filter(|session| session.world().body_count() < 300) {
        session.run(0.1);
        assert_eq!(contents(&saved_and_opened(&session)), contents(&session), "{}", session.caption().0);
    }
}
