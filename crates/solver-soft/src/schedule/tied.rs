//! The groups that the seam reaches take turns with it.
//!
//! Threads share each turn among them. A lone thread instead gives each band its next turn as soon as the bands around
//! it allow, so that the whole step passes through a long island as one wave, and each group is fetched from memory
//! once. Every body meets its constraints in the same order either way.

use std::ops::Range;

use jostle2d_math::internal::lengthen;

use super::{Part, Step, Work};
use crate::bodies::Bodies;
use crate::layout::{Band, Group, Layout, groups_of};

/// Memory that means nothing between steps.
#[derive(Debug, Default)]
pub(super) struct Turns {
    /// For each turn, how many bands have had it.
    done: Vec<usize>,
    of_seams: Vec<Work>,
    /// A group holds one only from its beginning to its last turn. The next to borrow it finds it in the cache.
    of_groups: Vec<Work>,
    spare: Vec<Work>,
}

/// The seam begins first, pushes last and relaxes first, so that a group can go from beginning or relaxing to the next
/// push while its constraints are in the cache.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Clear,
    BeginSeam,
    Begin,
    PushSeam,
    Drift,
    RelaxSeam,
    CarryOn { substep: u32 },
}

impl Turn {
    const OPENING: [Self; 3] = [Self::Clear, Self::BeginSeam, Self::Begin];

    fn all(substeps: u32) -> impl Iterator<Item = Self> {
        let substep = |substep| [Self::PushSeam, Self::Drift, Self::RelaxSeam, Self::CarryOn { substep }];
        Self::OPENING.into_iter().chain((0..substeps).flat_map(substep))
    }

    fn is_of_seam(self) -> bool {
        matches!(self, Self::BeginSeam | Self::PushSeam | Self::RelaxSeam)
    }

    fn take(self, part: &mut Part<'_>, work: &mut Work, seam_has_joints: bool) {
        match self {
            Self::Clear => part.clear(),
            Self::BeginSeam => part.begin(work),
            Self::Begin => {
                part.begin(work);
                part.push(work);
            }
            Self::PushSeam => part.push(work),
            Self::Drift => part.drift(seam_has_joints),
            Self::RelaxSeam => part.relax(work),
            Self::CarryOn { substep } => part.carry_on(work, substep),
        }
    }
}

struct Wave<'a, 'b> {
    step: Step<'a>,
    groups: &'a mut [Group],
    bands: &'a mut [Band],
    all: &'a mut Bodies<'b>,
    turns: &'a mut Turns,
    is_shared: bool,
    seam_has_joints: bool,
}

pub(super) fn run(step: Step<'_>, layout: &mut Layout, all: &mut Bodies<'_>, turns: &mut Turns, is_shared: bool) {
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
    turns.done.extend(Turn::all(step.tuning.substeps).map(|_| 0));
    let mut wave = Wave { step, groups, bands, all, turns, is_shared, seam_has_joints };
    (if is_shared { count } else { 1 }..=count).for_each(|front| wave.advance(front));
}

impl Wave<'_, '_> {
    /// Gives the bands before `front` every turn that waits on no later band.
    fn advance(&mut self, front: usize) {
        let mut ready = front;
        for (index, turn) in Turn::all(self.step.tuning.substeps).enumerate() {
            let first = self.turns.done[index];
            if turn.is_of_seam() {
                ready = (first..ready).find(|&band| self.bands[band].reach >= ready).unwrap_or(ready);
                self.each_seam(first..ready, turn);
            } else {
                self.each_group(groups_of(first..ready, self.groups.len()), turn);
            }
            self.turns.done[index] = ready;
        }
    }

    fn each_seam(&mut self, range: Range<usize>, turn: Turn) {
        let seams = self.bands[range.clone()].iter_mut().zip(&mut self.turns.of_seams[range]);
        for (band, work) in seams.filter(|(band, _)| band.seam.count > 0) {
            turn.take(&mut Part::of_seam(self.step, &mut band.seam, self.all), work, self.seam_has_joints);
        }
    }

    fn each_group(&mut self, range: Range<usize>, turn: Turn) {
        let Self { step, seam_has_joints, .. } = *self;
        let Turns { of_groups, spare, .. } = &mut *self.turns;
        if turn == Turn::Begin {
            for group in range.clone().filter(|&group| self.groups[group].ties > 0) {
                of_groups[group] = spare.pop().unwrap_or_default();
            }
        }
        let parts = self.all.split(self.groups, range.clone()).zip(&mut of_groups[range.clone()]);
        let tied = parts.filter(|((group, _), _)| group.ties > 0);
        let run = |((group, bodies), work)| turn.take(&mut Part::of_group(step, group, bodies), work, seam_has_joints);
        // Going to and fro, a lone thread starts on the groups that it has just left in the cache.
        match turn {
            Turn::CarryOn { substep } if !self.is_shared && substep.is_multiple_of(2) => tied.rev().for_each(run),
            _ => step.problem.executor.for_each_if(self.is_shared, tied, run),
        }
        if turn == (Turn::CarryOn { substep: step.tuning.substeps - 1 }) {
            let finished = range.rev().filter(|&group| self.groups[group].ties > 0);
            spare.extend(finished.map(|group| std::mem::take(&mut of_groups[group])));
        }
    }
}
