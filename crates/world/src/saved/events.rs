//! The events that were unread. All of it is fixed: since format version 1, and for particles that touch, forces and broken contacts since 2.

use jostle2d_base::{persist, persist_tagged};

use crate::{BodyEvent, ConstraintEvent, ContactEvent, ContactForce, Event, Impact, ParticleEvent, TearEvent};

persist!(ContactEvent { step, bodies, shapes, body_data, shape_data });
persist!(Impact { contact, point, normal, approach_speed, impulse });
persist!(ContactForce { contact, point, normal, force });
persist!(BodyEvent { step, body, user_data });
persist!(ConstraintEvent { step, constraint, body_a, body_b, user_data, force, torque });
persist!(TearEvent { step, system, user_data, link, points, position });
persist!(ParticleEvent { step, system, part, shape, body, user_data, shape_data, body_data });

persist_tagged! { Event {
    0u8 BeginContact, 1u8 EndContact, 2u8 BeginSensor, 3u8 EndSensor, 4u8 Impact,
    5u8 Sleep, 6u8 Wake, 7u8 SetAside, 8u8 ConstraintBroken, 9u8 LinkTorn,
    10u8 BeginParticleContact, 11u8 EndParticleContact, 12u8 BeginParticleSensor, 13u8 EndParticleSensor,
    14u8 ContactBroken, 15u8 ContactForce
} }
