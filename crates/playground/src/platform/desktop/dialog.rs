//! Choosing a file. The system's own dialog would add to the build, and on Linux needs a desktop portal.

use std::path::PathBuf;

use eframe::egui::{Align, Context, Id, Key, Label, Layout, Modal, RichText, ScrollArea, TextEdit, Ui};

use crate::theme;

pub(super) enum Answer {
    Pending,
    Cancelled,
    Chosen(PathBuf),
}

pub(super) struct Dialog {
    is_saving: bool,
    folder: PathBuf,
    /// The folder's own folders and scene files. The first of a pair says that it is a file.
    entries: Vec<(bool, String)>,
    name: String,
    /// The file that the user has been warned is there already.
    doomed: Option<PathBuf>,
    complaint: Option<String>,
}

impl Dialog {
    pub(super) fn to_open(folder: PathBuf) -> Self {
        let (entries, name) = (Vec::new(), String::new());
        let mut dialog =
            Self { is_saving: false, folder: PathBuf::new(), entries, name, doomed: None, complaint: None };
        dialog.enter(folder);
        dialog
    }

    pub(super) fn to_save(folder: PathBuf, name: String) -> Self {
        Self { is_saving: true, name, ..Self::to_open(folder) }
    }

    pub(super) fn complaining(self, complaint: String) -> Self {
        Self { complaint: Some(complaint), ..self }
    }

    fn enter(&mut self, folder: PathBuf) {
        match folder.canonicalize().and_then(|folder| Ok((folder.read_dir()?, folder))) {
            Ok((entries, folder)) => {
                let named = entries
                    .flatten()
                    .filter_map(|entry| Some((!entry.path().is_dir(), entry.file_name().into_string().ok()?)));
                let is_listed =
                    |(is_file, name): &(bool, String)| !name.starts_with('.') && (!is_file || name.ends_with(".json"));
                self.entries = named.filter(is_listed).chain([(false, "..".to_owned())]).collect();
                self.entries.sort();
                (self.folder, self.complaint) = (folder, None);
            }
            Err(error) => self.complaint = Some(format!("cannot list {}: {error}", folder.display())),
        }
    }

    pub(super) fn show(&mut self, context: &Context) -> Answer {
        let modal =
            Modal::new(Id::new("file")).frame(theme::card().inner_margin(14)).show(context, |ui| self.contents(ui));
        if modal.should_close() { Answer::Cancelled } else { modal.inner }
    }

    fn contents(&mut self, ui: &mut Ui) -> Answer {
        ui.set_width(420.0);
        ui.heading(if self.is_saving { "Save the world as a scene file" } else { "Open a scene file" });
        ui.add(Label::new(theme::muted(self.folder.display().to_string())).truncate());
        let mut is_confirmed = self.list(ui);
        ui.add(TextEdit::singleline(&mut self.name).hint_text("A name or a path").desired_width(f32::INFINITY))
            .request_focus();
        is_confirmed |= ui.input_mut(|input| input.consume_key(Default::default(), Key::Enter));
        if let Some(complaint) = &self.complaint {
            ui.label(RichText::new(complaint).color(theme::ALARM));
        }
        let path = self.folder.join(&self.name);
        let verb = match self.is_saving {
            true if self.doomed.as_ref() == Some(&path) => "Replace",
            true => "Save",
            false => "Open",
        };
        let (is_clicked, is_cancelled) =
            ui.horizontal(|ui| (ui.button(verb).clicked(), ui.button("Cancel").clicked())).inner;
        match () {
            () if is_cancelled => Answer::Cancelled,
            () if is_confirmed || is_clicked => self.confirm(path),
            () => Answer::Pending,
        }
    }

    /// Says whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let rows =
            ScrollArea::vertical().min_scrolled_height(240.0).max_height(240.0).auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                let mut clicked = None;
                ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                    for (is_file, name) in &self.entries {
                        let row = ui.selectable_label(
                            *name == self.name,
                            if *is_file { name.clone() } else { format!("{name}/") },
                        );
                        if row.clicked() {
                            clicked = Some((*is_file, name.clone(), row.double_clicked()));
                        }
                    }
                });
                clicked
            });
        let Some((is_file, name, is_double)) = rows.inner else { return false };
        if is_file {
            self.name = name;
        } else {
            self.enter(self.folder.join(name));
        }
        is_file && is_double
    }

    fn confirm(&mut self, path: PathBuf) -> Answer {
        if path.is_dir() {
            self.name.clear();
            self.enter(path);
        } else if self.is_saving && path.exists() && self.doomed.as_ref() != Some(&path) {
            self.complaint = Some(format!("{} is there already.", path.display()));
            self.doomed = Some(path);
        } else if !self.is_saving && !path.exists() {
            self.complaint = Some(format!("There is no {}.", path.display()));
        } else {
            return Answer::Chosen(path);
        }
        Answer::Pending
    }
}
