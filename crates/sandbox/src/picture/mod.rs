//! How a world looks.

mod brush;
mod colors;

use jostle2d::{DrawLayers, Form, Real, Vector};

use self::brush::Brush;
pub(crate) use self::colors::{color_of_body, color_of_particles, fix_colors};
use crate::script::Sight;
use crate::{Canvas, Color, Stage, Subject};

/// In pixels: the least distance between two lines of the grid.
const GRID_GAP: Real = 24.0;

/// What is drawn besides the shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overlays {
    /// Hinges, rods, springs and the like.
    pub constraints: bool,
    /// The points and normals of contacts.
    pub contacts: bool,
    /// The box around each shape.
    pub bounds: bool,
    /// One colour for each island.
    pub islands: bool,
    /// Sleeping bodies are grey.
    pub sleep: bool,
    /// Centres of mass.
    pub centers: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self { constraints: true, contacts: false, bounds: false, islands: false, sleep: false, centers: false }
    }
}

impl Overlays {
    fn switches(&mut self) -> [(&'static str, &mut bool); 6] {
        let Self { constraints, contacts, bounds, islands, sleep, centers } = self;
        [
            ("constraints", constraints),
            ("contacts", contacts),
            ("bounds", bounds),
            ("islands", islands),
            ("sleep", sleep),
            ("centers", centers),
        ]
    }

    /// Those that a scene file names.
    pub(crate) fn named(names: &str) -> Self {
        let mut overlays = Self::default();
        overlays
            .switches()
            .into_iter()
            .for_each(|(name, is_on)| *is_on = names.split_whitespace().any(|word| word == name));
        overlays
    }

    pub(crate) fn names(mut self) -> String {
        self.switches().into_iter().filter(|(_, is_on)| **is_on).map(|(name, _)| name).collect::<Vec<_>>().join(" ")
    }
}

pub(crate) fn draw(
    stage: &Stage,
    sight: Sight<'_>,
    overlays: Overlays,
    picked: Option<Subject>,
    canvas: &mut dyn Canvas,
) {
    draw_grid(canvas);
    stage.script.draw_behind(sight, canvas);

    let mut layers = DrawLayers::default();
    layers.set(DrawLayers::CONTACTS, overlays.contacts);
    layers.set(DrawLayers::BOUNDS, overlays.bounds);
    layers.set(DrawLayers::ISLANDS, overlays.islands);
    layers.set(DrawLayers::CENTERS, overlays.centers);
    // A mark of some pixels may reach into the view from outside.
    let (view, Sight { world, alpha, .. }) = (canvas.view().padded(8.0 * canvas.pixel()), sight);
    let mut brush = Brush {
        canvas,
        world,
        overlays,
        hue_step: stage.hue_step,
        picked,
        pull: stage.hand.pull(),
        skips_spoke: false,
    };
    world.debug_draw_at(alpha, &mut brush, view, layers);
    crate::joints::marks::draw_unanchored(world, alpha, &mut brush);
    draw_conveyors(sight, canvas);
    stage.script.draw_in_front(sight, canvas);
}

/// Lines at a power of ten, which give the scale and show the camera's motion.
fn draw_grid(canvas: &mut dyn Canvas) {
    /// More than any screen has room for. Far from the origin, rounding could ask for any number.
    const MOST_LINES: usize = 400;
    let view = canvas.view();
    let gap = Real::powf(10.0, (GRID_GAP * canvas.pixel()).log10().ceil());
    let color = Color::BACKGROUND.mix(Color::STEEL, 0.06);
    for axis in 0..2 {
        let first = (view.min[axis] / gap).ceil();
        let places = (0..MOST_LINES).map(|line| (first + line as Real) * gap);
        for place in places.take_while(|&place| place < view.max[axis]) {
            let mut ends: [Vector; 2] = [view.min, view.max];
            ends.iter_mut().for_each(|end| end[axis] = place);
            canvas.line(ends[0], ends[1], 1.0, color);
        }
    }
}

/// A conveyor stands still, so marks that run along its top and bottom show what it does.
fn draw_conveyors(sight: Sight<'_>, canvas: &mut dyn Canvas) {
    let world = sight.world;
    let time = world.time() - f64::from((1.0 - sight.alpha) * world.dt());
    let view = canvas.view();
    for shape in world.bodies().flat_map(|body| body.shapes()).filter(|shape| shape.surface_velocity() != 0.0) {
        let (length, half_height) = match *shape.geometry().form() {
            Form::Rectangle { width, height, .. } => (width, 0.5 * height),
            Form::Capsule { length, radius, .. } => (length, radius),
            _ => continue,
        };
        let gap = (2.0 * half_height).max(length / 100.0);
        if !shape.aabb().overlaps(&view) {
            continue;
        }
        let pose = shape.body().pose_at(sight.alpha) * shape.offset();
        let phase = (time * f64::from(shape.surface_velocity())).rem_euclid(f64::from(gap)) as Real;
        for x in (0..).map(|mark| phase + mark as Real * gap).take_while(|&x| x < length) {
            for side in [-1.0, 1.0] {
                let mark = Vector::new(x - 0.5 * length, 0.6 * half_height) * side;
                canvas.disc(pose.to_world(mark), 0.2 * half_height, Color::YELLOW, Color::YELLOW);
            }
        }
    }
}
