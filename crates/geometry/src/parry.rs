//! Where our types meet parry2d's. Pieces keep their corners in parry's vectors, so that it can borrow them.
//!
//! Its nearest points go by absolute epsilons, by which an edge under 8 mm touches all that is near it, and two under
//! 2 cm are parallel. So a pair is scaled to unit size first.

use jostle2d_math::{Pose, Real, Vector, max, min};
pub(crate) use parry2d::math::{Pose as Frame, Vector as Vec2};
use parry2d::query::details::closest_points_segment_segment_with_locations_nD;
use parry2d::query::sweep_toi::{SimplexCache, ToiProxy, proxy_distance};
use parry2d::shape::{PolygonalFeature, PolygonalFeatureMap, Segment, SupportMap};
use smallvec::SmallVec;

use crate::hull::{Hull, farthest};

#[inline]
pub(crate) fn to_parry(vector: Vector) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

#[inline]
pub(crate) fn from_parry(vector: Vec2) -> Vector {
    Vector::new(vector.x, vector.y)
}

#[inline]
pub(crate) fn frame(pose: &Pose) -> Frame {
    let rotation = parry2d::math::Rotation { re: pose.rotation.cos(), im: pose.rotation.sin() };
    Frame::from_parts(to_parry(pose.position), rotation)
}

/// The shares of the way along two segments at which they are nearest.
#[inline(always)]
pub(crate) fn nearest_on_segments([a0, a1]: [Vec2; 2], [b0, b1]: [Vec2; 2]) -> [Real; 2] {
    let scale = 1.0 / max(((a1 - a0).abs().max_element() * (b1 - b0).abs().max_element()).sqrt(), Real::EPSILON);
    let [a1, b0, b1] = [a1, b0, b1].map(|end| (end - a0) * scale);
    let (on_a, on_b) = closest_points_segment_segment_with_locations_nD((&Vec2::ZERO, &a1), (&b0, &b1));
    [on_a.barycentric_coordinates()[1], on_b.barycentric_coordinates()[1]]
}

/// Where two cores are nearest, in the first one's frame.
pub(crate) struct Nearest {
    pub(crate) point_a: Vec2,
    pub(crate) point_b: Vec2,
    pub(crate) normal: Vec2,
    /// Zero if they overlap.
    pub(crate) distance: Real,
    pub(crate) is_of_corners: bool,
}

/// `pose` places the second core's frame in the first's.
pub(crate) fn nearest_on_cores(a: Hull<'_>, b: Hull<'_>, pose: &Frame) -> Nearest {
    let edge = |hull: Hull<'_>| hull.corners.get(1).map(|next| (next - hull.corners[0]).abs().max_element());
    let size = max(edge(a).into_iter().chain(edge(b)).reduce(min).unwrap_or(1.0), Real::EPSILON);
    let scale = 1.0 / size;
    let own: SmallVec<[Vec2; 32]> = a.corners.iter().map(|corner| corner * scale).collect();
    let other: SmallVec<[Vec2; 32]> = b.corners.iter().map(|corner| corner * scale).collect();
    let (pose, mut features) = (Frame::from_parts(pose.translation * scale, pose.rotation), SimplexCache::default());
    let proxies = [&own, &other].map(|corners| ToiProxy::from_points(corners, 0.0));
    let found = proxy_distance(&pose, &proxies[0], &proxies[1], false, &mut features);
    Nearest {
        point_a: found.point_a * size,
        point_b: found.point_b * size,
        normal: found.normal,
        distance: found.distance * size,
        is_of_corners: features.count == 1,
    }
}

impl SupportMap for Hull<'_> {
    fn local_support_point(&self, direction: Vec2) -> Vec2 {
        self.corners[farthest(self.corners, direction)]
    }
}

impl PolygonalFeatureMap for Hull<'_> {
    fn local_support_feature(&self, direction: Vec2, feature: &mut PolygonalFeature) {
        if let [only] = *self.corners {
            *feature = PolygonalFeature { vertices: [only; 2], num_vertices: 1, ..PolygonalFeature::default() };
        } else {
            let [start, end] = self.edge(farthest(self.normals, direction));
            *feature = Segment::new(start, end).into();
        }
    }
}
