//! Particles step before the solver, which then gets their impulses as forces on the bodies.

use jostle2d_math::{Aabb, Real, Vector, length, max, min};
use jostle2d_particles::Particles;
use jostle2d_particles::internal::{Conditions, Reaction, presence};

use super::events::list_contacts;
use super::islands::reach;
use super::surroundings::{Surface, View};
use super::{Scratch, Systems};
use crate::body::Bodies;
use crate::graph::Graph;
use crate::material_table::{Material, MaterialTable};
use crate::{Event, EventKinds, TearEvent};

/// In metres. A body with joints is a *hook* if the points alone would move it farther than this in a step.
const HOOK_PLAY: Real = 0.003;

/// In m/s. So is one with contacts, if they would give it more than this speed. Floating litter must not strike harder than it can.
const CONTACT_PLAY: Real = 2.0;

/// The most momentum that a hook's added mass gains or loses in a step, over the impulse that calls for it. A light body that is being
/// flung or stopped would otherwise strike its load as a heavy one.
const MOST_MOMENTUM: Real = 3.0;

/// The most that a hook's mass is multiplied by, so that its inverse stays far from zero.
const HEAVIEST_HOOK: Real = 1e7;

/// A body whose acceleration has been raised for this step's solve.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loan {
    pub(super) reaction: Reaction,
    own_acceleration: (Vector, Real),
}

impl Systems {
    /// Gives the systems' materials their numbers.
    pub(crate) fn name_materials(&mut self, table: &mut MaterialTable) {
        self.scratch.materials.clear();
        self.scratch.materials.extend(self.all.iter().map(Particles::settings).map(|settings| {
            let name = settings.material.as_deref().map_or(0, |name| table.intern(name));
            let material = Material {
                friction: settings.friction,
                restitution: settings.restitution,
                name,
                ..Material::default()
            };
            Surface { material, is_fluid: settings.fluid.is_some() }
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
        self.list_sensors(graph, &mut scratch);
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
            scratch.loans.extend(scratch.stage.reactions().map(|reaction| Self::hand_over(graph, reaction)));
            for &slot in island {
                self.note_step_of(graph, slot, &all[slot as usize]);
                list_contacts(graph, (self.ids.id(slot), &all[slot as usize]), &mut scratch.meetings);
            }
        }
        self.partners.sort_unstable();
        self.all = all;
    }

    /// A light hook between a rope and a heavy load would be flung about by the least difference between the two. So it takes
    /// on added mass, which moves as the hook did among the points. If the solver agrees with that, it changes nothing.
    fn hand_over(graph: &mut Graph<'_>, reaction: Reaction) -> Loan {
        let (Reaction { body, mut impulse, mut angular_impulse, motion, .. }, dt) = (reaction, graph.settings.dt);
        if graph.bodies.is_asleep(body) {
            graph.wake(body);
        }
        let own = graph.bodies.states[body as usize];
        // The solver starts from its last forces. Once the load has gone, those would fling the body as far.
        let stale = reaction.support + own.acceleration / own.inverse_mass.max();
        let jointed = if graph.bodies.joints[body].is_empty() { 0.0 } else { length(impulse) * dt / HOOK_PLAY };
        let load = max(length(impulse), length(stale) * dt);
        let mass = max(jointed, load / CONTACT_PLAY) / graph.settings.units_per_meter;
        let mass = min(mass, MOST_MOMENTUM * load / max(length(motion.velocity - own.velocity), Real::MIN_POSITIVE));
        let mass = min(max(mass, reaction.wet_mass), HEAVIEST_HOOK / own.inverse_mass.max());
        if reaction.is_tied && mass * own.inverse_mass.max() > 1.0 {
            let extent = graph.bodies.sleep_states[body as usize].extent;
            let added = Vector::new(mass, mass * extent * extent) * (1.0 - 1.0 / (mass * own.inverse_mass.max()));
            graph.bodies.add_mass(body, added);
            impulse += (motion.velocity - own.velocity) * added.x;
            angular_impulse += (motion.angular_velocity - own.angular_velocity) * added.y;
        }
        let state = &mut graph.bodies.states[body as usize];
        state.acceleration += state.inverse_mass.component_mul(&impulse) / dt;
        state.angular_acceleration += state.inverse_inertia * angular_impulse / dt;
        Loan { reaction, own_acceleration: (own.acceleration, own.angular_acceleration) }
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

    /// After the solver. It spread the impulses evenly over its `substeps`, but the particles know when each was given. So
    /// a body that nothing else holds goes the way that it went among them, and any other makes up the difference. Otherwise
    /// it would be out of step with the sound in a fluid, and keep that ringing. One that `is_landing` is not held back: the
    /// solver has not seen that contact, and its impact is still to come.
    pub(crate) fn carry_bodies(
        &mut self,
        bodies: &mut Bodies,
        dt: Real,
        substeps: u32,
        is_landing: impl Fn(u32) -> bool,
    ) {
        let late = 0.5 + 0.5 / substeps.max(1) as Real;
        for Loan { reaction, own_acceleration } in self.scratch.loans.iter().rev().copied() {
            let (body, own) = (reaction.body as usize, reaction.motion);
            let (motion, state) = (&mut bodies.motions[body], &mut bodies.states[body]);
            if !reaction.is_tied {
                (motion.shift, motion.turn) = (own.shift, own.turn);
            } else if !is_landing(reaction.body) || (own.shift - motion.shift).dot(&motion.shift) > 0.0 {
                let spin = state.angular_velocity + (own.angular_velocity - state.angular_velocity) * late;
                let lags = (own.shift - state.velocity.lerp(&own.velocity, late) * dt, own.turn - spin * dt);
                // A landing is in the solver's answer as well as in the lag, so it goes no farther than the particles saw it.
                let (way, turn) = (own.shift - motion.shift, own.turn - motion.turn);
                let share = |along: Real, whole: Real| if along > 0.0 { min(along / whole, 1.0) } else { 0.0 };
                motion.shift += way * share(lags.0.dot(&way), way.norm_squared());
                motion.turn += turn * share(lags.1 * turn, turn * turn);
            }
            (state.acceleration, state.angular_acceleration) = own_acceleration;
        }
    }
}
