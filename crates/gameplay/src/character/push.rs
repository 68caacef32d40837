//! What a character does to what it meets. It never moves into a dynamic body: it applies a force, and follows as that gives way.

use jostle2d_base::{BodyId, Result, persist};
use jostle2d_math::{Real, Vector, max, min};
use jostle2d_world::{BodyRef, World};

use super::Touch;
use super::tethers::pull_on;
use super::walker::Walker;
use crate::GroundFriction;
use crate::support::{find_body, is_passive, mobility};

/// The share of each step's shortfall in force that is kept for the next. It finds the friction of a row of crates
/// within some tenths of a second, and more would overshoot.
const LEARNING: Real = 0.25;

/// The share of the effort that is left after a step in which the body has kept ahead.
const RELAXING: Real = 0.8;

/// In steps. By then a tenth of the effort is left, and the push is over.
const LONGEST_PAUSE: u32 = 10;

/// How many times its own weight a body is dragged down its slope with at most. More would shoot a pebble out from under the character.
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

persist!(Pushing { body, effort, pause });

impl Pushing {
    pub(super) fn has_let_up(self) -> bool {
        self.pause > 0
    }

    /// Whether the body springs back at a character that has just stopped pushing it.
    pub(super) fn recoils_on(self, character: BodyRef<'_>) -> bool {
        self.has_let_up() && character.contacts().iter().any(|contact| contact.other_body == self.body)
    }
}

impl Walker {
    pub(super) fn push(&mut self, world: &mut World, pushed: Option<Pushed>) -> Result<()> {
        let Some(Pushed { touch, direction, speed }) = pushed else {
            let relaxed =
                |last: Pushing| Pushing { effort: last.effort * RELAXING, pause: last.pause.saturating_add(1), ..last };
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

    /// Tells the world how it presses on the level, at each of these touches and speeds, and says whether one gives way.
    /// With dynamic bodies, the solver sees to that.
    pub(super) fn breaks_through(
        &mut self,
        world: &mut World,
        id: BodyId,
        loads: [Option<(Touch, Real)>; 2],
    ) -> Result<bool> {
        let is_landing = loads[0].zip(loads[1]).is_some_and(|(struck, ground)| struck.0.shape == ground.0.shape);
        for (touch, speed) in loads.into_iter().take(if is_landing { 1 } else { 2 }).flatten() {
            let (body, fall) = (find_body(world, id)?, self.gravity(world) * world.dt());
            let (Some(own), Some(other)) = (body.shapes().next(), world.shape(touch.shape)) else { continue };
            if is_passive(other.body()) || (body.is_asleep() && speed == 0.0) {
                continue;
            }
            // What it goes on leaning against takes only its push.
            let (mass, closing) =
                (body.mass(), (other.body().velocity_at(touch.point) - body.velocity()).dot(&touch.normal));
            let speed = min(speed, max(closing, 0.0) + self.settings.push_force * world.dt() / mass);
            let weight = if self.settings.top_down { 0.0 } else { fall * max(touch.normal.dot(&self.up), 0.0) };
            let (shapes, impulse) = ([own.id(), other.id()], min(mass * (speed + weight), Real::MAX));
            if let Ok(Some(taken)) = world.press(shapes, [touch.point, touch.normal], speed, impulse) {
                self.take_blow(touch.normal * min(taken / mass, speed), fall);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Has its feet hold it still, and its weight act on a dynamic body that it stands on.
    pub(super) fn bear_down(&self, world: &mut World, id: BodyId) -> Result<()> {
        let Some(Touch { body: ground, point, normal, .. }) = self.gait.ground.map(|ground| ground.touch) else {
            return Ok(());
        };
        let (mass, gravity, along) = (find_body(world, id)?.mass(), self.up * -self.gravity(world), self.along(normal));
        let mut force = along * self.gait.brace;
        if let Some(bearer) = world.body(ground).filter(|&body| is_passive(body)) {
            // The contact has no friction, so it passes on only the part of the weight that is along its normal.
            force += normal * (mass * gravity.dot(&normal));
            let drag =
                along * (mass * gravity.dot(&along) - self.gait.brace) * min(HEAVIEST_LOAD * bearer.mass() / mass, 1.0);
            let torque = (point - bearer.center_of_mass()).perp(&drag);
            world.body_mut(ground)?.apply_ambient_force(drag, torque)?;
        } else {
            // The level bears it with no contact, so it has just as much weight as a rope would lift.
            let pull = pull_on(world, find_body(world, id)?, Vector::zeros()).dot(&normal) * mass / world.dt();
            force -= normal * min(max(pull, 0.0), -mass * gravity.dot(&normal));
        }
        if force == Vector::zeros() { Ok(()) } else { world.body_mut(id)?.apply_ambient_force(force, 0.0) }
    }
}
