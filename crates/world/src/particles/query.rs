//! Questions about where points and links are.

use jostle2d_base::{ParticlesId, Result, finite_vector, non_negative, require, setters};
use jostle2d_collision::Filter;
use jostle2d_collision::internal::{ANYWHERE, box_probe, check_probe};
use jostle2d_geometry::internal::{Course, Piece, pieces};
use jostle2d_geometry::{Geometry, Ray, Spot};
use jostle2d_math::{Aabb, Pose, Real, Vector, max, min};
use jostle2d_particles::internal::{presence, search_along, search_around};
use jostle2d_particles::{Part, Particles};

use crate::World;

/// What a [`ParticleQuery`] finds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleHit {
    /// The system.
    pub system: ParticlesId,
    /// Its point or link.
    pub part: Part,
    /// On that one's outline, in the world.
    pub point: Vector,
    /// The unit vector that points out of it there.
    pub normal: Vector,
    /// For a cast, how far it went. Otherwise the gap, which is negative for an overlap.
    pub distance: Real,
}

/// As a [`Query`](jostle2d_collision::Query), for the points and links that collide. Lists come nearest first.
///
/// The first question after a system has changed sorts its parts into a tree, which serves until it changes again.
///
/// ```
/// # use jostle2d::prelude::*;
/// use jostle2d::particles::{Part, Rope};
///
/// let mut world = jostle2d::world().build()?;
/// let mut rope = Particles::default();
/// rope.add_rope(Rope::new([2.0, 1.0], [2.0, -2.0], 2))?;
/// world.add_particles(rope);
/// let hit = world.query_particles().cast_ray(Ray::new([0.0, 0.0], [1.0, 0.0]))?.unwrap();
/// assert!(matches!(hit.part, Part::Link(_)) && hit.distance == 2.0);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct ParticleQuery<'w> {
    world: &'w World,
    mask: Option<u32>,
    filter: Option<Filter>,
    accepts: Option<&'w dyn Fn(ParticlesId, Part) -> bool>,
}

/// Takes a hit, and answers how far the search should still look.
type Found<'a> = &'a mut dyn FnMut(ParticleHit) -> Real;

impl World {
    /// Starts on a ray cast, a shape cast or another question about where the points and links of particles are.
    pub fn query_particles(&self) -> ParticleQuery<'_> {
        ParticleQuery { world: self, mask: None, filter: None, accepts: None }
    }
}

impl std::fmt::Debug for ParticleQuery<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ParticleQuery").field(&self.mask).field(&self.filter).finish()
    }
}

impl<'w> ParticleQuery<'w> {
    setters! {
        /// Looks only at systems that are in one of these groups.
        fn mask(mask: u32) => mask = Some(mask);
        /// Looks only at systems that a shape with this filter would collide with.
        fn filter(filter: Filter) => filter = Some(filter);
    }

    /// Looks only at the parts that `accepts` passes, in place of any closure given before.
    pub fn only(self, accepts: &'w dyn Fn(ParticlesId, Part) -> bool) -> Self {
        Self { accepts: Some(accepts), ..self }
    }

    /// The first hit of a ray.
    ///
    /// # Errors
    ///
    /// If a number of the ray is not finite, or it has no direction or a negative length.
    pub fn cast_ray(&self, ray: Ray) -> Result<Option<ParticleHit>> {
        Course::of(ray).map(|ray| first(|found| self.along_ray(&ray, found)))
    }

    /// The first hit of every part on a ray.
    ///
    /// # Errors
    ///
    /// As [`ParticleQuery::cast_ray`].
    pub fn cast_ray_all(&self, ray: Ray) -> Result<Vec<ParticleHit>> {
        Course::of(ray).map(|ray| all(|found| self.along_ray(&ray, found)))
    }

    /// The first part that `geometry` touches as it moves from `pose` by `translation`, without turning. One that it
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
    ) -> Result<Option<ParticleHit>> {
        let way = way_of(geometry, pose, translation.into())?;
        Ok(first(|found| pieces(geometry, Pose::IDENTITY, |moving| self.along_way(&moving, &pose, &way, found))))
    }

    /// As [`ParticleQuery::cast_shape`], with the first hit of every part on the way.
    ///
    /// # Errors
    ///
    /// As [`ParticleQuery::cast_shape`].
    pub fn cast_shape_all(
        &self,
        geometry: &Geometry,
        pose: Pose,
        translation: impl Into<Vector>,
    ) -> Result<Vec<ParticleHit>> {
        let way = way_of(geometry, pose, translation.into())?;
        Ok(all(|found| pieces(geometry, Pose::IDENTITY, |moving| self.along_way(&moving, &pose, &way, found))))
    }

    /// The nearest place on any part within `max_distance` of a point, which may be infinite.
    ///
    /// # Errors
    ///
    /// If the point is not finite, or the distance is negative.
    pub fn nearest(&self, point: impl Into<Vector>, max_distance: Real) -> Result<Option<ParticleHit>> {
        require(max_distance >= 0.0, "max distance", "must not be negative")?;
        let pose = Pose { position: finite_vector("point", point)?, ..Pose::IDENTITY };
        Ok(first(|found| self.near(&Piece::disc(Vector::zeros(), 0.0), &pose, min(max_distance, ANYWHERE), found)))
    }

    /// The parts that hold a point, or come within `tolerance` of it.
    ///
    /// # Errors
    ///
    /// If the tolerance is negative, or a number is not finite.
    pub fn at_point(&self, point: impl Into<Vector>, tolerance: Real) -> Result<Vec<ParticleHit>> {
        let pose = Pose { position: finite_vector("point", point)?, ..Pose::IDENTITY };
        self.overlapping(&Geometry::particle(), pose, non_negative("tolerance", tolerance)?)
    }

    /// The parts that `geometry` overlaps at `pose`, or comes within `margin` of.
    ///
    /// # Errors
    ///
    /// If the pose is not finite, the margin is negative, or the geometry is terrain.
    pub fn overlapping(&self, geometry: &Geometry, pose: Pose, margin: Real) -> Result<Vec<ParticleHit>> {
        check_probe(geometry, pose).and(non_negative("margin", margin))?;
        Ok(all(|found| pieces(geometry, Pose::IDENTITY, |probe| self.near(&probe, &pose, margin, found))))
    }

    /// The parts that overlap a box.
    ///
    /// # Errors
    ///
    /// If the box is not finite, or has its corners the wrong way round.
    pub fn overlapping_box(&self, aabb: Aabb) -> Result<Vec<ParticleHit>> {
        box_probe(aabb).map(|(probe, pose)| all(|found| self.near(&probe, &pose, 0.0, found)))
    }

    /// Those that may have a part in this box.
    fn systems(&self, bounds: Aabb) -> impl Iterator<Item = (ParticlesId, &'w Particles)> {
        self.world.particle_systems().filter(move |(_, system)| {
            let own = system.settings().filter;
            presence(system).bounds.overlaps(&bounds)
                && self.mask.is_none_or(|mask| own.group() & mask != 0)
                && self.filter.is_none_or(|filter| filter.collides_with(own))
        })
    }

    /// Hands on a spot if its part is looked at, and returns how far to go on looking.
    fn offer(&self, (system, part): (ParticlesId, Part), spot: Spot, limit: Real, found: Found<'_>) -> Real {
        let Spot { point, normal, distance, .. } = spot;
        let is_wanted = distance <= limit && self.accepts.is_none_or(|accepts| accepts(system, part));
        if is_wanted { min(found(ParticleHit { system, part, point, normal, distance }), limit) } else { limit }
    }

    fn along_ray(&self, ray: &Course, found: Found<'_>) {
        let mut limit = ray.length;
        for (id, system) in self.systems(Aabb::new(ray.origin, ray.origin + ray.direction * ray.length)) {
            search_along(system, ray, Vector::zeros(), &mut |finding| {
                finding
                    .piece()
                    .cross(ray, &|_, _| false, |spot| limit = self.offer((id, finding.part), spot, limit, found));
                limit
            });
        }
    }

    fn along_way(&self, moving: &Piece, pose: &Pose, way: &Course, found: Found<'_>) {
        let (bounds, mut limit) = (moving.aabb(pose), way.length);
        for (id, system) in self.systems(bounds.swept(way.direction * way.length)) {
            search_along(system, &Course { origin: bounds.center(), ..*way }, bounds.size() * 0.5, &mut |finding| {
                if let Some(spot) = finding.piece().catch(moving, pose, way, &|_, _| false) {
                    limit = self.offer((id, finding.part), spot, limit, found);
                }
                limit
            });
        }
    }

    fn near(&self, probe: &Piece, pose: &Pose, reach: Real, found: Found<'_>) {
        let (bounds, mut limit) = (probe.aabb(pose), reach);
        for (id, system) in self.systems(bounds.padded(reach)) {
            search_around(system, &bounds, reach, &mut |finding| {
                limit = self.offer((id, finding.part), finding.piece().separation(probe, pose), limit, found);
                // Boxes say nothing of how deep an overlap is.
                max(limit, 0.0)
            });
        }
    }
}

fn way_of(geometry: &Geometry, pose: Pose, translation: Vector) -> Result<Course> {
    check_probe(geometry, pose)?;
    Course::of(Ray::between(Vector::zeros(), finite_vector("translation", translation)?))
}

/// Nearest first. Ties go by the parts, so that the order in which they are found has no say.
fn order(a: &ParticleHit, b: &ParticleHit) -> std::cmp::Ordering {
    (a.distance + 0.0).total_cmp(&(b.distance + 0.0)).then((a.system, a.part).cmp(&(b.system, b.part)))
}

fn first(search: impl FnOnce(Found<'_>)) -> Option<ParticleHit> {
    let mut first: Option<ParticleHit> = None;
    search(&mut |hit| first.insert(first.filter(|first| order(first, &hit).is_le()).unwrap_or(hit)).distance);
    first
}

/// Of the hits on one part, only the nearest is kept.
fn all(search: impl FnOnce(Found<'_>)) -> Vec<ParticleHit> {
    let mut all = Vec::new();
    search(&mut |hit| {
        all.push(hit);
        ANYWHERE
    });
    all.sort_by(|a, b| (a.system, a.part).cmp(&(b.system, b.part)).then(order(a, b)));
    all.dedup_by_key(|hit| (hit.system, hit.part));
    all.sort_unstable_by(order);
    all
}
