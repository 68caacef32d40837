//! Picks the shapes out of a walk over a file, with the lengths of their lists, and reads none of their numbers.

use std::borrow::Cow;
use std::ops::Range;

use crate::Error;
use crate::fault::Fault;
use crate::json::{Level, Walk};

/// The keys of a shape that have a say in its size.
const KEYS: [&str; 9] = ["type", "vertices", "holes", "parts", "heights", "cells", "path", "scale", "tolerance"];

/// What a walk has seen of a value.
#[derive(Clone, Default)]
pub(super) struct Entry {
    span: Range<usize>,
    /// If it is a list: how many items it has.
    pub(super) items: usize,
    /// How many items those have in all.
    pub(super) inner_items: usize,
}

/// The shape that a walk is in, or has just left.
#[derive(Default)]
pub(super) struct Skim {
    /// How many levels are open inside the shape's braces, those too. There is none outside a shape.
    depth: Option<usize>,
    place: Place,
    /// In the order of `KEYS`.
    entries: [Option<Entry>; KEYS.len()],
    /// The entry that the walk is in, with its index in `KEYS`.
    current: Option<(usize, Entry)>,
}

impl Skim {
    /// Takes in the `mark` that the walk has just passed, and says whether it ends a shape.
    #[inline]
    pub(super) fn follow(&mut self, walk: &Walk, mark: u8) -> bool {
        let Some(depth) = self.depth else {
            if mark == b'{'
                && let Some(place) = Place::of_shape(&walk.open)
            {
                *self = Self { depth: Some(walk.open.len()), place, ..Self::default() };
            }
            return false;
        };
        match (walk.open.len().checked_sub(depth), mark, &mut self.current) {
            (Some(1), b'[' | b',', Some((_, entry))) => entry.items += 1,
            (Some(2), b'[' | b',', Some((_, entry))) => entry.inner_items += 1,
            (Some(0), b':', _) => self.begin_entry(walk.open[depth - 1].key(), walk.offset),
            (Some(0), b',', _) => self.end_entry(walk.offset - 1),
            (None, ..) => {
                self.end_entry(walk.offset - 1);
                self.depth = None;
            }
            _ => {}
        }
        self.depth.is_none()
    }

    fn begin_entry(&mut self, key: Option<Cow<str>>, offset: usize) {
        let index = key.and_then(|key| KEYS.iter().position(|&known| known == key));
        self.current = index.map(|index| (index, Entry { span: offset..offset, ..Entry::default() }));
    }

    fn end_entry(&mut self, offset: usize) {
        if let Some((index, entry)) = self.current.take() {
            self.entries[index] = Some(Entry { span: entry.span.start..offset, ..entry });
        }
    }

    /// An empty one, if the shape lacks the key.
    #[inline]
    pub(super) fn entry(&self, key: &str) -> Entry {
        KEYS.iter().position(|&known| known == key).and_then(|index| self.entries[index].clone()).unwrap_or_default()
    }

    /// The value as it is written, which may not be JSON.
    #[inline]
    pub(super) fn text<'a>(&self, walk: &Walk<'a>, key: &str) -> &'a str {
        walk.text[self.entry(key).span].trim_ascii()
    }

    /// Where the value of a key is, in the shape that has just ended.
    #[inline]
    pub(super) fn place(&self, key: &'static str) -> Place {
        Place { key, after_colon: self.entry(key).span.start, ..self.place }
    }
}

/// A value of a shape. A file may have a million, so this holds less than a path would.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    is_in_an_action: bool,
    /// Of the body or the action.
    owner: usize,
    shape: usize,
    key: &'static str,
    after_colon: usize,
}

impl Place {
    /// Of the object that has just been opened, if it is a shape.
    fn of_shape(open: &[Level]) -> Option<Self> {
        let [top, owners, within @ .., body, shapes, _] = open else { return None };
        let is_in_a_body = match within {
            [] => top.is_at_key("bodies"),
            [action] => top.is_at_key("actions") && action.is_at_key("body"),
            _ => false,
        };
        let place =
            Self { is_in_an_action: !within.is_empty(), owner: owners.index, shape: shapes.index, ..Self::default() };
        (is_in_a_body && owners.is_list && body.is_at_key("shapes") && shapes.is_list).then_some(place)
    }

    /// An error here, found without another walk over the file's `text`.
    pub(super) fn error(self, text: &str, fault: Fault) -> Error {
        let fault = fault.at(self.key).at(self.shape).at("shapes");
        let fault = if self.is_in_an_action {
            fault.at("body").at(self.owner).at("actions")
        } else {
            fault.at(self.owner).at("bodies")
        };
        fault.after(&text[..text.len() - text[self.after_colon..].trim_ascii_start().len()])
    }
}
