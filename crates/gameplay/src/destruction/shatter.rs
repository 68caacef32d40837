use jostle2d_base::{BodyId, Result, finite_vector, require, setters};
use jostle2d_dynamics::{BodyType, Islands};
use jostle2d_geometry::Geometry;
use jostle2d_math::{Pose, Real, Vector, max};
use jostle2d_world::{BodyRef, World};

use super::fragment::{Fragment, area, densities, girth, has_area, simplest, sort_into_pieces, touches};
use super::split::split;
use super::voronoi;
use crate::support::{find_body, is_character};

/// Each is cut against every other.
const MOST_PIECES: usize = 256;

/// A piece whose girth is less than this share of the median is a sliver.
const SLIVER: Real = 0.35;

/// As a share of a body's reach from its origin: fragments that are this near touch, whatever rounding has done.
const ROUNDING: Real = 1e-5;

/// Breaks a body into pieces that are smallest round a point. Mass, momentum and angular momentum stay the same in all.
///
/// The heaviest piece stays the body that it was. The others are new bodies with its settings and its frame, so a
/// texture stays where it was drawn. All are dynamic, and none has a [break impulse](jostle2d_world::Shape::break_impulse).
///
/// ```
/// # use jostle2d_gameplay::Shatter;
/// # use jostle2d_world::{Body, Shape, World};
/// # let mut world = World::builder(jostle2d_solver_soft::Soft::default()).build()?;
/// let pane = world.add_body(Body::dynamic().shape(Shape::rectangle(2.0, 3.0)))?;
/// let shards = Shatter::new([0.5, 1.0], 12).apply(&mut world, pane)?;
/// let mass: f32 = shards.iter().map(|&shard| world.body(shard).unwrap().mass()).sum();
/// assert!(shards.len() == 12 && (mass - 6.0).abs() < 1e-4);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Shatter {
    point: Vector,
    count: usize,
    seed: u64,
}

impl Shatter {
    /// Into about `count` pieces. A sliver stays on its neighbour, and a concave body may fall into more.
    pub fn new(point: impl Into<Vector>, count: usize) -> Self {
        Self { point: point.into(), count, seed: 0 }
    }

    setters! {
        /// Picks another pattern of cracks. The same seed gives the same on every platform.
        fn seed(seed: u64) => seed = seed;
    }

    /// Shatters a body of any type, and lists its pieces, the body itself first.
    ///
    /// Each constraint goes to the piece that has its anchor. If that is a new body, the constraint gets a new id.
    ///
    /// # Errors
    ///
    /// If the body is gone, is a character, has terrain or no area, or would have pieces too light for the world; or if
    /// the point is not finite, or the count is not from 1 to 256.
    pub fn apply(&self, world: &mut World, body: BodyId) -> Result<Vec<BodyId>> {
        require((1..=MOST_PIECES).contains(&self.count), "the number of pieces", "must be from 1 to 256")?;
        let whole = find_body(world, body)?;
        require(!is_character(whole), "a body to shatter", "must not be a character")?;
        let (pieces, body_type) = (self.pieces(whole)?, whole.body_type());
        world.body_mut(body)?.set_body_type(BodyType::Dynamic)?;
        split(world, body, &pieces).or_else(|error| world.body_mut(body)?.set_body_type(body_type).and(Err(error)))
    }

    fn pieces(&self, body: BodyRef<'_>) -> Result<Vec<Vec<Fragment>>> {
        let (focus, density) = (body.to_local(finite_vector("point", self.point)?), densities(body));
        let (solid, riders): (Vec<_>, Vec<_>) =
            body.shapes().partition(|&shape| has_area(shape.geometry()) && density(shape) > 0.0);
        let parts: Vec<_> = solid.iter().flat_map(|shape| shape.geometry().convex_parts(shape.offset())).collect();
        require(!parts.is_empty(), "a body to shatter", "must have a shape with an area")?;

        let (mut fragments, mut cells) = (Vec::new(), Vec::new());
        let all_cells = voronoi::cells(&parts, focus, self.count, self.seed)
            .into_iter()
            .filter_map(|cell| Geometry::convex(cell).ok());
        for (index, cell) in all_cells.enumerate() {
            for &shape in &solid {
                for part in shape.geometry().intersection(&cell, shape.offset().inverse())? {
                    fragments.push(Fragment::of(shape, Some(part), density(shape))?);
                    cells.push(index);
                }
            }
        }
        require(!fragments.is_empty(), "a body to shatter", "must be thicker than rounding")?;
        let tolerance = ROUNDING * parts.iter().flatten().map(|corner| corner.amax()).fold(0.0, max);
        let islands = join(&fragments, &cells, tolerance)?;
        let riders = riders.into_iter().map(|shape| Fragment::of(shape, None, 0.0)).collect::<Result<_>>()?;
        let pieces = sort_into_pieces(fragments, |index| islands.of(index as u32) as usize, riders);

        // A sliver becomes one polygon with what it stays on, and so has no thin shape of its own.
        let fused = |mut piece: Vec<Fragment>| {
            let mut fused: Vec<Fragment> = piece.extract_if(.., |fragment| fragment.is_whole).collect();
            for &shape in &solid {
                let own = piece.iter().filter(|fragment| fragment.source == shape.id());
                for part in Geometry::union(own.map(|fragment| (&fragment.geometry, Pose::IDENTITY)))? {
                    let fragment = Fragment::of(shape, Some(simplest(part)), density(shape))?;
                    fused.push(Fragment { shape: fragment.shape.clone().break_impulse(Real::INFINITY), ..fragment });
                }
            }
            Ok(fused)
        };
        pieces.into_iter().map(fused).collect()
    }
}

/// Joins the fragments of a cell that touch, and each sliver to the neighbour that it lies along most.
fn join(fragments: &[Fragment], cells: &[usize], tolerance: Real) -> Result<Islands> {
    let (touches, mut islands) = (touches(fragments, tolerance)?, Islands::default());
    islands.reset(fragments.len());
    let same_cell = touches.iter().filter(|([a, b], _)| cells[*a] == cells[*b]);
    same_cell.for_each(|(pair, _)| islands.join(pair.map(|index| index as u32)));

    // The median goes by area, so that many crumbs do not make themselves the rule.
    let mut sizes: Vec<_> =
        fragments.iter().map(|fragment| (girth(&fragment.geometry), area(&fragment.geometry))).collect();
    let girths: Vec<Real> = sizes.iter().map(|size| size.0).collect();
    sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = 0.5 * sizes.iter().map(|size| size.1).sum::<Real>();
    let median = sizes
        .iter()
        .find(|size| {
            left -= size.1;
            left <= 0.0
        })
        .map_or(0.0, |size| size.0);

    for sliver in (0..fragments.len()).filter(|&index| girths[index] < SLIVER * median) {
        let own = touches.chunk_by(|a, b| a.0 == b.0).filter(|points| points[0].0.contains(&sliver));
        let border =
            |points: &&[([usize; 2], Vector)]| points.iter().map(|point| (point.1 - points[0].1).norm()).fold(0.0, max);
        let other = |points: &&[([usize; 2], Vector)]| points[0].0[0] + points[0].0[1] - sliver;
        // Two slivers side by side may still be one.
        let rank = |points: &&[([usize; 2], Vector)]| border(points) * girths[other(points)];
        if let Some(points) = own.max_by(|a, b| rank(a).total_cmp(&rank(b))) {
            islands.join([sliver as u32, other(&points) as u32]);
        }
    }
    Ok(islands)
}
