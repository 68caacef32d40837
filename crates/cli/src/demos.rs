//! `jostle demos`: lists the bundled scenes, or prints one.

use std::io::{self, Write};

use clap::Args;

use crate::failure::Failure;

#[derive(Debug, Args)]
pub(crate) struct Options {
    /// Print this scene's file, as a start for your own
    name: Option<String>,
}

pub(crate) fn show(options: &Options) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    if let Some(name) = &options.name {
        let unknown = || Failure::BadInput(format!("no bundled scene is named {name:?}; {}", hint(name)));
        out.write_all(jostle2d_demos::find(name).ok_or_else(unknown)?.json().as_bytes())?;
    } else {
        let width = jostle2d_demos::all().iter().map(|demo| demo.name().len()).max().unwrap_or(0);
        for demo in jostle2d_demos::all() {
            writeln!(out, "{:<width$}  {}", demo.name(), demo.description())?;
        }
    }
    Ok(out.flush()?)
}

/// What to tell someone who has asked for a bundled scene that does not exist.
pub(crate) fn hint(name: &str) -> String {
    /// A letter or two amiss is a slip, and more is another word.
    const MOST_SLIPS: usize = 2;
    let slips = |known: &&str| strsim::damerau_levenshtein(name, known);
    let nearest = jostle2d_demos::all().iter().map(|demo| demo.name()).min_by_key(slips);
    match nearest.filter(|known| slips(known) <= MOST_SLIPS) {
        Some(known) => format!("did you mean {known}?"),
        None => "`jostle demos` lists them".to_owned(),
    }
}
