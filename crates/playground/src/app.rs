//! The window's state, and one frame of it.

use std::time::Duration;

use eframe::egui::{CentralPanel, Context, Event, Frame, ScrollArea, SidePanel, TopBottomPanel, Ui};
use jostle2d_sandbox::{Color, Demo, Outcome, Session, Subject, Workshop, link};

use crate::command::{self, Command};
use crate::panels::{self, Form, Notice, Pace, Plot};
use crate::platform::{Arrival, Platform};
use crate::theme;
use crate::viewport::Viewport;

/// In points. A narrower window shows one panel at a time, and none at first.
const ROOM_FOR_PANELS: f32 = 900.0;

/// In such a window: the share of its height that the inspector takes, below the picture.
const SHEET_SHARE: f32 = 0.4;

/// How often a paused playground wakes to look at its file.
const IDLE_FRAME: Duration = Duration::from_millis(250);

pub(crate) struct App {
    workshop: Workshop,
    viewport: Viewport,
    platform: Platform,
    notice: Option<Notice>,
    form: Form,
    plot: Plot,
    pace: Pace,
    search: String,
    /// Whether the list must scroll to the demo that runs.
    reveals_demo: bool,
    /// As of the last frame, if there has been one.
    is_narrow: Option<bool>,
    shows_demos: bool,
    shows_inspector: bool,
    shows_help: bool,
}

impl App {
    pub(crate) fn new(context: &Context, demo: &'static Demo, platform: Platform) -> Outcome<Self> {
        theme::install(context);
        Ok(Self {
            workshop: Workshop::new(Session::of_demo(demo)?),
            viewport: Viewport::default(),
            platform,
            notice: None,
            form: Form::default(),
            plot: Plot::default(),
            pace: Pace::default(),
            search: String::new(),
            reveals_demo: true,
            is_narrow: None,
            shows_demos: false,
            shows_inspector: false,
            shows_help: false,
        })
    }

    fn obey(&mut self, context: &Context, command: Command) -> Outcome {
        // What has been typed belongs to the world as it is now.
        self.form.submit(&mut self.workshop.session);
        let (session, is_narrow) = (&mut self.workshop.session, self.is_narrow == Some(true));
        match command {
            Command::Pause => session.set_paused(!session.is_paused()),
            Command::Step => {
                session.set_paused(true);
                session.step();
            }
            Command::StepBack => session.step_back(),
            Command::Reset => session.reset(),
            Command::Frame => self.viewport.frame(),
            Command::Show(demo) => self.show(demo)?,
            Command::NextDemo => self.show(self.workshop.neighbour(1))?,
            Command::PreviousDemo => self.show(self.workshop.neighbour(-1))?,
            Command::Take(tool) => session.set_tool(tool),
            Command::Toggle(overlay) => *overlay(&mut session.overlays) ^= true,
            Command::Undo => self.travel(Workshop::undo),
            Command::Redo => self.travel(Workshop::redo),
            Command::GoBack => self.travel(Workshop::go_back),
            Command::Copy => session.copy_picked(),
            Command::Remove => session.remove_picked(),
            Command::FinishPolygon => session.finish_polygon(),
            Command::Cancel => {
                session.cancel();
                (self.notice, self.shows_help) = (None, false);
            }
            Command::Open => self.platform.open()?,
            Command::Save => self.platform.save(session.file_name(), session.to_json(self.viewport.view(session))?)?,
            Command::Share => {
                context.copy_text(self.platform.share(&link::write(&session.to_json(self.viewport.view(session))?)?)?);
                session.note_saved();
                self.notice = Some(Notice::Done(Platform::SHARED.to_owned()));
            }
            Command::Panels => {
                self.shows_inspector = !(self.shows_demos || self.shows_inspector);
                self.shows_demos = self.shows_inspector && !is_narrow;
            }
            Command::Demos => {
                (self.shows_demos, self.shows_inspector) = (!self.shows_demos, self.shows_inspector && !is_narrow)
            }
            Command::Inspector => {
                (self.shows_inspector, self.shows_demos) = (!self.shows_inspector, self.shows_demos && !is_narrow)
            }
            Command::Help => self.shows_help ^= true,
        }
        Ok(())
    }

    fn show(&mut self, demo: &'static Demo) -> Outcome {
        let is_work_aside = self.workshop.open(Session::of_demo(demo)?);
        self.platform.session_changed(Some(demo));
        self.greet(is_work_aside);
        Ok(())
    }

    /// Undoes or redoes, which may lead to another session.
    fn travel(&mut self, way: fn(&mut Workshop) -> bool) {
        self.notice = None;
        if way(&mut self.workshop) {
            self.platform.session_changed(self.workshop.session.demo());
            self.greet(false);
        }
    }

    /// Once the session is another one.
    fn greet(&mut self, is_work_aside: bool) {
        (self.notice, self.reveals_demo) = (is_work_aside.then_some(Notice::WorkAside), true);
        self.shows_demos &= self.is_narrow != Some(true);
        self.viewport.frame();
    }

    /// A file with a mistake leaves the world as it was.
    fn receive(&mut self, arrival: Arrival) -> Outcome {
        self.form.submit(&mut self.workshop.session);
        match arrival {
            Arrival::File { name, bytes, is_reload: true } => {
                self.notice = self.workshop.reload(Session::of_file(&name, &bytes)?).then_some(Notice::WorkAside);
            }
            Arrival::File { name, bytes, .. } => {
                let is_work_aside = self.workshop.open_file(&name, &bytes)?;
                self.greet(is_work_aside);
            }
            Arrival::Demo(demo) => {
                let is_work_aside = self.workshop.open(Session::of_demo(demo)?);
                self.greet(is_work_aside);
            }
            Arrival::Saved(name) => {
                self.workshop.session.note_saved();
                self.notice = Some(Notice::Done(format!("Saved {name}")));
            }
        }
        Ok(())
    }

    fn tell(&mut self, outcome: Outcome) {
        if let Err(problem) = outcome {
            self.notice = Some(Notice::Problem(problem.to_string()));
        }
    }

    /// A link that is pasted on the picture opens its world.
    fn pasted_link(context: &Context) -> Option<Outcome<Arrival>> {
        let of_event = |event: &Event| if let Event::Paste(text) = event { Arrival::of_link(text) } else { None };
        context.input(|input| input.events.iter().find_map(of_event))
    }

    fn inspector(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let session = &mut self.workshop.session;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if let Some(subject) = session.subject() {
                panels::subject_heading(ui, session, subject, commands);
                self.form.show(ui, session, subject);
                self.plot.show(ui, session, subject);
            }
            theme::section(ui, "World");
            self.form.show(ui, session, Subject::World);
            panels::overlays(ui, &mut session.overlays);
            panels::timings(ui, session, &self.pace);
            panels::counts(ui, session.world());
        });
    }

    fn panels(&mut self, context: &Context, commands: &mut Vec<Command>) {
        let window = context.content_rect();
        let is_narrow = window.width() < ROOM_FOR_PANELS;
        if self.is_narrow.replace(is_narrow) != Some(is_narrow) {
            (self.shows_demos, self.shows_inspector) = (!is_narrow, !is_narrow);
        }
        // It comes first, so that no panel covers the buttons that hide them.
        TopBottomPanel::top("bar").frame(theme::panel()).show(context, |ui| {
            panels::top_bar(ui, &self.workshop, [self.shows_demos, self.shows_inspector], is_narrow, commands);
        });
        if self.shows_demos {
            let width = if is_narrow { window.width() } else { 210.0 };
            SidePanel::left("demos").frame(theme::panel()).resizable(false).exact_width(width).show(context, |ui| {
                let reveals = std::mem::take(&mut self.reveals_demo);
                panels::demo_list(ui, self.workshop.session.demo(), &mut self.search, reveals, commands);
            });
            if is_narrow {
                return;
            }
        }
        if self.shows_inspector && is_narrow {
            let sheet =
                TopBottomPanel::bottom("sheet").frame(theme::panel()).exact_height(SHEET_SHARE * window.height());
            sheet.show(context, |ui| self.inspector(ui, commands));
        } else if self.shows_inspector {
            let side = SidePanel::right("inspector").frame(theme::panel()).resizable(false).exact_width(280.0);
            side.show(context, |ui| self.inspector(ui, commands));
        }
        let session = &mut self.workshop.session;
        TopBottomPanel::bottom("transport")
            .frame(theme::panel())
            .show(context, |ui| panels::transport(ui, session, commands));
        let frame = theme::panel().inner_margin(4);
        if is_narrow {
            TopBottomPanel::bottom("tool row")
                .frame(frame)
                .show(context, |ui| panels::tool_row(ui, session.tool(), commands));
        } else {
            SidePanel::left("tools")
                .frame(frame)
                .resizable(false)
                .exact_width(54.0)
                .show(context, |ui| panels::tool_column(ui, session.tool(), commands));
        }
        TopBottomPanel::top("hint")
            .frame(theme::panel())
            .show(context, |ui| panels::hint(ui, session, &mut self.viewport.draws_static));
    }
}

impl eframe::App for App {
    fn update(&mut self, context: &Context, frame: &mut eframe::Frame) {
        self.pace.note(
            context.input(|input| input.unstable_dt),
            frame.info().cpu_usage,
            self.workshop.session.is_paused(),
        );
        let (mut commands, keys) = command::read_keys(context);
        if let Some(arrival) =
            self.platform.poll(context, self.workshop.has_unsaved_work()).or_else(|| Self::pasted_link(context))
        {
            let outcome = arrival.and_then(|arrival| self.receive(arrival));
            self.tell(outcome);
        }
        self.panels(context, &mut commands);
        panels::notice(context, &mut self.notice, &mut commands);
        panels::help(context, &mut self.shows_help);

        // The panels above show what these change only on the next frame.
        let needs_frame = !commands.is_empty();
        for command in commands {
            let outcome = self.obey(context, command);
            self.tell(outcome);
        }
        // Before the picture takes the click that has ended the typing.
        if let Some(outcome) = self.form.finish_frame(context, &mut self.workshop.session) {
            self.notice.take_if(|notice| matches!(notice, Notice::Problem(_)));
            self.tell(outcome);
        }
        let session = &mut self.workshop.session;
        if !(self.shows_demos && self.is_narrow == Some(true)) {
            CentralPanel::default().frame(Frame::new().fill(theme::color32(Color::BACKGROUND))).show(context, |ui| {
                self.viewport.show(ui, session, keys, self.is_narrow == Some(true));
            });
        }
        let (problem, is_idle) = (session.take_problem(), session.is_paused() && !needs_frame);
        self.tell(problem.map_or(Ok(()), Err));

        #[cfg(target_arch = "wasm32")]
        crate::platform::publish(context, &self.workshop.session, &self.viewport, self.notice.as_ref(), &self.pace);
        context.request_repaint_after(if is_idle { IDLE_FRAME } else { Duration::ZERO });
    }
}
