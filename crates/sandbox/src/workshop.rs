//! The session that runs, and the way back to those that it has replaced.

use crate::{Demo, Outcome, Session};

/// Opens demos and files. A session in which something has been built is put on a shelf, and not discarded.
#[derive(Debug)]
pub struct Workshop {
    /// What runs now.
    pub session: Session,
    /// Oldest first.
    shelf: Vec<Session>,
    /// Those that undoing has left, the nearest last.
    ahead: Vec<Session>,
}

impl Workshop {
    /// Starts with a session.
    pub fn new(session: Session) -> Self {
        Self { session, shelf: Vec::new(), ahead: Vec::new() }
    }

    /// Replaces the session. Says whether the last one had unsaved work, which [`Workshop::go_back`] brings back.
    pub fn open(&mut self, session: Session) -> bool {
        let has_unsaved_work = self.session.has_unsaved_work();
        let earlier = std::mem::replace(&mut self.session, session);
        let kept = self.ahead.drain(..).chain([earlier]).filter(Session::has_history);
        self.shelf.extend(kept.map(Session::shelved));
        has_unsaved_work
    }

    /// As [`Workshop::open`], for a file that has changed. The tool and the pace stay, and so do the user's settings, but for
    /// those that the file has changed itself.
    pub fn reload(&mut self, mut session: Session) -> bool {
        session.carry_on_from(&self.session);
        self.open(session)
    }

    /// The demo that lies so many places on in the list.
    pub fn neighbour(&self, offset: isize) -> &'static Demo {
        let all: Vec<_> = crate::demos::all().collect();
        let place = all.iter().position(|demo| Some(demo.name()) == self.session.demo().map(Demo::name));
        all[place.map_or(0, |place| (place as isize + offset).rem_euclid(all.len() as isize) as usize)]
    }

    /// Whether undoing, and whether redoing, would do anything.
    pub fn ways(&self) -> [bool; 2] {
        let [can_undo, can_redo] = self.session.ways();
        [can_undo || !self.shelf.is_empty(), can_redo || !self.ahead.is_empty()]
    }

    /// Takes back the last edit, or if there is none, the opening of this session. Says whether it is another one now.
    pub fn undo(&mut self) -> bool {
        !self.session.undo() && self.go_back()
    }

    /// The reverse of [`Workshop::undo`].
    pub fn redo(&mut self) -> bool {
        !self.session.redo() && trade(&mut self.session, &mut self.ahead, &mut self.shelf)
    }

    /// Brings back the last session in which something was built, and says whether there was one.
    pub fn go_back(&mut self) -> bool {
        trade(&mut self.session, &mut self.shelf, &mut self.ahead)
    }

    /// Whether closing the window would lose something that was built.
    pub fn has_unsaved_work(&self) -> bool {
        self.shelf.iter().chain(&self.ahead).chain([&self.session]).any(Session::has_unsaved_work)
    }

    /// Opens the bytes of a scene file, as [`Workshop::open`] does. A mistake leaves all as it was.
    pub fn open_file(&mut self, name: &str, bytes: &[u8]) -> Outcome<bool> {
        Ok(self.open(Session::of_file(name, bytes)?))
    }
}

fn trade(current: &mut Session, from: &mut Vec<Session>, to: &mut Vec<Session>) -> bool {
    from.pop().map(|next| to.push(std::mem::replace(current, next).shelved())).is_some()
}
