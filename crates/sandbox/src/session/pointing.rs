//! The pointer, and edits made with it.

use super::{Edit, Session};
use crate::tools::{Toolbox, arranging};
use crate::{JointKind, Outcome, Pointer, Subject, Tool};

impl Session {
    /// What a press does.
    pub fn tool(&self) -> Tool {
        self.tools.tool
    }

    /// Takes up another tool, and drops what the last one was doing.
    pub fn set_tool(&mut self, tool: Tool) {
        self.cancel();
        self.tools.tool = tool;
    }

    /// What the joint tool makes.
    pub fn joint_kind(&mut self) -> &mut JointKind {
        &mut self.tools.joint_kind
    }

    /// Says whether drawn shapes are to be static.
    pub fn set_draws_static(&mut self, draws_static: bool) {
        self.tools.draws_static = draws_static;
    }

    /// The button goes down in a pane. Returns `false` if the tool has no use for that, so that the view may pan.
    pub fn press(&mut self, pane: usize, pointer: Pointer) -> bool {
        if pane != self.focus && pane < self.stages.len() {
            self.cancel();
            self.focus = pane;
        }
        self.begin_edit();
        self.tools.pointer = Some(pointer);
        let is_paused = self.is_paused;
        self.use_tools(|tools, edit| tools.press(edit, pointer, is_paused)).unwrap_or(true)
    }

    /// The pointer is here now, with the button up or down.
    pub fn point_at(&mut self, pointer: Pointer) {
        if self.tools.pointer.replace(pointer) != Some(pointer) && self.tools.is_pressed() {
            let is_paused = self.is_paused;
            self.use_tools(|tools, edit| tools.drag(edit, pointer, is_paused));
        }
    }

    /// The button goes up.
    pub fn release(&mut self) {
        if self.tools.is_pressed() {
            self.use_tools(Toolbox::release);
        }
    }

    /// Closes the polygon that is being drawn.
    pub fn finish_polygon(&mut self) {
        self.begin_edit();
        self.use_tools(|tools, edit| tools.finish_polygon(edit, false));
    }

    /// Lets go, and forgets what was being drawn or picked.
    pub fn cancel(&mut self) {
        self.stages[self.focus].let_go();
        self.tools.forget();
    }

    /// Whether the tool is in the middle of a gesture.
    pub fn is_holding(&self) -> bool {
        self.tools.is_pressed()
    }

    /// What was last clicked or made, if it is still there.
    pub fn subject(&self) -> Option<Subject> {
        self.tools.picked.filter(|subject| subject.is_in(self.world()))
    }

    /// Picks something, as a click does.
    pub fn pick(&mut self, subject: Subject) {
        self.tools.picked = Some(subject);
    }

    /// Removes what is picked.
    pub fn remove_picked(&mut self) {
        let Some(subject) = self.subject() else { return };
        self.begin_edit();
        let outcome = self.build(|world| {
            Ok(match subject {
                Subject::Body(id) => world.remove_body(id),
                Subject::Joint(id) => world.remove_constraint(id),
                Subject::Particles(id) => world.remove_particles(id).is_some(),
                Subject::World => false,
            })
        });
        self.note(outcome.map(drop));
    }

    /// Copies the picked body, with all that is joined to it, and picks the copy.
    pub fn copy_picked(&mut self) {
        let Some(Subject::Body(id)) = self.subject() else { return };
        self.begin_edit();
        let hue_step = self.stage().hue_step;
        let outcome = self.build(|world| {
            crate::picture::fix_colors(world, hue_step)?;
            arranging::copy(world, id)
        });
        let outcome = outcome.map(|copy| self.pick(Subject::Body(copy)));
        self.note(outcome);
    }

    pub(super) fn use_tools<T>(&mut self, action: impl FnOnce(&mut Toolbox, &mut Edit<'_>) -> Outcome<T>) -> Option<T> {
        self.edit(action).map_err(|problem| self.problem = Some(problem)).ok()
    }
}
