//! Differences, intersections and unions.

use i_overlay::core::overlay_rule::OverlayRule;
use jostle2d_base::{Result, require};
use jostle2d_math::{Pose, Vector};

use crate::drawing::Drawing;
use crate::{FillRule, Form, Geometry};

impl Geometry {
    /// What is left of this outside `other`, which lies at `pose` in its frame: a [polygon](Geometry::polygon) for each
    /// part that holds together, the largest first. What is round counts by its [convex parts](Geometry::convex_parts).
    ///
    /// ```
    /// # use jostle2d_geometry::Geometry;
    /// # use jostle2d_math::Pose;
    /// let halves = Geometry::rectangle(5.0, 1.0)?.difference(&Geometry::rectangle(1.0, 2.0)?, Pose::IDENTITY)?;
    /// assert_eq!((halves.len(), halves[0].mass_properties(1.0)?.mass), (2, 2.0));
    /// # Ok::<(), jostle2d_base::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If either is a particle, a line or terrain, or the pose is not finite.
    pub fn difference(&self, other: &Self, pose: Pose) -> Result<Vec<Self>> {
        self.combined(other, pose, OverlayRule::Difference)
    }

    /// What lies in both, in the way of [`Geometry::difference`].
    ///
    /// # Errors
    ///
    /// As [`Geometry::difference`].
    pub fn intersection(&self, other: &Self, pose: Pose) -> Result<Vec<Self>> {
        self.combined(other, pose, OverlayRule::Intersect)
    }

    /// What lies in any of these, each at its pose, in the way of [`Geometry::difference`].
    ///
    /// # Errors
    ///
    /// As [`Geometry::difference`].
    pub fn union<'a>(all: impl IntoIterator<Item = (&'a Self, Pose)>) -> Result<Vec<Self>> {
        let rings = all.into_iter().map(|(geometry, pose)| geometry.rings(pose)).collect::<Result<Vec<_>>>()?;
        Drawing::new(&rings.concat()).fill(FillRule::NonZero, 0.0)
    }

    fn combined(&self, other: &Self, pose: Pose, operation: OverlayRule) -> Result<Vec<Self>> {
        Drawing::with_clip(&self.rings(Pose::IDENTITY)?, &other.rings(pose)?).combine(operation, FillRule::NonZero, 0.0)
    }

    /// The outline counter-clockwise, and the holes clockwise.
    fn rings(&self, pose: Pose) -> Result<Vec<Vec<Vector>>> {
        let pose = pose.checked()?;
        let rings = match self.form() {
            Form::Polygon(polygon) => {
                let placed = |corner: &Vector| pose.to_world(*corner);
                let holes = polygon.holes.iter().map(|hole| hole.iter().rev().map(placed).collect());
                holes.chain([polygon.vertices.iter().map(placed).collect()]).collect()
            }
            _ => self.convex_parts(pose),
        };
        require(!rings.is_empty(), "a geometry to combine", "must not be a particle, a line or terrain").map(|()| rings)
    }
}
