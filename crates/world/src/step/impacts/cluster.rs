//! The bodies that take part in one impact, with the contacts and joints among them, as they lie at its time.

use jostle2d_dynamics::impact::{ImpactSolver, Touch};
use jostle2d_dynamics::{ContactPoint, RigidBody, Row};
use jostle2d_math::{Real, Vector, max, min};

use super::withhold::least_bounce;
use crate::graph::Graph;
use crate::step::motion::SANE;

/// A larger restitution would only overflow.
const MOST_RESTITUTION: Real = 1e6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub(super) body: u32,
    pub(super) state: RigidBody,
    /// Which of the two bodies that met it was reached from.
    pub(super) side: usize,
    /// It is one of those two, or is reached from one by joints or by bouncy contacts with no load, and is to bounce or
    /// land as one with it.
    pub(super) is_own: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub(super) pair: u32,
    pub(super) slot: u32,
    pub(super) members: [usize; 2],
    pub(super) point: ContactPoint,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct JointRow {
    /// The joint's slot and the equation's index.
    pub(super) key: [u32; 2],
    /// Which of the equation's rows it is.
    pub(super) axis: usize,
    pub(super) members: [usize; 2],
    pub(super) row: Row,
    pub(super) bounds: [Real; 2],
    pub(super) give: Real,
    /// The rate that an earlier impact has given it, which moved only one of its bodies.
    pub(super) slip: Real,
}

/// In the solver, the joints' rows come first, and then the points.
#[derive(Debug, Default)]
pub(super) struct Cluster {
    pub(super) members: Vec<Member>,
    /// By body slot: its place among the members, if it is one. Otherwise anything.
    pub(super) places: Vec<u32>,
    pub(super) joint_rows: Vec<JointRow>,
    pub(super) points: Vec<Point>,
    pub(super) solver: ImpactSolver,
    pub(super) time: Real,
    pub(super) most_bodies: usize,
    /// For each side: the mass that it may yet take on.
    pub(super) room: [Real; 2],
    pub(super) has_wall: bool,
    /// Those of the member that is being visited.
    pub(super) pairs: Vec<u32>,
}

impl Cluster {
    /// Finds the impulses, and says whether anything may have bounced.
    ///
    /// If not, they are found for the velocities at the end of the step. So what has landed is then at rest.
    pub(super) fn strike(&mut self, graph: &Graph<'_>) -> bool {
        let states = |point: &Point| point.members.map(|member| &self.members[member].state);
        let closing = |point: &Point| -point.point.normal_row().rate(states(point)[0], states(point)[1]);
        let fastest = self.points.iter().map(closing).fold(0.0, max);
        let restitution = |point: &Point| {
            let (own, [a, b]) = (graph.contacts.details[point.slot as usize].restitution, states(point));
            if own * fastest > least_bounce(graph, a, b, point.point.normal, own) {
                min(own, MOST_RESTITUTION)
            } else {
                0.0
            }
        };
        let bounces = self.points.iter().any(|point| restitution(point) > 0.0);

        self.solver.clear();
        for &Member { body, mut state, .. } in &self.members {
            if !bounces && graph.bodies.awake.contains(body) {
                state.velocity = graph.bodies.motions[body as usize].velocity;
            }
            self.solver.add_body(&state);
        }
        for row in &self.joint_rows {
            self.solver.add_joint(row.members, &row.row, row.bounds, row.give, row.slip);
        }
        for point in &self.points {
            let contact = &graph.contacts.all[point.slot];
            let touch = Touch {
                normal: point.point.normal_row(),
                tangent: point.point.friction_row(),
                restitution: restitution(point),
                friction: contact.friction,
                slip_target: contact.slip_target,
                is_wall: graph.space.has_fixed_side(point.pair),
            };
            self.solver.add_touch(point.members, touch);
        }
        self.solver.strike();
        bounces
    }

    /// Whether the solver's last answer can be used. Extreme masses and sizes may overflow it.
    pub(super) fn is_sane(&self) -> bool {
        let changes = (0..self.members.len()).map(|member| self.solver.change(member));
        let impulses = (0..self.joint_rows.len() + self.points.len()).map(|row| self.solver.blow(row).impulse);
        changes
            .map(|(change, spin)| change.abs().sum() + spin.abs())
            .chain(impulses.map(Real::abs))
            .all(|size| size < SANE)
    }

    /// Where a point is in the world.
    pub(super) fn place_of(&self, point: &Point) -> Vector {
        (self.members[point.members[1]].state.center + point.point.arms[1]).rounded()
    }
}
