//! Where each body, contact and joint sits, kept up from step to step.

mod check;
mod constraints;
mod membership;
mod place;
mod regroup;
mod strips;

use jostle2d_base::{NONE, Reused, Tracked, persist, state};
use jostle2d_dynamics::{ContactForces, Overload, Problem};
use jostle2d_math::{Real, Vector};
use jostle2d_parallel::lanes::{LANES, Quad};

pub(crate) use self::check::Lane;
use self::place::{ContactSort, JointSort, Place};
pub(crate) use self::strips::{Strip, groups_of};
use crate::ballast::Ballast;
use crate::contacts::{ContactBatches, forces_of, impulses_of};
use crate::joints::JointBatches;
use crate::tuning::Tuning;

/// Solver bodies in a group. The first stands for every body that is still. A full group's work about fills a 512 KB cache.
pub(crate) const GROUP_CAPACITY: usize = 1024;

/// The last colour takes what fits in no other, and holds one constraint to a block.
pub(crate) const COLORS: usize = 16;
const OVERFLOW: u8 = COLORS as u8 - 1;

/// Counts off the positions of a batch. A position is a block's index times eight, plus the lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Packing {
    end: u32,
}

persist!(Packing { end });

impl Packing {
    #[inline]
    fn stride(color: u8) -> u32 {
        if color == OVERFLOW { LANES as u32 } else { 1 }
    }

    #[inline]
    pub(crate) fn push(&mut self, color: u8) -> u32 {
        self.end += Self::stride(color);
        self.end - Self::stride(color)
    }

    #[inline]
    pub(crate) fn pop(&mut self, color: u8) -> u32 {
        self.end -= Self::stride(color);
        self.end
    }

    #[inline]
    pub(crate) fn blocks(self) -> usize {
        (self.end as usize).div_ceil(LANES)
    }

    #[inline]
    pub(crate) fn split(position: u32) -> (usize, usize) {
        (position as usize / LANES, position as usize % LANES)
    }
}

/// The constraints within a group, or those between groups.
#[derive(Debug, Default)]
pub(crate) struct Batches {
    pub(crate) contacts: ContactBatches,
    pub(crate) joints: JointBatches,
    pub(crate) count: usize,
    /// Found in the last sub-step, and handed to the partner before the step ends.
    pub(crate) overloads: Vec<Overload>,
    /// With no partner: the joints whose bodies may need ballast, found and handed on likewise.
    pub(crate) strained: Vec<u32>,
}

state!(Batches { contacts, joints, count, ..overloads, strained });

#[derive(Debug, Default)]
pub(crate) struct Group {
    /// The body of each local id, or [`NONE`].
    pub(crate) members: Vec<u32>,
    vacancies: Vec<u16>,
    pub(crate) batches: Batches,
    /// How many constraints of the boundary reach into the group.
    pub(crate) ties: usize,
    /// Within a step: a partner moves some of its bodies.
    pub(crate) is_shared: bool,
}

state!(Group { members, vacancies, batches, ties, ..is_shared });

impl Group {
    /// Whether the group must take turns with the boundary or with a partner.
    #[inline]
    pub(crate) fn is_tied(&self) -> bool {
        self.ties > 0 || self.is_shared
    }
}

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
    pub(crate) ballast: Ballast,
}

state!(Layout { groups, strips, solver_bodies, contacts, joints, h, dt, upkeep, ballast });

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
