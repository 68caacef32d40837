//! Colours what the engine's debug drawing hands over.

use jostle2d::{ConstraintId, DebugDraw, DrawStyle, DrawSubject, Particles, Real, Vector, World};

use super::{Overlays, color_of_body, color_of_particles};
use crate::joints::drive;
use crate::{Canvas, Color, Subject};

/// In pixels: a smaller circle has no room for the spoke that shows it turn.
const SPOKE_RADIUS: Real = 6.0;

/// In metres: the radius of the pin that marks an anchor.
const PIN_RADIUS: Real = 0.055;

/// In pixels. Smaller pins could not be seen, and larger ones hide what they join.
const PIN_PIXELS: (Real, Real) = (1.5, 4.5);

/// In pixels. The links between large beads would hide them.
const MOST_LINK_WIDTH: Real = 6.0;

/// In percent. A link that is stretched by this much is drawn fully red.
const ALARMING_STRAIN: Real = 50.0;

/// In pixels: how far beyond its pin the ring of a motor lies, and half the width of the cross on a centre of mass.
const MOTOR_RING: Real = 4.0;
const CROSS: Real = 4.0;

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
    pub(super) picked: Option<Subject>,
    /// The joint by which the pointer holds a body.
    pub(super) pull: Option<ConstraintId>,
    pub(super) skips_spoke: bool,
}

impl Brush<'_> {
    /// `None` for what is not shown.
    fn look(&self, style: DrawStyle) -> Option<Look> {
        let strained = |color: Color| color.mix(Color::RED, (Real::from(style.strain) / ALARMING_STRAIN).min(1.0));
        if let Some(joint) = style.constraint {
            // These two are drawn even if no other constraint is.
            let (is_pull, is_picked) = (self.pull == Some(joint), self.picked == Some(Subject::Joint(joint)));
            let rim = if is_picked {
                Color::TEAL
            } else if is_pull {
                Color::CHALK
            } else {
                strained(Color::STEEL)
            };
            let look = Look { fill: Color::GROUND, rim, rim_width: if is_picked { 2.5 } else { 1.5 } };
            return (is_pull || is_picked || self.overlays.constraints).then_some(look);
        }
        let Some((id, system)) = style.system.and_then(|id| Some((id, self.world.particles(id)?))) else {
            return Some(self.look_of_body(style));
        };
        let color = match self.overlays.sleep && system.is_asleep() {
            true => Color::GROUND.mix(Color::STEEL, 0.4),
            false => color_of_particles(id, system),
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
            _ => Some(Look { rim_width: self.skin_width(system).min(MOST_LINK_WIDTH), ..plain(strained(color)) }),
        }
    }

    fn skin_width(&self, system: &Particles) -> Real {
        (2.0 * system.points().next().map_or(0.0, |(_, point)| point.radius) / self.canvas.pixel()).max(1.5)
    }

    fn look_of_body(&self, style: DrawStyle) -> Look {
        let body = style.body.and_then(|id| self.world.body(id));
        let tint = body.and_then(|body| Color::of_tint(body.user_data()));
        let own = body.map_or(Color::CHALK, |body| color_of_body(body, self.hue_step));
        let solid = |color: Color| (color, color.rim(), 1.2);
        let (fill, rim, rim_width) = match (style.subject, style.island) {
            (_, Some(island)) => solid(Color::nth(island as usize)),
            (DrawSubject::Asleep, _) if self.overlays.sleep || self.overlays.islands => {
                solid(Color::GROUND.mix(Color::STEEL, 0.4))
            }
            (DrawSubject::Dynamic | DrawSubject::Asleep | DrawSubject::Kinematic, _) => solid(own),
            (DrawSubject::Static, _) => (own, own.mix(Color::STEEL, 0.55), 1.8),
            (DrawSubject::Sensor, _) => (tint.unwrap_or(Color::GREEN).faded(0.25), tint.unwrap_or(Color::GREEN), 1.2),
            (DrawSubject::Bounds, _) => (Color::VIOLET, Color::VIOLET.faded(0.7), 1.0),
            (DrawSubject::Contact, _) => {
                return Look { fill: Color::hex(0xff3b5c), rim: Color::hex(0xff3b5c), rim_width: 1.0 };
            }
            _ => return Look { fill: Color::BACKGROUND, rim: Color::BACKGROUND, rim_width: 1.5 },
        };
        let is_picked = self.picked.is_some()
            && style.body.map(Subject::Body) == self.picked
            && style.subject != DrawSubject::Bounds;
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
            DrawSubject::Constraint => {
                let (radius, joint) =
                    (pin.clamp(PIN_PIXELS.0, PIN_PIXELS.1), style.constraint.and_then(|id| self.world.constraint(id)));
                if joint.and_then(drive::motor).flatten().is_some() {
                    self.canvas.disc(point, (radius + MOTOR_RING) * pixel, Color::hex(0xff8a00), Color::BACKGROUND);
                }
                let is_picked = style.constraint.map(Subject::Joint) == self.picked;
                let (radius, color) =
                    if is_picked { (PIN_PIXELS.1 + 1.0, Color::TEAL) } else { (radius, Color::CHALK) };
                self.canvas.disc(point, radius * pixel, color, Color::BACKGROUND);
            }
            DrawSubject::Center => {
                for arm in [Vector::x(), Vector::y()].map(|axis| axis * CROSS * pixel) {
                    self.canvas.line(point - arm, point + arm, 3.5, Color::CHALK);
                    self.canvas.line(point - arm, point + arm, look.rim_width, look.rim);
                }
            }
            _ if style.point.is_some() => self.draw_particle(point, 0.0, style, look.fill),
            _ => self.canvas.dot(point, 5.0, look.fill),
        }
    }
}
