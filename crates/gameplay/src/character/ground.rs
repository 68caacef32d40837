//! Standing and walking: slopes, steps up and steps down.

use jostle2d_base::{Result, persist};
use jostle2d_math::{Real, Vector, max, min, perp};
use jostle2d_world::ShapeRef;

use super::Touch;
use super::feeler::{Stop, Surface, everything};
use super::gait::Gait;
use super::stride::{MOST_TURNS, Stride};
use super::walker::Walker;
use crate::support::is_passive;

/// In skins: the least way onto a step that puts the core over its edge.
const FOOTHOLD: Real = 2.5;

/// In skins. A step that is built to be just at the limit must not fail by rounding.
const HEIGHT_ROUNDING: Real = 0.1;

/// As a share of the character's speed: a pebble that is slower than this after a kick is stuck.
const STUCK: Real = 0.1;

/// The tangent of 72°. Under a limit that is steeper still, the character would be snapped down cliffs.
const STEEPEST_DESCENT: Real = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ground {
    /// With the normal of the surface, which at an edge is not that of the contact.
    pub(super) touch: Touch,
    /// The point that moves with the ground, in its body's frame.
    pub(super) anchor: Vector,
    /// Where in the world the anchor is expected after this step.
    pub(super) expected: Vector,
    pub(super) surface: Surface,
}

persist!(Ground { touch, anchor, expected, surface });

/// The unit vector along a floor, to the right.
fn along(normal: Vector, right: Vector) -> Vector {
    perp(normal) * perp(normal).dot(&right).signum()
}

impl Walker {
    pub(super) fn along(&self, normal: Vector) -> Vector {
        along(normal, self.right())
    }
}

impl Stride<'_> {
    /// Walks this far to the right along the ground, and then keeps to the ground or leaves it.
    pub(super) fn walk(&mut self, distance: Real) -> Result<()> {
        let (side, mut left) = (distance.signum(), distance.abs());
        for _ in 0..MOST_TURNS {
            let Some(ground) = self.gait.ground else { break };
            let mut way = self.along(ground.touch.normal) * (side * left);
            let Some(Stop { touch, .. }) = self.advance(&mut way, &everything)? else { break };
            left = way.norm();
            let is_kicked = self.kicks(&touch, side);
            if !is_kicked && self.is_floor(touch.normal) {
                self.stand_on(touch);
            } else if !is_kicked && let Some(gone) = self.step_up(side, left)? {
                left = max(left - gone, 0.0);
            } else {
                self.run_into(touch, self.right * (distance / self.dt));
                self.halt_at(&touch);
                break;
            }
        }
        if !self.settle(self.snap_reach(distance.abs()), true)? {
            // Off the end of a ramp, the character goes on the way that it was going.
            let along = self.gait.ground.map_or(self.right, |ground| self.along(ground.touch.normal));
            self.gait.rise = self.gait.sideways() * along.dot(&self.up);
            self.gait.run *= along.dot(&self.right);
            self.gait.knock *= along.dot(&self.right);
            self.leave_ground();
        }
        Ok(())
    }

    /// Whether this is a pebble to kick aside, which would roll from under the foot. One that is stuck is walked over.
    fn kicks(&self, touch: &Touch, side: Real) -> bool {
        let Some(body) = self.feeler.world.body(touch.body).filter(|&body| is_passive(body)) else { return false };
        let is_pebble = body.constraints().next().is_none() && body.aabb().size().max() < self.figure.half_size.x;
        let is_stuck = self.retreat(touch, self.right * side) < STUCK * self.gait.run.abs();
        is_pebble && !is_stuck && self.settings.push_force > 0.0
    }

    pub(super) fn along(&self, normal: Vector) -> Vector {
        along(normal, self.right)
    }

    /// How far below the ground may be after walking a `distance`: a step, or the far side of the sharpest crest.
    fn snap_reach(&self, distance: Real) -> Real {
        if self.settings.snap_distance == 0.0 {
            return 0.0;
        }
        let sine = (1.0 - self.least_level * self.least_level).sqrt();
        max(self.settings.snap_distance, distance * (sine + min(sine / self.least_level, STEEPEST_DESCENT)))
    }

    /// Puts the character on the ground if that is within `reach` below, and says whether it was.
    pub(super) fn settle(&mut self, reach: Real, allows_edges: bool) -> Result<bool> {
        let way = self.up * -(reach + HEIGHT_ROUNDING * self.figure.skin);
        let Some(mut stop) = self.feeler.cast(self.shift, way, &everything)? else { return Ok(false) };
        // A crate that leans on the character comes within its skin, and so is met before the floor.
        if stop.travel < 0.0 && !self.is_floor(stop.touch.normal) {
            let bearer = self.gait.ground.map(|ground| ground.touch.body);
            let is_firm = |shape: ShapeRef<'_>| !is_passive(shape.body()) || Some(shape.body().id()) == bearer;
            stop = self.feeler.cast(self.shift, self.up * -self.figure.skin, &is_firm)?.unwrap_or(stop);
        }
        let mut drop = self.up * -stop.travel;
        if stop.travel < 0.0 {
            // On a dynamic body, it is the hull that rests.
            let is_borne =
                self.is_loose_floor(&stop.touch) && stop.travel * stop.touch.normal.dot(&self.up) > -self.figure.skin;
            drop = if is_borne { Vector::zeros() } else { self.feeler.clear_way(self.shift, drop, &everything)? };
        }
        let Some(floor) = self.footing(self.shift + drop, stop.touch, allows_edges)? else {
            // Backing off from a very steep side lifts the character out of the crevice that it is stuck in.
            let wedge = if stop.travel < 0.0 { self.wedge(self.shift, stop.touch)? } else { None };
            return Ok(wedge.map(|floor| self.stand_on(floor)).is_some());
        };
        // Far from the origin, the rounding of positions is all that such a drop would mend.
        if drop.norm() > 2.0 * Real::EPSILON * self.feeler.start.amax() {
            self.shift += drop;
        }
        self.stand_on(floor);
        Ok(true)
    }

    /// The floor that a contact below the character at `shift` makes, if any.
    pub(super) fn footing(&self, shift: Vector, touch: Touch, allows_edges: bool) -> Result<Option<Touch>> {
        if self.is_floor(touch.normal) {
            return Ok(Some(touch));
        }
        // A round bottom meets the edge of a step at a slant.
        if allows_edges && self.height_above_feet(shift, touch.point) <= self.highest_step() {
            let top = self.feeler.top_normal(&touch)?;
            if let Some(normal) = top.filter(|&normal| self.is_floor(normal)) {
                return Ok(Some(Touch { normal, ..touch }));
            }
        }
        self.wedge(shift, touch)
    }

    /// The floor that there is if something keeps the character from sliding down a steep slope. Stuck in a crevice, it
    /// must be able to jump.
    fn wedge(&self, shift: Vector, slope: Touch) -> Result<Option<Touch>> {
        let level = slope.normal.dot(&self.up);
        if level <= 0.0 {
            return Ok(None);
        }
        let downhill = (slope.normal * level - self.up).normalize();
        // In a narrow crevice the core has far to go before it touches, although the skin does already.
        let stop = self.feeler.cast(shift, downhill * self.figure.half_size.y, &everything)?;
        let stop = stop.filter(|stop| stop.travel < self.figure.skin);
        // Steps are measured from the point, and that of the contact may be as high as the head.
        let between =
            Touch { normal: self.up, point: self.feeler.start + shift - self.up * self.figure.half_size.y, ..slope };
        Ok(stop.map(|stop| if self.is_floor(stop.touch.normal) { stop.touch } else { between }))
    }

    /// Tries to get over what is in the way by going up, forward and down. Gives the way that it went forward.
    fn step_up(&mut self, side: Real, distance: Real) -> Result<Option<Real>> {
        let Some(ground) = self.gait.ground.filter(|_| self.settings.step_height > 0.0) else { return Ok(None) };
        // Steps are measured from point of contact to point of contact, which is right for any shape of bottom.
        let rise = self.settings.step_height + max(self.height_above_feet(self.shift, ground.touch.point), 0.0);
        let lift = self.feeler.clear_way(self.shift, self.up * rise, &everything)?;
        let (foothold, half_width) = (FOOTHOLD * self.figure.skin, self.figure.half_size.x);

        // The longer tries are for a step whose front is bevelled or round.
        let longer = [foothold, 0.25 * half_width, 0.5 * half_width, half_width];
        for wanted in [distance].into_iter().chain(longer.into_iter().filter(|&longer| longer > distance)) {
            let forward = self.feeler.clear_way(self.shift + lift, self.right * (side * wanted), &everything)?;
            if self.is_slight(forward) && wanted >= foothold {
                break;
            }
            let above = self.shift + lift + forward;
            let Some(stop) = self.feeler.cast(above, -lift - self.up * self.figure.skin, &everything)? else {
                continue;
            };
            let landing = above - self.up * max(stop.travel, 0.0);
            let is_low = (stop.touch.point - ground.touch.point).dot(&self.up) <= self.highest_step();
            let is_gain = (landing - self.shift).dot(&self.up) > 0.0 && !self.is_slight(forward);
            // Back on the same floor, the character has only come nearer to the wall than its skin allows.
            let is_new = (stop.touch.point - ground.touch.point).dot(&ground.touch.normal) > 0.5 * self.figure.skin
                || stop.touch.normal != ground.touch.normal;
            if is_low
                && is_gain
                && is_new
                && let Some(floor) = self.footing(landing, stop.touch, true)?
            {
                self.shift = landing;
                self.stand_on(floor);
                return Ok(Some(forward.norm()));
            }
        }
        Ok(None)
    }

    fn highest_step(&self) -> Real {
        self.settings.step_height + HEIGHT_ROUNDING * self.figure.skin
    }

    fn height_above_feet(&self, shift: Vector, point: Vector) -> Real {
        (point - self.feeler.start - shift).dot(&self.up) + self.figure.half_size.y
    }

    pub(super) fn stand_on(&mut self, touch: Touch) {
        let body = self.feeler.world.body(touch.body);
        // As the ground tilts, the middle of a round bottom keeps its distance from it, and so does the corner of a box.
        let center = self.feeler.start + self.shift - self.up * (self.figure.half_size.y - self.figure.radius);
        let expected = if self.figure.radius > 0.0 { center } else { touch.point };
        let anchor = body.map_or(expected, |body| body.to_local(expected));
        let surface =
            (self.feeler.preview)(&touch, 0.0).unwrap_or(Surface { friction: self.friction(), velocity: 0.0 });
        let ground = Some(Ground { touch, anchor, expected, surface });
        self.gait = Gait {
            ground,
            rise: 0.0,
            drift: 0.0,
            swing: 0.0,
            falling_for: None,
            dropping_for: 0.0,
            is_swinging: false,
            ..self.gait
        };
    }

    /// Takes the velocity of the ground along into the air.
    pub(super) fn leave_ground(&mut self) {
        let velocity = self.ground_velocity();
        self.gait.drift = velocity.dot(&self.right) + self.conveyor_speed();
        self.gait.rise += velocity.dot(&self.up);
        (self.gait.ground, self.gait.falling_for) = (None, Some(0.0));
        self.gait.brace = 0.0;
    }
}
