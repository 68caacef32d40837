//! The events that were unread. All of it is format version 1.

use jostle2d_base::{persist, persist_tagged};

use crate::{BodyEvent, ConstraintEvent, ContactEvent, Event, Impact, TearEvent};

persist!(ContactEvent { step, bodies, shapes, body_data, shape_data });
persist!(Impact { contact, point, normal, approach_speed, impulse });
persist!(BodyEvent { step, body, user_data });
persist!(ConstraintEvent { step, constraint, body_a, body_b, user_data, force, torque });
persist!(TearEvent { step, system, user_data, link, points, position });

persist_tagged! { Event {
    0u8 BeginContact, 1u8 EndContact, 2u8 BeginSensor, 3u8 EndSensor, 4u8 Impact,
    5u8 Sleep, 6u8 Wake, 7u8 SetAside, 8u8 ConstraintBroken, 9u8 LinkTorn
} }
