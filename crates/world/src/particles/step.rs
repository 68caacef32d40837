//! Particles step before the solver, which then gets their impulses as forces on the bodies.

use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_particles::Particles;
use jostle2d_particles::internal::{Conditions, Reaction, presence};

use super::islands::reach;
use super::surroundings::View;
use super::{Scratch, Systems};
use crate::body::Bodies;
use crate::graph::Graph;
use crate::material_table::{Material, MaterialTable};
use crate::{Event, EventKinds, TearEvent};

/// A body whose acceleration has been raised for this step's solve.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loan {
    body: u32,
    own_acceleration: (Vector, Real),
    path: Option<(Vector, Real)>,
}

impl Systems {
    /// Gives the systems' materials their numbers.
    pub(crate) fn name_materials(&mut self, table: &mut MaterialTable) {
        self.scratch.materials.clear();
        self.scratch.materials.extend(self.all.iter().map(Particles::settings).map(|settings| {
            let name = settings.material.as_deref().map_or(0, |name| table.intern(name));
            Material { friction: settings.friction, restitution: settings.restitution, name, ..Material::default() }
        }));
    }

    pub(crate) fn step(&mut self, graph: &mut Graph<'_>, banked_share: Real) {
        if self.ids.count() == 0 {
            return;
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.islands.dissolve();
        scratch.hasty[0].clear();
        graph.space.list_hasty(&mut scratch.hasty[0]);
        self.wake_disturbed(graph, &scratch.hasty[0]);
        if self.live().any(|(_, system)| !system.is_asleep()) {
            scratch.islands.form(self, graph);
            self.wake_islands(graph, &scratch.islands);
            self.step_islands(graph, &mut scratch, banked_share);
        }
        self.scratch = scratch;
    }

    fn step_islands(&mut self, graph: &mut Graph<'_>, scratch: &mut Scratch, banked_share: Real) {
        let mut all = std::mem::take(&mut self.all);
        self.partners.retain(|&[_, system]| all[system as usize].is_asleep());
        let [hasty, near] = &mut scratch.hasty;
        for island in scratch.islands.iter() {
            if all[island[0] as usize].is_asleep() {
                continue;
            }
            let bounds =
                island.iter().fold(Aabb::EMPTY, |bounds, &system| bounds.union(&reach(&all[system as usize], graph)));
            near.clear();
            near.extend(hasty.iter().filter(|(_, [_, way])| way.overlaps(&bounds)));
            let view = View { graph, materials: &scratch.materials, hasty: near };
            let conditions = Conditions {
                dt: graph.settings.dt,
                gravity: graph.settings.pull(),
                units_per_meter: graph.settings.units_per_meter,
                max_speed: graph.settings.max_speed,
                sleep_speed: graph.settings.sleep_speed,
                banked_share,
                executor: graph.space.executor(),
                surroundings: Some(&view),
            };
            scratch.stage.step(&mut all, island, &conditions);
            scratch.loans.extend(scratch.stage.reactions().map(|reaction| Self::hand_over(graph, &reaction)));
            island.iter().for_each(|&slot| self.note_step_of(graph, slot, &all[slot as usize]));
        }
        self.partners.sort_unstable();
        self.all = all;
    }

    fn hand_over(graph: &mut Graph<'_>, reaction: &Reaction) -> Loan {
        let (body, dt) = (reaction.body, graph.settings.dt);
        if graph.bodies.is_asleep(body) {
            graph.wake(body);
        }
        let state = &mut graph.bodies.states[body as usize];
        let own_acceleration = (state.acceleration, state.angular_acceleration);
        state.acceleration += state.inverse_mass.component_mul(&reaction.impulse) / dt;
        state.angular_acceleration += state.inverse_inertia * reaction.angular_impulse / dt;
        Loan { body, own_acceleration, path: reaction.path }
    }

    fn note_step_of(&mut self, graph: &mut Graph<'_>, slot: u32, system: &Particles) {
        self.partners.extend(presence(system).partners.iter().map(|&body| [body, slot]));
        if graph.events.kinds.contains(EventKinds::BREAKS) {
            graph.events.list.extend(system.tears().iter().map(|tear| {
                Event::LinkTorn(TearEvent {
                    step: graph.clock.steps + 1,
                    system: self.ids.id(slot),
                    user_data: system.settings().user_data,
                    link: tear.link,
                    points: tear.points,
                    position: tear.position,
                })
            }));
        }
    }

    /// After the solver. It spread the impulses evenly over the step, but the particles know when each was given. So
    /// a body that nothing else holds goes the way that it went among them.
    pub(crate) fn carry_bodies(&mut self, bodies: &mut Bodies) {
        let loans = &mut self.scratch.loans;
        for loan in &*loans {
            if let Some(path) = loan.path {
                let motion = &mut bodies.motions[loan.body as usize];
                (motion.shift, motion.turn) = path;
            }
        }
        for loan in loans.drain(..).rev() {
            let state = &mut bodies.states[loan.body as usize];
            (state.acceleration, state.angular_acceleration) = loan.own_acceleration;
        }
    }
}
