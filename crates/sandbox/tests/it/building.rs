//! Joints, ropes and water, the inspector and the plot.

use jostle2d::{Real, Vector};
use jostle2d_sandbox::{Color, JointKind, Keys, Overlays, Quantity, Session, Subject, Tool, Value};

use crate::support::{PIXEL, Play, at, one_box, open};

const GRAVITY: Real = 9.82;

/// Draws a box of 2 kg in the air, with its centre at a height of 5 m.
fn draw_box(session: &mut Session, x: Real) -> jostle2d::BodyId {
    session.stroke(Tool::Box, [x - 0.5, 4.5], [x + 0.5, 5.5]);
    session.picked().unwrap().id()
}

fn join(session: &mut Session, kind: JointKind, from: [Real; 2], to: [Real; 2]) {
    *session.joint_kind() = kind;
    session.stroke(Tool::Joint, from, to);
}

fn last(session: &Session, quantity: Quantity) -> Real {
    session.plot(quantity).last().unwrap().1
}

#[test]
fn every_kind_of_joint_is_made_by_a_stroke_and_can_be_clicked_saved_and_removed() {
    for (kind, name, _) in JointKind::ALL {
        let mut session = one_box();
        let [hung, _] = [3.0, 6.0].map(|x| draw_box(&mut session, x));
        let (to, mark) = match kind {
            JointKind::Gear => ([6.0, 5.0], [4.5, 5.0]),
            JointKind::Pulley => ([6.0, 5.0], [3.0, 6.5]),
            JointKind::Rod | JointKind::Tether | JointKind::Spring | JointKind::Cable => ([3.0, 8.0], [3.0, 7.0]),
            JointKind::Slider => ([4.0, 5.0], [3.0, 5.0]),
            _ => ([3.0, 5.0], [3.0, 5.0]),
        };
        join(&mut session, kind, [3.0, 5.0], to);
        let joint = session.subject();
        assert!(matches!(joint, Some(Subject::Joint(_))), "{name}: {:?}", session.take_problem());
        let mut copy = session.saved_and_opened();
        copy.run(3.0);
        let is_borne = copy.world().body(hung).unwrap().position().y > 4.5;
        assert_eq!(is_borne, !matches!(kind, JointKind::Gear | JointKind::Coil), "{name}");

        session.set_tool(Tool::Drag);
        session.click(mark);
        assert_eq!(session.subject(), joint, "{name}");
        session.remove_picked();
        assert_eq!((session.world().constraints().count(), session.world().body_count()), (0, 4), "{name}");
    }
}

#[test]
fn a_joint_with_nothing_to_join_is_refused_in_words() {
    for (kind, name, _) in JointKind::ALL {
        let mut session = one_box();
        join(&mut session, kind, [3.0, 5.0], [4.0, 5.0]);
        assert!(session.take_problem().is_some() && session.ways() == [false; 2], "{name}");
    }
}

#[test]
fn a_motor_follows_its_keys_up_to_its_limits_and_is_marked() {
    let mut session = one_box();
    let arm = draw_box(&mut session, 3.0);
    join(&mut session, JointKind::Hinge, [3.0, 5.0], [3.0, 5.0]);
    let marks = |session: &Session| session.picture_of(session.home().padded(9.0), Overlays::default()).marks.len();
    let unmarked = marks(&session);
    session.set("Motor", Value::Switch(true));
    assert!(marks(&session) > unmarked);
    session.set("Keys", Value::Choice(2, &[]));
    session.set("Motor speed", Value::Number(1.0));
    session.set("Limits", Value::Switch(true));
    session.set("Most, °", Value::Number(90.0));
    let mut session = session.saved_and_opened();
    let turns = [
        (Keys::NONE, 1.0, 0.0),
        (Keys { up: true, ..Keys::NONE }, 3.0, 90.0),
        (Keys { down: true, ..Keys::NONE }, 4.0, -45.0),
    ];
    for (keys, seconds, degrees) in turns {
        session.hold(keys, seconds);
        assert!(
            (session.world().body(arm).unwrap().angle().to_degrees() - degrees).abs() < 1.5 && session.takes_keys()
        );
    }
}

#[test]
fn a_joint_is_plotted_and_breaks_at_its_force() {
    let mut session = one_box();
    draw_box(&mut session, 3.0);
    join(&mut session, JointKind::Rod, [3.0, 5.0], [3.0, 8.0]);
    session.set("Breaks at force", Value::Number(20.0));
    session.run(0.4);
    assert!(
        (last(&session, Quantity::Force) - 2.0 * GRAVITY).abs() < 0.01 && last(&session, Quantity::Speed).abs() < 1e-3
    );
    session.set("Breaks at force", Value::Number(19.0));
    session.run(0.1);
    assert_eq!(session.subject(), None);
}

#[test]
fn a_falling_body_and_a_spring_keep_their_energy_in_the_plot() {
    let mut session = one_box();
    draw_box(&mut session, 3.0);
    session.run(0.5);
    assert!((last(&session, Quantity::Speed) - 0.5 * GRAVITY).abs() < 1e-3 && last(&session, Quantity::Force) < 0.01);
    assert!(session.plot(Quantity::Energy).all(|(_, energy)| (energy / (10.0 * GRAVITY) - 1.0).abs() < 0.01));
    session.scrub_to(0.25);
    assert_eq!(session.plot(Quantity::Speed).count(), 15);

    let mut session = one_box();
    draw_box(&mut session, 3.0);
    join(&mut session, JointKind::Spring, [3.0, 5.0], [3.0, 8.0]);
    session.set("Damping", Value::Number(0.0));
    session.run(1.0);
    assert!(session.plot(Quantity::Energy).all(|(_, energy)| (energy - 10.0 * GRAVITY).abs() < 0.1));
}

#[test]
fn a_rope_bears_a_box_and_water_floats_one() {
    let mut session = one_box();
    let hung = draw_box(&mut session, 6.0);
    session.set_tool(Tool::Drag);
    session.click([0.0, 0.5]);
    let float = session.picked().unwrap().id();
    session.stroke(Tool::Rope, [6.0, 9.0], [6.0, 5.4]);
    session.set_draws_static(true);
    session.stroke(Tool::Box, [-2.5, 0.0], [-2.0, 5.0]);
    session.stroke(Tool::Box, [2.0, 0.0], [2.5, 5.0]);
    session.stroke(Tool::Water, [-2.0, 0.0], [2.0, 2.2]);
    session.run(6.0);
    assert!((session.world().body(hung).unwrap().position().y - 5.0).abs() < 0.05);
    // The water was poured round the whole box, and only half of it stays under.
    let height = session.world().body(float).unwrap().position().y;
    assert!((height - 2.075).abs() < 0.1, "{height}");

    session.stroke(Tool::Water, [-99.0, 0.0], [99.0, 99.0]);
    assert!(session.take_problem().unwrap().to_string().contains("too much"));
    session.set_tool(Tool::Drag);
    session.click([1.7, 0.3]);
    session.remove_picked();
    assert_eq!(session.world().particle_systems().count(), 1);
}

#[test]
fn while_paused_a_machine_is_moved_turned_copied_and_coloured_with_its_anchors() {
    let mut session = one_box();
    session.set_paused(true);
    let arm = draw_box(&mut session, 3.0);
    join(&mut session, JointKind::Weld, [2.6, 5.4], [2.6, 5.4]);
    session.stroke(Tool::Drag, [3.0, 5.0], [5.0, 7.0]);
    // The knob is 64 pixels along the body.
    assert!(session.press(0, at([5.0 + 64.0 * PIXEL, 7.0])));
    session.point_at(at([5.0, 9.0]));
    session.release();
    session.set("Colour", Value::Color(Color::nth(5)));
    session.copy_picked();
    let copy = session.picked().unwrap().id();
    session.run(1.0);
    for (id, x) in [(arm, 5.0), (copy, 6.1)] {
        let body = session.world().body(id).unwrap();
        assert!(
            (body.position() - Vector::new(x, 7.0)).norm() < 0.01 && (body.angle().to_degrees() - 90.0).abs() < 0.5
        );
        assert!(session.fields(Subject::Body(id)).iter().any(|field| field.value == Value::Color(Color::nth(5))));
    }
}

#[test]
fn what_is_typed_is_used_or_refused_in_words() {
    let mut session = one_box();
    session.click([0.0, 0.5]);
    let first = session.subject().unwrap();
    draw_box(&mut session, 3.0);
    for (typed, mass) in [("2,5", 2.5), (" 1 000 ", 1000.0), ("0,125", 0.125), ("1e3", 1000.0), ("3.", 3.0)] {
        session.type_into(first, "Mass", typed).unwrap();
        assert_eq!((session.named("box")[0].mass(), session.picked().unwrap().mass()), (mass, 2.0));
    }
    let before = session.world().state_hash();
    for (subject, label, typed, words) in [
        (first, "Mass", "abc", "not a number"),
        (first, "Mass", "", "not a number"),
        (first, "Mass", "1e30", "too large"),
        (first, "Mass", "1,000", "could be 1000 or 1.000"),
        (first, "Position x", "none", "finite"),
        (Subject::World, "Gravity y", "-", "not a number"),
        (Subject::World, "Sub-steps", "2.5", "whole number"),
        (Subject::World, "Step rate, Hz", "0", "from 10 to 1000"),
    ] {
        let told = session.type_into(subject, label, typed).unwrap_err().to_string();
        assert!(told.starts_with(label) && told.contains(words), "{told}");
        assert_eq!(session.world().state_hash(), before);
    }
}

#[test]
fn a_friction_that_a_contact_material_overrules_says_so() {
    let notes = |mut session: Session, place: [Real; 2]| {
        session.click(place);
        session
            .fields(session.subject().unwrap())
            .iter()
            .filter_map(|field| field.note.and(Some(field.label)))
            .collect::<Vec<_>>()
    };
    assert_eq!(notes(open("ice_and_rubber"), [0.0, 0.1]), ["Friction"]);
    assert!(notes(one_box(), [0.0, 0.5]).is_empty());
}
