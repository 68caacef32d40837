//! The checks of building in the playground, of keeping what was built, and of doing so on a phone.

use std::time::Duration;

use anyhow::{Result, ensure};
use fantoccini::key::Key;
use serde_json::Value;

use super::page::{Page, Point, number};
use super::web_test::{Trial, remove_if_there};

/// In pixels.
const LAPTOP: [u16; 2] = [1280, 650];
const PHONE: [u16; 2] = [390, 720];

/// In the box that [`with_a_box`] draws, and in the empty air.
const IN_BOX: Point = [-5.0, 4.0];
const IN_AIR: Point = [5.0, 8.0];

/// A paused world of the ground, a ball and a box in the air.
fn with_a_box(trial @ Trial { page, .. }: &Trial) -> Result<Value> {
    trial.open("falling_ball", 1.0)?;
    page.tap(' ')?;
    page.click_on("Box")?;
    page.drag([-7.0, 3.0], [-4.0, 5.0])?;
    page.expect("a box is drawn", |state| state["bodies"] == 3 && state["paused"] == true)
}

fn has_mass(state: &Value, mass: f64) -> bool {
    state["masses"].as_array().is_some_and(|masses| masses.iter().any(|own| own.as_f64() == Some(mass)))
}

fn ensure_in_view(page: &Page, name: &str, [width, height]: [u16; 2]) -> Result<()> {
    let ([left, y], [right, _]) = (page.widget(name, 0.0)?, page.widget(name, 1.0)?);
    ensure!(left >= 0.0 && right <= f64::from(width) && y < f64::from(height), "{name} is out of view");
    Ok(())
}

pub(super) fn building(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    with_a_box(trial)?;
    page.click_on("Joint")?;
    page.click(page.pixel([-6.5, 4.0])?)?;
    page.expect("the box is hinged", |state| state["joints"] == 1)?;
    page.click_on("Motor")?;
    page.widget("Motor speed", 0.5)?;
    page.click_on("Rope")?;
    page.drag([2.0, 8.0], [6.0, 8.0])?;
    let points = number(&page.expect("a rope hangs", |state| number(state, "/links") > 3.0)?, "/points");
    page.click_on("Water")?;
    page.drag([3.0, 1.0], [6.0, 3.0])?;
    let all = page.expect("water is poured", |state| number(state, "/points") > points + 20.0)?["points"].take();
    page.click_on("Undo")?;
    page.expect("the water is undone", |state| number(state, "/points") == points)?;
    page.click_on("Redo")?;
    page.expect("it is back", |state| state["points"] == all)?;
    page.click_on("Drag")?;
    page.click(page.pixel(IN_BOX)?)?;
    page.click_on("pause")?;
    page.expect("the box's speed is plotted", |state| number(state, "/plotted") > 40.0).map(drop)
}

pub(super) fn typing(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    page.0.resize(LAPTOP)?;
    with_a_box(trial)?;
    page.click_on("Drag")?;
    page.click(page.pixel(IN_BOX)?)?;
    ensure_in_view(page, "Mass", LAPTOP)?;
    for (text, mass) in [("2,5", 2.5), ("34", 34.0)] {
        page.type_into("Mass", text)?;
        page.tap(Key::Enter.into())?;
        page.expect("the mass is typed, and takes no tool", |state| has_mass(state, mass) && state["tool"] == "Drag")?;
    }
    page.type_into("Mass", "abc")?;
    page.tap(Key::Enter.into())?;
    page.expect("a word is refused", |state| state["notice"].is_string() && has_mass(state, 34.0))?;
    page.type_into("Mass", "7")?;
    page.click(page.pixel(IN_AIR)?)?;
    page.expect("a click elsewhere enters it", |state| has_mass(state, 7.0) && state["notice"].is_null())?;
    page.type_into("search", "joints")?;
    page.tap(Key::Enter.into())?;
    page.expect("a heading is found, and Enter opens a demo", |state| state["demo"] != "falling_ball").map(drop)
}

pub(super) fn keeping(trial @ Trial { page, folder, .. }: &Trial) -> Result<()> {
    let (built, saved) = (with_a_box(trial)?, folder.join("one_ball.json"));
    let is_as_built = |state: &Value| {
        let is_close = |key: &str| (number(state, key) / number(&built, key) - 1.0).abs() < 0.01;
        state["bodies"] == 3 && state["title"] == built["title"] && is_close("/gravity") && is_close("/pixel")
    };
    page.tap('n')?;
    page.expect("another demo opens", |state| state["demo"] != "falling_ball")?;
    page.settle()?;
    page.click_on("Bring it back")?;
    page.expect("the drawing is back", is_as_built)?;

    remove_if_there(&saved)?;
    page.click_on("Save")?;
    page.expect("the scene is downloaded", |_| saved.exists())?;
    page.click_on("Share")?;
    let link = page.0.ask(async |client| client.current_url().await)?;
    page.click_on("Drag")?;
    page.click(page.pixel(IN_AIR)?)?;
    page.type_into("Gravity y", "3")?;
    page.tap(Key::Enter.into())?;
    page.expect("gravity changes", |state| state["gravity"] == 3.0)?;
    page.open_file(&saved)?;
    page.expect("the file opens as it was saved", |state| state["demo"].is_null() && is_as_built(state))?;

    page.visit("about:blank")?;
    page.visit(link.as_str())?;
    page.expect("the link opens it too", |state| state["demo"].is_null() && is_as_built(state)).map(drop)
}

pub(super) fn history(Trial { page, address, .. }: &Trial) -> Result<()> {
    page.visit(&format!("{address}?probe"))?;
    let mut shown = vec![page.expect("the first demo runs", |state| state["demo"].is_string())?["demo"].take()];
    for _ in 0..2 {
        page.tap('n')?;
        shown.push(page.expect("the next opens", |state| !shown.contains(&state["demo"]))?["demo"].take());
    }
    for demo in [&shown[1], &shown[0]] {
        page.0.ask(async |client| client.back().await)?;
        page.expect("Back leads to the one before", |state| state["demo"] == *demo)?;
    }
    page.0.ask(async |client| client.forward().await)?;
    page.expect("Forward leads on again", |state| state["demo"] == shown[1]).map(drop)
}

pub(super) fn drops(trial @ Trial { page, .. }: &Trial) -> Result<()> {
    trial.open("arch", 1.0)?;
    page.drop_file("empty.json", r#"{"bodies": []}"#)?;
    page.expect("the file opens", |state| state["title"] == "empty" && state["bodies"] == 0)?;
    page.drop_file("notes.txt", "no scene")?;
    let is_told = |state: &Value| state["notice"].as_str().is_some_and(|text| text.starts_with("notes.txt"));
    page.expect("another kind of file is refused", |state| is_told(state) && state["title"] == "empty").map(drop)
}

pub(super) fn phone(trial @ Trial { page, folder, .. }: &Trial) -> Result<()> {
    page.0.resize(PHONE)?;
    trial.open("drop", 1.0)?;
    page.touch_on("Demos")?;
    page.touch_on("workbench")?;
    let is_in_view = |state: &Value| state["demo"] == "workbench" && state["landmarks"]["Water"].is_array();
    let statics = number(&page.expect("the demo is in view", is_in_view)?, "/static");
    ["Drag", "Water", "File", "Inspect"].into_iter().try_for_each(|name| ensure_in_view(page, name, PHONE))?;

    page.touch_on("Box")?;
    page.touch_on("Static")?;
    page.touch(&[[[60.0, 250.0], [140.0, 290.0]]], Duration::ZERO)?;
    let drawn = page.expect("a finger draws a static box", |state| number(state, "/static") == statics + 1.0)?;
    page.touch(&[[[170.0, 380.0], [110.0, 340.0]], [[220.0, 400.0], [280.0, 440.0]]], Duration::ZERO)?;
    let is_zoomed = |state: &Value| number(state, "/pixel") < 0.7 * number(&drawn, "/pixel");
    page.expect("a pinch zooms, and draws nothing", |state| is_zoomed(state) && state["bodies"] == drawn["bodies"])?;
    page.touch_on("File")?;
    page.touch_on("Keys")?;
    ensure_in_view(page, "list of keys", PHONE)?;
    page.0.screenshot(&folder.join("phone_keys.png"))?;
    page.tap(Key::Escape.into())?;

    let start = number(&trial.open("car", 10.0)?, "/hero/0");
    page.touch(&[[page.widget("right", 0.5)?; 2]], Duration::from_secs(3))?;
    page.expect("a thumb drives the car", |state| number(state, "/hero/0") > start + 2.0).map(drop)
}
