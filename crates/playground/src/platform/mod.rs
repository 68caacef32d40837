//! What differs between the desktop and the browser: starting, and files.

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(target_arch = "wasm32")]
mod web;

use jostle2d_sandbox::{Demo, Outcome, link};

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use self::desktop::{Platform, run};
#[cfg(target_arch = "wasm32")]
pub(crate) use self::web::{Platform, publish, run};

/// What comes from outside the window.
pub(crate) enum Arrival {
    /// A scene file was opened, or the one that is open has changed.
    File { name: String, bytes: Vec<u8>, is_reload: bool },
    /// The address names another demo.
    #[cfg_attr(not(target_arch = "wasm32"), expect(dead_code, reason = "a window has no address"))]
    Demo(&'static Demo),
    /// The file of this name has been written.
    Saved(String),
}

impl Arrival {
    /// `None` for a text that is no link to a world.
    pub(crate) fn of_link(text: &str) -> Option<Outcome<Self>> {
        Some(link::read(text)?.map(|bytes| Self::File { name: "the link".to_owned(), bytes, is_reload: false }))
    }
}
