//! Finds what overlaps the sensors, now that the bodies have moved.

use crate::graph::Graph;

pub(crate) fn sense(graph: &mut Graph<'_>) {
    let Graph { space, bodies, shapes, events, clock, .. } = graph;
    let motion = |body: u32| (bodies.motions[body as usize].shift, bodies.motions[body as usize].turn);
    space.sense(&|shape, point| shapes[shape].has_cell_at(point), motion);
    space.report_overlaps(|sensed| events.reporter(clock, bodies, shapes).add_overlap(sensed));
}
