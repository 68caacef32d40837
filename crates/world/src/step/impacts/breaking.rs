//! Cuts an impact short at the moment that one of its contacts has taken its break impulse.

use jostle2d_math::{Real, Vector, max};

use super::Impacts;
use super::cluster::Point;
use crate::graph::Graph;

impl Impacts {
    /// Just before the solver: a new contact that may break is solved as an impact, which can be cut short.
    pub(super) fn withhold_breakable(&mut self, graph: &mut Graph<'_>) {
        graph.with_list(|graph, slots| {
            let is_due = |&slot: &u32| {
                graph.limits_of(slot).break_impulse.is_finite() && graph.contacts.impulse(slot, graph.solver) == 0.0
            };
            slots.extend(graph.contacts.active.iter().filter(is_due));
            for &slot in &*slots {
                self.withhold_points(graph, slot, |graph, _, _, speed| speed > graph.settings.sleep_speed);
            }
        });
    }

    /// The points of the cluster that are between two shapes, with their rows in the solver.
    fn points_between<'a>(
        &'a self,
        graph: &'a Graph<'_>,
        shapes: [u32; 2],
    ) -> impl Iterator<Item = (usize, &'a Point)> {
        let points = (self.cluster.joint_rows.len()..).zip(&self.cluster.points);
        points.filter(move |(_, point)| graph.contacts.shapes_of(point.slot, graph.shapes).0 == shapes)
    }

    /// After the cluster has been struck: scales its impulses down to where the first contact gives way, if one does,
    /// and says between which shapes that is.
    pub(super) fn cut_short(&mut self, graph: &Graph<'_>) -> Option<[u32; 2]> {
        let breakable =
            self.cluster.points.iter().filter(|point| graph.limits_of(point.slot).break_impulse.is_finite());
        let shares = breakable.filter_map(|point| {
            let (shapes, limit) =
                (graph.contacts.shapes_of(point.slot, graph.shapes).0, graph.limits_of(point.slot).break_impulse);
            let impulse: Real =
                self.points_between(graph, shapes).map(|(row, _)| self.cluster.solver.blow(row).impulse).sum();
            (impulse > limit).then(|| (shapes, limit / impulse))
        });
        let (shapes, share) = shares.min_by(|a, b| a.1.total_cmp(&b.1))?;
        self.cluster.solver.cut_short(share);
        Some(shapes)
    }

    /// Once the blows have been noted.
    pub(super) fn break_through(&mut self, graph: &mut Graph<'_>, shapes: [u32; 2]) {
        let (mut places, mut normals, mut count, mut speed, mut impulse) =
            (Vector::zeros(), Vector::zeros(), 0.0, 0.0, 0.0);
        for (row, point) in self.points_between(graph, shapes) {
            let (blow, from) = (self.cluster.solver.blow(row), self.cluster.members[point.members[0]].body);
            normals += if from == graph.shapes[shapes[0]].body { point.point.normal } else { -point.point.normal };
            (places, count) = (places + self.cluster.place_of(point), count + 1.0);
            (speed, impulse) = (max(speed, blow.approach_speed), impulse + blow.impulse);
        }
        graph.break_contact(
            shapes,
            [places / count, normals.try_normalize(0.0).unwrap_or(Vector::x())],
            speed,
            impulse,
        );
        for point in &self.cluster.points {
            if graph.space.tag(point.pair).is_some() && graph.contacts.shapes_of(point.slot, graph.shapes).0 == shapes {
                self.is_withheld.remove(point.slot);
                graph.set_vetoed(point.pair, true);
            }
        }
    }
}
