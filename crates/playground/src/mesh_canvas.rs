//! Turns a picture into one mesh, so that thousands of bodies are a single draw call.

use std::f32::consts::TAU;

use eframe::egui::epaint::PathStroke;
use eframe::egui::epaint::tessellator::Path;
use eframe::egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Vec2, vec2};
use jostle2d::{Aabb, Real, Vector};
use jostle2d_sandbox::{Camera, Canvas, Color};

use crate::theme::color32;

/// In pixels: how far the edges that stand for a circle may stray from it, and the width of its rim.
const ROUNDNESS: f32 = 0.2;
const RIM: f32 = 1.2;

/// In pixels: a smaller disc is all rim, so it gets none.
const RIMMED_RADIUS: f32 = 3.0;

pub(crate) struct MeshCanvas {
    camera: Camera,
    pane: Rect,
    /// The width over which an edge fades: one pixel of the display.
    feather: f32,
    mesh: Mesh,
    labels: Vec<(Pos2, String, Color32)>,
    path: Path,
    points: Vec<Pos2>,
}

impl MeshCanvas {
    /// `size` is that of the last frame's mesh, as [`MeshCanvas::finish`] gave it.
    pub(crate) fn new(camera: Camera, pane: Rect, pixels_per_point: f32, size: [usize; 2]) -> Self {
        let mesh =
            Mesh { vertices: Vec::with_capacity(size[0]), indices: Vec::with_capacity(size[1]), ..Mesh::default() };
        let feather = pixels_per_point.recip();
        Self { camera, pane, feather, mesh, labels: Vec::new(), path: Path::default(), points: Vec::new() }
    }

    pub(crate) fn finish(self, painter: &Painter) -> [usize; 2] {
        let size = [self.mesh.vertices.len(), self.mesh.indices.len()];
        painter.add(self.mesh);
        for (center, text, color) in self.labels {
            painter.text(center, Align2::CENTER_CENTER, text, FontId::proportional(14.0), color);
        }
        size
    }

    #[inline]
    fn place(&self, point: Vector) -> Pos2 {
        let offset = self.camera.to_screen(point);
        self.pane.center() + vec2(offset.x, offset.y)
    }

    /// A disc of bands. Each ring has a radius and a colour, and the first is filled.
    fn rings(&mut self, center: Pos2, rings: &[(f32, Color32)]) {
        let outer = rings[rings.len() - 1].0;
        let edges = ((TAU * (outer / (8.0 * ROUNDNESS)).sqrt()) as u32).clamp(6, 256);
        let (first, bands) = (self.mesh.vertices.len() as u32, rings.len() as u32);
        let (turn, mut spoke) = (Vec2::angled(TAU / edges as f32), Vec2::X);
        for edge in 0..edges {
            rings.iter().for_each(|&(radius, color)| self.mesh.colored_vertex(center + spoke * radius.max(0.0), color));
            spoke = spoke * turn.x - spoke.rot90() * turn.y;
            let (here, next) = (first + edge * bands, first + (edge + 1) % edges * bands);
            if (1..edges - 1).contains(&edge) {
                self.mesh.add_triangle(first, here, next);
            }
            for (here, next) in (0..bands - 1).map(|band| (here + band, next + band)) {
                self.mesh.indices.extend([here, next, here + 1, next, next + 1, here + 1]);
            }
        }
    }
}

impl Canvas for MeshCanvas {
    fn view(&self) -> Aabb {
        self.camera.view(Vector::new(self.pane.width(), self.pane.height()))
    }

    fn pixel(&self) -> Real {
        self.camera.pixel()
    }

    fn fill(&mut self, corners: &[Vector], color: Color) {
        let (first, color) = (self.mesh.vertices.len() as u32, color32(color));
        corners.iter().for_each(|&corner| self.mesh.colored_vertex(self.place(corner), color));
        (2..corners.len() as u32).for_each(|corner| self.mesh.add_triangle(first, first + corner - 1, first + corner));
    }

    fn stroke(&mut self, points: &[Vector], is_closed: bool, width: Real, color: Color) {
        self.points.clear();
        for (index, &point) in points.iter().enumerate() {
            let place = self.place(point);
            // A curve that is far away has many corners to a pixel.
            let is_dispensable = points.len() > 8 && index + 1 < points.len();
            let least = if is_dispensable { 4.0 } else { 1e-6 };
            if self.points.last().is_none_or(|last| last.distance_sq(place) > least) {
                self.points.push(place);
            }
        }
        let stroke = PathStroke::new(width, color32(color));
        self.path.clear();
        if is_closed && self.points.len() >= 3 {
            self.path.add_line_loop(&self.points);
            self.path.stroke_closed(self.feather, &stroke, &mut self.mesh);
        } else if self.points.len() >= 2 {
            self.path.add_open_points(&self.points);
            self.path.stroke_open(self.feather, &stroke, &mut self.mesh);
        }
    }

    fn disc(&mut self, center: Vector, radius: Real, fill: Color, rim: Color) {
        let (center, radius, half) = (self.place(center), radius / self.pixel(), 0.5 * self.feather);
        let (fill, rim, outside) = (color32(fill), color32(rim), (radius + half, Color32::TRANSPARENT));
        if fill == rim || radius < RIMMED_RADIUS {
            self.rings(center, &[(radius - half, fill), outside]);
        } else {
            self.rings(center, &[(radius - RIM - half, fill), (radius - half, rim), outside]);
        }
    }

    fn text(&mut self, center: Vector, text: &str, color: Color) {
        self.labels.push((self.place(center), text.to_owned(), color32(color)));
    }
}
