//! A shape that is being drawn.

use jostle2d::{Aabb, Geometry, Real, Shape, Vector};

use super::Pointer;
use crate::{Canvas, Color, Outcome};

/// In pixels. Anything smaller was a click or a slip, and not meant as a shape or a corner.
const SMALLEST: Real = 4.0;

/// In pixels: how near to its first corner an outline counts as closed, and the length of an edge drawn freehand.
const SNAP: Real = 14.0;

/// A shape about its own middle, and where that is.
pub(super) type Placed = (Vector, Shape);

pub(super) fn circle(center: Vector, pointer: Pointer) -> Option<Placed> {
    let radius = (pointer.at - center).norm();
    (radius >= SMALLEST * pointer.pixel).then(|| (center, Shape::circle(radius)))
}

pub(super) fn rectangle(corner: Vector, pointer: Pointer) -> Option<Placed> {
    let area = Aabb::new(corner, pointer.at);
    let size = area.size();
    (size.min() >= SMALLEST * pointer.pixel).then(|| (area.center(), Shape::rectangle(size.x, size.y)))
}

pub(super) fn draw_circle(center: Vector, rim: Vector, canvas: &mut dyn Canvas) {
    canvas.disc(center, (rim - center).norm(), Color::CHALK.faded(0.15), Color::CHALK);
}

pub(super) fn draw_rectangle(corner: Vector, opposite: Vector, canvas: &mut dyn Canvas) {
    let corners = Aabb::new(corner, opposite).corners();
    canvas.fill(&corners, Color::CHALK.faded(0.15));
    canvas.stroke(&corners, true, 1.5, Color::CHALK);
}

/// The corners of a polygon so far.
#[derive(Debug, Default)]
pub(super) struct Outline(Vec<Vector>);

impl Outline {
    /// Whether a corner here would close it.
    pub(super) fn closes_at(&self, pointer: Pointer) -> bool {
        self.0.len() >= 3 && (pointer.at - self.0[0]).norm() <= SNAP * pointer.pixel
    }

    pub(super) fn click(&mut self, pointer: Pointer) {
        self.extend(pointer, SMALLEST);
    }

    /// Follows a pointer whose button is down, and says whether that made a corner.
    pub(super) fn trace(&mut self, pointer: Pointer) -> bool {
        !self.closes_at(pointer) && self.extend(pointer, SNAP)
    }

    pub(super) fn corner_count(&self) -> usize {
        self.0.len()
    }

    /// Keeps only so many corners.
    pub(super) fn shorten(&mut self, count: usize) {
        self.0.truncate(count);
    }

    fn extend(&mut self, pointer: Pointer, shortest_edge: Real) -> bool {
        let is_new = self.0.last().is_none_or(|last| (pointer.at - last).norm() >= shortest_edge * pointer.pixel);
        self.0.extend(is_new.then_some(pointer.at));
        is_new
    }

    /// Hands the polygon over and starts afresh, if there are corners enough. One that makes no polygon stays, to be mended.
    ///
    /// A hand overshoots and wobbles, so of a stroke that crosses itself the largest area counts.
    pub(super) fn close(&mut self, is_freehand: bool) -> Outcome<Option<Placed>> {
        if self.0.len() < 3 {
            return Ok(None);
        }
        let middle = self.0.iter().sum::<Vector>() / self.0.len() as Real;
        let corners = self.0.iter().map(|corner| corner - middle);
        let polygon = if is_freehand { largest_area(corners) } else { Geometry::polygon(corners, &[]).ok() };
        let polygon = polygon
            .ok_or("the outline crosses itself, or encloses nothing: undo takes back a corner, and Escape all")?;
        self.0.clear();
        Ok(Some((middle, Shape::new(polygon))))
    }

    pub(super) fn draw(&self, pointer: Pointer, canvas: &mut dyn Canvas) {
        let (Some(&first), Some(&last)) = (self.0.first(), self.0.last()) else { return };
        let closes = self.closes_at(pointer);
        canvas.stroke(&self.0, false, 1.5, Color::CHALK);
        canvas.line(last, if closes { first } else { pointer.at }, 1.5, Color::CHALK.faded(0.5));
        canvas.dot(first, if closes { SNAP } else { 7.0 }, Color::GREEN);
    }
}

fn largest_area(corners: impl Iterator<Item = Vector>) -> Option<Geometry> {
    let path: String = corners.map(|corner| format!(" {} {}", corner.x, corner.y)).collect();
    let area = |polygon: &Geometry| polygon.mass_properties(1.0).map_or(0.0, |properties| properties.mass);
    // It has no curves for the tolerance to matter.
    let polygons = Geometry::from_svg_path(&format!("M{path}z"), 1e-3).ok()?;
    polygons.into_iter().max_by(|a, b| area(a).total_cmp(&area(b)))
}
