//! `jostle run`: steps a scene under a stopwatch, and shows it as a report, as JSON or as CSV.

mod csv;
mod json;
mod report;
mod rollback;

use std::io::{self, BufWriter, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use jostle2d::{ContactEvent, Event, EventKinds, ParticleEvent};
use jostle2d_scene::Player;

use self::csv::Table;
use self::json::JsonLines;
use self::report::Report;
use self::rollback::Rewinder;
use crate::engine::Engine;
use crate::failure::{Failure, tell};
use crate::output_file::OutputFile;
use crate::scene_file;

#[derive(Debug, Args)]
pub(crate) struct Options {
    /// A scene file in JSON, or the name of a bundled scene
    scene: PathBuf,

    /// Print frames and a summary as JSON Lines, in place of the report
    #[arg(long, group = "frames")]
    json: bool,

    /// Print the bodies and particles at every step as CSV, in place of the report
    #[arg(long, group = "frames", conflicts_with = "events")]
    csv: bool,

    /// How many steps to run [default: as the scene says]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    steps: Option<u64>,

    /// Print a frame after each K steps, as well as after the last
    #[arg(long, value_name = "K", requires = "frames", allow_negative_numbers = true)]
    every: Option<NonZeroU64>,

    /// List events in the frames, or count them in the report
    #[arg(long)]
    events: bool,

    /// After every step, rewind N steps and replay them, and fail on any difference
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(u16).range(1..=1000))]
    rollback: Option<u16>,

    /// Write the world to this file after the last step
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Go on from a world of this scene that --save wrote; --steps then counts from there
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,

    #[command(flatten)]
    engine: Engine,
}

/// Wall-clock time spent in steps and their actions.
#[derive(Clone, Copy, Debug, Default)]
struct StepTimes {
    total: Duration,
    slowest: Duration,
    /// The first step also finds all contacts, and is far slower than the rest.
    slowest_after_first: Duration,
    steps: u64,
}

impl StepTimes {
    fn add(&mut self, time: Duration) {
        if self.steps > 0 {
            self.slowest_after_first = self.slowest_after_first.max(time);
        }
        (self.total, self.slowest, self.steps) = (self.total + time, self.slowest.max(time), self.steps + 1);
    }
}

/// A way to show a run.
trait View {
    /// Comes before the first step.
    fn start(&mut self, _: &Player, _: &mut impl Write) -> io::Result<()> {
        Ok(())
    }

    /// Follows each step.
    fn observe(&mut self, player: &Player, out: &mut impl Write) -> io::Result<()>;

    /// Follows the run, even one of no steps.
    fn finish(self, player: &Player, times: StepTimes, out: &mut impl Write) -> io::Result<()>;
}

pub(crate) fn run(options: &Options) -> Result<(), Failure> {
    let shown = EventKinds::CONTACTS | EventKinds::SLEEP | EventKinds::BREAKS | EventKinds::SENSORS;
    // A saved world must know what is touching, in case the run that resumes it asks for events.
    let events = if options.events || options.save.is_some() || options.rollback.is_some() {
        shown
    } else {
        EventKinds::empty()
    };
    let (scene, player) = scene_file::start(&options.scene, &options.engine, events)?;
    let mut player = match &options.resume {
        Some(path) => resume(player, path, options.engine.solver_name())?,
        None => player,
    };
    let file = options.save.as_deref().map(OutputFile::new).transpose()?;
    let steps = options.steps.unwrap_or(scene.steps().saturating_sub(player.world().steps()));
    let outcome = if options.json {
        play(options, &mut player, steps, JsonLines::new(scene.dt(), options.every, options.events))
    } else if options.csv {
        play(options, &mut player, steps, Table::new(scene.dt(), options.every))
    } else {
        play(options, &mut player, steps, Report::new(&options.scene, steps, options.events))
    };
    match (outcome, file) {
        (Ok(()), Some(file)) => file.finish(&player.world().to_bytes()),
        (Err(Failure::Output(error)), Some(_)) => {
            Err(Failure::Stopped(format!("nothing was saved, since the output failed: {error}")))
        }
        (outcome, _) => outcome,
    }
}

fn resume(player: Player, path: &Path, solver: Option<&str>) -> Result<Player, Failure> {
    let mut world = scene_file::read_saved(path)?;
    if let Some(wanted) = solver.filter(|&wanted| wanted != world.solver_name()) {
        return Err(Failure::in_file(
            path,
            format_args!("it was saved on the solver {}, not on {wanted}", world.solver_name()),
        ));
    }
    world.set_executor(player.world().executor().clone());
    player.resume(world).map_err(|error| Failure::in_file(path, error))
}

fn play(options: &Options, player: &mut Player, steps: u64, mut view: impl View) -> Result<(), Failure> {
    let stopped = |cause: String| Failure::Stopped(format!("{}: {cause}", options.scene.display()));
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut times, mut rewinder) =
        (StepTimes::default(), options.rollback.map(|depth| Rewinder::new(depth.into(), player)));
    view.start(player, &mut out)?;
    for _ in 0..steps {
        let start = Instant::now();
        let outcome = player.step();
        times.add(start.elapsed());
        outcome.map_err(|error| stopped(error.to_string()))?;
        rewinder.as_mut().map_or(Ok(()), |rewinder| rewinder.check(player)).map_err(stopped)?;
        warn_of_lost_bodies(player);
        view.observe(player, &mut out)?;
    }
    view.finish(player, times, &mut out)?;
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
    let particles =
        |kind, event: &ParticleEvent| Some((kind, player.particles_name(event.user_data)?, body(event.body_data)));
    let shapes = |kind, event: &ContactEvent| Some((kind, body(event.body_data[0])?, body(event.body_data[1])));
    Some(match event {
        Event::BeginContact(contact) => shapes("begin_contact", contact)?,
        Event::EndContact(contact) => shapes("end_contact", contact)?,
        Event::BeginSensor(overlap) => shapes("begin_sensor", overlap)?,
        Event::EndSensor(overlap) => shapes("end_sensor", overlap)?,
        Event::ContactBroken(blow) => shapes("contact_broken", &blow.contact)?,
        Event::ContactForce(load) => shapes("contact_force", &load.contact)?,
        Event::Sleep(event) => ("sleep", body(event.user_data)?, None),
        Event::Wake(event) => ("wake", body(event.user_data)?, None),
        Event::ConstraintBroken(event) => ("constraint_broken", player.constraint_name(event.user_data)?, None),
        Event::BeginParticleContact(event) => particles("begin_particle_contact", event)?,
        Event::EndParticleContact(event) => particles("end_particle_contact", event)?,
        Event::BeginParticleSensor(event) => particles("begin_particle_sensor", event)?,
        Event::EndParticleSensor(event) => particles("end_particle_sensor", event)?,
        _ => return None,
    })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

fn hash_text(player: &Player) -> String {
    format!("{:016x}", player.world().state_hash())
}
