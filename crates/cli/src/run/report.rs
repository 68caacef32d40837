//! The output for people: a progress bar, then a few lines on the world and on where the time went.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use indicatif::ProgressBar;
use jostle2d::Timings;
use jostle2d_scene::Player;

use super::{StepTimes, View, describe, hash_text, milliseconds};
use crate::progress;

/// With more bodies that can move than this, a list of them would push the rest of the report off the screen.
const MOST_BODIES_LISTED: usize = 8;

pub(super) struct Report<'a> {
    file: &'a Path,
    progress: ProgressBar,
    stages: Vec<(&'static str, Duration)>,
    /// Counts by type, if they were asked for.
    events: Option<BTreeMap<&'static str, u64>>,
}

impl<'a> Report<'a> {
    pub(super) fn new(file: &'a Path, steps: u64, counts_events: bool) -> Self {
        Self {
            file,
            progress: progress::bar(steps),
            stages: Timings::default().stages().collect(),
            events: counts_events.then(BTreeMap::new),
        }
    }

    fn write_world(&self, player: &Player, out: &mut impl Write) -> io::Result<()> {
        let world = player.world();
        let (stats, executor) = (world.stats(), world.executor());
        writeln!(out, "{}: {} steps, {:.2} s simulated", self.file.display(), world.steps(), world.time())?;
        writeln!(
            out,
            "  engine  solver {}, SIMD {}, threads {}",
            world.solver_name(),
            executor.simd(),
            executor.threads()
        )?;
        write!(out, "  world   bodies {} (awake {}), shapes {}, ", stats.bodies, stats.awake_bodies, stats.shapes)?;
        writeln!(out, "constraints {}, contacts {}", stats.constraints, stats.contacts)?;
        let systems = || world.particle_systems().map(|(_, system)| system);
        if systems().next().is_some() {
            let (points, links) =
                systems().fold((0, 0), |sum, system| (sum.0 + system.point_count(), sum.1 + system.link_count()));
            writeln!(out, "          particle systems {}, points {points}, links {links}", systems().count())?;
        }
        if let Some(events) = &self.events {
            let counts: Vec<_> = events.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
            writeln!(out, "  events  {}", if counts.is_empty() { "none".to_owned() } else { counts.join(", ") })?;
        }
        writeln!(out, "  hash    {}", hash_text(player))
    }

    fn write_times(&self, times: StepTimes, out: &mut impl Write) -> io::Result<()> {
        let in_stages: Duration = self.stages.iter().map(|&(_, time)| time).sum();
        let rest = [("actions, other", times.total.saturating_sub(in_stages)), ("whole step", times.total)];
        writeln!(out, "\n  {:<16}{:>10}{:>8}", "stage", "ms a step", "share")?;
        for &(name, time) in self.stages.iter().chain(&rest) {
            let (mean, percent) = (milliseconds(time) / times.steps as f64, 100.0 * time.div_duration_f64(times.total));
            writeln!(out, "  {name:<16}{mean:>10.4}{percent:>7.0}%")?;
        }
        writeln!(out, "  {:<16}{:>10.4}", "slowest step", milliseconds(times.slowest))
    }
}

fn write_bodies(player: &Player, out: &mut impl Write) -> io::Result<()> {
    let movable = || player.bodies().filter(|(_, body)| body.body_type() != jostle2d::BodyType::Static);
    if !(1..=MOST_BODIES_LISTED).contains(&movable().count()) {
        return Ok(());
    }
    writeln!(out, "\n  {:<16}{:>10}{:>10}{:>10}{:>10}", "body", "x", "y", "angle", "speed")?;
    for (name, body) in movable() {
        let (name, position) = (name.escape_debug().to_string(), body.position());
        let speed = if body.is_asleep() { "asleep".to_owned() } else { format!("{:.3}", body.velocity().norm()) };
        writeln!(out, "  {name:<16} {:>9.3} {:>9.3} {:>9.3} {speed:>9}", position.x, position.y, body.angle())?;
    }
    Ok(())
}

impl View for Report<'_> {
    fn observe(&mut self, player: &Player, _: &mut impl Write) -> io::Result<()> {
        for ((_, total), (_, time)) in self.stages.iter_mut().zip(player.world().timings().stages()) {
            *total += time;
        }
        if let Some(counts) = &mut self.events {
            for (kind, ..) in player.world().events().iter().filter_map(|event| describe(event, player)) {
                *counts.entry(kind).or_default() += 1;
            }
        }
        self.progress.inc(1);
        Ok(())
    }

    fn finish(self, player: &Player, times: StepTimes, out: &mut impl Write) -> io::Result<()> {
        self.progress.finish_and_clear();
        self.write_world(player, out)?;
        write_bodies(player, out)?;
        if times.total.is_zero() { Ok(()) } else { self.write_times(times, out) }
    }
}
