//! What a character does to dynamic bodies. It never moves into one: it applies a force, and follows as that gives way.

use jostle2d_base::{BodyId, Result};
use jostle2d_math::{Real, Vector, max, min};
use jostle2d_world::World;

use super::{Character, Touch};
use crate::GroundFriction;
use crate::support::{find_body, is_dynamic, mobility};

/// The share of each step's shortfall in force that is kept for the next. It finds the friction of a row of crates
/// within some tenths of a second, and more would overshoot.
const LEARNING: Real = 0.25;

/// The share of the effort that is left after a step in which the body has kept ahead.
const RELAXING: Real = 0.8;

/// In steps. By then a tenth of the effort is left, and the push is over.
const LONGEST_PAUSE: u32 = 10;

/// How many times its own mass a body is loaded with at most. More would shoot a pebble out from under the character.
const HEAVIEST_LOAD: Real = 10.0;

/// A dynamic body that is in the way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pushed {
    pub(super) touch: Touch,
    pub(super) direction: Vector,
    /// How fast the character wants to go in that direction.
    pub(super) speed: Real,
}

/// The push that is going on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pushing {
    pub(super) body: BodyId,
    /// The force that it has been found to take.
    effort: Real,
    /// For how many steps the body has kept ahead.
    pause: u32,
}

impl Character {
    pub(super) fn push(&mut self, world: &mut World, pushed: Option<Pushed>) -> Result<()> {
        let Some(Pushed { touch, direction, speed }) = pushed else {
            let relaxed = |last: Pushing| Pushing { effort: last.effort * RELAXING, pause: last.pause + 1, ..last };
            self.gait.pushing = self.gait.pushing.map(relaxed).filter(|last| last.pause <= LONGEST_PAUSE);
            return Ok(());
        };
        let body = find_body(world, touch.body)?;
        // A loose crate is pushed through its middle, so that it slides rather than topples. A door must turn.
        let is_loose = body.constraints().all(|joint| joint.get::<GroundFriction>().is_some());
        let point = if is_loose { body.center_of_mass() } else { touch.point };
        let mass = 1.0 / mobility(body, point - body.center_of_mass(), direction);
        let per_speed = mass / world.dt();
        let shortfall = (speed - body.velocity_at(point).dot(&direction)) * per_speed;

        // What was learnt on a heavy crate would fling a light one.
        let mut effort = self.gait.pushing.filter(|last| last.body == touch.body).map_or(0.0, |last| last.effort);
        let force = min(max(effort + shortfall, 0.0), self.settings.push_force);
        if force < self.settings.push_force {
            effort = max(effort + LEARNING * shortfall, 0.0);
        }
        self.gait.pushing = Some(Pushing { body: touch.body, effort, pause: 0 });
        world.body_mut(touch.body)?.apply_force_at(direction * force, point)
    }

    pub(super) fn weigh_down(&mut self, world: &mut World) -> Result<()> {
        let ground = self.ground().filter(|ground| world.body(ground.body).is_some_and(is_dynamic));
        // In the solver, the character would hold down with endless force whatever rises under it. So it does not
        // collide with what it stands on, and follows that instead. Each change wakes the body, to sag or spring back.
        let bearer = ground.map(|ground| ground.body);
        if bearer != self.bearer {
            for (body, collide) in [(std::mem::replace(&mut self.bearer, bearer), true), (bearer, false)] {
                if let Some(body) = body.filter(|&body| world.body(body).is_some()) {
                    world.set_collision_between(self.body, body, collide)?;
                }
            }
        }
        let Some(ground) = ground else { return Ok(()) };
        let body = find_body(world, ground.body)?;
        let weight = self.up * -(self.gravity(world) * min(self.settings.mass, HEAVIEST_LOAD * body.mass()));
        let torque = (ground.point - body.center_of_mass()).perp(&weight);
        let mut body = world.body_mut(ground.body)?;
        if self.gait.run != 0.0 {
            body.wake();
        }
        body.apply_ambient_force(weight, torque)
    }
}
