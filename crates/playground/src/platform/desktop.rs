//! A window, and files on a disk.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use eframe::egui::{Context, ViewportBuilder};
use egui_file_dialog::FileDialog;
use jostle2d_sandbox::files::{self, Watched};
use jostle2d_sandbox::{Demo, Problem, demos};

use super::Arrival;
use crate::app::App;

const USAGE: &str = "\
Usage: jostle2d-playground [DEMO or FILE]

  DEMO     The name of a demo; --list names them all
  FILE     A scene file, which is loaded again whenever it changes";

/// In seconds: between two looks at the file.
const WATCH_INTERVAL: f64 = 0.2;

pub(crate) fn run() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let start = match arguments.as_slice() {
        [] => Ok((demos::first(), None)),
        [flag] if flag == "--help" || flag == "-h" => return print(USAGE),
        [flag] if flag == "--list" => {
            let lines: Vec<_> = demos::all().map(|demo| format!("{:18}{}", demo.name(), demo.hint())).collect();
            return print(&lines.join("\n"));
        }
        [wanted] => demo_or_file(wanted),
        _ => Err(format!("give one demo or file\n\n{USAGE}")),
    };
    let (message, status) = match start.map(|(demo, file)| open_window(demo, file)) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => (format!("cannot open a window: {error}"), 1),
        Err(mistake) => (mistake, 2),
    };
    eprintln!("error: {message}");
    ExitCode::from(status)
}

fn print(text: &str) -> ExitCode {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    }
}

fn demo_or_file(wanted: &OsString) -> Result<(&'static Demo, Option<Watched>), String> {
    match wanted.to_str().and_then(demos::find) {
        Some(demo) => Ok((demo, None)),
        None if Path::new(wanted).is_file() => Ok((demos::first(), Some(Watched::new(wanted)))),
        None => Err(format!("{} is neither a demo nor a file; --list names the demos", wanted.display())),
    }
}

fn open_window(demo: &'static Demo, watched: Option<Watched>) -> eframe::Result {
    let viewport = ViewportBuilder::default().with_inner_size([1400.0, 860.0]).with_min_inner_size([480.0, 420.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let platform = Platform { watched, next_look: 0.0, dialog: None };
    eframe::run_native(
        "jostle2d playground",
        options,
        Box::new(|creation| Ok(Box::new(App::new(&creation.egui_ctx, demo, platform)?))),
    )
}

pub(crate) struct Platform {
    watched: Option<Watched>,
    /// In the window's seconds.
    next_look: f64,
    /// With the text to write, if it is for saving. The system's own dialog would need a desktop portal on Linux.
    dialog: Option<(FileDialog, Option<String>)>,
}

impl Platform {
    pub(crate) fn open(&mut self) -> Result<(), Problem> {
        self.dialog.insert((self.new_dialog()?, None)).0.pick_file();
        Ok(())
    }

    pub(crate) fn save(&mut self, name: &str, text: String) -> Result<(), Problem> {
        let dialog = self.new_dialog()?.default_file_name(&format!("{name}.json"));
        self.dialog.insert((dialog, Some(text))).0.save_file();
        Ok(())
    }

    /// It starts in the folder of the open file, or else in the working one.
    fn new_dialog(&self) -> Result<FileDialog, Problem> {
        let beside_file = self.watched.as_ref().and_then(|file| file.path().parent());
        let folder = std::env::current_dir()?.join(beside_file.unwrap_or(Path::new("")));
        let dialog = FileDialog::new().initial_directory(folder).as_modal(true);
        Ok(dialog.add_file_filter_extensions("Scene files", vec!["json"]).default_file_filter("Scene files"))
    }

    pub(crate) fn demo_shown(&mut self, _: &Demo) {
        self.watched = None;
    }

    pub(crate) fn poll(&mut self, context: &Context) -> Option<Result<Arrival, Problem>> {
        let mut chosen = context.input(|input| input.raw.dropped_files.first().and_then(|file| file.path.clone()));
        if let Some((dialog, text)) = &mut self.dialog {
            dialog.update(context);
            match (dialog.take_picked(), text) {
                (None, _) => {}
                (Some(path), None) => chosen = Some(path),
                (Some(path), Some(text)) => {
                    // After a failure, the moment that was to be saved is kept for another try.
                    let outcome = files::save(&path, text).inspect_err(|_| dialog.save_file());
                    return Some(outcome.map(|()| Arrival::Saved(path.display().to_string())));
                }
            }
        }
        if let Some(path) = chosen {
            (self.watched, self.next_look) = (Some(Watched::new(path)), 0.0);
        }
        let now = context.input(|input| input.time);
        let file = self.watched.as_mut().filter(|_| now >= self.next_look)?;
        self.next_look = now + WATCH_INTERVAL;
        Some(file.poll()?.map(|bytes| Arrival::File { name: file.path().display().to_string(), bytes }))
    }
}
