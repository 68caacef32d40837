//! The engine's plain structs, whose fields are options when something is made, and properties afterwards.

use jostle2d::dynamics::Law;
use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use crate::bridge::Result;
use crate::options::Options;
use crate::value::{Read, object, write_as};

pub(crate) trait Record: Sized {
    const KEYS: &'static [&'static str];

    /// `None` for a key that it lacks.
    fn get(&self, key: &str) -> Option<JsValue>;

    /// Passes over a key that it lacks.
    fn set(&mut self, key: &str, value: &JsValue) -> Result<()>;

    /// This record with the fields that the options give.
    fn with(mut self, options: &mut Options) -> Result<Self> {
        for key in Self::KEYS {
            if let Some(value) = options.raw(key) {
                self.set(key, &value).map_err(|fault| fault.at(key))?;
            }
        }
        Ok(self)
    }

    fn to_object(&self) -> JsValue {
        let keys: String = Self::KEYS.iter().flat_map(|key| [key, " "]).collect();
        crate::bridge::object(&keys, Self::KEYS.iter().filter_map(|key| self.get(key)).collect())
    }
}

/// `Type { key => field, … }`.
macro_rules! records {
    ($($type:ty { $($key:ident => $field:ident),+ $(,)? })+) => {$(
        impl crate::record::Record for $type {
            const KEYS: &'static [&'static str] = &[$(stringify!($key)),+];

            fn get(&self, key: &str) -> Option<wasm_bindgen::JsValue> {
                match key {
                    $(stringify!($key) => Some(crate::value::Write::write(Clone::clone(&self.$field))),)+
                    _ => None,
                }
            }

            fn set(&mut self, key: &str, value: &wasm_bindgen::JsValue) -> crate::bridge::Result<()> {
                match key {
                    $(stringify!($key) => self.$field = crate::value::Read::read(value)?,)+
                    _ => {}
                }
                Ok(())
            }
        }
    )+};
}
pub(crate) use records;

records! {
    Motor { speed => speed, maxForce => max_force, target => target }
    ContactMaterial {
        friction => friction,
        staticFriction => static_friction,
        rollingResistance => rolling_resistance,
        restitution => restitution,
        surfaceVelocity => surface_velocity,
        softness => softness,
        frictionSoftness => friction_softness,
    }
}

impl Read for Motor {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| Self::speed(options.need("speed")?, options.need("maxForce")?).with(options))
    }
}

impl Read for ContactMaterial {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| Self::new().with(options))
    }
}

impl Read for Softness {
    fn read(value: &JsValue) -> Result<Self> {
        if value.as_string().is_some_and(|word| word == "rigid") {
            return Ok(Self::RIGID);
        }
        Options::parse(value, |options| {
            if let Some(hertz) = options.take("hertz")? {
                return Ok(Self::from_frequency(hertz, options.need("dampingRatio")?));
            }
            let stiffness = options.need("stiffness")?;
            Ok(match options.take("relaxation")? {
                Some(relaxation) => Self::from_relaxation(stiffness, relaxation),
                None => Self::new(stiffness, options.or("damping", 0.0)?),
            })
        })
    }
}

write_as! {
    Motor => |motor| motor.to_object();
    ContactMaterial => |material| material.to_object();
    Softness => |softness| match softness.law() {
        (Law::Physical, [stiffness, damping]) => object! { stiffness: stiffness, damping: damping },
        (Law::Frequency, [hertz, ratio]) => object! { hertz: hertz, dampingRatio: ratio },
        (Law::Relaxation, [stiffness, relaxation]) => object! { stiffness: stiffness, relaxation: relaxation },
        _ => "rigid".into(),
    };
}
