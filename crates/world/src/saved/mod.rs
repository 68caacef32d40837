//! Worlds as bytes.
//!
//! A file holds a *description*, which every later release reads, and a *cache*: contacts, trees, islands and the
//! solver's own state. With the cache a world goes on bit for bit. One that is of another release, or does
//! not pass its check, is worked out again.
//!
//! ```text
//! "jostle2d"   format version: u32   CRC-32 of the rest: u32   description: list of bytes   cache: list of bytes
//! ```
//!
//! Numbers are little-endian, and a list starts with its length as a u64.

mod additions;
mod bodies;
mod cache;
mod check;
mod constraints;
mod description;
mod events;
mod loader;
mod rebuild;

use jostle2d_base::{DAMAGED, Persist, Result, require};

pub use self::loader::Loader;
use crate::World;

const MAGIC: &[u8; 8] = b"jostle2d";

/// A new version needs a reader for the old one, and a fixture of its own.
const FORMAT_VERSION: u32 = 2;

impl World {
    /// The world as bytes, for a [`Loader`] of this release or of any later one. Only the executor is left out.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut content = Vec::new();
        save_section(&mut content, |bytes| self.save_description(bytes));
        save_section(&mut content, |bytes| self.save_caches(bytes));
        let mut bytes = Vec::new();
        (*MAGIC, FORMAT_VERSION, crc32fast::hash(&content)).save(&mut bytes);
        bytes.append(&mut content);
        bytes
    }
}

/// The description and the cache of a file that is whole.
fn sections(bytes: &[u8]) -> Result<[&[u8]; 2]> {
    require(bytes.starts_with(MAGIC), "a saved world", "must start with the letters \"jostle2d\"")?;
    let bytes = &mut &bytes[MAGIC.len()..];
    let (version, checksum) = <(u32, u32)>::load(bytes)?;
    require(version <= FORMAT_VERSION, "a saved world", "must not be of a later format than this release knows")?;
    let is_whole = version > 0 && crc32fast::hash(bytes) == checksum;
    let sections = [take_section(bytes)?, take_section(bytes)?];
    if is_whole && bytes.is_empty() { Ok(sections) } else { Err(DAMAGED) }
}

/// Appends what `write` does, after its length.
pub(crate) fn save_section(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    0u64.save(bytes);
    let start = bytes.len();
    write(bytes);
    let length = (bytes.len() - start) as u64;
    bytes[start - 8..start].copy_from_slice(&length.to_le_bytes());
}

pub(crate) fn take_section<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8]> {
    let length = usize::load(bytes)?;
    bytes.split_off(..length).ok_or(DAMAGED)
}

/// A value that takes up all of these bytes.
fn load_whole<T: Persist>(mut bytes: &[u8]) -> Result<T> {
    T::load(&mut bytes).and_then(|value| if bytes.is_empty() { Ok(value) } else { Err(DAMAGED) })
}

pub(crate) fn ensure(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(DAMAGED) }
}
