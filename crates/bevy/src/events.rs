//! What a step reports. Each event is written once as a message, and is triggered for each entity that it is about.

use bevy_app::App;
use bevy_ecs::event::EntityTrigger;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use jostle2d::{ContactEvent, ShapeRef};

use crate::{Joint, PhysicsWorld};

/// A collider and its body, which may be one entity. They may have been despawned. For what was added to the engine's world
/// directly they are `Entity::PLACEHOLDER`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Party {
    /// The entity of the shape.
    pub collider: Entity,
    /// The entity of its body.
    pub body: Entity,
}

impl Party {
    pub(crate) const NONE: Self = Self { collider: Entity::PLACEHOLDER, body: Entity::PLACEHOLDER };

    pub(crate) fn of(shape: ShapeRef<'_>) -> Self {
        Self { collider: entity(shape.user_data()), body: entity(shape.body().user_data()) }
    }

    fn both(contact: &ContactEvent) -> [Self; 2] {
        [0, 1].map(|side| Self { collider: entity(contact.shape_data[side]), body: entity(contact.body_data[side]) })
    }

    fn entities(self) -> impl Iterator<Item = Entity> {
        let body = Some(self.body).filter(|&body| body != self.collider);
        [self.collider].into_iter().chain(body).filter(|&entity| entity != Entity::PLACEHOLDER)
    }
}

fn entity(user_data: u64) -> Entity {
    Entity::try_from_bits(user_data).unwrap_or(Entity::PLACEHOLDER)
}

macro_rules! events {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
            #[non_exhaustive]
            pub struct $name {
                /// The entity that it is triggered for.
                pub entity: Entity,
                $($(#[$field_doc])* pub $field: $type,)*
            }
        )*

        pub(crate) fn register(app: &mut App) {
            $(app.add_message::<$name>();)*
        }
    };
}

events! {
    /// Two colliders began to touch. The contact lasts through sleep.
    ContactBegan {
        /// The side that `entity` is on.
        own: Party,
        /// The other side.
        other: Party,
    }
    /// Two colliders parted, or one was removed. Every begin gets one end.
    ContactEnded {
        /// The side that `entity` is on.
        own: Party,
        /// The other side.
        other: Party,
    }
    /// Two colliders struck each other.
    Impact {
        /// The side that `entity` is on.
        own: Party,
        /// The other side.
        other: Party,
        /// The centre of pressure, in the world.
        point: Vec2,
        /// From the own side toward the other.
        normal: Vec2,
        /// How fast they were closing.
        approach_speed: f32,
        /// Along the normal, with the bounce.
        impulse: f32,
    }
    /// A collider began to overlap a sensor.
    SensorEntered {
        /// The sensor.
        sensor: Party,
        /// What entered it.
        visitor: Party,
    }
    /// A collider left a sensor, or one of them was removed. Every entry gets one exit.
    SensorExited {
        /// The sensor.
        sensor: Party,
        /// What left it.
        visitor: Party,
    }
    /// A joint was overloaded. Its component is removed once the observers have run.
    JointBroken {
        /// The entity of the joint.
        joint: Entity,
        /// Its body A, unless that was the world.
        a: Option<Entity>,
        /// Its body B.
        b: Entity,
        /// Its mean force on B over the step.
        force: Vec2,
        /// Its mean torque on B over the step.
        torque: f32,
    }
}

/// `make` is given an entity, and the side that it is on.
fn send<E>(world: &mut World, sides: [Party; 2], make: impl Fn(Entity, usize) -> E)
where
    E: Message + for<'a> Event<Trigger<'a> = EntityTrigger> + EntityEvent,
{
    world.write_message(make(sides[0].collider, 0));
    for (side, party) in sides.into_iter().enumerate() {
        party.entities().for_each(|entity| world.trigger(make(entity, side)));
    }
}

pub(crate) fn are_due(physics: Res<PhysicsWorld>) -> bool {
    !physics.events().is_empty()
}

pub(crate) fn report(world: &mut World, mut events: Local<Vec<jostle2d::Event>>) {
    use jostle2d::Event;
    events.extend_from_slice(world.get_resource::<PhysicsWorld>().map_or(&[], |physics| physics.events()));
    for event in events.drain(..) {
        match event {
            Event::BeginContact(contact) => {
                let both = Party::both(&contact);
                send(world, both, |entity, side| ContactBegan { entity, own: both[side], other: both[1 - side] });
            }
            Event::EndContact(contact) => {
                let both = Party::both(&contact);
                send(world, both, |entity, side| ContactEnded { entity, own: both[side], other: both[1 - side] });
            }
            Event::Impact(jostle2d::Impact { contact, point, normal, approach_speed, impulse, .. }) => {
                let (both, point, normals) = (Party::both(&contact), point.into(), [normal, -normal].map(Vec2::from));
                send(world, both, |entity, side| Impact {
                    entity,
                    own: both[side],
                    other: both[1 - side],
                    point,
                    normal: normals[side],
                    approach_speed,
                    impulse,
                });
            }
            Event::BeginSensor(contact) => {
                let both @ [sensor, visitor] = Party::both(&contact);
                send(world, both, |entity, _| SensorEntered { entity, sensor, visitor });
            }
            Event::EndSensor(contact) => {
                let both @ [sensor, visitor] = Party::both(&contact);
                send(world, both, |entity, _| SensorExited { entity, sensor, visitor });
            }
            Event::ConstraintBroken(broken) => report_break(world, &broken),
            Event::SetAside(body) => {
                log::error!(
                    "the body of entity {} has been disabled, since its motion was not finite",
                    entity(body.user_data)
                );
            }
            _ => {}
        }
    }
    world.flush();
}

fn report_break(world: &mut World, broken: &jostle2d::ConstraintEvent) {
    let joint = entity(broken.user_data);
    let link = world.get_resource::<PhysicsWorld>().and_then(|physics| physics.links.joint(joint));
    let Some(own) = link.filter(|link| link.id == broken.constraint).map(|link| link.joint.clone()) else { return };
    let event =
        JointBroken { entity: joint, joint, a: own.a, b: own.b, force: broken.force.into(), torque: broken.torque };
    world.write_message(event);
    let bodies = own.a.into_iter().chain([own.b]).filter(|&body| body != joint);
    [joint].into_iter().chain(bodies).for_each(|entity| world.trigger(JointBroken { entity, ..event }));
    // An observer may have put another in its place.
    world.flush();
    if world.get::<Joint>(joint) == Some(&own) {
        world.entity_mut(joint).remove::<Joint>();
    }
}
