//! Contacts of two polygons or segments, sharp or rounded: the face of least overlap, and the other piece's edge
//! clipped to it.

use jostle2d_math::{Real, max, min};

use crate::hull::{Hull, farthest};
use crate::manifold::{Manifold, Margins, Proximity};
use crate::parry::{Frame, Vec2, nearest_on_cores, nearest_on_segments};

/// As a share of the graze margin: how much better the second piece's face must be to become the reference.
/// Without a preference, rounding would swap the two on every step.
pub(crate) const PREFERENCE: Real = 0.1;

/// The cosine of 2.5°. Corners that face each other this squarely are the ends of two edges lying side by side.
const SQUARELY: Real = 0.999;

/// As a share of the radii: cores nearer than this may cross, and their offset is mostly rounding.
const CLEARLY_APART: Real = 0.01;

#[inline(always)]
pub(super) fn against_polygon(a: Hull<'_>, b: Hull<'_>, pose: &Frame, margins: &Margins) -> Proximity {
    let radii = a.radius + b.radius;
    if let (&[a0, a1], &[b0, b1]) = (a.corners, b.corners)
        && a.normals[0].dot(pose.rotation * b.normals[0]).abs() < SQUARELY
        && let Some(proximity) = segments_apart(a, b, [a0, a1, pose * b0, pose * b1], pose, margins)
    {
        return proximity;
    }
    let inverse = pose.inverse();
    let (face_a, height_a) = best_face(a, b, &inverse);
    if height_a - radii > margins.contact {
        return Proximity::apart_along(a.normals[face_a], height_a - radii);
    }
    let (face_b, height_b) = best_face(b, a, pose);
    if height_b - radii > margins.contact {
        return Proximity::apart_along(b.normals[face_b], height_b - radii).flipped();
    }
    let is_flipped = height_b > height_a + PREFERENCE * margins.graze;
    let (reference, face, height, incident, pose) =
        if is_flipped { (b, face_b, height_b, a, &inverse) } else { (a, face_a, height_a, b, pose) };
    let proximity = from_face(reference, face, height, incident, pose, margins);
    if is_flipped { proximity.flipped() } else { proximity }
}

/// Two capsules or lines whose cores do not meet. Their nearest points say at once which features are in contact, unless
/// the two are so nearly parallel that rounding picks those.
#[inline(always)]
fn segments_apart(
    a: Hull<'_>,
    b: Hull<'_>,
    [a0, a1, b0, b1]: [Vec2; 4],
    pose: &Frame,
    margins: &Margins,
) -> Option<Proximity> {
    let [share_a, share_b] = nearest_on_segments([a0, a1], [b0, b1]);
    let offset = b0.lerp(b1, share_b) - a0.lerp(a1, share_a);
    let (distance, radii) = (offset.length(), [a.radius, b.radius]);
    let gap = distance - a.radius - b.radius;
    // Between crossing cores, the distance found is rounding.
    if distance <= CLEARLY_APART * (a.radius + b.radius) || radii == [0.0; 2] {
        return None;
    }
    if gap > margins.contact {
        // Rounding may have tilted the offset, so the gap along it is measured anew.
        let normal = offset / distance;
        let height = min(normal.dot(b0), normal.dot(b1)) - max(normal.dot(a0), normal.dot(a1));
        return Some(Proximity::apart_along(normal, height - a.radius - b.radius));
    }
    let (across_a, across_b) = (offset.dot(a.normals[0]), offset.dot(pose.rotation * b.normals[0]));
    // Along a long segment, rounding may be more than the distance.
    let is_face = |share: Real, across: Real| (share > 0.0 && share < 1.0) || across.abs() > SQUARELY * distance;
    let is_flipped = !is_face(share_a, across_a);
    if !is_flipped || is_face(share_b, across_b) {
        let (reference, face, incident, pose) =
            if is_flipped { (b, across_b > 0.0, a, pose.inverse()) } else { (a, across_a < 0.0, b, *pose) };
        let clip = Clip::new(reference, usize::from(face), incident, &pose);
        if let Some(proximity) = clip.agreeing_with(distance, [reference.radius, incident.radius], margins) {
            return Some(if is_flipped { proximity.flipped() } else { proximity });
        }
    }
    let single =
        Manifold::single(a0.lerp(a1, share_a), offset / distance, b.corners[0].lerp(b.corners[1], share_b), gap, radii);
    Some(Proximity::Near(Manifold { radial: true, ..single }))
}

/// The face of `own` that `other` stands highest above, and that height. `pose` places `own` in `other`'s frame.
#[inline(always)]
pub(crate) fn best_face(own: Hull<'_>, other: Hull<'_>, pose: &Frame) -> (usize, Real) {
    if let (Ok(normals), Ok(corners), Ok(others)) =
        (own.normals.try_into(), own.corners.try_into(), other.corners.try_into())
    {
        return best_of_four(normals, corners, others, pose);
    }
    // Four faces at a time, in arrays that the compiler turns into vector instructions. The last four may overlap
    // those before, and with fewer than four the last face is repeated.
    let (count, mut best) = (own.corners.len(), (0, Real::NEG_INFINITY));
    let four = |all: &[Vec2], first: usize| match all[first..] {
        [a, b, c, d, ..] => ([a.x, b.x, c.x, d.x], [a.y, b.y, c.y, d.y]),
        _ => {
            let (a, b, c) = (all[0], all[1], all[count - 1]);
            ([a.x, b.x, c.x, c.x], [a.y, b.y, c.y, c.y])
        }
    };
    for block in 0..count.div_ceil(4) {
        let first = (4 * block).min(count.saturating_sub(4));
        let ((normal_x, normal_y), (corner_x, corner_y)) = (four(own.normals, first), four(own.corners, first));
        let (mut turned_x, mut turned_y, mut heights) = ([0.0; 4], [0.0; 4], [Real::INFINITY; 4]);
        for i in 0..4 {
            turned_x[i] = pose.rotation.re * normal_x[i] - pose.rotation.im * normal_y[i];
            turned_y[i] = pose.rotation.im * normal_x[i] + pose.rotation.re * normal_y[i];
        }
        for corner in other.corners {
            let corner = corner - pose.translation;
            for i in 0..4 {
                heights[i] = min(heights[i], turned_x[i] * corner.x + turned_y[i] * corner.y);
            }
        }
        for i in 0..4 {
            heights[i] -= normal_x[i] * corner_x[i] + normal_y[i] * corner_y[i];
        }
        for (i, height) in heights.into_iter().enumerate() {
            best = std::hint::select_unpredictable(height > best.1, (first + i, height), best);
        }
    }
    best
}

#[inline(always)]
fn best_of_four(normals: &[Vec2; 4], corners: &[Vec2; 4], others: &[Vec2; 4], pose: &Frame) -> (usize, Real) {
    let (mut turned_x, mut turned_y, mut heights) = ([0.0; 4], [0.0; 4], [0.0; 4]);
    let others = [
        others[0] - pose.translation,
        others[1] - pose.translation,
        others[2] - pose.translation,
        others[3] - pose.translation,
    ];
    for i in 0..4 {
        turned_x[i] = pose.rotation.re * normals[i].x - pose.rotation.im * normals[i].y;
        turned_y[i] = pose.rotation.im * normals[i].x + pose.rotation.re * normals[i].y;
        let height = |k: usize| turned_x[i] * others[k].x + turned_y[i] * others[k].y;
        heights[i] = min(min(height(0), height(1)), min(height(2), height(3)))
            - (normals[i].x * corners[i].x + normals[i].y * corners[i].y);
    }
    crate::hull::greatest(heights.into_iter())
}

/// `height` is that of the incident core above the face.
#[inline(always)]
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
        let nearest = nearest_on_cores(reference, incident, pose);
        let gap = nearest.distance - radii[0] - radii[1];
        if gap > margins.contact {
            return Proximity::apart(gap);
        }
        if nearest.distance > PREFERENCE * margins.graze {
            if nearest.normal.dot(clip.normal) > SQUARELY
                && let Some(side_by_side) = clip.agreeing_with(nearest.distance, radii, margins)
            {
                return side_by_side;
            }
            let point = pose.inverse_transform_point(nearest.point_b);
            let single = Manifold::single(nearest.point_a, nearest.normal, point, gap, radii);
            return Proximity::Near(Manifold { radial: nearest.is_of_corners && !is_sharp, ..single });
        }
    }
    let graze = if is_sharp { clip.graze(margins) } else { 0.0 };
    if clip.overlap() > graze {
        return clip.manifold(radii, margins);
    }
    if is_sharp && height > -2.0 * margins.graze {
        return Proximity::apart(max(height, 0.0));
    }
    let lowest = usize::from(clip.heights[1] < clip.heights[0]);
    let gap = clip.heights[lowest] - radii[0] - radii[1];
    Proximity::Near(Manifold::single(clip.start, clip.normal, clip.ends[lowest], gap, radii))
}

/// The incident piece's edge that faces a reference face, measured along that face and above it.
pub(crate) struct Clip {
    start: Vec2,
    normal: Vec2,
    width: Real,
    /// In the incident frame, in rising order along the face.
    ends: [Vec2; 2],
    places: [Real; 2],
    heights: [Real; 2],
}

impl Clip {
    #[inline(always)]
    pub(crate) fn new(reference: Hull<'_>, face: usize, incident: Hull<'_>, pose: &Frame) -> Self {
        let ([start, end], normal) = (reference.edge(face), reference.normals[face]);
        let [far, near] = incident.edge(farthest(incident.normals, pose.rotation.inverse() * -normal));
        let ends = [near, far];
        let (to_near, to_far) = (pose * near - start, pose * far - start);
        let along = normal.perp();
        let (places, heights) = ([along.dot(to_near), along.dot(to_far)], [normal.dot(to_near), normal.dot(to_far)]);
        Self { start, normal, width: along.dot(end - start), ends, places, heights }
    }

    /// How far the edge reaches past the face's start, or back from its end, whichever is less.
    #[inline(always)]
    pub(crate) fn overlap(&self) -> Real {
        min(self.places[1], self.width - self.places[0])
    }

    /// The overlap that counts as a graze. This is what lets a box that has sunk a hair into one tile slide onto the
    /// next. It stays a small share of both edges, so that small shapes still collide.
    #[inline]
    pub(crate) fn graze(&self, margins: &Margins) -> Real {
        min(margins.graze, 0.1 * min(self.width, self.places[1] - self.places[0]))
    }

    #[inline]
    fn spans_lowest_corner(&self) -> bool {
        (0.0..=self.width).contains(&self.places[usize::from(self.heights[1] < self.heights[0])])
    }

    /// The manifold, if it finds the cores about this `distance` apart. An edge that stands steeply on the face would
    /// lose its nearest corner to the clipping.
    #[inline(always)]
    fn agreeing_with(&self, distance: Real, radii: [Real; 2], margins: &Margins) -> Option<Proximity> {
        let widest = distance * (2.0 - SQUARELY) + PREFERENCE * margins.graze - radii[0] - radii[1];
        let proximity = (self.overlap() > 0.0).then(|| self.manifold(radii, margins))?;
        matches!(proximity, Proximity::Near(face) if face.gap() <= widest).then_some(proximity)
    }

    /// The ends of the part of the edge that lies over the face.
    #[inline(always)]
    pub(super) fn manifold(&self, radii: [Real; 2], margins: &Margins) -> Proximity {
        let span = self.places[1] - self.places[0];
        let shares = [
            if self.places[0] < 0.0 { -self.places[0] / span } else { 0.0 },
            if self.places[1] > self.width { (self.width - self.places[0]) / span } else { 1.0 },
        ];
        let points = [self.ends[0].lerp(self.ends[1], shares[0]), self.ends[0].lerp(self.ends[1], shares[1])];
        let gap = |share: Real| self.heights[0] + share * (self.heights[1] - self.heights[0]) - radii[0] - radii[1];
        match Manifold::of_two((self.start, self.normal), points, [gap(shares[0]), gap(shares[1])], radii, margins) {
            // The part of the edge that was clipped off may be nearer than what is left.
            Proximity::Apart(..) => Proximity::apart_along(self.normal, min(gap(0.0), gap(1.0))),
            near => near,
        }
    }
}
