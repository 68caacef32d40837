//! From the world to pixels.

use jostle2d::{Aabb, Real, Vector};

/// Unless a height is given, it follows the scene between these shares of the width.
const HEIGHT_SHARES: [Real; 2] = [0.3, 1.0];

#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    pub(super) size: [u16; 2],
    center: Vector,
    /// Pixels to a unit of the world, to the right and downward.
    scale: Vector,
}

impl Camera {
    /// Shows all of `subject`, in the middle and undistorted.
    pub(super) fn new(subject: Aabb, width: u16, height: Option<u16>, is_y_down: bool) -> Self {
        let (extent, [flattest, tallest]) = (subject.size(), HEIGHT_SHARES);
        let height =
            height.unwrap_or((Real::from(width) * (extent.y / extent.x).clamp(flattest, tallest)) as u16).max(1);
        let scale = (Real::from(width) / extent.x).min(Real::from(height) / extent.y);
        let scale = Vector::new(scale, if is_y_down { scale } else { -scale });
        Self { size: [width, height], center: subject.center(), scale }
    }

    fn half_size(&self) -> Vector {
        Vector::from(self.size.map(Real::from)) * 0.5
    }

    pub(super) fn pixel(&self, point: Vector) -> Vector {
        (point - self.center).component_mul(&self.scale) + self.half_size()
    }

    pub(super) fn pixels(&self, length: Real) -> Real {
        length * self.scale.x
    }

    /// What is seen of the world, with a `margin` of pixels around it.
    pub(super) fn view(&self, margin: Real) -> Aabb {
        let half = self.half_size().add_scalar(margin) / self.scale.x;
        Aabb::new(self.center - half, self.center + half)
    }
}
