//! What a reader has to tell about a level that it could read.

use std::collections::BTreeSet;
use std::fmt::Display;

#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub(crate) messages: Vec<String>,
    told: BTreeSet<String>,
    /// The names of the properties that mean nothing to the engine.
    pub(crate) custom_properties: BTreeSet<String>,
}

impl Report {
    /// A tile may be placed a thousand times, and its fault is told once.
    pub(crate) fn tell(&mut self, owner: &str, what: impl Display) {
        let message = format!("{owner}: {what}");
        if self.told.insert(message.clone()) {
            self.messages.push(message);
        }
    }
}
