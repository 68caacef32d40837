//! Elliptical arcs. kurbo's go through the platform's trigonometry, which would give each platform its own outline.

use std::f64::consts::{FRAC_PI_2, TAU};

use jostle2d_math::{max, min};
use kurbo::{Point, Vec2};

/// As a share of a curve's coordinates: the finest tolerance that single precision can honour. It also bounds the
/// points of one curve to a few thousand.
pub(super) const FINEST: f64 = 1e-6;

/// An arc as path data gives it.
pub(super) struct Arc {
    pub(super) from: Point,
    pub(super) to: Point,
    pub(super) radii: Vec2,
    /// Of the ellipse's x axis, in radians.
    pub(super) tilt: f64,
    pub(super) is_large: bool,
    /// The arc runs from the x axis toward the y axis.
    pub(super) is_increasing: bool,
}

impl Arc {
    /// The points of the arc between its ends. One with no radius or no chord has none.
    pub(super) fn points_between(&self, tolerance: f64) -> Vec<Point> {
        // The work is done in the frame in which the ellipse is a unit circle and the chord is centred on the origin.
        let half = turned((self.to - self.from) / 2.0, -self.tilt);
        let half = Vec2::new(half.x / self.radii.x, half.y / self.radii.y);
        let length = half.hypot2().sqrt();
        if !length.is_normal() {
            return Vec::new();
        }
        // An ellipse too small to reach both ends grows until it does.
        let growth = max(length, 1.0);
        let (half, sine, radii) = (half / growth, length / growth, self.radii * growth);
        let side = if self.is_large == self.is_increasing { -1.0 } else { 1.0 };
        let center = Vec2::new(-half.y, half.x) * (side * (1.0 - sine * sine).sqrt() / sine);
        let short_way = 2.0 * libm::asin(sine);
        let angle = if self.is_large { TAU - short_way } else { short_way };

        // A chord over the angle a strays from a unit circle by at most a² / 8.
        let step = min((8.0 * max(tolerance / max(radii.x, radii.y), FINEST)).sqrt(), FRAC_PI_2);
        let count = (angle / step).ceil() as usize;
        let step = if self.is_increasing { angle } else { -angle } / count as f64;
        let point = |index: usize| {
            let unit = center + turned(-half - center, step * index as f64);
            self.from.midpoint(self.to) + turned(Vec2::new(unit.x * radii.x, unit.y * radii.y), self.tilt)
        };
        (1..count).map(point).collect()
    }
}

fn turned(vector: Vec2, angle: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(angle);
    Vec2::new(cos * vector.x - sin * vector.y, sin * vector.x + cos * vector.y)
}
