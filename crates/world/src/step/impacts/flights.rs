//! The bodies' paths through a step: those of the solver's motions, until an impact bends them.

use jostle2d_base::NONE;
use jostle2d_geometry::internal::Path;
use jostle2d_math::{Pose, Real, Rotation, Vector, length, max};

use crate::body::Bodies;

/// What is known of a body that has been in an impact.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flight {
    body: u32,
    /// It holds from the time of the last impact on.
    pub(super) path: Path,
    pub(super) since: Real,
    /// By how much the path's start is turned from the body.
    tilt: Real,
    /// How often the path has changed.
    pub(super) version: u32,
    /// What its impacts have added to its velocity and its spin.
    pub(super) kick: (Vector, Real),
    /// How far its impacts have taken it off the path that was last swept.
    pub(super) unswept: Real,
    /// The work that has gone into its impacts.
    pub(super) effort: u32,
}

#[derive(Debug, Default)]
pub(super) struct Flights {
    all: Vec<Flight>,
    /// By body slot: its place among them, or [`NONE`].
    places: Vec<u32>,
}

impl Flights {
    #[inline]
    pub(super) fn get(&self, body: u32) -> Option<&Flight> {
        self.all.get(*self.places.get(body as usize)? as usize)
    }

    pub(super) fn entry(&mut self, bodies: &Bodies, body: u32, dt: Real) -> &mut Flight {
        if self.get(body).is_none() {
            self.places.resize(self.places.len().max(bodies.states.len()), NONE);
            self.places[body as usize] = self.all.len() as u32;
            let path = solved_path(bodies, body, dt);
            self.all.push(Flight { body, path, since: -1.0, ..Flight::default() });
        }
        &mut self.all[self.places[body as usize] as usize]
    }

    #[inline]
    pub(super) fn path(&self, bodies: &Bodies, body: u32, dt: Real) -> Path {
        self.get(body).map_or_else(|| solved_path(bodies, body, dt), |flight| flight.path)
    }

    /// How far a body has turned by this time.
    pub(super) fn turn(&self, bodies: &Bodies, body: u32, time: Real) -> Real {
        let unbent = || bodies.motions[body as usize].turn * time;
        self.get(body).map_or_else(unbent, |flight| flight.tilt + flight.path.turn * time)
    }

    /// Makes the motions end where the paths do, and forgets the paths.
    pub(super) fn land(&mut self, bodies: &mut Bodies) {
        for Flight { body, path, tilt, version, .. } in self.all.drain(..) {
            self.places[body as usize] = NONE;
            if version > 0 {
                let motion = &mut bodies.motions[body as usize];
                (motion.shift, motion.turn) = (path.start.position + path.shift, tilt + path.turn);
            }
        }
    }
}

impl Flight {
    /// From this time on, the body moves by `velocity` and `turn` in a step, and accelerates by `bend`.
    pub(super) fn steer(&mut self, time: Real, velocity: Vector, turn: Real, bend: Vector) {
        let before = self.path;
        self.path = Path { shift: velocity - bend * (time - 0.5), turn, bend, ..before };
        let place = |path: &Path| Path { turn: 0.0, ..*path }.at(time).position;
        self.displace(time, place(&before) - place(&self.path), (before.turn - turn) * time);
    }

    /// Moves the path from this time on.
    pub(super) fn displace(&mut self, time: Real, shift: Vector, turn: Real) {
        self.path.start.position += shift;
        if turn != 0.0 {
            self.path.start.rotation = Rotation::new(turn) * self.path.start.rotation;
        }
        (self.tilt, self.since, self.version) = (self.tilt + turn, time, self.version + 1);
    }
}

/// A body's change of velocity is spread over the step as far as its own acceleration explains it. Any more was a
/// blow, at a time that is not known.
#[inline]
fn solved_path(bodies: &Bodies, body: u32, dt: Real) -> Path {
    let (state, motion) = (&bodies.states[body as usize], &bodies.motions[body as usize]);
    let start = Pose { position: Vector::zeros(), rotation: state.rotation() };
    if !bodies.awake.contains(body) {
        return Path { start, ..Path::default() };
    }
    let (change, free) = (motion.velocity - state.velocity, length(state.acceleration) * dt);
    let bend = if free > 0.0 { change * (dt * free / max(length(change), free)) } else { Vector::zeros() };
    Path { start, shift: motion.shift, turn: motion.turn, bend }
}
