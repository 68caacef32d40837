//! Running the playground, in a window or in the browser.

mod browser;
mod page;
mod server;
mod site;
mod web_test;

use anyhow::{Context, Result, bail};

use crate::cargo::{cargo, run};

const DEFAULT_PORT: u16 = 8080;

pub(crate) fn dispatch(command: &str, arguments: &[&str]) -> Result<()> {
    match (command, arguments) {
        ("play", _) => play(arguments),
        ("web", []) => serve(DEFAULT_PORT),
        ("web", ["--port", port]) => serve(port.parse().with_context(|| format!("--port {port}: not a port number"))?),
        ("web", ["--build-only"]) => site::build().map(drop),
        ("web-test", []) => web_test::run(""),
        ("web-test", [filter]) => web_test::run(filter),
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
