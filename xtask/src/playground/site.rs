//! Building the playground as a static site.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::wasm;
use crate::workspace::Folders;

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
