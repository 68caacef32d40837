//! Option objects. Each key is taken once, and one that is left over is an error.

use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use crate::bridge::{self, Fault, Result};
use crate::value::{Bits, Read, Write, choose};

pub(crate) struct Options {
    given: Vec<(String, JsValue)>,
    /// The keys that have been asked for.
    known: Vec<&'static str>,
}

/// Calls a builder's setter for each option that is given: `key: Type => setter`.
macro_rules! apply {
    ($options:ident, $builder:expr, { $($key:ident: $type:ty => $setter:ident),+ $(,)? }) => {{
        let mut builder = $builder;
        $(if let Some(value) = $options.take::<$type>(stringify!($key))? {
            builder = builder.$setter(value);
        })+
        builder
    }};
}
pub(crate) use apply;

impl Options {
    /// Reads a whole object. `undefined` is an empty one.
    pub(crate) fn parse<T>(value: &JsValue, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut options = Self::read(value)?;
        let parsed = read(&mut options)?;
        options.finish().map(|()| parsed)
    }

    /// Refuses the keys that have not been taken. It comes before any change to the world.
    pub(crate) fn finish(&self) -> Result<()> {
        let Some((key, _)) = self.given.first() else { return Ok(()) };
        let is_first = |&(index, key): &(usize, &&str)| !self.known[..index].contains(key);
        let known: Vec<_> = self.known.iter().enumerate().filter(is_first).map(|(_, key)| *key).collect();
        Err(Fault::new(&["is not an option here; those are ", &known.join(", ")].concat()).at(key))
    }

    pub(crate) fn raw(&mut self, key: &'static str) -> Option<JsValue> {
        self.known.push(key);
        let index = self.given.iter().position(|given| given.0 == key)?;
        Some(self.given.remove(index).1)
    }

    #[inline(never)]
    pub(crate) fn take<T: Read>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.raw(key).map(|value| T::read(&value).map_err(|fault| fault.at(key))).transpose()
    }

    #[inline(never)]
    pub(crate) fn or<T: Read>(&mut self, key: &'static str, default: T) -> Result<T> {
        Ok(self.take(key)?.unwrap_or(default))
    }

    #[inline(never)]
    pub(crate) fn need<T: Read>(&mut self, key: &'static str) -> Result<T> {
        self.take(key)?.ok_or_else(|| self.missing(key))
    }

    /// It lists the other keys, since one of them may be this one misspelt.
    fn missing(&self, key: &str) -> Fault {
        let others: Vec<_> = self.given.iter().map(|given| given.0.as_str()).collect();
        let hint = if others.is_empty() { "" } else { "; the options have " };
        Fault::new(&["is missing", hint, &others.join(", ")].concat()).at(key)
    }

    /// Which of some words the option `type` is.
    pub(crate) fn kind(&mut self, words: &[&'static str]) -> Result<&'static str> {
        Ok(words[choose(&self.need("type")?, words).map_err(|fault| fault.at("type"))?])
    }

    /// The options `group`, `mask` and `team`, if there are any.
    pub(crate) fn filter(&mut self) -> Result<Option<Filter>> {
        let (usual, count) = (Filter::default(), self.given.len());
        let (group, mask) = (self.or("group", Bits(usual.group()))?, self.or("mask", Bits(usual.mask()))?);
        let filter = Filter::new(group.0, mask.0).with_team(self.or("team", usual.team())?);
        Ok((self.given.len() < count).then_some(filter))
    }

    /// The option `mask`, which has all bits by default.
    pub(crate) fn mask(&mut self) -> Result<u32> {
        Ok(self.or("mask", Bits(u32::MAX))?.0)
    }

    /// The options `position` and `angle`.
    pub(crate) fn pose(&mut self) -> Result<Pose> {
        Ok(Pose::new(self.or("position", Vector::zeros())?, self.or("angle", 0.0)?))
    }

    pub(crate) fn label(&mut self) -> Result<Label> {
        let name = self.take::<String>("name")?.map_or(JsValue::UNDEFINED, JsValue::from);
        Ok(Label { name, data: self.raw("data").unwrap_or(JsValue::UNDEFINED) })
    }
}

impl Read for Options {
    fn read(value: &JsValue) -> Result<Self> {
        let (mut entries, mut given) = (bridge::entries(value)?.into_iter(), Vec::new());
        while let (Some(key), Some(value)) = (entries.next(), entries.next()) {
            given.push((String::read(&key)?, value));
        }
        Ok(Self { given, known: Vec::new() })
    }
}

/// The options `name` and `data`, which stay in JavaScript.
pub(crate) struct Label {
    name: JsValue,
    data: JsValue,
}

impl Label {
    /// The handle of what has been made, with this label on it.
    pub(crate) fn on(&self, id: impl Write) -> JsValue {
        let handle = id.write();
        bridge::label(&handle, &self.name, &self.data);
        handle
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.name.is_undefined() && self.data.is_undefined()
    }
}
