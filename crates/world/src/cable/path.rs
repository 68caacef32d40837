//! The way that a cable takes round its nodes.

use std::f32::consts::TAU;

use jostle2d_math::{Position, Real, Rotation, Vector, angle_between, length, max, perp};
use smallvec::SmallVec;

use super::{Cable, Wrap};
use crate::body::{Bodies, GROUND};

/// In radians: the most that one edge of a drawn arc stands for.
const ARC_STEP: Real = TAU / 24.0;

/// A drawn cable goes round a wheel no more often than this.
const MOST_DRAWN_TURNS: Real = 16.0;

/// An anchor, a wrap or a waypoint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) body: u32,
    /// In the body's frame.
    pub(super) local: Vector,
    /// From the path's base.
    pub(super) center: Vector,
    pub(super) radius: Real,
    /// 1 if it lies to the left of the cable, and −1 if to the right.
    pub(super) side: Real,
    /// How far the cable turns round it.
    pub(super) angle: Real,
    /// Nothing holds the cable here: it is a waypoint, or a corner that is gone.
    pub(super) is_loose: bool,
}

impl Node {
    /// Whether a cable can run from one to the other, as it cannot between two wheels that overlap.
    pub(super) fn has_tangent(&self, other: &Self) -> bool {
        length(other.center - self.center) > (other.side * other.radius - self.side * self.radius).abs()
    }
}

/// The straight way from one node to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub(super) start: Vector,
    pub(super) direction: Vector,
    pub(super) length: Real,
}

impl Segment {
    /// The common tangent that has each node on its side.
    pub(super) fn between(from: &Node, to: &Node) -> Self {
        let (way, distance) = (to.center - from.center, length(to.center - from.center));
        let way = if distance > 1e-15 { way / distance } else { Vector::x() };
        let sine = ((to.side * to.radius - from.side * from.radius) / max(distance, 1e-15)).clamp(-1.0, 1.0);
        let cosine = (1.0 - sine * sine).sqrt();
        let direction = way * cosine - perp(way) * sine;
        Self { start: from.center - perp(direction) * (from.side * from.radius), direction, length: distance * cosine }
    }

    pub(super) fn end(&self) -> Vector {
        self.start + self.direction * self.length
    }

    /// Whether a point lies between its ends, by more than a margin.
    pub(super) fn is_beside(&self, point: Vector, margin: Real) -> bool {
        (margin..self.length - margin).contains(&self.direction.dot(&(point - self.start)))
    }

    /// How far to the left of its line a point is.
    pub(super) fn height(&self, point: Vector) -> Real {
        self.direction.perp(&(point - self.start))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Path {
    /// Places are measured from here, so that they are exact far out in the world.
    pub(super) base: Position,
    /// From A's anchor to B's.
    pub(super) nodes: SmallVec<[Node; 8]>,
}

impl Path {
    /// As the bodies stood a share `alpha` of the way through the last step.
    pub(super) fn of(bodies: &Bodies, ends: [u32; 2], cable: &Cable, alpha: Real) -> Self {
        let mut path = Self { base: bodies.states[ends[1] as usize].center, nodes: SmallVec::new() };
        let node = |body: u32, local: Vector| Node {
            body,
            local,
            center: path.place(bodies, body, local, alpha),
            radius: 0.0,
            side: 1.0,
            angle: 0.0,
            is_loose: false,
        };
        let wraps = cable.wraps.iter().filter_map(|&Wrap { body, center, radius, is_left, angle }| {
            Some(Node {
                radius,
                side: if is_left { 1.0 } else { -1.0 },
                angle,
                ..node(bodies.find(body).ok()?, center)
            })
        });
        let waypoints = cable.waypoints.iter().map(|&point| Node { is_loose: true, ..node(GROUND, point) });
        let [a, b] = [0, 1].map(|side| node(ends[side], cable.anchors[side]));
        path.nodes = [a].into_iter().chain(wraps).chain(waypoints).chain([b]).collect();
        path.measure_angles();
        path
    }

    /// Where a point of a body was, that share of the way through the last step.
    pub(super) fn place(&self, bodies: &Bodies, body: u32, local: Vector, alpha: Real) -> Vector {
        let (state, motion) = (&bodies.states[body as usize], &bodies.motions[body as usize]);
        let rotation = Rotation::from_f64(state.angle() + f64::from(motion.turn * (alpha - 1.0)));
        (state.center + rotation * (local - bodies.records[body].mass.center)) - self.base
            + motion.shift * (alpha - 1.0)
    }

    /// The one that leaves this node.
    pub(super) fn segment(&self, node: usize) -> Segment {
        Segment::between(&self.nodes[node], &self.nodes[node + 1])
    }

    /// Counter-clockwise, within half a turn.
    pub(super) fn bend(&self, node: usize) -> Real {
        angle_between(self.segment(node - 1).direction, self.segment(node).direction)
    }

    /// Each node's angle takes the number of whole turns that leaves it nearest to what it was.
    pub(super) fn measure_angles(&mut self) {
        for index in 1..self.nodes.len() - 1 {
            let (bend, node) = (self.bend(index), &mut self.nodes[index]);
            node.angle = node.side * bend + TAU * ((node.angle - node.side * bend) / TAU).round();
        }
    }

    pub(super) fn length(&self) -> Real {
        let arcs = self.nodes.iter().map(|node| node.radius * node.angle);
        (0..self.nodes.len() - 1).map(|node| self.segment(node).length).chain(arcs).sum()
    }

    pub(super) fn wraps(&self, bodies: &Bodies) -> SmallVec<[Wrap; 4]> {
        let wrap = |&Node { body, local, radius, side, angle, .. }: &Node| Wrap {
            body: bodies.records.id(body),
            center: local,
            radius,
            is_left: side > 0.0,
            angle,
        };
        self.nodes[1..self.nodes.len() - 1].iter().filter(|node| !node.is_loose).map(wrap).collect()
    }
}

/// A cable as a line. Its arcs lie just outside their wheels, so its points also serve as waypoints to lay it again.
pub(crate) fn outline(bodies: &Bodies, ends: [u32; 2], cable: &Cable, alpha: Real) -> Vec<Vector> {
    let (path, mut points) = (Path::of(bodies, ends, cable, alpha), Vec::new());
    for (index, node) in path.nodes.iter().enumerate() {
        if node.radius == 0.0 {
            points.push(node.center);
            continue;
        }
        let angle = node.angle.clamp(0.0, MOST_DRAWN_TURNS * TAU + node.angle.abs() % TAU);
        let count = (angle / ARC_STEP) as u32 + 1;
        let step = node.side * angle / count as Real;
        let spoke = (path.segment(index - 1).end() - node.center) / Rotation::new(0.5 * step).cos();
        points.extend((0..count).map(|corner| node.center + Rotation::new(step * (corner as Real + 0.5)) * spoke));
    }
    points.into_iter().map(|point| (path.base + point).rounded()).collect()
}
