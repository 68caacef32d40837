use jostle2d_base::{AreaId, PointId, Result, positive, require, setters};
use jostle2d_geometry::Geometry;
use jostle2d_math::{Real, Rotation, Vector, length};

use super::check_count;
use crate::parts::{Link, Point, signed_area};
use crate::system::Particles;

/// A closed skin of points that keeps its area.
#[derive(Clone, Debug)]
#[must_use]
pub struct SoftBody {
    outline: Result<Vec<Vector>>,
    spacing: Option<Real>,
    pressure: Real,
    point: Point,
    link: Link,
    bend: Option<Link>,
}

impl SoftBody {
    /// A skin of rigid links with a point at each vertex. The outline may run either way, and must not cross itself.
    pub fn new(outline: impl IntoIterator<Item = impl Into<Vector>>) -> Self {
        Self::of(Ok(outline.into_iter().map(Into::into).collect()))
    }

    /// A round skin of this many points.
    pub fn ball(center: impl Into<Vector>, radius: Real, points: usize) -> Self {
        let (center, turn) = (center.into(), std::f32::consts::TAU / points as Real);
        let vertex = |index: usize| center + Rotation::new(turn * index as Real) * Vector::new(radius, 0.0);
        Self::of(positive("radius", radius).and(check_count(points)).map(|()| (0..points).map(vertex).collect()))
    }

    fn of(outline: Result<Vec<Vector>>) -> Self {
        Self { outline, spacing: None, pressure: 1.0, point: Point::default(), link: Link::rigid(), bend: None }
    }

    setters! {
        /// Adds points along the edges, so that none are farther apart than this.
        fn spacing(spacing: Real) => spacing = Some(spacing);
        /// The area to keep, as a multiple of the outline's. The default is 1. More pulls a skin of springs taut and
        /// round.
        fn pressure(pressure: Real) => pressure = pressure;
        /// What each point is like, but for its position.
        fn point(point: Point) => point = point;
        /// What the links of the skin are like. A full, round skin can be squeezed only if they are springs.
        fn link(link: Link) => link = link;
        /// Adds links to the next point but one, which make the skin remember its shape. They do not collide.
        fn bend(link: Link) => bend = Some(link.collides(false));
    }
}

impl Particles {
    /// Adds a soft body, and returns its points in the order of the outline, and its area.
    ///
    /// # Errors
    ///
    /// If the outline is no polygon, has too many points, or a number is out of range.
    pub fn add_soft_body(&mut self, body: SoftBody) -> Result<(Vec<PointId>, AreaId)> {
        let outline = body.outline?;
        Geometry::polygon(outline.iter().copied(), &[] as &[Vec<Vector>])?;
        body.link.check().and(body.bend.unwrap_or_default().check())?;
        let area = positive("area", signed_area(outline.iter().copied()).abs() * positive("pressure", body.pressure)?)?;
        let spacing = body.spacing.map_or(Ok(Real::MAX), |spacing| positive("spacing", spacing))?;
        let edges = outline.iter().zip(outline.iter().cycle().skip(1)).filter(|(from, to)| from != to);
        let edges = edges.map(|(from, to)| (from, to, ((length(to - from) / spacing).ceil() as usize).max(1)));
        let count = edges.clone().fold(0, |count: usize, (.., parts)| count.saturating_add(parts));
        check_count(count).and(require(count >= 3, "an outline", "must have at least three vertices"))?;
        let places =
            edges.flat_map(|(from, to, parts)| (0..parts).map(move |i| from.lerp(to, i as Real / parts as Real)));
        let points = self.add_points(places, body.point)?;
        for (index, &point) in points.iter().enumerate() {
            self.add_link(point, points[(index + 1) % count], body.link)?;
            // With three points the next but one is a neighbour, and with four each diagonal comes up twice.
            if let Some(bend) = body.bend.filter(|_| count > 4 || (count == 4 && index < 2)) {
                self.add_link(point, points[(index + 2) % count], bend)?;
            }
        }
        self.add_area(&points, area).map(|area| (points, area))
    }
}
