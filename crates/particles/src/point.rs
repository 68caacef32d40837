//! Points: how they are described, stored and edited.

use bitflags::bitflags;
use jostle2d_base::{
    Error, Key, NONE, PointId, Result, finite_vector, non_negative, persist, persist_flags, require, setters,
};
use jostle2d_math::{Position, Real, Vector, max};

use crate::Particles;

/// Within these, the products of inverse masses that a step forms stay finite and above zero.
const MASSES: std::ops::RangeInclusive<Real> = 1e-12..=1e12;

/// A point mass: one to add, or one as it is now. It does not turn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Point {
    /// Where its centre is.
    pub position: Vector,
    /// The default is zero.
    pub velocity: Vector,
    /// The default is 1.
    pub mass: Real,
    /// The default is zero. Two points with no radius pass through each other.
    pub radius: Real,
    /// Nothing but an edit moves a pinned point.
    pub pinned: bool,
    /// Whether it meets other points and shapes at all. By default it does.
    pub collides: bool,
}

persist!(Point { position, velocity, mass, radius, pinned, collides });

impl Default for Point {
    fn default() -> Self {
        Self::at(Vector::zeros())
    }
}

impl Point {
    /// A free point at rest.
    pub fn at(position: impl Into<Vector>) -> Self {
        let (position, velocity) = (position.into(), Vector::zeros());
        Self { position, velocity, mass: 1.0, radius: 0.0, pinned: false, collides: true }
    }

    /// A pinned point that collides with nothing: something to hang a spring on.
    pub fn anchor(position: impl Into<Vector>) -> Self {
        Self::at(position).pinned(true).collides(false)
    }

    setters! {
        /// This point, moving.
        fn velocity(velocity: impl Into<Vector>) => velocity = velocity.into();
        /// This point, with another mass.
        fn mass(mass: Real) => mass = mass;
        /// This point, as a disc.
        fn radius(radius: Real) => radius = radius;
        /// This point, [pinned](field@Self::pinned) or free.
        fn pinned(pinned: bool) => pinned = pinned;
        /// This point, [colliding](field@Self::collides) or not.
        fn collides(collides: bool) => collides = collides;
    }

    pub(crate) fn check(&self) -> Result<()> {
        finite_vector("position", self.position)?;
        finite_vector("velocity", self.velocity)?;
        non_negative("radius", self.radius)?;
        require(MASSES.contains(&self.mass), "mass", "must be from 1e-12 to 1e12")
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Traits: u8 {
        /// It collides with nothing.
        const GHOST = 1;
        /// The slot is free.
        const VACANT = 2;
        /// It is on a strand.
        const STRUNG = 4;
        /// It is, or was, on the ring of an area.
        const RINGED = 8;
        /// Its velocity is that at the end of the last sub-step, and not the mean over it.
        const LEVEL = 16;
        /// Within a step: a link, an area or an attachment holds it.
        const HELD = 32;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PointRecord {
    pub(crate) position: Position,
    pub(crate) velocity: Vector,
    /// Of the last step, which is what interpolation goes back along.
    pub(crate) shift: Vector,
    /// Zero if it is pinned.
    pub(crate) inverse_mass: Real,
    pub(crate) mass: Real,
    pub(crate) radius: Real,
    pub(crate) first_link: u32,
    pub(crate) traits: Traits,
}

persist!(PointRecord { position, velocity, shift, inverse_mass, mass, radius, first_link, traits });

persist_flags!(Traits);

impl PointRecord {
    pub(crate) fn vacant() -> Self {
        Self { first_link: NONE, traits: Traits::GHOST | Traits::VACANT, ..Self::default() }
    }

    pub(crate) fn describe(&self) -> Point {
        let (pinned, collides) = (self.inverse_mass == 0.0, !self.traits.contains(Traits::GHOST));
        let Self { velocity, mass, radius, .. } = *self;
        Point { position: self.position.rounded(), velocity, mass, radius, pinned, collides }
    }
}

impl Particles {
    pub(crate) fn find_point(&self, id: PointId) -> Result<u32> {
        self.points.find(id).ok_or(Error::not_found("point"))
    }

    /// Adds a point, or says what is wrong with it.
    ///
    /// # Errors
    ///
    /// If a number is not finite, the radius is negative, or the mass is not from 1e-12 to 1e12.
    pub fn add_point(&mut self, point: Point) -> Result<PointId> {
        point.check()?;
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
