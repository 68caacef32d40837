//! Undo and redo.

use jostle2d::World;

use super::timeline::Timeline;
use super::{Origin, Session};
use crate::tools::Toolbox;
use crate::{Outcome, Stage};

/// The bodies and contacts of all the moments to undo to, which bounds the memory that they take. The latest ones stay in any case.
const BUDGET: usize = 300_000;
const FEWEST_KEPT: usize = 20;

/// What kind of edit something is. Both can be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// A blast, a cut or a dropped shape, which nobody would miss.
    Play,
    /// Work, which is not discarded without a way back.
    Build,
}

/// A stage that may be about to change.
pub(crate) struct Edit<'a> {
    /// For what is no change, such as taking hold of a body.
    pub stage: &'a mut Stage,
    change: Option<Change>,
    /// The stage as it was, unless the history has a moment for this edit already.
    before: Option<Stage>,
    is_continued: bool,
}

impl Edit<'_> {
    /// The world, to change.
    pub(crate) fn world(&mut self, change: Change) -> &mut World {
        if self.change.replace(change).is_none() && !self.is_continued {
            self.before = Some(self.stage.clone());
        }
        self.stage.world_mut()
    }

    pub(crate) fn take_back(&mut self) {
        if let Some(before) = self.before.take() {
            (*self.stage, self.change) = (before, None);
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct History {
    /// The stages before each edit, oldest first; and before each undo.
    past: Vec<Vec<Stage>>,
    future: Vec<Vec<Stage>>,
    /// The last of the past is from before the edit that is under way.
    is_open: bool,
    /// How many have been given out, and the one that was last saved.
    revisions: u64,
    saved: u64,
}

impl History {
    pub(super) fn push(&mut self, mut stages: Vec<Stage>) {
        stages.iter_mut().for_each(Stage::let_go);
        self.future.clear();
        self.past.push(stages);
        while self.past.len() > FEWEST_KEPT && self.past.iter().flatten().map(Stage::weight).sum::<usize>() > BUDGET {
            self.past.remove(0);
        }
    }
}

/// Which build some stages are at. It is zero for an untouched one.
pub(super) fn revision(stages: &[Stage]) -> u64 {
    stages.iter().map(|stage| stage.revision).max().unwrap_or_default()
}

impl Session {
    /// What follows is another edit, to be undone by itself.
    pub fn begin_edit(&mut self) {
        self.history.is_open = false;
    }

    /// Lets an action change the stage that has the focus. If it fails, nothing has changed.
    pub(super) fn edit<T>(&mut self, action: impl FnOnce(&mut Toolbox, &mut Edit<'_>) -> Outcome<T>) -> Outcome<T> {
        let mut edit = Edit {
            stage: &mut self.stages[self.focus],
            change: None,
            before: None,
            is_continued: self.history.is_open,
        };
        let outcome = action(&mut self.tools, &mut edit);
        if outcome.is_err() {
            edit.take_back();
        }
        let Edit { change: Some(change), before, .. } = edit else { return outcome };
        if let Some(before) = before {
            let mut moment: Vec<_> = (0..self.stages.len())
                .filter(|&pane| pane != self.focus)
                .map(|pane| self.stages[pane].clone())
                .collect();
            moment.insert(self.focus, before);
            self.leave_the_future();
            self.history.push(moment);
            self.history.is_open = true;
        }
        if change == Change::Build {
            self.history.revisions += 1;
            self.stages[self.focus].revision = self.history.revisions;
        }
        outcome
    }

    pub(crate) fn build<T>(&mut self, action: impl FnOnce(&mut World) -> Outcome<T>) -> Outcome<T> {
        self.edit(|_, edit| action(edit.world(Change::Build)))
    }

    /// The world takes another course from a moment of the timeline. What was built after that moment can be undone to.
    pub(super) fn leave_the_future(&mut self) {
        if std::mem::take(&mut self.is_looking_back)
            && let Some(latest) =
                self.timeline.nearest(*self.span().end()).filter(|latest| revision(latest) != revision(&self.stages))
        {
            self.history.push(latest.to_vec());
        }
    }

    /// Ends the gesture, and takes back what it has done.
    pub fn abandon_gesture(&mut self) {
        self.tools.abandon();
        self.stages[self.focus].let_go();
        if std::mem::take(&mut self.history.is_open)
            && let Some(before) = self.history.past.pop()
        {
            self.stages = before;
        }
    }

    /// Whether undoing, and whether redoing, would do anything.
    pub fn ways(&self) -> [bool; 2] {
        [self.tools.has_corners() || !self.history.past.is_empty(), !self.history.future.is_empty()]
    }

    /// Goes back to the moment before the last edit, or takes back a corner of an outline. Says whether there was any.
    pub fn undo(&mut self) -> bool {
        if self.tools.has_corners() {
            self.tools.take_back_corner();
            return true;
        }
        let Some(moment) = self.history.past.pop() else { return false };
        let left = self.go_to(moment);
        self.history.future.push(left);
        true
    }

    /// Goes on to the moment at which the last undo was made. Says whether there was any.
    pub fn redo(&mut self) -> bool {
        let Some(moment) = self.history.future.pop() else { return false };
        let left = self.go_to(moment);
        self.history.past.push(left);
        true
    }

    /// Starts a new timeline at a moment. Returns the latest of the one that is left.
    pub(super) fn go_to(&mut self, moment: Vec<Stage>) -> Vec<Stage> {
        self.tools.abandon();
        let mut left = std::mem::replace(&mut self.stages, moment);
        if std::mem::take(&mut self.is_looking_back) {
            left = self
                .timeline
                .times()
                .next_back()
                .and_then(|time| self.timeline.nearest(time))
                .map_or(left, <[_]>::to_vec);
        }
        left.iter_mut().for_each(Stage::let_go);
        self.history.is_open = false;
        self.timeline = Timeline::default();
        self.timeline.keep(&self.stages);
        self.apply_overrides();
        left
    }

    /// Whether something has been built since it was opened or saved.
    pub fn has_unsaved_work(&self) -> bool {
        let latest = self.timeline.nearest(*self.span().end()).filter(|_| self.is_looking_back).unwrap_or(&self.stages);
        ![0, self.history.saved].contains(&revision(latest))
    }

    /// Notes that the world as it stands has been saved or shared.
    pub fn note_saved(&mut self) {
        self.history.saved = revision(&self.stages);
    }

    /// Whether something has ever been built in it, or it has been given a name.
    pub(crate) fn has_history(&self) -> bool {
        self.history.revisions > 0
            || matches!((&self.origin, &self.title), (Origin::Demo(demo), title) if demo.title() != title)
    }

    /// Without its timeline, which takes most of its memory.
    pub(crate) fn shelved(mut self) -> Self {
        if self.is_looking_back {
            self.scrub_to(*self.span().end());
        }
        self.go_to(self.stages.clone());
        self
    }
}
