//! Links that hold a world: `#world=`, and then its scene file, deflated and in base 64.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use crate::Outcome;

const MARK: &str = "#world=";

/// In characters. Firefox refuses an address of more than a mebibyte.
const LONGEST: usize = 1_000_000;

/// In bytes: the most that a link may unpack to. No scene that fits in one comes near it.
const LARGEST_SCENE: u64 = 64 << 20;

/// The end of the link to the text of a scene file.
pub fn write(json: &str) -> Outcome<String> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(json.as_bytes())?;
    let link = format!("{MARK}{}", URL_SAFE_NO_PAD.encode(encoder.finish()?));
    if link.len() > LONGEST { Err("this world is too large for a link: save it as a file".into()) } else { Ok(link) }
}

/// The scene file in a link, or `None` if the text is no such link. A mail program may have wrapped its lines.
pub fn read(text: &str) -> Option<Outcome<Vec<u8>>> {
    let packed: String = text.split_once(MARK)?.1.split_whitespace().collect();
    let unpack = || -> Outcome<Vec<u8>> {
        let mut json = Vec::new();
        ZlibDecoder::new(&URL_SAFE_NO_PAD.decode(packed)?[..]).take(LARGEST_SCENE).read_to_end(&mut json)?;
        Ok(json)
    };
    Some(unpack().map_err(|_| "the link is damaged, or has been cut short".into()))
}
