//! Questions about where colliders are.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Rect, Vec2};
use jostle2d::{Aabb, Filter, Geometry, Pose, Ray, Result, ShapeRef};

use crate::sync::ShapeSync;
use crate::{Party, PhysicsWorld};

/// Casts rays and shapes, and finds overlaps. It knows all that earlier systems have spawned, despawned, moved or changed.
///
/// For that it reads `Transform`, `RigidBody`, `Collider` and `Character`. A system that writes one of those puts it in a
/// `ParamSet`, or asks [`PhysicsWorld::search`].
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use jostle2d_bevy::prelude::*;
/// fn shoot(mut spatial: SpatialQuery, mut commands: Commands) -> Result {
///     if let Some(hit) = spatial.search().cast_ray(Ray::new([0.0, 1.0], [1.0, 0.0]))? {
///         commands.entity(hit.body).despawn();
///     }
///     Ok(())
/// }
/// # bevy_app::App::new().add_systems(bevy_app::Update, shoot);
/// ```
#[derive(SystemParam)]
pub struct SpatialQuery<'w, 's>(
    ShapeSync<'w, 's>,
    Local<'s, Option<bevy_ecs::change_detection::Tick>>,
    bevy_ecs::system::SystemChangeTick,
);

impl std::fmt::Debug for SpatialQuery<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("SpatialQuery")
    }
}

impl SpatialQuery<'_, '_> {
    /// Starts on a question.
    pub fn search(&mut self) -> Search<'_> {
        let Self(sync, synced, now) = self;
        if synced.replace(now.this_run()) != Some(now.this_run()) {
            sync.run();
        }
        sync.physics.search()
    }
}

/// Where a question met a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity of the shape; see [`Party`].
    pub collider: Entity,
    /// The entity of its body.
    pub body: Entity,
    /// On its outline.
    pub point: Vec2,
    /// Out of it.
    pub normal: Vec2,
    /// Along a cast, or else the gap, which is negative within.
    pub distance: f32,
}

/// The engine's [`Query`](jostle2d::Query), with entities. Lists come nearest first. A call fails only if it is given a bad value.
#[derive(Clone, Copy)]
#[must_use]
pub struct Search<'a> {
    physics: &'a PhysicsWorld,
    query: jostle2d::Query<'a, jostle2d::World>,
    accepts: Option<&'a dyn Fn(Party) -> bool>,
}

impl std::fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.query.fmt(f)
    }
}

impl<'a> Search<'a> {
    pub(crate) fn new(physics: &'a PhysicsWorld) -> Self {
        Self { physics, query: physics.query(), accepts: None }
    }

    /// Leaves out the body of this entity, or the one that its collider belongs to.
    pub fn excluding(self, entity: Entity) -> Self {
        let owner = self.physics.links.shape(entity).map_or(entity, |link| link.owner);
        Self { query: self.physics.body_of(owner).map_or(self.query, |id| self.query.excluding(id)), ..self }
    }

    /// Looks only at colliders in one of these groups.
    pub fn mask(self, mask: u32) -> Self {
        Self { query: self.query.mask(mask), ..self }
    }

    /// Looks only at what a collider with this filter would collide with.
    pub fn filter(self, filter: Filter) -> Self {
        Self { query: self.query.filter(filter), ..self }
    }

    /// Whether to look at sensors too.
    pub fn sensors(self, has_sensors: bool) -> Self {
        Self { query: self.query.sensors(has_sensors), ..self }
    }

    /// Looks only at colliders that this accepts.
    pub fn only(self, accepts: &'a dyn Fn(Party) -> bool) -> Self {
        Self { accepts: Some(accepts), ..self }
    }

    fn query(self) -> jostle2d::Query<'a, jostle2d::World, impl Fn(ShapeRef<'a>) -> bool> {
        self.query.only(move |shape| self.accepts.is_none_or(|accepts| accepts(Party::of(shape))))
    }

    fn hit(self, hit: jostle2d::Hit) -> Hit {
        let Party { collider, body } = self.physics.shape(hit.shape).map_or(Party::NONE, Party::of);
        Hit { collider, body, point: hit.point.into(), normal: hit.normal.into(), distance: hit.distance }
    }

    fn first(self, hit: Result<Option<jostle2d::Hit>>) -> Result<Option<Hit>> {
        Ok(hit?.map(|hit| self.hit(hit)))
    }

    fn all(self, hits: Result<Vec<jostle2d::Hit>>) -> Result<Vec<Hit>> {
        Ok(hits?.into_iter().map(|hit| self.hit(hit)).collect())
    }

    /// The first collider that a ray enters.
    pub fn cast_ray(self, ray: Ray) -> Result<Option<Hit>> {
        self.first(self.query().cast_ray(ray))
    }

    /// Every collider that a ray enters.
    pub fn cast_ray_all(self, ray: Ray) -> Result<Vec<Hit>> {
        self.all(self.query().cast_ray_all(ray))
    }

    /// The first collider that a geometry meets as it slides.
    pub fn cast_shape(self, geometry: &Geometry, pose: Pose, translation: Vec2) -> Result<Option<Hit>> {
        self.first(self.query().cast_shape(geometry, pose, translation))
    }

    /// Every collider that a geometry meets as it slides.
    pub fn cast_shape_all(self, geometry: &Geometry, pose: Pose, translation: Vec2) -> Result<Vec<Hit>> {
        self.all(self.query().cast_shape_all(geometry, pose, translation))
    }

    /// The colliders at a point, or within a tolerance of it.
    pub fn at_point(self, point: Vec2, tolerance: f32) -> Result<Vec<Hit>> {
        self.all(self.query().at_point(point, tolerance))
    }

    /// The nearest place on any collider.
    pub fn nearest(self, point: Vec2, max_distance: f32) -> Result<Option<Hit>> {
        self.first(self.query().nearest(point, max_distance))
    }

    /// The colliders within a margin of a geometry.
    pub fn overlapping(self, geometry: &Geometry, pose: Pose, margin: f32) -> Result<Vec<Hit>> {
        self.all(self.query().overlapping(geometry, pose, margin))
    }

    /// The colliders whose outlines overlap a box.
    pub fn overlapping_box(self, area: Rect) -> Result<Vec<Hit>> {
        self.all(self.query().overlapping_box(Aabb { min: area.min.into(), max: area.max.into() }))
    }
}
