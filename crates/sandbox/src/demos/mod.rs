//! The demos.

mod billiards;
mod catalog;
mod events;
mod fields;
mod games;
mod obstacles;
mod parts;
mod rays;
mod slingshot;
mod soft;
mod toys;
mod vehicles;

use jostle2d::{Aabb, Real};
use jostle2d_scene::Scene;
use jostle2d_testkit::scenes;

pub use self::catalog::GROUPS;
use crate::{Overlays, Problem, SolverChoice, SolverKind, Stage, Tool};

/// Demos that belong under one heading.
#[derive(Debug)]
pub struct Group {
    /// The heading.
    pub title: &'static str,
    /// Its demos.
    pub demos: &'static [Demo],
}

/// Every demo, in the order of the list.
pub fn all() -> impl Iterator<Item = &'static Demo> {
    GROUPS.iter().flat_map(|group| group.demos)
}

/// The demo with this name.
pub fn find(name: &str) -> Option<&'static Demo> {
    all().find(|demo| demo.name == name)
}

/// The headings and the demos under each in which every word of a search is found.
pub fn search(words: &str) -> Vec<(&'static str, Vec<&'static Demo>)> {
    let words = words.to_lowercase();
    let matches = |group: &Group, demo: &Demo| {
        let text = [group.title, demo.name, demo.title, demo.hint].join(" ").to_lowercase();
        words.split_whitespace().all(|word| text.contains(word))
    };
    let found = GROUPS
        .iter()
        .map(|group| (group.title, group.demos.iter().filter(|demo| matches(group, demo)).collect::<Vec<_>>()));
    found.filter(|(_, demos)| !demos.is_empty()).collect()
}

/// The demo to begin with.
pub fn first() -> &'static Demo {
    &GROUPS[0].demos[0]
}

/// Something to play with.
#[derive(Debug)]
pub struct Demo {
    name: &'static str,
    title: &'static str,
    hint: &'static str,
    source: Source,
    /// Left, bottom, right and top.
    view: Option<[Real; 4]>,
    tool: Tool,
    shows_sleep: bool,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    /// The bundled scene file of the demo's name.
    Bundled,
    /// That file, in a pane for each solver.
    Compared([SolverKind; 2]),
    /// The benchmarks' scene of the demo's name, with about this many bodies.
    Standard(u32),
    Code(fn() -> jostle2d::Result<Stage>),
}

impl Demo {
    const fn new(name: &'static str, title: &'static str, source: Source) -> Self {
        Self { name, title, hint: "", source, view: None, tool: Tool::Drag, shows_sleep: false }
    }

    const fn try_this(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    const fn seen(self, view: [Real; 4]) -> Self {
        Self { view: Some(view), ..self }
    }

    const fn with(self, tool: Tool) -> Self {
        Self { tool, ..self }
    }

    const fn showing_sleep(self) -> Self {
        Self { shows_sleep: true, ..self }
    }

    /// Its name on the command line and in an address.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its name in the list.
    pub fn title(&self) -> &'static str {
        self.title
    }

    /// A line on what to try.
    pub fn hint(&self) -> &'static str {
        self.hint
    }

    /// The overlays to start it with.
    pub(crate) fn overlays(&self) -> Overlays {
        Overlays { sleep: self.shows_sleep, ..Overlays::default() }
    }

    pub(crate) fn view(&self) -> Option<Aabb> {
        self.view.map(|[left, bottom, right, top]| Aabb::new([left, bottom], [right, top]))
    }

    /// The tool to start it with.
    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub(crate) fn build(&self) -> Result<Vec<Stage>, Problem> {
        let missing = || format!("there is no scene named {}", self.name);
        let play = |json: &str| Stage::of_scene(&Scene::from_json(json)?);
        let bundled = || play(jostle2d_demos::find(self.name).ok_or_else(missing)?.json());
        let on_solver = |kind| {
            let mut stage = bundled()?;
            stage.set_solver(SolverChoice { kind, ..stage.solver() })?;
            Ok(stage)
        };
        match self.source {
            Source::Bundled => Ok(vec![bundled()?]),
            Source::Compared(kinds) => kinds.into_iter().map(on_solver).collect(),
            Source::Standard(size) => Ok(vec![play(scenes::find(self.name).ok_or_else(missing)?.build(size).json())?]),
            Source::Code(build) => Ok(vec![build()?]),
        }
    }
}
