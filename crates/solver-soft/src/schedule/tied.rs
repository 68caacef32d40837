//! The groups that the seam reaches take turns with it, and those with bodies of a partner take turns with that.
//!
//! Threads share each turn among them. A lone thread instead gives each band its next turn as soon as the bands around
//! it allow, so that the whole step passes through a long island as one wave, and each group is fetched from memory
//! once. Every body meets its constraints in the same order either way.

use std::ops::Range;

use jostle2d_dynamics::{Motion, Partner};
use jostle2d_math::internal::lengthen;

use super::{Part, Step, Work, motion_of};
use crate::bodies::Bodies;
use crate::layout::{Band, GROUP_SEATS, Group, Layout, groups_of};

/// Memory that means nothing between steps.
#[derive(Debug, Default)]
pub(super) struct Turns {
    /// For each turn, how many bands have had it.
    done: Vec<usize>,
    of_seams: Vec<Work>,
    /// A group holds one only from its beginning to its last turn. The next to borrow it finds it in the cache.
    of_groups: Vec<Work>,
    spare: Vec<Work>,
    /// The seat of each of the partner's bodies.
    shared: Vec<usize>,
}

impl Turns {
    /// Ties the groups that hold these bodies of a partner, for this step.
    pub(super) fn share(&mut self, bodies: &[u32], layout: &mut Layout) {
        self.shared.clear();
        self.shared.extend(bodies.iter().map(|&body| layout.seat_of(body)));
        layout.groups.iter_mut().for_each(|group| group.is_shared = false);
        self.shared.iter().for_each(|seat| layout.groups[seat / GROUP_SEATS].is_shared = true);
    }
}

/// A partner that has bodies, and the list in which it is shown them.
type Busy<'a> = Option<(&'a mut dyn Partner, &'a mut [Motion])>;

/// The seam begins first, pushes last and relaxes first, so that a group can go from beginning or relaxing to the next
/// push while its constraints are in the cache.
/// A partner comes after both, and has the last word before the bodies move.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Clear,
    BeginSeam,
    /// This, or the end of one sub-step and the warm start of the next. Without a partner they go on to push.
    Begin,
    CarryOn {
        substep: u32,
    },
    WarmStartPartner,
    Push,
    PushSeam,
    Partner,
    Drift,
    RelaxSeam {
        substep: u32,
    },
}

impl Turn {
    fn all(substeps: u32, has_partner: bool) -> impl Iterator<Item = Self> {
        let substep = |substep| {
            let push = [Self::WarmStartPartner, Self::Push, Self::PushSeam, Self::Partner];
            push.into_iter().chain([Self::Drift, Self::RelaxSeam { substep }, Self::CarryOn { substep }])
        };
        let turns = [Self::Clear, Self::BeginSeam, Self::Begin].into_iter().chain((0..substeps).flat_map(substep));
        turns.filter(move |turn| has_partner || !matches!(turn, Self::WarmStartPartner | Self::Push | Self::Partner))
    }

    fn take(self, part: &mut Part<'_>, work: &mut Work, seam_has_joints: bool, has_partner: bool) {
        let has_started_substep = match self {
            Self::Clear => return part.clear(),
            Self::BeginSeam => return part.begin(work),
            Self::Push | Self::PushSeam => return part.push(work),
            Self::Drift => return part.drift(seam_has_joints),
            Self::RelaxSeam { substep } => return part.relax(work, substep),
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
    bands: &'a mut [Band],
    all: &'a mut Bodies<'b>,
    turns: &'a mut Turns,
    partner: Busy<'c>,
    is_shared: bool,
    seam_has_joints: bool,
}

pub(super) fn run(
    step: Step<'_>,
    layout: &mut Layout,
    all: &mut Bodies<'_>,
    turns: &mut Turns,
    is_shared: bool,
    partner: Busy<'_>,
) {
    let Layout { groups, bands, .. } = layout;
    let (count, seam_has_joints) = (bands.len(), bands.iter().any(|band| !band.seam.joints.is_empty()));
    // The seam's unused lanes point at the very first seat, whose group may be empty.
    (all.velocity[0], all.displacement[0]) = ([0.0; 4], [0.0; 4]);
    if seam_has_joints {
        all.pose[0] = [0.0, 0.0, 1.0, 0.0];
    }
    lengthen(&mut turns.of_seams, count);
    lengthen(&mut turns.of_groups, groups.len());
    turns.done.clear();
    turns.done.extend(Turn::all(step.tuning.substeps, partner.is_some()).map(|_| 0));
    // A partner's turn waits on every band.
    let first_front = if is_shared || partner.is_some() { count } else { 1 };
    let mut wave = Wave { step, groups, bands, all, turns, partner, is_shared, seam_has_joints };
    (first_front..=count).for_each(|front| wave.advance(front));
}

impl Wave<'_, '_, '_> {
    /// Gives the bands before `front` every turn that waits on no later band.
    fn advance(&mut self, front: usize) {
        let mut ready = front;
        for (index, turn) in Turn::all(self.step.tuning.substeps, self.partner.is_some()).enumerate() {
            let first = self.turns.done[index];
            match turn {
                Turn::BeginSeam | Turn::PushSeam | Turn::RelaxSeam { .. } => {
                    ready = (first..ready).find(|&band| self.bands[band].reach >= ready).unwrap_or(ready);
                    self.each_seam(first..ready, turn);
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
        for (&body, &seat) in partner.bodies().iter().zip(&self.turns.shared) {
            motions[body as usize] = motion_of(&velocity[seat], &displacement[seat]);
        }
        if turn == Turn::Partner {
            partner.take_turn(motions)
        } else {
            partner.warm_start(motions)
        }
        for (&body, &seat) in partner.bodies().iter().zip(&self.turns.shared) {
            let motion = &motions[body as usize];
            velocity[seat] = [motion.velocity.x, motion.velocity.y, motion.angular_velocity, 0.0];
            displacement[seat] = [motion.shift.x, motion.shift.y, motion.turn, 0.0];
        }
    }

    fn each_seam(&mut self, range: Range<usize>, turn: Turn) {
        let seams = self.bands[range.clone()].iter_mut().zip(&mut self.turns.of_seams[range]);
        for (band, work) in seams.filter(|(band, _)| band.seam.count > 0) {
            turn.take(
                &mut Part::of_seam(self.step, &mut band.seam, self.all),
                work,
                self.seam_has_joints,
                self.partner.is_some(),
            );
        }
    }

    fn each_group(&mut self, range: Range<usize>, turn: Turn) {
        let Self { step, seam_has_joints, .. } = *self;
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
            turn.take(&mut Part::of_group(step, group, bodies), work, seam_has_joints, has_partner)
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
