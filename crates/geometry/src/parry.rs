//! Where our types meet parry2d's. Pieces keep their corners in parry's vectors, so that it can borrow them.

use jostle2d_math::{Pose, Vector};
pub(crate) use parry2d::math::{Pose as Frame, Vector as Vec2};
use parry2d::query::sweep_toi::ToiProxy;
use parry2d::shape::{PolygonalFeature, PolygonalFeatureMap, Segment, SupportMap};

use crate::piece::Hull;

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

impl<'a> Hull<'a> {
    pub(crate) fn proxy(&self) -> ToiProxy<'a> {
        ToiProxy::from_points(self.corners, self.radius)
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

/// Which of the vectors reaches farthest along `direction`.
#[inline]
pub(crate) fn farthest(vectors: &[Vec2], direction: Vec2) -> usize {
    let mut best = (0, f32::NEG_INFINITY);
    for (index, vector) in vectors.iter().enumerate() {
        let reach = vector.dot(direction);
        best = std::hint::select_unpredictable(reach > best.1, (index, reach), best);
    }
    best.0
}
