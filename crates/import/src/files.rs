//! The text of a level's files, from disk or from memory.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use flate2::read::MultiGzDecoder;

use crate::error::{Error, Result};
use crate::limits::{self, Allowance};

const GZIP_SIGNATURE: &[u8] = &[0x1f, 0x8b];

/// In bytes: more than any XML declaration takes.
const DECLARATION: usize = 128;

pub(crate) struct Files<'a> {
    /// With none, they are on disk.
    given: Option<Vec<(PathBuf, &'a [u8])>>,
    pub(crate) bytes: Allowance,
}

impl<'a> Files<'a> {
    pub(crate) fn on_disk() -> Self {
        Self { given: None, bytes: limits::BYTES }
    }

    pub(crate) fn in_memory(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Self {
        Self { given: Some(files.map(|(name, bytes)| (plain(name.as_ref()), bytes)).collect()), bytes: limits::BYTES }
    }

    pub(crate) fn text(&mut self, path: &Path) -> Result<String> {
        let mut bytes = self.read(path)?;
        if bytes.starts_with(GZIP_SIGNATURE) {
            bytes = self.read_all(MultiGzDecoder::new(&*bytes))?.into();
        }
        decode(&bytes)
    }

    fn read(&mut self, path: &Path) -> Result<Cow<'a, [u8]>> {
        if let Some(given) = &self.given {
            let path = plain(path);
            let found = given.iter().find(|(name, _)| *name == path);
            let &(_, bytes) = found.ok_or_else(|| Error::new("the level needs this file, but it was not given"))?;
            return self.bytes.spend(bytes.len()).map(|()| bytes.into());
        }
        // Opening a pipe may wait for ever, and a device may never end.
        if !fs::metadata(path).map_err(unreadable)?.is_file() {
            return Err(unreadable("it is not a plain file"));
        }
        self.read_all(File::open(path).map_err(unreadable)?).map(Cow::from)
    }

    fn read_all(&mut self, source: impl Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        // One byte past the limit is enough for a refusal.
        source.take(self.bytes.left() + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        self.bytes.spend(bytes.len()).map(|()| bytes)
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(format_args!("cannot read the file: {cause}"))
}

/// The file that a `reference` in the file `from` stands for.
pub(crate) fn resolve(from: &Path, reference: &str) -> Result<PathBuf> {
    let reference = reference.replace('\\', "/");
    // Windows would look for the second kind on another machine.
    if reference.contains("://") || reference.starts_with("//") || reference.starts_with("/??/") {
        return Err(Error::new(format_args!("{reference:?} is not a local file")));
    }
    Ok(plain(&from.with_file_name("").join(reference)))
}

/// A path without detours, so that a file has one name. Like Tiled, this does not follow links.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match (component, plain.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}

/// By the rules of XML: a byte-order mark counts first, and then what the file declares.
fn decode(bytes: &[u8]) -> Result<String> {
    let if_unmarked = match bytes {
        [0, b'<', ..] => UTF_16BE,
        [b'<', 0, ..] => UTF_16LE,
        _ => declared_encoding(bytes).unwrap_or(UTF_8),
    };
    let (text, encoding, is_damaged) = if_unmarked.decode(bytes);
    if is_damaged {
        let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let cause = format!("the file is not text in {}; save it as UTF-8", encoding.name());
        return Err(Error::new(cause).on_line(sound.split('\n').count()));
    }
    Ok(text.into_owned())
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(DECLARATION)]);
    let (declaration, _) = start.strip_prefix("<?xml")?.split_once("?>")?;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}
