//! What a character does to dynamic bodies. It never moves into one: it applies a force, and follows as that gives way.

use jostle2d_math::internal::{max, min};
use jostle2d_math::{BodyId, Real, Result, Vector};
use jostle2d_world::World;

use super::{Character, Touch};
use crate::GroundFriction;
use crate::support::{find_body, is_dynamic, mobility};

/// The share of each step's shortfall in force that is kept for the next. It finds the friction of a row of crates
/// within some tenths of a second, and more would overshoot.
const LEARNING: Real = 0.25;

/// The share of the effort that is left after a step in which the body has kept ahead.
const RELAXING: Real = 0.8;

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

impl Character {
    pub(super) fn push(&mut self, world: &mut World, pushed: Option<Pushed>) -> Result<()> {
        let Some(Pushed { touch, direction, speed }) = pushed else {
            self.gait.effort *= RELAXING;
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
        let is_same = self.gait.pushing.replace(touch.body) == Some(touch.body);
        let effort = if is_same { self.gait.effort } else { 0.0 };
        let force = min(max(effort + shortfall, 0.0), self.settings.push_force);
        if force < self.settings.push_force {
            self.gait.effort = max(effort + LEARNING * shortfall, 0.0);
        } else {
            self.gait.effort = effort;
        }
        world.body_mut(touch.body)?.apply_force_at(direction * force, point)
    }

    pub(super) fn weigh_down(&self, world: &mut World, last_ground: Option<BodyId>) -> Result<()> {
        let ground_body = self.ground().map(|ground| ground.body);
        // A bridge that has fallen asleep under the load must spring back.
        if let Some(left) =
            last_ground.filter(|&last| Some(last) != ground_body && world.body(last).is_some_and(is_dynamic))
        {
            world.body_mut(left)?.wake();
        }
        let Some(ground) = self.ground() else { return Ok(()) };
        let Some(body) = world.body(ground.body).filter(|&body| is_dynamic(body)) else { return Ok(()) };
        let weight = self.up * -(self.gravity(world) * min(self.settings.mass, HEAVIEST_LOAD * body.mass()));
        let torque = (ground.point - body.center_of_mass()).perp(&weight);
        let is_load_changing = self.gait.run != 0.0 || last_ground != ground_body;
        let mut body = world.body_mut(ground.body)?;
        if is_load_changing {
            body.wake();
        }
        body.apply_ambient_force(weight, torque)
    }
}
