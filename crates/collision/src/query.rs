use jostle2d_base::{BodyId, Error, NONE, Result, ShapeId, finite_vector, non_negative, require, setters};
use jostle2d_geometry::internal::{Course, Piece, pieces};
use jostle2d_geometry::{Geometry, Ray, Spot};
use jostle2d_math::{Aabb, Pose, Real, Vector, min};

use crate::Filter;
use crate::space::{Found, Sieve, Space};

/// As far as any two accepted positions are apart, with a square that is still finite.
pub const ANYWHERE: Real = 4e18;

/// Some twenty microseconds of work.
const RAYS_PER_TASK: usize = 64;

/// Three ragdolls. A list with no limit would keep a query from being `Copy`.
const MOST_EXCLUDED: usize = 36;

/// A world that can be queried. Only the engine's own are.
pub trait Queried {
    /// What names the owner of a shape.
    type Body: Copy;
    /// What a query's closure is shown of a shape.
    type Shape<'w>
    where
        Self: 'w;

    /// The pieces and their trees.
    fn space(&self) -> &Space;
    /// The ids for the slots of a shape and its owner.
    fn ids(&self, slots: [u32; 2]) -> (ShapeId, Self::Body);
    /// The view of a shape's slot.
    fn view(&self, shape: u32) -> Self::Shape<'_>;
    /// The slot of an owner, unless the id is stale.
    fn owner(&self, body: Self::Body) -> Option<u32>;
    /// Whether the shape is a grid with a solid cell at this point of its owner's frame.
    fn has_cell_at(&self, shape: u32, point: Vector) -> bool;
}

/// What a [`Query`] finds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hit<B = BodyId> {
    /// The shape.
    pub shape: ShapeId,
    /// Its body. In a [`CollisionWorld`](crate::CollisionWorld) that is the shape itself.
    pub body: B,
    /// On the shape's outline, in the world.
    pub point: Vector,
    /// The unit vector that points out of the shape there.
    pub normal: Vector,
    /// For a cast, how far it went. Otherwise the gap, which is negative for an overlap. A concave polygon or a grid
    /// gives the depth in one of its convex parts.
    pub distance: Real,
}

/// Questions about where a world's shapes are. It starts from the world's `query()`, and can be asked many times.
///
/// The answers are right straight after any edit, and any number of threads may ask at once. Lists come nearest first.
/// One-way shapes count from every side.
///
/// ```
/// use jostle2d_collision::CollisionWorld;
/// use jostle2d_geometry::{Geometry, Ray};
/// use jostle2d_math::Pose;
///
/// let mut world = CollisionWorld::new();
/// let wall = world.add_fixed(&Geometry::rectangle(1.0, 10.0)?, Pose::new([5.0, 0.0], 0.0))?;
/// let hit = world.query().cast_ray(Ray::new([0.0, 0.0], [1.0, 0.0]))?.unwrap();
/// assert!(hit.shape == wall && (hit.distance - 4.5).abs() < 1e-4);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[must_use]
pub struct Query<'w, W: Queried, F = fn(<W as Queried>::Shape<'w>) -> bool> {
    world: &'w W,
    options: Options,
    accepts: Option<F>,
}

#[derive(Clone, Copy, Debug)]
struct Options {
    mask: Option<u32>,
    filter: Option<Filter>,
    has_sensors: bool,
    excluded_owners: [u32; MOST_EXCLUDED],
    /// How many have been asked for.
    excluded_count: usize,
}

impl<W: Queried, F> std::fmt::Debug for Query<'_, W, F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Query").field(&self.options).finish()
    }
}

impl<W: Queried, F: Clone> Clone for Query<'_, W, F> {
    fn clone(&self) -> Self {
        Self { world: self.world, options: self.options, accepts: self.accepts.clone() }
    }
}

impl<W: Queried, F: Copy> Copy for Query<'_, W, F> {}

/// A query of all of a world's solid shapes.
pub fn query<W: Queried>(world: &W) -> Query<'_, W> {
    let options = Options {
        mask: None,
        filter: None,
        has_sensors: false,
        excluded_owners: [NONE; MOST_EXCLUDED],
        excluded_count: 0,
    };
    Query { world, options, accepts: None }
}

impl<'w, W: Queried, F: Fn(W::Shape<'w>) -> bool> Query<'w, W, F> {
    setters! {
        /// Looks only at shapes that are in one of these groups.
        fn mask(mask: u32) => options.mask = Some(mask);
        /// Looks only at shapes that a shape with this filter would collide with.
        fn filter(filter: Filter) => options.filter = Some(filter);
        /// Whether to look at sensors and at shapes that do not respond. By default they are left out.
        fn sensors(has_sensors: bool) => options.has_sensors = has_sensors;
    }

    /// Leaves out a body, as well as those left out before. Past 36 of them every question is refused: use [`Query::only`].
    pub fn excluding(mut self, body: W::Body) -> Self {
        let Options { excluded_owners, excluded_count, .. } = &mut self.options;
        if let Some(owner) = self.world.owner(body).filter(|owner| !excluded_owners.contains(owner)) {
            excluded_owners[(*excluded_count).min(MOST_EXCLUDED - 1)] = owner;
            *excluded_count += 1;
        }
        self
    }

    /// Looks only at shapes that `accepts` passes, in place of any closure given before.
    pub fn only<G: Fn(W::Shape<'w>) -> bool>(self, accepts: G) -> Query<'w, W, G> {
        Query { world: self.world, options: self.options, accepts: Some(accepts) }
    }

    /// The first hit of a ray.
    ///
    /// # Errors
    ///
    /// If a number of the ray is not finite, or it has no direction or a negative length.
    pub fn cast_ray(&self, ray: Ray) -> Result<Option<Hit<W::Body>>> {
        let ray = Course::of(ray)?;
        self.first(|space, sieve, found| space.cast_ray(&ray, sieve, found))
    }

    /// The first hit of each of many rays, found on all the world's threads. They replace the content of `hits`.
    ///
    /// # Errors
    ///
    /// If [`Query::cast_ray`] would refuse one of the rays. `hits` is then as it was.
    pub fn cast_rays(&self, rays: &[Ray], hits: &mut Vec<Option<Hit<W::Body>>>) -> Result<()>
    where
        Self: Sync,
        W::Body: Send,
    {
        rays.iter().try_for_each(|&ray| Course::of(ray).map(drop)).and(self.excluded_owners())?;
        hits.clear();
        hits.resize(rays.len(), None);
        let tasks = rays.chunks(RAYS_PER_TASK).zip(hits.chunks_mut(RAYS_PER_TASK));
        self.world.space().executor().for_each(tasks, |(rays, hits)| {
            hits.iter_mut().zip(rays).for_each(|(hit, &ray)| *hit = self.cast_ray(ray).ok().flatten());
        });
        Ok(())
    }

    /// Some hit of a ray. That is quicker, and enough for a line of sight.
    ///
    /// # Errors
    ///
    /// If a number of the ray is not finite, or it has no direction or a negative length.
    pub fn cast_ray_any(&self, ray: Ray) -> Result<Option<Hit<W::Body>>> {
        let (ray, mut any) = (Course::of(ray)?, None);
        self.search(|space, sieve, found| space.cast_ray(&ray, sieve, found), &mut |shape, spot| {
            any.get_or_insert((shape, spot));
            -1.0
        })?;
        Ok(any.map(|found| self.hit(found)))
    }

    /// Every hit of a ray. A concave shape may be hit more than once.
    ///
    /// # Errors
    ///
    /// If a number of the ray is not finite, or it has no direction or a negative length.
    pub fn cast_ray_all(&self, ray: Ray) -> Result<Vec<Hit<W::Body>>> {
        let (ray, touch) = (Course::of(ray)?, self.world.space().tolerances().touch);
        // Right through a join, the ray hits the pieces on both sides of it.
        let is_same = |a: &Spot, b: &Spot| {
            (a.distance - b.distance).abs() <= 0.1 * touch
                && (a.normal.dot(&ray.direction) > 0.0) == (b.normal.dot(&ray.direction) > 0.0)
        };
        self.all(|space, sieve, found| space.cast_ray(&ray, sieve, found), is_same)
    }

    /// The first shape that `geometry` touches as it moves from `pose` by `translation`, without turning. One that it
    /// overlaps from the start is hit at distance zero if it moves deeper, and otherwise not at all.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or the geometry is terrain.
    pub fn cast_shape(
        &self,
        geometry: &Geometry,
        pose: Pose,
        translation: impl Into<Vector>,
    ) -> Result<Option<Hit<W::Body>>> {
        self.first(cast(geometry, pose, translation.into())?)
    }

    /// As [`Query::cast_shape`], with the first hit of every shape on the way.
    ///
    /// # Errors
    ///
    /// As [`Query::cast_shape`].
    pub fn cast_shape_all(
        &self,
        geometry: &Geometry,
        pose: Pose,
        translation: impl Into<Vector>,
    ) -> Result<Vec<Hit<W::Body>>> {
        self.all(cast(geometry, pose, translation.into())?, |_, _| true)
    }

    /// The shapes that hold a point, or come within `tolerance` of it.
    ///
    /// # Errors
    ///
    /// If the tolerance is negative, or a number is not finite.
    pub fn at_point(&self, point: impl Into<Vector>, tolerance: Real) -> Result<Vec<Hit<W::Body>>> {
        let pose = Pose { position: finite_vector("point", point)?, ..Pose::IDENTITY };
        self.overlapping(&Geometry::particle(), pose, non_negative("tolerance", tolerance)?)
    }

    /// The nearest place on any shape within `max_distance` of a point, which may be infinite.
    ///
    /// # Errors
    ///
    /// If the point is not finite, or the distance is negative.
    pub fn nearest(&self, point: impl Into<Vector>, max_distance: Real) -> Result<Option<Hit<W::Body>>> {
        require(max_distance >= 0.0, "max distance", "must not be negative")?;
        let pose = Pose { position: finite_vector("point", point)?, ..Pose::IDENTITY };
        let (probe, reach) = (Piece::disc(Vector::zeros(), 0.0), min(max_distance, ANYWHERE));
        self.first(|space, sieve, found| space.near_piece(&probe, &pose, reach, sieve, found))
    }

    /// The shapes that `geometry` overlaps at `pose`, or comes within `margin` of. Moving it by `-distance` along a
    /// hit's normal makes it just touch there.
    ///
    /// # Errors
    ///
    /// If the pose is not finite, the margin is negative, or the geometry is terrain.
    pub fn overlapping(&self, geometry: &Geometry, pose: Pose, margin: Real) -> Result<Vec<Hit<W::Body>>> {
        check_probe(geometry, pose).and(non_negative("margin", margin))?;
        let search = |space: &Space, sieve: &Sieve<'_>, found: Found<'_>| {
            pieces(geometry, Pose::IDENTITY, |probe| space.near_piece(&probe, &pose, margin, sieve, found));
        };
        self.all(search, |_, _| true)
    }

    /// The shapes whose outlines overlap a box.
    ///
    /// # Errors
    ///
    /// If the box is not finite, or has its corners the wrong way round.
    pub fn overlapping_box(&self, aabb: Aabb) -> Result<Vec<Hit<W::Body>>> {
        let (probe, pose) = box_probe(aabb)?;
        self.all(|space, sieve, found| space.near_piece(&probe, &pose, 0.0, sieve, found), |_, _| true)
    }

    fn excluded_owners(&self) -> Result<&[u32]> {
        let too_many =
            Error::invalid("a query", "must exclude at most 36 bodies; for more, give it a closure with `only`");
        self.options.excluded_owners.get(..self.options.excluded_count).ok_or(too_many)
    }

    fn search(&self, search: impl Search, found: Found<'_>) -> Result<()> {
        let (world, Options { mask, filter, has_sensors, .. }) = (self.world, self.options);
        let excluded_owners = self.excluded_owners()?;
        let accepts = self.accepts.as_ref().map(|accepts| move |shape| accepts(world.view(shape)));
        let accepts = accepts.as_ref().map(|accepts| accepts as _);
        let cells = &|shape, point| world.has_cell_at(shape, point);
        search(world.space(), &Sieve { mask, filter, has_sensors, excluded_owners, accepts, cells }, found);
        Ok(())
    }

    fn first(&self, search: impl Search) -> Result<Option<Hit<W::Body>>> {
        let mut first: Option<([u32; 2], Spot)> = None;
        self.search(search, &mut |shape, spot| {
            let nearer = first.filter(|first| order(first, &(shape, spot)).is_le()).unwrap_or((shape, spot));
            first.insert(nearer).1.distance
        })?;
        Ok(first.map(|found| self.hit(found)))
    }

    /// Of the spots on one shape that are the same, only the nearest is kept.
    fn all(&self, search: impl Search, is_same: impl Fn(&Spot, &Spot) -> bool) -> Result<Vec<Hit<W::Body>>> {
        let mut all = Vec::new();
        self.search(search, &mut |shape, spot| {
            all.push((shape, spot));
            ANYWHERE
        })?;
        all.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| order(a, b)));
        all.dedup_by(|later, kept| later.0 == kept.0 && is_same(&later.1, &kept.1));
        all.sort_unstable_by(order);
        Ok(all.into_iter().map(|found| self.hit(found)).collect())
    }

    fn hit(&self, (shape, Spot { point, normal, distance, .. }): ([u32; 2], Spot)) -> Hit<W::Body> {
        let (shape, body) = self.world.ids(shape);
        Hit { shape, body, point, normal, distance }
    }
}

trait Search: FnOnce(&Space, &Sieve<'_>, Found<'_>) {}

impl<T: FnOnce(&Space, &Sieve<'_>, Found<'_>)> Search for T {}

/// Nearest first. Ties are settled by the answers themselves, so that the order in which they are found has no say.
fn order(a: &([u32; 2], Spot), b: &([u32; 2], Spot)) -> std::cmp::Ordering {
    let rest = |&(shape, spot): &([u32; 2], Spot)| {
        (shape, [spot.normal.x, spot.normal.y, spot.point.x, spot.point.y].map(Real::to_bits))
    };
    (a.1.distance + 0.0).total_cmp(&(b.1.distance + 0.0)).then_with(|| rest(a).cmp(&rest(b)))
}

/// Says what is wrong with the shape of a query, if anything.
pub fn check_probe(geometry: &Geometry, pose: Pose) -> Result<()> {
    pose.checked().and(require(!geometry.is_terrain(), "the shape of a query", "must not be terrain"))
}

/// A box as a piece and its pose, or what is wrong with it.
pub fn box_probe(aabb: Aabb) -> Result<(Piece, Pose)> {
    let size = finite_vector("a box", aabb.max)? - finite_vector("a box", aabb.min)?;
    require(size.min() >= 0.0, "a box", "must have its least corner first")?;
    Ok((Piece::rectangle(size), Pose { position: aabb.center(), ..Pose::IDENTITY }))
}

fn cast(geometry: &Geometry, pose: Pose, translation: Vector) -> Result<impl Search> {
    check_probe(geometry, pose)?;
    let way = Course::of(Ray::between(Vector::zeros(), finite_vector("translation", translation)?))?;
    Ok(move |space: &Space, sieve: &Sieve<'_>, found: Found<'_>| {
        pieces(geometry, Pose::IDENTITY, |moving| space.cast_piece(&moving, &pose, &way, sieve, found));
    })
}
