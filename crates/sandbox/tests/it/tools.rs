//! The tools, and the camera.

use jostle2d::{Aabb, BodyType, Real, Vector};
use jostle2d_sandbox::{Camera, Fingers, Motion, Tool, Touch, Value};

use crate::support::{Play, at, one_box, open};

#[test]
fn a_body_is_lifted_and_falls_when_let_go() {
    let mut session = one_box();
    session.pull([0.0, 0.5], [3.0, 4.0]);
    session.run(0.5);
    assert!((session.place_of("box") - Vector::new(3.0, 4.0)).norm() < 0.05);
    session.release();
    session.run(2.0);
    assert!(session.place_of("box").y < 0.51 && session.world().constraints().count() == 0);
}

#[test]
fn while_paused_a_body_is_carried() {
    let mut session = one_box();
    session.set_paused(true);
    session.stroke(Tool::Drag, [0.25, 0.5], [2.25, 3.5]);
    assert_eq!((session.place_of("box"), session.world().steps()), (Vector::new(2.0, 3.5), 0));
}

#[test]
fn a_press_on_the_scenery_picks_it_and_leaves_the_view_to_pan() {
    let mut session = one_box();
    assert!(!session.press(0, at([5.0, -1.0])));
    assert_eq!(session.stage().body_name(session.picked().unwrap().id()), Some("floor"));
    assert!(!session.press(0, at([5.0, 5.0])) && session.picked().is_none());
}

#[test]
fn drawn_shapes_have_the_drawn_size_and_the_density_of_the_scene() {
    let mut session = one_box();
    session.stroke(Tool::Box, [2.0, 1.0], [5.0, 3.0]);
    assert_eq!(
        (session.picked().unwrap().aabb(), session.picked().unwrap().mass()),
        (Aabb::new([2.0, 1.0], [5.0, 3.0]), 12.0)
    );
    session.set_draws_static(true);
    session.stroke(Tool::Circle, [-4.0, 4.0], [-4.0, 5.0]);
    let circle = session.picked().unwrap();
    assert_eq!((circle.aabb(), circle.body_type()), (Aabb::new([-5.0, 3.0], [-3.0, 5.0]), BodyType::Static));
}

#[test]
fn a_click_with_a_tool_that_needs_a_drag_does_nothing() {
    let mut session = one_box();
    for tool in [Tool::Box, Tool::Circle, Tool::Cut] {
        session.stroke(tool, [0.0, 0.5], [0.0, 0.5]);
    }
    assert!(session.world().body_count() == 2 && session.take_problem().is_none());
}

#[test]
fn a_concave_polygon_is_clicked_and_a_crossed_one_refused() {
    let mut session = one_box();
    session.set_tool(Tool::Polygon);
    for corner in [[2.0, 1.0], [4.0, 1.0], [4.0, 2.0], [3.0, 2.0], [3.0, 3.0], [2.0, 3.0], [2.05, 1.05]] {
        session.click(corner);
    }
    assert!((session.picked().unwrap().mass() - 2.0 * 3.0).abs() < 1e-3);

    for corner in [[6.0, 1.0], [8.0, 3.0], [8.0, 1.0], [6.0, 4.0]] {
        session.click(corner);
    }
    session.finish_polygon();
    assert!(session.take_problem().unwrap().to_string().contains("cross"));
    assert_eq!(session.world().body_count(), 3);
    // The outline is still there, to be mended.
    session.undo();
    session.finish_polygon();
    assert_eq!(session.world().body_count(), 4);
}

#[test]
fn an_outline_that_runs_past_its_start_closes() {
    for (past, spiral) in [(0.3, 0.0), (0.3, 0.3), (0.3, -0.3), (1.5, 0.1)] {
        let mut session = one_box();
        session.set_tool(Tool::Polygon);
        session.press(0, at([6.0, 4.0]));
        for share in (0..=100u8).map(|step| Real::from(step) / 100.0) {
            let (angle, radius) = ((std::f32::consts::TAU + past) * share, 2.0 + spiral * share);
            session.point_at(at([4.0 + radius * angle.cos(), 4.0 + radius * angle.sin()]));
        }
        session.release();
        let area = std::f32::consts::PI * (2.0 + 0.5 * spiral).powi(2);
        assert!((session.picked().unwrap().mass() / (2.0 * area) - 1.0).abs() < 0.05, "{past} {spiral}");
    }
}

#[test]
fn an_outline_is_drawn_freehand() {
    let mut session = one_box();
    session.set_tool(Tool::Polygon);
    session.press(0, at([6.0, 4.0]));
    for angle in (0..=100u8).map(|share| std::f32::consts::TAU * Real::from(share) / 100.0) {
        session.point_at(at([4.0 + 2.0 * angle.cos(), 4.0 + 2.0 * angle.sin()]));
    }
    session.release();
    assert!((session.picked().unwrap().mass() / (2.0 * 4.0 * std::f32::consts::PI) - 1.0).abs() < 0.02);
}

#[test]
fn a_click_drops_one_shape_and_holding_pours() {
    let mut session = one_box();
    session.set_tool(Tool::Drop);
    session.click([5.0, 5.0]);
    session.run(1.0);
    assert_eq!(session.world().body_count(), 3);
    session.press(0, at([-5.0, 9.0]));
    session.run(1.0);
    assert!(session.world().body_count() > 10);
}

#[test]
fn a_cut_halves_a_box_and_a_blast_throws_it() {
    let mut session = one_box();
    session.stroke(Tool::Cut, [-1.0, 0.5], [1.0, 0.5]);
    assert!(session.dynamic().len() == 2 && session.dynamic().iter().all(|half| (half.mass() - 1.0).abs() < 1e-3));
    session.stroke(Tool::Blast, [-1.5, 0.5], [-1.5, 0.5]);
    assert!(session.dynamic().iter().all(|half| half.velocity().x > 3.0));
}

#[test]
fn a_cut_rope_drops_its_lamp() {
    let mut session = open("ropes");
    session.stroke(Tool::Cut, [-1.0, 7.0], [2.0, 7.0]);
    session.run(2.0);
    assert!(session.place_of("lamp_1").y < 1.0 && session.place_of("lamp_0").y > 3.0);
}

#[test]
fn an_edit_that_the_engine_refuses_is_told_and_changes_nothing() {
    let mut session = one_box();
    session.click([0.0, 0.5]);
    session.set("Restitution", Value::Number(0.5));
    assert!(session.type_into(session.subject().unwrap(), "Mass", "-1").unwrap_err().to_string().contains("mass"));
    let body = session.picked().unwrap();
    assert_eq!((body.mass(), body.shapes().next().unwrap().restitution()), (2.0, 0.5));
}

#[test]
fn zooming_keeps_the_point_under_the_pointer_and_panning_takes_it_along() {
    let (pane, pointer) = (Vector::new(800.0, 400.0), Vector::new(120.0, -50.0));
    let mut camera = Camera::framing(Aabb::new([0.0, 0.0], [10.0, 10.0]), pane);
    assert_eq!(camera.view(pane), Aabb::new([-5.0, 0.0], [15.0, 10.0]));
    let point = camera.to_world(pointer);
    camera.zoom(3.0, pointer);
    camera.pan(Vector::new(30.0, 40.0));
    assert!((camera.to_screen(point) - pointer - Vector::new(30.0, 40.0)).norm() < 0.01);
    camera.zoom(Real::INFINITY, pointer);
    assert!(camera.pixel() > 0.0);
}

#[test]
fn a_cut_severs_a_rope_that_is_a_joint_and_leaves_no_seams() {
    let mut session = open("slicing");
    session.stroke(Tool::Cut, [5.0, 9.0], [7.0, 9.0]);
    assert_eq!(session.world().constraints().count(), 0);
    let mass = |session: &jostle2d_sandbox::Session| session.dynamic().iter().map(|body| body.mass()).sum::<Real>();
    let before = mass(&session);
    session.stroke(Tool::Cut, [-9.0, 1.4], [-4.5, 1.6]);
    assert!(session.dynamic().len() == 6 && session.dynamic().iter().all(|body| body.shapes().count() == 1));
    assert!((mass(&session) - before).abs() < 1e-3);
}

#[test]
fn a_cut_jelly_is_left_as_its_skin() {
    let mut session = open("soft_bodies");
    session.stroke(Tool::Cut, [-5.6, 1.3], [-4.9, 1.3]);
    let (_, jelly) = session.world().particle_systems().last().unwrap();
    assert_eq!((jelly.areas().count(), jelly.link_count()), (0, jelly.point_count() - 1));
}

#[test]
fn a_blast_moves_a_cloth() {
    let mut session = open("cloth");
    session.stroke(Tool::Blast, [0.0, 6.0], [0.0, 6.0]);
    let (_, cloth) = session.world().particle_systems().next().unwrap();
    assert!(cloth.velocities().iter().any(|velocity| velocity.norm() > 8.0));
}

#[test]
fn a_pinch_takes_back_what_its_first_finger_did_and_the_pad_is_no_part_of_it() {
    let (mut fingers, place) = (Fingers::default(), |x| Vector::new(x, 0.0));
    let touches = [
        (9, Touch::StartOnPad(place(5.0)), None),
        (1, Touch::Start(place(100.0)), Some(Motion::Press(place(100.0)))),
        (2, Touch::Start(place(200.0)), Some(Motion::Abandon)),
        (2, Touch::Move(place(300.0)), Some(Motion::Pinch { factor: 2.0, about: place(200.0), shift: place(50.0) })),
        (2, Touch::End, None),
        (1, Touch::Move(place(0.0)), None),
        (1, Touch::End, None),
        (3, Touch::Start(place(1.0)), Some(Motion::Press(place(1.0)))),
        (3, Touch::End, Some(Motion::Release)),
    ];
    touches.into_iter().for_each(|(id, touch, motion)| assert_eq!(fingers.follow(id, touch), motion));
    assert_eq!(fingers.on_pad().collect::<Vec<_>>(), [place(5.0)]);

    for tool in Tool::ALL {
        let mut session = one_box();
        let before = session.world().state_hash();
        session.set_tool(tool);
        session.press(0, at([-1.0, 1.0]));
        session.point_at(at([1.0, 0.2]));
        session.abandon_gesture();
        session.release();
        assert_eq!((session.world().state_hash(), session.ways()), (before, [false; 2]), "{tool:?}");
    }
}
