//! The order of the passes, and which thread runs them.

mod tied;

use std::ops::Range;

use jostle2d_base::{NONE, append, lengthen, trim};
use jostle2d_dynamics::{Motion, Partner, Problem};
use jostle2d_math::Vector;
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::{Backend, LANES, Quad};

use crate::ballast::Tally;
use crate::bodies::{Bodies, Drives};
use crate::contacts::ContactWork;
use crate::joints::JointWork;
use crate::layout::{Batches, GROUP_CAPACITY, Group, Layout};
use crate::refinement::Squash;
use crate::trim::Trims;
use crate::tuning::Tuning;

/// Fewer bodies and constraints than this are solved before a second thread could be of help.
const FEWEST_TO_SHARE: usize = 1500;

/// Memory that means nothing between steps.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// Velocities, displacements, and if there are joints, poses: [`GROUP_CAPACITY`] of each for each group.
    pub(crate) quads: Vec<Quad>,
    /// A free group borrows its thread's, which is then in the cache already.
    of_threads: Vec<Work>,
    turns: tied::Turns,
    pub(crate) tally: Tally,
}

#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Work {
    drives: Drives,
    contacts: ContactWork,
    joints: JointWork,
}

/// What every pass needs to know.
#[derive(Clone, Copy)]
struct Step<'a> {
    problem: &'a Problem<'a>,
    tuning: &'a Tuning,
    backend: Backend,
    /// There is a partner to report overloads to.
    finds_overloads: bool,
    trims: Option<Trims<'a>>,
}

/// Constraints and the bodies that they act on: a group, or the boundary with all groups' bodies.
struct Part<'a> {
    step: Step<'a>,
    members: &'a [u32],
    batches: &'a mut Batches,
    bodies: Bodies<'a>,
}

impl<'a> Part<'a> {
    fn of_group(step: Step<'a>, group: &'a mut Group, bodies: Bodies<'a>) -> Self {
        Self { step, members: &group.members, batches: &mut group.batches, bodies }
    }

    fn of_boundary(step: Step<'a>, batches: &'a mut Batches, all: &'a mut Bodies<'_>) -> Self {
        let bodies = Bodies { velocity: all.velocity, displacement: all.displacement, pose: all.pose };
        Self { step, members: &[], batches, bodies }
    }

    fn clear(&mut self) {
        self.bodies.velocity.fill([0.0; 4]);
    }

    fn begin(&mut self, work: &mut Work) {
        let Step { problem, tuning, backend, trims, .. } = self.step;
        work.contacts.plan(&self.batches.contacts);
        work.joints.plan(&self.batches.joints);
        work.drives.lengthen(self.members.len());
        dispatch!(backend, simd => {
            if !self.members.is_empty() {
                self.bodies.load(&mut work.drives, self.members, problem.bodies.all, trims, tuning.h);
            }
            work.joints.begin(simd, &mut self.batches.joints, self.bodies.velocity, problem.bodies.all, trims, tuning);
            work.contacts.begin(simd, &mut self.batches.contacts, &mut self.bodies, problem, trims, tuning);
        });
    }

    fn kick(&mut self, work: &mut Work) {
        dispatch!(self.step.backend, _simd => self.bodies.kick(&mut work.drives));
    }

    fn push(&mut self, work: &mut Work) {
        let tuning = self.step.tuning;
        dispatch!(self.step.backend, simd => work.joints.push(simd, &mut self.batches.joints, self.bodies.velocity, tuning));
        dispatch!(self.step.backend, simd => work.contacts.push(simd, &mut self.batches.contacts, &mut self.bodies, tuning));
    }

    fn drift(&mut self, boundary_has_joints: bool) {
        let needs_poses = boundary_has_joints || !self.batches.joints.is_empty();
        dispatch!(self.step.backend, simd => {
            self.bodies.drift(self.step.tuning.h);
            if needs_poses {
                self.bodies.update_poses(simd);
            }
        });
    }

    fn relax(&mut self, work: &mut Work, substep: u32) {
        let tuning = self.step.tuning;
        dispatch!(self.step.backend, simd => work.joints.relax(simd, &mut self.batches.joints, &mut self.bodies, tuning));
        dispatch!(self.step.backend, simd => work.contacts.relax(simd, &mut self.batches.contacts, &mut self.bodies, tuning));
        if substep + 1 < tuning.substeps {
            return;
        }
        let (Batches { contacts, squash, .. }, tolerance) = (&mut *self.batches, Squash::tolerance(self.step.problem));
        *squash = dispatch!(self.step.backend, simd => work.contacts.count_squashed(simd, contacts, &self.bodies, tolerance, tuning));
        if self.step.finds_overloads {
            self.find_overloads(work);
        } else {
            let Batches { joints, strained, .. } = &mut *self.batches;
            dispatch!(self.step.backend, simd => work.joints.find_strained(simd, joints, tuning, strained));
        }
    }

    /// The rest of one sub-step, and the warm start of the next. Says whether there is one.
    fn carry_on(&mut self, work: &mut Work, substep: u32) -> bool {
        self.relax(work, substep);
        let is_more_to_come = substep + 1 < self.step.tuning.substeps;
        if is_more_to_come {
            self.kick(work);
        }
        is_more_to_come
    }

    fn find_overloads(&mut self, work: &mut Work) {
        let (Batches { contacts, joints, overloads, .. }, tuning) = (&mut *self.batches, self.step.tuning);
        dispatch!(self.step.backend, simd => {
            work.joints.find_overloads(simd, joints, tuning, overloads);
            work.contacts.find_overloads(simd, contacts, self.step.problem, tuning, overloads);
        });
    }
}

pub(crate) fn run(
    layout: &mut Layout,
    scratch: &mut Scratch,
    problem: &Problem<'_>,
    tuning: &Tuning,
    motions: &mut [Motion],
    strained: &mut Vec<u32>,
    mut partner: Option<&mut dyn Partner>,
) -> Squash {
    let Scratch { quads, of_threads, turns, tally } = scratch;
    let (finds_overloads, trims) = (partner.is_some(), tally.trims());
    let step = Step { problem, tuning, backend: problem.executor.backend(), finds_overloads, trims };
    let size = problem.bodies.active.len() + problem.contacts.active.len() + problem.joints.active.len();
    let threads = if size < FEWEST_TO_SHARE { 1 } else { problem.executor.threads() };
    let capacity = layout.groups.len() * GROUP_CAPACITY;
    // Only joints need poses. Without any, a group gets a single one, so that it still has a share.
    let used = 2 * capacity + if problem.joints.active.is_empty() { layout.groups.len() } else { capacity };
    lengthen(quads, used);
    lengthen(of_threads, threads);
    let (velocity, rest) = quads[..used].split_at_mut(capacity);
    let (displacement, pose) = rest.split_at_mut(capacity);
    let mut all = Bodies { velocity, displacement, pose };

    let shared = partner.as_ref().map_or(&[][..], |partner| partner.bodies());
    turns.share(shared, layout);
    let is_partner_busy = !shared.is_empty();
    run_free_groups(step, &mut layout.groups, &mut all, &mut of_threads[..threads]);
    if is_partner_busy || layout.boundary_size() > 0 {
        let busy = partner.as_mut().filter(|_| is_partner_busy).map(|partner| (&mut **partner as _, &mut *motions));
        tied::run(step, layout, &mut all, turns, threads > 1, busy);
    }
    let mut squash = Squash::default();
    let boundaries = layout.strips.iter_mut().map(|strip| &mut strip.boundary);
    for batches in layout.groups.iter_mut().map(|group| &mut group.batches).chain(boundaries) {
        if let Some(partner) = &mut partner {
            partner.note(&batches.overloads);
            let count = batches.overloads.len();
            batches.overloads.clear();
            trim(&mut batches.overloads, count);
        }
        batches.strained.drain(..).for_each(|slot| append(strained, slot));
        squash += std::mem::take(&mut batches.squash);
    }
    for (index, group) in layout.groups.iter().enumerate() {
        let results = all.velocity[index * GROUP_CAPACITY..].iter().zip(&all.displacement[index * GROUP_CAPACITY..]);
        for (&body, (velocity, moved)) in group.members.iter().zip(results).filter(|(body, _)| **body != NONE) {
            motions[body as usize] = motion_of(velocity, moved);
        }
    }
    squash
}

#[inline]
fn motion_of(velocity: &Quad, moved: &Quad) -> Motion {
    Motion::new(Vector::new(velocity[0], velocity[1]), velocity[2], Vector::new(moved[0], moved[1]), moved[2])
}

/// Each group that is not tied runs its whole step in one go.
fn run_free_groups(step: Step<'_>, groups: &mut [Group], all: &mut Bodies<'_>, works: &mut [Work]) {
    let free = all.split(groups, 0..groups.len()).filter(|(group, _)| !group.is_tied() && !group.is_empty());
    let run = |work: &mut Work, (group, bodies)| {
        let mut part = Part::of_group(step, group, bodies);
        part.clear();
        part.begin(work);
        for substep in 0..step.tuning.substeps {
            part.push(work);
            part.drift(false);
            part.carry_on(work, substep);
        }
    };
    if let [only] = works {
        return free.for_each(|task| run(only, task));
    }
    step.problem.executor.for_each_with(works, free, run);
    // Any thread may get any group next time, and must not have to allocate then.
    for index in (1..works.len()).chain(1..works.len()) {
        let (first, other) = works.split_at_mut(index);
        first[0].grow_to(&other[0]);
        other[0].grow_to(&first[0]);
    }
}

impl Work {
    fn grow_to(&mut self, other: &Self) {
        self.drives.lengthen(other.drives.len());
        self.contacts.grow_to(&other.contacts);
        self.joints.grow_to(&other.joints);
    }
}

impl Bodies<'_> {
    /// Each group in a range with its own bodies, rounded up to whole lanes.
    fn split<'a>(
        &'a mut self,
        groups: &'a mut [Group],
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = (&'a mut Group, Bodies<'a>)> + ExactSizeIterator {
        let own = |quads: &'a mut [Quad], each: usize| quads[range.start * each..range.end * each].chunks_mut(each);
        let poses_each = (self.pose.len() / groups.len().max(1)).max(1);
        let moving = own(self.velocity, GROUP_CAPACITY).zip(own(self.displacement, GROUP_CAPACITY));
        let states = moving.zip(own(self.pose, poses_each));
        groups[range].iter_mut().zip(states).map(|(group, ((velocity, displacement), pose))| {
            let (used, lanes) = (group.members.len(), group.members.len().next_multiple_of(LANES));
            let pose = pose.get_mut(..lanes).unwrap_or_default();
            (group, Bodies { velocity: &mut velocity[..used], displacement: &mut displacement[..lanes], pose })
        })
    }
}
