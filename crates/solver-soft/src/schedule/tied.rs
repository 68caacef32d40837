//! The groups that the boundary reaches take turns with it, and those with bodies of a partner take turns with that.
//!
//! Threads share each turn among them. A lone thread instead gives each strip its next turn as soon as the strips around
//! it allow, so that the whole step passes through a long island as one wave, and each group is fetched from memory
//! once. Every body meets its constraints in the same order either way.

use std::ops::Range;

use jostle2d_base::lengthen;
use jostle2d_dynamics::{Motion, Partner};

use super::{Part, Step, Work, motion_of};
use crate::bodies::Bodies;
use crate::layout::{GROUP_CAPACITY, Group, Layout, Strip, groups_of};

/// Memory that means nothing between steps.
#[derive(Debug, Default)]
pub(super) struct Turns {
    /// For each turn, how many strips have had it.
    done: Vec<usize>,
    of_boundaries: Vec<Work>,
    /// A group holds one only from its beginning to its last turn. The next to borrow it finds it in the cache.
    of_groups: Vec<Work>,
    spare: Vec<Work>,
    /// The id of each of the partner's bodies.
    shared: Vec<usize>,
}

impl Turns {
    /// Ties the groups that hold these bodies of a partner, for this step.
    pub(super) fn share(&mut self, bodies: &[u32], layout: &mut Layout) {
        self.shared.clear();
        self.shared.extend(bodies.iter().map(|&body| layout.global_id_of(body)));
        layout.groups.iter_mut().for_each(|group| group.is_shared = false);
        self.shared.iter().for_each(|id| layout.groups[id / GROUP_CAPACITY].is_shared = true);
    }
}

/// A partner that has bodies, and the list in which it is shown them.
type Busy<'a> = Option<(&'a mut dyn Partner, &'a mut [Motion])>;

/// The boundary begins first, pushes last and relaxes first, so that a group can go from beginning or relaxing to the next
/// push while its constraints are in the cache.
/// A partner comes after both, and has the last word before the bodies move.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Clear,
    BeginBoundary,
    /// This, or the end of one sub-step and the warm start of the next. Without a partner they go on to push.
    Begin,
    CarryOn {
        substep: u32,
    },
    WarmStartPartner,
    Push,
    PushBoundary,
    Partner,
    Drift,
    RelaxBoundary {
        substep: u32,
    },
}

impl Turn {
    fn all(substeps: u32, has_partner: bool) -> impl Iterator<Item = Self> {
        let substep = |substep| {
            let push = [Self::WarmStartPartner, Self::Push, Self::PushBoundary, Self::Partner];
            push.into_iter().chain([Self::Drift, Self::RelaxBoundary { substep }, Self::CarryOn { substep }])
        };
        let turns = [Self::Clear, Self::BeginBoundary, Self::Begin].into_iter().chain((0..substeps).flat_map(substep));
        turns.filter(move |turn| has_partner || !matches!(turn, Self::WarmStartPartner | Self::Push | Self::Partner))
    }

    fn take(self, part: &mut Part<'_>, work: &mut Work, boundary_has_joints: bool, has_partner: bool) {
        let has_started_substep = match self {
            Self::Clear => return part.clear(),
            Self::BeginBoundary => return part.begin(work),
            Self::Push | Self::PushBoundary => return part.push(work),
            Self::Drift => return part.drift(boundary_has_joints),
            Self::RelaxBoundary { substep } => return part.relax(work, substep),
            Self::WarmStartPartner | Self::Partner => return,
            Self::Begin => {
                part.begin(work);
                true
            }
            Self::CarryOn { substep } => part.carry_on(work, substep),
        };
        if has_started_substep && !has_partner {
            part.push(work);
        }
    }
}

struct Wave<'a, 'b, 'c> {
    step: Step<'a>,
    groups: &'a mut [Group],
    strips: &'a mut [Strip],
    all: &'a mut Bodies<'b>,
    turns: &'a mut Turns,
    partner: Busy<'c>,
    is_shared: bool,
    boundary_has_joints: bool,
}

pub(super) fn run(
    step: Step<'_>,
    layout: &mut Layout,
    all: &mut Bodies<'_>,
    turns: &mut Turns,
    is_shared: bool,
    partner: Busy<'_>,
) {
    let Layout { groups, strips, .. } = layout;
    let (count, boundary_has_joints) = (strips.len(), strips.iter().any(|strip| !strip.boundary.joints.is_empty()));
    // The boundary's unused lanes point at the very first body, whose group may be empty.
    (all.velocity[0], all.displacement[0]) = ([0.0; 4], [0.0; 4]);
    if boundary_has_joints {
        all.pose[0] = [0.0, 0.0, 1.0, 0.0];
    }
    lengthen(&mut turns.of_boundaries, count);
    lengthen(&mut turns.of_groups, groups.len());
    turns.done.clear();
    turns.done.extend(Turn::all(step.tuning.substeps, partner.is_some()).map(|_| 0));
    // A partner's turn waits on every strip.
    let first_front = if is_shared || partner.is_some() { count } else { 1 };
    let mut wave = Wave { step, groups, strips, all, turns, partner, is_shared, boundary_has_joints };
    (first_front..=count).for_each(|front| wave.advance(front));
}

impl Wave<'_, '_, '_> {
    /// Gives the strips before `front` every turn that waits on no later strip.
    fn advance(&mut self, front: usize) {
        let mut ready = front;
        for (index, turn) in Turn::all(self.step.tuning.substeps, self.partner.is_some()).enumerate() {
            let first = self.turns.done[index];
            match turn {
                Turn::BeginBoundary | Turn::PushBoundary | Turn::RelaxBoundary { .. } => {
                    ready = (first..ready).find(|&strip| self.strips[strip].reach >= ready).unwrap_or(ready);
                    self.each_boundary(first..ready, turn);
                }
                Turn::WarmStartPartner | Turn::Partner => self.hand_to_partner(turn),
                _ => self.each_group(groups_of(first..ready, self.groups.len()), turn),
            }
            self.turns.done[index] = ready;
        }
    }

    fn hand_to_partner(&mut self, turn: Turn) {
        let Some((partner, motions)) = &mut self.partner else { return };
        let Bodies { velocity, displacement, .. } = &mut *self.all;
        for (&body, &id) in partner.bodies().iter().zip(&self.turns.shared) {
            motions[body as usize] = motion_of(&velocity[id], &displacement[id]);
        }
        if turn == Turn::Partner {
            partner.take_turn(motions)
        } else {
            partner.warm_start(motions)
        }
        for (&body, &id) in partner.bodies().iter().zip(&self.turns.shared) {
            let motion = &motions[body as usize];
            velocity[id] = [motion.velocity.x, motion.velocity.y, motion.angular_velocity, 0.0];
            displacement[id] = [motion.shift.x, motion.shift.y, motion.turn, 0.0];
        }
    }

    fn each_boundary(&mut self, range: Range<usize>, turn: Turn) {
        let boundaries = self.strips[range.clone()].iter_mut().zip(&mut self.turns.of_boundaries[range]);
        for (strip, work) in boundaries.filter(|(strip, _)| strip.boundary.count > 0) {
            turn.take(
                &mut Part::of_boundary(self.step, &mut strip.boundary, self.all),
                work,
                self.boundary_has_joints,
                self.partner.is_some(),
            );
        }
    }

    fn each_group(&mut self, range: Range<usize>, turn: Turn) {
        let Self { step, boundary_has_joints, .. } = *self;
        let has_partner = self.partner.is_some();
        let Turns { of_groups, spare, .. } = &mut *self.turns;
        if turn == Turn::Begin {
            for group in range.clone().filter(|&group| self.groups[group].is_tied()) {
                of_groups[group] = spare.pop().unwrap_or_default();
            }
        }
        let parts = self.all.split(self.groups, range.clone()).zip(&mut of_groups[range.clone()]);
        let tied = parts.filter(|((group, _), _)| group.is_tied());
        let run = |((group, bodies), work)| {
            turn.take(&mut Part::of_group(step, group, bodies), work, boundary_has_joints, has_partner)
        };
        // Going to and fro, a lone thread starts on the groups that it has just left in the cache.
        match turn {
            Turn::CarryOn { substep } if !self.is_shared && substep.is_multiple_of(2) => tied.rev().for_each(run),
            _ => step.problem.executor.for_each_if(self.is_shared, tied, run),
        }
        if turn == (Turn::CarryOn { substep: step.tuning.substeps - 1 }) {
            let finished = range.rev().filter(|&group| self.groups[group].is_tied());
            spare.extend(finished.map(|group| std::mem::take(&mut of_groups[group])));
        }
    }
}
