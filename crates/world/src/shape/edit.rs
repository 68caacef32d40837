use jostle2d_base::{Result, finite, non_negative};
use jostle2d_collision::Filter;
use jostle2d_collision::internal::Traits;
use jostle2d_geometry::Geometry;
use jostle2d_math::{Pose, Real, Vector};

use super::builder::checked_side;
use super::reshape::{mirrored, with_heights};
use super::{Shape, ShapeRecord, ShapeRef};
use crate::World;
use crate::breakage::Limits;
use crate::material_table::Material;

/// A shape in a world, to edit. The body's mass follows each change, and whatever it affects wakes.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// let shape = world.body(ball).unwrap().shapes().next().unwrap().id();
/// world.shape_mut(shape)?.set_restitution(0.8)?;
/// assert_eq!(world.shape(shape).unwrap().restitution(), 0.8);
/// # Ok::<(), jostle2d::Error>(())
/// ```
pub struct ShapeMut<'w> {
    world: &'w mut World,
    slot: u32,
}

impl std::fmt::Debug for ShapeMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ShapeMut").field(&self.get().id()).finish()
    }
}

impl<'w> ShapeMut<'w> {
    pub(super) fn new(world: &'w mut World, slot: u32) -> Self {
        Self { world, slot }
    }

    /// The shape, to read.
    pub fn get(&self) -> ShapeRef<'_> {
        ShapeRef::new(self.world, self.slot)
    }

    fn record(&mut self) -> &mut ShapeRecord {
        &mut self.world.shapes[self.slot]
    }

    /// Replaces the outline. If that has as many convex parts as the old one, contacts and overlaps go on where the
    /// shape still touches. Otherwise they end, and begin again.
    ///
    /// # Errors
    ///
    /// If the body would be dynamic with terrain on it, or with no mass or one out of range.
    pub fn set_geometry(&mut self, geometry: Geometry) -> Result<()> {
        let record = ShapeRecord { geometry, ..self.record().clone() };
        self.reshape(record)
    }

    /// Replaces all that describes the shape, and keeps its id. Contacts go on as they would for each change by itself.
    ///
    /// # Errors
    ///
    /// As for [adding](crate::BodyMut::add_shape) that shape in its place.
    pub fn replace(&mut self, shape: &Shape) -> Result<()> {
        let (new, old) = (shape.to_record()?, self.record().clone());
        let ShapeRecord { offset, density, filter, traits, blocked_side, .. } = new;
        if (&new.geometry, offset, density) != (&old.geometry, old.offset, old.density) {
            self.reshape(ShapeRecord { geometry: new.geometry, offset, density, ..old })?;
        }
        let name = shape.material.as_deref().map_or(0, |name| self.world.materials.intern(name));
        self.resurface(|material| *material = Material { name, ..new.material });
        self.set_hooked(traits.contains(Traits::HOOKED));
        self.change_rules(|record| {
            (record.filter, record.traits, record.blocked_side) = (filter, traits, blocked_side)
        });
        self.set_user_data(new.user_data);
        self.set_limits(new.limits)
    }

    /// Fills or empties one cell of a [grid](Geometry::grid). Only what touches that cell or its neighbours wakes.
    ///
    /// # Errors
    ///
    /// If the shape is no grid, or has no such cell.
    pub fn set_cell(&mut self, column: u32, row: u32, is_solid: bool) -> Result<()> {
        self.world.set_cell(self.slot, [column, row], is_solid)
    }

    /// Stretches the outline about the shape's own origin and along its own axes; see [`Geometry::scaled`]. Contacts go
    /// on where the shape still touches.
    ///
    /// # Errors
    ///
    /// If the geometry cannot be scaled so, or the body's mass would leave its range.
    pub fn scale(&mut self, factors: impl Into<Vector>) -> Result<()> {
        let factors = factors.into();
        let (geometry, blocked_side) =
            (self.record().geometry.scaled(factors)?, mirrored(self.record().blocked_side, factors));
        let record = ShapeRecord { geometry, blocked_side, ..self.record().clone() };
        self.reshape(record)
    }

    /// Replaces the heights of a [heightfield](Geometry::heightfield) from the `first` on. Contacts go on where it
    /// still touches, and whatever it buries is pushed up. The cost follows the length of the whole field.
    ///
    /// # Errors
    ///
    /// If the shape is no heightfield, or the heights are not finite or run past its end.
    pub fn set_heights(&mut self, first: usize, heights: &[Real]) -> Result<()> {
        let geometry = with_heights(&self.record().geometry, first, heights)?;
        let record = ShapeRecord { geometry, ..self.record().clone() };
        self.reshape(record)
    }

    fn reshape(&mut self, record: ShapeRecord) -> Result<()> {
        self.world.reshape(record.body, vec![(self.slot, record)])
    }

    /// Moves the shape within its body.
    ///
    /// # Errors
    ///
    /// If the offset is not finite, or the body's inertia would leave its range.
    pub fn set_offset(&mut self, offset: Pose) -> Result<()> {
        let record = ShapeRecord { offset: offset.checked()?, ..self.record().clone() };
        let (body, mass) = (record.body, self.world.weigh_with(record.body, Some(self.slot), &record)?);
        self.world.unsettle(body);
        *self.record() = record;
        self.world.set_mass_properties(body, mass);
        self.world.recenter_pieces(body);
        self.world.wake_overlapped(body);
        Ok(())
    }

    /// See [`Shape::density`](crate::Shape::density).
    ///
    /// # Errors
    ///
    /// If it is negative, or the body would have no mass or one out of range.
    pub fn set_density(&mut self, density: Real) -> Result<()> {
        let record = ShapeRecord { density: non_negative("density", density)?, ..self.record().clone() };
        let (body, mass) = (record.body, self.world.weigh_with(record.body, Some(self.slot), &record)?);
        *self.record() = record;
        self.world.graph().wake(body);
        self.world.set_mass_properties(body, mass);
        Ok(())
    }

    /// See [`Shape::friction`](crate::Shape::friction).
    ///
    /// # Errors
    ///
    /// If the friction is negative, or is not finite.
    pub fn set_friction(&mut self, friction: Real) -> Result<()> {
        non_negative("friction", friction).map(|friction| self.resurface(|material| material.friction = friction))
    }

    /// See [`Shape::static_friction`](crate::Shape::static_friction).
    ///
    /// # Errors
    ///
    /// If the static friction is negative, or is not finite.
    pub fn set_static_friction(&mut self, friction: Real) -> Result<()> {
        non_negative("static friction", friction)
            .map(|friction| self.resurface(|material| material.static_friction = friction))
    }

    /// See [`Shape::rolling_resistance`](crate::Shape::rolling_resistance).
    ///
    /// # Errors
    ///
    /// If the rolling resistance is negative, or is not finite.
    pub fn set_rolling_resistance(&mut self, resistance: Real) -> Result<()> {
        non_negative("rolling resistance", resistance)
            .map(|resistance| self.resurface(|material| material.rolling_resistance = resistance))
    }

    /// See [`Shape::restitution`](crate::Shape::restitution).
    ///
    /// # Errors
    ///
    /// If the restitution is negative, or is not finite.
    pub fn set_restitution(&mut self, restitution: Real) -> Result<()> {
        non_negative("restitution", restitution)
            .map(|restitution| self.resurface(|material| material.restitution = restitution))
    }

    /// See [`Shape::surface_velocity`](crate::Shape::surface_velocity).
    ///
    /// # Errors
    ///
    /// If the surface velocity is not finite.
    pub fn set_surface_velocity(&mut self, speed: Real) -> Result<()> {
        finite("surface velocity", speed).map(|speed| self.resurface(|material| material.surface_velocity = speed))
    }

    /// See [`Shape::material`](crate::Shape::material).
    pub fn set_material(&mut self, name: Option<&str>) {
        let name = name.map_or(0, |name| self.world.materials.intern(name));
        self.resurface(|material| material.name = name);
    }

    fn resurface(&mut self, change: impl FnOnce(&mut Material)) {
        let ShapeRecord { body, material: before, .. } = *self.record();
        change(&mut self.record().material);
        if self.record().material != before {
            // Contacts alone would miss the bodies that were added asleep.
            self.world.unsettle(body);
            self.world.graph().remix_contacts(body);
        }
    }

    /// See [`Shape::filter`](crate::Shape::filter). Contacts that the new filter allows go on unbroken.
    pub fn set_filter(&mut self, filter: Filter) {
        self.change_rules(|record| record.filter = filter);
    }

    /// See [`Shape::sensor`](crate::Shape::sensor).
    pub fn set_sensor(&mut self, is_sensor: bool) {
        self.change_rules(|record| record.traits.set(Traits::SENSOR, is_sensor));
    }

    /// See [`Shape::sees_sensors`](crate::Shape::sees_sensors).
    pub fn set_sees_sensors(&mut self, sees_sensors: bool) {
        self.change_rules(|record| record.traits.set(Traits::SEES_SENSORS, sees_sensors));
    }

    /// See [`Shape::break_impulse`](crate::Shape::break_impulse).
    ///
    /// # Errors
    ///
    /// If it is negative, or not a number.
    pub fn set_break_impulse(&mut self, break_impulse: Real) -> Result<()> {
        self.set_limits(Limits { break_impulse, ..self.get().limits() })
    }

    /// See [`Shape::force_threshold`](crate::Shape::force_threshold).
    ///
    /// # Errors
    ///
    /// If it is negative, or not a number.
    pub fn set_force_threshold(&mut self, force_threshold: Real) -> Result<()> {
        self.set_limits(Limits { force_threshold, ..self.get().limits() })
    }

    fn set_limits(&mut self, limits: Limits) -> Result<()> {
        limits.check()?;
        if std::mem::replace(&mut self.record().limits, limits) != limits {
            self.world.breakage.watch(self.slot, limits);
            let body = self.record().body;
            self.world.unsettle(body);
        }
        Ok(())
    }

    /// See [`Shape::responds`](crate::Shape::responds).
    pub fn set_responds(&mut self, responds: bool) {
        self.change_rules(|record| record.traits.set(Traits::PHANTOM, !responds));
    }

    /// See [`Shape::one_way`](crate::Shape::one_way). With `None` the shape blocks from every side.
    ///
    /// # Errors
    ///
    /// If the side is zero, or not finite.
    pub fn set_one_way(&mut self, side: Option<Vector>) -> Result<()> {
        side.map(checked_side)
            .transpose()
            .map(|side| self.change_rules(|record| record.blocked_side = side.unwrap_or_default()))
    }

    /// See [`Shape::drops_through`](crate::Shape::drops_through).
    pub fn set_drops_through(&mut self, drops_through: bool) {
        self.change_rules(|record| record.traits.set(Traits::DROPS, drops_through));
    }

    /// See [`Shape::hooked`](crate::Shape::hooked).
    pub fn set_hooked(&mut self, is_hooked: bool) {
        if is_hooked != self.get().is_hooked() {
            self.change_rules(|record| record.traits.set(Traits::HOOKED, is_hooked));
            let body = self.record().body;
            self.world.graph().remix_contacts(body);
        }
    }

    fn change_rules(&mut self, change: impl FnOnce(&mut ShapeRecord)) {
        let (body, before) = (self.record().body, self.world.rules_of(self.slot));
        change(self.record());
        if self.world.rules_of(self.slot) != before {
            self.world.unsettle(body);
            self.world.renew_rules(self.slot);
            self.world.wake_overlapped(body);
        }
    }

    /// See [`Shape::user_data`](crate::Shape::user_data).
    pub fn set_user_data(&mut self, user_data: u64) {
        self.record().user_data = user_data;
    }
}
