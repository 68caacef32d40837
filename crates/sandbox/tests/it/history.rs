//! Nothing that was made is lost.

use jostle2d_sandbox::{Session, Tool, Value, Workshop};

use crate::support::{Play, one_box, open};

fn drawing() -> Session {
    let mut session = one_box();
    session.run(1.0);
    session.stroke(Tool::Circle, [3.0, 3.0], [4.0, 3.0]);
    session
}

#[test]
fn every_edit_is_undone_and_redone_by_itself() {
    let edits: [fn(&mut Session); 11] = [
        |session| session.stroke(Tool::Box, [2.0, 2.0], [4.0, 3.0]),
        |session| session.set("Mass", Value::Number(9.0)),
        |session| session.copy_picked(),
        |session| session.remove_picked(),
        |session| session.stroke(Tool::Joint, [3.0, 2.5], [3.0, 2.5]),
        |session| session.stroke(Tool::Drag, [0.0, 0.5], [-3.0, 0.5]),
        |session| session.stroke(Tool::Rope, [0.0, 9.0], [0.0, 5.0]),
        |session| session.stroke(Tool::Water, [6.0, 0.0], [7.0, 1.0]),
        |session| session.stroke(Tool::Drop, [9.0, 9.0], [9.0, 9.0]),
        |session| session.stroke(Tool::Cut, [-4.0, 0.5], [-2.0, 0.5]),
        |session| session.stroke(Tool::Blast, [-4.0, 0.5], [-4.0, 0.5]),
    ];
    let mut session = one_box();
    session.set_paused(true);
    let mut hashes = vec![session.world().state_hash()];
    for edit in edits {
        edit(&mut session);
        assert!(session.take_problem().is_none() && hashes.last() != Some(&session.world().state_hash()));
        hashes.push(session.world().state_hash());
    }
    for &hash in hashes.iter().rev().skip(1) {
        assert!(session.undo() && session.world().state_hash() == hash);
    }
    assert!(!session.undo() && !session.has_unsaved_work());
    for &hash in &hashes[1..] {
        assert!(session.redo() && session.world().state_hash() == hash);
    }
    assert!(!session.redo() && session.has_unsaved_work());
}

#[test]
fn a_drawing_comes_back_after_a_reset_or_a_journey_to_before_it() {
    let ways: [fn(&mut Session); 3] = [
        |session| session.reset(),
        |session| {
            session.scrub_to(0.5);
            session.run(0.1);
        },
        |session| {
            session.scrub_to(0.5);
            session.stroke(Tool::Blast, [-1.0, 0.5], [-1.0, 0.5]);
            session.undo();
        },
    ];
    for way in ways {
        let mut session = drawing();
        session.run(1.0);
        let hash = session.world().state_hash();
        way(&mut session);
        assert_eq!(session.world().body_count(), 2);
        assert!(session.undo() && session.world().state_hash() == hash);
    }
}

#[test]
fn a_drawing_comes_back_after_other_demos_and_files() {
    let mut workshop = Workshop::new(drawing());
    let hash = workshop.session.world().state_hash();
    assert!(workshop.open(open("arch")) && !workshop.open(open("ramps")) && workshop.has_unsaved_work());
    assert!(workshop.open_file("bad.json", b"{").is_err() && workshop.open_file("good.json", b"{}").is_ok());
    assert!(workshop.undo() && workshop.session.world().state_hash() == hash);
    assert!(workshop.redo() && workshop.session.caption().0 == "good");
    assert!(workshop.go_back());
    workshop.session.note_saved();
    assert!(!workshop.has_unsaved_work());
    // So it does after its file has changed under it.
    workshop.reload(one_box());
    assert!(workshop.undo() && workshop.session.world().state_hash() == hash);
}

#[test]
fn playing_is_not_work() {
    let mut workshop = Workshop::new(open("drop"));
    workshop.session.click([0.0, 20.0]);
    workshop.session.stroke(Tool::Blast, [0.0, 9.0], [0.0, 9.0]);
    assert!(!workshop.has_unsaved_work() && !workshop.open(open("arch")) && workshop.ways() == [false; 2]);
}
