//! The bars above and below the picture.

use eframe::egui::{Align, Button, ComboBox, Label, Layout, RichText, Slider, SliderClamping, Ui, vec2};
use jostle2d_sandbox::Session;

use super::Landmark;
use crate::command::Command;
use crate::theme;

const SPEEDS: [f32; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

pub(crate) fn caption(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let (title, hint) = session.caption();
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (label, tip, command) in [
                ("Panels", "Hide the side panels, or show them (H)", Command::Panels),
                ("Keys", "List the keys (K)", Command::Help),
                ("Save", "Save the world as a scene file (Ctrl+S)", Command::Save),
                ("Open", "Open a scene file (Ctrl+O), or drop one here", Command::Open),
            ] {
                commands.extend(ui.button(label).landmark(label).on_hover_text(tip).clicked().then_some(command));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(title).heading().strong()).truncate());
            });
        });
    });
    // A file's description may be of any length.
    ui.add(Label::new(theme::muted(hint.chars().take(300).collect::<String>().replace('\n', " "))).wrap());
}

pub(crate) fn transport(ui: &mut Ui, session: &mut Session, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        for (name, icon, tip, command) in [
            ("reset", "⟲", "Reset (R)", Command::Reset),
            ("back", "⏮", "One moment back (,)", Command::StepBack),
            ("pause", if session.is_paused() { "▶" } else { "⏸" }, "Pause, or go on (Space)", Command::Pause),
            ("step", "⏭", "One step (.)", Command::Step),
        ] {
            let button = Button::new(icon).min_size(vec2(32.0, 24.0)).selected(name == "pause" && session.is_paused());
            commands.extend(ui.add(button).landmark(name).on_hover_text(tip).clicked().then_some(command));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut speed = session.speed();
            ComboBox::from_id_salt("speed").width(64.0).selected_text(format!("{speed}×")).show_ui(ui, |ui| {
                SPEEDS.into_iter().for_each(|choice| _ = ui.selectable_value(&mut speed, choice, format!("{choice}×")));
            });
            session.set_speed(speed);

            let mut time = session.world().time();
            ui.label(theme::muted(format!("{time:6.2} s")).monospace());
            ui.spacing_mut().slider_width = ui.available_width().max(0.0);
            // A slider over no time at all would stand half-way.
            let (first, last) = session.span().into_inner();
            let span = first..=last.max(first + f64::from(session.world().dt()));
            let slider = Slider::new(&mut time, span).show_value(false).smart_aim(false);
            let slider = ui.add(slider.clamping(SliderClamping::Edits)).landmark("timeline");
            if slider.on_hover_text("Drag to go back in time").changed() {
                session.scrub_to(time);
            }
        });
    });
}
