//! The list of demos.

use eframe::egui::{Align, Key, Layout, RichText, ScrollArea, TextEdit, Ui};
use jostle2d_sandbox::{Demo, demos};

use super::Landmark;
use crate::command::Command;
use crate::theme;

/// With `reveals`, it scrolls to the demo that runs.
pub(crate) fn demo_list(
    ui: &mut Ui,
    shown: Option<&Demo>,
    search: &mut String,
    reveals: bool,
    commands: &mut Vec<Command>,
) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("jostle2d").heading().color(theme::ACCENT));
        ui.label(theme::muted("playground"));
    });
    let field = ui.add(TextEdit::singleline(search).hint_text("Find a demo").margin(5.0).desired_width(f32::INFINITY));
    let found = demos::search(search);
    if field.landmark("search").lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        commands.extend(found.first().map(|(_, demos)| Command::Show(demos[0])));
    }
    if found.is_empty() {
        ui.label(theme::muted("No match.")).landmark("no match");
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
            for (heading, demos) in found {
                theme::section(ui, heading);
                ui.add_space(3.0);
                for demo in demos {
                    let is_shown = shown.map(Demo::name) == Some(demo.name());
                    let row = ui.selectable_label(is_shown, demo.title()).landmark(demo.name());
                    if is_shown && reveals {
                        row.scroll_to_me(None);
                    }
                    commands.extend(row.clicked().then_some(Command::Show(demo)));
                }
            }
        });
    });
}
