//! Says what is wrong with text that is not JSON, in terms of what its author probably meant.

use crate::Error;
use crate::fault::{Segment, path_text};

/// Levels of lists and objects. The format needs 9, and a path longer than this would bury the message.
const DEEPEST: usize = 64;

/// The parser's words without the line and column that it appends.
pub(super) fn message(error: &serde_json::Error) -> String {
    let full = error.to_string();
    full.rsplit_once(" at line ").map_or(&*full, |(words, _)| words).to_owned()
}

pub(super) fn explain(text: &str, error: &serde_json::Error) -> Error {
    if text.trim().is_empty() {
        return Error::new("the file is empty; the smallest scene is {}");
    }
    let (before, rest) = text.split_at(if error.is_eof() { text.len() } else { offset_of(text, error) });
    let Some(path) = path_at_end(before) else {
        return Error::new(format!("lists and objects are nested deeper than the limit of {DEEPEST}"));
    };
    let cause = likely_cause(before, rest).map_or_else(|| format!("not valid JSON: {}", message(error)), str::to_owned);
    Error::after(before, path_text(&path), cause)
}

/// The start of the character where the parser stopped. Its columns count bytes, from 1.
fn offset_of(text: &str, error: &serde_json::Error) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = (line_start + error.column()).saturating_sub(1).min(text.len());
    (0..=offset).rfind(|&offset| text.is_char_boundary(offset)).unwrap_or(0)
}

fn likely_cause(before: &str, rest: &str) -> Option<&'static str> {
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| rest.starts_with(start));
    let word_start = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let word = before[word_start.len()..].chars().chain(rest.chars().take_while(char::is_ascii_alphabetic));
    let word = word.collect::<String>().to_lowercase();
    Some(if rest.is_empty() {
        "the file ends too early: it was cut short, or a bracket or quote is not closed"
    } else if starts_with_any(&["//", "/*", "#"]) {
        "JSON has no comments: remove this one, or move it to \"description\""
    } else if rest.starts_with("```") {
        "this is a Markdown code fence: keep only the JSON inside it"
    } else if starts_with_any(&["]", "}"]) && before.trim_end().ends_with(',') {
        "JSON allows no trailing comma: remove the one before this bracket"
    } else if starts_with_any(&["'", "“", "”", "‘", "’"]) {
        "JSON needs straight double quotes (\") round keys and text"
    } else if rest.starts_with(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "this is a no-break or other special space: replace it with a plain one"
    } else if matches!(&*word, "nan" | "inf" | "infinity") {
        "a number must be finite"
    } else if matches!(&*word, "true" | "false") && rest.starts_with(['T', 'F']) {
        "JSON writes true and false in lower case"
    } else {
        return None;
    })
}

/// The path that is open at the end of `text`, which is the sound start of a file. `None` when it is too deep.
fn path_at_end(text: &str) -> Option<Vec<Segment>> {
    // An object has no segment between its entries.
    let mut open: Vec<Option<Segment>> = Vec::new();
    let mut last_string = "";
    let mut bytes = text.bytes().enumerate();
    while let Some((start, byte)) = bytes.next() {
        match (byte, open.last_mut()) {
            (b'"', _) => last_string = &text[start + 1..end_of_string(&mut bytes).unwrap_or(text.len())],
            (b'{', _) => open.push(None),
            (b'[', _) => open.push(Some(Segment::Index(0))),
            (b'}' | b']', _) => drop(open.pop()),
            (b':', Some(innermost)) => *innermost = Some(last_string.into()),
            (b',', Some(Some(Segment::Index(index)))) => *index += 1,
            (b',', Some(innermost)) => *innermost = None,
            _ => {}
        }
        if open.len() > DEEPEST {
            return None;
        }
    }
    Some(open.into_iter().flatten().collect())
}

/// Moves past the closing quote, and gives its offset.
pub(super) fn end_of_string(bytes: &mut impl Iterator<Item = (usize, u8)>) -> Option<usize> {
    loop {
        match bytes.next()? {
            (offset, b'"') => return Some(offset),
            (_, b'\\') => drop(bytes.next()),
            _ => {}
        }
    }
}
