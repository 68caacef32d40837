//! The plan for one step, stage by stage.

use jostle2d_base::Result;
use jostle2d_math::{Real, Vector, max, min};
use jostle2d_world::{BodyRef, ShapeRef, World};

use super::feeler::{Feeler, Preview, Stop, Wanted, everything};
use super::figure::Figure;
use super::gait::{Gait, Intent};
use super::push::Pushed;
use super::walker::Walker;
use super::{CharacterSettings, Touch};
use crate::support::{is_passive, nominal_gravity};

/// A move is turned by at most this many surfaces in a step. What is left of it then is given up.
pub(super) const MOST_TURNS: usize = 8;

/// In skins. A move that is this short is rounding, and is not made, so that a character at rest is exactly still.
pub(super) const LEAST_MOVE: Real = 0.002;

/// The friction from which feet never slip, a little below that of two default shapes. Toward it, their grip grows
/// without bound; at half of it they have 7% more than Coulomb's law gives.
const SURE_FOOTING: Real = 0.25;

/// As a share of gravity: how hard a character on a rope can lean into a swing.
const PUMPING: Real = 0.2;

/// In skins. A drop starts this far down, which puts the sole into the platform.
const DROP: Real = 3.0;

/// In seconds: the longest that a drop ignores platforms, for a character with hardly any gravity.
const LONGEST_DROP: Real = 0.5;

pub(super) struct Stride<'a> {
    pub(super) feeler: Feeler<'a>,
    pub(super) figure: &'a Figure,
    pub(super) settings: &'a CharacterSettings,
    pub(super) up: Vector,
    pub(super) right: Vector,
    pub(super) least_level: Real,
    pub(super) gravity: Real,
    pub(super) dt: Real,
    /// How far the character has come in this step.
    pub(super) shift: Vector,
    pub(super) gait: Gait,
    pub(super) intent: Intent,
    pub(super) touches: Vec<Touch>,
    pub(super) pushed: Option<Pushed>,
    /// How fast it falls toward a dynamic body.
    pub(super) closing: Real,
    /// What it has run into or landed on, and at what speed.
    pub(super) struck: Option<(Touch, Real)>,
    own_friction: Real,
}

/// What is left of a [`Stride`] that has been planned.
pub(super) struct Outcome {
    pub(super) shift: Vector,
    pub(super) gait: Gait,
    pub(super) intent: Intent,
    pub(super) pushed: Option<Pushed>,
    pub(super) closing: Real,
    pub(super) struck: Option<(Touch, Real)>,
}

impl<'a> Stride<'a> {
    pub(super) fn new(
        walker: &'a Walker,
        world: &'a World,
        body: BodyRef<'_>,
        figure: &'a Figure,
        preview: &'a Preview<'a>,
        touches: Vec<Touch>,
    ) -> Self {
        let Walker { settings, up, gait, intent, .. } = walker;
        Self {
            feeler: Feeler::new(world, body, figure, *up, &walker.own_links, preview),
            own_friction: body.shapes().next().map_or(0.0, ShapeRef::friction),
            closing: 0.0,
            struck: None,
            figure,
            settings,
            up: *up,
            right: walker.right(),
            least_level: settings.least_level(),
            gravity: walker.gravity(world),
            dt: world.dt(),
            shift: Vector::zeros(),
            gait: *gait,
            intent: *intent,
            touches,
            pushed: None,
        }
    }

    /// The character first moves through the world as it stands, and is then moved along with what moves in it.
    pub(super) fn plan(mut self) -> Result<(Outcome, Vec<Touch>)> {
        self.gait.is_crushed = false;
        self.catch_up_with_ground()?;
        self.get_clear()?;
        if self.settings.top_down {
            self.gait.run = self.steered(self.settings.ground_acceleration);
            self.tow();
            self.sliding(Self::roam)?;
        } else {
            self.move_under_gravity()?;
        }
        self.keep_clear()?;
        self.ride()?;
        let shift = if self.is_slight(self.shift) { Vector::zeros() } else { self.shift };
        let Self { gait, intent, pushed, closing, struck, touches, .. } = self;
        Ok((Outcome { shift, gait, intent, pushed, closing, struck }, touches))
    }

    fn move_under_gravity(&mut self) -> Result<()> {
        // A character that has just been put on the ground can jump and walk in its first step.
        if self.gait.ground.is_none() && self.gait.rise == 0.0 {
            self.settle(0.0, false)?;
        }
        match self.gait.ground {
            Some(ground) => self.steer_on(ground.touch.normal),
            None if self.gait.is_swinging => self.pump(),
            None => self.gait.run = self.steered(self.settings.air_acceleration),
        }
        self.tow();
        self.drop_if_asked()?;
        self.feeler.is_dropping = self.gait.dropping_for > 0.0;
        self.gait.dropping_for = max(self.gait.dropping_for - self.dt, 0.0);
        self.jump_if_asked();
        if self.gait.ground.is_none() {
            return self.fly();
        }
        self.gait.rise = 0.0;
        self.sliding(|stride| stride.walk((stride.gait.sideways() + stride.conveyor_speed()) * stride.dt))
    }

    /// The speed that steering would lead to.
    fn steered(&self, acceleration: Real) -> Real {
        let most = acceleration * self.dt;
        self.intent.walk.map_or(self.gait.run, |speed| speed.clamp(self.gait.run - most, self.gait.run + most))
    }

    /// Keeps to the speed at which it can pull its load.
    fn tow(&mut self) {
        let Some((way, most)) = self.gait.towing.take() else { return };
        let excess = way * max(self.own_velocity().dot(&way) - most, 0.0);
        self.gait.run -= excess.dot(&self.right);
        self.gait.rise -= if self.settings.top_down { excess.dot(&self.up) } else { 0.0 };
    }

    /// On slippery ground, the feet push with no more than Coulomb's friction, and a slope pulls the character down.
    fn steer_on(&mut self, normal: Vector) {
        let wanted = self.steered(self.settings.ground_acceleration);
        let Some(grip) = self.grip() else { return self.gait.run = wanted };
        let most = grip * self.gravity * normal.dot(&self.up).abs() * self.dt;
        let coasting = self.gait.run - self.gravity * self.along(normal).dot(&self.up) * self.dt;
        self.gait.run = max(min(wanted, coasting + most), coasting - most);
    }

    /// On slippery ground it keeps the part of its velocity that is along that, less what the landing rubs off.
    pub(super) fn land_on(&mut self, floor: Touch, velocity: Vector) {
        self.strike(floor, velocity);
        self.stand_on(floor);
        if let Some(grip) = self.grip() {
            let velocity = velocity - self.ground_velocity();
            let slip = velocity.dot(&self.along(floor.normal)) - self.conveyor_speed() - self.gait.sideways();
            self.gait.run += slip.signum() * max(slip.abs() - grip * velocity.dot(&floor.normal).abs(), 0.0);
        }
    }

    /// The most that its feet push with, as a share of their load. There is no limit on ground that is not slippery.
    fn grip(&self) -> Option<Real> {
        let friction = self.friction();
        let share = friction * friction / (SURE_FOOTING * SURE_FOOTING);
        (friction < SURE_FOOTING && self.gravity > 0.0).then(|| friction / (1.0 - share * share))
    }

    /// On a rope, all its speed is the swing's, and walking leans into that.
    fn pump(&mut self) {
        let (swing, most) =
            (self.gait.sideways(), min(self.settings.air_acceleration, PUMPING * self.gravity) * self.dt);
        let gain = self
            .intent
            .walk
            .filter(|&speed| speed != 0.0)
            .map_or(0.0, |speed| speed.signum() * min(max(speed.abs() - swing * speed.signum(), 0.0), most));
        self.gait = Gait { run: 0.0, drift: 0.0, knock: Vector::zeros(), swing: swing + gain, ..self.gait };
    }

    /// Makes a move while friction takes a knock away: half before and half after, so that a slide is as long for any
    /// length of step.
    fn sliding(&mut self, make_move: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let pressing = self
            .gait
            .ground
            .map_or(nominal_gravity(self.feeler.world), |ground| self.gravity * ground.touch.normal.dot(&self.up));
        let loss = 0.5 * self.friction() * max(pressing, 0.0) * self.dt;
        let slow = |knock: &mut Vector| *knock *= if knock.norm() > loss { 1.0 - loss / knock.norm() } else { 0.0 };
        slow(&mut self.gait.knock);
        make_move(self)?;
        slow(&mut self.gait.knock);
        Ok(())
    }

    /// With the ground. Seen from above there is none, and it is the character's own.
    pub(super) fn friction(&self) -> Real {
        max(self.gait.ground.map_or(self.own_friction, |ground| ground.surface.friction), self.settings.least_friction)
    }

    fn jump_if_asked(&mut self) {
        let grace = self.settings.jump_grace;
        if let Some((speed, waited)) = self.intent.jump.take() {
            if self.gait.ground.is_some() || self.gait.falling_for.is_some_and(|time| time < grace) {
                (self.gait.rise, self.gait.falling_for) = (speed, None);
            } else if waited + self.dt < grace {
                self.intent.jump = Some((speed, waited + self.dt));
            }
        }
        if self.gait.rise > 0.0 && self.gait.ground.is_some() {
            // A jump from a lift that is going down is as high as any other.
            let own = self.gait.rise;
            self.leave_ground();
            (self.gait.rise, self.gait.falling_for) = (max(own, self.gait.rise), None);
        }
    }

    fn drop_if_asked(&mut self) -> Result<()> {
        let is_asked = std::mem::take(&mut self.intent.drops);
        let Some(ground) = self.gait.ground.filter(|_| is_asked) else { return Ok(()) };
        let is_solid = |shape: ShapeRef<'_>| shape.one_way().is_none();
        let way = ground.touch.normal * (-DROP * self.figure.skin);
        let is_on_solid = self.feeler.world.shape(ground.touch.shape).is_some_and(is_solid);
        if !is_on_solid && self.feeler.cast(self.shift, way, &is_solid)?.is_none() {
            self.shift += way;
            // A round bottom could land on the corner of the next tile, until it has fallen by half of its radius.
            self.gait.dropping_for = max(min((self.figure.radius / self.gravity).sqrt(), LONGEST_DROP), self.dt);
            self.leave_ground();
            (self.gait.falling_for, self.intent.jump) = (None, None);
        }
        Ok(())
    }

    /// Goes as far along `way` as is clear, and leaves the rest in it.
    pub(super) fn advance(&mut self, way: &mut Vector, wanted: &Wanted<'_>) -> Result<Option<Stop>> {
        if self.is_slight(*way) {
            return Ok(None);
        }
        let mut stop = self.feeler.cast(self.shift, *way, wanted)?;
        if stop.is_some_and(|stop| self.is_thrown_at(&stop.touch)) {
            stop = self.feeler.cast(self.shift, *way, &|shape| wanted(shape) && !is_passive(shape.body()))?;
        }
        let gone = stop.map_or(*way, |stop| way.normalize() * max(stop.travel, 0.0));
        self.shift += gone;
        *way -= gone;
        Ok(stop)
    }

    /// Whether a swing or a blow carries it into a dynamic body. The solver then shares out its momentum.
    fn is_thrown_at(&self, touch: &Touch) -> bool {
        let is_wall = self.settings.top_down || !self.is_floor(touch.normal);
        let is_thrown = self.gait.is_swinging || (is_wall && self.in_world(self.gait.knock).dot(&touch.normal) < 0.0);
        is_thrown && self.feeler.world.body(touch.body).is_some_and(is_passive)
    }

    /// Goes along `way`, and on along whatever it meets. `meet` is told of each surface.
    pub(super) fn slide(
        &mut self,
        mut way: Vector,
        wanted: &Wanted<'_>,
        mut meet: impl FnMut(&mut Self, Touch),
    ) -> Result<()> {
        let first_way = way;
        for _ in 0..MOST_TURNS {
            let Some(Stop { touch, .. }) = self.advance(&mut way, wanted)? else { break };
            meet(self, touch);
            way = along_surface(way, touch.normal);
            // In a corner, the second surface would turn the move back into the first.
            if way.dot(&first_way) <= 0.0 {
                break;
            }
        }
        Ok(())
    }

    /// The move of a character that is seen from above.
    fn roam(&mut self) -> Result<()> {
        let wish = self.in_world(Vector::new(self.gait.run, self.gait.rise) + self.gait.knock);
        self.slide(wish * self.dt, &everything, |stride, touch| {
            stride.run_into(touch, wish);
            let (normal, retreat) = (
                Vector::new(touch.normal.dot(&stride.right), touch.normal.dot(&stride.up)),
                stride.retreat(&touch, -touch.normal),
            );
            let stopped = |velocity: Vector| velocity + normal * max(-velocity.dot(&normal) - retreat, 0.0);
            [stride.gait.run, stride.gait.rise] = stopped(Vector::new(stride.gait.run, stride.gait.rise)).into();
            stride.gait.knock = stopped(stride.gait.knock);
        })
    }

    /// A vector that is given to the right and upward.
    pub(super) fn in_world(&self, vector: Vector) -> Vector {
        self.right * vector.x + self.up * vector.y
    }

    pub(super) fn is_slight(&self, way: Vector) -> bool {
        way.norm() < LEAST_MOVE * self.figure.skin
    }

    pub(super) fn is_floor(&self, normal: Vector) -> bool {
        normal.dot(&self.up) >= self.least_level
    }

    /// Whether a touch is of a floor that gives way, on which only the solver can tell how a landing ends.
    pub(super) fn is_loose_floor(&self, touch: &Touch) -> bool {
        self.is_floor(touch.normal) && self.feeler.world.body(touch.body).is_some_and(is_passive)
    }

    pub(super) fn note(&mut self, touch: Touch) {
        if !self.touches.iter().any(|other| other.shape == touch.shape && other.normal == touch.normal) {
            self.touches.push(touch);
        }
    }

    fn strike(&mut self, touch: Touch, velocity: Vector) {
        let own = self.feeler.world.body(touch.body).map(|body| body.velocity_at(touch.point)).unwrap_or_default();
        self.struck = self.struck.or(Some((touch, max((own - velocity).dot(&touch.normal), 0.0))));
    }

    /// Notes an obstacle, and pushes it if it can be pushed.
    pub(super) fn run_into(&mut self, touch: Touch, velocity: Vector) {
        self.note(touch);
        self.strike(touch, velocity + self.ground_velocity());
        if self.pushed.is_none() && self.feeler.world.body(touch.body).is_some_and(is_passive) {
            let level = self.right * -touch.normal.dot(&self.right).signum();
            let direction = if self.gait.ground.is_some() { level } else { -touch.normal };
            let speed = (velocity + self.ground_velocity()).dot(&direction);
            self.pushed = Some(Pushed { touch, direction, speed });
        }
    }

    /// How fast an obstacle gives way along a direction. The character need not slow down to less. Until a dynamic one
    /// has been pushed it is taken to be loose, so that brushing a rope does not end a jump.
    pub(super) fn retreat(&self, touch: &Touch, direction: Vector) -> Real {
        let Some(body) = self.feeler.world.body(touch.body) else { return 0.0 };
        let is_untried = is_passive(body) && self.gait.pushing.is_none_or(|pushing| pushing.body != touch.body);
        let gain = if is_untried { self.settings.push_force * self.dt / body.mass() } else { 0.0 };
        max((body.velocity_at(touch.point) - self.ground_velocity()).dot(&direction) + gain, 0.0)
    }

    /// Slows the character down to the speed of a wall.
    pub(super) fn halt_at(&mut self, touch: &Touch) {
        let side = -touch.normal.dot(&self.right).signum();
        if self.gait.drift * side > 0.0 {
            self.gait.drift = 0.0;
        }
        let most = self.retreat(touch, self.right * side);
        let Gait { run, swing, knock, .. } = &mut self.gait;
        [run, swing, &mut knock.x].into_iter().for_each(|speed| *speed = min(*speed * side, most) * side);
    }
}

/// What is left of `way` without the part that leads into a surface.
pub(super) fn along_surface(way: Vector, normal: Vector) -> Vector {
    way + normal * max(-way.dot(&normal), 0.0)
}
