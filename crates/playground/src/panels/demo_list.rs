//! The list of demos.

use eframe::egui::{Align, Layout, RichText, ScrollArea, TextEdit, Ui};
use jostle2d_sandbox::Demo;
use jostle2d_sandbox::demos::GROUPS;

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
    ui.add(TextEdit::singleline(search).hint_text("Find a demo").margin(5.0).desired_width(f32::INFINITY));
    let wanted = search.trim().to_lowercase();
    let matches = |demo: &&Demo| {
        [demo.name(), demo.title(), demo.hint()].iter().any(|text| text.to_lowercase().contains(&wanted))
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
            for group in GROUPS.iter().filter(|group| group.demos.iter().any(|demo| matches(&demo))) {
                theme::section(ui, group.title);
                ui.add_space(3.0);
                for demo in group.demos.iter().filter(matches) {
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
