//! Path data as lists of points. svgtypes parses it and kurbo flattens the curves. kurbo's own parser would stop
//! silently at a stray character, and fixes the tolerance of arcs.

use jostle2d_base::{Error, Result, finite_vector, require};
use jostle2d_math::{Real, Vector, max};
use kurbo::{PathEl, Point, Vec2};
use svgtypes::{PathParser, PathSegment};

use super::arc::{Arc, FINEST};

/// Far more than any outline needs. It keeps a short text from asking for gigabytes.
const MOST_POINTS: usize = 1_000_000;

pub(super) fn sub_paths(data: &str, tolerance: f64) -> Result<Vec<Vec<Vector>>> {
    let mut pen = Pen { tolerance, ..Pen::default() };
    for segment in PathParser::from(data) {
        let unreadable = "must be well formed, but cannot be read past a point";
        pen.draw(segment.map_err(|_| Error::invalid_at("SVG path data", unreadable, narrowed(pen.at)))?)?;
        require(pen.points.len() <= MOST_POINTS, "SVG path data", "must flatten to at most 1,000,000 points")?;
    }
    pen.starts.push(pen.points.len());
    Ok(pen.starts.windows(2).map(|range| pen.points[range[0]..range[1]].to_vec()).collect())
}

#[derive(Default)]
struct Pen {
    tolerance: f64,
    at: Point,
    /// Where the sub-path began.
    home: Point,
    /// From the last control point to the pen, if the last segment was a quadratic, and if it was a cubic.
    headings: [Vec2; 2],
    points: Vec<Vector>,
    /// The index of each sub-path's first point.
    starts: Vec<usize>,
}

impl Pen {
    fn draw(&mut self, segment: PathSegment) -> Result<()> {
        let (at, [quadratic, cubic]) = (self.at, std::mem::take(&mut self.headings));
        let origin = if segment.is_abs() { Point::ZERO } else { at };
        let point = |x: f64, y: f64| {
            let point = origin + Vec2::new(x, y);
            finite_vector("a point of SVG path data", narrowed(point)).map(|_| point)
        };
        match segment {
            PathSegment::MoveTo { x, y, .. } => self.begin(point(x, y)?),
            PathSegment::ClosePath { .. } => self.begin(self.home),
            PathSegment::LineTo { x, y, .. } => self.line(point(x, y)?),
            PathSegment::HorizontalLineTo { x, .. } => self.line(Point::new(point(x, 0.0)?.x, at.y)),
            PathSegment::VerticalLineTo { y, .. } => self.line(Point::new(at.x, point(0.0, y)?.y)),
            PathSegment::Quadratic { x1, y1, x, y, .. } => self.quadratic(point(x1, y1)?, point(x, y)?),
            PathSegment::SmoothQuadratic { x, y, .. } => self.quadratic(at + quadratic, point(x, y)?),
            PathSegment::CurveTo { x1, y1, x2, y2, x, y, .. } => {
                self.cubic(point(x1, y1)?, point(x2, y2)?, point(x, y)?);
            }
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => self.cubic(at + cubic, point(x2, y2)?, point(x, y)?),
            PathSegment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                finite_vector("a radius of SVG path data", [rx as Real, ry as Real])?;
                let (radii, tilt) = (Vec2::new(rx.abs(), ry.abs()), x_axis_rotation.to_radians());
                let arc = Arc { from: at, to: point(x, y)?, radii, tilt, is_large: large_arc, is_increasing: sweep };
                for between in arc.points_between(self.tolerance) {
                    self.points.push(finite_vector("a point of SVG path data", narrowed(between))?);
                }
                self.line(arc.to);
            }
        }
        Ok(())
    }

    fn begin(&mut self, point: Point) {
        self.starts.push(self.points.len());
        self.home = point;
        self.line(point);
    }

    fn line(&mut self, to: Point) {
        self.at = to;
        self.points.push(narrowed(to));
    }

    fn quadratic(&mut self, control: Point, to: Point) {
        self.curve(PathEl::QuadTo(control, to), &[self.at, control, to]);
        self.headings[0] = to - control;
    }

    fn cubic(&mut self, first: Point, second: Point, to: Point) {
        self.curve(PathEl::CurveTo(first, second, to), &[self.at, first, second, to]);
        self.headings[1] = to - second;
    }

    fn curve(&mut self, curve: PathEl, controls: &[Point]) {
        let size = controls.iter().map(|point| max(point.x.abs(), point.y.abs())).fold(0.0, max);
        kurbo::flatten([PathEl::MoveTo(self.at), curve], max(self.tolerance, FINEST * size), |element| {
            // A curve whose controls lie in one line may be given points that are not numbers.
            if let PathEl::LineTo(point) = element
                && point.is_finite()
            {
                self.line(point);
            }
        });
    }
}

fn narrowed(point: Point) -> Vector {
    Vector::new(point.x as Real, point.y as Real)
}
