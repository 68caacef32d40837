//! Scene files on a disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jostle2d_scene::Scene;

use crate::{Outcome, Problem};

/// A file that is read again whenever it changes.
#[derive(Debug)]
pub struct Watched {
    path: PathBuf,
    /// What the last look found, once there has been one.
    seen: Option<Option<(SystemTime, u64)>>,
}

impl Watched {
    /// The file need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), seen: None }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its bytes, or why there are none: at the first call, and then once after each change.
    pub fn poll(&mut self) -> Option<Result<Vec<u8>, Problem>> {
        if !self.has_changed() {
            return None;
        }
        Some(read(&self.path).map_err(|error| format!("cannot read {}: {error}", self.path.display()).into()))
    }

    /// Since the last call.
    fn has_changed(&mut self) -> bool {
        let stamp = fs::metadata(&self.path).and_then(|file| Ok((file.modified()?, file.len()))).ok();
        self.seen.replace(stamp) != Some(stamp)
    }
}

/// A world that is being saved. It is kept as it was until that has worked, or is given up.
#[derive(Debug)]
pub struct Saving {
    /// Where to, as the user types it. Without an ending it gets `.json`.
    pub path: String,
    text: String,
    /// The file that is there already, and that the user has been asked about.
    asked: Option<PathBuf>,
}

impl Saving {
    /// Proposes a path for the text of a scene file.
    pub fn new(path: &Path, text: String) -> Self {
        Self { path: path.display().to_string(), text, asked: None }
    }

    fn target(&self) -> PathBuf {
        let path = PathBuf::from(self.path.trim());
        if path.extension().is_some() { path } else { path.with_extension("json") }
    }

    /// Whether the next [`Saving::submit`] replaces a file, which the user should be told.
    pub fn would_replace(&self) -> bool {
        self.asked == Some(self.target())
    }

    /// Writes the file, and returns it to be watched from there on. For one that exists, the first call only asks.
    pub fn submit(&mut self) -> Outcome<Option<Watched>> {
        let path = self.target();
        if path.exists() && !self.would_replace() {
            self.asked = Some(path);
            return Ok(None);
        }
        save(&path, &self.text)?;
        let mut file = Watched::new(path);
        file.has_changed();
        Ok(Some(file))
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    // A pipe or a device could keep the window waiting for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    // One byte more than a scene may have, so that the scene's reader says that it is too large.
    File::open(path)?.take(Scene::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes a file whole, or leaves what was there.
pub fn save(path: &Path, text: &str) -> Result<(), Problem> {
    jostle2d_output::write(path, text.as_bytes())
        .map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}
