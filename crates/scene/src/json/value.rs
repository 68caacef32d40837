//! A JSON value that is still text, and the ways into lists and objects.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::syntax;
use crate::Error;
use crate::fault::{At, Fault, Result};
use crate::spelling::excerpt;

/// A slice of the file that holds one well-formed value. Numbers stay text until their type is known, so that they
/// are rounded once.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a>(&'a str);

pub(super) type Entry<'a> = (Cow<'a, str>, Value<'a>);

impl<'a> Value<'a> {
    /// Checks the syntax of a whole file.
    pub(crate) fn parse(text: &'a str) -> std::result::Result<Self, Error> {
        let raw = serde_json::from_str::<&RawValue>(text).map_err(|error| syntax::explain(text, &error))?;
        Ok(Self(raw.get()))
    }

    pub(crate) fn text(self) -> &'a str {
        self.0
    }

    /// The fault of a value that is not the `expected` kind of thing.
    pub(crate) fn mismatch(self, expected: &str) -> Fault {
        let found = match self.0.as_bytes().first() {
            Some(b'{') => "an object".to_owned(),
            Some(b'[') => "a list".to_owned(),
            Some(b'"') => format!("the text {}", excerpt(self.0)),
            _ => excerpt(self.0),
        };
        Fault::new(format!("expected {expected}, found {found}"))
    }

    fn items(self) -> Result<Vec<Self>> {
        if !self.0.starts_with('[') {
            return Err(self.mismatch("a list in [ ]"));
        }
        let items: Vec<&RawValue> = serde_json::from_str(self.0)?;
        Ok(items.into_iter().map(|item| Self(item.get())).collect())
    }

    pub(super) fn entries(self) -> Result<Vec<Entry<'a>>> {
        if !self.0.starts_with('{') {
            return Err(self.mismatch("an object in { }"));
        }
        Ok(serde_json::Deserializer::from_str(self.0).deserialize_map(Entries)?)
    }
}

/// A reader of a list, from the reader of one item.
pub(crate) fn list<T>(read: impl Fn(Value) -> Result<T>) -> impl Fn(Value) -> Result<Vec<T>> {
    move |value| value.items()?.into_iter().enumerate().map(|(index, item)| read(item).at(index)).collect()
}

/// Reads a list of exactly two items. `form` shows the author what is wanted, as in `[x, y]`.
pub(crate) fn pair<T>(value: Value, form: &str, read: impl Fn(Value) -> Result<T>) -> Result<[T; 2]> {
    match *value.items().map_err(|_| value.mismatch(form))? {
        [first, second] => Ok([read(first).at(0)?, read(second).at(1)?]),
        ref items => Err(Fault::new(format!("expected {form}, found a list of {}", items.len()))),
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::new(syntax::message(&error))
    }
}

/// Collects an object's entries in order, repeated keys included, which a map would hide.
struct Entries;

/// A bare `Cow` always copies; marked like this it borrows unless the key has escapes.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Visitor<'a> for Entries {
    type Value = Vec<Entry<'a>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> std::result::Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((Key(key), value)) = access.next_entry::<Key, &RawValue>()? {
            entries.push((key, Value(value.get())));
        }
        Ok(entries)
    }
}
