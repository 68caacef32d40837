use std::time::Duration;
#[cfg(not(feature = "web-time"))]
use std::time::Instant;

use jostle2d_dynamics::SolverStats;
#[cfg(feature = "web-time")]
use web_time::Instant;

use crate::World;

/// How long each stage of the last step took. In a browser all are zero, unless the feature `web-time` is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timings {
    /// Finding new neighbours.
    pub broad_phase: Duration,
    /// Finding contacts, sweeping fast bodies and waking what they touch.
    pub narrow_phase: Duration,
    /// Systems of particles.
    pub particles: Duration,
    /// The solver.
    pub solve: Duration,
    /// Bounces and impact events.
    pub impacts: Duration,
    /// Moving the bodies and their boxes.
    pub motion: Duration,
    /// Contact events, breaking and sleep.
    pub upkeep: Duration,
}

impl Timings {
    /// The stages in the order in which they run, with their names.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        let Self { broad_phase, narrow_phase, particles, solve, impacts, motion, upkeep } = *self;
        let names = ["broad phase", "narrow phase", "particles", "solve", "impacts", "motion", "upkeep"];
        names.into_iter().zip([broad_phase, narrow_phase, particles, solve, impacts, motion, upkeep])
    }

    /// The whole step.
    pub fn total(&self) -> Duration {
        self.stages().map(|(_, time)| time).sum()
    }
}

/// How much there is in a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Bodies of any type.
    pub bodies: usize,
    /// Dynamic and kinematic bodies that are awake.
    pub awake_bodies: usize,
    /// Shapes.
    pub shapes: usize,
    /// Constraints and springs.
    pub constraints: usize,
    /// Pairs of convex pieces that are near each other.
    pub pairs: usize,
    /// Those of the pairs that touch, or nearly.
    pub contacts: usize,
    /// Those of the contacts that are awake.
    pub awake_contacts: usize,
    /// What the solver says of the last step.
    pub solver: SolverStats,
}

impl World {
    /// A solver that has not run in this world has no step to report on, whatever it did elsewhere.
    fn solver_stats(&self) -> SolverStats {
        let (figures, mut blank) = (self.solver.figures(), SolverStats::default());
        blank.substeps = figures.substeps;
        if self.is_solver_fresh { blank } else { figures }
    }

    /// How long each stage of the last step took.
    pub fn timings(&self) -> Timings {
        self.timings
    }

    /// How much there is in the world.
    pub fn stats(&self) -> Stats {
        Stats {
            bodies: self.body_count(),
            awake_bodies: self.bodies.awake.count(),
            shapes: self.shapes.count(),
            constraints: self.constraints.records.count() - self.constraints.span_count(),
            pairs: self.space.pair_count(),
            contacts: self.contacts.all.count(),
            awake_contacts: self.contacts.active_list.active().len(),
            solver: self.solver_stats(),
        }
    }
}

/// The standard library's clock panics in bare WebAssembly.
const HAS_CLOCK: bool = cfg!(any(feature = "web-time", not(all(target_family = "wasm", target_os = "unknown"))));

pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self(HAS_CLOCK.then(Instant::now))
    }

    /// The time since the last lap.
    pub(crate) fn lap(&mut self) -> Duration {
        let before = std::mem::replace(self, Self::start());
        self.0.zip(before.0).map_or(Duration::ZERO, |(now, before)| now - before)
    }
}
