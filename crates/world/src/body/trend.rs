//! Tells a slow body that is at rest from one that is about to move on.
//!
//! At the end of a swing, or the top of a run up a slope, a body is slow while its velocity changes steadily. No bound
//! on the acceleration tells that from a solver's jitter, since gravity may be as weak as the user likes. But jitter is
//! rough, and a true motion is smooth enough to be extrapolated. For velocity v, acceleration a and jerk j:
//!
//! | Motion | How it shows | Still to travel |
//! | --- | --- | --- |
//! | Jitter, or a quick vibration | a differs widely from one sample to the next | nothing |
//! | Damped to a stop | a fades as fast as v does: v j = a² | taken as nothing, like any slow coasting |
//! | Falling off a balance | v and a both grow | no end |
//! | A swing, or a steady push | a lasts for about τ = \|a / j\| | at most (\|v\| + \|a\| τ) τ |
//!
//! For a harmonic swing, \|v\| τ is exactly the way to the point of rest.

use jostle2d_base::persist;
use jostle2d_math::Real;

use crate::builder::Settings;

/// Three changes of velocity: two give the jerk, and a third shows that those did not agree by chance.
const SAMPLES: usize = 4;

/// One more than is kept, so that the jolt with which a body came to rest has left the samples when it may sleep.
const SAMPLES_IN_SLEEP_TIME: Real = SAMPLES as Real + 1.0;

/// The most by which a smooth motion's acceleration changes from one sample to the next, as a share of itself.
const SMOOTH: Real = 0.5;

/// The share of a damped body's speed that extrapolation may leave over. No swing passes unless its damping ratio is
/// above 0.89.
const LEFT_OVER: Real = 0.25;

/// In seconds. An acceleration that takes longer than this to give the sleep speed is taken for rounding.
const LONGEST_RUN_UP: Real = 3600.0;

/// How far from its rest a body may fall asleep, as a share of the way that it covers at the sleep speed in the sleep
/// time. By default that is 6 mm.
const NEAR_REST: Real = 0.25;

/// A body's latest velocities, since it became slow.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trend {
    /// Along x, along y, and of the outline about the centre; each with the oldest first.
    velocities: [[Real; SAMPLES]; 3],
    /// How many of them have been taken.
    count: u8,
}

persist!(Trend { velocities, count });

impl Trend {
    /// Of a body that has stood still for long.
    pub(crate) const AT_REST: Self = Self { velocities: [[0.0; SAMPLES]; 3], count: SAMPLES as u8 };

    /// The steps from one sample to the next.
    pub(crate) fn interval(settings: &Settings) -> u64 {
        ((settings.sleep_time / (SAMPLES_IN_SLEEP_TIME * settings.dt)).round() as u64).max(1)
    }

    /// Takes a sample of these velocities, of something that has been slow for so many seconds.
    pub(crate) fn sample(&mut self, now: [Real; 3], still_time: Real, settings: &Settings) {
        // With half a step for rounding: what has been slow for longer was so at the last sample too.
        if still_time < (Self::interval(settings) as Real + 0.5) * settings.dt {
            self.count = 0;
        }
        for (samples, now) in self.velocities.iter_mut().zip(now) {
            *samples = [samples[1], samples[2], samples[3], now];
        }
        self.count = self.count.saturating_add(1);
    }

    /// Whether the body is known to stay where it is. Each axis is judged alone, so that jitter along one hides no
    /// drift along another.
    pub(crate) fn stays_put(&self, settings: &Settings) -> bool {
        let interval = Self::interval(settings) as Real * settings.dt;
        let slight = settings.sleep_speed * interval / LONGEST_RUN_UP;
        let near = NEAR_REST * settings.sleep_speed * settings.sleep_time;
        usize::from(self.count) >= SAMPLES
            && self.velocities.iter().all(|&samples| way_to_go(samples, slight) * interval <= near)
    }
}

/// The last column of the table above, with the time between samples as the unit.
fn way_to_go([v0, v1, v2, v3]: [Real; SAMPLES], slight_acceleration: Real) -> Real {
    let [a0, a1, a2] = [v1 - v0, v2 - v1, v3 - v2];
    let [j0, j1] = [a1 - a0, a2 - a1];
    let is_smooth = j0.abs() <= SMOOTH * a1.abs() && j1.abs() <= SMOOTH * a2.abs();
    if !is_smooth || a2.abs() <= slight_acceleration {
        return 0.0;
    }
    // The differences are centred on the last sample but one.
    let (v, a_squared) = (v2, a1 * a2);
    if v * a2 < 0.0 && (v * j1 - a_squared).abs() <= LEFT_OVER * v * j1 {
        return 0.0;
    }
    if v * a2 > 0.0 && j0 * a2 > 0.0 && j1 * a2 > 0.0 {
        return Real::INFINITY;
    }
    let time = (a2 / j1).abs();
    (v.abs() + a2.abs() * time) * time
}
