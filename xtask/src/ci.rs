//! Everything that must hold before a change lands.

use std::time::Instant;

use anyhow::Result;

use crate::cargo::{cargo, run};
use crate::layers;

/// The quick checks come first, so that a slip shows at once.
pub(crate) fn run_all() -> Result<()> {
    let start = Instant::now();
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("fmt --manifest-path benches/peers/Cargo.toml --check"))?;
    layers::check()?;
    run(&mut cargo("clippy --locked --workspace --all-targets --all-features -- -D warnings"))?;
    // Together, the members turn on each other's features. Only alone does the facade show the build without them.
    run(&mut cargo("clippy --locked --package jostle2d --no-default-features -- -D warnings"))?;
    run(cargo("doc --locked --workspace --all-features --no-deps").env("RUSTDOCFLAGS", "-D warnings -D missing_docs"))?;
    // This includes the doc tests and the examples.
    run(cargo("test --locked --workspace --all-features --no-fail-fast").env("INSTA_UPDATE", "no"))?;
    run(&mut cargo(
        "clippy --locked --manifest-path benches/peers/Cargo.toml --all-targets --all-features -- -D warnings",
    ))?;
    eprintln!("All checks passed in {} s.", start.elapsed().as_secs());
    Ok(())
}
