//! Colours what the engine's debug drawing hands over.

use jostle2d::{BodyId, DebugDraw, DrawStyle, DrawSubject, Particles, Real, Target, Vector, World};

use super::Overlays;
use crate::{Canvas, Color};

/// In pixels: a smaller circle has no room for the spoke that shows it turn.
const SPOKE_RADIUS: Real = 6.0;

/// In metres: the radius of the pin that marks an anchor.
const PIN_RADIUS: Real = 0.055;

/// In pixels. Smaller pins would only blur a crowd, and larger ones hide what they join.
const PIN_PIXELS: (Real, Real) = (1.5, 4.5);

/// In percent. A link that is stretched by this much is drawn fully red.
const ALARMING_STRAIN: Real = 50.0;

/// Water first, and then oil.
const FLUIDS: [Color; 4] = [Color::BLUE, Color::YELLOW, Color::GREEN, Color::PINK];

#[derive(Clone, Copy)]
struct Look {
    fill: Color,
    rim: Color,
    /// In pixels.
    rim_width: Real,
}

pub(super) struct Brush<'a> {
    pub(super) canvas: &'a mut dyn Canvas,
    pub(super) world: &'a World,
    pub(super) overlays: Overlays,
    pub(super) hue_step: Real,
    pub(super) picked: Option<BodyId>,
    pub(super) skips_spoke: bool,
}

impl Brush<'_> {
    /// `None` for what is not shown.
    fn look(&self, style: DrawStyle) -> Option<Look> {
        let strained = |color: Color| color.mix(Color::RED, (Real::from(style.strain) / ALARMING_STRAIN).min(1.0));
        if let Some(joint) = style.constraint.and_then(|id| self.world.constraint(id)) {
            // The pull of the pointer is drawn even if no other constraint is.
            let is_pull = joint.get::<Target>().is_some();
            let rim = if is_pull { Color::CHALK } else { strained(Color::STEEL) };
            return (is_pull || self.overlays.constraints).then_some(Look { fill: Color::GROUND, rim, rim_width: 1.5 });
        }
        let Some((id, system)) = style.system.and_then(|id| Some((id, self.world.particles(id)?))) else {
            return Some(self.look_of_body(style));
        };
        let slot = id.to_bits() as u32 as usize;
        let own =
            if style.subject == DrawSubject::Fluid { FLUIDS[slot % FLUIDS.len()] } else { Color::nth(2 + 3 * slot) };
        let color = match self.overlays.sleep && system.is_asleep() {
            true => Color::GROUND.mix(Color::STEEL, 0.4),
            false => Color::of_tint(system.settings().user_data).unwrap_or(own),
        };
        let plain = |color: Color| Look { fill: color, rim: color, rim_width: 1.5 };
        match (style.subject, style.point) {
            (DrawSubject::Area, _) => Some(Look { fill: color.rim(), rim: color, rim_width: self.skin_width(system) }),
            (DrawSubject::Fluid, _) => Some(Look { fill: color.mix(Color::BACKGROUND, 0.35), ..plain(color) }),
            (DrawSubject::Static, _) => Some(plain(Color::CHALK)),
            // A soft body shows only its skin.
            _ if system.areas().next().is_some() => None,
            // A speckle makes the flow of a heap visible.
            (_, Some(point)) => Some(plain(color.mix(Color::BACKGROUND, 0.06 * (point.to_bits() % 5) as Real))),
            _ => Some(plain(strained(color))),
        }
    }

    fn skin_width(&self, system: &Particles) -> Real {
        (2.0 * system.points().next().map_or(0.0, |(_, point)| point.radius) / self.canvas.pixel()).max(1.5)
    }

    fn look_of_body(&self, style: DrawStyle) -> Look {
        let body = style.body.and_then(|id| self.world.body(id));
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
        if is_picked { Look { fill, rim: Color::CHALK, rim_width: 2.0 } } else { Look { fill, rim, rim_width } }
    }

    fn draw_particle(&mut self, center: Vector, radius: Real, style: DrawStyle, color: Color) {
        let (pixel, is_pinned) = (self.canvas.pixel(), style.subject == DrawSubject::Static);
        // The links of a rope or a cloth show where its small points are.
        let is_loose = style.system.and_then(|id| self.world.particles(id)).is_some_and(|own| own.link_count() == 0);
        if is_pinned || is_loose || radius > 2.0 * pixel {
            self.canvas.disc(center, radius.max(pixel * if is_pinned { 3.0 } else { 1.5 }), color, color);
        }
    }
}

impl DebugDraw for Brush<'_> {
    fn line(&mut self, from: Vector, to: Vector, style: DrawStyle) {
        let is_hidden = style.constraint.is_some() && (to - from).norm() < 2.0 * self.canvas.pixel();
        if !(std::mem::take(&mut self.skips_spoke) || is_hidden) {
            self.outline(&[from, to], false, style);
        }
    }

    fn outline(&mut self, points: &[Vector], is_closed: bool, style: DrawStyle) {
        self.look(style).into_iter().for_each(|look| self.canvas.stroke(points, is_closed, look.rim_width, look.rim));
    }

    fn fill(&mut self, corners: &[Vector], style: DrawStyle) {
        self.look(style).into_iter().for_each(|look| self.canvas.fill(corners, look.fill));
    }

    fn circle(&mut self, center: Vector, radius: Real, style: DrawStyle) {
        let Some(look) = self.look(style) else { return };
        if style.point.is_some() {
            return self.draw_particle(center, radius, style, look.fill);
        }
        self.canvas.disc(center, radius, look.fill, look.rim);
        let stands_still = matches!(style.subject, DrawSubject::Static | DrawSubject::Sensor);
        self.skips_spoke = style.body.is_some() && (stands_still || radius < SPOKE_RADIUS * self.canvas.pixel());
    }

    fn point(&mut self, point: Vector, style: DrawStyle) {
        let (Some(look), pixel) = (self.look(style), self.canvas.pixel()) else { return };
        let pin = PIN_RADIUS * self.world.units_per_meter() / pixel;
        match style.subject {
            DrawSubject::Constraint if pin < PIN_PIXELS.0 => {}
            DrawSubject::Constraint => {
                self.canvas.disc(point, pin.min(PIN_PIXELS.1) * pixel, Color::CHALK, Color::BACKGROUND)
            }
            _ if style.point.is_some() => self.draw_particle(point, 0.0, style, look.fill),
            _ => self.canvas.dot(point, 5.0, look.fill),
        }
    }
}
