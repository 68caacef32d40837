//! What holds for every demo.

use std::collections::BTreeSet;

use jostle2d::{Aabb, Real, Vector};
use jostle2d_sandbox::{Keys, Overlays, Tool, demos};
use jostle2d_scene::Scene;

use crate::support::{Play, open};

const EVERYTHING: Overlays =
    Overlays { constraints: true, contacts: true, bounds: true, islands: true, sleep: true, centers: true };

#[test]
fn each_has_a_name_of_its_own_and_a_line_on_what_to_try() {
    let names: BTreeSet<_> = demos::all().map(|demo| demo.name()).collect();
    assert!(names.len() >= 30 && names.len() == demos::all().count());
    assert!(demos::all().all(|demo| demo.hint().ends_with('.') && !demo.title().is_empty()));
}

#[test]
fn every_scene_file_is_embedded_described_and_listed() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../demos/scenes")).unwrap();
    let files: BTreeSet<_> = folder.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    let embedded: Vec<_> = jostle2d_demos::all().iter().map(|scene| format!("{}.json", scene.name())).collect();
    assert_eq!(embedded, Vec::from_iter(files));
    assert!(embedded.len() >= 20);
    for scene in jostle2d_demos::all() {
        assert_eq!(Scene::from_json(scene.json()).unwrap().description(), Some(scene.description()));
        assert!(demos::find(scene.name()).is_some(), "{} is not in the playground", scene.name());
    }
}

#[test]
fn each_runs_stays_finite_and_has_something_in_view() {
    let mut outcomes =
        format!("{:24}{:>8}{:>8}{:>8}{:>8}  mean place\n", "demo", "seconds", "bodies", "awake", "joints");
    for demo in demos::all() {
        let mut session = open(demo.name());
        session.run(if session.world().body_count() > 500 { 0.1 } else { 2.0 });
        let (world, name) = (session.world(), demo.name());
        assert!(world.bodies().all(|body| body.is_enabled()), "{name} has set a body aside");
        let points = world.particle_systems().flat_map(|(_, system)| system.points()).map(|(_, point)| point.position);
        let mut places = session.dynamic().into_iter().map(|body| body.position()).chain(points);
        assert!(
            places.any(|place| session.home().overlaps(&Aabb::new(place, place))),
            "{name} shows nothing that moves"
        );
        let marks = session.picture(EVERYTHING).marks;
        assert!(marks.iter().flat_map(|(points, _)| points).all(|point| point.norm().is_finite()), "{name}");

        let (stats, moving) = (world.stats(), session.dynamic());
        let mean = moving.iter().map(|body| body.position()).sum::<Vector>() / moving.len().max(1) as Real;
        let counts = [stats.bodies, stats.awake_bodies, stats.constraints].map(|count| format!("{count:8}")).concat();
        let [x, y] = [mean.x, mean.y].map(|part| (10.0 * part).round() / 10.0 + 0.0);
        outcomes += &format!("{name:24}{:8.1}{counts}  {x:.1}, {y:.1}\n", world.time());
    }
    insta::assert_snapshot!("outcomes", outcomes);
}

#[test]
fn each_gets_along_without_the_bodies_that_the_user_removes() {
    for mut session in demos::all().map(|demo| open(demo.name())).filter(|session| session.world().body_count() < 300) {
        session.set_tool(Tool::Drag);
        let before: Vec<_> = session.world().bodies().map(|body| body.id()).collect();
        let places: Vec<_> = session.world().bodies().map(|body| body.position()).collect();
        // A joint's pin takes the first click.
        for place in places.into_iter().flat_map(|place| [place; 2]) {
            session.click(place);
            session.remove_picked();
        }
        assert!(before.iter().any(|&id| session.world().body(id).is_none()), "{}", session.caption().0);
        session.hold(Keys { right: true, up: true, ..Keys::default() }, 0.1);
        assert!(!session.picture(EVERYTHING).marks.is_empty());
    }
}

#[test]
fn each_overlay_changes_the_picture() {
    let mut session = open("cart_and_hoist");
    session.stroke(Tool::Box, [-4.0, 0.0], [-3.0, 1.0]);
    session.run(1.0);
    let none = Overlays { constraints: false, ..Overlays::default() };
    for overlays in [
        Overlays { constraints: true, ..none },
        Overlays { contacts: true, ..none },
        Overlays { bounds: true, ..none },
        Overlays { islands: true, ..none },
        Overlays { sleep: true, ..none },
        Overlays { centers: true, ..none },
    ] {
        assert!(session.picture(overlays) != session.picture(none), "{overlays:?}");
    }
}

#[test]
fn sleepers_show_their_contacts_and_no_two_marks_look_alike() {
    let mut session = crate::support::one_box();
    session.run(2.0);
    let plain = session.picture(Overlays::default()).marks;
    let added =
        |overlays| session.picture(overlays).marks.into_iter().filter(|mark| !plain.contains(mark)).collect::<Vec<_>>();
    let contacts = added(Overlays { contacts: true, ..Overlays::default() });
    let centers = added(Overlays { centers: true, ..Overlays::default() });
    assert!(
        session.dynamic()[0].is_asleep() && contacts.len() == 4 && centers.iter().all(|(points, _)| points.len() == 2)
    );
    assert!(contacts.iter().all(|mark| mark.1 != jostle2d_sandbox::Color::CHALK));
}

#[test]
fn a_search_finds_headings_and_words_in_any_order() {
    let joints = demos::search(" JOINTS ");
    assert!(joints.iter().any(|(heading, demos)| *heading == "Joints" && demos.len() == 9));
    assert_eq!(demos::search("cradle newton")[0].1[0].name(), "newtons_cradle");
    assert!(demos::search("xyzzy").is_empty());
}
