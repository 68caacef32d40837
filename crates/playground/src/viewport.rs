//! The picture, and the pointer on it.

use eframe::egui::{
    Align2, CursorIcon, Event, FontId, Painter, PointerButton, Pos2, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2,
};
use jostle2d::Vector;
use jostle2d_sandbox::{Camera, Overlays, Pointer, Session, Tool};

use crate::mesh_canvas::MeshCanvas;
use crate::theme;

/// For each pixel of scrolling, the logarithm of the zoom. A notch of a wheel is some 12%.
const ZOOM_RATE: f32 = 0.003;

/// As a share of the view's height: how far above the hero the camera looks.
const HEADROOM: f32 = 0.15;

#[derive(Default)]
pub(crate) struct Viewport {
    /// All panes share it. There is none until the size of a pane is known.
    camera: Option<Camera>,
    /// Once the user has panned or zoomed, a change of size no longer frames the scene anew.
    is_moved: bool,
    pub panes: Vec<Rect>,
    /// The pane of the last press.
    pane: usize,
    /// The button that pans, and where the pointer last was.
    pan: Option<(PointerButton, Pos2)>,
    last_position: Option<Pos2>,
    mesh_size: [usize; 2],
}

fn vector(pixels: Vec2) -> Vector {
    Vector::new(pixels.x, pixels.y)
}

impl Viewport {
    /// Goes back to the first view.
    pub(crate) fn frame(&mut self) {
        (self.camera, self.is_moved) = (None, false);
    }

    #[cfg(target_arch = "wasm32")]
    pub(crate) fn camera(&self) -> Option<Camera> {
        self.camera
    }

    /// Takes the pointer's events, lets the frame's time pass, and draws.
    pub(crate) fn show(&mut self, ui: &mut Ui, session: &mut Session, overlays: Overlays) {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        let width = area.width() / session.stages().len() as f32;
        let pane =
            |index: usize| Rect::from_min_size(area.min + vec2(width * index as f32, 0.0), vec2(width, area.height()));
        let panes: Vec<_> = (0..session.stages().len()).map(pane).collect();
        let size = vector(panes[0].size());
        let kept = self.camera.filter(|_| self.is_moved || panes == self.panes);
        let mut camera = kept.unwrap_or_else(|| session.first_camera(size));
        (self.pane, self.panes) = (self.pane.min(panes.len() - 1), panes);

        self.take_events(ui, session, &mut camera);
        if let Some(position) = response.hover_pos() {
            self.zoom(ui, position, &mut camera);
            ui.ctx().set_cursor_icon(self.cursor(session));
        }
        let seconds = ui.input(|input| input.unstable_dt);
        session.advance(seconds);
        // Following what is being dragged would move it further, and further.
        if let Some(hero) = session.hero().filter(|_| !session.is_holding() && self.pan.is_none()) {
            camera.follow(hero + Vector::y() * (HEADROOM * size.y * camera.pixel()), seconds);
        }
        self.camera = Some(camera);

        for (index, &pane) in self.panes.iter().enumerate() {
            let mut canvas = MeshCanvas::new(camera, pane, ui.pixels_per_point(), self.mesh_size);
            session.draw(index, overlays, &mut canvas);
            let painter = ui.painter_at(pane);
            self.mesh_size = canvas.finish(&painter);
            self.label(&painter, session, index);
        }
    }

    /// Events are taken one by one, so that a click within one slow frame still lands where it was made.
    fn take_events(&mut self, ui: &Ui, session: &mut Session, camera: &mut Camera) {
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(position) => {
                    if let Some((_, last)) = &mut self.pan {
                        camera.pan(vector(position - std::mem::replace(last, position)));
                        self.is_moved = true;
                    }
                    self.last_position = Some(position);
                    session.point_at(self.pointer(position, camera));
                }
                Event::PointerButton { pos, button, pressed: true, modifiers } => {
                    let is_uncovered = ui.ctx().layer_id_at(pos).is_none_or(|layer| layer == ui.layer_id());
                    let pane = self.panes.iter().position(|pane| pane.contains(pos));
                    let Some(pane) = pane.filter(|_| is_uncovered) else { continue };
                    self.last_position = Some(pos);
                    session.set_draws_static(modifiers.shift);
                    if button == PointerButton::Primary {
                        self.pane = pane;
                    }
                    if button != PointerButton::Primary || !session.press(pane, self.pointer(pos, camera)) {
                        self.pan = Some((button, pos));
                    }
                }
                Event::PointerButton { button, pressed: false, modifiers, .. } => {
                    self.pan = self.pan.filter(|&(panning, _)| panning != button);
                    if button == PointerButton::Primary {
                        session.set_draws_static(modifiers.shift);
                        session.release();
                    }
                }
                Event::WindowFocused(false) => {
                    self.pan = None;
                    session.release();
                }
                _ => {}
            }
        }
        // The camera may have moved under a pointer that has not.
        if let Some(position) = self.last_position {
            session.point_at(self.pointer(position, camera));
        }
    }

    fn pointer(&self, position: Pos2, camera: &Camera) -> Pointer {
        Pointer { at: camera.to_world(vector(position - self.panes[self.pane].center())), pixel: camera.pixel() }
    }

    fn zoom(&mut self, ui: &Ui, position: Pos2, camera: &mut Camera) {
        let factor = ui.input(|input| input.zoom_delta() * (ZOOM_RATE * input.smooth_scroll_delta.y).exp());
        if let Some(pane) = self.panes.iter().find(|pane| pane.contains(position)).filter(|_| factor != 1.0) {
            camera.zoom(factor, vector(position - pane.center()));
            self.is_moved = true;
        }
    }

    fn cursor(&self, session: &Session) -> CursorIcon {
        match session.tool() {
            _ if session.is_holding() || self.pan.is_some() => CursorIcon::Grabbing,
            Tool::Drag => CursorIcon::Grab,
            _ => CursorIcon::Crosshair,
        }
    }

    /// Writes the demo's score over a pane, or where there are several, the name of its solver.
    fn label(&self, painter: &Painter, session: &Session, index: usize) {
        let (pane, stage) = (self.panes[index], &session.stages()[index]);
        let solver = (self.panes.len() > 1).then(|| format!("Solver: {}", stage.solver().kind.name()));
        if let Some(text) = stage.status().or(solver) {
            let color = if index == self.pane { theme::TEXT } else { theme::MUTED };
            let place = pos2(pane.center().x, pane.top() + 14.0);
            painter.text(place, Align2::CENTER_TOP, text, FontId::proportional(17.0), color);
        }
        if index > 0 {
            painter.vline(pane.left(), pane.y_range(), Stroke::new(4.0, theme::EDGE));
        }
    }
}
