//! The same questions, asked of a whole geometry. Each looks at every piece: to ask many, use a collision world.

use jostle2d_base::{Result, require};
use jostle2d_math::{Pose, Real, Vector};

use crate::decompose::pieces;
use crate::piece::Piece;
use crate::ray::Course;
use crate::spot::{Spot, placed};
use crate::{Form, Geometry, Ray};

/// As a share of the coordinates: far enough off a face to be clear of rounding.
const OFF_FACE: Real = 1e-5;

impl Geometry {
    /// Whether a point of this geometry's own frame lies in it. Lines and chains have no inside.
    pub fn contains(&self, point: impl Into<Vector>) -> bool {
        let point = point.into();
        if let Form::Grid(grid) = &self.form {
            return grid.cell_at(point).is_some_and(|[column, row]| grid.is_solid(column, row));
        }
        let (probe, mut is_inside) = (Piece::disc(point, 0.0), false);
        pieces(self, Pose::IDENTITY, |piece| is_inside |= piece.separation(&probe, &Pose::IDENTITY).distance <= 0.0);
        is_inside
    }

    /// Where a ray first hits this at `pose`.
    ///
    /// # Errors
    ///
    /// If the pose or the ray is not finite, or the ray has no direction.
    pub fn cast_ray(&self, pose: Pose, ray: Ray) -> Result<Option<Spot>> {
        let (ray, mut first) = (seen_from(pose.checked()?, Course::of(ray)?), None);
        let is_inner = |middle, normal| self.is_inner(middle, normal);
        pieces(self, Pose::IDENTITY, |piece| piece.cross(&ray, &is_inner, |spot| keep_nearer(&mut first, spot)));
        Ok(first.map(|spot| placed(spot, &pose)))
    }

    /// Where `other` first touches this at `pose`, as it moves from `start` by `translation`. If they overlap from the
    /// start, that counts only if it moves deeper.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or `other` is terrain.
    pub fn cast_shape(
        &self,
        pose: Pose,
        other: &Self,
        start: Pose,
        translation: impl Into<Vector>,
    ) -> Result<Option<Spot>> {
        require(!other.is_terrain(), "a shape that is cast", "must not be terrain")?;
        let way = seen_from(pose.checked()?, Course::of(Ray::between(Vector::zeros(), translation))?);
        let (relative, mut first) = (pose.inverse() * start.checked()?, None);
        pieces(self, Pose::IDENTITY, |piece| {
            pieces(other, Pose::IDENTITY, |moving| {
                let spot = piece.catch(&moving, &relative, &way, &|middle, normal| self.is_inner(middle, normal));
                spot.into_iter().for_each(|spot| keep_nearer(&mut first, spot));
            });
        });
        Ok(first.map(|spot| placed(spot, &pose)))
    }

    fn is_inner(&self, middle: Vector, normal: Vector) -> bool {
        matches!(self.form, Form::Polygon(_) | Form::Grid(_))
            && self.contains(middle + normal * (OFF_FACE * middle.amax()))
    }
}

fn seen_from(pose: Pose, ray: Course) -> Course {
    Course { origin: pose.to_local(ray.origin), direction: pose.rotation.inverse() * ray.direction, ..ray }
}

fn keep_nearer(first: &mut Option<Spot>, spot: Spot) {
    *first = first.filter(|first| first.distance <= spot.distance).or(Some(spot));
}
