//! Running the playground, in a window or in the browser.

#[cfg(feature = "browser")]
mod browser;
#[cfg(feature = "browser")]
mod page;
mod server;
mod site;
#[cfg(feature = "browser")]
mod sketch_test;
#[cfg(feature = "browser")]
mod web_test;
#[cfg(feature = "browser")]
mod workshop_test;

use anyhow::{Context, Result, bail};

use crate::cargo::{cargo, run};

const DEFAULT_PORT: u16 = 8080;

pub(crate) fn dispatch(command: &str, arguments: &[&str]) -> Result<()> {
    match (command, arguments) {
        ("play", _) => play(arguments),
        ("web", []) => serve(DEFAULT_PORT),
        ("web", ["--port", port]) => serve(port.parse().with_context(|| format!("--port {port}: not a port number"))?),
        ("web", ["--build-only"]) => site::build().map(drop),
        #[cfg(feature = "browser")]
        ("web-test", [] | [_]) => web_test::run(arguments.first().unwrap_or(&"")),
        // A profile of its own, since a running program cannot be replaced on every system.
        #[cfg(not(feature = "browser"))]
        ("web-test", _) => {
            run(cargo("run --profile play --package xtask --features browser -- web-test").args(arguments))
        }
        _ => bail!("`{command}` does not take `{}`; see `cargo xtask help`", arguments.join(" ")),
    }
}

fn play(arguments: &[&str]) -> Result<()> {
    let mut command = cargo("run --profile play --package jostle2d-playground --");
    // The path of a scene file is relative to where the user stands.
    run(command.current_dir(std::env::current_dir()?).args(arguments))
}

fn serve(port: u16) -> Result<()> {
    // Listening comes first, so that a busy port shows before the build does.
    let server = server::Server::listen(port)?;
    let site = site::build()?;
    eprintln!("The playground is at {}. Ctrl-C stops the server.", server.address()?);
    server.serve(site);
    Ok(())
}
