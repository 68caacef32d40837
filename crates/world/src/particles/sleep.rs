//! An island of systems sleeps when all its points are at rest, together with the bodies that it touches or holds.

use jostle2d_math::nalgebra::Vector3;
use jostle2d_math::{Aabb, Real, length};
use jostle2d_particles::Particles;
use jostle2d_particles::internal::{fall_asleep, presence, presence_mut, search_around};

use super::Systems;
use super::islands::SystemIslands;
use crate::World;
use crate::builder::Settings;
use crate::graph::Graph;

/// Marks for islands. No body has such a slot.
const BUSY: u32 = u32::MAX;
const TIRED: u32 = u32::MAX - 1;

impl Systems {
    /// After a change to what holds for the whole world.
    pub(crate) fn wake_all(&mut self) {
        self.all.iter_mut().for_each(|system| presence_mut(system).revise());
    }

    pub(crate) fn wake_in(&mut self, aabb: &Aabb) {
        self.all.iter_mut().filter(|system| presence(system).bounds.overlaps(aabb)).for_each(Particles::wake);
    }

    /// A system's trend is that of its points' mean velocity, and of their mean speed, which shows a turn.
    pub(crate) fn sample_slow_systems(&mut self, settings: &Settings) {
        for (system, trend) in self.all.iter().zip(&mut self.trends) {
            if !system.is_asleep() && presence(system).still_time > 0.0 {
                let share = 1.0 / system.point_count().max(1) as Real;
                let velocities = system.points().map(|(_, point)| point.velocity.push(length(point.velocity)) * share);
                trend.sample(velocities.sum::<Vector3<Real>>().into(), presence(system).still_time, settings);
            }
        }
    }

    /// Fills `marks`, by the number of an island, with [`BUSY`] for those that are awake and not ready to sleep.
    fn mark_busy_islands(&self, graph: &Graph<'_>, marks: &mut Vec<u32>) {
        let Systems { all, partners, scratch, .. } = self;
        marks.resize(all.len(), TIRED);
        for (slot, system) in self.live().filter(|(_, system)| !system.is_asleep()) {
            if presence(system).still_time < graph.settings.sleep_time
                || !self.trends[slot as usize].stays_put(graph.settings)
            {
                marks[scratch.islands.of(slot) as usize] = BUSY;
            }
        }
        for &[body, system] in partners.iter().filter(|&&[_, system]| !all[system as usize].is_asleep()) {
            if !graph.bodies.sleep_states[body as usize].is_dynamic && graph.bodies.is_stirring(body) {
                marks[scratch.islands.of(system) as usize] = BUSY;
            }
        }
    }

    /// Before islands fall asleep: keeps the bodies of a busy island awake, and makes one island of those of any other.
    pub(crate) fn tie_islands(&self, graph: &mut Graph<'_>, restless: &mut Vec<u32>) {
        if self.partners.is_empty() {
            return;
        }
        graph.with_list(|graph, marks| {
            self.mark_busy_islands(graph, marks);
            for &[body, system] in &self.partners {
                let is_free = graph.bodies.sleep_states[body as usize].is_dynamic && graph.bodies.awake.contains(body);
                if !is_free || self.all[system as usize].is_asleep() {
                    continue;
                }
                match &mut marks[self.scratch.islands.of(system) as usize] {
                    &mut BUSY => restless.push(body),
                    first @ &mut TIRED => *first = body,
                    &mut first => {
                        graph.islands.join([first, body]);
                        graph.islands.loosen();
                    }
                }
            }
        });
    }

    /// After islands have fallen asleep.
    pub(crate) fn put_to_sleep(&mut self, graph: &mut Graph<'_>) {
        if self.ids.count() == 0 {
            return;
        }
        graph.with_list(|graph, marks| {
            self.mark_busy_islands(graph, marks);
            let Systems { ids, all, partners, scratch, .. } = self;
            for &[body, system] in partners.iter().filter(|&&[_, system]| !all[system as usize].is_asleep()) {
                if graph.bodies.is_stirring(body) {
                    marks[scratch.islands.of(system) as usize] = BUSY;
                }
            }
            for slot in ids.live() {
                if !all[slot as usize].is_asleep() && marks[scratch.islands.of(slot) as usize] == TIRED {
                    fall_asleep(&mut all[slot as usize]);
                }
            }
        });
    }

    /// Wakes the sleeping bodies that these systems touched or held.
    pub(super) fn wake_partners(&self, graph: &mut Graph<'_>, is_chosen: impl Fn(&Particles, u32) -> bool) {
        for &[body, system] in &self.partners {
            if graph.bodies.is_asleep(body) && is_chosen(&self.all[system as usize], system) {
                graph.wake_if_dynamic(body);
            }
        }
    }

    /// Wakes the systems whose partners have woken, and those that a body is about to touch.
    pub(super) fn wake_disturbed(&mut self, graph: &Graph<'_>, hasty: &[(u32, [Aabb; 2])]) {
        if graph.bodies.awake.count() == 0 {
            return;
        }
        for &[body, system] in &self.partners {
            let system = &mut self.all[system as usize];
            if system.is_asleep() && graph.bodies.is_stirring(body) {
                system.wake();
            }
        }
        for slot in 0..self.all.len() {
            let system = &self.all[slot];
            let is_clear = &mut |piece, way| !Self::is_about_to_touch(graph, piece, &way, system);
            if system.is_asleep()
                && !graph.each_solid(hasty, system.settings().filter, &presence(system).bounds, true, is_clear)
            {
                self.all[slot].wake();
            }
        }
    }

    fn is_about_to_touch(graph: &Graph<'_>, piece: u32, way: &Aabb, system: &Particles) -> bool {
        let ((piece, body), dt) = (graph.space.piece_of(piece), graph.settings.dt);
        let (state, margin) = (&graph.bodies.states[body as usize], 2.0 * graph.space.tolerances().touch);
        let travel = (length(state.velocity) + length(state.acceleration) * dt) * dt + margin;
        let mut is_near = false;
        if graph.bodies.is_stirring(body) {
            let reach = travel + state.angular_velocity.abs() * piece.reach() * dt;
            search_around(system, way, margin, &mut |found| {
                is_near |= found.piece().separation(piece, &state.pose()).distance < reach;
                if is_near { -1.0 } else { margin }
            });
        }
        is_near
    }

    /// Wakes the whole of each island that has an awake member, and its bodies.
    pub(super) fn wake_islands(&mut self, graph: &mut Graph<'_>, islands: &SystemIslands) {
        let all = &mut self.all;
        for island in islands.iter() {
            if island.iter().any(|&system| !all[system as usize].is_asleep()) {
                island.iter().for_each(|&system| presence_mut(&mut all[system as usize]).is_asleep = false);
            }
        }
        self.wake_partners(graph, |system, _| !system.is_asleep());
    }
}

impl World {
    /// Before and after an edit of a body: wakes the systems that it may hold up, or be in the way of.
    pub(crate) fn wake_particles_near(&mut self, body: u32) {
        if self.particles.ids.count() > 0 {
            self.particles.wake_in(&self.space.bounds_of(body));
            let id = self.bodies.records.id(body);
            let is_attached = |system: &&mut Particles| system.attachments().any(|held| held.body == id);
            self.particles.all.iter_mut().filter(is_attached).for_each(Particles::wake);
        }
    }
}
