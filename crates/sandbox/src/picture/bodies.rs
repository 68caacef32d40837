//! Colours the shapes that the engine's debug drawing hands over.

use jostle2d::{BodyId, DebugDraw, DrawStyle, DrawSubject, Form, Pose, Real, Vector};

use super::Overlays;
use crate::script::Sight;
use crate::{Canvas, Color};

/// In pixels: a smaller circle has no room for the spoke that shows it turn.
const SPOKE_RADIUS: Real = 6.0;

/// How the shapes of one body are drawn.
#[derive(Clone, Copy)]
struct Look {
    /// From where the body is after the step to where it is in the picture.
    shift: Pose,
    fill: Color,
    rim: Color,
    rim_width: Real,
}

pub(super) struct Brush<'a> {
    canvas: &'a mut dyn Canvas,
    sight: Sight<'a>,
    overlays: Overlays,
    hue_step: Real,
    picked: Option<BodyId>,
    /// The calls for one body come together.
    last: Option<(DrawStyle, Look)>,
    skips_spoke: bool,
    points: Vec<Vector>,
}

impl<'a> Brush<'a> {
    pub(super) fn new(
        canvas: &'a mut dyn Canvas,
        sight: Sight<'a>,
        overlays: Overlays,
        hue_step: Real,
        picked: Option<BodyId>,
    ) -> Self {
        Self { canvas, sight, overlays, hue_step, picked, last: None, skips_spoke: false, points: Vec::new() }
    }

    fn look(&mut self, style: DrawStyle) -> Look {
        let look = self.last.filter(|&(last, _)| last == style).map_or_else(|| self.new_look(style), |(_, look)| look);
        self.last = Some((style, look));
        look
    }

    fn new_look(&self, style: DrawStyle) -> Look {
        let body = style.body.and_then(|id| self.sight.world.body(id));
        let shift = body.map_or(Pose::default(), |body| body.pose_at(self.sight.alpha) * body.pose().inverse());
        let tint = body.and_then(|body| Color::of_tint(body.user_data()));
        // The low half of an id is its slot, which counts up as bodies are added.
        let hue = || Color::on_wheel(style.body.map_or(0, |id| id.to_bits() as u32) as Real * self.hue_step);
        let solid = |color: Color| (color, color.rim(), 1.2);
        let (fill, rim, rim_width) = match (style.subject, style.island) {
            (_, Some(island)) => solid(Color::nth(island as usize)),
            (DrawSubject::Asleep, _) if self.overlays.sleep || self.overlays.islands => {
                solid(Color::GROUND.mix(Color::STEEL, 0.4))
            }
            (DrawSubject::Dynamic | DrawSubject::Asleep, _) => solid(tint.unwrap_or_else(hue)),
            (DrawSubject::Kinematic, _) => solid(tint.unwrap_or(Color::STEEL)),
            (DrawSubject::Static, _) => {
                let fill = tint.unwrap_or(Color::GROUND);
                (fill, fill.mix(Color::STEEL, 0.55), 1.8)
            }
            (DrawSubject::Sensor, _) => (tint.unwrap_or(Color::GREEN).faded(0.25), tint.unwrap_or(Color::GREEN), 1.2),
            (DrawSubject::Bounds, _) => (Color::VIOLET, Color::VIOLET.faded(0.7), 1.0),
            _ => (Color::CHALK, Color::CHALK, 1.0),
        };
        let is_picked = style.body.is_some() && style.body == self.picked && style.subject != DrawSubject::Bounds;
        if is_picked {
            Look { shift, fill, rim: Color::CHALK, rim_width: 2.0 }
        } else {
            Look { shift, fill, rim, rim_width }
        }
    }

    fn place(&mut self, points: &[Vector], style: DrawStyle) -> Look {
        let look = self.look(style);
        self.points.clear();
        self.points.extend(points.iter().map(|&point| look.shift.to_world(point)));
        look
    }
}

impl DebugDraw for Brush<'_> {
    fn line(&mut self, from: Vector, to: Vector, style: DrawStyle) {
        if !std::mem::take(&mut self.skips_spoke) {
            self.outline(&[from, to], false, style);
        }
    }

    fn outline(&mut self, points: &[Vector], is_closed: bool, style: DrawStyle) {
        let look = self.place(points, style);
        self.canvas.stroke(&self.points, is_closed, look.rim_width, look.rim);
    }

    fn fill(&mut self, corners: &[Vector], style: DrawStyle) {
        let look = self.place(corners, style);
        self.canvas.fill(&self.points, look.fill);
    }

    fn circle(&mut self, center: Vector, radius: Real, style: DrawStyle) {
        let look = self.look(style);
        self.canvas.disc(look.shift.to_world(center), radius, look.fill, look.rim);
        let stands_still = matches!(style.subject, DrawSubject::Static | DrawSubject::Sensor);
        self.skips_spoke = stands_still || radius < SPOKE_RADIUS * self.canvas.pixel();
    }

    fn point(&mut self, point: Vector, style: DrawStyle) {
        let look = self.look(style);
        self.canvas.dot(look.shift.to_world(point), 5.0, look.fill);
    }
}

/// A conveyor stands still, so marks that run along its top and bottom show what it does.
pub(super) fn draw_conveyors(sight: Sight<'_>, canvas: &mut dyn Canvas) {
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
