//! Quoting a file's own words in a message, and guessing what a misspelt one stood for.

/// In characters. More than any sensible name, and short enough to keep a message on one line.
const LONGEST_EXCERPT: usize = 48;

/// The start of `text`, with control characters escaped so that a file cannot steer the terminal.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown = String::new();
    let mut characters = text.chars();
    for character in characters.by_ref().take(LONGEST_EXCERPT) {
        if character.is_control() { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    if characters.next().is_some() {
        shown.push('…');
    }
    shown
}

/// The candidate most like `word`, whatever its case. Ties go to the first in the alphabet.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = excerpt(word).to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = excerpt(candidate).to_lowercase();
        // Edit distance suits slips of the finger, and Jaro-Winkler suits abbreviations such as `pos`.
        strsim::normalized_damerau_levenshtein(&word, &candidate) + strsim::jaro_winkler(&word, &candidate)
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1))).map(|(_, candidate)| candidate)
}
