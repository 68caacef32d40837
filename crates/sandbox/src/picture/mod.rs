//! How a world looks.

mod bodies;
mod joints;
mod particles;

use jostle2d::{BodyId, DrawLayers, Real, Vector};

use self::bodies::Brush;
use crate::script::Sight;
use crate::{Canvas, Color, Stage};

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

pub(crate) fn draw(
    stage: &Stage,
    sight: Sight<'_>,
    overlays: Overlays,
    picked: Option<BodyId>,
    canvas: &mut dyn Canvas,
) {
    draw_grid(canvas);
    stage.script.draw_behind(sight, canvas);

    let mut layers = DrawLayers::SHAPES;
    layers.set(DrawLayers::CONTACTS, overlays.contacts);
    layers.set(DrawLayers::BOUNDS, overlays.bounds);
    layers.set(DrawLayers::ISLANDS, overlays.islands);
    layers.set(DrawLayers::CENTERS, overlays.centers);
    // The engine picks shapes by where they are after the step, and they are drawn a little before that.
    let view = canvas.view().padded(0.05 * canvas.view().size().max());
    sight.world.debug_draw(&mut Brush::new(canvas, sight, overlays, stage.hue_step, picked), view, layers);
    bodies::draw_conveyors(sight, canvas);
    particles::draw(sight, overlays, canvas);

    joints::draw(sight, overlays.constraints, canvas);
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
