//! Says what is wrong with text that is not JSON, in terms of what its author probably meant.

use super::walk::path_at_end;
use crate::Error;
use crate::fault::path_text;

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
    let cause = likely_cause(before, rest).map_or_else(|| format!("not valid JSON: {}", message(error)), str::to_owned);
    Error::after(before, path_text(&path_at_end(before)), cause)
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
    } else if rest.starts_with('\0') {
        "the file is UTF-32 or not text: save it as UTF-8"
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
