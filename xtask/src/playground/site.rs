//! Building the playground as a static site.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::wasm;
use crate::workspace::Folders;

/// The files of the site, with their media types.
pub(super) const FILES: [(&str, &str); 3] = [
    ("index.html", "text/html; charset=utf-8"),
    ("playground.js", "text/javascript"),
    ("playground_bg.wasm", "application/wasm"),
];

/// Returns the folder of the site.
pub(super) fn build() -> Result<PathBuf> {
    let Folders { root, target } = Folders::find()?;
    let site = target.join("site");
    wasm::build("jostle2d-playground", "play", "jostle2d-playground", &site.join("playground"))?;
    std::fs::copy(root.join("crates/playground/index.html"), site.join("index.html"))
        .context("cannot copy the page to the site")?;
    eprintln!("The site is in {}.", site.display());
    Ok(site)
}
