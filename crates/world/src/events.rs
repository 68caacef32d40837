use bitflags::bitflags;
use jostle2d_base::{BodyId, ConstraintId, LinkId, Part, ParticlesId, PointId, ShapeId, copied};
use jostle2d_collision::internal::Sensed;
use jostle2d_math::{Real, Vector};

use crate::World;
use crate::body::Bodies;
use crate::clock::Clock;
use crate::shape::Shapes;

/// Something that happened in a step, or through an edit since.
///
/// A step reports in this order: what edits caused before it; contacts that were lost and bodies that were woken;
/// torn links; bodies set aside; bodies that a ricochet woke, and contacts that a blow broke; impacts;
/// contacts that began or ended by its motion;
/// overlaps that began, and those that ended; the same for particles; contact forces, and contacts that a load broke; broken constraints; bodies that fell asleep.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// # world.add_body(Body::fixed().shape(Shape::plane()))?;
/// let mut loudest = 0.0;
/// for _ in 0..60 {
///     world.step();
///     for event in world.events() {
///         if let Event::Impact(impact) = event {
///             loudest = impact.approach_speed.max(loudest);
///         }
///     }
/// }
/// assert!((loudest - 4.0).abs() < 0.2); // a fall of 0.8 m
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Event {
    /// Two shapes began to touch, or to push on each other. The contact lasts through sleep.
    BeginContact(ContactEvent),
    /// Two shapes parted, or one of them was removed. Every begin gets one end.
    EndContact(ContactEvent),
    /// A shape began to overlap a sensor, which is the first of the two.
    BeginSensor(ContactEvent),
    /// A shape left a sensor, or one of them was removed. Every begin gets one end.
    EndSensor(ContactEvent),
    /// Two shapes struck each other.
    Impact(Impact),
    /// A contact has taken its shapes' [break impulse](crate::Shape::break_impulse), and given way. They pass through
    /// each other until they have parted.
    ContactBroken(Impact),
    /// Two shapes pressed on each other with more than their [force threshold](crate::Shape::force_threshold).
    ContactForce(ContactForce),
    /// A body fell asleep.
    Sleep(BodyEvent),
    /// A body woke.
    Wake(BodyEvent),
    /// A body's motion was no longer a finite number. It was stopped where it last stood, and disabled.
    SetAside(BodyEvent),
    /// A constraint was overloaded, and has been removed.
    ConstraintBroken(ConstraintEvent),
    /// A link between two particles tore, and has been removed.
    LinkTorn(TearEvent),
    /// A point or a link of a system that asks for events began to touch a shape.
    BeginParticleContact(ParticleEvent),
    /// They parted, or one of them was removed. Every begin gets one end, in a later step.
    EndParticleContact(ParticleEvent),
    /// A point or a link of such a system entered a sensor, or passed through it.
    BeginParticleSensor(ParticleEvent),
    /// It left the sensor, or one of them was removed. Every begin gets one end, in a later step.
    EndParticleSensor(ParticleEvent),
}

bitflags! {
    /// The kinds of [`Event`] that a world reports. [`Event::SetAside`] is always reported.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct EventKinds: u32 {
        /// [`Event::BeginContact`] and [`Event::EndContact`], and the same for particles.
        const CONTACTS = 1;
        /// [`Event::Impact`].
        const IMPACTS = 2;
        /// [`Event::Sleep`] and [`Event::Wake`].
        const SLEEP = 4;
        /// [`Event::ConstraintBroken`], [`Event::ContactBroken`], [`Event::ContactForce`] and [`Event::LinkTorn`].
        const BREAKS = 8;
        /// [`Event::BeginSensor`] and [`Event::EndSensor`], and the same for particles.
        const SENSORS = 16;
    }
}

/// Two shapes. All of this stays readable after they have been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ContactEvent {
    /// The step, counted from 1. An edit counts toward the next step.
    pub step: u64,
    /// The shapes' bodies.
    pub bodies: [BodyId; 2],
    /// The shapes, in the same order at the begin and at the end.
    pub shapes: [ShapeId; 2],
    /// The bodies' user data.
    pub body_data: [u64; 2],
    /// The shapes' user data.
    pub shape_data: [u64; 2],
}

/// A blow between two shapes. They have one in a step at most, however many points they meet at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Impact {
    /// Who struck whom, and when.
    pub contact: ContactEvent,
    /// The centre of pressure, in the world.
    pub point: Vector,
    /// From the first shape toward the second.
    pub normal: Vector,
    /// How fast the shapes were closing along the normal.
    pub approach_speed: Real,
    /// Along the normal, in N·s, with the bounce.
    pub impulse: Real,
}

/// The load between two shapes over a step, however many points they meet at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ContactForce {
    /// Who pressed on whom, and when.
    pub contact: ContactEvent,
    /// Where, in the world.
    pub point: Vector,
    /// From the first shape toward the second.
    pub normal: Vector,
    /// Along the normal, in N: the step's whole impulse, blows too, over its length.
    pub force: Real,
}

/// One body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BodyEvent {
    /// The step, counted from 1. An edit counts toward the next step.
    pub step: u64,
    /// The body.
    pub body: BodyId,
    /// Its user data.
    pub user_data: u64,
}

/// A constraint that broke.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ConstraintEvent {
    /// The step, counted from 1.
    pub step: u64,
    /// The id that the constraint had.
    pub constraint: ConstraintId,
    /// Its body A, unless that was the world.
    pub body_a: Option<BodyId>,
    /// Its body B.
    pub body_b: BodyId,
    /// Its user data.
    pub user_data: u64,
    /// Its mean force on B over the step.
    pub force: Vector,
    /// Its mean torque on B over the step.
    pub torque: Real,
}

/// A link of a system of particles that tore.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TearEvent {
    /// The step, counted from 1.
    pub step: u64,
    /// The system.
    pub system: ParticlesId,
    /// Its user data.
    pub user_data: u64,
    /// The id that the link had.
    pub link: LinkId,
    /// The points that it joined.
    pub points: [PointId; 2],
    /// Midway between them.
    pub position: Vector,
}

/// A part of a system of particles, and a shape. All of this stays readable after they have been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ParticleEvent {
    /// The step, counted from 1.
    pub step: u64,
    /// The system.
    pub system: ParticlesId,
    /// Its point or link.
    pub part: Part,
    /// The shape.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The system's user data.
    pub user_data: u64,
    /// The shape's.
    pub shape_data: u64,
    /// The body's.
    pub body_data: u64,
}

impl Event {
    /// The step, counted from 1.
    pub fn step(&self) -> u64 {
        match self {
            Self::BeginContact(contact)
            | Self::EndContact(contact)
            | Self::BeginSensor(contact)
            | Self::EndSensor(contact)
            | Self::Impact(Impact { contact, .. })
            | Self::ContactBroken(Impact { contact, .. })
            | Self::ContactForce(ContactForce { contact, .. }) => contact.step,
            Self::Sleep(event) | Self::Wake(event) | Self::SetAside(event) => event.step,
            Self::ConstraintBroken(event) => event.step,
            Self::LinkTorn(event) => event.step,
            Self::BeginParticleContact(event)
            | Self::EndParticleContact(event)
            | Self::BeginParticleSensor(event)
            | Self::EndParticleSensor(event) => event.step,
        }
    }
}

impl ContactEvent {
    /// Whether one of the two bodies is this one.
    pub fn involves(&self, body: BodyId) -> bool {
        self.bodies.contains(&body)
    }

    /// The body that this one met, if it is one of the two.
    pub fn other(&self, body: BodyId) -> Option<BodyId> {
        self.bodies.iter().position(|&own| own == body).map(|side| self.bodies[1 - side])
    }
}

#[derive(Debug)]
pub(crate) struct EventQueue {
    pub(crate) kinds: EventKinds,
    pub(crate) list: Vec<Event>,
    /// How many were there to be read when the last call that steps returned.
    pub(crate) offered: usize,
}

copied!(EventQueue { kinds, list, offered });

impl EventQueue {
    pub(crate) fn new(kinds: EventKinds) -> Self {
        Self { kinds, list: Vec::new(), offered: 0 }
    }

    #[inline]
    pub(crate) fn reporter<'w>(&'w mut self, clock: &Clock, bodies: &'w Bodies, shapes: &'w Shapes) -> Reporter<'w> {
        Reporter { kinds: self.kinds, list: &mut self.list, step: clock.steps + 1, bodies, shapes }
    }

    /// Drops what the user has had the chance to read. What edits have caused since stays.
    pub(crate) fn drop_offered(&mut self) {
        self.list.drain(..std::mem::take(&mut self.offered));
    }

    pub(crate) fn offer(&mut self) {
        self.offered = self.list.len();
    }
}

impl World {
    /// The events of the last [`step`](World::step) or [`advance`](World::advance), and of edits since.
    /// The next such call drops those of the last one, read or not.
    pub fn events(&self) -> &[Event] {
        &self.events.list
    }

    /// Takes the [events](World::events), so that the world can be edited while they are read.
    pub fn take_events(&mut self) -> Vec<Event> {
        let mut taken = Vec::new();
        self.drain_events_into(&mut taken);
        taken
    }

    /// Moves the [events](World::events) to the end of `buffer`. With a buffer that is kept, this allocates nothing.
    pub fn drain_events_into(&mut self, buffer: &mut Vec<Event>) {
        buffer.append(&mut self.events.list);
        self.events.offered = 0;
    }
}

/// Makes events, with the ids and the user's data that they carry.
pub(crate) struct Reporter<'w> {
    pub(crate) kinds: EventKinds,
    pub(crate) list: &'w mut Vec<Event>,
    pub(crate) step: u64,
    bodies: &'w Bodies,
    pub(crate) shapes: &'w Shapes,
}

impl Reporter<'_> {
    pub(crate) fn add_body_event(&mut self, kind: fn(BodyEvent) -> Event, body: u32) {
        let Self { step, bodies: Bodies { records, .. }, .. } = *self;
        self.list.push(kind(BodyEvent { step, body: records.id(body), user_data: records[body].user_data }));
    }

    pub(crate) fn add_overlap(&mut self, Sensed { shapes, is_sensor, has_begun }: Sensed) {
        if self.kinds.contains(if is_sensor { EventKinds::SENSORS } else { EventKinds::CONTACTS }) {
            let kind = match (is_sensor, has_begun) {
                (true, true) => Event::BeginSensor,
                (true, false) => Event::EndSensor,
                (false, true) => Event::BeginContact,
                (false, false) => Event::EndContact,
            };
            self.list.push(kind(self.contact_event(shapes)));
        }
    }

    pub(crate) fn contact_event(&self, shapes: [u32; 2]) -> ContactEvent {
        let bodies = shapes.map(|shape| self.shapes[shape].body);
        ContactEvent {
            step: self.step,
            bodies: bodies.map(|body| self.bodies.records.id(body)),
            shapes: shapes.map(|shape| self.shapes.id(shape)),
            body_data: bodies.map(|body| self.bodies.records[body].user_data),
            shape_data: shapes.map(|shape| self.shapes[shape].user_data),
        }
    }
}
