//! A picture of the world, as figures for any renderer.

use jostle2d::prelude::*;
use jostle2d::{DebugDraw, DrawLayers, DrawStyle, DrawSubject};
use wasm_bindgen::JsValue;

use crate::bridge::{self, Result};
use crate::member::{Member, members};
use crate::options::Options;
use crate::value::{NO_ID, Read, choose, coordinates, to_number};

/// In the order of `FORMS` in `ts/drawing.ts`.
#[derive(Clone, Copy)]
enum Form {
    Fill,
    Line,
    Loop,
    Circle,
    Dot,
}

/// In the order of `SUBJECTS` there.
const SUBJECTS: [DrawSubject; 13] = {
    use DrawSubject as S;
    [
        S::Static,
        S::Kinematic,
        S::Dynamic,
        S::Asleep,
        S::Sensor,
        S::Constraint,
        S::Contact,
        S::Bounds,
        S::Center,
        S::Particle,
        S::Link,
        S::Area,
        S::Fluid,
    ]
};

struct Figures(Vec<JsValue>);

impl Figures {
    #[inline(never)]
    fn add(&mut self, form: Form, numbers: &[Real], style: DrawStyle) {
        let ([red, green, blue], body) = (style.color(), style.body.map_or(NO_ID, to_number));
        let subject = SUBJECTS.iter().position(|&subject| subject == style.subject).unwrap_or_default();
        self.0.push(bridge::figure(
            form as u8,
            subject as u8,
            u32::from_be_bytes([0, red, green, blue]),
            body,
            numbers,
        ));
    }
}

impl DebugDraw for Figures {
    fn line(&mut self, from: Vector, to: Vector, style: DrawStyle) {
        self.outline(&[from, to], false, style);
    }

    fn outline(&mut self, points: &[Vector], is_closed: bool, style: DrawStyle) {
        self.add(if is_closed { Form::Loop } else { Form::Line }, &coordinates(points.iter().copied()), style);
    }

    fn fill(&mut self, corners: &[Vector], style: DrawStyle) {
        self.add(Form::Fill, &coordinates(corners.iter().copied()), style);
    }

    /// As one outline that goes out to each loop and back, so that a canvas fills it without seams.
    fn region(&mut self, outlines: &[Vec<Vector>], style: DrawStyle) {
        let Some(&start) = outlines.iter().flatten().next() else { return };
        let tour = outlines.iter().flat_map(|outline| outline.iter().chain(outline.first()).copied().chain([start]));
        self.add(Form::Fill, &coordinates(tour), style);
        outlines.iter().for_each(|outline| self.outline(outline, true, style));
    }

    fn circle(&mut self, center: Vector, radius: Real, style: DrawStyle) {
        self.add(Form::Circle, &[center.x, center.y, radius], style);
    }

    fn point(&mut self, point: Vector, style: DrawStyle) {
        self.add(Form::Dot, &[point.x, point.y], style);
    }
}

impl Read for DrawLayers {
    fn read(value: &JsValue) -> Result<Self> {
        const NAMES: [&str; 7] = ["shapes", "constraints", "contacts", "bounds", "centers", "islands", "particles"];
        let layer = |name: &JsValue| Ok(Self::from_bits_truncate(1 << choose(name, &NAMES)?));
        Vec::<JsValue>::read(value)?.iter().map(layer).collect()
    }
}

pub(super) const MEMBERS: &[Member] = members! { call;
    Call figures(area: Aabb, options: JsValue) => {
        let layers = Options::parse(&options, |options| options.or("layers", DrawLayers::default()))?;
        let mut figures = Figures(Vec::new());
        call.world.debug_draw(&mut figures, area, layers);
        bridge::list(figures.0)
    };
};
