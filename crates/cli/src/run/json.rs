//! The output of `--json`: a line for each frame, and one for the summary.

use std::io::{self, Write};
use std::num::NonZeroU64;

use jostle2d::{Event, Real};
use jostle2d_scene::Player;
use serde::Serialize;

use super::{StepTimes, View, describe, hash_text, milliseconds};

#[derive(Serialize)]
struct Frame<'a> {
    step: u64,
    time: f64,
    bodies: Vec<BodyState<'a>>,
    particles: Vec<SystemState<'a>>,
    events: Vec<NamedEvent<'a>>,
}

#[derive(Serialize)]
struct BodyState<'a> {
    name: &'a str,
    position: [Real; 2],
    angle: Real,
    velocity: [Real; 2],
    angular_velocity: Real,
    asleep: bool,
}

#[derive(Serialize)]
struct SystemState<'a> {
    name: &'a str,
    points: Vec<[Real; 2]>,
    asleep: bool,
}

#[derive(Serialize)]
struct NamedEvent<'a> {
    step: u64,
    #[serde(rename = "type")]
    kind: &'static str,
    a: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    b: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum LastLine {
    Summary { steps: u64, step_ms_total: f64, step_ms_max: f64, step_ms_max_after_first: f64, hash: String },
}

pub(super) struct JsonLines {
    dt: f64,
    every: Option<NonZeroU64>,
    lists_events: bool,
    /// Those since the last frame.
    events: Vec<Event>,
    last_frame: Option<u64>,
}

impl JsonLines {
    pub(super) fn new(dt: f64, every: Option<NonZeroU64>, lists_events: bool) -> Self {
        Self { dt, every, lists_events, events: Vec::new(), last_frame: None }
    }

    fn write_frame(&mut self, player: &Player, out: &mut impl Write) -> io::Result<()> {
        let step = player.world().steps();
        let bodies = player.bodies().map(|(name, body)| BodyState {
            name,
            position: body.position().into(),
            angle: body.angle(),
            velocity: body.velocity().into(),
            angular_velocity: body.angular_velocity(),
            asleep: body.is_asleep(),
        });
        let systems = player.particle_systems().map(|(name, system)| SystemState {
            name,
            points: system.points().map(|(_, point)| point.position.into()).collect(),
            asleep: system.is_asleep(),
        });
        let events = self.events.drain(..).filter_map(|event| {
            describe(&event, player).map(|(kind, a, b)| NamedEvent { step: event.step(), kind, a, b })
        });
        let (time, bodies, events) = (step as f64 * self.dt, bodies.collect(), events.collect());
        self.last_frame = Some(step);
        write_line(&Frame { step, time, bodies, particles: systems.collect(), events }, out)
    }
}

impl View for JsonLines {
    fn observe(&mut self, player: &Player, out: &mut impl Write) -> io::Result<()> {
        if self.lists_events {
            self.events.extend_from_slice(player.world().events());
        }
        let is_due = self.every.is_some_and(|every| player.world().steps() % every == 0);
        if is_due { self.write_frame(player, out) } else { Ok(()) }
    }

    fn finish(mut self, player: &Player, times: StepTimes, out: &mut impl Write) -> io::Result<()> {
        let steps = player.world().steps();
        if self.last_frame != Some(steps) {
            self.write_frame(player, out)?;
        }
        let (step_ms_total, step_ms_max) = (milliseconds(times.total), milliseconds(times.slowest));
        let step_ms_max_after_first = milliseconds(times.slowest_after_first);
        write_line(
            &LastLine::Summary { steps, step_ms_total, step_ms_max, step_ms_max_after_first, hash: hash_text(player) },
            out,
        )
    }
}

/// Flushes, so that a program that follows the run gets each frame when it is made.
fn write_line(line: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    writeln!(out)?;
    out.flush()
}
