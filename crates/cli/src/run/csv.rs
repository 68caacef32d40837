//! The output of `--csv`: a row for each body and each particle in each frame.

use std::io::{self, Write};
use std::num::NonZeroU64;

use jostle2d_scene::Player;

use super::{StepTimes, View};

const HEADER: &str = "step,time,name,point,x,y,angle,vx,vy,angular_velocity,asleep";

/// A spreadsheet runs a cell that starts with one of these, even in quotes.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(super) struct Table {
    dt: f64,
    every: NonZeroU64,
    last_frame: Option<u64>,
}

impl Table {
    pub(super) fn new(dt: f64, every: Option<NonZeroU64>) -> Self {
        Self { dt, every: every.unwrap_or(NonZeroU64::MIN), last_frame: None }
    }

    fn write_frame(&mut self, player: &Player, out: &mut impl Write) -> io::Result<()> {
        let step = player.world().steps();
        let time = step as f64 * self.dt;
        self.last_frame = Some(step);
        for (name, body) in player.bodies() {
            let (place, velocity, asleep) = (body.position(), body.velocity(), u8::from(body.is_asleep()));
            write!(out, "{step},{time},{},,{},{},{},", text_cell(name), place.x, place.y, body.angle())?;
            writeln!(out, "{},{},{},{asleep}", velocity.x, velocity.y, body.angular_velocity())?;
        }
        for (name, system) in player.particle_systems() {
            let (name, asleep) = (text_cell(name), u8::from(system.is_asleep()));
            for (index, (_, point)) in system.points().enumerate() {
                let (place, velocity) = (point.position, point.velocity);
                write!(out, "{step},{time},{name},{index},{},{},,", place.x, place.y)?;
                writeln!(out, "{},{},,{asleep}", velocity.x, velocity.y)?;
            }
        }
        Ok(())
    }
}

impl View for Table {
    fn start(&mut self, player: &Player, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{HEADER}")?;
        self.write_frame(player, out)
    }

    fn observe(&mut self, player: &Player, out: &mut impl Write) -> io::Result<()> {
        if player.world().steps() % self.every == 0 { self.write_frame(player, out) } else { Ok(()) }
    }

    fn finish(mut self, player: &Player, _: StepTimes, out: &mut impl Write) -> io::Result<()> {
        if self.last_frame == Some(player.world().steps()) { Ok(()) } else { self.write_frame(player, out) }
    }
}

/// An apostrophe is a spreadsheet's mark for text. A name that starts with one gets another, so that no two become alike.
fn text_cell(name: &str) -> String {
    let is_risky = |first: char| FORMULA_STARTS.contains(&first) || first.is_whitespace() || first.is_control();
    let mark = if name.starts_with(is_risky) || name.starts_with('\'') { "'" } else { "" };
    format!("\"{mark}{}\"", name.replace('"', "\"\""))
}
