//! The window's state, and one frame of it.

use std::time::Duration;

use eframe::egui::{CentralPanel, Context, Frame, ScrollArea, SidePanel, TopBottomPanel};
use jostle2d_sandbox::{Color, Demo, Overlays, Problem, Session, demos};

use crate::command::{self, Command};
use crate::panels::{self, Notice, Pace};
use crate::platform::{Arrival, Platform};
use crate::theme;
use crate::viewport::Viewport;

/// In points. A narrower window starts without its side panels.
const ROOM_FOR_PANELS: f32 = 900.0;

/// How often a paused playground wakes to look at its file.
const IDLE_FRAME: Duration = Duration::from_millis(250);

pub(crate) struct App {
    session: Session,
    viewport: Viewport,
    overlays: Overlays,
    platform: Platform,
    notice: Option<Notice>,
    pace: Pace,
    search: String,
    /// Whether the list must scroll to the demo that runs.
    reveals_demo: bool,
    shows_panels: Option<bool>,
    shows_help: bool,
}

impl App {
    pub(crate) fn new(context: &Context, demo: &'static Demo, platform: Platform) -> Result<Self, Problem> {
        theme::install(context);
        Ok(Self {
            session: Session::of_demo(demo)?,
            viewport: Viewport::default(),
            overlays: demo.overlays(),
            platform,
            notice: None,
            pace: Pace::default(),
            search: String::new(),
            reveals_demo: true,
            shows_panels: None,
            shows_help: false,
        })
    }

    fn obey(&mut self, command: Command) -> Result<(), Problem> {
        let session = &mut self.session;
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
            Command::NextDemo => self.show_neighbour(1)?,
            Command::PreviousDemo => self.show_neighbour(-1)?,
            Command::Take(tool) => session.set_tool(tool),
            Command::Toggle(overlay) => *overlay(&mut self.overlays) ^= true,
            Command::Remove => session.remove_picked(),
            Command::FinishPolygon => session.finish_polygon(),
            Command::Cancel => {
                session.cancel();
                (self.notice, self.shows_help) = (None, false);
            }
            Command::Open => self.platform.open()?,
            Command::Save => self.platform.save(session.demo().map_or("scene", Demo::name), session.to_json()?)?,
            Command::Panels => self.shows_panels = self.shows_panels.map(|shows| !shows),
            Command::Help => self.shows_help ^= true,
        }
        Ok(())
    }

    fn show(&mut self, demo: &'static Demo) -> Result<(), Problem> {
        self.session = Session::of_demo(demo)?;
        (self.overlays, self.notice, self.reveals_demo) = (demo.overlays(), None, true);
        self.viewport.frame();
        self.platform.demo_shown(demo);
        Ok(())
    }

    fn show_neighbour(&mut self, offset: isize) -> Result<(), Problem> {
        let all: Vec<_> = demos::all().collect();
        let place = all.iter().position(|demo| Some(demo.name()) == self.session.demo().map(Demo::name));
        self.show(all[place.map_or(0, |place| (place as isize + offset).rem_euclid(all.len() as isize) as usize)])
    }

    /// A file with a mistake leaves the world as it was.
    fn receive(&mut self, arrival: Arrival) -> Result<(), Problem> {
        match arrival {
            Arrival::File { name, bytes } => {
                let mut session = Session::of_file(&name, &bytes)?;
                if self.session.demo().is_none() && self.session.caption().0 == name {
                    session.carry_on_from(&self.session);
                } else {
                    self.viewport.frame();
                }
                (self.session, self.notice) = (session, None);
            }
            Arrival::Demo(demo) => self.show(demo)?,
            Arrival::Saved(name) => self.notice = Some(Notice::Done(format!("Saved {name}"))),
        }
        Ok(())
    }

    fn tell(&mut self, outcome: Result<(), Problem>) {
        if let Err(problem) = outcome {
            self.notice = Some(Notice::Problem(problem.to_string()));
        }
    }

    fn side_panels(&mut self, context: &Context, commands: &mut Vec<Command>) {
        SidePanel::left("demos").frame(theme::panel()).resizable(false).exact_width(210.0).show(context, |ui| {
            let reveals = std::mem::take(&mut self.reveals_demo);
            panels::demo_list(ui, self.session.demo(), &mut self.search, reveals, commands);
        });
        SidePanel::right("settings").frame(theme::panel()).resizable(false).exact_width(264.0).show(context, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                panels::settings(ui, &mut self.session);
                panels::overlays(ui, &mut self.overlays);
                panels::timings(ui, &self.session, &self.pace);
                if self.session.picked().is_some() {
                    panels::inspector(ui, &mut self.session);
                } else {
                    panels::counts(ui, self.session.world());
                }
            });
        });
    }
}

impl eframe::App for App {
    fn update(&mut self, context: &Context, frame: &mut eframe::Frame) {
        self.pace.note(context.input(|input| input.unstable_dt), frame.info().cpu_usage, self.session.is_paused());
        let (mut commands, keys) = command::read_keys(context);
        self.session.set_keys(keys);
        if let Some(arrival) = self.platform.poll(context) {
            let outcome = arrival.and_then(|arrival| self.receive(arrival));
            self.tell(outcome);
        }

        if *self.shows_panels.get_or_insert(context.content_rect().width() >= ROOM_FOR_PANELS) {
            self.side_panels(context, &mut commands);
        }
        TopBottomPanel::top("caption").frame(theme::panel()).show(context, |ui| {
            panels::caption(ui, &self.session, &mut commands);
        });
        TopBottomPanel::bottom("transport").frame(theme::panel()).show(context, |ui| {
            panels::transport(ui, &mut self.session, &mut commands);
        });
        let tools = SidePanel::left("tools").frame(theme::panel().inner_margin(4)).resizable(false).exact_width(54.0);
        tools.show(context, |ui| panels::toolbar(ui, self.session.tool(), &mut commands));
        let area = context.available_rect();
        panels::notice(context, area, &mut self.notice);
        panels::help(context, &mut self.shows_help);

        // The panels above show what these change only on the next frame.
        let needs_frame = !commands.is_empty();
        for command in commands {
            let outcome = self.obey(command);
            self.tell(outcome);
        }
        CentralPanel::default().frame(Frame::new().fill(theme::color32(Color::BACKGROUND))).show(context, |ui| {
            self.viewport.show(ui, &mut self.session, self.overlays);
        });
        let problem = self.session.take_problem();
        self.tell(problem.map_or(Ok(()), Err));

        #[cfg(target_arch = "wasm32")]
        crate::platform::publish(context, &self.session, &self.viewport, self.notice.as_ref(), &self.pace);
        context.request_repaint_after(if self.session.is_paused() && !needs_frame {
            IDLE_FRAME
        } else {
            Duration::ZERO
        });
    }
}
