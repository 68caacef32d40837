//! The playground's page, as a user's hands and eyes have it.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fantoccini::Locator;
use fantoccini::actions::{
    Actions, InputSource, KeyAction, KeyActions, MOUSE_BUTTON_LEFT, MouseActions, PointerAction, TouchActions,
    WheelAction, WheelActions,
};
use serde_json::{Value, json};

use super::browser::{Browser, PATIENCE};

/// In the page's pixels, or in the world's metres.
pub(super) type Point = [f64; 2];

/// The moves that a drag is made of.
const DRAG_MOVES: u8 = 8;

const PRESS: PointerAction = PointerAction::Down { button: MOUSE_BUTTON_LEFT };
const RELEASE: PointerAction = PointerAction::Up { button: MOUSE_BUTTON_LEFT };

pub(super) struct Page(pub Browser);

/// A number of the state, or NaN, which fails every comparison.
pub(super) fn number(state: &Value, pointer: &str) -> f64 {
    state.pointer(pointer).and_then(Value::as_f64).unwrap_or(f64::NAN)
}

impl Page {
    pub(super) fn visit(&self, address: &str) -> Result<()> {
        self.0.ask(async |client| client.goto(address).await)
    }

    /// What the playground said of its last frame.
    pub(super) fn state(&self) -> Result<Value> {
        let text = self.0.ask(async |client| client.execute("return window.playground", Vec::new()).await)?;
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

    fn act(&self, actions: impl Into<Actions>) -> Result<()> {
        self.0.ask(async |client| client.perform_actions(actions).await)?;
        self.settle().map(drop)
    }

    fn point(&self, actions: impl IntoIterator<Item = PointerAction>) -> Result<()> {
        self.act(actions.into_iter().fold(MouseActions::new("pointer".into()), MouseActions::then))
    }

    fn press_keys(&self, actions: impl IntoIterator<Item = KeyAction>) -> Result<()> {
        self.act(actions.into_iter().fold(KeyActions::new("key".into()), KeyActions::then))
    }

    fn move_to([x, y]: Point) -> PointerAction {
        PointerAction::MoveTo { duration: Some(Duration::from_millis(20)), x: x.round(), y: y.round() }
    }

    pub(super) fn click(&self, pixel: Point) -> Result<()> {
        self.point([Self::move_to(pixel), PRESS, RELEASE])
    }

    pub(super) fn click_on(&self, name: &str) -> Result<()> {
        self.click(self.widget(name, 0.5)?)
    }

    /// Presses and moves. The button stays down.
    pub(super) fn pull(&self, from: Point, to: Point) -> Result<()> {
        self.point([Self::move_to(from), PRESS])?;
        self.point(Self::path(from, to))
    }

    fn path(from: Point, to: Point) -> impl Iterator<Item = PointerAction> {
        let shares = (1..=DRAG_MOVES).map(|step| f64::from(step) / f64::from(DRAG_MOVES));
        shares.map(move |share| Self::move_to([0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))))
    }

    pub(super) fn let_go(&self) -> Result<()> {
        self.point([RELEASE])
    }

    /// From one point of the world to another.
    pub(super) fn drag(&self, from: Point, to: Point) -> Result<()> {
        self.pull(self.pixel(from)?, self.pixel(to)?).and_then(|()| self.let_go())
    }

    pub(super) fn scroll(&self, [x, y]: Point, pixels: i32) -> Result<()> {
        self.point([Self::move_to([x, y])])?;
        let scroll =
            WheelAction::Scroll { duration: None, x: x as i64, y: y as i64, delta_x: 0, delta_y: pixels.into() };
        self.act(WheelActions::new("wheel".into()).then(scroll))
    }

    pub(super) fn set_key(&self, value: char, is_down: bool) -> Result<()> {
        self.press_keys([if is_down { KeyAction::Down { value } } else { KeyAction::Up { value } }])
    }

    pub(super) fn tap(&self, value: char) -> Result<()> {
        self.press_keys([KeyAction::Down { value }, KeyAction::Up { value }])
    }

    /// Opens a field, and types over what it holds.
    pub(super) fn type_into(&self, field: &str, text: &str) -> Result<()> {
        self.click_on(field)?;
        text.chars().try_for_each(|key| self.tap(key))
    }

    /// Each finger comes down at its first pixel, moves to its second, rests there, and is lifted.
    pub(super) fn touch(&self, strokes: &[[Point; 2]], rest: Duration) -> Result<()> {
        let finger = |(index, &[from, to]): (usize, &[Point; 2])| {
            let path = [Self::move_to(from), PRESS].into_iter().chain(Self::path(from, to));
            let actions = path.chain([PointerAction::Pause { duration: rest }, RELEASE]);
            actions.fold(TouchActions::new(format!("finger {index}")), TouchActions::then)
        };
        self.act(strokes.iter().enumerate().map(finger).fold(Actions::default(), Actions::and))
    }

    pub(super) fn touch_on(&self, name: &str) -> Result<()> {
        self.touch(&[[self.widget(name, 0.5)?; 2]], Duration::ZERO)
    }

    /// The driver cannot drag from outside the browser, so this raises the event that such a drag ends in.
    pub(super) fn drop_file(&self, name: &str, text: &str) -> Result<()> {
        let script = "const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([arguments[1]], arguments[0]));
            document.getElementById('playground').dispatchEvent(new DragEvent('drop', {dataTransfer}));";
        self.0.ask(async |client| client.execute(script, vec![name.into(), text.into()]).await).map(drop)
    }

    /// Clicks on Open, and answers for the browser's own dialog, which a headless browser does not show.
    pub(super) fn open_file(&self, file: &Path) -> Result<()> {
        self.click_on("Open")?;
        self.0.ask(async |client| client.find(Locator::Id("file")).await?.send_keys(&file.to_string_lossy()).await)
    }

    /// Fails if the page has logged an error, as it does for a panic.
    pub(super) fn check_console(&self) -> Result<()> {
        let errors = self.0.errors()?;
        ensure!(errors == json!([]), "the page logged errors: {errors}");
        Ok(())
    }
}
