//! Writes a file whole or not at all, for the `jostle` command and the playground.

// Hidden items are not part of the API that releases keep.
#![doc(hidden)]

use std::fs::{self, File};
use std::io::{Error, ErrorKind, Result, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// Writes a file, or leaves what was there. On Unix, one that is replaced keeps its mode. Through a symbolic link, it
/// is the file behind the link that is replaced.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = draft(path)?;
    draft.write_all(bytes)?;
    draft.commit()
}

/// Tries the place and changes nothing, so that a bad path shows before the work and not after it.
pub fn check(path: &Path) -> Result<()> {
    draft(path)?.discard()
}

/// A draft is renamed into place, which would replace a link, a device or a read-only file without a word.
fn draft(path: &Path) -> Result<AtomicWriteFile> {
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => Err(Error::other("it is not a plain file")),
        Ok(found) if found.permissions().readonly() => Err(Error::new(ErrorKind::PermissionDenied, "it is read-only")),
        // Its mode may let only others write. Opening it asks the system, and changes nothing.
        Ok(_) => File::options().write(true).open(path).and_then(|_| AtomicWriteFile::open(fs::canonicalize(path)?)),
        Err(_) if path.is_symlink() => Err(Error::other("it is a link to a file that does not exist")),
        Err(error) if error.kind() == ErrorKind::NotFound => AtomicWriteFile::open(path),
        Err(error) => Err(error),
    }
}
