//! A demo or a file being played with.

mod clock;
mod history;
mod plot;
mod pointing;
mod settings;
mod timeline;

use jostle2d::{Aabb, BodyRef, Real, Vector, World};
use jostle2d_scene::{Presentation, Scene};

use self::history::History;
pub(crate) use self::history::{Change, Edit};
use self::plot::Plot;
pub use self::plot::Quantity;
use self::settings::Overrides;
use self::timeline::Timeline;
use crate::script::{Keys, Sight};
use crate::tools::Toolbox;
use crate::{Camera, Canvas, Demo, Outcome, Overlays, Problem, Profile, Stage, Subject, picture};

/// One world, or two side by side, with the tools, the clock and the timeline.
///
/// What goes wrong on the way pauses nothing but a failed step, and waits in [`Session::take_problem`].
#[derive(Debug)]
pub struct Session {
    /// What is drawn besides the shapes.
    pub overlays: Overlays,
    origin: Origin,
    title: String,
    /// How the stages began.
    start: Vec<Stage>,
    /// One for each pane, and never none.
    stages: Vec<Stage>,
    /// The pane that was last pressed.
    focus: usize,
    home: Aabb,
    /// Whether that is a view that was saved, and not only what there is to see.
    is_home_exact: bool,
    overrides: Overrides,
    history: History,
    plot: Plot,
    timeline: Timeline,
    /// Whether the stages are an untouched copy of a moment of the timeline.
    is_looking_back: bool,
    is_paused: bool,
    is_resuming: bool,
    /// Seconds of the world in a second of the clock.
    speed: Real,
    /// Seconds that no step has used yet.
    backlog: Real,
    keys: Keys,
    /// The keys that were down at any time since the last step, so that a tap between two steps counts.
    tapped: Keys,
    tools: Toolbox,
    profile: Profile,
    problem: Option<Problem>,
}

#[derive(Debug)]
enum Origin {
    Demo(&'static Demo),
    File { description: String },
}

impl Session {
    /// Starts a demo.
    pub fn of_demo(demo: &'static Demo) -> Result<Self, Problem> {
        let mut session = Self::new(Origin::Demo(demo), demo.title(), demo.build()?);
        session.overlays = demo.overlays();
        session.home = demo.view().unwrap_or(session.home);
        session.set_tool(demo.tool());
        Ok(session)
    }

    /// Starts the scene in the bytes of a file. An error begins with the `name`.
    pub fn of_file(name: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let start = || -> Result<Self, Problem> {
            let scene = Scene::from_bytes(bytes)?;
            let description = scene.description().unwrap_or_default().to_owned();
            let shown = scene.presentation().cloned().unwrap_or_default();
            let stem = std::path::Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
            let title = shown.title.as_deref().unwrap_or(&stem);
            let mut session = Self::new(Origin::File { description }, title, vec![Stage::of_scene(&scene)?]);
            session.overlays = shown.overlays.as_deref().map(Overlays::named).unwrap_or_default();
            if let Some([corner, opposite]) = shown.view {
                (session.home, session.is_home_exact) = (Aabb::new(corner, opposite), true);
            }
            Ok(session)
        };
        start().map_err(|problem| format!("{name}: {problem}").into())
    }

    fn new(origin: Origin, title: &str, stages: Vec<Stage>) -> Self {
        let mut timeline = Timeline::default();
        timeline.keep(&stages);
        Self {
            overlays: Overlays::default(),
            origin,
            title: title.to_owned(),
            start: stages.clone(),
            focus: 0,
            home: stages[0].extent(),
            stages,
            is_home_exact: false,
            overrides: Overrides::default(),
            history: History::default(),
            plot: Plot::default(),
            timeline,
            is_looking_back: false,
            is_paused: false,
            is_resuming: false,
            speed: 1.0,
            backlog: 0.0,
            keys: Keys::default(),
            tapped: Keys::default(),
            tools: Toolbox::default(),
            profile: Profile::default(),
            problem: None,
        }
    }

    /// The demo that runs, unless a file does.
    pub fn demo(&self) -> Option<&'static Demo> {
        match self.origin {
            Origin::Demo(demo) => Some(demo),
            Origin::File { .. } => None,
        }
    }

    /// A heading, and a line on what to try.
    pub fn caption(&self) -> (&str, &str) {
        match &self.origin {
            Origin::Demo(demo) => (&self.title, demo.hint()),
            Origin::File { description } => (&self.title, description),
        }
    }

    pub(crate) fn rename(&mut self, title: String) -> Outcome {
        (!title.is_empty()).then(|| self.title = title).ok_or_else(|| "it must not be empty".into())
    }

    /// A name for its file, which any system takes.
    pub fn file_name(&self) -> String {
        let words = self
            .title
            .split(|letter: char| !(letter.is_alphanumeric() || letter == '-'))
            .filter(|word| !word.is_empty());
        let stem: String = words.collect::<Vec<_>>().join("_").to_lowercase().chars().take(60).collect();
        format!("{}.json", if stem.is_empty() { "scene" } else { &stem })
    }

    /// One for each pane.
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// The stage that was last pressed. The solver's settings, the inspector and saving are about this one.
    pub fn stage(&self) -> &Stage {
        &self.stages[self.focus]
    }

    /// The world of [`Session::stage`].
    pub fn world(&self) -> &World {
        self.stage().world()
    }

    /// What to show at first.
    pub fn home(&self) -> Aabb {
        self.home
    }

    /// Shows [`Session::home`] in a pane of this many pixels. Where things fall, the room to spare is for the sky.
    pub fn first_camera(&self, pane: Vector) -> Camera {
        let mut camera = Camera::framing(self.home, pane);
        if self.start[0].world().gravity().y < 0.0 && !self.is_home_exact {
            camera.pan(Vector::y() * 0.35 * (pane.y - self.home.size().y / camera.pixel()));
        }
        camera
    }

    /// Where the body is that the camera should follow.
    pub fn hero(&self) -> Option<Vector> {
        self.sight(self.focus).pose(self.stage().script.hero()?).map(|pose| pose.position)
    }

    /// The [subject](Session::subject), if that is a body.
    pub fn picked(&self) -> Option<BodyRef<'_>> {
        let Subject::Body(id) = self.subject()? else { return None };
        self.world().body(id)
    }

    /// The world as it stands, as the text of a scene file that opens with the same name, colours and `view`.
    pub fn to_json(&self, view: Aabb) -> Result<String, Problem> {
        let mut shown = Presentation::default();
        (shown.title, shown.overlays) = (Some(self.title.clone()), Some(self.overlays.names()));
        shown.view = Some([view.min.into(), view.max.into()]);
        Ok(self.stage().to_scene()?.with_presentation(shown)?.to_json())
    }

    /// The timings of the latest steps.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// What last went wrong, once.
    pub fn take_problem(&mut self) -> Option<Problem> {
        self.problem.take()
    }

    pub(crate) fn note(&mut self, outcome: Result<(), impl Into<Problem>>) {
        if let Err(problem) = outcome {
            self.problem = Some(problem.into());
        }
    }

    fn sight(&self, pane: usize) -> Sight<'_> {
        let pointer = self.tools.pointer.filter(|_| pane == self.focus).map(|pointer| pointer.at);
        Sight { world: self.stages[pane].world(), alpha: self.alpha(), pointer }
    }

    /// Draws one of the panes.
    pub fn draw(&self, pane: usize, overlays: Overlays, canvas: &mut dyn Canvas) {
        let Some(stage) = self.stages.get(pane) else { return };
        let has_focus = pane == self.focus;
        picture::draw(stage, self.sight(pane), overlays, self.tools.picked.filter(|_| has_focus), canvas);
        if has_focus {
            self.tools.draw(stage.world(), self.is_paused, canvas);
        }
    }
}
