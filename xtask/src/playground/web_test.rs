//! Tries the site in a browser, with real clicks, drags and keys.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fantoccini::key::Key;
use serde_json::Value;

use super::browser::Browser;
use super::page::{Page, number};
use super::server::Server;
use super::{site, sketch_test, workshop_test};
use crate::workspace::Folders;

/// In pixels: the page, unless a check gives it another size.
const DESKTOP: [u16; 2] = [1400, 900];

pub(super) struct Trial {
    pub page: Page,
    pub address: String,
    /// For screenshots and files.
    pub folder: PathBuf,
}

type Check = fn(&Trial) -> Result<()>;

const CHECKS: &[(&str, Check)] = &[
    ("dropping", dropping),
    ("dragging", dragging),
    ("drawing", drawing),
    ("camera", camera),
    ("time", time),
    ("settings", settings),
    ("timings", timings),
    ("games", games),
    ("files", files),
    ("workshop_building", workshop_test::building),
    ("workshop_typing", workshop_test::typing),
    ("workshop_keeping", workshop_test::keeping),
    ("workshop_history", workshop_test::history),
    ("workshop_drops", workshop_test::drops),
    ("workshop_phone", workshop_test::phone),
    ("every_demo", every_demo),
];

/// Runs the checks whose names contain `filter`.
pub(super) fn run(filter: &str) -> Result<()> {
    let checks: Vec<_> = CHECKS.iter().filter(|(name, _)| name.contains(filter)).collect();
    let has_sketches = "sketches".contains(filter);
    ensure!(has_sketches || !checks.is_empty(), "no check is named {filter}");
    let folder = Folders::find()?.target.join("web-test");
    fs::create_dir_all(&folder)?;
    let server = Server::listen(0)?;
    let trial = Trial { page: Page(Browser::start(&folder)?), address: server.address()?, folder };
    if has_sketches {
        sketch_test::run_all(&trial.page, &trial.folder)?;
    }
    if !checks.is_empty() {
        let site = site::build()?;
        std::thread::spawn(move || server.serve(site));
    }
    let mut failures = 0;
    for (name, check) in checks {
        trial.page.visit("about:blank")?;
        trial.page.0.resize(DESKTOP)?;
        let outcome = check(&trial);
        trial.page.0.screenshot(&trial.folder.join(format!("{name}.png")))?;
        let outcome = trial.page.check_console().and(outcome);
        failures += usize::from(outcome.is_err());
        eprintln!("{name}: {}", outcome.map_or_else(|error| format!("FAILED: {error:#}"), |()| "passed".to_owned()));
    }
    eprintln!("The screenshots are in {}.", trial.folder.display());
    ensure!(failures == 0, "{failures} checks failed");
    Ok(())
}

impl Trial {
    /// Goes to a demo by its address, and waits for it to have run some steps.
    pub(super) fn open(&self, demo: &str, steps: f64) -> Result<Value> {
        self.page.visit(&format!("{}?probe#{demo}", self.address))?;
        self.page.expect("the demo runs", |state| state["demo"] == demo && number(state, "/steps") >= steps)
    }
}

fn dropping(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    let bodies = number(&trial.open("drop", 200.0)?, "/bodies");
    page.click(page.pixel([0.0, 12.0])?)?;
    page.expect("a click drops a shape", |state| number(state, "/bodies") > bodies)?;
    page.pull(page.pixel([-6.0, 12.0])?, page.pixel([6.0, 12.0])?)?;
    page.expect("holding pours", |state| number(state, "/bodies") > bodies + 10.0)?;
    page.let_go()
}

fn dragging(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    let links = number(&trial.open("cloth", 30.0)?, "/links");
    page.drag([0.0, 6.0], [5.0, 0.5])?;
    page.expect("the cloth tears", |state| number(state, "/links") < links)?;
    page.0.screenshot(&trial.folder.join("tearing.png"))?;

    trial.open("arch", 10.0)?;
    page.pull(page.pixel([0.0, 7.2])?, page.pixel([-3.0, 10.0])?)?;
    page.expect("the keystone follows", |state| number(state, "/picked/0") < -2.0 && number(state, "/picked/1") > 9.0)?;
    page.let_go()?;
    page.expect("it falls", |state| number(state, "/picked/1") < 7.0).map(drop)
}

fn drawing(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    trial.open("falling_ball", 1.0)?;
    let has = |bodies: u8| page.expect(&format!("there are {bodies} bodies"), |state| state["bodies"] == bodies);
    page.click_on("Box")?;
    page.drag([-7.0, 1.0], [-4.0, 3.0])?;
    has(3)?;
    page.tap('3')?;
    page.drag([-5.5, 7.0], [-4.5, 7.0])?;
    has(4)?;
    page.click_on("Remove")?;
    has(3)?;
    page.click_on("Polygon")?;
    for corner in [[2.0, 1.0], [6.0, 1.0], [6.0, 4.0], [4.0, 2.0], [2.0, 4.0], [2.0, 1.0]] {
        page.click(page.pixel(corner)?)?;
    }
    has(4)?;
    page.click_on("Cut")?;
    page.drag([-5.5, 5.0], [-5.5, -0.5])?;
    has(5).map(drop)
}

fn camera(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    let start = trial.open("bounces", 2.0)?;
    let [left, pixel] = ["/origin/0", "/pixel"].map(|pointer| number(&start, pointer));
    page.drag([0.0, 8.0], [2.0, 8.0])?;
    page.expect("the view pans", |state| (number(state, "/origin/0") - left - 2.0 / pixel).abs() < 2.0)?;
    page.scroll(page.pixel([0.0, 3.0])?, -240)?;
    let zoomed = page.expect("the view zooms in", |state| number(state, "/pixel") < 0.7 * pixel)?;
    // A turn of the wheel is spread over some frames.
    page.expect("the zoom ends", |state| number(state, "/frame") > number(&zoomed, "/frame") + 30.0)?;
    page.tap('f')?;
    page.expect("F frames the scene", |state| (number(state, "/origin/0") - left).abs() < 1.0).map(drop)
}

fn time(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    trial.open("dominoes", 180.0)?;
    page.tap(' ')?;
    let steps = number(&page.expect("Space pauses", |state| state["paused"] == true)?, "/steps");
    page.click_on("step")?;
    page.expect("one step is taken", |state| number(state, "/steps") == steps + 1.0)?;
    page.pull(page.widget("timeline", 0.98)?, page.widget("timeline", 0.5)?)?;
    page.let_go()?;
    page.expect("time goes half-way back", |state| (number(state, "/steps") / steps - 0.5).abs() < 0.05)?;
    page.click_on("reset")?;
    page.expect("the demo is reset", |state| state["steps"] == 0)?;
    page.click_on("pause")?;
    page.expect("it goes on", |state| number(state, "/steps") > 10.0).map(drop)
}

fn settings(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    trial.open("bridge", 1.0)?;
    page.click_on("spook")?;
    page.type_into("Step rate, Hz", "120")?;
    page.tap(Key::Enter.into())?;
    let [x, y] = page.widget("Gravity y", 0.5)?;
    page.pull([x, y], [x + 40.0, y])?;
    page.let_go()?;
    ["Contacts", "Bounding boxes", "Islands"].into_iter().try_for_each(|overlay| page.click_on(overlay))?;
    let is_changed = |state: &Value| number(state, "/dt") < 0.012 && number(state, "/gravity") > -9.0;
    page.expect("the settings change", |state| state["solver"] == "spook" && is_changed(state)).map(drop)
}

fn timings(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    trial.open("tumbler", 30.0)?;
    let is_timed = |state: &Value, stage: &str| number(state, &format!("/stage_ms/{stage}")) > 0.0;
    page.expect("the stages are timed", |state| is_timed(state, "narrow phase") && is_timed(state, "solve")).map(drop)
}

fn games(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    trial.open("slingshot", 30.0)?;
    page.drag([-9.5, 3.1], [-11.9, 2.2])?;
    page.expect("a shot is fired", |state| state["status"].as_str().is_some_and(|text| text.starts_with("Shots: 1")))?;
    for demo in ["car", "obstacle_course"] {
        trial.open(demo, 1.0)?;
        page.tap(Key::Tab.into())?;
        page.set_key('d', true)?;
        page.expect("the hero moves right, also after Tab", |state| number(state, "/hero/0") > 12.0)?;
        page.set_key('d', false)?;
    }
    Ok(())
}

fn files(trial @ Trial { page, folder, .. }: &Trial) -> Result<()> {
    let (saved, broken) = (folder.join("pulleys.json"), folder.join("broken.json"));
    fs::write(&broken, r#"{"bodies": [{"mas": 1}]}"#)?;
    remove_if_there(&saved)?;
    let bodies = trial.open("pulleys", 30.0)?["bodies"].take();
    page.click_on("Save")?;
    page.expect("the scene is downloaded", |_| saved.exists())?;
    page.open_file(&saved)?;
    page.expect("it opens again", |state| state["demo"].is_null() && state["bodies"] == bodies)?;
    page.open_file(&broken)?;
    let is_told = |state: &Value| state["notice"].as_str().is_some_and(|text| text.starts_with("broken.json: line 1"));
    page.expect("a mistake is shown, and the world stays", |state| is_told(state) && state["bodies"] == bodies)
        .map(drop)
}

pub(super) fn remove_if_there(file: &Path) -> Result<()> {
    if file.exists() { Ok(fs::remove_file(file)?) } else { Ok(()) }
}

fn every_demo(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    let demos = trial.open("falling_ball", 1.0)?["demos"].take();
    for demo in demos.as_array().context("the page lists no demos")?.iter().filter_map(Value::as_str) {
        let state = trial.open(demo, 90.0)?;
        ensure!(state["notice"].is_null(), "{demo} shows a problem: {}", state["notice"]);
        page.0.screenshot(&trial.folder.join(format!("demo_{demo}.png")))?;
        let [step, frame] = ["/step_ms", "/frame_ms"].map(|pointer| number(&state, pointer));
        eprintln!("  {demo:18}{:>6} bodies {step:6.2} ms a step {frame:6.1} ms a frame", state["bodies"].to_string());
    }
    Ok(())
}
