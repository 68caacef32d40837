//! How long the last steps took.

use std::collections::VecDeque;
use std::time::Duration;

use jostle2d::Timings;

/// The time of each stage of the latest steps, for a plot.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    names: Vec<&'static str>,
    steps: VecDeque<Vec<f32>>,
}

impl Profile {
    /// How many steps are kept: two seconds at the usual rate.
    pub const LENGTH: usize = 120;

    /// `whole` is what the step took with the demo's own code.
    pub(crate) fn record(&mut self, timings: Timings, whole: Duration) {
        let stages = timings.stages().chain([("demo", whole.saturating_sub(timings.total()))]);
        let times;
        (self.names, times) = stages.map(|(name, time)| (name, 1e3 * time.as_secs_f32())).unzip();
        if self.steps.len() == Self::LENGTH {
            self.steps.pop_front();
        }
        self.steps.push_back(times);
    }

    /// For each step, oldest first, the milliseconds of each stage.
    pub fn steps(&self) -> impl Iterator<Item = &[f32]> {
        self.steps.iter().map(Vec::as_slice)
    }

    /// The name of each stage, and its mean in milliseconds.
    pub fn means(&self) -> impl Iterator<Item = (&'static str, f32)> {
        let mean = |stage: usize| self.steps().map(|step| step[stage]).sum::<f32>() / self.steps.len() as f32;
        self.names.iter().enumerate().map(move |(stage, &name)| (name, mean(stage)))
    }
}
