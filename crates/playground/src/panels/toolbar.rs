//! The tools: at the left of the picture, or in a narrow window below it.

use eframe::egui::{Align2, Button, Color32, FontId, Painter, Pos2, ScrollArea, Shape, Stroke, Ui, Vec2, vec2};
use jostle2d_sandbox::Tool;

use super::Landmark;
use crate::command::Command;
use crate::theme;

/// In points, where there is room.
const BUTTON: Vec2 = vec2(46.0, 44.0);

pub(crate) fn tool_column(ui: &mut Ui, current: Tool, commands: &mut Vec<Command>) {
    ScrollArea::vertical().show(ui, |ui| buttons(ui, BUTTON, current, commands));
}

pub(crate) fn tool_row(ui: &mut Ui, current: Tool, commands: &mut Vec<Command>) {
    let size = vec2(ui.available_width() / Tool::ALL.len() as f32, BUTTON.y);
    ui.horizontal(|ui| buttons(ui, size.floor(), current, commands));
}

fn buttons(ui: &mut Ui, size: Vec2, current: Tool, commands: &mut Vec<Command>) {
    ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
    for (key, tool) in (1..).zip(Tool::ALL) {
        let button = ui.add_sized(size, Button::selectable(tool == current, "")).landmark(tool.name());
        let (center, color) = (button.rect.center(), if tool == current { Color32::WHITE } else { theme::MUTED });
        draw_icon(ui.painter(), tool, center - vec2(0.0, 7.0), color);
        let font = FontId::proportional(10.0);
        ui.painter().text(center + vec2(0.0, 12.0), Align2::CENTER_CENTER, tool.name(), font, color);
        let button = button.on_hover_text(format!("{} ({})", tool.help(), key % 10));
        commands.extend(button.clicked().then_some(Command::Take(tool)));
    }
}

fn draw_icon(painter: &Painter, tool: Tool, center: Pos2, color: Color32) {
    let stroke = Stroke::new(1.4, color);
    let outline = |corners: &[[f32; 2]]| {
        painter.add(Shape::closed_line(corners.iter().map(|&corner| center + Vec2::from(corner)).collect(), stroke));
    };
    let line = |from: Vec2, to: Vec2| _ = painter.line_segment([center + from, center + to], stroke);
    let curve = |height: &dyn Fn(f32) -> f32| (-8..=8i8).map(f32::from).map(|x| center + vec2(x, height(x))).collect();
    match tool {
        Tool::Drag => outline(&[[-4.0, -8.0], [7.0, 2.0], [1.0, 2.5], [-4.0, 7.0]]),
        Tool::Drop => {
            painter.circle_stroke(center + vec2(-4.5, -3.5), 3.5, stroke);
            outline(&[[5.0, -5.0], [9.0, 2.0], [1.0, 2.0]]);
            outline(&[[-6.0, 2.5], [-1.0, 2.5], [-1.0, 7.5], [-6.0, 7.5]]);
        }
        Tool::Circle => _ = painter.circle_stroke(center, 7.0, stroke),
        Tool::Box => outline(&[[-7.0, -6.0], [7.0, -6.0], [7.0, 6.0], [-7.0, 6.0]]),
        Tool::Polygon => outline(&[[-8.0, -2.0], [-1.0, -7.0], [8.0, -4.0], [3.0, 0.0], [6.0, 7.0], [-5.0, 6.0]]),
        Tool::Cut => {
            outline(&[[-7.0, -7.0], [4.0, -7.0], [-7.0, 4.0]]);
            outline(&[[7.0, 7.0], [-4.0, 7.0], [7.0, -4.0]]);
        }
        Tool::Joint => {
            line(vec2(-8.0, 6.0), vec2(-2.0, -2.0));
            line(vec2(2.0, -2.0), vec2(8.0, 6.0));
            painter.circle_stroke(center + vec2(0.0, -4.0), 3.0, stroke);
        }
        Tool::Rope => _ = painter.add(Shape::line(curve(&|x| 6.0 - 0.19 * x * x), stroke)),
        Tool::Water => [-4.0, 0.5, 5.0]
            .into_iter()
            .for_each(|y| _ = painter.add(Shape::line(curve(&|x| y + 1.5 * (0.8 * x).sin()), stroke))),
        Tool::Blast => {
            for ray in (0..8u8).map(|ray| Vec2::angled(f32::from(ray) * std::f32::consts::FRAC_PI_4)) {
                line(ray * 3.5, ray * 8.0);
            }
        }
    }
}
