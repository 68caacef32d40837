//! The playground: demos of jostle2d to drag around, in a window or in the browser.
//!
//! This crate is the window. What it shows and does is in `jostle2d-sandbox`.

mod app;
mod command;
mod mesh_canvas;
mod pad;
mod panels;
mod platform;
mod theme;
mod viewport;

fn main() -> std::process::ExitCode {
    platform::run()
}
