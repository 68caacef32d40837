//! Impact events: one for each pair of shapes in a step, at the centre of pressure, with the whole impulse.

use jostle2d_base::append;
use jostle2d_dynamics::impact::{ImpactSolver, Touch};
use jostle2d_dynamics::lanes::ContactLanes;
use jostle2d_dynamics::{ContactPoint, Motion};
use jostle2d_math::{Real, Vector, length, max};
use jostle2d_parallel::lanes::{LANES, Simd};
use smallvec::SmallVec;

use super::substeps;
use crate::graph::Graph;
use crate::step::scan::ContactScan;
use crate::{Event, EventKinds, Impact};

/// One point's part in an impact.
#[derive(Clone, Copy, Debug)]
struct Part {
    shapes: [u32; 2],
    order: u32,
    point: Vector,
    normal: Vector,
    approach_speed: Real,
    impulse: Real,
}

#[derive(Debug, Default)]
pub(super) struct Report {
    parts: Vec<Part>,
}

/// The contacts that the solver has stopped from closing fast.
struct Stops;

impl ContactScan for Stops {
    const SKIPS_RESTING: bool = true;

    #[inline(always)]
    fn suspects<S: Simd>(sets: &Graph<'_>, _: S, _: &[u32; LANES], lanes: &ContactLanes<S>) -> u32 {
        let speed = lanes.approach_speed(0).max(lanes.approach_speed(1));
        speed.gt(speed.constant(sets.settings.impact_speed)).bits()
    }

    #[inline(always)]
    fn is_confirmed<S: Simd>(sets: &Graph<'_>, slot: u32, _: &ContactLanes<S>, _: usize) -> bool {
        sets.solver.contact(slot).impulse > 0.0
    }
}

impl Report {
    /// Notes the impulse at a point of a contact, whose normal leads out of body `from`.
    pub(super) fn add(
        &mut self,
        graph: &Graph<'_>,
        (slot, from): (u32, u32),
        at: [Vector; 2],
        speed: Real,
        impulse: Real,
    ) {
        if graph.events.kinds.contains(EventKinds::IMPACTS) && impulse > 0.0 {
            let (shapes, [point, normal]) = (graph.contacts.details[slot as usize].shapes, at);
            let normal = if from == graph.contacts.all[slot].bodies[0] { normal } else { -normal };
            self.parts.push(Part {
                shapes,
                order: self.parts.len() as u32,
                point,
                normal,
                approach_speed: speed,
                impulse,
            });
        }
    }

    /// Notes the impacts that the solver has dealt with, while the bodies still hold the velocities that they came in with.
    pub(super) fn add_stops(&mut self, graph: &mut Graph<'_>, solver: &mut ImpactSolver) {
        graph.with_list(|graph, foreseen| {
            foreseen.append(&mut graph.contacts.foreseen);
            if graph.events.kinds.contains(EventKinds::IMPACTS) {
                graph.with_list(|graph, stops| {
                    graph.scan_contacts::<Stops>(|contacts| &contacts.active, stops);
                    stops.retain(|slot| foreseen.binary_search(slot).is_err());
                    stops.iter().for_each(|&slot| self.add_stop(graph, slot, solver));
                });
            }
        });
    }

    /// A solver gives one impulse for both points. It is shared out as if the two bodies were alone.
    fn add_stop(&mut self, graph: &mut Graph<'_>, slot: u32, solver: &mut ImpactSolver) {
        let (contact, substep) = (graph.contacts.all[slot], graph.settings.dt / substeps(graph));
        let [a, b] = contact.bodies.map(|body| &graph.bodies.states[body as usize]);
        let motions: [Motion; 2] = contact.bodies.map(|body| graph.bodies.motions[body as usize]);
        let end_gap = |point: &ContactPoint| {
            let row = point.normal_row();
            let moved =
                |side: usize| row.linear[side].dot(&motions[side].shift) + row.angular[side] * motions[side].turn;
            point.gap + moved(0) + moved(1)
        };
        let tolerances = graph.space.tolerances();
        let has_arrived =
            |point: &ContactPoint| end_gap(point) <= tolerances.graze - point.normal_row().rate(a, b) * substep;
        let points: SmallVec<[ContactPoint; 2]> = contact.evaluate(a, b).filter(has_arrived).collect();
        solver.clear();
        [a, b].into_iter().for_each(|body| solver.add_body(body));
        for point in &points {
            let (normal, tangent) = (point.normal_row(), point.friction_row());
            solver.add_touch(
                [0, 1],
                Touch { normal, tangent, restitution: 0.0, friction: 0.0, slip_target: 0.0, is_wall: true },
            );
        }
        solver.strike();
        let alone: Real = (0..points.len()).map(|index| solver.blow(index).impulse).sum();
        // A solver begins to brake a sub-step ahead. What it has yet to do is told now, and not as a second impact.
        let is_ahead = alone > 0.0 && points.iter().all(|point| end_gap(point) > tolerances.touch);
        let whole = max(graph.solver.contact(slot).impulse, if is_ahead { alone } else { 0.0 });
        for (index, point) in points.iter().enumerate().filter(|_| alone > 0.0) {
            let (blow, place) = (solver.blow(index), b.center.rounded() + motions[1].shift + point.arms[1]);
            self.add(
                graph,
                (slot, contact.bodies[0]),
                [place, point.normal],
                blow.approach_speed,
                whole * blow.impulse / alone,
            );
        }
        graph.contacts.foreseen.extend(is_ahead.then_some(slot));
    }

    /// Sums up the parts, and makes events of those that were fast enough.
    pub(super) fn send(&mut self, graph: &mut Graph<'_>) {
        let key = |part: &Part| [part.shapes[0].min(part.shapes[1]), part.shapes[0].max(part.shapes[1])];
        self.parts.sort_unstable_by_key(|part| (key(part), part.order));
        for parts in self.parts.chunk_by(|a, b| key(a) == key(b)) {
            let (first, impulse) = (parts[0], parts.iter().map(|part| part.impulse).sum::<Real>());
            let (mut point, mut normal, mut approach_speed) = (first.point, Vector::zeros(), 0.0);
            for part in parts {
                let share = part.impulse / impulse;
                point += (part.point - first.point) * share;
                normal += part.normal * if part.shapes == first.shapes { share } else { -share };
                approach_speed = max(approach_speed, part.approach_speed);
            }
            if approach_speed > graph.settings.impact_speed {
                // A ball that is caught between two walls of one shape is pushed both ways.
                let normal = if length(normal) > 1e-3 { normal / length(normal) } else { first.normal };
                let contact = graph.reporter().contact_event(first.shapes);
                append(
                    &mut graph.events.list,
                    Event::Impact(Impact { contact, point, normal, approach_speed, impulse }),
                );
            }
        }
        self.parts.clear();
    }
}
