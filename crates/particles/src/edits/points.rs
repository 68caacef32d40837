use jostle2d_base::{Error, Key, NONE, PointId, Result, finite_vector};
use jostle2d_math::{Aabb, Position, Real, Rotation, Vector, max};

use crate::parts::{Columns, Fluid, Point, PointRecord, Traits};
use crate::settings::ParticleSettings;
use crate::system::Particles;

impl Particles {
    pub(crate) fn find_point(&self, id: PointId) -> Result<u32> {
        self.points.find(id).ok_or(Error::not_found("point"))
    }

    /// Replaces the settings.
    ///
    /// # Errors
    ///
    /// As [`Particles::new`], or if there are too many points for a fluid.
    pub fn set_settings(&mut self, settings: ParticleSettings) -> Result<()> {
        settings.check()?;
        settings.fluid.map_or(Ok(()), |_| Fluid::check_count(self.point_count()))?;
        if self.settings != settings {
            if std::mem::replace(&mut self.settings, settings).fluid != self.settings.fluid {
                self.flow.forget();
                let points: Vec<_> = self.points().collect();
                points.into_iter().for_each(|(id, point)| self.write_point(id.slot(), point));
            }
            self.presence.revise();
        }
        Ok(())
    }

    /// Adds a point, or says what is wrong with it. In a [`Fluid`] it has that one's radius and mass, whatever its own.
    ///
    /// # Errors
    ///
    /// If a number is not finite, the radius is negative, the mass is not from 1e-12 to 1e12, or a fluid is full.
    pub fn add_point(&mut self, point: Point) -> Result<PointId> {
        point.check().and(self.check_room(1))?;
        let record = PointRecord { first_link: NONE, traits: Traits::LEVEL, ..PointRecord::default() };
        let id = self.points.insert(record);
        self.write_point(id.slot(), point);
        Ok(id)
    }

    /// Removes a point with its links, areas and attachment, and says whether it was there.
    pub fn remove_point(&mut self, id: PointId) -> bool {
        let Some(slot) = self.points.find(id) else { return false };
        while self.points[slot].first_link != NONE {
            self.drop_link(self.points[slot].first_link);
        }
        if self.points[slot].traits.contains(Traits::RINGED) {
            self.areas.remove_where(|ring| ring.contains(&id));
        }
        self.detach(id);
        self.forces.forget(slot);
        self.flow.forget_point(slot);
        self.added_masses.retain(|&(other, _)| other != slot);
        self.goals.retain(|&(other, _)| other != slot);
        self.points[slot] = PointRecord::vacant();
        self.points.free(slot);
        self.presence.revise();
        true
    }

    /// A point as it is now, unless the id is stale.
    pub fn point(&self, id: PointId) -> Option<Point> {
        self.points.find(id).map(|slot| self.points[slot].describe())
    }

    /// Every point, in the order of adding. A new one may take the place of one that was removed.
    pub fn points(&self) -> impl Iterator<Item = (PointId, Point)> + '_ {
        self.points.live().map(|slot| (self.points.id(slot), self.points[slot].describe()))
    }

    /// Where the points are, in the order of [`Particles::points`]. The first call after a step or an edit lists them.
    pub fn positions(&self) -> &[Vector] {
        &self.columns().positions
    }

    /// The points' velocities, as [`Particles::positions`].
    pub fn velocities(&self) -> &[Vector] {
        &self.columns().velocities
    }

    fn columns(&self) -> &Columns {
        self.presence.survey.columns.get(|Columns { positions, velocities }| {
            positions.clear();
            velocities.clear();
            positions.extend(self.points.live().map(|slot| self.points[slot].position.rounded()));
            velocities.extend(self.points.live().map(|slot| self.points[slot].velocity));
        })
    }

    /// How many points there are.
    pub fn point_count(&self) -> usize {
        self.points.count()
    }

    /// Where a point is, unless the id is stale.
    pub fn position(&self, id: PointId) -> Option<Vector> {
        self.points.find(id).map(|slot| self.points[slot].position.rounded())
    }

    /// Where to draw a point, `alpha` of the way through the last step. A world's `alpha()` gives that share.
    pub fn position_at(&self, id: PointId, alpha: Real) -> Option<Vector> {
        let back = if alpha < 1.0 { 1.0 - max(alpha, 0.0) } else { 0.0 };
        self.points.find(id).map(|slot| (self.points[slot].position + self.points[slot].shift * -back).rounded())
    }

    /// The point whose outline is nearest to `place`, if one is within `reach`: what a mouse would pick.
    pub fn nearest_point(&self, place: impl Into<Vector>, reach: Real) -> Option<PointId> {
        let place = place.into();
        let gaps = self.points().map(|(id, point)| (id, (point.position - place).norm() - point.radius));
        gaps.filter(|&(_, gap)| gap <= reach).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    }

    /// Replaces all that describes a point. A new position is a teleport: it is not swept or interpolated.
    ///
    /// # Errors
    ///
    /// If the id is stale, or as [`Particles::add_point`].
    pub fn set_point(&mut self, id: PointId, point: Point) -> Result<()> {
        let slot = self.find_point(id)?;
        point.check().map(|()| self.write_point(slot, point))
    }

    fn write_point(&mut self, slot: u32, point: Point) {
        let point = self.settings.fluid.map_or(point, |fluid| point.radius(fluid.radius).mass(fluid.mass()));
        let record = &mut self.points[slot];
        let inverse_mass = if point.pinned { 0.0 } else { 1.0 / point.mass };
        let is_reweighed = record.inverse_mass != inverse_mass;
        if is_reweighed || record.radius != point.radius || record.describe().collides != point.collides {
            self.presence.revise();
        }
        self.plan.is_stale |= is_reweighed && record.first_link != NONE;
        if record.position.rounded() != point.position {
            (record.position, record.shift) = (point.position.into(), Vector::zeros());
        }
        record.velocity = if point.pinned { Vector::zeros() } else { point.velocity };
        (record.mass, record.inverse_mass, record.radius) = (point.mass, inverse_mass, point.radius);
        record.traits.set(Traits::GHOST, !point.collides);
        self.presence.include(record);
        self.goals.retain(|&(other, _)| other != slot);
    }

    fn edit_point(&mut self, id: PointId, edit: impl FnOnce(Point) -> Point) -> Result<()> {
        self.set_point(id, edit(self.points[self.find_point(id)?].describe()))
    }

    /// Teleports a point. To pull on a rope or a cloth, [`drag_to`](Particles::drag_to) is gentler.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a number is not finite.
    pub fn set_position(&mut self, id: PointId, position: impl Into<Vector>) -> Result<()> {
        self.edit_point(id, |point| Point { position: position.into(), ..point })
    }

    /// Sets a point's velocity. A pinned point stays still.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a number is not finite.
    pub fn set_velocity(&mut self, id: PointId, velocity: impl Into<Vector>) -> Result<()> {
        self.edit_point(id, |point| point.velocity(velocity))
    }

    /// Holds a point where it is.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn pin(&mut self, id: PointId) -> Result<()> {
        self.edit_point(id, |point| point.pinned(true))
    }

    /// Lets a point go. One that was being dragged keeps its velocity, and so can be thrown.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn unpin(&mut self, id: PointId) -> Result<()> {
        self.edit_point(id, |point| point.pinned(false))
    }

    /// Pins a point, and moves it to `target` in the course of the next step. It pushes and pulls on the way.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a number is not finite.
    pub fn drag_to(&mut self, id: PointId, target: impl Into<Vector>) -> Result<()> {
        let target = finite_vector("target", target)?;
        self.pin(id)?;
        self.goals.push((id.slot(), target));
        self.presence.include(&PointRecord { position: target.into(), ..self.points[id.slot()] });
        Ok(())
    }
}

/// Adds to the last step of each free point that collides. `shift` is given its position and its radius.
pub fn shift_points(system: &mut Particles, mut shift: impl FnMut(Vector, Real) -> Vector) {
    for slot in 0..system.points.slots().len() as u32 {
        let point = &mut system.points[slot];
        if point.inverse_mass > 0.0 && !point.traits.contains(Traits::GHOST) {
            let shift = shift(point.position.rounded(), point.radius);
            if shift != Vector::zeros() {
                (point.position, point.shift) = (point.position + shift, point.shift + shift);
                system.presence.include(point);
                system.presence.revise();
            }
        }
    }
}

/// Carries the whole system to other places, with its emitters and drains, and turns its velocities. It does not wake.
pub fn transport(system: &mut Particles, place: impl Fn(Position) -> Position, rotation: Rotation) {
    let moved = |point: Vector| place(point.into()).rounded();
    let moved_box =
        |aabb: Aabb| aabb.corners().map(moved).iter().fold(Aabb::EMPTY, |all, &at| all.union(&Aabb::new(at, at)));
    let Particles { points, goals, flow, presence, .. } = system;
    for slot in points.live().collect::<Vec<_>>() {
        let point = &mut points[slot];
        (point.position, point.velocity, point.shift) =
            (place(point.position), rotation * point.velocity, rotation * point.shift);
    }
    goals.iter_mut().for_each(|(_, goal)| *goal = moved(*goal));
    for slot in flow.spouts.live().collect::<Vec<_>>() {
        let emitter = &mut flow.spouts[slot].emitter;
        (emitter.position, emitter.velocity) = (moved(emitter.position), rotation * emitter.velocity);
    }
    for slot in flow.drains.live().collect::<Vec<_>>() {
        flow.drains[slot] = moved_box(flow.drains[slot]);
    }
    let discs = points.live().map(|slot| &points[slot]).map(|point| (point.position.rounded(), point.radius));
    presence.bounds =
        discs.fold(Aabb::EMPTY, |all, (center, radius)| all.union(&Aabb::new(center, center).padded(radius)));
    presence.survey.clear();
}
