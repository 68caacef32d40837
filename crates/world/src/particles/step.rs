//! Particles step before the solver, which then gets their impulses as forces on the bodies.

use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_particles::Particles;
use jostle2d_particles::internal::{Conditions, Reaction, presence};

use super::Scratch;
use super::islands::reach;
use super::surroundings::View;
use crate::material_table::Material;
use crate::{Event, EventKinds, TearEvent, World};

/// A body whose acceleration has been raised for this step's solve.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loan {
    body: u32,
    own_acceleration: (Vector, Real),
    path: Option<(Vector, Real)>,
}

impl World {
    pub(crate) fn step_particles(&mut self, banked_share: Real) {
        if self.particles.ids.count() == 0 {
            return;
        }
        let mut scratch = std::mem::take(&mut self.particles.scratch);
        scratch.islands.dissolve();
        scratch.hasty[0].clear();
        self.space.list_hasty(&mut scratch.hasty[0]);
        self.wake_disturbed_particles(&scratch.hasty[0]);
        if self.particles.live().any(|(_, system)| !system.is_asleep()) {
            scratch.islands.form(self);
            self.wake_system_islands(&scratch.islands);
            self.step_system_islands(&mut scratch, banked_share);
        }
        self.particles.scratch = scratch;
    }

    fn step_system_islands(&mut self, scratch: &mut Scratch, banked_share: Real) {
        let mut all = std::mem::take(&mut self.particles.all);
        scratch.materials.clear();
        scratch.materials.extend(all.iter().map(|system| self.material_of(system)));
        self.particles.partners.retain(|&[_, system]| all[system as usize].is_asleep());
        let [hasty, near] = &mut scratch.hasty;
        for island in scratch.islands.iter() {
            if all[island[0] as usize].is_asleep() {
                continue;
            }
            let bounds =
                island.iter().fold(Aabb::EMPTY, |bounds, &system| bounds.union(&reach(&all[system as usize], self)));
            near.clear();
            near.extend(hasty.iter().filter(|(_, [_, way])| way.overlaps(&bounds)));
            let view = View { world: self, materials: &scratch.materials, hasty: near };
            let conditions = Conditions {
                dt: self.settings.dt,
                gravity: self.settings.pull(),
                units_per_meter: self.settings.units_per_meter,
                max_speed: self.settings.max_speed,
                sleep_speed: self.settings.sleep_speed,
                banked_share,
                executor: self.space.executor(),
                surroundings: Some(&view),
            };
            scratch.stage.step(&mut all, island, &conditions);
            scratch.loans.extend(scratch.stage.reactions().map(|reaction| self.hand_over(&reaction)));
            island.iter().for_each(|&slot| self.note_step_of(slot, &all[slot as usize]));
        }
        self.particles.partners.sort_unstable();
        self.particles.all = all;
    }

    fn material_of(&mut self, system: &Particles) -> Material {
        let settings = system.settings();
        let name = settings.material.as_deref().map_or(0, |name| self.materials.intern(name));
        Material { friction: settings.friction, restitution: settings.restitution, name, ..Material::default() }
    }

    fn hand_over(&mut self, reaction: &Reaction) -> Loan {
        let (body, dt) = (reaction.body, self.settings.dt);
        if self.bodies.is_asleep(body) {
            self.graph().wake(body);
        }
        let state = &mut self.bodies.states[body as usize];
        let own_acceleration = (state.acceleration, state.angular_acceleration);
        state.acceleration += state.inverse_mass.component_mul(&reaction.impulse) / dt;
        state.angular_acceleration += state.inverse_inertia * reaction.angular_impulse / dt;
        Loan { body, own_acceleration, path: reaction.path }
    }

    fn note_step_of(&mut self, slot: u32, system: &Particles) {
        self.particles.partners.extend(presence(system).partners.iter().map(|&body| [body, slot]));
        if self.events.kinds.contains(EventKinds::BREAKS) {
            self.events.list.extend(system.tears().iter().map(|tear| {
                Event::LinkTorn(TearEvent {
                    step: self.clock.steps + 1,
                    system: self.particles.ids.id(slot),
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
    pub(crate) fn follow_particles(&mut self) {
        let loans = &mut self.particles.scratch.loans;
        for loan in &*loans {
            if let Some(path) = loan.path {
                let motion = &mut self.bodies.motions[loan.body as usize];
                (motion.shift, motion.turn) = path;
            }
        }
        for loan in loans.drain(..).rev() {
            let state = &mut self.bodies.states[loan.body as usize];
            (state.acceleration, state.angular_acceleration) = loan.own_acceleration;
        }
    }
}
