//! From a file's bytes to its text.

use std::borrow::Cow;

use crate::Error;

/// Decodes UTF-8, or the UTF-16 that Windows tools write.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    // JSON starts with an ASCII character, so zero bytes give a wide encoding away even without a byte-order mark.
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] | [1..=0xff, 0, 0, 0, ..] | [0, 0, 0, 1..=0xff, ..] => {
            Err(Error::new("the file is UTF-32 or not text: save it as UTF-8"))
        }
        [0xff, 0xfe, rest @ ..] | rest @ [1..=0xff, 0, ..] => decode_utf16(rest, u16::from_le_bytes).map(Cow::Owned),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=0xff, ..] => decode_utf16(rest, u16::from_be_bytes).map(Cow::Owned),
        _ => str::from_utf8(bytes).map(Cow::Borrowed).map_err(|error| {
            let (good, bad) = bytes.split_at(error.valid_up_to());
            let cause = format!("the byte {:#04x} is not UTF-8: save the file as UTF-8", bad[0]);
            Error::after(&String::from_utf8_lossy(good), String::new(), cause)
        }),
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok().filter(|_| odd_byte.is_empty()).ok_or_else(|| Error::new("the file is damaged UTF-16, or not text"))
}
