//! Opening, watching and saving scene files.

use std::fs;
use std::path::PathBuf;

use jostle2d_sandbox::files::{Saving, Watched, save};
use jostle2d_sandbox::{Color, Session, SolverChoice, SolverKind, Subject, Tool, Value, Workshop, demos, link};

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
fn a_reload_keeps_the_tool_and_the_settings_that_the_file_has_not_changed() {
    let file = |world: &str| Session::of_file("a.json", format!(r#"{{"world": {{{world}}}}}"#).as_bytes()).unwrap();
    let mut workshop = Workshop::new(file(""));
    workshop.session.set_step_rate(128.0).and(workshop.session.set_gravity([1.0, 1.0].into())).unwrap();
    workshop.session.set_tool(Tool::Cut);
    workshop.session.set_paused(true);
    workshop.reload(file(r#""gravity": [0, -2]"#));
    let (later, world) = (&workshop.session, workshop.session.world());
    assert_eq!((world.dt(), world.gravity().y, later.tool(), later.is_paused()), (1.0 / 128.0, -2.0, Tool::Cut, true));

    // Opening it anew is no reload.
    workshop.open(file(""));
    assert_eq!(workshop.session.world().dt(), 1.0 / 60.0);
}

#[test]
fn saving_asks_before_it_replaces_a_file_and_does_not_reload_it() {
    let folder = empty_folder("replace");
    let [old, other] = ["old.json", "other.json"].map(|name| folder.join(name));
    [&old, &other].into_iter().for_each(|path| fs::write(path, "mine").unwrap());
    let mut saving = Saving::new(&folder.join("old"), "{}".to_owned());
    assert!(saving.submit().unwrap().is_none() && saving.would_replace());
    // The answer was for that file alone.
    saving.path = other.display().to_string();
    assert!(!saving.would_replace() && saving.submit().unwrap().is_none());
    let mut watched = saving.submit().unwrap().unwrap();
    assert_eq!([&old, &other].map(|path| fs::read_to_string(path).unwrap()), ["mine", "{}"]);
    assert!(watched.poll().is_none());
    fs::write(&other, "{ }").unwrap();
    assert_eq!(watched.poll().unwrap().unwrap(), b"{ }");

    saving.path = folder.join("no/such/folder.json").display().to_string();
    assert!(saving.submit().is_err());
    saving.path = folder.join("new").display().to_string();
    assert_eq!(saving.submit().unwrap().unwrap().path(), folder.join("new.json"));
}

#[test]
fn a_world_opens_from_a_file_or_a_link_with_its_picture_view_settings_and_name() {
    for name in ["ramps", "ropes", "workbench", "pyramid"] {
        let mut session = open(name);
        session.set_paused(true);
        session.stroke(Tool::Circle, [0.0, -900.0], [1.0, -900.0]);
        session.pick(Subject::Body(session.dynamic()[0].id()));
        session.remove_picked();
        session.type_into(Subject::World, "Name", " My: world ").and(session.set_step_rate(100.0)).unwrap();
        session.overlays.bounds = true;
        let link = link::write(&session.to_json(session.home()).unwrap()).unwrap();
        let wrapped = format!("https://example.org/{}\n{}", &link[..50], &link[50..]);
        let mut copy = Session::of_file("link", &link::read(&wrapped).unwrap().unwrap()).unwrap();
        copy.set_paused(true);
        assert_eq!((copy.caption().0, copy.file_name().as_str()), ("My: world", "my_world.json"));
        assert_eq!((copy.home(), copy.overlays, copy.world().dt()), (session.home(), session.overlays, 0.01));
        let colors = |session: &Session| {
            let mut colors: Vec<_> = session.picture(session.overlays).marks.into_iter().map(|mark| mark.1.0).collect();
            colors.sort_unstable();
            colors
        };
        assert!(colors(&copy) == colors(&session), "{name}");
        assert!(link::read(&link[..link.len() / 2]).unwrap().is_err() && link::read("#cloth").is_none());
    }
}

#[test]
fn a_files_own_user_data_is_kept() {
    let json = br#"{"bodies": [{"mass": 1, "user_data": 77, "shapes": [{"type": "circle", "radius": 1}]}]}"#;
    let mut session = Session::of_file("a.json", json).unwrap();
    session.click([0.0, 0.0]);
    assert!(session.set_field(session.subject().unwrap(), "Colour", Value::Color(Color::nth(3))).is_err());
    assert_eq!(session.saved_and_opened().dynamic()[0].user_data(), 77);
}

#[test]
fn a_save_that_fails_leaves_nothing_behind() {
    let folder = empty_folder("save");
    fs::create_dir(folder.join("taken")).unwrap();
    assert!(save(&folder.join("taken"), "{}").unwrap_err().to_string().starts_with("cannot write"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_saved_scene_has_the_drawing_the_names_and_the_solver_but_not_the_hand() {
    let mut session = one_box();
    session.set_solver(SolverChoice { kind: SolverKind::Soft, substeps: 9, ..SolverChoice::default() }).unwrap();
    session.stroke(Tool::Circle, [3.0, 3.0], [4.0, 3.0]);
    session.set_tool(Tool::Drag);
    session.pull([0.0, 0.5], [0.0, 4.0]);
    let copy = session.saved_and_opened();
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
        assert_eq!(contents(&session.saved_and_opened()), contents(&session), "{}", session.caption().0);
    }
}
