//! A user's hands, and a canvas that only takes notes.

use jostle2d::{Aabb, BodyRef, BodyType, Real, Vector};
use jostle2d_sandbox::{Canvas, Color, Keys, Overlays, Pointer, Session, Tool, Value, demos};

/// In metres: about what the demos have in a window.
pub(crate) const PIXEL: Real = 0.02;

pub(crate) fn open(name: &str) -> Session {
    Session::of_demo(demos::find(name).expect(name)).unwrap()
}

/// A floor, and a box of one metre on it at the origin.
pub(crate) fn one_box() -> Session {
    let json = r#"{"bodies": [
        {"name": "floor", "shapes": [{"type": "plane"}]},
        {"name": "box", "mass": 2, "position": [0, 0.5], "shapes": [{"type": "box", "width": 1, "height": 1}]}
    ]}"#;
    Session::of_file("box.json", json.as_bytes()).unwrap()
}

pub(crate) fn at(point: impl Into<Vector>) -> Pointer {
    Pointer { at: point.into(), pixel: PIXEL }
}

pub(crate) trait Play {
    /// Takes the steps of this many seconds, none of which may go wrong.
    fn run(&mut self, seconds: Real);
    fn hold(&mut self, keys: Keys, seconds: Real);
    fn click(&mut self, point: impl Into<Vector>);
    /// Presses, and moves in half a second. The button stays down.
    fn pull(&mut self, from: impl Into<Vector>, to: impl Into<Vector>);
    /// Uses a tool from one point to another, in no time.
    fn stroke(&mut self, tool: Tool, from: [Real; 2], to: [Real; 2]);
    /// The bodies of a scene file whose names begin so.
    fn named(&self, prefix: &str) -> Vec<BodyRef<'_>>;
    fn place_of(&self, name: &str) -> Vector;
    fn dynamic(&self) -> Vec<BodyRef<'_>>;
    fn picture(&self, overlays: Overlays) -> Notes;
    fn picture_of(&self, view: Aabb, overlays: Overlays) -> Notes;
    fn saved_and_opened(&self) -> Session;
    /// Changes a field of what is picked.
    fn set(&mut self, label: &str, value: Value);
}

impl Play for Session {
    fn run(&mut self, seconds: Real) {
        (0..(seconds / self.world().dt()).round() as u32).for_each(|_| self.step());
        assert_eq!(self.take_problem().map(|problem| problem.to_string()), None, "in {}", self.caption().0);
    }

    fn hold(&mut self, keys: Keys, seconds: Real) {
        self.set_keys(keys);
        self.run(seconds);
        self.set_keys(Keys::default());
    }

    fn click(&mut self, point: impl Into<Vector>) {
        self.press(0, at(point));
        self.release();
    }

    fn pull(&mut self, from: impl Into<Vector>, to: impl Into<Vector>) {
        let (from, to) = (from.into(), to.into());
        assert!(self.press(0, at(from)), "there is nothing to pull at {from:?}");
        for step in 1..=30u8 {
            self.point_at(at(from.lerp(&to, Real::from(step) / 30.0)));
            self.step();
        }
    }

    fn stroke(&mut self, tool: Tool, from: [Real; 2], to: [Real; 2]) {
        self.set_tool(tool);
        self.press(0, at(from));
        self.point_at(at(to));
        self.release();
    }

    fn named(&self, prefix: &str) -> Vec<BodyRef<'_>> {
        let has_prefix =
            |body: &BodyRef<'_>| self.stage().body_name(body.id()).is_some_and(|name| name.starts_with(prefix));
        self.world().bodies().filter(has_prefix).collect()
    }

    fn place_of(&self, name: &str) -> Vector {
        self.named(name).first().expect(name).position()
    }

    fn dynamic(&self) -> Vec<BodyRef<'_>> {
        self.world().bodies().filter(|body| body.body_type() == BodyType::Dynamic).collect()
    }

    fn saved_and_opened(&self) -> Session {
        let json = self.to_json(self.home()).unwrap_or_else(|problem| panic!("{}: {problem}", self.caption().0));
        Session::of_file("saved.json", json.as_bytes()).unwrap()
    }

    fn set(&mut self, label: &str, value: Value) {
        self.begin_edit();
        self.set_field(self.subject().unwrap(), label, value).unwrap();
    }

    fn picture(&self, overlays: Overlays) -> Notes {
        self.picture_of(self.home(), overlays)
    }

    fn picture_of(&self, view: Aabb, overlays: Overlays) -> Notes {
        let mut notes = Notes { view, marks: Vec::new() };
        self.draw(0, overlays, &mut notes);
        notes
    }
}

/// The points and the colour of everything that is drawn.
#[derive(PartialEq)]
pub(crate) struct Notes {
    view: Aabb,
    pub marks: Vec<(Vec<Vector>, Color)>,
}

impl Canvas for Notes {
    fn view(&self) -> Aabb {
        self.view
    }

    fn pixel(&self) -> Real {
        PIXEL
    }

    fn fill(&mut self, corners: &[Vector], color: Color) {
        self.marks.push((corners.to_vec(), color));
    }

    fn stroke(&mut self, points: &[Vector], _: bool, _: Real, color: Color) {
        self.fill(points, color);
    }

    fn disc(&mut self, center: Vector, _: Real, fill: Color, _: Color) {
        self.fill(&[center], fill);
    }

    fn text(&mut self, center: Vector, _: &str, color: Color) {
        self.fill(&[center], color);
    }
}
