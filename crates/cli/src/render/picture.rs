//! A world as a list of marks in pixels, which every format then writes in its own way.

use jostle2d::{BodyId, DebugDraw, DrawLayers, DrawStyle, DrawSubject, Real, Vector, World};

use super::camera::Camera;
use super::clip;
use super::palette::{Color, Paint};

/// In pixels. At 1 and below, tiny-skia draws hairlines, which look ragged.
pub(super) const LINE_WIDTH: Real = 1.25;

/// In pixels: the mark for a point, and the least that a disc may shrink to.
const DOT_RADIUS: Real = 1.5;

/// In pixels. Planes and terrain are cut off this far outside the picture.
const OVERSCAN: Real = 4.0;

#[derive(Debug)]
pub(super) enum Figure {
    /// Parts that are filled as one, so that no seam shows between them. One that runs the other way is a hole.
    Area(Vec<Vec<Vector>>),
    Line {
        points: Vec<Vector>,
        is_closed: bool,
    },
    Disc {
        center: Vector,
        radius: Real,
    },
}

#[derive(Debug)]
pub(super) struct Mark {
    pub(super) figure: Figure,
    pub(super) fill: Option<Color>,
    pub(super) line: Option<Color>,
    pub(super) body: Option<BodyId>,
}

/// From back to front.
pub(super) fn marks(world: &World, camera: Camera) -> Vec<Mark> {
    let mut recorder = Recorder { world, camera, marks: Vec::new() };
    world.debug_draw(&mut recorder, camera.view(OVERSCAN), DrawLayers::default());
    recorder.marks
}

struct Recorder<'w> {
    world: &'w World,
    camera: Camera,
    marks: Vec<Mark>,
}

impl Recorder<'_> {
    fn paint(&self, style: DrawStyle) -> Paint {
        Paint::of(style, style.body.and_then(|body| self.world.body(body)).map(|body| body.user_data()))
    }

    fn pixels(&self, points: &[Vector]) -> Vec<Vector> {
        points.iter().map(|&point| self.camera.pixel(point)).collect()
    }
}

impl DebugDraw for Recorder<'_> {
    fn line(&mut self, from: Vector, to: Vector, style: DrawStyle) {
        self.outline(&[from, to], false, style);
    }

    fn outline(&mut self, points: &[Vector], is_closed: bool, style: DrawStyle) {
        let (points, line) = (self.pixels(points), Some(self.paint(style).line));
        let mark =
            |points, is_closed| Mark { figure: Figure::Line { points, is_closed }, fill: None, line, body: style.body };
        if clip::is_within_reach(&points) {
            return self.marks.push(mark(points, is_closed));
        }
        let next_points = points.iter().skip(1).chain(points.first().filter(|_| is_closed));
        let edges = points.iter().zip(next_points).map(|(&from, &to)| clip::clipped(vec![from, to]));
        self.marks.extend(edges.filter(|edge| !edge.is_empty()).map(|edge| mark(edge, false)));
    }

    fn fill(&mut self, corners: &[Vector], style: DrawStyle) {
        let (part, fill) = (clip::clipped(self.pixels(corners)), self.paint(style).fill);
        match self.marks.last_mut() {
            _ if fill.is_none() || part.is_empty() => {}
            Some(Mark { figure: Figure::Area(parts), body, fill: last, .. })
                if (*body, *last) == (style.body, fill) =>
            {
                parts.push(part)
            }
            _ => self.marks.push(Mark { figure: Figure::Area(vec![part]), fill, line: None, body: style.body }),
        }
    }

    fn region(&mut self, outlines: &[Vec<Vector>], style: DrawStyle) {
        let parts = outlines.iter().map(|outline| clip::clipped(self.pixels(outline))).collect();
        let Paint { fill, line } = self.paint(style);
        self.marks.push(Mark { figure: Figure::Area(parts), fill, line: Some(line), body: None });
    }

    fn circle(&mut self, center: Vector, radius: Real, style: DrawStyle) {
        if self.camera.pixels(radius) > clip::REACH {
            let arc = clip::facing_arc(center, radius, self.camera.view(OVERSCAN));
            arc.windows(2).for_each(|edge| self.fill(&[center, edge[0], edge[1]], style));
            return self.outline(&arc, false, style);
        }
        let (radius, Paint { fill, line }) = (self.camera.pixels(radius), self.paint(style));
        if radius < DOT_RADIUS && style.subject != DrawSubject::Sensor {
            return self.point(center, style);
        }
        let figure = Figure::Disc { center: self.camera.pixel(center), radius };
        self.marks.push(Mark { figure, fill, line: Some(line), body: style.body });
    }

    fn point(&mut self, point: Vector, style: DrawStyle) {
        let figure = Figure::Disc { center: self.camera.pixel(point), radius: DOT_RADIUS };
        self.marks.push(Mark { figure, fill: Some(self.paint(style).line), line: None, body: style.body });
    }
}
