//! Sorts systems into *islands*, which step, sleep and wake together: those that may touch, or share a body.

use std::cmp::Reverse;

use jostle2d_math::{Aabb, Real};
use jostle2d_particles::Particles;
use jostle2d_particles::internal::presence;

use crate::World;

/// In metres: systems this near are taken to touch, whatever their speed.
const MARGIN: Real = 0.05;

#[derive(Clone, Debug, Default)]
pub(super) struct SystemIslands {
    /// By system: a union-find forest.
    parents: Vec<u32>,
    /// The systems, island by island, each with its largest first.
    members: Vec<u32>,
    boxes: Vec<(u32, Aabb)>,
    holds: Vec<[u32; 2]>,
}

/// A box that a system is unlikely to leave in the coming step.
pub(super) fn reach(system: &Particles, world: &World) -> Aabb {
    let presence = presence(system);
    presence.bounds.padded(presence.top_speed * world.settings.dt + MARGIN * world.settings.units_per_meter)
}

impl SystemIslands {
    pub(super) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.members.chunk_by(|&a, &b| self.of(a) == self.of(b))
    }

    /// The number of a system's island, which is that of one of its members. One that is newer is an island of its own.
    pub(super) fn of(&self, system: u32) -> u32 {
        self.parents.get(system as usize).copied().unwrap_or(system)
    }

    fn root(&mut self, mut system: u32) -> u32 {
        while self.of(system) != system {
            self.parents[system as usize] = self.of(self.of(system));
            system = self.of(system);
        }
        system
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Makes every system an island of its own.
    pub(super) fn dissolve(&mut self) {
        self.parents.clear();
        self.members.clear();
    }

    pub(super) fn form(&mut self, world: &World) {
        let systems = &world.particles;
        self.dissolve();
        self.parents.extend(0..systems.all.len() as u32);
        self.join_by_bodies(world);
        self.join_by_boxes(world);
        self.members.extend(systems.ids.live());
        (0..self.parents.len()).for_each(|system| self.parents[system] = self.root(system as u32));
        let size = |system: u32| Reverse(systems.all[system as usize].point_count());
        self.members.sort_unstable_by_key(|&system| (self.parents[system as usize], size(system), system));
    }

    fn join_by_bodies(&mut self, world: &World) {
        self.holds.clone_from(&world.particles.partners);
        for (slot, system) in world.particles.live().filter(|(_, system)| !system.is_asleep()) {
            let bodies = system.attachments().filter_map(|attachment| world.bodies.find(attachment.body).ok());
            self.holds.extend(bodies.map(|body| [body, slot]));
        }
        self.holds.retain(|&[body, _]| world.bodies.sleep_states[body as usize].is_dynamic);
        self.holds.sort_unstable();
        for index in 1..self.holds.len() {
            let ([body, a], [other, b]) = (self.holds[index - 1], self.holds[index]);
            if body == other {
                self.join(a, b);
            }
        }
    }

    fn join_by_boxes(&mut self, world: &World) {
        let colliding = world.particles.live().filter(|(_, system)| system.settings().self_collision);
        self.boxes.clear();
        self.boxes.extend(colliding.map(|(slot, system)| (slot, reach(system, world))));
        self.boxes.sort_unstable_by(|a, b| a.1.min.x.total_cmp(&b.1.min.x));
        let filter = |system: u32| world.particles.all[system as usize].settings().filter;
        for first in 0..self.boxes.len() {
            let (a, own) = self.boxes[first];
            for second in first + 1..self.boxes.len() {
                let (b, theirs) = self.boxes[second];
                if theirs.min.x > own.max.x {
                    break;
                } else if own.overlaps(&theirs) && filter(a).collides_with(filter(b)) {
                    self.join(a, b);
                }
            }
        }
    }
}
