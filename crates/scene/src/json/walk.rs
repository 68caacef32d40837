//! One quick pass over the punctuation of a file, which knows at each mark where in the file's structure it is.
//!
//! The parser goes over a value once for each level around it, which is too slow for finding a place in a large file.

use crate::fault::Segment;

/// Yields each bracket, comma and colon that is not in a string. It takes any text, well-formed or not.
pub(super) struct Walk<'a> {
    text: &'a str,
    /// Just past the last mark.
    pub(super) offset: usize,
    /// Outermost first.
    pub(super) open: Vec<Level<'a>>,
}

/// A list or an object that has not been closed.
pub(super) struct Level<'a> {
    /// Of its bracket.
    pub(super) offset: usize,
    /// Of the present item or entry.
    pub(super) index: usize,
    is_list: bool,
    /// With its quotes and escapes. There is none before an entry's colon.
    key: Option<&'a str>,
}

impl Level<'_> {
    fn segment(&self) -> Option<Segment> {
        if self.is_list {
            return Some(Segment::Index(self.index));
        }
        self.key.map(|quoted| Segment::Key(serde_json::from_str(quoted).unwrap_or_default()))
    }

    fn is_at(&self, segment: &Segment) -> bool {
        match segment {
            &Segment::Index(index) => self.is_list && self.index == index,
            Segment::Key(key) => matches!(self.segment(), Some(Segment::Key(own)) if own == *key),
        }
    }
}

impl<'a> Walk<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0, open: Vec::new() }
    }

    pub(super) fn path(&self) -> Vec<Segment> {
        self.open.iter().filter_map(Level::segment).collect()
    }
}

impl Iterator for Walk<'_> {
    type Item = u8;

    #[inline]
    fn next(&mut self) -> Option<u8> {
        let mut bytes = (self.offset..).zip(self.text.as_bytes()[self.offset..].iter().copied());
        let mut last_string = None;
        loop {
            let (offset, byte) = bytes.next()?;
            match (byte, self.open.last_mut()) {
                (b'{' | b'[', _) => self.open.push(Level { offset, index: 0, is_list: byte == b'[', key: None }),
                (b'}' | b']', _) => drop(self.open.pop()),
                (b':', Some(level)) => level.key = last_string,
                (b',', Some(level)) => (level.index, level.key) = (level.index + 1, None),
                (b':' | b',', None) => {}
                (b'"', _) => {
                    last_string = Some(&self.text[offset..=end_of_string(&mut bytes)?]);
                    continue;
                }
                _ => continue,
            }
            self.offset = offset + 1;
            return Some(byte);
        }
    }
}

/// Moves past the closing quote, and gives its offset.
fn end_of_string(bytes: &mut impl Iterator<Item = (usize, u8)>) -> Option<usize> {
    loop {
        match bytes.next()? {
            (offset, b'"') => return Some(offset),
            (_, b'\\') => drop(bytes.next()),
            _ => {}
        }
    }
}

/// The path that is open at the end of `text`, which is the sound start of a file.
pub(super) fn path_at_end(text: &str) -> Vec<Segment> {
    let mut walk = Walk::new(text);
    walk.by_ref().for_each(drop);
    walk.path()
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
