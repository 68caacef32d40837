use jostle2d_math::Real;
use parry2d::math::Vector as Vec2;

/// A piece's core as a polygon. Normal `i` faces out of the edge from corner `i` to the next.
#[derive(Clone, Copy)]
pub(crate) struct Hull<'a> {
    pub(crate) corners: &'a [Vec2],
    pub(crate) normals: &'a [Vec2],
    pub(crate) radius: Real,
}

impl Hull<'_> {
    #[inline]
    pub(crate) fn edge(&self, index: usize) -> [Vec2; 2] {
        [self.corners[index], self.corners[if index + 1 < self.corners.len() { index + 1 } else { 0 }]]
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
