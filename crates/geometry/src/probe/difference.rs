//! The Minkowski difference of two pieces: all the shifts of the second by which it would overlap the first.
//!
//! It is a convex polygon with the edges of both, in the order of their normals, grown by both radii. So the distance
//! of two pieces is that of the origin from it, and casting a piece is casting a ray at it.

use jostle2d_math::Real;
use smallvec::SmallVec;

use super::place::Place;
use crate::Spot;
use crate::hull::Hull;
use crate::parry::{Frame, Vec2};

/// Two pieces of sixteen corners fit without allocating.
type List = SmallVec<[Vec2; 32]>;

pub(super) struct Difference {
    corners: List,
    normals: List,
    /// For each corner, the corner of the first piece that it comes from.
    sources: List,
    radii: [Real; 2],
}

/// Rises from 0 to 4 as a direction turns once counter-clockwise from +x.
#[inline]
fn bearing(direction: Vec2) -> Real {
    let share = direction.x / (direction.x.abs() + direction.y.abs());
    if direction.y >= 0.0 { 1.0 - share } else { 3.0 + share }
}

/// The edge at which the bearings of a hull's normals start again.
#[inline]
fn first_edge(count: usize, normal: impl Fn(usize) -> Vec2) -> usize {
    let bearings = (0..count).map(|edge| (edge, bearing(normal(edge))));
    bearings.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |first| first.0)
}

impl Difference {
    /// `pose` places the second piece's frame in the first's.
    #[inline]
    pub(super) fn new(a: Hull<'_>, b: Hull<'_>, pose: &Frame) -> Self {
        let (counts, turned) = ([a.normals.len(), b.normals.len()], |edge: usize| pose.rotation * -b.normals[edge]);
        let mut edges = [first_edge(counts[0], |edge| a.normals[edge]), first_edge(counts[1], turned)];
        let (mut left, mut all) = (counts, Self::empty([a.radius, b.radius]));
        loop {
            all.sources.push(a.corners[edges[0]]);
            all.corners.push(a.corners[edges[0]] - pose * b.corners[edges[1]]);
            let side = match left {
                [0, 0] => return all,
                [0, _] => 1,
                [_, 0] => 0,
                _ => usize::from(bearing(turned(edges[1])) < bearing(a.normals[edges[0]])),
            };
            all.normals.push(if side == 0 { a.normals[edges[0]] } else { turned(edges[1]) });
            edges[side] = if edges[side] + 1 < counts[side] { edges[side] + 1 } else { 0 };
            left[side] -= 1;
            if left == [0, 0] {
                return all;
            }
        }
    }

    fn empty(radii: [Real; 2]) -> Self {
        Self { corners: List::new(), normals: List::new(), sources: List::new(), radii }
    }

    #[inline]
    pub(super) fn hull(&self) -> Hull<'_> {
        Hull { corners: &self.corners, normals: &self.normals, radius: self.radii[0] + self.radii[1] }
    }

    /// The place on the first piece that a place on the difference stands for.
    #[inline]
    pub(super) fn spot(&self, place: &Place) -> Spot {
        let [start, end] = [place.corner, (place.corner + 1) % self.sources.len()].map(|corner| self.sources[corner]);
        let core = start + (end - start) * place.share.unwrap_or(0.0);
        Spot::new(core + place.normal * self.radii[0], place.normal, place.distance)
    }
}
