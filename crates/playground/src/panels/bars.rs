//! The bars above and below the picture.

use eframe::egui::{Align, Button, ComboBox, Label, Layout, RichText, Slider, SliderClamping, Ui, vec2};
use jostle2d_sandbox::{JointKind, Session, Tool, Workshop};

use super::Landmark;
use crate::command::Command;
use crate::theme;

const SPEEDS: [f32; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

const FILE_BUTTONS: [(&str, &str, Command); 4] = [
    ("Open", "Open a scene file (Ctrl+O), or drop one here", Command::Open),
    ("Save", "Save the world as a scene file (Ctrl+S)", Command::Save),
    ("Share", "Copy a link that holds the world", Command::Share),
    ("Keys", "List the keys (K)", Command::Help),
];

/// `shown` says whether the demos are, and the inspector.
pub(crate) fn top_bar(
    ui: &mut Ui,
    workshop: &Workshop,
    shown: [bool; 2],
    is_narrow: bool,
    commands: &mut Vec<Command>,
) {
    let mut button =
        |ui: &mut Ui, (label, tip, command): (&'static str, &str, Command), is_enabled: bool, is_on: bool| {
            let button = ui.add_enabled(is_enabled, Button::new(label).selected(is_on)).landmark(label);
            commands.extend(button.on_hover_text(tip).clicked().then_some(command));
        };
    let ([can_undo, can_redo], title) = (workshop.ways(), RichText::new(workshop.session.caption().0).strong());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = if is_narrow { 4.0 } else { 8.0 };
        button(ui, ("Demos", "Show the demos, or hide them", Command::Demos), true, shown[0]);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            button(
                ui,
                ("Inspect", "Show the inspector and the settings, or hide them", Command::Inspector),
                true,
                shown[1],
            );
            if is_narrow {
                ui.menu_button("File", |ui| FILE_BUTTONS.map(|own| button(ui, own, true, false)))
                    .response
                    .landmark("File");
            } else {
                FILE_BUTTONS.into_iter().rev().for_each(|own| button(ui, own, true, false));
            }
            button(ui, ("Redo", "Ctrl+Y", Command::Redo), can_redo, false);
            button(ui, ("Undo", "Ctrl+Z", Command::Undo), can_undo, false);
            let title = if is_narrow { title } else { title.heading() };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(title).truncate()));
        });
    });
}

/// What to try, or for a tool that builds, its options and how to use it.
pub(crate) fn hint(ui: &mut Ui, session: &mut Session, draws_static: &mut bool) {
    let (tool, mut help) = (session.tool(), session.tool().help());
    // A file's description may be of any length.
    let hint = session.caption().1.chars().take(300).collect::<String>().replace('\n', " ");
    let is_building = tool.draws() || matches!(tool, Tool::Joint | Tool::Rope | Tool::Water);
    if !is_building || session.demo().is_some_and(|demo| demo.tool() == tool) {
        ui.add(Label::new(theme::muted(if hint.is_empty() { help } else { &hint })).wrap());
    }
    if is_building {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            if tool.draws() {
                ui.toggle_value(draws_static, "Static").landmark("Static").on_hover_text("Or hold Shift");
            }
            for (kind, name, own_help) in JointKind::ALL.into_iter().filter(|_| tool == Tool::Joint) {
                ui.selectable_value(session.joint_kind(), kind, name).landmark(name);
                help = if *session.joint_kind() == kind { own_help } else { help };
            }
            ui.label(theme::muted(help));
        });
    }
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
