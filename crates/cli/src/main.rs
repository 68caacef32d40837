//! The `jostle` command.

mod demos;
mod engine;
mod failure;
mod import;
mod output_file;
mod progress;
mod render;
mod run;
mod scene_file;

use std::process::ExitCode;

use clap::Parser;

/// Runs, draws and imports scene files on the jostle2d physics engine.
#[derive(Debug, Parser)]
#[command(name = "jostle", version)]
enum Command {
    /// Play a scene, and report on it or print its frames
    Run(run::Options),
    /// Play a scene, and draw it as a PNG, an SVG or an animated GIF
    Render(render::Options),
    /// Make a scene file of a Tiled map or an SVG drawing
    Import(import::Options),
    /// List the bundled scenes, which `run` and `render` take by name
    Demos(demos::Options),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(options) => run::run(&options),
        Command::Render(options) => render::render(&options),
        Command::Import(options) => import::import(&options),
        Command::Demos(options) => demos::show(&options),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
