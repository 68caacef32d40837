//! Sorts systems into *islands*, which step, sleep and wake together: those that may touch, or share a body.

use std::cmp::Reverse;

use jostle2d_dynamics::Islands;
use jostle2d_math::{Aabb, Real};
use jostle2d_particles::Particles;
use jostle2d_particles::internal::presence;

use super::Systems;
use crate::graph::Graph;

/// In metres: systems this near are taken to touch, whatever their speed.
const MARGIN: Real = 0.05;

#[derive(Clone, Debug, Default)]
pub(super) struct SystemIslands {
    forest: Islands,
    /// By system: the first system of its island.
    firsts: Vec<u32>,
    /// The systems, island by island, each with its largest first.
    members: Vec<u32>,
    boxes: Vec<(u32, Aabb)>,
    holds: Vec<[u32; 2]>,
}

/// A box that a system is unlikely to leave in the coming step.
pub(super) fn reach(system: &Particles, graph: &Graph<'_>) -> Aabb {
    let presence = presence(system);
    let margin = MARGIN * graph.settings.units_per_meter + system.settings().fluid.map_or(0.0, |fluid| fluid.spacing());
    presence.bounds.padded(presence.top_speed * graph.settings.dt + margin)
}

impl SystemIslands {
    pub(super) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.members.chunk_by(|&a, &b| self.of(a) == self.of(b))
    }

    /// The number of a system's island, which is that of one of its members. One that is newer is an island of its own.
    pub(super) fn of(&self, system: u32) -> u32 {
        self.firsts.get(system as usize).copied().unwrap_or(system)
    }

    /// Makes every system an island of its own.
    pub(super) fn dissolve(&mut self) {
        self.firsts.clear();
        self.members.clear();
    }

    pub(super) fn form(&mut self, systems: &Systems, graph: &Graph<'_>) {
        self.dissolve();
        self.forest.reset(systems.all.len());
        self.join_by_bodies(systems, graph);
        self.join_by_boxes(systems, graph);
        self.members.extend(systems.ids.live());
        // Each island's name is one of its systems, and so a place to note the first.
        self.firsts.resize(systems.all.len(), 0);
        let all = 0..systems.all.len() as u32;
        all.clone().rev().for_each(|system| self.firsts[self.forest.of(system) as usize] = system);
        all.for_each(|system| self.firsts[system as usize] = self.firsts[self.forest.of(system) as usize]);
        let size = |system: u32| Reverse(systems.all[system as usize].point_count());
        self.members.sort_unstable_by_key(|&system| (self.firsts[system as usize], size(system), system));
    }

    fn join_by_bodies(&mut self, systems: &Systems, graph: &Graph<'_>) {
        self.holds.clone_from(&systems.partners);
        for (slot, system) in systems.live().filter(|(_, system)| !system.is_asleep()) {
            let bodies = system.attachments().filter_map(|attachment| graph.bodies.find(attachment.body).ok());
            self.holds.extend(bodies.map(|body| [body, slot]));
        }
        self.holds.retain(|&[body, _]| graph.bodies.sleep_states[body as usize].is_dynamic);
        self.holds.sort_unstable();
        for index in 1..self.holds.len() {
            let ([body, a], [other, b]) = (self.holds[index - 1], self.holds[index]);
            if body == other {
                self.forest.join([a, b]);
            }
        }
    }

    fn join_by_boxes(&mut self, systems: &Systems, graph: &Graph<'_>) {
        let colliding = systems.live().filter(|(_, system)| system.settings().meets_particles());
        self.boxes.clear();
        self.boxes.extend(colliding.map(|(slot, system)| (slot, reach(system, graph))));
        self.boxes.sort_unstable_by(|a, b| a.1.min.x.total_cmp(&b.1.min.x));
        let settings = |system: u32| systems.all[system as usize].settings();
        for first in 0..self.boxes.len() {
            let (a, own) = self.boxes[first];
            for second in first + 1..self.boxes.len() {
                let (b, theirs) = self.boxes[second];
                if theirs.min.x > own.max.x {
                    break;
                } else if own.overlaps(&theirs) && settings(a).meets(settings(b)) {
                    self.forest.join([a, b]);
                }
            }
        }
    }
}
