//! Being carried and shoved by what moves, and getting out of what the character is in.

use jostle2d_base::Result;
use jostle2d_collision::Hit;
use jostle2d_dynamics::BodyType;
use jostle2d_math::{Real, Rotation, Vector, max, min};
use jostle2d_world::{BodyRef, ShapeRef};

use super::feeler::{Wanted, is_passable, touch};
use super::stride::{MOST_TURNS, Stride};
use crate::support::is_passive;

/// In skins. Nearer than this to a surface, the core is moved back to a whole skin. A load presses it to half of one.
const TOO_NEAR: Real = 0.25;

/// In skins: a little more than a corner of the hull stands out from the core.
const GRAZING: Real = 0.75;

/// In skins. A character that is still this deep in something after trying to get out is being crushed.
const CRUSHED: Real = 2.0;

/// A crate that has this share of the ground's speed is riding along, and is not in the way of the ride.
const KEEPING_UP: Real = 0.9;

impl Stride<'_> {
    /// Makes up for whatever the ground has done other than was expected: it may be dynamic, or have been teleported.
    pub(super) fn catch_up_with_ground(&mut self) -> Result<()> {
        let Some(ground) = self.gait.ground else { return Ok(()) };
        let Some(body) = self.feeler.world.body(ground.touch.body).filter(|body| body.is_enabled()) else {
            return Ok(());
        };
        let lag = body.to_world(ground.anchor) - ground.expected;
        // Changing frames rounds. And ground that has gone far has vanished from under the character, not carried it off.
        let rounding = 4.0 * Real::EPSILON * max(ground.expected.amax(), ground.anchor.amax());
        if lag.norm() > rounding && lag.norm() < 2.0 * self.figure.half_size.y {
            // A dynamic body that has risen has lifted the character already, and one that has sunk is stepped down to.
            let way = if is_passive(body) { lag - ground.touch.normal * lag.dot(&ground.touch.normal) } else { lag };
            self.slide(way, &|shape| shape.body().id() != ground.touch.body, |_, _| {})?;
            self.stand_on_moved(lag);
        }
        Ok(())
    }

    fn stand_on_moved(&mut self, shift: Vector) {
        if let Some(ground) = &mut self.gait.ground {
            ground.touch.point += shift;
            ground.expected += shift;
        }
    }

    /// Leaves what the character is in or too near to. Dynamic bodies are left to the solver, which moves them instead.
    pub(super) fn get_clear(&mut self) -> Result<()> {
        let (skin, ground) = (self.figure.skin, self.gait.ground.map(|ground| ground.touch.body));
        let is_firm = |shape: ShapeRef<'_>| {
            !is_passable(shape) && (!is_passive(shape.body()) || Some(shape.body().id()) == ground)
        };
        for attempt in 0..=MOST_TURNS {
            let hits = self.feeler.near(self.shift, TOO_NEAR * skin, &is_firm)?;
            let Some(deepest) = hits.iter().min_by(|a, b| a.distance.total_cmp(&b.distance)) else { break };
            if attempt == MOST_TURNS {
                self.gait.is_crushed = deepest.distance < -CRUSHED * skin;
                break;
            }
            // The way out of one thing must not lead through another, unless the character is in that one too.
            let is_clear_of = |shape: ShapeRef<'_>| {
                !is_passive(shape.body()) && !hits.iter().any(|hit| hit.shape == shape.id() && hit.distance <= 0.0)
            };
            let is_buried = deepest.distance < 0.0 && self.feeler.world.body(deepest.body).is_some_and(is_static);
            if is_buried && let Some(way) = self.way_out(deepest, &is_firm, &is_clear_of)? {
                self.shift += way;
                continue;
            }
            self.slide(deepest.normal * (skin - deepest.distance), &is_clear_of, |_, _| {})?;
            if deepest.distance < 0.0 && !self.is_floor(deepest.normal) {
                self.note(touch(deepest));
            }
        }
        Ok(())
    }

    /// A cast does not see what it only grazes. This keeps the hull out of that.
    pub(super) fn keep_clear(&mut self) -> Result<()> {
        let (skin, is_level) =
            (self.figure.skin, |shape: ShapeRef<'_>| !is_passable(shape) && !is_passive(shape.body()));
        if !self.is_slight(self.shift) {
            for hit in self.feeler.near(self.shift, GRAZING * skin, &is_level)?.iter().filter(|hit| hit.distance > 0.0)
            {
                self.slide(hit.normal * (skin - hit.distance), &is_level, |_, _| {})?;
            }
        }
        Ok(())
    }

    /// The shortest straight way into the open, if there is one within twice the character's height. In ground of many
    /// tiles, the way out of the deepest one leads only into the next.
    fn way_out(&self, deepest: &Hit, is_firm: &Wanted<'_>, is_wall: &Wanted<'_>) -> Result<Option<Vector>> {
        let mut reach = self.figure.skin - deepest.distance;
        while reach <= 4.0 * self.figure.half_size.y {
            let mut shortest: Option<Vector> = None;
            for way in [self.up, deepest.normal, self.right, -self.right, -self.up].map(|direction| direction * reach) {
                let is_open = self.feeler.near(self.shift + way, 0.0, is_firm)?.is_empty();
                if is_open && self.feeler.cast(self.shift, way, is_wall)?.is_none() {
                    let way = way + self.feeler.clear_way(self.shift + way, -way, is_firm)?;
                    shortest = shortest.filter(|shortest| shortest.norm() <= way.norm()).or(Some(way));
                }
            }
            if shortest.is_some() {
                return Ok(shortest);
            }
            reach += min(reach, 0.5 * self.figure.half_size.y);
        }
        Ok(None)
    }

    /// Adds the way that the ground will go in this step, and gets out of the way of what else moves.
    pub(super) fn ride(&mut self) -> Result<()> {
        let (before, dt) = (self.shift, self.dt);
        let ground =
            self.gait.ground.and_then(|ground| Some((self.feeler.world.body(ground.touch.body)?, ground.expected)));
        if let Some((body, anchor)) = ground {
            let way = displacement(body, anchor, dt);
            let is_in_way = |shape: ShapeRef<'_>| {
                let keeps_up = shape.body().velocity().dot(&way) * dt >= KEEPING_UP * way.norm_squared();
                shape.body().id() != body.id() && !is_platform(shape) && !keeps_up
            };
            self.slide(way, &is_in_way, Self::note)?;
            self.stand_on_moved(way);
        }
        self.give_way(before)
    }

    /// Each platform near by is met in its own frame, in which it stands still and the character comes from `before`.
    fn give_way(&mut self, before: Vector) -> Result<()> {
        let ground = self.gait.ground.map(|ground| ground.touch.body);
        let is_other_platform = |shape: ShapeRef<'_>| is_platform(shape) && Some(shape.body().id()) != ground;
        // What comes farther than the character's height in one step is met after the step, by getting clear of it.
        for near in self.feeler.near(before, 2.0 * self.figure.half_size.y, &is_other_platform)? {
            let Some(body) = self.feeler.world.body(near.body) else { continue };
            let own_way = displacement(body, near.point, self.dt);
            // Against a platform that stood still, the character's own move may have taken it out of one that it is in.
            let is_one_way = self.feeler.world.shape(near.shape).is_some_and(is_passable);
            let from = if is_one_way { Vector::zeros() } else { before };
            let way = self.shift - from - own_way;
            let Some(stop) = self.feeler.cast_at_shapes(from, way, &|shape| shape.id() == near.shape)? else {
                continue;
            };
            let normal = stop.touch.normal;
            let depth = -normal.dot(&way) * (1.0 - max(stop.travel, 0.0) / way.norm());

            if self.is_floor(normal) && !self.settings.top_down {
                // It picks the character up, which then stands as if it had been there at the start of the step.
                let lift = self.up * (depth / normal.dot(&self.up));
                self.slide(lift, &|shape| !is_platform(shape) && !is_passive(shape.body()), Self::note)?;
                self.shift -= own_way;
                self.stand_on(stop.touch);
                self.shift += own_way;
                self.stand_on_moved(own_way);
                continue;
            }
            self.note(stop.touch);
            self.slide(normal * depth, &|shape| !is_platform(shape) && !is_passive(shape.body()), Self::note)?;
            if self.is_floor(-normal) && self.gait.rise > 0.0 && !self.settings.top_down {
                self.gait.rise = 0.0;
            }
        }
        Ok(())
    }

    pub(super) fn ground_velocity(&self) -> Vector {
        let velocity = self.gait.ground.and_then(|ground| {
            self.feeler.world.body(ground.touch.body).map(|body| body.velocity_at(ground.touch.point))
        });
        velocity.unwrap_or_default()
    }

    /// How fast the surface of the ground runs to the right.
    pub(super) fn conveyor_speed(&self) -> Real {
        self.gait.ground.map_or(0.0, |ground| ground.surface.velocity) * self.right.perp(&self.up).signum()
    }
}

fn is_static(body: BodyRef<'_>) -> bool {
    body.body_type() == BodyType::Static
}

/// Whether the shape moves and stops for nothing.
fn is_platform(shape: ShapeRef<'_>) -> bool {
    let body = shape.body();
    let moves = body.velocity() != Vector::zeros() || body.angular_velocity() != 0.0;
    body.body_type() == BodyType::Kinematic && moves
}

/// How far a point of a body goes in a step. It follows the arc: along the tangent, it would spiral outward.
fn displacement(body: BodyRef<'_>, point: Vector, dt: Real) -> Vector {
    let arm = point - body.center_of_mass();
    body.velocity() * dt + (Rotation::new(body.angular_velocity() * dt) * arm - arm)
}
