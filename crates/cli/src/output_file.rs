//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;

/// A file to come. Until it is finished, whatever is at its path stays as it is.
#[derive(Debug)]
pub(crate) struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Tries the place, so that a bad path shows before the work and not after it.
    pub(crate) fn new(path: &Path) -> Result<Self, Failure> {
        // Renaming would replace a link, a device or a pipe, not write to it.
        let output = Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()) };
        if output.path.file_name().is_none() || fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(Failure::in_file(path, "cannot write there: it is not a plain file"));
        }
        let tried = File::create(output.draft()).and_then(|_| fs::remove_file(output.draft()));
        tried.map(|()| output).map_err(|error| Failure::in_file(path, format_args!("cannot write the file: {error}")))
    }

    /// Beside the file, since a rename is atomic only within one file system.
    fn draft(&self) -> PathBuf {
        self.path.with_file_name(format!(".jostle-{}.tmp", std::process::id()))
    }

    pub(crate) fn finish(self, bytes: &[u8]) -> Result<(), Failure> {
        let write = || -> io::Result<()> {
            let mut file = File::create(self.draft())?;
            file.write_all(bytes)?;
            file.sync_all()?;
            fs::rename(self.draft(), &self.path)
        };
        write().map_err(|error| {
            let _ = fs::remove_file(self.draft());
            Failure::Stopped(format!("{}: cannot write the file: {error}", self.path.display()))
        })
    }
}
