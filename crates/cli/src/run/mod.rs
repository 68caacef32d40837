//! `jostle run`: steps a scene under a stopwatch, and shows it as JSON or as a report.

mod json;
mod report;

use std::io::{self, BufWriter, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use jostle2d::{Event, EventKinds};
use jostle2d_scene::Player;

use self::json::JsonLines;
use self::report::Report;
use crate::engine::Engine;
use crate::failure::{Failure, tell};
use crate::scene_file;

#[derive(Debug, Args)]
pub(crate) struct Options {
    /// The scene file, in JSON
    scene: PathBuf,

    /// Print frames and a summary as JSON Lines, in place of the report
    #[arg(long)]
    json: bool,

    /// How many steps to run [default: as the scene says]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    steps: Option<u64>,

    /// Print a frame after each K steps, as well as after the last
    #[arg(long, value_name = "K", requires = "json", allow_negative_numbers = true)]
    every: Option<NonZeroU64>,

    /// List events in the frames, or count them in the report
    #[arg(long)]
    events: bool,

    #[command(flatten)]
    engine: Engine,
}

/// Wall-clock time spent in steps and their actions.
#[derive(Clone, Copy, Debug, Default)]
struct StepTimes {
    total: Duration,
    slowest: Duration,
}

/// A way to show a run.
trait View {
    /// Follows each step.
    fn observe(&mut self, player: &Player, out: &mut impl Write) -> io::Result<()>;

    /// Follows the run, even one of no steps.
    fn finish(self, player: &Player, times: StepTimes, out: &mut impl Write) -> io::Result<()>;
}

pub(crate) fn run(options: &Options) -> Result<(), Failure> {
    let shown = EventKinds::CONTACTS | EventKinds::SLEEP | EventKinds::BREAKS | EventKinds::SENSORS;
    let events = if options.events { shown } else { EventKinds::empty() };
    let executor = options.engine.executor()?;
    let scene = scene_file::read(&options.scene)?;
    let builder = options.engine.builder(&scene);
    let player = builder
        .and_then(|builder| Player::new(&scene, builder.executor(executor).events(events)))
        .map_err(|error| Failure::in_file(&options.scene, error))?;
    let steps = options.steps.unwrap_or(scene.steps());
    if options.json {
        play(options, player, steps, JsonLines::new(scene.dt(), options.every))
    } else {
        play(options, player, steps, Report::new(&options.scene, steps, options.events))
    }
}

fn play(options: &Options, mut player: Player, steps: u64, mut view: impl View) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut times = StepTimes::default();
    for _ in 0..steps {
        let start = Instant::now();
        let outcome = player.step();
        let time = start.elapsed();
        outcome.map_err(|error| Failure::Stopped(format!("{}: {error}", options.scene.display())))?;
        times = StepTimes { total: times.total + time, slowest: times.slowest.max(time) };
        warn_of_lost_bodies(&player);
        view.observe(&player, &mut out)?;
    }
    view.finish(&player, times, &mut out)?;
    Ok(out.flush()?)
}

fn warn_of_lost_bodies(player: &Player) {
    for event in player.world().events() {
        if let Event::SetAside(lost) = event {
            let (step, name) = (lost.step, player.body_name(lost.user_data).unwrap_or_default());
            tell(format_args!(
                "warning: step {step}: the motion of {name:?} overflowed, so it was stopped and disabled"
            ));
        }
    }
}

/// An event's type as the output spells it, and the names of what it happened to.
fn describe<'a>(event: &Event, player: &'a Player) -> Option<(&'static str, &'a str, Option<&'a str>)> {
    let body = |user_data| player.body_name(user_data);
    Some(match event {
        Event::BeginContact(contact) => ("begin_contact", body(contact.body_data[0])?, body(contact.body_data[1])),
        Event::EndContact(contact) => ("end_contact", body(contact.body_data[0])?, body(contact.body_data[1])),
        Event::BeginSensor(overlap) => ("begin_sensor", body(overlap.body_data[0])?, body(overlap.body_data[1])),
        Event::EndSensor(overlap) => ("end_sensor", body(overlap.body_data[0])?, body(overlap.body_data[1])),
        Event::Sleep(event) => ("sleep", body(event.user_data)?, None),
        Event::Wake(event) => ("wake", body(event.user_data)?, None),
        Event::ConstraintBroken(event) => ("constraint_broken", player.constraint_name(event.user_data)?, None),
        _ => return None,
    })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

fn hash_text(player: &Player) -> String {
    format!("{:016x}", player.world().state_hash())
}
