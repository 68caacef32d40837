//! The pointer, and edits made with it.

use jostle2d::{BodyMut, Result, ShapeMut};

use super::Session;
use crate::tools::Toolbox;
use crate::{Pointer, Stage, Tool};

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
        self.tools.pointer = Some(pointer);
        let was_looking_back = self.is_looking_back;
        let is_taken = self.use_tools(|tools, stage| tools.press(stage, pointer)).unwrap_or(true);
        // Panning the view, or inspecting a body, changes nothing, and so must not cost the future.
        self.is_looking_back = was_looking_back && (!is_taken || self.tool() == Tool::Drag);
        is_taken
    }

    /// The pointer is here now, with the button up or down.
    pub fn point_at(&mut self, pointer: Pointer) {
        if self.tools.pointer.replace(pointer) != Some(pointer) && self.tools.is_pressed() {
            let is_paused = self.is_paused;
            self.use_tools(|tools, stage| tools.drag(stage, pointer, is_paused));
        }
    }

    /// The button goes up.
    pub fn release(&mut self) {
        if self.tools.is_pressed() {
            let was_looking_back = self.is_looking_back;
            self.use_tools(Toolbox::release);
            self.is_looking_back = was_looking_back && self.tool() == Tool::Drag;
        }
    }

    /// Closes the polygon that is being drawn.
    pub fn finish_polygon(&mut self) {
        self.use_tools(Toolbox::finish_polygon);
    }

    /// Lets go, and forgets what was being drawn or picked.
    pub fn cancel(&mut self) {
        self.stages[self.focus].let_go();
        self.tools.forget();
    }

    /// Whether a body or a particle is being dragged.
    pub fn is_holding(&self) -> bool {
        self.stage().hand.is_holding(self.world())
    }

    /// Changes the picked body.
    pub fn edit_picked(&mut self, edit: impl FnOnce(&mut BodyMut<'_>) -> Result<()>) {
        let Some(id) = self.picked().map(|body| body.id()) else { return };
        self.use_tools(|_, stage| edit(&mut stage.world_mut().body_mut(id)?));
    }

    /// Changes each shape of the picked body.
    pub fn edit_picked_shapes(&mut self, edit: impl Fn(&mut ShapeMut<'_>) -> Result<()>) {
        let shapes: Vec<_> = self.picked().iter().flat_map(|body| body.shapes()).map(|shape| shape.id()).collect();
        self.use_tools(|_, stage| shapes.into_iter().try_for_each(|id| edit(&mut stage.world_mut().shape_mut(id)?)));
    }

    /// Removes the picked body.
    pub fn remove_picked(&mut self) {
        let Some(id) = self.tools.picked.take() else { return };
        self.use_tools(|_, stage| Ok(stage.world_mut().remove_body(id)));
    }

    fn use_tools<T>(&mut self, action: impl FnOnce(&mut Toolbox, &mut Stage) -> Result<T>) -> Option<T> {
        self.is_looking_back = false;
        action(&mut self.tools, &mut self.stages[self.focus]).map_err(|error| self.problem = Some(error.into())).ok()
    }
}
