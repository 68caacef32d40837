//! Notices, and the list of keys.

use eframe::egui::{Align2, Area, Context, Grid, Id, KeyboardShortcut, Label, RichText, ScrollArea, Window, vec2};
use jostle2d_sandbox::Tool;

use super::Landmark;
use crate::command::{Command, OVERLAYS, SHORTCUTS};
use crate::{pad, theme};

/// In points: the widest that either is, and the room that is left round the list of keys.
const WIDEST: f32 = 640.0;
const MARGIN: [f32; 2] = [40.0, 100.0];

/// Something to tell the user. It stays until it is dismissed or overtaken.
pub(crate) enum Notice {
    Done(String),
    Problem(String),
    /// Something else has been opened in place of unsaved work.
    WorkAside,
}

impl Notice {
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Done(text) | Self::Problem(text) => text,
            Self::WorkAside => "What you built has been put aside.",
        }
    }
}

pub(crate) fn notice(context: &Context, notice: &mut Option<Notice>, commands: &mut Vec<Command>) {
    let Some(shown) = notice.as_ref() else { return };
    let color = if matches!(shown, Notice::Problem(_)) { theme::ALARM } else { theme::ACCENT };
    let (text, has_way_back) = (RichText::new(shown.text()).color(color), matches!(shown, Notice::WorkAside));
    let place = context.available_rect().center_bottom() - vec2(0.0, pad::HEIGHT);
    Area::new(Id::new("notice")).pivot(Align2::CENTER_BOTTOM).fixed_pos(place).show(context, |ui| {
        ui.set_max_width((context.content_rect().width() - MARGIN[0]).min(WIDEST));
        theme::card().stroke((1.0, color)).inner_margin(10).show(ui, |ui| {
            ui.add(Label::new(text).wrap().selectable(true));
            ui.horizontal(|ui| {
                if has_way_back && ui.button("Bring it back").landmark("Bring it back").clicked() {
                    commands.push(Command::GoBack);
                }
                if ui.button("Dismiss").landmark("Dismiss").clicked() {
                    *notice = None;
                }
            });
        });
    });
}

pub(crate) fn help(context: &Context, is_open: &mut bool) {
    let room = context.content_rect().size() - MARGIN.into();
    let size = vec2(room.x.min(WIDEST), room.y);
    let window = Window::new("Keys").open(is_open).collapsible(false).fixed_size(size);
    let shown = window.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(context, |ui| {
        let shortcuts = SHORTCUTS.iter().map(|&(modifiers, key, _, meaning)| {
            (context.format_shortcut(&KeyboardShortcut::new(modifiers, key)), meaning)
        });
        let overlay_keys = OVERLAYS.map(|(_, key, _)| key.name()).join(" ");
        let others = [
            (overlay_keys, "Overlays"),
            ("Arrows, WASD".to_owned(), "Run, drive, and work the motors that are bound to them"),
            ("Right button".to_owned(), "Pan. The wheel zooms, and two fingers do both"),
        ];
        let tools =
            Tool::ALL.into_iter().zip(1..).map(|(tool, key)| (format!("{}: {}", key % 10, tool.name()), tool.help()));
        ScrollArea::vertical().show(ui, |ui| {
            Grid::new("keys").spacing([14.0, 2.0]).max_col_width(size.x - 130.0).show(ui, |ui| {
                for (keys, meaning) in shortcuts.chain(others).chain(tools) {
                    ui.label(RichText::new(keys).color(theme::ACCENT));
                    ui.add(Label::new(meaning).wrap());
                    ui.end_row();
                }
            });
        });
    });
    if let Some(window) = shown {
        window.response.landmark("list of keys");
    }
}
