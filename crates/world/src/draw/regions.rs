//! Cuts what lies within some outlines into convex parts, by a sweep from the bottom up.

use jostle2d_math::{Real, Vector};

/// Hands `each` the trapezoids, counter-clockwise. A triangle has one corner twice. The outlines must not cross.
pub(super) fn trapezoids(outlines: &[Vec<Vector>], mut each: impl FnMut(&[Vector])) {
    let sides = outlines.iter().flat_map(|outline| outline.iter().zip(outline.iter().cycle().skip(1)));
    let upward = |(&a, &b): (&Vector, &Vector)| if a.y < b.y { Some([a, b]) } else { (b.y < a.y).then_some([b, a]) };
    let mut edges: Vec<_> = sides.filter_map(upward).collect();
    edges.sort_by(|a, b| a[0].y.total_cmp(&b[0].y));
    let mut levels: Vec<Real> = edges.iter().flatten().map(|end| end.y).collect();
    levels.sort_unstable_by(Real::total_cmp);
    levels.dedup();
    let at = |edge: usize, y: Real| {
        let [low, high] = edges[edge];
        Vector::new(low.x + (high.x - low.x) * ((y - low.y) / (high.y - low.y)), y)
    };
    // The edges that cross the sweep from left to right; and for each two that bound a trapezoid, where that began.
    let (mut crossing, mut open, mut next) = (Vec::new(), Vec::<([usize; 2], Real)>::new(), 0);
    for (index, &level) in levels.iter().enumerate() {
        crossing.retain(|&edge: &usize| edges[edge][1].y > level);
        while edges.get(next).is_some_and(|edge| edge[0].y <= level) {
            crossing.push(next);
            next += 1;
        }
        let above = *levels.get(index + 1).unwrap_or(&level);
        crossing.sort_by(|&a, &b| (at(a, level).x + at(a, above).x).total_cmp(&(at(b, level).x + at(b, above).x)));
        let pairs = crossing.as_chunks::<2>().0;
        for ([left, right], bottom) in open.extract_if(.., |(pair, _)| !pairs.contains(pair)) {
            each(&[at(left, bottom), at(right, bottom), at(right, level), at(left, level)]);
        }
        for pair in pairs {
            if open.iter().all(|(other, _)| other != pair) {
                open.push((*pair, level));
            }
        }
    }
}
