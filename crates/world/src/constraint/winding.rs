//! Gives a speed to the targets and limits that edits keep moving, as when a game shortens a rope on every frame.
//!
//! A solver mends an error without leaving a velocity. That is right for one edit, which should not throw the load. But a
//! load that is hauled up bit by bit is moving, and must fly on when it is let go.

use jostle2d_base::{is_finite, persist};
use jostle2d_dynamics::{Equation, Goal, Joint};
use jostle2d_math::{Real, max, min};

use super::Constraints;

/// In seconds: a frame of a game that is running badly. Edits that are farther apart are single ones.
const LONGEST_PAUSE: Real = 0.1;

/// A goal's speed grows by no more than this factor from one edit to the next. What an edit adds beyond that is a jump.
const LARGEST_GROWTH: Real = 2.0;

/// Each pair is for a target, twice, or for the lower and the upper limit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Winding {
    /// By the edits since the last step.
    moved: [Real; 2],
    /// How fast the edits before those moved the goal, and how many steps ago they were.
    edit_rate: [Real; 2],
    steps: u32,
    /// How far the goal that the solver gets is behind, and how fast it catches up.
    lag: [Real; 2],
    speed: [Real; 2],
}

persist!(Winding { moved, edit_rate, steps, lag, speed });

impl Winding {
    /// Whether one that was read from a file can go on.
    pub(super) fn is_sound(&self) -> bool {
        let Self { steps, moved: _, edit_rate: _, lag: _, speed: _ } = self;
        *steps < u32::MAX / 2 && is_finite(self)
    }

    /// Takes up the edits, which are spread over as long a time as they came after the last.
    fn take_edits(&mut self, dt: Real) {
        let time = self.steps.max(1) as Real * dt;
        for side in 0..2 {
            let (rate, most) = (self.moved[side] / time, LARGEST_GROWTH * self.edit_rate[side]);
            self.lag[side] += time * rate.clamp(min(most, 0.0), max(most, 0.0));
            (self.edit_rate[side], self.speed[side]) = (rate, self.lag[side] / time);
        }
        (self.moved, self.steps) = ([0.0; 2], 0);
    }

    /// The lag and the speed for a step.
    fn step(&mut self, dt: Real) -> [[Real; 2]; 2] {
        if self.moved != [0.0; 2] {
            self.take_edits(dt);
        }
        self.steps += 1;
        let lag = self.lag;
        let travel = [0, 1].map(|side| (self.speed[side] * dt).clamp(min(lag[side], 0.0), max(lag[side], 0.0)));
        self.lag = [0, 1].map(|side| lag[side] - travel[side]);
        [lag, travel.map(|travel| travel / dt)]
    }
}

/// The numbers of a rigid equation's target or limits.
fn goals(equation: &Equation) -> Option<[Real; 2]> {
    match equation.goal {
        _ if !(equation.enabled && equation.softness.is_rigid()) || equation.measure.has_two_rows() => None,
        Goal::Hold(target) => Some([target; 2]),
        Goal::Range(lower, upper) => Some([lower, upper]),
        _ => None,
    }
}

impl Constraints {
    /// Before an edit replaces a joint.
    pub(super) fn note_moved_goals(&mut self, slot: u32, edited: &Joint, max_speed: Real) {
        let farthest = max_speed * LONGEST_PAUSE;
        for ((index, old), new) in (0..).zip(self.joints[slot as usize].equations()).zip(edited.equations()) {
            let is_same_kind = std::mem::discriminant(&old.goal) == std::mem::discriminant(&new.goal);
            match goals(old).zip(goals(new)).filter(|_| is_same_kind) {
                None => _ = self.windings.remove([slot, index]),
                Some((old, new)) if old == new => {}
                Some((old, new)) => {
                    let mut winding = self.windings.get([slot, index]).unwrap_or_default();
                    // An infinite limit does not move at all.
                    let moved = |side: usize| Some(new[side] - old[side]).filter(|moved| moved.abs() < farthest);
                    (0..2).for_each(|side| winding.moved[side] += moved(side).unwrap_or(0.0));
                    self.windings.insert([slot, index], winding);
                }
            }
        }
    }

    pub(crate) fn forget_windings(&mut self, slot: u32) {
        let windings = &mut self.windings;
        while let Some(key) = { windings.keys_from([slot, 0]).next() }.filter(|key| key[0] == slot) {
            windings.remove(key);
        }
    }

    /// Tells the solver how each such goal moves in this step.
    pub(crate) fn wind_goals(&mut self, dt: Real) {
        self.windings.retain(|[slot, index], winding| {
            let [lag, speed] = winding.step(dt);
            let is_live = (winding.steps - 1) as Real * dt <= LONGEST_PAUSE;
            let [lag, speed] = if is_live { [lag, speed] } else { [[0.0; 2]; 2] };
            self.joints[slot as usize].move_goal(index as usize, lag, speed);
            self.active_list.touch(slot);
            is_live
        });
    }
}
