use jostle2d_base::ShapeId;
use jostle2d_collision::Filter;
use jostle2d_collision::internal::Traits;
use jostle2d_geometry::Geometry;
use jostle2d_math::{Aabb, Pose, Real, Vector, max};

use super::ShapeRecord;
use crate::breakage::Limits;
use crate::{BodyRef, Shape, World};

/// A shape in a world, to read.
#[derive(Clone, Copy)]
pub struct ShapeRef<'w> {
    world: &'w World,
    slot: u32,
}

impl std::fmt::Debug for ShapeRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ShapeRef").field(&self.id()).field(self.geometry()).finish()
    }
}

impl<'w> ShapeRef<'w> {
    pub(crate) fn new(world: &'w World, slot: u32) -> Self {
        Self { world, slot }
    }

    fn record(self) -> &'w ShapeRecord {
        &self.world.shapes[self.slot]
    }

    /// The shape's id.
    pub fn id(self) -> ShapeId {
        self.world.shapes.id(self.slot)
    }

    /// The body that the shape is on.
    pub fn body(self) -> BodyRef<'w> {
        BodyRef::new(self.world, self.record().body)
    }

    /// The outline.
    pub fn geometry(self) -> &'w Geometry {
        &self.record().geometry
    }

    /// The shape's frame within its body's.
    pub fn offset(self) -> Pose {
        self.record().offset
    }

    /// The shape's frame in the world.
    pub fn pose(self) -> Pose {
        self.body().pose() * self.offset()
    }

    /// The least box that holds the shape.
    pub fn aabb(self) -> Aabb {
        self.geometry().aabb(self.pose())
    }

    /// See [`Shape::density`].
    pub fn density(self) -> Real {
        self.record().density
    }

    /// See [`Shape::friction`].
    pub fn friction(self) -> Real {
        self.record().material.friction
    }

    /// See [`Shape::static_friction`]. It is never less than the friction.
    pub fn static_friction(self) -> Real {
        max(self.record().material.static_friction, self.friction())
    }

    /// See [`Shape::rolling_resistance`].
    pub fn rolling_resistance(self) -> Real {
        self.record().material.rolling_resistance
    }

    /// See [`Shape::restitution`].
    pub fn restitution(self) -> Real {
        self.record().material.restitution
    }

    /// See [`Shape::material`].
    pub fn material(self) -> Option<&'w str> {
        self.world.materials.name(self.record().material.name)
    }

    /// See [`Shape::filter`].
    pub fn filter(self) -> Filter {
        self.record().filter
    }

    /// See [`Shape::surface_velocity`].
    pub fn surface_velocity(self) -> Real {
        self.record().material.surface_velocity
    }

    /// See [`Shape::sensor`].
    pub fn is_sensor(self) -> bool {
        self.record().traits.contains(Traits::SENSOR)
    }

    /// See [`Shape::sees_sensors`].
    pub fn sees_sensors(self) -> bool {
        self.record().traits.contains(Traits::SEES_SENSORS)
    }

    pub(crate) fn limits(self) -> Limits {
        self.record().limits
    }

    /// See [`Shape::break_impulse`]. It is infinite unless set.
    pub fn break_impulse(self) -> Real {
        self.limits().break_impulse
    }

    /// See [`Shape::force_threshold`]. It is infinite unless set.
    pub fn force_threshold(self) -> Real {
        self.limits().force_threshold
    }

    /// See [`Shape::responds`].
    pub fn responds(self) -> bool {
        !self.record().traits.contains(Traits::PHANTOM)
    }

    /// See [`Shape::one_way`].
    pub fn one_way(self) -> Option<Vector> {
        self.record().one_way()
    }

    /// See [`Shape::drops_through`].
    pub fn drops_through(self) -> bool {
        self.record().traits.contains(Traits::DROPS)
    }

    /// See [`Shape::hooked`].
    pub fn is_hooked(self) -> bool {
        self.record().traits.contains(Traits::HOOKED)
    }

    /// For a sensor: the shapes that have begun to overlap it and have not ended, as its events tell.
    pub fn overlaps(self) -> impl Iterator<Item = ShapeRef<'w>> {
        let pairs = self.world.space.overlaps().keys_from([self.slot, 0]);
        pairs
            .take_while(move |pair| pair[0] == self.slot && self.is_sensor())
            .map(move |pair| Self::new(self.world, pair[1]))
    }

    /// A description of the shape, to make copies from.
    pub fn to_shape(self) -> Shape {
        Shape::from_record(self.record(), self.material())
    }

    /// See [`Shape::user_data`].
    pub fn user_data(self) -> u64 {
        self.record().user_data
    }
}
