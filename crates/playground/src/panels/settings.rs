//! The solver, the world's settings and the overlays.

use eframe::egui::{Button, DragValue, Grid, Slider, SliderClamping, Ui};
use jostle2d_sandbox::{Overlays, Session, SolverKind};

use super::Landmark;
use crate::command::OVERLAYS;
use crate::theme;

/// A scene file may hold a value outside a slider's range, and showing it must not change it.
fn slider(ui: &mut Ui, label: &'static str, slider: Slider<'_>) -> bool {
    ui.label(theme::muted(label));
    let is_changed = ui.add(slider.clamping(SliderClamping::Edits)).landmark(label).changed();
    ui.end_row();
    is_changed
}

pub(crate) fn settings(ui: &mut Ui, session: &mut Session) {
    theme::section(ui, "Solver");
    let mut solver = session.stage().solver();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for kind in SolverKind::ALL {
            let button = Button::new(kind.name()).selected(solver.kind == kind);
            if ui.add_sized([57.0, 22.0], button).landmark(kind.name()).on_hover_text(kind.description()).clicked() {
                solver.kind = kind;
            }
        }
    });
    Grid::new("solver").min_col_width(66.0).show(ui, |ui| {
        if solver.kind == SolverKind::Spook {
            slider(ui, "Iterations", Slider::new(&mut solver.iterations, 1..=200).logarithmic(true));
            let tolerance = Slider::new(&mut solver.tolerance, 1e-8..=1e-1).logarithmic(true);
            slider(ui, "Tolerance", tolerance.custom_formatter(|tolerance, _| format!("{tolerance:.0e}")));
            ui.label(theme::muted("Islands"));
            ui.checkbox(&mut solver.splits_islands, "solved apart");
            ui.end_row();
        } else {
            slider(ui, "Sub-steps", Slider::new(&mut solver.substeps, 1..=32).logarithmic(true));
        }
    });
    if solver != session.stage().solver() {
        session.set_solver(solver);
    }
    theme::section(ui, "World");
    Grid::new("world").min_col_width(66.0).show(ui, |ui| world(ui, session));
}

fn world(ui: &mut Ui, session: &mut Session) {
    let world = session.world();
    let (mut rate, mut gravity, mut allows_sleep) = (world.dt().recip(), world.gravity(), world.allows_sleep());
    let pace = 0.1 * world.units_per_meter();
    if slider(ui, "Step rate", Slider::new(&mut rate, 10.0..=480.0).logarithmic(true).fixed_decimals(0).suffix(" Hz")) {
        session.set_step_rate(rate);
    }
    ui.label(theme::muted("Gravity"));
    ui.horizontal(|ui| {
        let x = ui.add(DragValue::new(&mut gravity.x).speed(pace).max_decimals(2).prefix("x  "));
        let y = ui.add(DragValue::new(&mut gravity.y).speed(pace).max_decimals(2).prefix("y  ")).landmark("gravity");
        if x.changed() || y.changed() {
            session.set_gravity(gravity);
        }
    });
    ui.end_row();
    ui.label(theme::muted("Sleep"));
    if ui.checkbox(&mut allows_sleep, "allowed").changed() {
        session.set_allow_sleep(allows_sleep);
    }
    ui.end_row();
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
