//! The controller that is a character in its world.
//!
//! Before a step it plans its move with shape casts, and hands that to its dynamic body as a velocity. The plan keeps
//! clear of everything, so the solver leaves it alone unless something else strikes or pulls the character. What the
//! solver has changed is [felt](super::feeling) after the step, and goes into the next plan.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use jostle2d_base::{BodyId, Error, Persist, Result, is_finite, is_numeric, persist, require};
use jostle2d_constraints::Similarity;
use jostle2d_math::{Position, Real, Rotation, Vector, angle_between};
use jostle2d_world::{BodyRef, ContactEdit, Control, Controller, Hooks, World};

use super::feeler::{Preview, Surface};
use super::figure::Figure;
use super::gait::{Gait, Intent};
use super::stride::{LEAST_MOVE, Outcome, Stride};
use super::tethers::own_links;
use super::{CharacterSettings, Touch};
use crate::support::{acting_gravity, direction, find_body, is_dynamic};

/// The most that a body takes as a speed. Two that were accepted can add up to more, halfway through an update.
const FASTEST: Real = 1e18;

/// In radians. Less is rounding, and would keep the body awake.
const LEAST_TURN: Real = 1e-5;

/// In a step. After each, the character plans anew.
const MOST_BREAKS: u32 = 8;

/// The cosine of the angle, some 170°, past which a change of gravity is a flip rather than a turn.
const FLIPPED: Real = -0.985;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Walker {
    pub(super) settings: CharacterSettings,
    pub(super) up: Vector,
    /// −1 where y points down, so that walking forward is toward +x there too.
    pub(super) handedness: Real,
    /// Its width and its present height, as it last saw them.
    pub(super) size: Vector,
    pub(super) intent: Intent,
    pub(super) gait: Gait,
    pub(super) touches: Vec<Touch>,
    /// Within a step: where the plan ends, and its velocity. Between steps: where the body was left, and how fast.
    /// Whatever differs from that is the doing of something else.
    pub(super) place: Position,
    pub(super) velocity: Vector,
    pub(super) plan: Option<Plan>,
    /// Found anew for each plan.
    pub(super) own_links: Vec<BodyId>,
    pub(super) mailbox: Mailbox,
}

persist!(Walker { settings, up, handedness, size, intent, gait, touches, place, velocity, ..plan, own_links, mailbox });

/// What the rest of a step needs to know of its plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plan {
    pub(super) shift: Vector,
    pub(super) dt: Real,
    pub(super) skin: Real,
    /// How fast it falls toward a dynamic body that the solver is to land it on.
    pub(super) closing: Real,
}

/// Where a [`Character`](super::Character) that has been updated finds the outcome of the step. It is not state.
#[derive(Debug, Default)]
pub(super) struct Mailbox(pub(super) Option<Arc<OnceLock<Walker>>>);

impl Clone for Mailbox {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl PartialEq for Mailbox {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Walker {
    pub(super) fn new(world: &World, body: BodyRef<'_>, size: Vector, mut settings: CharacterSettings) -> Self {
        settings.top_down |= settings.up.is_none() && settings.gravity.is_none() && world.gravity() == Vector::zeros();
        let up = Self::up_in(world, &settings);
        Self {
            settings,
            up,
            handedness: if body.direction_to_local(up).y < 0.0 { -1.0 } else { 1.0 },
            size,
            intent: Intent::default(),
            gait: Gait::default(),
            touches: Vec::new(),
            place: Position::from_f64(body.precise_position()),
            velocity: Vector::zeros(),
            plan: None,
            own_links: Vec::new(),
            mailbox: Mailbox::default(),
        }
    }

    pub(super) fn up_in(world: &World, settings: &CharacterSettings) -> Vector {
        direction(settings.up.unwrap_or(-world.gravity())).unwrap_or(Vector::y())
    }

    pub(super) fn right(&self) -> Vector {
        Vector::new(self.up.y, -self.up.x) * self.handedness
    }

    pub(super) fn gravity(&self, world: &World) -> Real {
        self.settings.gravity.unwrap_or_else(|| acting_gravity(world).norm())
    }

    fn plan_step(&mut self, world: &mut World, hooks: &mut dyn Hooks, id: BodyId) -> Result<()> {
        let body = find_body(world, id)?;
        if !is_dynamic(body) || !body.is_enabled() || body.kept_velocity().is_some() {
            return Ok(());
        }
        self.follow_gravity(world.gravity());
        self.feel_edits(world, body);
        self.own_links = own_links(world, body);
        let (figure, dt, bridge) = (self.change_posture(world, hooks, id)?, world.dt(), self.bridge());

        let Outcome { shift, pushed, closing, .. } = self.find_move(world, hooks, id, &figure)?;
        let body = find_body(world, id)?;
        let turn = angle_between(body.direction_to_world([0.0, self.handedness]), self.up);
        self.place = Position::from_f64(body.precise_position()) + shift;
        // On a rope it has its weight throughout the step, or a winch that is too weak could still gain on it.
        let fall = self.up * if self.gait.is_swinging { -self.gravity(world) * dt } else { 0.0 };
        let start = (shift / dt - 0.5 * fall).map(|part| part.clamp(-FASTEST, FASTEST));
        self.velocity = start + fall;
        self.plan = Some(Plan { shift, dt, skin: figure.skin, closing });

        let (lack, mass, angle) = (start - body.velocity(), body.mass(), body.angle());
        let mut body = world.body_mut(id)?;
        if turn.abs() > LEAST_TURN {
            body.set_angle(angle + turn)?;
        }
        // Setting a velocity would keep the body awake, with all that it touches.
        if lack.norm() * dt > LEAST_MOVE * figure.skin {
            body.set_velocity(start)?;
        } else if lack != Vector::zeros() {
            body.apply_ambient_force(lack * (mass / dt), 0.0)?;
        }
        if fall != Vector::zeros() {
            body.apply_ambient_force(fall * (mass / dt), 0.0)?;
        }
        self.push(world, pushed)?;
        self.bear_down(world, id)?;
        self.weigh_down_link(world, bridge, mass)
    }

    /// Plans the move, and again each time that it breaks through something.
    fn find_move(&mut self, world: &mut World, hooks: &mut dyn Hooks, id: BodyId, figure: &Figure) -> Result<Outcome> {
        let mut breaks = 0;
        loop {
            let (body, mut touches) = (find_body(world, id)?, std::mem::take(&mut self.touches));
            touches.clear();
            let outcome;
            (outcome, self.touches) = with_preview(world, body, hooks, |preview| {
                Stride::new(self, world, body, figure, preview, touches).plan()
            })?;
            let loads = [outcome.struck, outcome.gait.ground.map(|ground| (ground.touch, 0.0))];
            if breaks == MOST_BREAKS || !self.breaks_through(world, id, loads)? {
                (self.gait, self.intent) = (outcome.gait, outcome.intent);
                return Ok(outcome);
            }
            breaks += 1;
        }
    }

    fn follow_gravity(&mut self, gravity: Vector) {
        let Some(up) = direction(-gravity).filter(|_| self.settings.follows_gravity()) else { return };
        // When gravity flips, the character falls to the ceiling without turning over, and right stays right.
        if up.dot(&self.up) < FLIPPED {
            (self.handedness, self.gait.rise, self.gait.ground) = (-self.handedness, -self.gait.rise, None);
        }
        self.up = up;
    }
}

/// Runs some work that may ask what the hooks and the contact materials make of a character's touches.
pub(super) fn with_preview<T>(
    world: &World,
    body: BodyRef<'_>,
    hooks: &mut dyn Hooks,
    work: impl FnOnce(&Preview<'_>) -> Result<T>,
) -> Result<T> {
    let (shape, hooks) = (body.shapes().next().ok_or(Error::not_found("shape"))?, RefCell::new(hooks));
    work(&|touch, gap| {
        if touch.link.is_some() {
            return Some(Surface { friction: shape.friction(), velocity: 0.0 });
        }
        let contact =
            world.preview_contact([shape.id(), touch.shape], touch.point, touch.normal, gap, *hooks.borrow_mut())?;
        Some(Surface { friction: contact.friction(), velocity: contact.surface_velocity() })
    })
}

impl Controller for Walker {
    const NAME: &'static str = "character";

    // Only a body that has lost its shape, or numbers far out of range, are refused. It then coasts.
    fn act(&mut self, Control { world, hooks, body, .. }: Control<'_>) {
        body.map(|body| self.plan_step(world, hooks, body));
    }

    fn review_contact(&self, contact: &mut ContactEdit<'_>) {
        self.plan.into_iter().for_each(|plan| self.make_way(contact, plan));
    }

    fn react(&mut self, Control { world, hooks, body, .. }: Control<'_>) {
        body.zip(self.plan.take()).map(|(body, plan)| self.feel_step(world, hooks, body, plan));
        if let Some(mailbox) = self.mailbox.0.take() {
            mailbox.get_or_init(|| self.clone());
        }
    }

    fn check(&self) -> Result<()> {
        let is_sound = is_numeric(self)
            && is_finite(&((self.size, self.intent, self.gait), self.place, self.velocity))
            && (self.up.norm() - 1.0).abs() < 1e-3
            && self.handedness.abs() == 1.0;
        require(is_sound, "a character's state", "must be finite").and(self.settings.check())
    }

    fn transform(&mut self, change: &Similarity) {
        let rotation = Rotation::new(change.angle);
        (self.place, self.velocity) = (change.position(self.place), rotation * self.velocity);
        if let Some(up) = &mut self.settings.up {
            (*up, self.up) = (rotation * *up, rotation * self.up);
        }
        self.gait.ground = self.gait.ground.filter(|_| change.angle == 0.0);
        self.gait.ground.iter_mut().for_each(|ground| ground.expected = change.point(ground.expected));
        let touches = self.touches.iter_mut().chain(self.gait.ground.iter_mut().map(|ground| &mut ground.touch));
        touches.for_each(|touch| touch.point = change.point(touch.point));
    }

    fn mirror(&mut self) {
        let Gait { run, drift, swing, knock, .. } = &mut self.gait;
        let ups = self.settings.up.iter_mut().chain([&mut self.up]).map(|up| &mut up.x);
        let speeds = [run, drift, swing, &mut knock.x, &mut self.velocity.x].into_iter().chain(&mut self.intent.walk);
        speeds.chain(ups).for_each(|number| *number = -*number);
        (self.gait.ground, self.gait.pushing, self.gait.towing, self.gait.brace) = (None, None, None, 0.0);
        self.touches.clear();
    }

    fn save_settings(&self, bytes: &mut Vec<u8>) {
        let Gait { run, rise, drift, swing, knock, .. } = self.gait;
        ((self.settings, self.intent), [run, rise, drift, swing], knock).save(bytes);
    }
}
