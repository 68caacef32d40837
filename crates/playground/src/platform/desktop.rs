//! A window, and files on a disk.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use eframe::egui::{Context, Id, Key, Modal, RichText, TextEdit, ViewportBuilder, ViewportCommand};
use egui_file_dialog::FileDialog;
use jostle2d_sandbox::files::{Saving, Watched};
use jostle2d_sandbox::{Demo, Outcome, demos};

use super::Arrival;
use crate::app::App;
use crate::theme;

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
    let platform = Platform { watched, ..Platform::default() };
    eframe::run_native(
        "jostle2d playground",
        options,
        Box::new(|creation| Ok(Box::new(App::new(&creation.egui_ctx, demo, platform)?))),
    )
}

#[derive(Default)]
pub(crate) struct Platform {
    watched: Option<Watched>,
    /// The watched file has been shown, so what comes of it is a reload.
    is_shown: bool,
    /// In the window's seconds.
    next_look: f64,
    /// For a file to open, or for the folder to save in. The system's own would need a desktop portal on Linux.
    dialog: Option<FileDialog>,
    /// With why the last try failed.
    saving: Option<(Saving, String)>,
    is_closing: bool,
    may_close: bool,
}

impl Platform {
    pub(crate) const SHARED: &str =
        "A link is on the clipboard. Paste it into a playground, or after the address of its site.";

    pub(crate) fn open(&mut self) -> Outcome {
        self.dialog.insert(self.new_dialog()?).pick_file();
        Ok(())
    }

    pub(crate) fn save(&mut self, name: String, text: String) -> Outcome {
        let path = self.watched.as_ref().map_or(self.folder()?.join(name), |file| file.path().to_owned());
        self.saving = Some((Saving::new(&path, text), String::new()));
        Ok(())
    }

    /// A window has no address to put before the end of a link.
    pub(crate) fn share(&mut self, link: &str) -> Outcome<String> {
        Ok(link.to_owned())
    }

    /// That of the open file, or else the working one.
    fn folder(&self) -> Outcome<PathBuf> {
        let beside_file = self.watched.as_ref().and_then(|file| file.path().parent());
        Ok(std::env::current_dir()?.join(beside_file.unwrap_or(Path::new(""))))
    }

    fn new_dialog(&self) -> Outcome<FileDialog> {
        let dialog = FileDialog::new().initial_directory(self.folder()?).as_modal(true);
        Ok(dialog.add_file_filter_extensions("Scene files", vec!["json"]).default_file_filter("Scene files"))
    }

    pub(crate) fn session_changed(&mut self, _: Option<&Demo>) {
        self.watched = None;
    }

    pub(crate) fn poll(&mut self, context: &Context, has_unsaved_work: bool) -> Option<Outcome<Arrival>> {
        self.ask_before_closing(context, has_unsaved_work);
        let mut chosen = context.input(|input| input.raw.dropped_files.first().and_then(|file| file.path.clone()));
        if let Some(dialog) = &mut self.dialog {
            dialog.update(context);
            match (dialog.take_picked(), &mut self.saving) {
                (Some(folder), Some((saving, _))) => {
                    saving.path =
                        folder.join(Path::new(&saving.path).file_name().unwrap_or_default()).display().to_string();
                }
                (picked, _) => chosen = chosen.or(picked),
            }
            self.dialog.take_if(|dialog| *dialog.state() != egui_file_dialog::DialogState::Open);
        } else if let Some(file) = self.ask_where_to_save(context) {
            let name = file.path().display().to_string();
            (self.watched, self.is_shown) = (Some(file), true);
            return Some(Ok(Arrival::Saved(name)));
        }
        if let Some(path) = chosen {
            (self.watched, self.is_shown, self.next_look) = (Some(Watched::new(path)), false, 0.0);
        }
        let now = context.input(|input| input.time);
        let file = self.watched.as_mut().filter(|_| now >= self.next_look)?;
        self.next_look = now + WATCH_INTERVAL;
        let (bytes, is_reload) = (file.poll()?, std::mem::replace(&mut self.is_shown, true));
        Some(bytes.map(|bytes| Arrival::File { name: file.path().display().to_string(), bytes, is_reload }))
    }

    /// Returns the file once it has been written.
    fn ask_where_to_save(&mut self, context: &Context) -> Option<Watched> {
        let (saving, problem) = self.saving.as_mut()?;
        let modal = Modal::new(Id::new("save")).show(context, |ui| {
            ui.heading("Save the world");
            ui.add(TextEdit::singleline(&mut saving.path).desired_width(420.0));
            let warning = if saving.would_replace() && problem.is_empty() {
                "That file exists. Replace it?"
            } else {
                problem.as_str()
            };
            ui.label(RichText::new(warning).color(theme::ALARM));
            let labels = [if saving.would_replace() { "Replace" } else { "Save" }, "Folder…", "Cancel"];
            ui.horizontal(|ui| labels.map(|label| ui.button(label).clicked())).inner
        });
        let [submits, browses, cancels] = modal.inner;
        // Enter never replaces a file, so that pressing it twice cannot.
        let is_entered = context.input(|input| input.key_pressed(Key::Enter)) && !saving.would_replace();
        let written = (submits || is_entered).then(|| saving.submit().inspect(|_| problem.clear()));
        let file = written.and_then(|outcome| outcome.map_err(|error| *problem = error.to_string()).ok()?);
        if browses && let Ok(dialog) = self.new_dialog() {
            self.dialog.insert(dialog).pick_directory();
        }
        self.saving.take_if(|_| cancels || modal.should_close() || file.is_some());
        file
    }

    fn ask_before_closing(&mut self, context: &Context, has_unsaved_work: bool) {
        if context.input(|input| input.viewport().close_requested()) && has_unsaved_work && !self.may_close {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.is_closing = true;
        }
        if self.is_closing {
            let modal = Modal::new(Id::new("close")).show(context, |ui| {
                ui.label("Something that you built has not been saved.");
                ui.horizontal(|ui| ["Go back", "Close anyway"].map(|label| ui.button(label).clicked())).inner
            });
            (self.is_closing, self.may_close) = (modal.inner == [false; 2] && !modal.should_close(), modal.inner[1]);
            if self.may_close {
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}
