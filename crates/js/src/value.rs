//! The engine's values as JavaScript's, and back.

use std::sync::Arc;

use jostle2d::base::{AreaId, DrainId, EmitterId, Key, LinkId, Part, PointId};
use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use crate::bridge::{self, Fault, Result};
use crate::options::Options;

/// What can be an argument or an option.
pub(crate) trait Read: Sized {
    fn read(value: &JsValue) -> Result<Self>;
}

/// What can be a result.
pub(crate) trait Write {
    fn write(self) -> JsValue;
}

/// A plain object with these keys and values.
macro_rules! object {
    ($($key:ident: $value:expr),+ $(,)?) => {
        crate::bridge::object(concat!($(stringify!($key), " "),+), vec![$(crate::value::Write::write($value)),+])
    };
}
pub(crate) use object;

/// A value that is one of a few words.
macro_rules! words {
    ($type:ty { $($word:literal => $value:path),+ $(,)? }) => {
        impl crate::value::Read for $type {
            fn read(value: &wasm_bindgen::JsValue) -> crate::bridge::Result<Self> {
                crate::value::choose(value, &[$($word),+]).map(|index| [$($value),+][index])
            }
        }

        impl crate::value::Write for $type {
            fn write(self) -> wasm_bindgen::JsValue {
                [$(($word, $value)),+].into_iter().find(|pair| pair.1 == self).map(|pair| pair.0).write()
            }
        }
    };
}
pub(crate) use words;

/// Which of some words a value is.
pub(crate) fn choose(value: &JsValue, words: &[&str]) -> Result<usize> {
    let word = value.as_string();
    let index = words.iter().position(|&known| Some(known) == word.as_deref());
    index.ok_or_else(|| Fault::expected(&["one of ", &words.join(", ")].concat(), value))
}

impl Read for JsValue {
    fn read(value: &JsValue) -> Result<Self> {
        Ok(value.clone())
    }
}

impl Read for bool {
    fn read(value: &JsValue) -> Result<Self> {
        value.as_bool().ok_or_else(|| Fault::expected("true or false", value))
    }
}

impl Read for String {
    fn read(value: &JsValue) -> Result<Self> {
        value.as_string().ok_or_else(|| Fault::expected("a string", value))
    }
}

impl Read for Arc<str> {
    fn read(value: &JsValue) -> Result<Self> {
        String::read(value).map(Self::from)
    }
}

impl Read for f64 {
    fn read(value: &JsValue) -> Result<Self> {
        value.as_f64().filter(|number| !number.is_nan()).ok_or_else(|| Fault::expected("a number", value))
    }
}

impl Read for Real {
    fn read(value: &JsValue) -> Result<Self> {
        f64::read(value).map(|number| number as Self)
    }
}

fn whole(value: &JsValue, least: f64, most: f64, what: &str) -> Result<i64> {
    let fits = |number: &f64| (least..=most).contains(number) && number.trunc() == *number;
    value.as_f64().filter(fits).map(|number| number as i64).ok_or_else(|| Fault::expected(what, value))
}

impl Read for u32 {
    fn read(value: &JsValue) -> Result<Self> {
        whole(value, 0.0, Self::MAX.into(), "a whole number from 0 to 4294967295").map(|number| number as Self)
    }
}

impl Read for usize {
    fn read(value: &JsValue) -> Result<Self> {
        u32::read(value).map(|number| number as Self)
    }
}

impl Read for i32 {
    fn read(value: &JsValue) -> Result<Self> {
        whole(value, Self::MIN.into(), Self::MAX.into(), "a whole number of 32 bits").map(|number| number as Self)
    }
}

/// A group or a mask. JavaScript's `~` and `<<` make negative numbers, which stand for the same bits.
pub(crate) struct Bits(pub(crate) u32);

impl Read for Bits {
    fn read(value: &JsValue) -> Result<Self> {
        whole(value, i32::MIN.into(), u32::MAX.into(), "a whole number of 32 bits").map(|number| Self(number as u32))
    }
}

impl From<Bits> for u32 {
    fn from(bits: Bits) -> Self {
        bits.0
    }
}

impl Read for [f64; 2] {
    fn read(value: &JsValue) -> Result<Self> {
        Ok([bridge::coordinate(value, 0)?, bridge::coordinate(value, 1)?])
    }
}

impl Read for Vector {
    fn read(value: &JsValue) -> Result<Self> {
        <[f64; 2]>::read(value).map(|[x, y]| Self::new(x as Real, y as Real))
    }
}

/// Limits.
impl Read for [Real; 2] {
    fn read(value: &JsValue) -> Result<Self> {
        Vec::read(value)?.try_into().map_err(|_| Fault::expected("[lower, upper]", value))
    }
}

impl Read for Aabb {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| Ok(Self::new(options.need::<Vector>("min")?, options.need::<Vector>("max")?)))
    }
}

impl<T: Read> Read for Option<T> {
    fn read(value: &JsValue) -> Result<Self> {
        if value.is_null_or_undefined() { Ok(None) } else { T::read(value).map(Some) }
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(value: &JsValue) -> Result<Self> {
        let mut list = Self::new();
        for item in bridge::items(value)? {
            list.push(T::read(&item).map_err(|fault| fault.at(&list.len().to_string()))?);
        }
        Ok(list)
    }
}

macro_rules! write_as {
    ($($type:ty => |$value:pat_param| $written:expr;)+) => {$(
        impl crate::value::Write for $type {
            fn write(self) -> wasm_bindgen::JsValue {
                let $value = self;
                $written
            }
        }
    )+};
}
pub(crate) use write_as;

write_as! {
    JsValue => |value| value;
    () => |()| JsValue::UNDEFINED;
    bool => |value| value.into();
    Real => |value| value.into();
    f64 => |value| value.into();
    u32 => |value| value.into();
    i32 => |value| value.into();
    usize => |value| (value as f64).into();
    u64 => |value| (value as f64).into();
    &str => |value| value.into();
    Arc<str> => |value| (*value).into();
    [f64; 2] => |[x, y]| bridge::vector(x, y);
    Vector => |vector| bridge::vector(vector.x.into(), vector.y.into());
    [Real; 2] => |limits| Vec::from(limits).write();
    Aabb => |aabb| object! { min: aabb.min, max: aabb.max };
}

impl<T: Write> Write for Option<T> {
    fn write(self) -> JsValue {
        self.map_or(JsValue::NULL, T::write)
    }
}

impl<T: Write> Write for Vec<T> {
    fn write(self) -> JsValue {
        list(self)
    }
}

pub(crate) fn list(items: impl IntoIterator<Item: Write>) -> JsValue {
    bridge::list(items.into_iter().map(Write::write).collect())
}

/// x, y, x, y and so on.
pub(crate) fn coordinates(vectors: impl IntoIterator<Item = Vector>) -> Vec<Real> {
    vectors.into_iter().flat_map(<[Real; 2]>::from).collect()
}

/// The classes of the package, in the order of `CLASSES` in `ts/classes.ts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    World,
    Body,
    Shape,
    Constraint,
    Character,
    Vehicle,
    Field,
    Particles,
    Point,
    Link,
    Area,
    Emitter,
    Drain,
}

/// A number has 53 bits. Four gigabytes hold fewer slots than this, and the rest count a quarter of a billion uses of each.
const SLOTS: u64 = 1 << 24;

/// The number that stands for no id. No live slot has generation zero.
pub(crate) const NO_ID: f64 = 0.0;

pub(crate) fn to_number(id: impl Key) -> f64 {
    (u64::from(id.generation()) * SLOTS + u64::from(id.slot())) as f64
}

pub(crate) fn from_number<K: Key>(number: f64) -> K {
    K::from_parts((number as u64 % SLOTS) as u32, (number as u64 / SLOTS) as u32)
}

/// The object that stands for something in a world.
pub(crate) fn handle(class: Class, id: impl Key) -> JsValue {
    bridge::handle(class as u8, to_number(id), NO_ID)
}

macro_rules! handles {
    ($($id:ty => $class:ident),+) => {$(
        impl Read for $id {
            fn read(value: &JsValue) -> Result<Self> {
                Ok(from_number(bridge::id_of(value, Class::$class as u8, NO_ID)?))
            }
        }

        write_as! { $id => |id| handle(Class::$class, id); }
    )+};
}

handles!(BodyId => Body, ShapeId => Shape, ConstraintId => Constraint, ControllerId => Field, ParticlesId => Particles);

/// The id of something in a system of particles, which means nothing without that system's.
pub(crate) struct Within<K>(pub(crate) ParticlesId, pub(crate) K);

macro_rules! parts {
    ($($id:ty => $class:ident),+) => {write_as! {$(
        Within<$id> => |Within(system, id)| bridge::handle(Class::$class as u8, to_number(id), to_number(system));
    )+}};
}

parts!(PointId => Point, LinkId => Link, AreaId => Area, EmitterId => Emitter, DrainId => Drain);

write_as! {
    Within<Part> => |Within(system, part)| match part {
        Part::Point(point) => Within(system, point).write(),
        Part::Link(link) => Within(system, link).write(),
    };
}

/// One that must belong to this system.
pub(crate) fn read_point(value: &JsValue, system: ParticlesId) -> Result<PointId> {
    Ok(from_number(bridge::id_of(value, Class::Point as u8, to_number(system))?))
}
