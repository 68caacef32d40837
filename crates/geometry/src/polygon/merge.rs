//! Joins triangles into few convex parts, by taking out each inner edge that no concave corner needs.

use jostle2d_math::Vector;

use super::mesh::Side;
use crate::outline::distance;

/// In radians. Rounding cannot tell a sharper tip from the end of a slit, which is nearly a whole turn.
const SHARPEST: f64 = 4.0 * f64::EPSILON;

/// The solid faces, counter-clockwise, after merging.
pub(super) fn convex_parts(mut sides: Vec<Side>) -> Vec<Vec<Vector>> {
    let is_inner = |&index: &usize| {
        let Side { opposite, is_solid, .. } = sides[index];
        index < opposite && is_solid && sides[opposite].is_solid
    };
    let mut inner: Vec<usize> = (0..sides.len()).filter(is_inner).collect();
    // Long edges go first, which leaves plump parts with short joins between them.
    let length = |index: usize| distance(sides[index].start, sides[sides[index].next].start);
    inner.sort_by(|&a, &b| length(b).total_cmp(&length(a)));
    for index in inner {
        let both = [index, sides[index].opposite];
        if both.iter().all(|&side| is_convex_without(&sides, side)) {
            for side in both {
                let (before, after) = (sides[side].previous, sides[sides[side].opposite].next);
                (sides[before].next, sides[after].previous, sides[side].is_solid) = (after, before, false);
            }
        }
    }

    let mut parts = Vec::new();
    for first in 0..sides.len() {
        let (mut part, mut side) = (Vec::new(), first);
        while std::mem::take(&mut sides[side].is_solid) {
            part.push(sides[side].start);
            side = sides[side].next;
        }
        if !part.is_empty() {
            parts.push(part);
        }
    }
    parts
}

/// Whether the corner at the start of this side would be convex or straight if the side's edge were gone.
fn is_convex_without(sides: &[Side], side: usize) -> bool {
    let Side { start: corner, previous, opposite, .. } = sides[side];
    let (before, after) = (sides[previous].start, sides[sides[sides[opposite].next].next].start);
    // Taken from the corner, the angle is right even if one edge is lost in the rounding of the other.
    let [from, to] = [before, after].map(|end| end.cast::<f64>() - corner.cast::<f64>());
    let turn = to.perp(&from);
    if from.dot(&to) < 0.0 { turn >= 0.0 } else { turn > SHARPEST * from.norm() * to.norm() }
}
