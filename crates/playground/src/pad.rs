//! Arrow keys on the picture, for those who have no keyboard.

use eframe::egui::{Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};
use jostle2d_sandbox::Keys;

use crate::panels::note_landmark;
use crate::theme;

/// In points: the side of a button, and the gap around it.
const SIDE: f32 = 60.0;
const GAP: f32 = 8.0;

/// In points: how much of the foot of the picture it takes.
pub(crate) const HEIGHT: f32 = SIDE + 2.0 * GAP;

const ARROWS: [(&str, Vec2); 4] =
    [("left", Vec2::LEFT), ("right", Vec2::RIGHT), ("down", Vec2::DOWN), ("up", Vec2::UP)];

/// Left and right are for one thumb, and down and up for the other.
#[derive(Clone, Copy)]
pub(crate) struct Pad([Rect; 4]);

impl Pad {
    pub(crate) fn within(area: Rect) -> Self {
        let (pitch, top) = (SIDE + GAP, area.bottom() - SIDE - GAP);
        let lefts = [area.left() + GAP, area.left() + GAP + pitch, area.right() - 2.0 * pitch, area.right() - pitch];
        Self(lefts.map(|left| Rect::from_min_size([left, top].into(), vec2(SIDE, SIDE))))
    }

    /// Those that are held at a place. A thumb that slides from one to the next meets no gap.
    pub(crate) fn keys_at(self, place: Pos2) -> Keys {
        let [left, right, down, up] = self.0.map(|button| button.expand(0.5 * GAP).contains(place));
        Keys { left, right, up, down }
    }

    pub(crate) fn draw(self, ui: &Ui, Keys { left, right, up, down }: Keys) {
        for ((button, (name, way)), is_held) in self.0.into_iter().zip(ARROWS).zip([left, right, down, up]) {
            note_landmark(ui.ctx(), name, button);
            ui.painter().rect_filled(button, 12, if is_held { theme::ACCENT } else { theme::EDGE }.gamma_multiply(0.7));
            let corners =
                [way, way.rot90() - 0.6 * way, -way.rot90() - 0.6 * way].map(|corner| button.center() + 12.0 * corner);
            ui.painter().add(Shape::convex_polygon(corners.into(), theme::TEXT, Stroke::NONE));
        }
    }
}
