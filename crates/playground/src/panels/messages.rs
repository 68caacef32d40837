//! Notices, and the list of keys.

use eframe::egui::{Align2, Area, Context, Grid, Id, KeyboardShortcut, Label, Rect, RichText, Window, vec2};
use jostle2d_sandbox::Tool;

use crate::command::{OVERLAYS, SHORTCUTS};
use crate::theme;

/// Something to tell the user. It stays until it is dismissed or overtaken.
pub(crate) enum Notice {
    Done(String),
    Problem(String),
}

impl Notice {
    pub(crate) fn text(&self) -> &str {
        let (Self::Done(text) | Self::Problem(text)) = self;
        text
    }
}

pub(crate) fn notice(context: &Context, area: Rect, notice: &mut Option<Notice>) {
    let Some(shown) = notice.as_ref() else { return };
    let color = if matches!(shown, Notice::Problem(_)) { theme::ALARM } else { theme::ACCENT };
    let text = RichText::new(shown.text()).color(color);
    let place = area.center_bottom() - vec2(0.0, 14.0);
    Area::new(Id::new("notice")).pivot(Align2::CENTER_BOTTOM).fixed_pos(place).show(context, |ui| {
        ui.set_max_width(0.8 * area.width());
        theme::card().stroke((1.0, color)).inner_margin(10).show(ui, |ui| {
            ui.add(Label::new(text).wrap().selectable(true));
            if ui.small_button("Dismiss").clicked() {
                *notice = None;
            }
        });
    });
}

pub(crate) fn help(context: &Context, is_open: &mut bool) {
    let window = Window::new("Keys").open(is_open).collapsible(false).resizable(false);
    window.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(context, |ui| {
        let shortcuts = SHORTCUTS.iter().map(|&(modifiers, key, _, meaning)| {
            (context.format_shortcut(&KeyboardShortcut::new(modifiers, key)), meaning)
        });
        let overlay_keys = OVERLAYS.map(|(_, key, _)| key.name()).join(" ");
        let others = [
            (overlay_keys, "Overlays"),
            ("Arrows, W A S D".to_owned(), "Run and drive"),
            ("Right button, wheel".to_owned(), "Pan and zoom"),
        ];
        let tools = Tool::ALL.into_iter().zip(1..).map(|(tool, key)| (format!("{key}: {}", tool.name()), tool.help()));
        Grid::new("keys").spacing([18.0, 2.0]).show(ui, |ui| {
            for (keys, meaning) in shortcuts.chain(others).chain(tools) {
                ui.label(RichText::new(keys).color(theme::ACCENT));
                ui.label(meaning);
                ui.end_row();
            }
        });
    });
}
