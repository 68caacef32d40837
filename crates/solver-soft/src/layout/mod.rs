//! Where each body, contact and joint sits, kept up from step to step.

mod check;
mod constraints;
mod group;
mod membership;
mod place;
mod regroup;
mod strips;

use jostle2d_base::{NONE, Reused, Tracked, persist, state};
use jostle2d_dynamics::{ContactForces, Problem};
use jostle2d_math::{Real, Vector};
use jostle2d_parallel::lanes::Quad;

pub(crate) use self::group::{Batches, GROUP_CAPACITY, Group};
use self::place::{ContactSort, JointSort, Place};
pub(crate) use self::strips::{Strip, groups_of};
use crate::contacts::{forces_of, impulses_of};
use crate::tuning::Tuning;

#[derive(Clone, Copy, Debug)]
struct SolverBody {
    /// The group's index times [`GROUP_CAPACITY`], plus its local id in that. [`NONE`] for a body that is not active.
    global_id: u32,
    constraints: u32,
    /// The colours taken, a bit each. Joints, contacts and ground contacts are solved apart, and so is the boundary.
    colors: [u16; 6],
}

persist!(SolverBody { global_id, constraints, colors });

impl SolverBody {
    const NOWHERE: Self = Self { global_id: NONE, constraints: 0, colors: [0; 6] };

    #[inline]
    fn group(&self) -> Option<usize> {
        (self.global_id != NONE).then_some(self.global_id as usize / GROUP_CAPACITY)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub(crate) groups: Reused<Group>,
    pub(crate) strips: Reused<Strip>,
    /// By slot.
    solver_bodies: Tracked<SolverBody>,
    contacts: Tracked<Place<ContactSort>>,
    joints: Tracked<Place<JointSort>>,
    /// The sub-step that the impulses are for, and the step.
    h: Real,
    dt: Real,
    upkeep: regroup::Upkeep,
}

state!(Layout { groups, strips, solver_bodies, contacts, joints, h, dt, upkeep });

impl Layout {
    /// `spare` is memory that is free between steps.
    pub(crate) fn update(&mut self, problem: &Problem<'_>, tuning: &Tuning, spare: &mut Vec<Quad>) {
        self.solver_bodies.grow_with(problem.bodies.all.len(), || SolverBody::NOWHERE);
        self.contacts.grow_with(problem.contacts.all.len(), Place::nowhere);
        self.joints.grow_with(problem.joints.all.len(), Place::nowhere);
        if problem.is_fresh {
            self.contacts.all_mut().fill(Place::nowhere());
            self.joints.all_mut().fill(Place::nowhere());
            self.solver_bodies.all_mut().fill(SolverBody::NOWHERE);
        } else {
            problem.contacts.removed.iter().for_each(|&slot| self.remove_contact(slot));
            problem.joints.removed.iter().for_each(|&slot| self.remove_joint(slot));
        }
        if problem.is_fresh || tuning.h != self.h || self.is_worth_regrouping(problem) {
            self.regroup(problem, tuning.h, spare);
        } else {
            self.apply_changes(problem);
        }
        self.dt = problem.dt;
    }

    fn apply_changes(&mut self, problem: &Problem<'_>) {
        problem.bodies.removed.iter().for_each(|&body| self.leave_group(body));
        self.add_newcomers(problem);
        problem.joints.changed.iter().for_each(|&slot| self.update_joint(slot, problem));
        problem.contacts.changed.iter().for_each(|&slot| self.update_contact(slot, problem));
        for &slot in problem.joints.added {
            let (equations, h) = (problem.joints[slot].equations(), self.h);
            self.add_joint(slot, problem, |index| equations[index].start_force * h);
        }
        for &slot in problem.contacts.added {
            self.add_contact(slot, problem, impulses_of(problem.start_forces(slot), self.h));
        }
    }

    /// An active body's global id.
    #[inline]
    pub(crate) fn global_id_of(&self, body: u32) -> usize {
        self.solver_bodies[body as usize].global_id as usize
    }

    /// How many joints move a body, up to about the number of colours.
    pub(crate) fn joints_on(&self, body: u32) -> u32 {
        let [in_group, _, _, in_boundary, ..] = self.solver_bodies[body as usize].colors;
        in_group.count_ones() + in_boundary.count_ones()
    }

    /// How many constraints are between groups.
    pub(crate) fn boundary_size(&self) -> usize {
        self.strips.iter().map(|strip| strip.boundary.count).sum()
    }

    pub(crate) fn contact_forces(&self, slot: u32) -> ContactForces {
        let place = self.contacts.get(slot as usize).filter(|place| place.is_somewhere());
        place.map_or_else(ContactForces::default, |place| forces_of(self.contact_impulses(place), self.h))
    }

    pub(crate) fn equation_force(&self, slot: u32, equation: usize) -> Vector {
        let found = self.joint_impulses(slot).find(|impulses| impulses.0 == equation);
        found.map_or_else(Vector::zeros, |(_, _, total)| total / self.dt)
    }
}
