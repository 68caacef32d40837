//! The plot of stage timings, and the world's figures.

use eframe::egui::{Align2, FontId, Grid, Mesh, Rect, RichText, Sense, Ui, pos2, vec2};
use jostle2d::World;
use jostle2d_sandbox::{Color, Profile, Session};

use crate::theme;

/// How much of a running mean each frame replaces. It settles in about half a second.
const SMOOTHING: f32 = 0.06;

/// In points.
const CAPTION_HEIGHT: f32 = 18.0;

/// Running means over the last frames, in seconds.
#[derive(Default)]
pub(crate) struct Pace {
    /// From one frame to the next.
    pub interval: f32,
    /// What the processor spends on a frame: the steps, the picture and the panels.
    pub work: f32,
}

impl Pace {
    /// A paused playground draws only when it must, which says nothing of its speed.
    pub(crate) fn note(&mut self, interval: f32, work: Option<f32>, is_paused: bool) {
        if let Some(work) = work.filter(|_| !is_paused) {
            self.interval += SMOOTHING * (interval - self.interval);
            self.work += SMOOTHING * (work - self.work);
        }
    }
}

pub(crate) fn timings(ui: &mut Ui, session: &Session, pace: &Pace) {
    theme::section(ui, "Timings");
    plot(ui, session.profile());
    grid("stages").show(ui, |ui| {
        for (index, (name, mean)) in session.profile().means().enumerate() {
            row(ui, RichText::new(name).color(theme::color32(Color::nth(index))), format!("{mean:.3} ms"));
        }
        let rate = pace.interval.max(1e-3).recip();
        row(ui, theme::muted("whole frame"), format!("{:.1} ms, {rate:.0} a second", 1e3 * pace.work));
    });
}

pub(crate) fn counts(ui: &mut Ui, world: &World) {
    theme::section(ui, "Counts");
    let stats = world.stats();
    let particles: usize = world.particle_systems().map(|(_, system)| system.point_count()).sum();
    grid("counts").show(ui, |ui| {
        row(ui, theme::muted("bodies"), format!("{}, {} awake", stats.bodies, stats.awake_bodies));
        row(ui, theme::muted("contacts"), stats.contacts.to_string());
        row(ui, theme::muted("constraints"), stats.constraints.to_string());
        row(ui, theme::muted("particles"), particles.to_string());
        row(ui, theme::muted("exact islands"), stats.solver.direct_islands.to_string());
    });
}

fn grid(name: &str) -> Grid {
    Grid::new(name).spacing([8.0, 1.0]).min_row_height(14.0).min_col_width(110.0)
}

fn row(ui: &mut Ui, label: RichText, value: String) {
    ui.label(label.small());
    ui.label(RichText::new(value).small());
    ui.end_row();
}

/// A bar for each step, stacked by stage.
fn plot(ui: &mut Ui, profile: &Profile) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::hover());
    let mean: f32 = profile.means().map(|(_, mean)| mean).sum();
    // A power of two, so that the scale seldom jumps. A lone spike runs off the top.
    let top = (1.5 * mean).max(0.125).log2().ceil().exp2();
    let (width, mut bars) = (area.width() / Profile::LENGTH as f32, Mesh::default());
    for (index, step) in profile.steps().enumerate() {
        let (left, mut bottom) = (area.left() + index as f32 * width, area.bottom());
        for (stage, milliseconds) in step.iter().enumerate() {
            let size = vec2(width, (area.height() - CAPTION_HEIGHT) * milliseconds / top);
            bottom -= size.y;
            bars.add_colored_rect(Rect::from_min_size(pos2(left, bottom), size), theme::color32(Color::nth(stage)));
        }
    }
    let painter = ui.painter_at(area);
    painter.rect_filled(area, 4, theme::WELL);
    // The top line is kept clear for the scale.
    ui.painter_at(area.with_min_y(area.top() + CAPTION_HEIGHT)).add(bars);
    let scale = format!("{mean:.2} ms a step; the top is {top} ms");
    painter.text(area.min + vec2(5.0, 3.0), Align2::LEFT_TOP, scale, FontId::proportional(11.0), theme::TEXT);
}
