//! The motors and limits of any kind of joint, and the keys that work a motor.

use jostle2d::prelude::*;
use jostle2d::{ConstraintRef, Result};

use crate::Keys;

/// A getter and a setter for what several kinds have. The getter gives `None` for the other kinds.
macro_rules! shared_field {
    ($get:ident, $set:ident, $type:ty, $($kind:ident.$field:ident),+) => {
        pub(crate) fn $get(joint: ConstraintRef<'_>) -> Option<$type> {
            None$(.or_else(|| joint.get::<$kind>().map(|own| own.$field)))+
        }

        pub(crate) fn $set(world: &mut World, id: ConstraintId, value: $type) -> Result<()> {
            let mut joint = world.constraint_mut(id)?;
            $(if joint.get().get::<$kind>().is_some() {
                return joint.edit(|own: &mut $kind| own.$field = value);
            })+
            Ok(())
        }
    };
}

shared_field!(
    motor,
    set_motor,
    Option<Motor>,
    Revolute.motor,
    Prismatic.motor,
    Distance.motor,
    Wheel.motor,
    Cable.winch
);
shared_field!(limits, set_limits, Option<[Real; 2]>, Revolute.limits, Prismatic.limits, Distance.limits, Wheel.limits);

/// The pairs of keys that a motor can be bound to, after none.
pub(crate) const KEY_PAIRS: &[&str] = &["none", "left, right", "down, up"];

/// The top three bytes of user data that holds a binding.
const BOUND: u64 = 0x6b_65_79;

/// It is kept in the joint's user data, so that it is copied, undone and saved with the joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Binding {
    /// An index into [`KEY_PAIRS`].
    pub pair: usize,
    /// While the second key is held. The first gives the opposite, and with neither the motor brakes.
    pub speed: Real,
}

impl Binding {
    pub(crate) fn of(joint: ConstraintRef<'_>) -> Option<Self> {
        let data = joint.user_data();
        let binding = Self { pair: usize::from((data >> 32) as u8), speed: Real::from_bits(data as u32) };
        (data >> 40 == BOUND && (1..KEY_PAIRS.len()).contains(&binding.pair)).then_some(binding)
    }

    pub(crate) fn to_user_data(self) -> u64 {
        BOUND << 40 | (self.pair as u64) << 32 | u64::from(self.speed.to_bits())
    }
}

/// Before a step: sets the speed of each motor that is bound to keys.
pub(crate) fn obey(world: &mut World, keys: Keys) -> Result<()> {
    let bound = world.constraints().filter_map(|joint| Some((joint.id(), Binding::of(joint)?, motor(joint)??)));
    for (id, Binding { pair, speed }, motor) in bound.collect::<Vec<_>>() {
        let way = if pair == 1 { keys.sideways() } else { Real::from(i8::from(keys.up) - i8::from(keys.down)) };
        set_motor(world, id, Some(Motor::speed(way * speed, motor.max_force)))?;
    }
    Ok(())
}
