//! Outlines in pixels, as both readers find them.

use std::f64::consts::FRAC_PI_2;

use jostle2d_geometry::FillRule;
use jostle2d_math::{max, min};
use kurbo::{Affine, Point, Rect, Vec2};

use crate::units::Scale;

#[derive(Clone, Debug)]
pub(crate) enum Figure {
    /// The square from −1 to 1, put in its place by `frame`. Its corners have the radii in `rounding`: zero makes a
    /// rectangle, and one an ellipse.
    Box {
        frame: Affine,
        rounding: Vec2,
    },
    Area {
        rings: Vec<Vec<Point>>,
        rule: FillRule,
    },
    Line {
        points: Vec<Point>,
        is_closed: bool,
    },
}

impl Figure {
    pub(crate) fn rectangle(bounds: Rect) -> Self {
        Self::rounded(bounds, Vec2::ZERO)
    }

    pub(crate) fn ellipse(bounds: Rect) -> Self {
        Self::rounded(bounds, Vec2::new(1.0, 1.0))
    }

    pub(crate) fn capsule(bounds: Rect) -> Self {
        let shorter = min(bounds.width(), bounds.height());
        let share = |side: f64| if side > 0.0 { shorter / side } else { 0.0 };
        Self::rounded(bounds, Vec2::new(share(bounds.width()), share(bounds.height())))
    }

    fn rounded(bounds: Rect, rounding: Vec2) -> Self {
        let (half, middle) = (bounds.size() * 0.5, bounds.center());
        Self::Box { frame: Affine::new([half.width, 0.0, 0.0, half.height, middle.x, middle.y]), rounding }
    }

    pub(crate) fn moved(mut self, by: Affine) -> Self {
        match &mut self {
            Self::Box { frame, .. } => *frame = by * *frame,
            _ => self.edit_points(|point| by * point),
        }
        self
    }

    /// A box has no points to edit.
    pub(crate) fn edit_points(&mut self, edit: impl Fn(Point) -> Point) {
        let lists = match self {
            Self::Box { .. } => &mut [],
            Self::Area { rings, .. } => &mut rings[..],
            Self::Line { points, .. } => std::slice::from_mut(points),
        };
        lists.iter_mut().flatten().for_each(|point| *point = edit(*point));
    }

    pub(crate) fn point_count(&self) -> usize {
        match self {
            Self::Box { .. } => 4,
            Self::Area { rings, .. } => rings.iter().map(Vec::len).sum(),
            Self::Line { points, .. } => points.len(),
        }
    }

    pub(crate) fn bounds(&self) -> Rect {
        match self {
            Self::Box { frame, rounding } => {
                let [a, b, c, d, x, y] = frame.as_coeffs();
                let reach = |along_x: f64, along_y: f64| {
                    let straight = along_x.abs() * (1.0 - rounding.x) + along_y.abs() * (1.0 - rounding.y);
                    straight + length(Vec2::new(along_x * rounding.x, along_y * rounding.y))
                };
                Rect::new(x, y, x, y).inflate(reach(a, c), reach(b, d))
            }
            Self::Area { rings, .. } => bounds(rings.iter().flatten().copied()),
            Self::Line { points, .. } => bounds(points.iter().copied()),
        }
    }

    /// The same, with a box as an area of straight edges.
    pub(crate) fn flattened(&self, scale: &Scale) -> Self {
        let Self::Box { frame, rounding } = *self else { return self.clone() };
        let bounds = self.bounds();
        // A chord across the angle θ strays from a circle of radius r by r θ² / 8.
        let radius = 0.5 * max(bounds.width(), bounds.height());
        let edges =
            if rounding == Vec2::ZERO { 0.0 } else { FRAC_PI_2 * (radius / (8.0 * scale.tolerance(bounds))).sqrt() };
        let edges = edges.ceil() as u32;
        let mut ring = Vec::new();
        for (quarter, [x, y]) in [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].into_iter().enumerate() {
            for step in 0..=edges {
                let (sin, cos) = libm::sincos(FRAC_PI_2 * (quarter as f64 + f64::from(step) / f64::from(edges.max(1))));
                let corner = Point::new(x + rounding.x * (cos - x), y + rounding.y * (sin - y));
                ring.push(frame * corner);
            }
        }
        Self::Area { rings: vec![ring], rule: FillRule::NonZero }
    }
}

/// The least box around some points. With none, it is the origin.
pub(crate) fn bounds(points: impl Iterator<Item = Point>) -> Rect {
    union(points.map(|point| Rect::from_points(point, point)))
}

/// As [`bounds`], around boxes.
pub(crate) fn union(boxes: impl Iterator<Item = Rect>) -> Rect {
    boxes.reduce(|all, one| all.union(one)).unwrap_or_default()
}

/// This and [`turn`] give the same bits on every platform, which kurbo's do not promise.
pub(crate) fn length(vector: Vec2) -> f64 {
    vector.hypot2().sqrt()
}

/// Clockwise on the screen, in radians.
pub(crate) fn turn(angle: f64) -> Affine {
    let (sin, cos) = libm::sincos(angle);
    Affine::new([cos, sin, -sin, cos, 0.0, 0.0])
}
