//! Which part of the world is on the screen.

use jostle2d::{Aabb, Real, Vector};

/// The bounds of a pixel's size in the world. Beyond them, single precision no longer holds a picture together.
const PIXEL_RANGE: (Real, Real) = (1e-5, 1e5);

/// In seconds: how long the camera takes to make up most of its lag behind what it follows.
const FOLLOW_TIME: Real = 0.25;

/// Maps the world, with y up, to pixels from the middle of a pane, with y down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    center: Vector,
    pixel: Real,
}

impl Camera {
    /// Shows all of `area` in a pane of this many pixels.
    pub fn framing(area: Aabb, pane: Vector) -> Self {
        let pixel = (area.size().x / pane.x.max(1.0)).max(area.size().y / pane.y.max(1.0));
        Self { center: area.center(), pixel: pixel.clamp(PIXEL_RANGE.0, PIXEL_RANGE.1) }
    }

    /// The size of a pixel in the world.
    pub fn pixel(&self) -> Real {
        self.pixel
    }

    /// What a pane of this many pixels shows.
    pub fn view(&self, pane: Vector) -> Aabb {
        Aabb::new(self.to_world(-0.5 * pane), self.to_world(0.5 * pane))
    }

    /// The point under a pixel.
    pub fn to_world(&self, offset: Vector) -> Vector {
        self.center + Vector::new(offset.x, -offset.y) * self.pixel
    }

    /// The pixel over a point.
    #[inline]
    pub fn to_screen(&self, point: Vector) -> Vector {
        Vector::new(point.x - self.center.x, self.center.y - point.y) / self.pixel
    }

    /// Moves the picture by some pixels.
    pub fn pan(&mut self, pixels: Vector) {
        self.center = self.to_world(-pixels);
    }

    /// Enlarges the picture, and keeps in place what lies under the pixel `about`.
    pub fn zoom(&mut self, factor: Real, about: Vector) {
        let held = self.to_world(about);
        self.pixel = (self.pixel / factor).clamp(PIXEL_RANGE.0, PIXEL_RANGE.1);
        self.center += held - self.to_world(about);
    }

    /// Glides toward a point for a frame.
    pub fn follow(&mut self, point: Vector, seconds: Real) {
        self.center += (point - self.center) * (1.0 - (-seconds / FOLLOW_TIME).exp());
    }
}
