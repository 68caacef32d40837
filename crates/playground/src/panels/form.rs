//! Shows a subject's fields, and hands on what the user makes of them.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Button, Context, CursorIcon, Id, Key, Label, RichText, Sense, TextEdit, TextStyle, Ui, vec2};
use jostle2d_sandbox::{Color, Field, Outcome, Session, Subject, Value};

use super::Landmark;
use crate::theme;

/// In points.
const LABEL_WIDTH: f32 = 92.0;
const ROW_HEIGHT: f32 = 19.0;

/// For each point that a number is dragged by: the share of it that it changes by, and the least that it counts as.
const DRAG_RATE: f32 = 0.01;
const LEAST_DRAGGED: f32 = 0.5;

/// What is being typed. It knows its subject, since another may be picked before it is done.
struct Draft {
    subject: Subject,
    label: &'static str,
    text: String,
    is_new: bool,
    /// Its box has been drawn in this frame, and has the keyboard.
    is_live: bool,
}

#[derive(Default)]
pub(crate) struct Form {
    draft: Option<Draft>,
    /// Of the last change in this frame.
    outcome: Option<Outcome>,
    /// The number that is being dragged, before the field rounds it.
    dragged: f32,
}

impl Form {
    pub(crate) fn show(&mut self, ui: &mut Ui, session: &mut Session, subject: Subject) {
        ui.scope(|ui| {
            ui.style_mut().override_text_style = Some(TextStyle::Small);
            let spacing = ui.spacing_mut();
            (spacing.item_spacing, spacing.button_padding, spacing.interact_size.y) =
                (vec2(3.0, 2.0), vec2(4.0, 1.0), ROW_HEIGHT);
            for field in session.fields(subject) {
                ui.horizontal(|ui| {
                    let start = ui.cursor().left();
                    ui.label(theme::muted(field.label));
                    ui.add_space((start + LABEL_WIDTH - ui.cursor().left()).max(0.0));
                    self.row(ui, session, subject, &field);
                });
                if let Some(note) = field.note {
                    ui.add(Label::new(RichText::new(note).color(theme::ALARM)).wrap());
                }
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, session: &mut Session, subject: Subject, field: &Field) {
        let chosen = match field.value {
            Value::Number(_) | Value::Text(_) => return self.entry(ui, session, subject, field),
            Value::Switch(mut is_on) => {
                ui.checkbox(&mut is_on, "").landmark(field.label).changed().then_some(Value::Switch(is_on))
            }
            Value::Choice(chosen, words) => {
                let clicked = (0..words.len()).filter(|&index| {
                    ui.selectable_label(index == chosen, words[index]).landmark(words[index]).clicked()
                });
                clicked.last().map(|index| Value::Choice(index, words))
            }
            Value::Color(own) => {
                let swatch = |color: Color| {
                    let button = Button::new("").fill(theme::color32(color)).min_size(vec2(16.0, 16.0));
                    if color == own { button.stroke((2.0, theme::TEXT)) } else { button }
                };
                (0..Color::HUES)
                    .map(Color::nth)
                    .filter(|&color| ui.add(swatch(color)).landmark("swatch").clicked())
                    .last()
                    .map(Value::Color)
            }
            Value::Link(other, ref name) => {
                if ui.link(name).landmark(field.label).clicked() {
                    session.pick(other);
                }
                None
            }
            Value::Reading(ref text) => return drop(ui.label(text)),
        };
        if let Some(value) = chosen {
            self.submit(session);
            session.begin_edit();
            self.note(session.set_field(subject, field.label, value));
        }
    }

    /// A click opens it for typing, and a number can also be dragged.
    fn entry(&mut self, ui: &mut Ui, session: &mut Session, subject: Subject, field: &Field) {
        let (size, id) = (vec2(ui.available_width().min(150.0), ROW_HEIGHT), Id::new((subject, field.label)));
        if let Some(draft) = self.draft.as_mut().filter(|draft| (draft.subject, draft.label) == (subject, field.label))
        {
            if std::mem::take(&mut draft.is_new) {
                let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
                state
                    .cursor
                    .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(draft.text.chars().count()))));
                state.store(ui.ctx(), id);
                ui.memory_mut(|memory| memory.request_focus(id));
            }
            let response = ui.add_sized(size, TextEdit::singleline(&mut draft.text).id(id)).landmark(field.label);
            let is_left = ui.input(|input| input.pointer.any_pressed()) && !response.contains_pointer();
            draft.is_live = ui.memory(|memory| memory.has_focus(id)) && !is_left;
            return;
        }
        // A finger that drags means to scroll.
        let sense = if ui.input(|input| input.has_touch_screen()) { Sense::click() } else { Sense::click_and_drag() };
        let response = ui.add_sized(size, Button::new(field.text()).truncate().sense(sense)).landmark(field.label);
        if response.clicked() {
            self.submit(session);
            self.draft = Some(Draft { subject, label: field.label, text: field.text(), is_new: true, is_live: true });
            ui.ctx().request_repaint();
        }
        let Value::Number(number) = field.value else { return };
        if response.drag_started() {
            self.dragged = number;
            session.begin_edit();
        }
        if response.drag_delta().x != 0.0 && number.is_finite() {
            self.dragged += response.drag_delta().x * DRAG_RATE * self.dragged.abs().max(LEAST_DRAGGED);
            // A count takes only whole numbers, and a drag past what the engine takes has no effect.
            let mut set = |number| session.set_field(subject, field.label, Value::Number(number));
            if set(self.dragged).or_else(|_| set(self.dragged.round())).is_ok() {
                self.note(Ok(()));
            }
        }
        response.on_hover_cursor(CursorIcon::ResizeHorizontal);
    }

    /// A problem is not hidden by a success in the same frame.
    fn note(&mut self, outcome: Outcome) {
        self.outcome = Some(self.outcome.take().unwrap_or(Ok(())).and(outcome));
    }

    /// Hands on what has been typed.
    pub(crate) fn submit(&mut self, session: &mut Session) {
        if let Some(Draft { subject, label, text, .. }) = self.draft.take() {
            self.note(session.type_into(subject, label, &text));
        }
    }

    /// Submits a draft that has been left in any way but by Escape. Returns how this frame's change went, if there was one.
    pub(crate) fn finish_frame(&mut self, context: &Context, session: &mut Session) -> Option<Outcome> {
        if context.input(|input| input.key_pressed(Key::Escape)) {
            self.draft = None;
        }
        if self.draft.as_mut().is_some_and(|draft| !std::mem::take(&mut draft.is_live)) {
            self.submit(session);
            context.request_repaint();
        }
        self.outcome.take()
    }
}
