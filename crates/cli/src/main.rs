//! The `jostle` command.

mod engine;
mod failure;
mod output_file;
mod run;
mod scene_file;

use std::process::ExitCode;

use clap::Parser;

/// Runs scene files on the jostle2d physics engine.
#[derive(Debug, Parser)]
#[command(name = "jostle", version)]
enum Command {
    /// Play a scene file, and report on it or print its frames
    Run(run::Options),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(options) => run::run(&options),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
