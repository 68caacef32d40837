//! How long the last steps took.

use std::collections::VecDeque;
use std::time::Duration;

use jostle2d::Timings;

/// The time of each stage of the latest steps, for a plot.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    steps: VecDeque<Vec<f32>>,
}

impl Profile {
    /// How many steps are kept: two seconds at the usual rate.
    pub const LENGTH: usize = 120;

    /// `whole` is what the step took with the demo's own code.
    pub(crate) fn record(&mut self, timings: Timings, whole: Duration) {
        if self.steps.len() == Self::LENGTH {
            self.steps.pop_front();
        }
        self.steps.push_back(stages(timings, whole).map(|(_, time)| 1e3 * time.as_secs_f32()).collect());
    }

    /// For each step, oldest first, the milliseconds of each stage.
    pub fn steps(&self) -> impl Iterator<Item = &[f32]> {
        self.steps.iter().map(Vec::as_slice)
    }

    /// The name of each stage, and its mean in milliseconds, which is zero before the first step.
    pub fn means(&self) -> impl Iterator<Item = (&'static str, f32)> {
        // An empty `sum` would be minus zero, and be shown with its sign.
        let total = |stage: usize| self.steps().fold(0.0, |total, step| total + step[stage]);
        let count = self.steps.len().max(1) as f32;
        stages(Timings::default(), Duration::ZERO)
            .enumerate()
            .map(move |(stage, (name, _))| (name, total(stage) / count))
    }
}

fn stages(timings: Timings, whole: Duration) -> impl Iterator<Item = (&'static str, Duration)> {
    timings.stages().chain([("demo", whole.saturating_sub(timings.total()))])
}
