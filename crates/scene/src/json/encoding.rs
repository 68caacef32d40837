//! From a file's bytes to its text.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::Error;

/// Decodes UTF-8, or the UTF-16 that Windows tools write.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    // The format allows UTF-16 with no byte-order mark, where JSON's first character has a zero byte.
    let if_unmarked = match bytes {
        [0, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ => UTF_8,
    };
    let (text, encoding, is_damaged) = if_unmarked.decode(bytes);
    if is_damaged {
        let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let cause = format!("this is not {} text: save the file as UTF-8", encoding.name());
        return Err(Error::after(sound, String::new(), cause));
    }
    Ok(text)
}
