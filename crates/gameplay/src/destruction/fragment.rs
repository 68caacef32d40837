//! The parts that a body is taken apart into. Everything here is in the body's frame.

use jostle2d_base::{Result, ShapeId};
use jostle2d_geometry::{Form, Geometry, MassProperties};
use jostle2d_math::{Pose, Real, Vector, cross, max, min};
use jostle2d_world::{BodyRef, Shape, ShapeRef};

use crate::outline::edges;

/// A whole shape, or a part of one.
pub(super) struct Fragment {
    pub(super) source: ShapeId,
    pub(super) is_whole: bool,
    pub(super) shape: Shape,
    pub(super) geometry: Geometry,
    pub(super) offset: Pose,
    /// It is zero for what only goes along with its neighbour: a line, or a shape with no density.
    pub(super) mass: MassProperties,
    /// For a blade: 1 or −1 if it lies wholly to the left or the right of its line, and otherwise 0.
    pub(super) side: i8,
}

impl Fragment {
    /// A `part` is in the frame of its shape, which it keeps: its one-way side is given in that.
    pub(super) fn of(source: ShapeRef<'_>, part: Option<Geometry>, density: Real) -> Result<Self> {
        let (offset, is_whole) = (source.offset(), part.is_none());
        let geometry = part.unwrap_or_else(|| source.geometry().clone());
        let mass = geometry.mass_properties(density)?.placed(offset);
        let shape = source.to_shape().geometry(geometry.clone());
        Ok(Self { source: source.id(), is_whole, shape, geometry, offset, mass, side: 0 })
    }

    /// How far a point is beyond the farthest edge of its nearest convex part. That is negative inside.
    pub(super) fn gap(&self, point: Vector) -> Real {
        let beyond =
            |part: &Vec<Vector>| edges(part).map(|(a, b)| cross(point - a, (b - a).normalize())).fold(Real::MIN, max);
        self.geometry.convex_parts(self.offset).iter().map(beyond).fold(Real::MAX, min)
    }
}

/// Gives the density by which each of a body's shapes counts. Where none has any, the world spreads a mass evenly.
pub(super) fn densities(body: BodyRef<'_>) -> impl Fn(ShapeRef<'_>) -> Real + use<> {
    let is_even = body.shapes().all(|shape| shape.density() == 0.0 || !has_area(shape.geometry()));
    move |shape| if is_even { 1.0 } else { shape.density() }
}

/// What a body's shapes come to, whatever mass it has been given.
pub(super) fn matter_of(body: BodyRef<'_>) -> Result<MassProperties> {
    let density = densities(body);
    let add = |sum: MassProperties, shape: ShapeRef<'_>| {
        Ok(sum.combined(shape.geometry().mass_properties(density(shape))?.placed(shape.offset())))
    };
    body.shapes().try_fold(MassProperties::default(), add)
}

pub(super) fn has_area(geometry: &Geometry) -> bool {
    !geometry.is_terrain() && !matches!(geometry.form(), Form::Line { .. } | Form::Particle)
}

pub(super) fn area(geometry: &Geometry) -> Real {
    geometry.mass_properties(1.0).map_or(Real::INFINITY, |properties| properties.mass)
}

/// The outline and the holes of a polygon.
pub(super) fn rings(geometry: &Geometry) -> Vec<&[Vector]> {
    match geometry.form() {
        Form::Polygon(polygon) => polygon.holes().iter().map(Vec::as_slice).chain([polygon.vertices()]).collect(),
        Form::Convex { vertices, .. } => vec![vertices],
        _ => Vec::new(),
    }
}

/// Twice a polygon's area over its perimeter: the width of a strip, and the radius of a disc.
pub(super) fn girth(geometry: &Geometry) -> Real {
    2.0 * area(geometry) / rings(geometry).into_iter().flat_map(edges).map(|(a, b)| (b - a).norm()).sum::<Real>()
}

/// A polygon that is convex, as the form that is quicker to collide.
pub(super) fn simplest(geometry: Geometry) -> Geometry {
    match geometry.form() {
        Form::Polygon(polygon) if polygon.parts().len() == 1 => {
            Geometry::convex(polygon.parts()[0].iter().copied()).unwrap_or(geometry)
        }
        _ => geometry,
    }
}

pub(super) fn weigh(piece: &[Fragment]) -> MassProperties {
    piece.iter().fold(MassProperties::default(), |sum, fragment| sum.combined(fragment.mass))
}

/// The index of the piece that holds a point, or is nearest to it.
pub(super) fn nearest(pieces: &[Vec<Fragment>], point: Vector) -> usize {
    let gap = |piece: &Vec<Fragment>| {
        piece
            .iter()
            .filter(|fragment| fragment.mass.mass > 0.0)
            .map(|fragment| fragment.gap(point))
            .fold(Real::MAX, min)
    };
    pieces.iter().map(gap).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

/// Sorts fragments into pieces, the heaviest first. `piece_of` gives an index below their number for each one that is
/// solid, and the riders go to the nearest.
pub(super) fn sort_into_pieces(
    solid: Vec<Fragment>,
    piece_of: impl Fn(usize) -> usize,
    riders: Vec<Fragment>,
) -> Vec<Vec<Fragment>> {
    let mut pieces: Vec<Vec<Fragment>> = solid.iter().map(|_| Vec::new()).collect();
    solid.into_iter().enumerate().for_each(|(index, fragment)| pieces[piece_of(index)].push(fragment));
    pieces.retain(|piece| !piece.is_empty());
    pieces.sort_by(|a, b| weigh(b).mass.total_cmp(&weigh(a).mass));
    for rider in riders {
        let nearest = nearest(&pieces, rider.geometry.aabb(rider.offset).center());
        if let Some(piece) = pieces.get_mut(nearest) {
            piece.push(rider);
        }
    }
    pieces
}

/// Each two fragments that come within a tolerance of each other, with a point at which they do.
pub(super) fn touches(fragments: &[Fragment], tolerance: Real) -> Result<Vec<([usize; 2], Vector)>> {
    let bounds: Vec<_> =
        fragments.iter().map(|fragment| fragment.geometry.aabb(fragment.offset).padded(tolerance)).collect();
    let mut touches = Vec::new();
    for (a, b) in
        (0..fragments.len()).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|&(a, b)| bounds[a].overlaps(&bounds[b]))
    {
        let patches = fragments[a].geometry.contacts(
            fragments[a].offset,
            &fragments[b].geometry,
            fragments[b].offset,
            tolerance,
        )?;
        let points = patches.iter().flat_map(|patch| patch.points()).filter(|point| point.gap <= tolerance);
        touches.extend(points.map(|point| ([a, b], point.position)));
    }
    Ok(touches)
}
