use std::fmt;
use std::sync::Arc;

use crate::Error;
use crate::fault::Fault;
use crate::format::{Document, SolverSettings};
use crate::json::{self, Value};
use crate::references::References;

/// A scene file that has been read and found sound.
///
/// Two scenes are equal when they give the same values for the same keys, however their text was laid out.
#[derive(Clone)]
pub struct Scene {
    pub(crate) document: Document,
    pub(crate) references: References,
    /// Kept so that what the engine refuses later still gets a line and a column.
    pub(crate) text: Arc<str>,
}

impl Scene {
    /// The size of the largest file that is read: 256 MiB, which holds over a million bodies.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Reads a scene from JSON text.
    ///
    /// # Errors
    ///
    /// The first mistake found: bad JSON, an unknown, repeated or missing key, an impossible value, or a name that
    /// stands for nothing at the step where it is used.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        check_size(text.len())?;
        let text = text.trim_start_matches('\u{feff}');
        let document = Document::read(Value::parse(text)?).map_err(|fault| fault.locate(text))?;
        let references = References::resolve(&document).map_err(|fault| fault.locate(text))?;
        Ok(Self { document, references, text: text.into() })
    }

    /// Reads a scene from the bytes of a file, in UTF-8 or UTF-16, with or without a byte-order mark.
    ///
    /// # Errors
    ///
    /// As [`Scene::from_json`], and for any other encoding.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        check_size(bytes.len())?;
        Self::from_json(&json::decode(bytes)?)
    }

    /// The scene as JSON text, a body to a line. It reads back as an equal scene.
    pub fn to_json(&self) -> String {
        json::write(&self.document)
    }

    /// What the file says about itself.
    pub fn description(&self) -> Option<&str> {
        self.document.description.as_deref()
    }

    /// How many steps the scene is meant to run.
    pub fn steps(&self) -> u64 {
        self.document.world.steps()
    }

    /// The length of a step in seconds, before it is rounded to the engine's precision.
    pub fn dt(&self) -> f64 {
        self.document.world.dt()
    }

    /// The solver that the scene asks for, and its options.
    pub fn solver(&self) -> &SolverSettings {
        &self.document.world.solver
    }

    /// An error that points at a `key` of the [solver's settings](Scene::solver), for a caller that refuses its value.
    pub fn solver_error(&self, key: &str, cause: impl fmt::Display) -> Error {
        Fault::new(cause.to_string()).at(key).at("solver").at("world").locate(&self.text)
    }
}

fn check_size(bytes: usize) -> Result<(), Error> {
    if bytes > Scene::MAX_BYTES {
        return Err(Error::new(format!("the file is larger than the limit of {} MiB", Scene::MAX_BYTES >> 20)));
    }
    Ok(())
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        self.document == other.document
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scene").field(&self.document).finish()
    }
}
