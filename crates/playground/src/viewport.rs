//! The picture, and the pointer on it.

use eframe::egui::{
    Align2, CursorIcon, Event, FontId, Painter, PointerButton, Pos2, Rect, Sense, Stroke, TouchPhase, Ui, Vec2, pos2,
    vec2,
};
use jostle2d::{Aabb, Vector};
use jostle2d_sandbox::{Camera, Fingers, Keys, Motion, Pointer, Session, Tool, Touch};

use crate::mesh_canvas::MeshCanvas;
use crate::pad::Pad;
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
    /// The window, and the width and the bottom of a pane.
    window: Option<(Rect, f32, f32)>,
    /// The pane of the last press.
    pane: usize,
    /// Where the pointer last was, while it pans.
    pan: Option<Pos2>,
    last_position: Option<Pos2>,
    fingers: Fingers,
    /// Drawn shapes are static even without Shift.
    pub draws_static: bool,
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

    /// What can be seen of the world.
    pub(crate) fn view(&self, session: &Session) -> Aabb {
        self.camera.zip(self.panes.first()).map_or(session.home(), |(camera, pane)| camera.view(vector(pane.size())))
    }

    /// Takes the pointer's events, lets the frame's time pass, and draws.
    pub(crate) fn show(&mut self, ui: &mut Ui, session: &mut Session, keys: Keys, is_narrow: bool) {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        let width = area.width() / session.stages().len() as f32;
        let pane =
            |index: usize| Rect::from_min_size(area.min + vec2(width * index as f32, 0.0), vec2(width, area.height()));
        let panes: Vec<_> = (0..session.stages().len()).map(pane).collect();
        let size = vector(panes[0].size());
        // The bars grow and shrink with the tool, which should not move the picture.
        let window = Some((ui.ctx().content_rect(), panes[0].width(), panes[0].bottom()));
        let kept = self.camera.filter(|_| self.is_moved || self.window == window);
        let mut camera = kept.unwrap_or_else(|| session.first_camera(size));
        if let Some(last) = self.panes.first().filter(|_| kept.is_some() && self.window == window) {
            camera.pan(vector(last.center() - panes[0].center()));
        }
        self.window = window;
        (self.pane, self.panes) = (self.pane.min(panes.len() - 1), panes);

        let pad = ((is_narrow || ui.input(|input| input.has_touch_screen())) && session.takes_keys())
            .then(|| Pad::within(area));
        self.take_events(ui, session, &mut camera, pad);
        let mouse = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_down()));
        let mouse = mouse.filter(|_| !(self.fingers.are_down() || session.is_holding()) && self.pan.is_none());
        let thumbs = self.fingers.on_pad().map(|place| pos2(place.x, place.y)).chain(mouse);
        let keys = thumbs.filter_map(|place| Some(pad?.keys_at(place))).fold(keys, Keys::or);
        session.set_keys(keys);
        if let Some(position) = response.hover_pos().filter(|_| !self.fingers.are_down()) {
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
            session.draw(index, session.overlays, &mut canvas);
            let painter = ui.painter_at(pane);
            self.mesh_size = canvas.finish(&painter);
            self.label(&painter, session, index);
        }
        pad.into_iter().for_each(|pad| pad.draw(ui, keys));
    }

    /// Events are taken one by one, so that a click within one slow frame still lands where it was made.
    fn take_events(&mut self, ui: &Ui, session: &mut Session, camera: &mut Camera, pad: Option<Pad>) {
        let (events, is_shifted) = ui.input(|input| (input.events.clone(), input.modifiers.shift));
        // The first finger is also reported as a mouse.
        let is_touched = self.fingers.are_down() || events.iter().any(|event| matches!(event, Event::Touch { .. }));
        let is_on_pad = |place| pad.is_some_and(|pad| pad.keys_at(place) != Keys::NONE);
        session.set_draws_static(self.draws_static || is_shifted);
        for event in events {
            match event {
                Event::Touch { id, phase, pos, .. } => {
                    let touch = match phase {
                        TouchPhase::Start if self.pane_at(ui, pos).is_none() => continue,
                        TouchPhase::Start if is_on_pad(pos) => Touch::StartOnPad(vector(pos.to_vec2())),
                        TouchPhase::Start => Touch::Start(vector(pos.to_vec2())),
                        TouchPhase::Move => Touch::Move(vector(pos.to_vec2())),
                        TouchPhase::End => Touch::End,
                        TouchPhase::Cancel => Touch::Cancel,
                    };
                    self.fingers
                        .follow(id.0, touch)
                        .into_iter()
                        .for_each(|motion| self.obey(ui, session, camera, motion));
                }
                Event::WindowFocused(false) => {
                    self.fingers = Fingers::default();
                    self.obey(ui, session, camera, Motion::Release);
                }
                _ if is_touched => {}
                Event::PointerMoved(place) => self.obey(ui, session, camera, Motion::Drag(vector(place.to_vec2()))),
                Event::PointerButton { pos, pressed: true, .. } if is_on_pad(pos) => {}
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                    self.obey(
                        ui,
                        session,
                        camera,
                        if pressed { Motion::Press(vector(pos.to_vec2())) } else { Motion::Release },
                    );
                }
                Event::PointerButton { pos, pressed, .. } => {
                    self.pan = self.pane_at(ui, pos).filter(|_| pressed).map(|_| pos)
                }
                _ => {}
            }
        }
        // The camera may have moved under a pointer that has not.
        if let Some(position) = self.last_position {
            session.point_at(self.pointer(position, camera));
        }
    }

    /// Unless something floats over it there.
    fn pane_at(&self, ui: &Ui, place: Pos2) -> Option<usize> {
        let is_uncovered = ui.ctx().layer_id_at(place).is_none_or(|layer| layer == ui.layer_id());
        self.panes.iter().position(|pane| pane.contains(place)).filter(|_| is_uncovered)
    }

    fn obey(&mut self, ui: &Ui, session: &mut Session, camera: &mut Camera, motion: Motion) {
        match motion {
            Motion::Press(place) => {
                let place = pos2(place.x, place.y);
                let Some(pane) = self.pane_at(ui, place) else { return };
                (self.pane, self.last_position) = (pane, Some(place));
                self.pan = (!session.press(pane, self.pointer(place, camera))).then_some(place);
            }
            Motion::Drag(place) => {
                let place = pos2(place.x, place.y);
                if let Some(last) = &mut self.pan {
                    camera.pan(vector(place - std::mem::replace(last, place)));
                    self.is_moved = true;
                }
                self.last_position = Some(place);
                session.point_at(self.pointer(place, camera));
            }
            Motion::Release => {
                self.pan = None;
                session.release();
            }
            Motion::Abandon => {
                self.pan = None;
                session.abandon_gesture();
            }
            Motion::Pinch { factor, about, shift } => {
                camera.pan(shift);
                camera.zoom(factor, about - vector(self.panes[self.pane].center().to_vec2()));
                self.is_moved = true;
            }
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
        if let Some(time) = stage.finished_at() {
            let place = pos2(pane.center().x, pane.top() + 42.0);
            painter.text(
                place,
                Align2::CENTER_TOP,
                format!("Finished in {time:.1} s!"),
                FontId::proportional(28.0),
                theme::ACCENT,
            );
        }
        if index > 0 {
            painter.vline(pane.left(), pane.y_range(), Stroke::new(4.0, theme::EDGE));
        }
    }
}
