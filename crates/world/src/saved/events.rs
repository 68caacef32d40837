//! The events that were unread. All of it is format version 1.

use jostle2d_base::{DAMAGED, Persist, Result, persist};

use crate::{BodyEvent, ConstraintEvent, ContactEvent, Event, Impact, TearEvent};

persist!(ContactEvent { step, bodies, shapes, body_data, shape_data });
persist!(Impact { contact, point, normal, approach_speed, impulse });
persist!(BodyEvent { step, body, user_data });
persist!(ConstraintEvent { step, constraint, body_a, body_b, user_data, force, torque });
persist!(TearEvent { step, system, user_data, link, points, position });

macro_rules! tagged {
    ($($tag:literal $variant:ident),+) => {
        #[doc(hidden)]
        impl Persist for Event {
            fn save(&self, bytes: &mut Vec<u8>) {
                match *self {
                    $(Self::$variant(event) => ($tag, event).save(bytes),)+
                }
            }

            fn load(bytes: &mut &[u8]) -> Result<Self> {
                match u8::load(bytes)? {
                    $($tag => Persist::load(bytes).map(Self::$variant),)+
                    _ => Err(DAMAGED),
                }
            }
        }
    };
}

tagged! {
    0u8 BeginContact, 1u8 EndContact, 2u8 BeginSensor, 3u8 EndSensor, 4u8 Impact,
    5u8 Sleep, 6u8 Wake, 7u8 SetAside, 8u8 ConstraintBroken, 9u8 LinkTorn
}
