//! Gives the bodies of an impact their new velocities, and bends their paths.

use jostle2d_collision::internal::Meeting;
use jostle2d_geometry::internal::Path;
use jostle2d_math::{Real, Vector, max, min};

use super::cluster::Cluster;
use super::flights::Flight;
use super::{Impacts, substeps};
use crate::graph::Graph;

/// As a share of the leeway: paths that close by less in a step are left as they are.
const SLIGHT: Real = 0.01;

/// The share of its depth by which a crushed piece is lifted, so that it does not creep in a little with every crush.
const LIFT: Real = 1.0 / 3.0;

impl Impacts {
    /// After the cluster has been struck.
    pub(super) fn redirect(
        &mut self,
        graph: &mut Graph<'_>,
        pair: u32,
        Meeting { time, is_crush }: Meeting,
        bounces: bool,
    ) {
        self.deflect(graph, time, bounces);
        self.part_paths(graph, pair, time);
        if is_crush {
            self.lift(graph, pair, time);
        }
    }

    pub(super) fn deflect(&mut self, graph: &mut Graph<'_>, time: Real, bounces: bool) {
        let (dt, lag) = (graph.settings.dt, 0.5 / substeps(graph));
        self.each_change(|impacts, member, (change, spin)| {
            let body = impacts.cluster.members[member].body;
            let Flight { path: Path { bend, .. }, kick, .. } = impacts.flights.entry(graph.bodies, body, dt);
            *kick = (kick.0 + change, kick.1 + spin);
            let motion = &mut graph.bodies.motions[body as usize];
            (motion.velocity, motion.angular_velocity) = (motion.velocity + change, motion.angular_velocity + spin);
            // Impulses that were found for the end of the step go with a path that has all its speed at once.
            let ahead = if bounces { Vector::zeros() } else { *bend * (1.0 - time - lag) };
            impacts.steer(graph, member, time, (change * dt + ahead, spin * dt), bounces);
        });
    }

    /// Where the solver has had a hand in a path, the body's velocity does not tell how fast it closes.
    fn part_paths(&mut self, graph: &Graph<'_>, pair: u32, time: Real) {
        let (dt, Cluster { members, solver, .. }) = (graph.settings.dt, &mut self.cluster);
        for (index, member) in members.iter().enumerate() {
            // What the cap on spin has kept a body from turning aside, it must make up for by stopping.
            if self
                .flights
                .get(member.body)
                .is_some_and(|flight| flight.path.turn.abs() >= graph.settings.max_angular_speed * dt)
            {
                solver.lock_rotation(index);
            }
        }
        let velocity = |member: usize| {
            let path = self.flights.path(graph.bodies, members[member].body, dt);
            (path.velocity(time) / dt, path.turn / dt)
        };
        let [a, b] = graph.space.owners_of(pair).map(|body| graph.space.frame(body).leeway());
        solver.part(velocity, |_| -SLIGHT * min(a, b) / dt);
        self.each_change(|impacts, member, (change, spin)| {
            impacts.steer(graph, member, time, (change * dt, spin * dt), true)
        });
    }

    fn lift(&mut self, graph: &Graph<'_>, pair: u32, time: Real) {
        let Cluster { solver, points, joint_rows, .. } = &mut self.cluster;
        let depth = |index: usize| match points[index] {
            point if point.pair == pair => min(max(-point.point.gap, 0.0), graph.space.tolerances().recycle),
            _ => 0.0,
        };
        solver.part(|_| (Vector::zeros(), 0.0), |row| LIFT * depth(row - joint_rows.len()));
        let most = (0..points.len()).map(depth).fold(0.0, max);
        self.each_change(|impacts, member, (shift, turn)| {
            let body = impacts.cluster.members[member].body;
            // A wedge would make much of a little, and a large body's depth would take a small one through a wall.
            let frame = graph.space.frame(body);
            let (travel, most) = (frame.travel_of(shift, turn), min(most, LIFT * frame.inner_radius()));
            let (flight, share) =
                (impacts.flights.entry(graph.bodies, body, graph.settings.dt), most / max(travel, most));
            flight.displace(time, shift * share, turn * share);
            flight.unswept += travel * share;
        });
    }

    /// Visits the members that the solver's last answer has moved.
    fn each_change(&mut self, mut visit: impl FnMut(&mut Self, usize, (Vector, Real))) {
        for member in 0..if self.cluster.is_sane() { self.cluster.members.len() } else { 0 } {
            let change = self.cluster.solver.change(member);
            if change != (Vector::zeros(), 0.0) {
                visit(self, member, change);
            }
        }
    }

    /// Changes by how much a member shifts and turns in a step.
    fn steer(&mut self, graph: &Graph<'_>, member: usize, time: Real, (shift, turn): (Vector, Real), keeps_bend: bool) {
        let (settings, body) = (graph.settings, self.cluster.members[member].body);
        let flight = self.flights.entry(graph.bodies, body, settings.dt);
        let (velocity, turning) = settings.capped_motion(flight.path.velocity(time) + shift, flight.path.turn + turn);
        flight.steer(time, velocity, turning, if keeps_bend { flight.path.bend } else { Vector::zeros() });
        flight.unswept += graph.space.frame(body).travel_of(shift, turn) * (1.0 - time);
    }
}
