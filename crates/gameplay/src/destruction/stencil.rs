use jostle2d_base::{BodyId, Result, ShapeId, require, setters};
use jostle2d_geometry::{Form, Geometry, TileGrid};
use jostle2d_math::{Aabb, Pose, Real, max};
use jostle2d_world::{BodyRef, Shape, ShapeRef, World};

use super::chunks::chunks;
use super::flood::{Lump, center_of, solid_neighbors};
use super::fragment::{girth, has_area, matter_of, simplest};
use super::loose::loosen;
use crate::support::{find_body, is_character, is_dynamic, limit};

/// As a share of the stencil's size: twice what the edges of a curve stray by. Anything thinner is a crumb, and goes.
const CRUMB: Real = 1e-3;

/// An outline at a place, to carve out of bodies or to add to them: a crater, a tunnel, a heap of earth.
///
/// It works on whatever has an area, and on grids, where a cell goes by its centre. A shape that it cuts is replaced by
/// polygons with its settings, and a large one by many, so that from then on a crater costs what it touches.
///
/// ```
/// # use jostle2d_gameplay::Stencil;
/// # use jostle2d_geometry::{Geometry, Ray};
/// # use jostle2d_math::Pose;
/// # use jostle2d_world::{Body, Shape, World};
/// # let mut world = World::builder(jostle2d_solver_soft::Soft::default()).build()?;
/// let ground = world.add_body(Body::fixed().position([0.0, -5.0]).shape(Shape::rectangle(100.0, 10.0)))?;
/// Stencil::new(Geometry::circle(2.0)?, Pose::IDENTITY).carve(&mut world, ground)?;
/// let floor = world.query().cast_ray(Ray::new([0.0, 0.0], [0.0, -1.0]))?.unwrap();
/// assert!((floor.distance - 2.0).abs() < 0.01);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Stencil {
    geometry: Geometry,
    pose: Pose,
    mask: u32,
    largest_loose: Real,
}

/// What is to become of one shape.
enum Edit {
    Cells(Vec<[u32; 2]>),
    Replace(Vec<Shape>),
}

impl Stencil {
    /// A geometry at a pose in the world.
    pub fn new(geometry: Geometry, pose: Pose) -> Self {
        Self { geometry, pose, mask: u32::MAX, largest_loose: 0.0 }
    }

    setters! {
        /// Works only on shapes that are in one of these groups.
        fn mask(mask: u32) => mask = mask;
        /// Has the parts of a static or kinematic body that come loose fall as dynamic bodies, up to this area, which may
        /// be infinite. A part that touches other ground is not loose. By default all stay where they are.
        fn loosen_up_to(area: Real) => largest_loose = area;
    }

    /// Takes the outline out of a body, and lists the new bodies that have come loose. They have its frame.
    ///
    /// A dynamic body loses the mass that is carved out, falls into as many bodies as it has parts, and is removed if
    /// nothing is left. Each point of it keeps its velocity, and each constraint goes to the part that has its anchor.
    ///
    /// # Errors
    ///
    /// If the body is gone, the stencil has no area or is not finite, or all that it touches of the body is planes,
    /// chains, heightfields or lines, which cannot be carved.
    pub fn carve(&self, world: &mut World, body: BodyId) -> Result<Vec<BodyId>> {
        let touched = self.touched(world, &|shape| shape.body().id() == body)?;
        let can_be = touched.is_empty() || touched.iter().any(|&shape| is_carvable(shape));
        require(can_be, "a shape to carve", "must have an area or be a grid, and not be a character's")?;
        let edits =
            touched.into_iter().filter(|&shape| is_carvable(shape)).map(|shape| Ok((shape.id(), self.cut(shape)?)));
        let edits = edits.collect::<Result<Vec<_>>>()?;

        let whole = find_body(world, body)?;
        let is_all_gone = |shape: ShapeRef<'_>| {
            !has_area(shape.geometry())
                || shape.is_sensor()
                || edits
                    .iter()
                    .any(|(id, edit)| *id == shape.id() && matches!(edit, Edit::Replace(parts) if parts.is_empty()))
        };
        if is_dynamic(whole) && !edits.is_empty() && whole.shapes().all(is_all_gone) {
            world.remove_body(body);
            return Ok(Vec::new());
        }
        let largest = if is_dynamic(whole) { Real::INFINITY } else { self.largest_loose };
        // Far out, it is rounding that parts the chunks of one polygon.
        let reach = max(self.pose.position.amax(), whole.to_local(self.pose.position).amax());
        let tolerance = max(self.crumb(), 8.0 * Real::EPSILON * reach);
        let seeds = keeping_density(world, body, |world| self.carry_out(world, body, edits))?;
        if largest == 0.0 { Ok(Vec::new()) } else { loosen(world, body, &seeds, tolerance, largest) }
    }

    /// Carves every body in the way that can be carved, and lists the new bodies that have come loose.
    ///
    /// # Errors
    ///
    /// If the stencil has no area, or is not finite.
    pub fn carve_all(&self, world: &mut World) -> Result<Vec<BodyId>> {
        let mut bodies: Vec<_> = self.touched(world, &is_carvable)?.iter().map(|shape| shape.body().id()).collect();
        bodies.sort_unstable();
        bodies.dedup();
        Ok(bodies.into_iter().map(|body| self.carve(world, body)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Adds the outline to a body where it has nothing yet, of the stuff of its nearest shape. If that is a grid, it
    /// fills its cells.
    ///
    /// # Errors
    ///
    /// If the body is gone, the stencil has no area or is not finite, or the body would be too heavy.
    pub fn fill(&self, world: &mut World, body: BodyId) -> Result<()> {
        let (whole, is_own) = (find_body(world, body)?, |shape: ShapeRef<'_>| shape.body().id() == body);
        let touched = self.touched(world, &is_own)?;
        let nearest = world.query().mask(self.mask).only(is_own).nearest(self.pose.position, Real::INFINITY)?;
        let model =
            nearest.and_then(|hit| world.shape(hit.shape)).or_else(|| whole.shapes().find(|shape| !shape.is_sensor()));
        if let Some(shape) = model
            && let Form::Grid(grid) = shape.geometry().form()
        {
            let (id, cells) = (shape.id(), self.cells(shape, grid));
            return cells.into_iter().try_for_each(|[column, row]| world.shape_mut(id)?.set_cell(column, row, true));
        }
        let offset = model.map_or(Pose::IDENTITY, ShapeRef::offset);
        let mut parts = Geometry::union([(&self.geometry, self.pose_in(whole, offset))])?;
        for shape in touched.into_iter().filter(|shape| has_area(shape.geometry())) {
            let rest = parts.iter().map(|part| part.difference(shape.geometry(), offset.inverse() * shape.offset()));
            parts = rest.collect::<Result<Vec<_>>>()?.concat();
        }
        let model = model.map_or_else(Shape::particle, ShapeRef::to_shape);
        let mut shapes = parts
            .into_iter()
            .filter(|part| girth(part) > self.crumb())
            .map(|part| model.clone().geometry(simplest(part)));
        keeping_density(world, body, |world| {
            shapes.try_for_each(|shape| world.body_mut(body)?.add_shape(shape).map(drop))
        })
    }

    fn touched<'w>(&self, world: &'w World, is_wanted: &dyn Fn(ShapeRef<'_>) -> bool) -> Result<Vec<ShapeRef<'w>>> {
        require(has_area(&self.geometry), "a stencil", "must have an area")
            .and(limit("loose area", self.largest_loose))?;
        let hits =
            world.query().mask(self.mask).only(is_wanted).overlapping(&self.geometry, self.pose, self.crumb())?;
        Ok(hits.iter().filter_map(|hit| world.shape(hit.shape)).collect())
    }

    fn crumb(&self) -> Real {
        CRUMB * self.geometry.aabb(Pose::IDENTITY).size().min()
    }

    /// Its pose in a frame that is at `offset` on a body.
    fn pose_in(&self, body: BodyRef<'_>, offset: Pose) -> Pose {
        offset.inverse()
            * Pose {
                position: body.to_local(self.pose.position),
                rotation: body.pose().rotation.inverse() * self.pose.rotation,
            }
    }

    /// Those whose centres it holds.
    fn cells(&self, shape: ShapeRef<'_>, grid: &TileGrid) -> Vec<[u32; 2]> {
        let pose = self.pose_in(shape.body(), shape.offset());
        let Aabb { min, max } = self.geometry.aabb(pose);
        let span = |axis: usize, count: u32| {
            (min[axis] / grid.cell_size()[axis]) as u32..((max[axis] / grid.cell_size()[axis] + 1.0) as u32).min(count)
        };
        let cells = span(1, grid.rows()).flat_map(|row| span(0, grid.columns()).map(move |column| [column, row]));
        cells.filter(|&cell| self.geometry.contains(pose.to_local(center_of(grid, cell)))).collect()
    }

    fn cut(&self, shape: ShapeRef<'_>) -> Result<Edit> {
        if let Form::Grid(grid) = shape.geometry().form() {
            return Ok(Edit::Cells(
                self.cells(shape, grid).into_iter().filter(|&[column, row]| grid.is_solid(column, row)).collect(),
            ));
        }
        let mut parts = shape.geometry().difference(&self.geometry, self.pose_in(shape.body(), shape.offset()))?;
        // Of a shape that is far smaller than the stencil, a crumb may be all there is.
        let crumb = self.crumb().clamp(0.0, CRUMB * shape.geometry().aabb(Pose::IDENTITY).size().min());
        parts.retain(|part| girth(part) > crumb);
        if !is_dynamic(shape.body()) {
            parts = parts.into_iter().map(chunks).collect::<Result<Vec<_>>>()?.concat();
        }
        Ok(Edit::Replace(parts.into_iter().map(|part| shape.to_shape().geometry(simplest(part))).collect()))
    }

    /// Returns what borders on the hole.
    fn carry_out(&self, world: &mut World, body: BodyId, edits: Vec<(ShapeId, Edit)>) -> Result<Vec<Lump>> {
        let mut seeds = Vec::new();
        for (shape, edit) in edits {
            match edit {
                Edit::Cells(cells) => {
                    cells.iter().try_for_each(|&[column, row]| world.shape_mut(shape)?.set_cell(column, row, false))?;
                    if let Some(Form::Grid(grid)) = world.shape(shape).map(|shape| shape.geometry().form()) {
                        seeds.extend(cells.into_iter().flat_map(|cell| solid_neighbors(shape, grid, cell)));
                    }
                }
                Edit::Replace(parts) => {
                    parts.into_iter().try_for_each(|part| world.body_mut(body)?.add_shape(part).map(drop))?;
                    world.remove_shape(shape);
                }
            }
        }
        let bordering = self.touched(world, &|shape| shape.body().id() == body && has_area(shape.geometry()))?;
        seeds.extend(bordering.iter().map(|shape| Lump { shape: shape.id(), cell: None }));
        Ok(seeds)
    }
}

fn is_carvable(shape: ShapeRef<'_>) -> bool {
    (has_area(shape.geometry()) || matches!(shape.geometry().form(), Form::Grid(_))) && !is_character(shape.body())
}

/// Runs an edit of a body's shapes, after which a mass that was given follows their matter.
fn keeping_density<T>(world: &mut World, id: BodyId, edit: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
    let body = find_body(world, id)?;
    let Some(mass) = body.stated_mass().filter(|_| is_dynamic(body)) else { return edit(world) };
    let (before, result) = (matter_of(body)?.mass, edit(world)?);
    let share = matter_of(find_body(world, id)?)?.mass / before;
    world.body_mut(id)?.set_mass(if share.is_normal() { mass * share } else { mass }).map(|()| result)
}
