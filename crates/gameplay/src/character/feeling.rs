//! What the world does to a character: blows, ropes, and the bodies that bear it.

use jostle2d_base::{BodyId, Result};
use jostle2d_math::{Position, Real, Vector, max, min};
use jostle2d_world::{BodyRef, ContactEdit, Hooks, ShapeRef, World};

use super::Touch;
use super::feeler::{everything, is_passable};
use super::figure::{Figure, SKIN};
use super::push::Pushing;
use super::stride::Stride;
use super::tethers::{is_tethered, pull_on};
use super::walker::{Plan, Walker, with_preview};
use crate::support::{direction, find_body, is_character, is_passive};

/// In steps. A solver begins to brake for a contact before it closes.
const BRAKING: Real = 1.5;

/// In skins: a plan that closes on a surface by less is only noise.
const NOISE: Real = 0.1;

/// In skins. A hull that is deeper in the level is taken out by the plan, and not by the solver.
const BURIED: Real = 2.0;

/// As a share of half its width: far deeper than any blow presses a body into the hull.
const FORCED_IN: Real = 0.25;

/// A body bears the character while it stops at least this share of its fall.
const BEARING: Real = 0.5;

impl Walker {
    /// Keeps the solver out of the plan's way. Its contacts with the level are there only for when it is pushed.
    pub(super) fn make_way(&self, contact: &mut ContactEdit<'_>, plan: Plan) {
        let ([own, other], patch) = (contact.shapes(), contact.patch());
        if own.body().shapes().next().map(ShapeRef::id) != Some(own.id()) {
            return;
        }
        let is_ground = self.gait.ground.is_some_and(|ground| ground.touch.body == other.body().id());
        let is_obstacle = !is_passive(other.body()) || is_ground;
        let is_floor = -patch.normal().dot(&self.up) >= self.settings.least_level() && !self.settings.top_down;
        if is_obstacle || is_floor {
            // Its feet have their own friction, and never bounce.
            contact.set_friction(0.0).and(contact.set_restitution(0.0)).and(contact.set_surface_velocity(0.0)).ok();
        }
        let is_in_way = patch.points().iter().any(|point| {
            let closing = (plan.shift - other.body().velocity_at(point.position) * plan.dt).dot(&patch.normal());
            closing > max(point.gap, 0.0) / BRAKING + NOISE * plan.skin || point.gap < -BURIED * plan.skin
        });
        let is_passed = is_passable(other) && !(is_floor && (is_ground || plan.closing > 0.0));
        let is_own = self.own_links.binary_search(&other.body().id()).is_ok();
        if (is_obstacle && is_in_way) || is_passed || is_own || is_character(other.body()) {
            contact.disable();
        }
    }

    /// Takes up what has been done to the body since the last step: teleports, and impulses.
    pub(super) fn feel_edits(&mut self, world: &World, body: BodyRef<'_>) {
        if (Position::from_f64(body.precise_position()) - self.place).norm() > NOISE * SKIN * self.size.min() {
            self.gait.ground = None;
        }
        // A body that sleeps or is frozen has been stopped, and not struck.
        if !body.is_asleep() && !body.is_frozen() {
            self.take_blow(body.velocity() - self.velocity, self.gravity(world) * world.dt());
        }
    }

    /// `fall` is the speed that gravity gives in a step. A lesser blow does not lift the character.
    pub(super) fn take_blow(&mut self, change: Vector, fall: Real) {
        let (sideways, upward) = (change.dot(&self.right()), change.dot(&self.up));
        match self.gait.ground.map(|ground| ground.touch.normal) {
            _ if self.settings.top_down => self.gait.knock += Vector::new(sideways, upward),
            Some(normal) if change.dot(&normal) <= fall || upward <= 0.0 => {
                self.gait.knock.x += change.dot(&self.along(normal))
            }
            _ if self.gait.is_swinging => {
                (self.gait.swing, self.gait.rise) = (self.gait.swing + sideways, self.gait.rise + upward)
            }
            _ => (self.gait.knock.x, self.gait.rise) = (self.gait.knock.x + sideways, self.gait.rise + upward),
        }
    }

    /// Takes up what the solver has made of the plan.
    pub(super) fn feel_step(&mut self, world: &mut World, hooks: &mut dyn Hooks, id: BodyId, plan: Plan) -> Result<()> {
        let body = find_body(world, id)?;
        let (figure, mut place) = (Figure::of(body)?, Position::from_f64(body.precise_position()));
        let (change, stray) = (body.velocity() - self.velocity, place - self.place);
        (self.place, self.velocity) = (place, body.velocity());
        self.gait.is_swinging &= is_tethered(world, body);
        if body.is_asleep() && self.gait.is_swinging {
            (self.gait.swing, self.gait.rise) = (0.0, 0.0);
        }
        if body.is_asleep() || change == Vector::zeros() && stray.norm() < NOISE * plan.skin {
            return Ok(());
        }
        let (back, touches) = (-stray, std::mem::take(&mut self.touches));
        let (mut shift, blow);
        (shift, blow, self.gait, self.touches) = with_preview(world, body, hooks, |preview| {
            let mut stride = Stride::new(self, world, body, &figure, preview, touches);
            let shift = stride.way_back_into_level(back)?;
            let blow = stride.feel(body, change, plan.closing)?;
            Ok((shift, blow, stride.gait, stride.touches))
        })?;
        let fall = self.gravity(world) * plan.dt;
        self.take_blow(blow, fall);
        if let Some(ground) = self.gait.ground {
            // On the ground its plan has no gravity, against which a force that lifts it has had to work.
            self.gait.rise = max(self.gait.rise - fall, 0.0);
            // A load that comes early in each step would make braced feet creep.
            let along = self.along(ground.touch.normal);
            let recoil = self.gait.sideways() == 0.0 && self.gait.pushing.is_some_and(Pushing::has_let_up);
            if (self.gait.brace != 0.0 || recoil) && stray.dot(&along).abs() > NOISE * NOISE * plan.skin {
                shift -= along * stray.dot(&along);
            }
        }
        if shift != Vector::zeros() {
            place = place + shift;
            self.place = place;
            world.body_mut(id)?.set_precise_position(place.to_f64())?;
        }
        Ok(())
    }
}

impl Stride<'_> {
    /// If the character has been pushed into the level where the plan had let go of that: the way back out. `back` leads
    /// to where the plan ended.
    fn way_back_into_level(&self, back: Vector) -> Result<Vector> {
        let is_level = |shape: ShapeRef<'_>| {
            !is_passive(shape.body()) && !is_character(shape.body()) && shape.body().velocity() == Vector::zeros()
        };
        let stop =
            if back.norm() > self.figure.skin { self.feeler.cast_at_shapes(back, -back, &is_level)? } else { None };
        let excess = stop.map(|stop| (back * (1.0 - max(stop.travel, 0.0) / back.norm()), stop.touch.normal));
        Ok(excess
            .filter(|(excess, normal)| excess.dot(normal) > self.figure.skin)
            .map_or(Vector::zeros(), |(excess, _)| excess))
    }

    /// Lands on a body or leaves it, and gives the part of a change in velocity that is a blow.
    fn feel(&mut self, body: BodyRef<'_>, change: Vector, closing: Real) -> Result<Vector> {
        if self.is_squeezed(body) {
            // What the solver makes of that is no blow, and would shoot it off.
            self.gait.is_crushed = true;
            return Ok(Vector::zeros());
        }
        let (world, fall) = (self.feeler.world, self.gravity * self.dt);
        let tether = pull_on(world, body, change);
        if let Some(ground) = self.gait.ground {
            let (normal, bearer) = (ground.touch.normal, self.feeler.world.body(ground.touch.body));
            let weight = fall * normal.dot(&self.up);
            let rise = (body.velocity() - self.ground_velocity()).dot(&normal);
            let is_lifted = tether.dot(&normal) > weight && tether != Vector::zeros() && rise > NOISE * NOISE * weight;
            let gives_way = change.dot(&normal) < -(1.0 - BEARING) * weight
                && bearer.is_some_and(|bearer| is_flimsy(world, bearer, body));
            if is_lifted || gives_way {
                self.leave_ground();
                self.gait.rise = body.velocity().dot(&self.up) - 0.5 * fall;
                self.gait.drift = body.velocity().dot(&self.right) - self.gait.run - self.gait.knock.x;
                self.gait.is_swinging = is_lifted;
                return Ok(Vector::zeros());
            }
            if self.gait.sideways() == 0.0 && self.gait.pushing.is_some_and(|pushing| pushing.recoils_on(body)) {
                // That is its own push coming back, which its arms take up.
                return Ok(Vector::zeros());
            }
            // Feet that stand still hold against a steady force, and do not creep.
            let (along, most) = (self.along(normal), self.friction() * weight * body.mass() / self.dt);
            let brace = self.gait.brace - change.dot(&along) * body.mass() / self.dt;
            let holds = self.gait.sideways() == 0.0 && brace.abs() <= most;
            self.gait.brace = if holds { brace } else { 0.0 };
            if holds {
                return Ok(self.gain(body, normal * change.dot(&normal)));
            }
        } else if !self.settings.top_down {
            let below =
                self.feeler.cast(Vector::zeros(), self.up * -self.figure.skin, &everything)?.map(|stop| stop.touch);
            let bears = |touch: &Touch| {
                self.is_loose_floor(touch)
                    && (change - tether).dot(&touch.normal) > BEARING * max(closing, fall * touch.normal.dot(&self.up))
            };
            if let Some(floor) = below.filter(bears) {
                self.stand_on(floor);
                return Ok(Vector::zeros());
            }
            self.gait.is_swinging |= tether != Vector::zeros();
            if self.gait.is_swinging {
                return Ok(change);
            }
        }
        let mut blow = self.gain(body, change);
        // What only stops its walk, at a rope's end or at a body, must not throw it back when it lets up.
        let Some(way) = direction(self.own_velocity()) else { return Ok(blow) };
        let knock = max(self.in_world(self.gait.knock).dot(&way), 0.0);
        if tether != Vector::zeros() || self.gait.pushing.is_some() || knock > 0.0 {
            let (speed, gain) = (self.own_velocity().norm(), self.settings.push_force * self.dt / body.mass());
            let loss = min(max(-blow.dot(&way) - knock, 0.0), speed);
            self.gait.towing = (loss > 0.0 && tether != Vector::zeros()).then_some((way, speed - loss + gain));
            blow += way * loss;
        }
        Ok(blow)
    }

    /// Whether a dynamic body has been forced into the character, which the level holds from the other side.
    fn is_squeezed(&self, body: BodyRef<'_>) -> bool {
        let is_loose = |id: BodyId| self.feeler.world.body(id).is_some_and(is_passive);
        let (contacts, depth) = (body.contacts(), FORCED_IN * self.figure.half_size.min());
        let pressed = contacts.iter().filter(|contact| contact.impulse > 0.0).map(|contact| contact.other_body);
        let is_held = pressed.chain(self.touches.iter().map(|touch| touch.body)).any(|id| !is_loose(id));
        let mut intruders = contacts.iter().filter(|contact| is_loose(contact.other_body));
        is_held && intruders.any(|contact| contact.patch.points().iter().any(|point| point.gap < -depth))
    }

    /// The part of a change that has made the body faster than the gait would have it. The rest has only stopped the
    /// plan's last stretch toward a surface.
    fn gain(&self, body: BodyRef<'_>, change: Vector) -> Vector {
        let Some(way) = direction(change) else { return change };
        let along = self.gait.ground.map_or(self.right, |ground| self.along(ground.touch.normal));
        let meant = self.ground_velocity()
            + along * (self.gait.sideways() + self.conveyor_speed())
            + self.up * (self.gait.rise + self.gait.knock.y);
        // In the air, a step's plan has the mean of its speeds.
        let meant = meant
            + self.up
                * if self.gait.ground.is_none() && !self.settings.top_down {
                    0.5 * self.gravity * self.dt
                } else {
                    0.0
                };
        way * min(max((body.velocity() - meant).dot(&way), 0.0), change.norm())
    }

    /// What steering gives.
    pub(super) fn own_velocity(&self) -> Vector {
        self.right * self.gait.run + self.up * if self.settings.top_down { self.gait.rise } else { 0.0 }
    }
}

/// Whether a body is too light to stand on, unless something holds it up.
fn is_flimsy(world: &World, body: BodyRef<'_>, character: BodyRef<'_>) -> bool {
    let is_free = || {
        !is_tethered(world, body)
            && !body.is_frozen()
            && body.contacts().iter().all(|contact| contact.other_body == character.id())
    };
    is_passive(body) && body.mass() < character.mass() && is_free()
}
