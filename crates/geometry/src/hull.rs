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

    /// The face that a point is highest above, and how high.
    #[inline(always)]
    pub(crate) fn face_under(&self, point: Vec2) -> (usize, Real) {
        let heights = self.corners.iter().zip(self.normals).map(|(corner, normal)| normal.dot(point - corner));
        greatest(heights)
    }

    /// The end of that face which the point lies beyond, if any.
    #[inline(always)]
    pub(crate) fn corner_under(&self, point: Vec2, face: usize, height: Real) -> Option<Vec2> {
        let ([start, end], along) = (self.edge(face), self.normals[face].perp());
        let (is_outside, is_before) = (height > 0.0 || self.corners.len() == 2, along.dot(point - start) < 0.0);
        (is_outside && (is_before || along.dot(point - end) > 0.0)).then_some(if is_before { start } else { end })
    }
}

/// An offset with next to no length has the direction of `fallback`.
#[inline(always)]
pub(crate) fn length_and_direction(offset: Vec2, fallback: Vec2) -> (Real, Vec2) {
    // Its square is still a normal `f32`.
    const COINCIDENT: Real = 1e-15;
    let length = offset.length();
    (length, if length > COINCIDENT { offset / length } else { fallback })
}

/// Which of the vectors reaches farthest along `direction`.
#[inline]
pub(crate) fn farthest(vectors: &[Vec2], direction: Vec2) -> usize {
    greatest(vectors.iter().map(|vector| vector.dot(direction))).0
}

/// With no branch, since none could be guessed.
#[inline(always)]
pub(crate) fn greatest(values: impl Iterator<Item = Real>) -> (usize, Real) {
    values
        .enumerate()
        .fold((0, Real::NEG_INFINITY), |best, next| std::hint::select_unpredictable(next.1 > best.1, next, best))
}
