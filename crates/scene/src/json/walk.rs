//! One quick pass over the punctuation of a file, which knows at each mark where in the file's structure it is.
//!
//! The parser goes over a value once for each level around it, which is too slow for finding a place in a large file.

use std::borrow::Cow;

use crate::fault::Segment;

/// Yields each bracket, comma and colon that is not in a string. It takes any text, well-formed or not.
pub(crate) struct Walk<'a> {
    pub(crate) text: &'a str,
    /// Just past the last mark.
    pub(crate) offset: usize,
    /// Outermost first.
    pub(crate) open: Vec<Level<'a>>,
}

/// A list or an object that has not been closed.
pub(crate) struct Level<'a> {
    /// Of its bracket.
    pub(super) offset: usize,
    /// Of the present item or entry.
    pub(crate) index: usize,
    pub(crate) is_list: bool,
    /// With its quotes and escapes. There is none before an entry's colon.
    quoted_key: Option<&'a str>,
}

impl<'a> Level<'a> {
    /// Of the present entry.
    #[inline]
    pub(crate) fn key(&self) -> Option<Cow<'a, str>> {
        self.quoted_key.map(|quoted| unquoted(quoted).unwrap_or_default())
    }

    #[inline]
    pub(crate) fn is_at_key(&self, key: &str) -> bool {
        self.key().is_some_and(|own| own == key)
    }

    fn segment(&self) -> Option<Segment> {
        if self.is_list { Some(Segment::Index(self.index)) } else { self.key().map(|key| Segment::Key(key.into())) }
    }

    fn is_at(&self, segment: &Segment) -> bool {
        match segment {
            &Segment::Index(index) => self.is_list && self.index == index,
            Segment::Key(key) => !self.is_list && self.is_at_key(key),
        }
    }
}

/// The text of a JSON string. Few have escapes, and the others need no parser.
#[inline]
pub(crate) fn unquoted(quoted: &str) -> Option<Cow<'_, str>> {
    let inner = quoted.strip_prefix('"')?.strip_suffix('"')?;
    if inner.bytes().any(|byte| byte == b'\\') { serde_json::from_str(quoted).ok() } else { Some(inner.into()) }
}

pub(super) fn path_of(levels: &[Level]) -> Vec<Segment> {
    levels.iter().filter_map(Level::segment).collect()
}

impl<'a> Walk<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, offset: 0, open: Vec::new() }
    }
}

/// By byte: whether the walk has to stop and look. Most of a large file is digits and spaces.
static IS_PUNCTUATION: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = matches!(byte as u8, b'{' | b'[' | b'}' | b']' | b':' | b',' | b'"');
        byte += 1;
    }
    table
};

impl Iterator for Walk<'_> {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        let (bytes, mut offset, mut last_string) = (self.text.as_bytes(), self.offset, None);
        loop {
            while !IS_PUNCTUATION[usize::from(*bytes.get(offset)?)] {
                offset += 1;
            }
            let mark = bytes[offset];
            match (mark, self.open.last_mut()) {
                (b'"', _) => {
                    let end = end_of_string(bytes, offset + 1)?;
                    (last_string, offset) = (Some(&self.text[offset..end]), end);
                    continue;
                }
                (b'{' | b'[', _) => self.open.push(Level { offset, index: 0, is_list: mark == b'[', quoted_key: None }),
                (b'}' | b']', _) => drop(self.open.pop()),
                (b':', Some(level)) => level.quoted_key = last_string,
                (_, Some(level)) => (level.index, level.quoted_key) = (level.index + 1, None),
                (_, None) => {}
            }
            self.offset = offset + 1;
            return Some(mark);
        }
    }
}

/// The offset just past the closing quote.
#[inline]
fn end_of_string(bytes: &[u8], mut offset: usize) -> Option<usize> {
    loop {
        match bytes.get(offset)? {
            b'"' => return Some(offset + 1),
            b'\\' => offset += 2,
            _ => offset += 1,
        }
    }
}

/// The path that is open at the end of `text`, which is the sound start of a file.
pub(super) fn path_at_end(text: &str) -> Vec<Segment> {
    let mut walk = Walk::new(text);
    walk.by_ref().for_each(drop);
    path_of(&walk.open)
}

/// Where the innermost value on `path` that exists starts, in well-formed text. Of a repeated key it takes the last,
/// which is the one at fault.
pub(crate) fn offset_along(text: &str, path: &[Segment]) -> usize {
    let skip_space = |offset: usize| text.len() - text[offset..].trim_start().len();
    let (mut walk, mut found) = (Walk::new(text), skip_space(0));
    // How many of the open levels are on the path.
    let mut followed = 0;
    while let Some(mark) = walk.next() {
        let Some((level, outer)) = walk.open.split_last() else { break };
        if outer.len() <= followed && matches!(mark, b'[' | b',' | b':') {
            followed = outer.len();
            let is_on_path = path.get(followed).is_some_and(|segment| level.is_at(segment));
            if is_on_path && !text[walk.offset..].trim_start().starts_with(']') {
                (found, followed) = (skip_space(walk.offset), followed + 1);
            }
        }
    }
    found
}
