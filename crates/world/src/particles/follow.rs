//! Points were solved against the way that each body went among them. An impact may since have sent it another way, and a
//! bucket that lands must not leave its water to go on through its bottom. They also foretell a light body's next move.

use jostle2d_collision::Filter;
use jostle2d_dynamics::Motion;
use jostle2d_math::{Aabb, Pose, Real, Vector, length, max, min};
use jostle2d_particles::internal::{Reaction, shift_points};

use super::Systems;
use crate::builder::Settings;
use crate::graph::Graph;
use crate::step::SLIGHT_PUSH;

/// The share of its radius that a point is kept from the body by. Its contact mends the rest.
const CLEARANCE: Real = 0.5;

/// In metres. Contacts mend what a body strays by less than this, however small the points.
const PLAY: Real = 0.002;

/// A body that ends its step elsewhere than the points saw it.
#[derive(Debug)]
pub(super) struct Stray {
    body: u32,
    /// Where they saw it, and where it is.
    poses: [Pose; 2],
    /// The most that a place on it differs by.
    distance: Real,
}

/// How far a body reaches from its centre, which is without end if nothing can move it.
fn size(graph: &Graph<'_>, body: u32) -> Real {
    let is_dynamic = graph.bodies.states[body as usize].is_dynamic();
    if is_dynamic { graph.bodies.sleep_states[body as usize].extent } else { Real::INFINITY }
}

fn pose_after(graph: &Graph<'_>, body: u32, motion: &Motion) -> Pose {
    let mut state = graph.bodies.states[body as usize];
    state.advance(motion);
    state.pose()
}

impl Systems {
    /// Once the bodies' motions are final: moves the points that a body would otherwise have passed.
    pub(crate) fn follow_bodies(&mut self, graph: &Graph<'_>) {
        let strays = &mut self.scratch.strays;
        strays.extend(self.scratch.loans.iter().filter_map(|loan| Stray::find(graph, &loan.reaction)));
        // A vessel has had its turn by the time that it has to stop what a stone in it pushes.
        strays.sort_by(|a, b| size(graph, b.body).total_cmp(&size(graph, a.body)));
        for stray in strays.drain(..) {
            let (body, reach) = (stray.body, size(graph, stray.body) + stray.distance);
            let first = self.partners.partition_point(|&[partner, _]| partner < body);
            for &[_, system] in self.partners[first..].iter().take_while(|&&[partner, _]| partner == body) {
                let system = &mut self.all[system as usize];
                let filter = system.settings().filter;
                shift_points(system, |place, radius| {
                    let is_near = length(place - stray.poses[0].position) <= reach + radius;
                    if is_near { stray.shift(graph, filter, place, radius) } else { Vector::zeros() }
                });
            }
        }
    }

    /// Once the bodies have moved. Heavy points drive a light body along however slow it is now, so it needs its speculative
    /// contacts that far ahead.
    pub(crate) fn expect_pushes(&mut self, graph: &mut Graph<'_>) {
        for Reaction { body, company: (mass, momentum), .. } in self.scratch.loans.drain(..).map(|loan| loan.reaction) {
            let (state, Settings { dt, units_per_meter, .. }) = (&graph.bodies.states[body as usize], *graph.settings);
            let inverse_mass = state.inverse_mass.max();
            let shared = (state.velocity + momentum * inverse_mass) / (1.0 + mass * inverse_mass);
            if (length(shared) - length(state.velocity)) * dt > SLIGHT_PUSH * units_per_meter
                && graph.bodies.awake.contains(body)
            {
                let (shift, turn) = graph.settings.capped_motion(shared * dt, state.angular_velocity * dt);
                graph.space.expect(body, shift, turn);
            }
        }
    }
}

impl Stray {
    fn find(graph: &Graph<'_>, &Reaction { body, motion: planned, .. }: &Reaction) -> Option<Self> {
        let actual = graph.bodies.motions[body as usize];
        let distance = length(actual.shift - planned.shift) + (actual.turn - planned.turn).abs() * size(graph, body);
        let poses = || [planned, actual].map(|motion| pose_after(graph, body, &motion));
        (distance > PLAY * graph.settings.units_per_meter && distance.is_finite()).then(|| Self {
            body,
            poses: poses(),
            distance,
        })
    }

    /// What keeps a point on its side of the body's pieces. Larger bodies have the last word.
    fn shift(&self, graph: &Graph<'_>, filter: Filter, place: Vector, radius: Real) -> Vector {
        let around = |center: Vector| Aabb::new(center, center).padded(self.distance + radius);
        let keep_out = |shift: &mut Vector, key: u32, [from, to]: [Pose; 2], clearance: Real| {
            let (gap, normal) = graph.space.piece_of(key).0.clearance(from.to_local(place));
            if gap > -PLAY * graph.settings.units_per_meter
                && graph.space.shape_of(key).1.is_none_or(|side| side.dot(&normal) > 0.0)
            {
                let left = gap + normal.dot(&(to.to_local(place + *shift) - from.to_local(place)));
                *shift += to.rotation * normal * max(min(gap, clearance) - left, 0.0);
            }
        };
        // The broad phase knows the body where it began the step.
        let start = graph.bodies.states[self.body as usize].pose().to_world(self.poses[0].to_local(place));
        let mut shift = Vector::zeros();
        graph.space.solids_in(&around(start), filter, true, &mut |key, _| {
            if graph.space.piece_of(key).1 == self.body {
                keep_out(&mut shift, key, self.poses, CLEARANCE * radius);
            }
            true
        });
        if shift != Vector::zeros() {
            graph.space.solids_in(&around(start).union(&around(place)), filter, false, &mut |key, _| {
                let wall = graph.space.piece_of(key).1;
                if size(graph, wall) > size(graph, self.body) {
                    let pose = match graph.bodies.awake.contains(wall) {
                        true => pose_after(graph, wall, &graph.bodies.motions[wall as usize]),
                        false => graph.bodies.states[wall as usize].pose(),
                    };
                    keep_out(&mut shift, key, [pose; 2], radius);
                }
                true
            });
        }
        shift
    }
}
