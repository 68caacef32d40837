//! The moments that one can go back to.

use std::collections::VecDeque;

use crate::Stage;

/// In seconds: how far back the timeline reaches.
const SPAN: f64 = 15.0;

/// The bodies and contacts of all moments together, which bounds the memory that they take.
const BUDGET: usize = 300_000;

/// However large the world, there is a moment for each second; however small, at most one for each 1/60 s.
const MOMENTS: (usize, usize) = (15, 900);

/// Copies of the stages, oldest first. A large world is copied less often.
#[derive(Debug, Default)]
pub(super) struct Timeline {
    moments: VecDeque<Vec<Stage>>,
}

fn time_of(stages: &[Stage]) -> f64 {
    stages[0].world().time()
}

impl Timeline {
    /// Keeps a copy if one is due, and forgets what lay ahead: the world has taken another course.
    pub(super) fn record(&mut self, stages: &[Stage]) {
        let now = time_of(stages);
        self.forget_from(now);
        let weight: usize = stages.iter().map(Stage::weight).sum();
        let gap = SPAN / (BUDGET / weight.max(1)).clamp(MOMENTS.0, MOMENTS.1) as f64;
        // Steps are rounded, so one that is a hair early must count.
        if self.moments.back().is_none_or(|last| now - time_of(last) >= 0.99 * gap) {
            self.moments.push_back(stages.to_vec());
        }
        while self.moments.front().is_some_and(|first| time_of(first) < now - SPAN) {
            self.moments.pop_front();
        }
    }

    /// Keeps a copy in any case, so that a look at the past can end where it began.
    pub(super) fn keep(&mut self, stages: &[Stage]) {
        self.forget_from(time_of(stages));
        self.moments.push_back(stages.to_vec());
    }

    fn forget_from(&mut self, time: f64) {
        self.moments.truncate(self.moments.partition_point(|moment| time_of(moment) < time));
    }

    pub(super) fn times(&self) -> impl DoubleEndedIterator<Item = f64> {
        self.moments.iter().map(|moment| time_of(moment))
    }

    pub(super) fn nearest(&self, time: f64) -> Option<&[Stage]> {
        let distance = |moment: &[Stage]| (time_of(moment) - time).abs();
        self.moments.iter().map(Vec::as_slice).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
