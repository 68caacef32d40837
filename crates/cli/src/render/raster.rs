//! Paints marks into pixels.

use jostle2d::Vector;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::palette::{BACKGROUND, Color};
use super::picture::{Figure, LINE_WIDTH, Mark};

pub(super) fn paint(marks: &[Mark], [width, height]: [u16; 2]) -> Pixmap {
    let mut pixels = Pixmap::new(width.into(), height.into()).expect("a camera has a width and a height");
    pixels.fill(opaque(BACKGROUND));
    let stroke =
        Stroke { width: LINE_WIDTH, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
    for mark in marks {
        let Some(path) = path_of(&mark.figure) else { continue };
        if let Some(color) = mark.fill {
            pixels.fill_path(&path, &brush(color), FillRule::Winding, Transform::identity(), None);
        }
        if let Some(color) = mark.line {
            pixels.stroke_path(&path, &brush(color), &stroke, Transform::identity(), None);
        }
    }
    pixels
}

fn path_of(figure: &Figure) -> Option<Path> {
    let mut path = PathBuilder::new();
    match figure {
        Figure::Area(parts) => parts.iter().for_each(|part| trace(&mut path, part, true)),
        Figure::Line { points, is_closed } => trace(&mut path, points, *is_closed),
        Figure::Disc { center, radius } => path.push_circle(center.x, center.y, *radius),
    }
    path.finish()
}

fn trace(path: &mut PathBuilder, points: &[Vector], is_closed: bool) {
    let [first, rest @ ..] = points else { return };
    path.move_to(first.x, first.y);
    rest.iter().for_each(|point| path.line_to(point.x, point.y));
    if is_closed {
        path.close();
    }
}

fn opaque([red, green, blue]: Color) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX)
}

fn brush(color: Color) -> Paint<'static> {
    let mut brush = Paint::default();
    brush.set_color(opaque(color));
    brush
}
