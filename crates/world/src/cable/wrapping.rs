//! Finds the corners and wheels that a cable lies on.
//!
//! Whenever a stretch of it moves, with its bodies or because a node has let go, the corners that it has swept over catch
//! it. It then runs round their convex hull.

use jostle2d_collision::Filter;
use jostle2d_math::{Aabb, Real, Vector, length, max, min};
use smallvec::SmallVec;

use super::path::{Node, Path, Segment};
use super::{Cable, MOST_NODES};
use crate::graph::Graph;

/// As a share of the tolerance for touching: how far a corner must reach over a cable to catch it.
const CATCH: Real = 0.1;

/// Each catch shortens the cable, so only rounding could make them go on for longer.
const CATCHES_PER_NODE: usize = 8;

/// Corners, each on the side from which it has come.
type Corners = SmallVec<[Node; 16]>;

impl Path {
    /// After a step.
    pub(super) fn follow_step(&mut self, graph: &Graph<'_>, cable: &Cable) {
        let earlier = |node: &Node| Node { center: self.place(graph.bodies, node.body, node.local, 0.0), ..*node };
        let before: SmallVec<[Node; 8]> = self.nodes.iter().map(earlier).collect();
        for index in (0..self.nodes.len() - 1).rev() {
            let (old, new) = (Segment::between(&before[index], &before[index + 1]), self.segment(index));
            let (slight, mut caught) = (self.slight(graph), Corners::new());
            self.each_piece(graph, cable, &[old.start, old.end(), new.start, new.end()], |corners| {
                let heights = |corner: &Node| {
                    [old.height(self.place(graph.bodies, corner.body, corner.local, 0.0)), new.height(corner.center)]
                };
                for corner in corners {
                    let [was, is] = heights(corner);
                    let side = (was - is).signum();
                    let was_clear = |height: Real| side * height >= corner.radius - 2.0 * slight;
                    // A piece that the cable ran through, as from an anchor within it, does not catch it from inside.
                    let is_foremost =
                        |other: &Node| was_clear(heights(other)[0]) || side * heights(other)[1] >= side * is - slight;
                    let is_over = side * is < corner.radius - slight && new.is_beside(corner.center, slight);
                    if was_clear(was) && is_over && corners.iter().all(is_foremost) {
                        caught.push(Node { side, ..*corner });
                    }
                }
            });
            self.lay_round(index, &mut caught, slight);
        }
        self.measure_angles();
        self.release_all(graph, cable);
    }

    /// Lets go of the waypoints, and of the corners that have gone.
    pub(super) fn tighten(&mut self, graph: &Graph<'_>, cable: &mut Cable) {
        for index in 1..self.nodes.len() - 1 {
            let (node, mut is_there) = (self.nodes[index], false);
            let is_same = |corner: &Node| {
                corner.body == node.body
                    && length(corner.local - node.local) + (corner.radius - node.radius).abs() <= self.slight(graph)
            };
            self.each_piece(graph, cable, &[node.center], |corners| is_there |= corners.iter().any(is_same));
            self.nodes[index].is_loose = !is_there;
        }
        self.release_all(graph, cable);
        cable.waypoints.clear();
        cable.length = cable.length.or(Some(self.length()));
    }

    fn release_all(&mut self, graph: &Graph<'_>, cable: &Cable) {
        let most_catches = CATCHES_PER_NODE * self.nodes.len();
        for round in 0.. {
            let first = |is_due: fn(&Node) -> bool| self.nodes[1..self.nodes.len() - 1].iter().position(is_due);
            let Some(index) = first(|node| node.is_loose).or_else(|| first(|node| node.angle < 0.0)) else { break };
            let (mut caught, gone) = (self.corners_under(graph, cable, index + 1), self.nodes[index + 1]);
            let (slight, mut laid) = (self.slight(graph), self.clone());
            self.nodes.remove(index + 1);
            self.measure_angles();
            // Among shapes that overlap there may be no way round, and the cable must not grow by looking for one.
            let longest = laid.length() + 2.0 * gone.radius * gone.angle.abs() + slight;
            laid.nodes.remove(index + 1);
            laid.lay_round(index, &mut caught, slight);
            laid.measure_angles();
            if round < most_catches && laid.length() <= longest {
                *self = laid;
            }
        }
    }

    /// Those that the cable sweeps over when a node lets go of it.
    fn corners_under(&self, graph: &Graph<'_>, cable: &Cable, index: usize) -> Corners {
        let (sides, side) = ([self.segment(index - 1), self.segment(index)], self.bend(index).signum());
        let (slight, mut caught, gone) = (self.slight(graph), Corners::new(), self.nodes[index]);
        let depths = |corner: &Node| sides.map(|segment| side * segment.height(corner.center));
        self.each_piece(graph, cable, &[sides[0].start, sides[0].end(), sides[1].start, sides[1].end()], |corners| {
            let is_caught = |corner: &&Node| {
                let [first, second] = depths(corner);
                // The cable leaves a piece that it has only lain along.
                let is_left_behind =
                    corners.iter().map(depths).any(|other| other[0] < first - slight && other[1] < second - slight)
                        || (!gone.is_loose && corner.body == gone.body && min(first, second) < 2.0 * slight);
                let is_other = gone.is_loose || length(corner.center - gone.center) > slight;
                min(first, second) >= -2.0 * slight && is_other && !is_left_behind
            };
            caught.extend(corners.iter().filter(is_caught).map(|corner| Node { side, ..*corner }));
        });
        caught
    }

    /// Lays the segment that leaves a node round those of the corners that reach over it, the deepest first.
    fn lay_round(&mut self, first: usize, corners: &mut Corners, slight: Real) {
        let (mut index, mut end) = (first, first + 1);
        while index < end && self.nodes.len() < MOST_NODES {
            let segment = self.segment(index);
            let depth = |corner: &Node| {
                let height = corner.side * segment.height(corner.center);
                let has_way = self.nodes[index..index + 2].iter().all(|node| node.has_tangent(corner));
                if has_way && (height < 0.0 || segment.is_beside(corner.center, slight)) {
                    corner.radius - height
                } else {
                    0.0
                }
            };
            // The order in which the corners were found must have no say.
            let rank = |corner: &Node| (corner.body, [corner.local.x, corner.local.y].map(Real::to_bits));
            let by_depth = |a: &(usize, &Node), b: &(usize, &Node)| {
                depth(a.1).total_cmp(&depth(b.1)).then(rank(a.1).cmp(&rank(b.1)))
            };
            match corners.iter().enumerate().max_by(by_depth).filter(|(_, corner)| depth(corner) > slight) {
                Some((deepest, _)) => {
                    self.nodes.insert(index + 1, corners.swap_remove(deepest));
                    end += 1;
                }
                None => index += 1,
            }
        }
    }

    /// A length that is too short to count, and longer than rounding.
    fn slight(&self, graph: &Graph<'_>) -> Real {
        let extent = self.nodes.iter().map(|node| max(node.center.amax(), node.local.amax())).fold(0.0, max);
        max(CATCH * graph.space.tolerances().touch, 4.0 * Real::EPSILON * extent)
    }

    /// Hands `visit` the corners of each piece that the cable may wrap, near these points.
    fn each_piece(&self, graph: &Graph<'_>, cable: &Cable, points: &[Vector], mut visit: impl FnMut(&[Node])) {
        let places = points.iter().map(|&point| (self.base + point).rounded());
        let area = places.fold(Aabb::EMPTY, |all, place| all.union(&Aabb::new(place, place)));
        let ends = [self.nodes[0].body, self.nodes[self.nodes.len() - 1].body];
        graph.space.solids_in(&area, Filter::new(u32::MAX, cable.mask), false, &mut |proxy, _| {
            let ((piece, body), (_, one_way)) = (graph.space.piece_of(proxy), graph.space.shape_of(proxy));
            let (state, (corners, radius)) = (&graph.bodies.states[body as usize], piece.corners());
            if one_way.is_none() && !piece.is_plane() && !(state.is_dynamic() && ends.contains(&body)) {
                let node = |arm: Vector| {
                    let (local, center) = (
                        arm + graph.bodies.records[body].mass.center,
                        (state.center + state.rotation() * arm) - self.base,
                    );
                    Node { body, local, center, radius, side: 1.0, angle: 1.0, is_loose: false }
                };
                visit(&corners.map(node).collect::<Corners>());
            }
            true
        });
    }
}
