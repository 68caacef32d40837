//! Reading an object key by key. The keys that a reader asks for are the known ones: there is no second list of them.

use super::value::Entry;
use super::{Value, choice, list};
use crate::fault::{At, Fault, Result};
use crate::spelling::{excerpt, nearest};

/// Reads the keys that belong to one kind of a tagged object.
pub(crate) type Reader<T> = fn(&mut Object) -> Result<T>;

pub(crate) struct Object<'a> {
    /// The entries that nobody has asked for yet.
    unread: Vec<Entry<'a>>,
    known: Vec<&'static str>,
    /// Reported after unknown keys, since a key is most often missing because it was misspelt.
    missing: Option<&'static str>,
}

/// Reads an object with `read`, and then refuses any key that `read` did not ask for.
pub(crate) fn object<T>(value: Value, read: impl FnOnce(&mut Object) -> Result<T>) -> Result<T> {
    let mut object = Object { unread: value.entries()?, known: Vec::new(), missing: None };
    let result = read(&mut object)?;
    if let Some((key, _)) = object.unread.first() {
        return Err(unknown_key(key, nearest(key, object.known).unwrap_or_default()));
    }
    object.missing.map_or(Ok(result), |key| Err(missing_key(key)))
}

impl Object<'_> {
    pub(crate) fn optional<T>(&mut self, key: &'static str, read: impl Fn(Value) -> Result<T>) -> Result<Option<T>> {
        self.known.push(key);
        let Some(index) = self.unread.iter().position(|(name, _)| name == key) else { return Ok(None) };
        let (_, value) = self.unread.remove(index);
        if self.unread.iter().any(|(name, _)| name == key) {
            return Err(Fault::new(format!("duplicate key \"{key}\": give it once")).at(key));
        }
        read(value).map(Some).at(key)
    }

    /// When the key is missing this gives a stand-in, and [`object`] fails in the end.
    pub(crate) fn required<T: Default>(&mut self, key: &'static str, read: impl Fn(Value) -> Result<T>) -> Result<T> {
        let value = self.optional(key, read)?;
        if value.is_none() {
            self.missing.get_or_insert(key);
        }
        Ok(value.unwrap_or_default())
    }

    /// A key that is required only if no other key stands in for it.
    pub(crate) fn required_if<T: Default>(
        &mut self,
        is_required: bool,
        key: &'static str,
        read: impl Fn(Value) -> Result<T>,
    ) -> Result<Option<T>> {
        if is_required { self.required(key, read).map(Some) } else { self.optional(key, read) }
    }

    /// A list that is empty when the key is absent.
    pub(crate) fn list<T>(&mut self, key: &'static str, read: impl Fn(Value) -> Result<T>) -> Result<Vec<T>> {
        self.optional(key, list(read)).map(Option::unwrap_or_default)
    }

    /// Reads the word under `tag`, and then the keys of the kind that it names.
    pub(crate) fn tagged<T>(&mut self, tag: &'static str, kinds: &[(&'static str, Reader<T>)]) -> Result<T> {
        if let Some(read) = self.optional(tag, |value| choice(value, kinds))? {
            return read(self);
        }
        // Without the kind nobody knows the other keys, so only a near miss of the tag itself can be called unknown.
        let is_near = |key: &str| strsim::damerau_levenshtein(&excerpt(key).to_lowercase(), tag) <= 1;
        Err(self.unread.iter().find(|(key, _)| is_near(key)).map_or(missing_key(tag), |(key, _)| unknown_key(key, tag)))
    }
}

fn unknown_key(key: &str, nearest: &str) -> Fault {
    Fault::new(format!("unknown key \"{}\"; the nearest known one is \"{nearest}\"", excerpt(key))).at(key)
}

fn missing_key(key: &str) -> Fault {
    Fault::new(format!("the key \"{key}\" is missing"))
}
