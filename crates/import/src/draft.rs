//! A level as a reader puts it together.

use std::ops::RangeInclusive;

use jostle2d_dynamics::{BodyType, Locks};
use jostle2d_math::Real;
use jostle2d_world::{Body, Shape};
use kurbo::{Affine, Point};

use crate::Object;
use crate::error::Result;
use crate::figure::{self, Figure};
use crate::limits::{self, Allowance};
use crate::report::Report;
use crate::settings::Settings;
use crate::solid::Solid;
use crate::tile_layer::TileLayer;
use crate::units::{Scale, is_in_reach};

/// In kg: what a world takes for a dynamic body.
const MASSES: RangeInclusive<Real> = 1e-12..=1e18;

/// What the shapes with one number stand for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub(crate) object: usize,
    /// For tiles: which layer, and which of its surfaces.
    pub(crate) tiles: Option<(usize, usize)>,
}

/// A body to come, and its shapes, each with the index of its source.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) body: Body,
    pub(crate) shapes: Vec<(Shape, usize)>,
}

/// Where an object's figures are in the level, in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub(crate) origin: Point,
    /// Clockwise on the screen, in radians.
    pub(crate) angle: f64,
    /// In the figures' frame. By default it is that of the box around them.
    pub(crate) middle: Option<Point>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub(crate) objects: Vec<Object>,
    pub(crate) plans: Vec<Plan>,
    pub(crate) sources: Vec<Source>,
    pub(crate) layers: Vec<TileLayer>,
}

pub(crate) struct Draft {
    pub(crate) scale: Scale,
    pub(crate) report: Report,
    pub(crate) corners: Allowance,
    pub(crate) contents: Contents,
}

impl Draft {
    pub(crate) fn new(scale: Scale, report: Report) -> Self {
        Self { scale, report, corners: limits::CORNERS, contents: Contents::default() }
    }

    /// With no figure that is to collide, the object is a marker. If none of those can be used, it is left out.
    pub(crate) fn add_object(
        &mut self,
        mut object: Object,
        owner: &str,
        place: Place,
        mut parts: Vec<(Figure, Settings)>,
    ) -> Result<()> {
        let bounds = figure::union(parts.iter().map(|(figure, _)| figure.bounds()));
        let middle = place.middle.unwrap_or(bounds.center()).to_vec2();
        if !is_in_reach(bounds) || !is_in_reach(figure::bounds([middle.to_point()].into_iter())) {
            self.report.tell(owner, "it reaches farther than 1e9 pixels, and is left out");
            return Ok(());
        }
        object.position = self.scale.point(place.origin + (figure::turn(place.angle) * middle.to_point()).to_vec2());
        object.angle = self.scale.angle(place.angle);

        parts.retain(|(_, settings)| !settings.is_left_out());
        let (is_marker, mut solids) = (parts.is_empty(), Vec::new());
        for (figure, settings) in parts {
            let made = self.solids(&figure.moved(Affine::translate(-middle)), owner)?;
            solids.extend(made.into_iter().map(|solid| (solid, settings.clone())));
        }
        if !solids.is_empty() {
            let body = self.body(&object, &solids, owner);
            let source = self.contents.sources.len();
            let shape =
                |(solid, settings): (Solid, Settings)| (settings.shape(solid, object.angle, &self.scale), source);
            self.contents.plans.push(Plan { body, shapes: solids.into_iter().map(shape).collect() });
            self.contents.sources.push(Source { object: self.contents.objects.len(), tiles: None });
        } else if !is_marker {
            return Ok(());
        }
        self.contents.objects.push(object);
        Ok(())
    }

    /// The solids of a figure, or none and a message. The reader has counted the figure's own points.
    pub(crate) fn solids(&mut self, figure: &Figure, owner: &str) -> Result<Vec<Solid>> {
        let solids = Solid::all_of(figure, &self.scale).unwrap_or_else(|error| {
            self.report.tell(owner, format_args!("{error}, so it is left out"));
            Vec::new()
        });
        let vertices: usize = solids.iter().map(Solid::vertex_count).sum();
        self.corners.spend(vertices.saturating_sub(figure.point_count())).map(|()| solids)
    }

    fn body(&mut self, object: &Object, solids: &[(Solid, Settings)], owner: &str) -> Body {
        let mut settings = object.properties.settings.clone();
        settings.density = settings.density.or_else(|| solids.iter().find_map(|(_, part)| part.density));
        let mut body = Body::new(settings.implied_type());
        if settings.implied_type() == BodyType::Dynamic {
            match obstacle_to_motion(solids, settings.mass) {
                None => body = settings.mass.into_iter().fold(body, Body::mass),
                Some(obstacle) => {
                    self.report.tell(owner, format_args!("{obstacle}, so the body is static"));
                    body = Body::fixed();
                }
            }
        }
        let locks = if settings.fixed_rotation == Some(true) { Locks::ROTATION } else { Locks::empty() };
        body.locks(locks).position(object.position).angle(object.angle)
    }
}

/// A world would refuse these too, but could not say which object is at fault.
fn obstacle_to_motion(solids: &[(Solid, Settings)], mass: Option<Real>) -> Option<&'static str> {
    if solids.iter().any(|(solid, _)| solid.geometry.is_terrain()) {
        return Some("a line cannot be dynamic");
    }
    let weigh = |(solid, settings): &(Solid, Settings)| {
        solid.geometry.mass_properties(settings.density.unwrap_or(1.0)).map(|properties| properties.mass)
    };
    let weight = solids.iter().map(weigh).sum::<jostle2d_base::Result<Real>>();
    let is_sound = weight.is_ok_and(|weight| MASSES.contains(&mass.unwrap_or(weight)));
    (!is_sound).then_some("a mass must be from 1e-12 to 1e18")
}
