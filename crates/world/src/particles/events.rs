//! Reports the shapes and sensors that the parts of a system begin and cease to touch.

use jostle2d_base::{Part, ParticlesId, ShapeId, persist};
use jostle2d_geometry::Ray;
use jostle2d_geometry::internal::Course;
use jostle2d_math::Vector;
use jostle2d_particles::Particles;
use jostle2d_particles::internal::{search_around, touches};

use super::islands::reach;
use super::{Scratch, Systems};
use crate::graph::Graph;
use crate::{Event, EventKinds, ParticleEvent};

/// A part and a shape that have had a begin and no end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    event: ParticleEvent,
    is_sensor: bool,
}

persist!(Meeting { event, is_sensor });

impl Meeting {
    pub(super) fn key(&self) -> (ParticlesId, Part, ShapeId, bool) {
        (self.event.system, self.event.part, self.event.shape, self.is_sensor)
    }

    fn new(
        graph: &Graph<'_>,
        (id, system): (ParticlesId, &Particles),
        part: Part,
        piece: u32,
        is_sensor: bool,
    ) -> Self {
        let shape = graph.space.shape_of(piece).0;
        let (record, bodies) = (&graph.shapes[shape], &graph.bodies.records);
        let event = ParticleEvent {
            step: 0,
            system: id,
            part,
            shape: graph.shapes.id(shape),
            body: bodies.id(record.body),
            user_data: system.settings().user_data,
            shape_data: record.user_data,
            body_data: bodies[record.body].user_data,
        };
        Self { event, is_sensor }
    }

    fn report(&self, graph: &mut Graph<'_>, has_begun: bool) {
        if graph.events.kinds.contains(if self.is_sensor { EventKinds::SENSORS } else { EventKinds::CONTACTS }) {
            let kind = match (self.is_sensor, has_begun) {
                (true, true) => Event::BeginParticleSensor,
                (true, false) => Event::EndParticleSensor,
                (false, true) => Event::BeginParticleContact,
                (false, false) => Event::EndParticleContact,
            };
            graph.events.list.push(kind(ParticleEvent { step: graph.clock.steps + 1, ..self.event }));
        }
    }
}

/// Appends the contacts of a system that has just been stepped.
pub(super) fn list_contacts(graph: &Graph<'_>, system: (ParticlesId, &Particles), found: &mut Vec<Meeting>) {
    if system.1.settings().events {
        found.extend(touches(system.1).map(|(part, piece)| Meeting::new(graph, system, part, piece, false)));
    }
}

fn has(meetings: &[Meeting], meeting: &Meeting) -> bool {
    meetings.binary_search_by_key(&meeting.key(), Meeting::key).is_ok()
}

impl Systems {
    /// Once the particles have moved, and while the sensors' boxes still hold their ways.
    pub(super) fn list_sensors(&self, graph: &Graph<'_>, scratch: &mut Scratch) {
        for (slot, system) in self.live().filter(|(_, system)| system.settings().events) {
            let bounds = reach(system, graph);
            graph.space.sensors_in(&bounds, system.settings().filter, &scratch.hasty[0], &mut |piece, is_sensor| {
                scratch.sensors.push((slot, piece, is_sensor));
            });
        }
    }

    /// At the end of a step, before anything falls asleep.
    pub(crate) fn report_meetings(&mut self, graph: &mut Graph<'_>) {
        let mut found = std::mem::take(&mut self.scratch.meetings);
        self.scratch.sensors.iter().for_each(|&sensor| self.list_overlaps(graph, sensor, &mut found));
        self.scratch.sensors.clear();
        // What is asleep goes on touching. An edit of either side would have woken it.
        found.extend(self.meetings.iter().filter(|Meeting { event, is_sensor }| {
            let sleeps = |slot: u32| self.all[slot as usize].is_asleep() && self.all[slot as usize].settings().events;
            !is_sensor && self.ids.find(event.system).is_some_and(sleeps)
        }));
        found.sort_unstable_by_key(Meeting::key);
        found.dedup_by_key(|meeting| meeting.key());
        self.meetings.iter().filter(|old| !has(&found, old)).for_each(|old| old.report(graph, false));
        found.iter().filter(|new| !has(&self.meetings, new)).for_each(|new| new.report(graph, true));
        std::mem::swap(&mut self.meetings, &mut found);
        found.clear();
        self.scratch.meetings = found;
    }

    fn list_overlaps(&self, graph: &Graph<'_>, (slot, key, is_sensor): (u32, u32, bool), found: &mut Vec<Meeting>) {
        let (system, touch) = ((self.ids.id(slot), &self.all[slot as usize]), graph.space.tolerances().touch);
        let (sensor, body) = graph.space.piece_of(key);
        let pose = graph.bodies.states[body as usize].pose();
        let is_awake = graph.bodies.awake.contains(body);
        let shift = if is_awake { graph.bodies.motions[body as usize].shift } else { Vector::zeros() };
        search_around(system.1, &sensor.aabb(&pose).swept(-shift), touch, &mut |finding| {
            let (meeting, piece) = (Meeting::new(graph, system, finding.part, key, is_sensor), finding.piece());
            let (gap, view) = (piece.separation(sensor, &pose).distance, pose.inverse());
            let has_crossed = || {
                let back = Course::of(Ray::between(Vector::zeros(), view.rotation * (shift - finding.shift())));
                back.is_ok_and(|back| sensor.catch(&piece, &view, &back, &|_, _| false).is_some())
            };
            // It takes a wider gap to end an overlap than to begin one, so that a trembling one does not flicker.
            let overlaps = if has(&self.meetings, &meeting) { gap < touch } else { gap < 0.0 || has_crossed() };
            found.extend(overlaps.then_some(meeting));
            touch
        });
    }
}
