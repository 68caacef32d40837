//! What the inspector has besides fields: the buttons for what is picked, its plot, and the overlays.

use eframe::egui::{Align, Align2, FontId, Grid, Layout, Sense, Shape, Ui, pos2, remap, vec2};
use jostle2d_sandbox::{Overlays, Quantity, Session, Subject};

use super::Landmark;
use crate::command::{Command, OVERLAYS};
use crate::theme;

const QUANTITIES: [(Quantity, &str); 3] =
    [(Quantity::Speed, "Speed"), (Quantity::Energy, "Energy"), (Quantity::Force, "Force")];

/// In points: the height of the plot, and of the line at its top that gives the scale.
const HEIGHTS: (f32, f32) = (72.0, 18.0);

pub(crate) fn subject_heading(ui: &mut Ui, session: &Session, subject: Subject, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        ui.label(theme::heading(&session.name_of(subject)));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            commands.extend(ui.small_button("Remove").landmark("Remove").clicked().then_some(Command::Remove));
            if let Subject::Body(_) = subject {
                commands.extend(ui.small_button("Copy").landmark("Copy").clicked().then_some(Command::Copy));
            }
        });
    });
}

#[derive(Default)]
pub(crate) struct Plot(Quantity);

impl Plot {
    pub(crate) fn show(&mut self, ui: &mut Ui, session: &Session, subject: Subject) {
        if let Subject::Particles(_) = subject {
            return;
        }
        ui.horizontal(|ui| {
            QUANTITIES.map(|(quantity, name)| ui.selectable_value(&mut self.0, quantity, name).landmark(name))
        });
        let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHTS.0), Sense::hover());
        response.landmark("plot");
        let (painter, samples) = (ui.painter_at(area), session.plot(self.0));
        painter.rect_filled(area, 4, theme::WELL);
        let caption = match samples.clone().next().zip(samples.clone().last()) {
            None => "It is plotted while time runs.".to_owned(),
            Some(((start, _), (end, now))) => {
                // Zero is always in view, so that a steady value does not show as noise.
                let (least, most) = samples
                    .clone()
                    .fold((0.0f32, 0.0f32), |(least, most), (_, value)| (least.min(value), most.max(value)));
                let place = |(time, value): (f64, f32)| {
                    let x = remap((time - start) as f32, 0.0..=((end - start) as f32).max(1.0), area.x_range());
                    pos2(x, remap(value, least..=most.max(least + 1e-9), area.bottom() - 3.0..=area.top() + HEIGHTS.1))
                };
                painter.add(Shape::line(samples.map(place).collect(), (1.5, theme::ACCENT)));
                format!("{now:.2} now; from {least:.2} to {most:.2}")
            }
        };
        painter.text(area.min + vec2(5.0, 3.0), Align2::LEFT_TOP, caption, FontId::proportional(11.0), theme::TEXT);
    }
}

pub(crate) fn overlays(ui: &mut Ui, overlays: &mut Overlays) {
    theme::section(ui, "Overlays");
    Grid::new("overlays").show(ui, |ui| {
        for row in OVERLAYS.chunks(2) {
            for &(name, key, overlay) in row {
                ui.checkbox(overlay(overlays), name).landmark(name).on_hover_text(format!("Key: {}", key.name()));
            }
            ui.end_row();
        }
    });
}
