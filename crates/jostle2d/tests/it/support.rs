//! Small worlds, and comparisons.

use jostle2d::prelude::*;

pub(crate) const GRAVITY: Real = 10.0;
pub(crate) const DT: Real = 1.0 / 60.0;

pub(crate) fn weightless() -> World {
    jostle2d::world().gravity([0.0, 0.0]).build().unwrap()
}

pub(crate) fn open_air() -> World {
    jostle2d::world().gravity([0.0, -GRAVITY]).build().unwrap()
}

/// A world with a plane at y = 0.
pub(crate) fn grounded() -> (World, BodyId) {
    let mut world = open_air();
    let ground = world.add_body(Body::fixed().shape(Shape::plane())).unwrap();
    (world, ground)
}

/// Of 1 kg.
pub(crate) fn unit_box(x: Real, y: Real) -> Body {
    Body::dynamic().position([x, y]).shape(Shape::rectangle(1.0, 1.0))
}

/// Of 1 kg, and 1 m across.
pub(crate) fn ball(x: Real, y: Real) -> Body {
    Body::dynamic().mass(1.0).position([x, y]).shape(Shape::circle(0.5))
}

/// One of each kind of shape that has an area, about `size` across.
pub(crate) fn solid_shapes(size: Real) -> [Shape; 6] {
    let half = 0.5 * size;
    let triangle = [[-half, -0.5 * half], [half, -0.5 * half], [0.0, half]];
    [
        Shape::circle(half),
        Shape::rectangle(size, 0.6 * size),
        Shape::capsule(0.6 * size, 0.2 * size),
        Shape::convex(triangle),
        Shape::rounded_convex(triangle, 0.1 * size),
        Shape::regular_polygon(7, half),
    ]
}

/// Shorthands for bodies that are known to exist.
pub(crate) trait Shorthands {
    fn add(&mut self, body: Body) -> BodyId;
    fn get(&self, body: BodyId) -> jostle2d::BodyRef<'_>;
    fn edit(&mut self, body: BodyId) -> jostle2d::BodyMut<'_>;
    fn first_shape(&self, body: BodyId) -> ShapeId;
    fn edit_shape(&mut self, body: BodyId) -> jostle2d::ShapeMut<'_>;
    /// Takes steps, and returns their events.
    fn run(&mut self, steps: usize) -> Vec<Event>;
}

impl Shorthands for World {
    #[track_caller]
    fn add(&mut self, body: Body) -> BodyId {
        self.add_body(body).unwrap()
    }

    fn get(&self, body: BodyId) -> jostle2d::BodyRef<'_> {
        self.body(body).unwrap()
    }

    fn edit(&mut self, body: BodyId) -> jostle2d::BodyMut<'_> {
        self.body_mut(body).unwrap()
    }

    fn first_shape(&self, body: BodyId) -> ShapeId {
        self.get(body).shapes().next().unwrap().id()
    }

    fn edit_shape(&mut self, body: BodyId) -> jostle2d::ShapeMut<'_> {
        self.shape_mut(self.first_shape(body)).unwrap()
    }

    fn run(&mut self, steps: usize) -> Vec<Event> {
        let mut events = Vec::new();
        for _ in 0..steps {
            self.step();
            self.drain_events_into(&mut events);
        }
        events
    }
}

pub(crate) fn kind(event: &Event) -> &'static str {
    match event {
        Event::BeginContact(_) => "begin",
        Event::EndContact(_) => "end",
        Event::BeginSensor(_) => "enter",
        Event::EndSensor(_) => "leave",
        Event::Impact(_) => "impact",
        Event::Sleep(_) => "sleep",
        Event::Wake(_) => "wake",
        Event::ConstraintBroken(_) => "broken",
        Event::SetAside(_) => "set aside",
        _ => "other",
    }
}

pub(crate) fn kinds(events: &[Event]) -> Vec<&'static str> {
    events.iter().map(kind).collect()
}

pub(crate) fn between(random: &mut fastrand::Rng, low: Real, high: Real) -> Real {
    low + (high - low) * random.f32()
}

#[track_caller]
pub(crate) fn assert_near(found: Real, expected: Real, tolerance: Real) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected} ± {tolerance}");
}

#[track_caller]
pub(crate) fn assert_at(found: Vector, expected: impl Into<Vector>, tolerance: Real) {
    let expected = expected.into();
    assert!((found - expected).norm() <= tolerance, "found {found:?}, expected {expected:?} ± {tolerance}");
}
