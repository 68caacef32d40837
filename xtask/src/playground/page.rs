//! The playground's page, as a user's hands and eyes have it.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::browser::{Browser, PATIENCE};

/// In the page's pixels, or in the world's metres.
pub(super) type Point = [f64; 2];

/// The moves that a drag is made of.
const DRAG_MOVES: u8 = 8;

pub(super) struct Page(pub Browser);

/// A number of the state, or NaN, which fails every comparison.
pub(super) fn number(state: &Value, pointer: &str) -> f64 {
    state.pointer(pointer).and_then(Value::as_f64).unwrap_or(f64::NAN)
}

impl Page {
    pub(super) fn visit(&self, address: &str) -> Result<()> {
        self.0.post("/url", json!({"url": address})).map(drop)
    }

    /// What the playground said of its last frame.
    pub(super) fn state(&self) -> Result<Value> {
        let text = self.0.post("/execute/sync", json!({"script": "return window.playground", "args": []}))?;
        Ok(serde_json::from_str(text.as_str().unwrap_or("null"))?)
    }

    /// Waits until a claim holds, and returns the state in which it did.
    pub(super) fn expect(&self, claim: &str, holds: impl Fn(&Value) -> bool) -> Result<Value> {
        let start = Instant::now();
        loop {
            let mut state = self.state()?;
            if holds(&state) {
                return Ok(state);
            }
            if let Some(state) = state.as_object_mut() {
                state.retain(|key, _| key != "landmarks" && key != "demos");
            }
            ensure!(start.elapsed() < PATIENCE, "it never came true that {claim}; the last state was {state}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Waits for the frames that take in what has been done, and lay the panels out anew.
    pub(super) fn settle(&self) -> Result<Value> {
        let frame = number(&self.state()?, "/frame");
        self.expect("frames are drawn", |state| number(state, "/frame") >= frame + 2.0)
    }

    /// The pixel over a point of the world.
    pub(super) fn pixel(&self, [x, y]: Point) -> Result<Point> {
        let state = self.state()?;
        let [left, top, size] = ["/origin/0", "/origin/1", "/pixel"].map(|pointer| number(&state, pointer));
        Ok([left + x / size, top - y / size])
    }

    /// The pixel that is a share of the way along a widget.
    pub(super) fn widget(&self, name: &str, share: f64) -> Result<Point> {
        let state = self.state()?;
        let [left, top, right, bottom] = [0, 1, 2, 3].map(|side| number(&state, &format!("/landmarks/{name}/{side}")));
        ensure!(left.is_finite(), "there is no widget named {name}");
        Ok([left + share * (right - left), 0.5 * (top + bottom)])
    }

    fn act(&self, kind: &str, actions: Value) -> Result<()> {
        self.0.post("/actions", json!({"actions": [{"type": kind, "id": kind, "actions": actions}]}))?;
        self.settle().map(drop)
    }

    fn move_to([x, y]: Point) -> Value {
        json!({"type": "pointerMove", "x": x.round() as i64, "y": y.round() as i64, "duration": 20})
    }

    pub(super) fn click(&self, pixel: Point) -> Result<()> {
        let [down, up] = ["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": 0}));
        self.act("pointer", json!([Self::move_to(pixel), down, up]))
    }

    pub(super) fn click_on(&self, name: &str) -> Result<()> {
        self.click(self.widget(name, 0.5)?)
    }

    /// Presses and moves. The button stays down.
    pub(super) fn pull(&self, from: Point, to: Point) -> Result<()> {
        self.act("pointer", json!([Self::move_to(from), {"type": "pointerDown", "button": 0}]))?;
        let between = |share: f64| Self::move_to([0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])));
        self.act("pointer", (1..=DRAG_MOVES).map(|step| between(f64::from(step) / f64::from(DRAG_MOVES))).collect())
    }

    pub(super) fn let_go(&self) -> Result<()> {
        self.act("pointer", json!([{"type": "pointerUp", "button": 0}]))
    }

    /// From one point of the world to another.
    pub(super) fn drag(&self, from: Point, to: Point) -> Result<()> {
        self.pull(self.pixel(from)?, self.pixel(to)?).and_then(|()| self.let_go())
    }

    pub(super) fn scroll(&self, [x, y]: Point, pixels: i32) -> Result<()> {
        self.act("pointer", json!([Self::move_to([x, y])]))?;
        self.act("wheel", json!([{"type": "scroll", "x": x as i64, "y": y as i64, "deltaX": 0, "deltaY": pixels}]))
    }

    pub(super) fn set_key(&self, key: char, is_down: bool) -> Result<()> {
        self.act("key", json!([{"type": if is_down { "keyDown" } else { "keyUp" }, "value": key}]))
    }

    pub(super) fn tap(&self, key: char) -> Result<()> {
        self.act("key", json!([{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}]))
    }

    /// Clicks on Open, and answers for the browser's own dialog, which a headless browser does not show.
    pub(super) fn open_file(&self, file: &Path) -> Result<()> {
        self.click_on("Open")?;
        let input = self.0.post("/element", json!({"using": "css selector", "value": "#file"}))?;
        let id = input.as_object().and_then(|input| input.values().next()?.as_str()).context("no file input")?;
        self.0.post(&format!("/element/{id}/value"), json!({"text": file})).map(drop)
    }

    /// Fails if the page has logged an error, as it does for a panic.
    pub(super) fn check_console(&self) -> Result<()> {
        let errors = self.0.post("/se/log", json!({"type": "browser"}))?;
        ensure!(errors == json!([]), "the page logged errors: {errors}");
        Ok(())
    }
}
