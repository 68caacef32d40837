//! Shows a world through any renderer.

mod overlays;
mod regions;
mod shapes;

use bitflags::bitflags;
use jostle2d_base::{BodyId, ConstraintId, ParticlesId, PointId};
use jostle2d_dynamics::BodyType;
use jostle2d_math::{Aabb, Real, Rotation, Vector};

use crate::{BodyRef, World};

/// Edges to a whole turn of a curve. At 100 pixels across, the corners stand out by a quarter of one.
const EDGES_PER_TURN: usize = 32;

/// An endless view is cut down to this, the farthest that a body can be put, so that planes have ends to draw.
const FARTHEST: Real = 1e18;

/// A renderer for [`World::debug_draw`]. All is given in the world's coordinates. Only `line` is needed.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// use jostle2d::{DebugDraw, DrawLayers, DrawStyle};
///
/// struct Lines(Vec<[Vector; 2]>);
///
/// impl DebugDraw for Lines {
///     fn line(&mut self, from: Vector, to: Vector, _: DrawStyle) {
///         self.0.push([from, to]);
///     }
/// }
///
/// let mut lines = Lines(Vec::new());
/// world.debug_draw(&mut lines, Aabb::new([-5.0, -5.0], [5.0, 5.0]), DrawLayers::default());
/// assert!(lines.0.len() > 30);
/// # Ok::<(), jostle2d::Error>(())
/// ```
pub trait DebugDraw {
    /// Draws a straight line.
    fn line(&mut self, from: Vector, to: Vector, style: DrawStyle);

    /// Draws lines through these points, and if `is_closed` back to the first.
    fn outline(&mut self, points: &[Vector], is_closed: bool, style: DrawStyle) {
        points.windows(2).for_each(|ends| self.line(ends[0], ends[1], style));
        if let [first, _, .., last] = *points
            && is_closed
        {
            self.line(last, first, style);
        }
    }

    /// Fills a convex polygon, whose corners run counter-clockwise. Its outline comes after it, where it has one.
    fn fill(&mut self, corners: &[Vector], style: DrawStyle) {
        let _ = (corners, style);
    }

    /// Fills all that lies within some closed outlines, which may be concave, and draws them. Those of holes run clockwise.
    fn region(&mut self, outlines: &[Vec<Vector>], style: DrawStyle) {
        regions::trapezoids(outlines, |corners| self.fill(corners, style));
        outlines.iter().for_each(|outline| self.outline(outline, true, style));
    }

    /// Fills a disc, and draws its rim.
    fn circle(&mut self, center: Vector, radius: Real, style: DrawStyle) {
        let spoke = |edge: usize| Rotation::new(std::f32::consts::TAU * edge as Real / EDGES_PER_TURN as Real);
        let corners: [Vector; EDGES_PER_TURN] =
            std::array::from_fn(|edge| center + spoke(edge) * Vector::new(radius, 0.0));
        self.fill(&corners, style);
        self.outline(&corners, true, style);
    }

    /// Marks a point, best with a dot of a few pixels.
    fn point(&mut self, point: Vector, style: DrawStyle) {
        self.line(point, point, style);
    }
}

/// What is being drawn, for a renderer to pick a colour by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawStyle {
    /// What kind of thing it is.
    pub subject: DrawSubject,
    /// The body that it belongs to, if it is one body's.
    pub body: Option<BodyId>,
    /// With [`DrawLayers::ISLANDS`], for an awake dynamic body: a number that those on its island share.
    pub island: Option<u32>,
    /// The constraint that it belongs to.
    pub constraint: Option<ConstraintId>,
    /// The system of particles that it belongs to.
    pub system: Option<ParticlesId>,
    /// The point of that system that it stands for.
    pub point: Option<PointId>,
    /// In percent, up to 255: how far a link is stretched. It is 255 for the gap of a hinge that is pulled apart.
    pub strain: u8,
}

/// The kinds of thing that are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawSubject {
    /// A shape of a static body, or a pinned particle.
    Static,
    /// A shape of a kinematic body.
    Kinematic,
    /// A shape of an awake dynamic body.
    Dynamic,
    /// A shape of a sleeping dynamic body, or a part of a sleeping system of particles.
    Asleep,
    /// A sensor, or a shape that does not respond.
    Sensor,
    /// A constraint or a spring.
    Constraint,
    /// The points and the normal of a contact.
    Contact,
    /// The box around a shape.
    Bounds,
    /// A centre of mass.
    Center,
    /// A free point of an awake system of particles.
    Particle,
    /// A link of an awake system of particles.
    Link,
    /// The inside and the rim of an area that a ring of particles keeps.
    Area,
    /// The inside and the surface of a fluid.
    Fluid,
}

impl DrawStyle {
    /// A colour that shows on a dark background: red, green and blue in sRGB.
    pub fn color(self) -> [u8; 3] {
        const ISLANDS: [[u8; 3]; 7] = [
            [239, 118, 122],
            [255, 190, 92],
            [148, 214, 112],
            [84, 205, 200],
            [112, 164, 255],
            [190, 142, 255],
            [255, 140, 205],
        ];
        if let Some(island) = self.island {
            return ISLANDS[island as usize % ISLANDS.len()];
        }
        match self.subject {
            DrawSubject::Static => [130, 142, 160],
            DrawSubject::Kinematic => [112, 164, 255],
            DrawSubject::Dynamic => [255, 178, 92],
            DrawSubject::Asleep => [158, 132, 108],
            DrawSubject::Sensor => [148, 214, 112],
            DrawSubject::Constraint => [84, 205, 200],
            DrawSubject::Contact => [255, 92, 108],
            DrawSubject::Bounds => [190, 142, 255],
            DrawSubject::Center => [240, 240, 240],
            DrawSubject::Particle => [250, 224, 130],
            DrawSubject::Link | DrawSubject::Area => [214, 190, 140],
            DrawSubject::Fluid => [112, 200, 255],
        }
    }
}

impl From<DrawSubject> for DrawStyle {
    fn from(subject: DrawSubject) -> Self {
        Self { subject, body: None, island: None, constraint: None, system: None, point: None, strain: 0 }
    }
}

bitflags! {
    /// What [`World::debug_draw`] draws. The default is shapes, constraints and particles.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct DrawLayers: u32 {
        /// The shapes of enabled bodies.
        const SHAPES = 1;
        /// Constraints and springs.
        const CONSTRAINTS = 2;
        /// The points and normals of contacts, awake or asleep.
        const CONTACTS = 4;
        /// The box around each shape.
        const BOUNDS = 8;
        /// The centres of mass of dynamic bodies.
        const CENTERS = 16;
        /// Gives shapes their [island](DrawStyle::island).
        const ISLANDS = 32;
        /// The points and links of systems of particles, and the surfaces of fluids.
        const PARTICLES = 64;
    }
}

impl Default for DrawLayers {
    fn default() -> Self {
        Self::SHAPES | Self::CONSTRAINTS | Self::PARTICLES
    }
}

impl World {
    /// Draws what may be seen in `view`, at its [interpolated pose](BodyRef::interpolated_pose). Planes are cut off
    /// just outside the view.
    pub fn debug_draw(&self, renderer: &mut impl DebugDraw, view: Aabb, layers: DrawLayers) {
        self.debug_draw_at(self.alpha(), renderer, view, layers);
    }

    /// As [`World::debug_draw`], this share of the way through the last step, for a caller with a clock of its own.
    pub fn debug_draw_at(&self, alpha: Real, renderer: &mut impl DebugDraw, view: Aabb, layers: DrawLayers) {
        let [min, max] = [view.min, view.max].map(|corner| corner.map(|part| part.clamp(-FARTHEST, FARTHEST)));
        let view = Aabb { min, max };
        let mut pen = Pen { renderer, view, alpha, corners: Vec::new() };
        if layers.contains(DrawLayers::PARTICLES) {
            self.draw_fluids(&mut pen);
        }
        for slot in self.bodies.slots().filter(|&slot| self.bodies.records[slot].is_enabled) {
            let body = BodyRef::new(self, slot);
            let (pose, style) = (body.pose_at(alpha), self.style_of(slot, layers));
            let plain = |subject| DrawStyle { subject, island: None, ..style };
            for shape in body.shapes() {
                let (pose, is_solid) = (pose * shape.offset(), shape.responds() && !shape.is_sensor());
                let bounds = shape.geometry().aabb(pose);
                if bounds.overlaps(&view) && layers.contains(DrawLayers::SHAPES) {
                    pen.geometry(shape.geometry(), pose, if is_solid { style } else { plain(DrawSubject::Sensor) });
                }
                if bounds.overlaps(&view) && layers.contains(DrawLayers::BOUNDS) && !shape.geometry().is_terrain() {
                    pen.renderer.outline(&bounds.corners(), true, plain(DrawSubject::Bounds));
                }
            }
            if layers.contains(DrawLayers::CENTERS) && body.body_type() == BodyType::Dynamic {
                pen.point(pose.to_world(body.local_center_of_mass()), plain(DrawSubject::Center));
            }
        }
        if layers.contains(DrawLayers::CONSTRAINTS) {
            self.draw_constraints(&mut pen);
        }
        if layers.contains(DrawLayers::PARTICLES) {
            self.draw_particles(&mut pen);
        }
        if layers.contains(DrawLayers::CONTACTS) {
            self.draw_contacts(&mut pen);
        }
    }

    fn style_of(&self, body: u32, layers: DrawLayers) -> DrawStyle {
        let subject = match self.bodies.states[body as usize].body_type {
            BodyType::Dynamic if self.bodies.is_asleep(body) => DrawSubject::Asleep,
            BodyType::Dynamic => DrawSubject::Dynamic,
            BodyType::Kinematic => DrawSubject::Kinematic,
            _ => DrawSubject::Static,
        };
        let has_island = subject == DrawSubject::Dynamic && layers.contains(DrawLayers::ISLANDS);
        DrawStyle {
            body: Some(self.bodies.records.id(body)),
            island: has_island.then(|| self.islands.of(body)),
            ..subject.into()
        }
    }
}

pub(crate) struct Pen<'a> {
    pub(crate) renderer: &'a mut dyn DebugDraw,
    pub(crate) view: Aabb,
    pub(crate) alpha: Real,
    corners: Vec<Vector>,
}

impl Pen<'_> {
    pub(crate) fn point(&mut self, point: Vector, style: DrawStyle) {
        if self.view.overlaps(&Aabb::new(point, point)) {
            self.renderer.point(point, style);
        }
    }

    pub(crate) fn line(&mut self, from: Vector, to: Vector, style: DrawStyle) {
        if from != to && self.view.overlaps(&Aabb::new(from, to)) {
            self.renderer.line(from, to, style);
        }
    }
}
