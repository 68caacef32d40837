//! Contacts of two polygons or segments, sharp or rounded: the face of least overlap, and the other piece's edge
//! clipped to it.

use jostle2d_math::Real;
use jostle2d_math::internal::{max, min};
use parry2d::query::sweep_toi::{SimplexCache, proxy_distance};

use super::{Manifold, Margins, Proximity};
use crate::parry::{Frame, Vec2, farthest};
use crate::piece::Hull;

/// As a share of the graze margin: how much better the second piece's face must be to become the reference.
/// Without a preference, rounding would swap the two on every step.
const PREFERENCE: Real = 0.1;

/// The cosine of 2.5°. Corners that face each other this squarely are the ends of two edges lying side by side.
const SQUARELY: Real = 0.999;

pub(super) fn against_polygon(a: Hull<'_>, b: Hull<'_>, pose: &Frame, margins: &Margins) -> Proximity {
    let radii = a.radius + b.radius;
    let inverse = pose.inverse();
    let (face_a, height_a) = best_face(a, b, &inverse);
    if height_a - radii > margins.contact {
        return Proximity::Apart(height_a - radii);
    }
    let (face_b, height_b) = best_face(b, a, pose);
    if height_b - radii > margins.contact {
        return Proximity::Apart(height_b - radii);
    }
    if height_b > height_a + PREFERENCE * margins.graze {
        from_face(b, face_b, height_b, a, &inverse, margins).flipped()
    } else {
        from_face(a, face_a, height_a, b, pose, margins)
    }
}

/// The face of `own` that `other` stands highest above, and that height. `pose` places `own` in `other`'s frame.
#[inline]
fn best_face(own: Hull<'_>, other: Hull<'_>, pose: &Frame) -> (usize, Real) {
    // Four faces at a time, in arrays that the compiler turns into vector instructions.
    let mut best = (0, Real::NEG_INFINITY);
    let last = own.corners.len() - 1;
    for first in (0..=last).step_by(4) {
        let faces = [0, 1, 2, 3].map(|i| (first + i).min(last));
        let normals = faces.map(|face| pose.rotation * own.normals[face]);
        let mut lowest = [Real::INFINITY; 4];
        for corner in other.corners {
            let corner = corner - pose.translation;
            for i in 0..4 {
                lowest[i] = min(lowest[i], normals[i].dot(corner));
            }
        }
        for (face, lowest) in faces.into_iter().zip(lowest) {
            let height = lowest - own.normals[face].dot(own.corners[face]);
            best = std::hint::select_unpredictable(height > best.1, (face, height), best);
        }
    }
    best
}

/// `height` is that of the incident core above the face.
#[inline]
fn from_face(
    reference: Hull<'_>,
    face: usize,
    height: Real,
    incident: Hull<'_>,
    pose: &Frame,
    margins: &Margins,
) -> Proximity {
    let radii = [reference.radius, incident.radius];
    let clip = Clip::new(reference, face, incident, pose);
    let is_sharp = radii == [0.0; 2];
    let could_be_in_line = reference.corners.len() + incident.corners.len() == 4;
    if (!is_sharp || could_be_in_line) && !clip.spans_lowest_corner() {
        // Past the end of a face the nearest features may be two corners, which no face's normal separates best.
        let mut features = SimplexCache::default();
        let nearest = proxy_distance(pose, &reference.proxy(), &incident.proxy(), false, &mut features);
        let gap = nearest.distance - radii[0] - radii[1];
        if gap > margins.contact {
            return Proximity::Apart(gap);
        }
        let is_side_by_side = nearest.normal.dot(clip.normal) > SQUARELY && clip.overlap() > 0.0;
        if nearest.distance > PREFERENCE * margins.graze && !is_side_by_side {
            let point = pose.inverse_transform_point(nearest.point_b);
            let single = Manifold::single(nearest.point_a, nearest.normal, point, gap, radii);
            return Proximity::Near(Manifold { radial: features.count == 1 && !is_sharp, ..single });
        }
    }
    let graze = if is_sharp { clip.graze(margins) } else { 0.0 };
    if clip.overlap() > graze {
        return clip.manifold(radii, margins);
    }
    if is_sharp && height > -2.0 * margins.graze {
        return Proximity::Apart(max(height, 0.0));
    }
    let lowest = usize::from(clip.heights[1] < clip.heights[0]);
    let gap = clip.heights[lowest] - radii[0] - radii[1];
    Proximity::Near(Manifold::single(clip.start, clip.normal, clip.ends[lowest], gap, radii))
}

/// The incident piece's edge that faces a reference face, measured along that face and above it.
pub(super) struct Clip {
    start: Vec2,
    normal: Vec2,
    width: Real,
    /// In the incident frame, in rising order along the face.
    ends: [Vec2; 2],
    places: [Real; 2],
    heights: [Real; 2],
}

impl Clip {
    #[inline]
    pub(super) fn new(reference: Hull<'_>, face: usize, incident: Hull<'_>, pose: &Frame) -> Self {
        let ([start, end], normal) = (reference.edge(face), reference.normals[face]);
        let [far, near] = incident.edge(farthest(incident.normals, pose.rotation.inverse() * -normal));
        let ends = [near, far];
        let offsets = ends.map(|end| pose * end - start);
        let along = normal.perp();
        let (places, heights) = (offsets.map(|to| along.dot(to)), offsets.map(|to| normal.dot(to)));
        Self { start, normal, width: along.dot(end - start), ends, places, heights }
    }

    /// How far the edge reaches past the face's start, or back from its end, whichever is less.
    #[inline]
    pub(super) fn overlap(&self) -> Real {
        min(self.places[1], self.width - self.places[0])
    }

    /// The overlap that counts as a graze. This is what lets a box that has sunk a hair into one tile slide onto the
    /// next. It stays a small share of both edges, so that small shapes still collide.
    #[inline]
    fn graze(&self, margins: &Margins) -> Real {
        min(margins.graze, 0.1 * min(self.width, self.places[1] - self.places[0]))
    }

    #[inline]
    fn spans_lowest_corner(&self) -> bool {
        (0.0..=self.width).contains(&self.places[usize::from(self.heights[1] < self.heights[0])])
    }

    /// The ends of the part of the edge that lies over the face.
    #[inline]
    pub(super) fn manifold(&self, radii: [Real; 2], margins: &Margins) -> Proximity {
        let span = self.places[1] - self.places[0];
        let shares = [
            if self.places[0] < 0.0 { -self.places[0] / span } else { 0.0 },
            if self.places[1] > self.width { (self.width - self.places[0]) / span } else { 1.0 },
        ];
        let points = shares.map(|share| self.ends[0].lerp(self.ends[1], share));
        let gap = |share: Real| self.heights[0] + share * (self.heights[1] - self.heights[0]) - radii[0] - radii[1];
        match Manifold::of_two((self.start, self.normal), points, shares.map(gap), radii, margins) {
            // The part of the edge that was clipped off may be nearer than what is left.
            Proximity::Apart(_) => Proximity::Apart(min(gap(0.0), gap(1.0))),
            near => near,
        }
    }
}
