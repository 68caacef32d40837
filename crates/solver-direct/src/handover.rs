//! Shows the wrapped solver a world in which the taken islands are asleep, and passes forces both ways.

use jostle2d_dynamics::internal::Roster;
use jostle2d_dynamics::{ContactForces, Equation, Joint, Problem, Slots, Solver};
use jostle2d_math::internal::{BitSet, max};
use jostle2d_math::{Real, Vector, state};

use crate::choice::{Choice, inverse_mass};
use crate::forces::Forces;

/// In m/s². A force that alone would accelerate the lighter of its bodies by more is not handed back. An iterative solver
/// cannot balance it against its neighbours, and would fling the body away.
const LARGEST_HANDED_BACK: Real = 2000.0;

/// Bodies, contacts or joints: who has which.
#[derive(Debug, Default)]
struct Share {
    inner: Roster,
    taken: BitSet,
    /// While the choice is revised: those that were taken, and have not been taken again.
    released: BitSet,
}

state!(Share { inner, taken, released });

#[derive(Debug, Default)]
pub(crate) struct Handover {
    bodies: Share,
    contacts: Share,
    joints: Share,
    /// Something is taken, or is handed back in this step. Otherwise the problem is handed on as it is, and the
    /// rosters are not kept up.
    is_engaged: bool,
    /// In a step that hands something back: copies whose start forces are those found here.
    patched_contacts: Vec<ContactForces>,
    patched_joints: Vec<Joint>,
}

state!(Handover { bodies, contacts, joints, is_engaged, ..patched_contacts, patched_joints });

impl Share {
    /// Catches up with what the wrapped solver had in its last step.
    fn engage<T>(&mut self, slots: &Slots<'_, T>) {
        slots.added.iter().for_each(|&slot| self.released.set(slot, true));
        let kept = slots.active.iter().filter(|&&slot| !self.released.contains(slot));
        self.inner.resume(kept.chain(slots.removed).copied());
        self.released.clear();
    }

    fn follow<T>(&mut self, slots: &Slots<'_, T>, is_fresh: bool) {
        if is_fresh {
            *self = Self::default();
            return slots.active.iter().for_each(|&slot| self.inner.set_active(slot, true));
        }
        for &slot in slots.removed {
            self.taken.remove(slot);
            self.inner.set_active(slot, false);
        }
        slots.added.iter().for_each(|&slot| self.inner.set_active(slot, true));
        slots.changed.iter().for_each(|&slot| self.inner.touch(slot));
    }

    /// `adopt` is told of each slot that is newly taken, and whether the wrapped solver has forces for it.
    fn revise(&mut self, wanted: impl Iterator<Item = u32>, mut adopt: impl FnMut(u32, bool)) {
        std::mem::swap(&mut self.taken, &mut self.released);
        for slot in wanted {
            self.taken.insert(slot);
            if !self.released.remove(slot) {
                adopt(slot, self.inner.is_solved(slot));
                self.inner.set_active(slot, false);
            }
        }
        self.released.iter().for_each(|slot| self.inner.set_active(slot, true));
    }
}

impl Handover {
    pub(crate) fn update(
        &mut self,
        problem: &Problem<'_>,
        revised: Option<&Choice>,
        forces: &mut Forces,
        inner: &impl Solver,
    ) {
        let was_engaged = self.bodies.taken.count() > 0;
        self.is_engaged = was_engaged || revised.is_some_and(|choice| !choice.systems().is_empty());
        if !self.is_engaged {
            return;
        }
        if !(was_engaged || problem.is_fresh) {
            self.bodies.engage(&problem.bodies);
            self.contacts.engage(&problem.contacts);
            self.joints.engage(&problem.joints);
        }
        self.bodies.follow(&problem.bodies, problem.is_fresh);
        self.contacts.follow(&problem.contacts, problem.is_fresh);
        self.joints.follow(&problem.joints, problem.is_fresh);
        self.patched_contacts.clear();
        self.patched_joints.clear();
        if let Some(choice) = revised {
            self.take(problem, choice, forces, inner);
            self.relieve(problem, choice, forces);
            self.give_back(problem, forces);
        }
        for share in [&mut self.bodies, &mut self.contacts, &mut self.joints] {
            share.released.clear();
            share.inner.settle();
        }
    }

    fn take(&mut self, problem: &Problem<'_>, choice: &Choice, forces: &mut Forces, inner: &impl Solver) {
        forces.tautness.grow_with(problem.bodies.all.len(), Default::default);
        forces.contacts.grow_with(problem.contacts.all.len(), Default::default);
        forces.joints.grow_with(problem.joints.all.len(), Default::default);
        let systems = || choice.systems().iter();
        self.bodies.revise(systems().flat_map(|system| &system.members).copied(), |slot, _| {
            forces.tautness[slot as usize] = 0.0
        });
        self.contacts.revise(systems().flat_map(|system| &system.contacts).copied(), |slot, is_known| {
            forces.contacts[slot as usize] =
                if is_known { inner.contact_forces(slot) } else { problem.start_forces(slot) };
        });
        self.joints.revise(systems().flat_map(|system| &system.joints).copied(), |slot, is_known| {
            let equations = problem.joints[slot].equations().iter().enumerate();
            let force = |(index, equation): (usize, &Equation)| {
                if is_known { inner.equation_force(slot, index) } else { equation.start_force }
            };
            forces.joints[slot as usize] = equations.map(force).collect();
        });
    }

    /// Drops the joint forces of each island in which a joint has started afresh, as after a change of mass or type.
    ///
    /// The old load could otherwise live on as a stress between redundant joints. That moves nothing here, but would
    /// tear them apart in the wrapped solver. Starting from no forces costs this solver next to nothing.
    fn relieve(&self, problem: &Problem<'_>, choice: &Choice, forces: &mut Forces) {
        let restarted = || problem.joints.removed.iter().filter(|&&slot| self.has_joint(slot));
        if problem.is_fresh || restarted().next().is_none() {
            return;
        }
        for system in choice.systems() {
            if restarted().any(|slot| system.joints.binary_search(slot).is_ok()) {
                system.joints.iter().for_each(|&slot| forces.joints[slot as usize].clear());
            }
        }
    }

    fn give_back(&mut self, problem: &Problem<'_>, forces: &Forces) {
        let is_bearable = |force: Real, bodies: [u32; 2]| {
            let [a, b] = bodies.map(|body| inverse_mass(&problem.bodies[body]));
            force * max(a, b) <= LARGEST_HANDED_BACK * problem.units_per_meter
        };
        if self.contacts.released.count() > 0 {
            self.patched_contacts.extend_from_slice(problem.kept_forces);
            self.patched_contacts.resize(problem.contacts.all.len(), ContactForces::default());
            for slot in self.contacts.released.iter() {
                let found = forces.contacts[slot as usize];
                let is_kept = is_bearable(found.normal[0] + found.normal[1], problem.contacts[slot].bodies);
                self.patched_contacts[slot as usize] = if is_kept { found } else { ContactForces::default() };
            }
        }
        if self.joints.released.count() > 0 {
            self.patched_joints.extend_from_slice(problem.joints.all);
            for slot in self.joints.released.iter() {
                let bodies = problem.joints[slot].bodies();
                self.patched_joints[slot as usize].set_start_forces(|index| {
                    let force = forces.of_equation(slot, index);
                    if is_bearable(force.norm(), bodies) { force } else { Vector::zeros() }
                });
            }
        }
    }

    /// The wrapped solver's problem.
    pub(crate) fn rest_of<'a>(&'a self, problem: &Problem<'a>) -> Problem<'a> {
        let mut rest = *problem;
        if !self.is_engaged {
            return rest;
        }
        rest.bodies = self.bodies.inner.slots(problem.bodies.all);
        rest.contacts = self.contacts.inner.slots(problem.contacts.all);
        if !self.patched_contacts.is_empty() {
            rest.kept_forces = &self.patched_contacts;
        }
        rest.joints = self.joints.inner.slots(if self.patched_joints.is_empty() {
            problem.joints.all
        } else {
            &self.patched_joints
        });
        rest
    }

    pub(crate) fn has_contact(&self, slot: u32) -> bool {
        self.contacts.taken.contains(slot)
    }

    pub(crate) fn has_joint(&self, slot: u32) -> bool {
        self.joints.taken.contains(slot)
    }
}
