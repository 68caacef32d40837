//! Contacts in world coordinates, for users.

use jostle2d_base::{Result, non_negative};
use jostle2d_math::{Pose, Real, Vector};
use smallvec::SmallVec;

use crate::Geometry;
use crate::contact::collide;
use crate::decompose::pieces;
use crate::manifold::{Manifold, Margins, Proximity};

/// Where two shapes touch: one or two points that share a normal.
#[derive(Clone, Debug, PartialEq)]
pub struct ContactPatch {
    normal: Vector,
    points: SmallVec<[PatchPoint; 2]>,
}

/// One point of a [`ContactPatch`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PatchPoint {
    /// Half-way between the two outlines, in the world.
    pub position: Vector,
    /// The distance between the outlines along the normal: negative where they overlap.
    pub gap: Real,
}

impl ContactPatch {
    /// The unit vector, in the world, that points from the first shape toward the second.
    pub fn normal(&self) -> Vector {
        self.normal
    }

    /// One or two points.
    pub fn points(&self) -> &[PatchPoint] {
        &self.points
    }
}

/// A patch of one point.
pub fn patch_at(position: Vector, normal: Vector, gap: Real) -> ContactPatch {
    ContactPatch { normal, points: SmallVec::from_slice(&[PatchPoint { position, gap }]) }
}

/// A manifold in the world, with the frames of its first and second piece at these poses.
pub fn patch(manifold: &Manifold, first: &Pose, second: &Pose) -> ContactPatch {
    let (reference, incident) = if manifold.flipped { (second, first) } else { (first, second) };
    let normal = reference.rotation * manifold.normal;
    let points = manifold.points.iter().zip(manifold.gaps).take(manifold.count.into()).map(|(&point, gap)| {
        PatchPoint { position: incident.to_world(point) - normal * (manifold.radii[1] + 0.5 * gap), gap }
    });
    ContactPatch { normal: if manifold.flipped { -normal } else { normal }, points: points.collect() }
}

impl Geometry {
    /// Where this at `pose` comes within `margin` of `other` at `other_pose`.
    ///
    /// Two convex shapes have one patch at most; a chain or a concave polygon has one for each part in contact.
    /// Two planes have none.
    /// Sharp corners count only once they face each other's edges.
    ///
    /// # Errors
    ///
    /// If a pose is not finite, or the margin is negative.
    pub fn contacts(&self, pose: Pose, other: &Self, other_pose: Pose, margin: Real) -> Result<Vec<ContactPatch>> {
        pose.checked().and(other_pose.checked())?;
        let margins = Margins { contact: non_negative("margin", margin)?, second_point: margin, graze: 0.0 };
        let position = pose.rotation.inverse() * (other_pose.position - pose.position);
        let relative = Pose { position, rotation: pose.rotation.inverse() * other_pose.rotation };
        let mut patches = Vec::new();
        pieces(self, Pose::IDENTITY, |first| {
            pieces(other, Pose::IDENTITY, |second| {
                if let Proximity::Near(manifold) = collide(&first, &second, &relative, &margins) {
                    patches.push(patch(&manifold, &pose, &other_pose));
                }
            });
        });
        Ok(patches)
    }
}
