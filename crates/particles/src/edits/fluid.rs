use jostle2d_base::{DrainId, EmitterId, Error, PointId, Result, finite_vector, require};
use jostle2d_geometry::Geometry;
use jostle2d_math::{Aabb, Pose, Real, Vector, max};

use crate::parts::{Emitter, Fluid, Point, Spout};
use crate::system::Particles;

/// How many times the most points the box round a shape may have room for. Trying that many places takes a moment.
const SPARSEST: Real = 16.0;

impl Particles {
    fn fluid(&self) -> Result<Fluid> {
        self.settings.fluid.ok_or(Error::invalid("the system", "must be a fluid"))
    }

    /// Says whether so many more points may be added.
    pub(crate) fn check_room(&self, count: usize) -> Result<()> {
        self.settings.fluid.map_or(Ok(()), |_| Fluid::check_count(self.point_count().saturating_add(count)))
    }

    /// Fills a shape with this system's fluid, at rest, and returns the new points.
    ///
    /// # Errors
    ///
    /// If the system is no fluid, the shape is terrain, the pose is not finite, or there would be too many points.
    pub fn fill(&mut self, geometry: &Geometry, pose: Pose) -> Result<Vec<PointId>> {
        let places = self.places_in(geometry, pose)?;
        self.add_points(places.into_iter(), Point::default())
    }

    /// Where [`Particles::fill`] would put its points: on a square grid that is centred in the box round the shape.
    ///
    /// # Errors
    ///
    /// As [`Particles::fill`].
    pub fn places_in(&self, geometry: &Geometry, pose: Pose) -> Result<Vec<Vector>> {
        let (spacing, pose) = (self.fluid()?.spacing(), pose.checked()?);
        require(!geometry.is_terrain(), "a shape to fill", "must not be terrain")?;
        let bounds = geometry.aabb(Pose::IDENTITY);
        let counts = (bounds.size() / spacing).map(|count| max(count.round(), 1.0));
        Fluid::check_count((counts.product() / SPARSEST) as usize)?;
        let (first, columns) = (bounds.center() - counts.add_scalar(-1.0) * (0.5 * spacing), counts.x as usize);
        let grid = (0..columns * counts.y as usize)
            .map(|index| first + Vector::new((index % columns) as Real, (index / columns) as Real) * spacing);
        let inside = grid.filter(|&place| geometry.contains(place)).take(Fluid::MOST_POINTS + 1);
        let places: Vec<_> = inside.map(|place| pose.to_world(place)).collect();
        self.check_room(places.len()).map(|()| places)
    }

    /// Adds an emitter. It pauses while the fluid has its [most points](Fluid::MOST_POINTS), or a closed vessel is overfull.
    ///
    /// # Errors
    ///
    /// If the system is no fluid, a number is not finite, or the width is not above zero or is that of too many points.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<EmitterId> {
        self.check_emitter(&emitter)?;
        self.presence.wake();
        Ok(self.flow.spouts.insert(Spout { emitter, progress: 0.5 }))
    }

    /// Moves, turns, opens or shuts an emitter.
    ///
    /// # Errors
    ///
    /// If the id is stale, or as [`Particles::add_emitter`].
    pub fn set_emitter(&mut self, id: EmitterId, emitter: Emitter) -> Result<()> {
        let slot = self.flow.spouts.find(id).ok_or(Error::not_found("emitter"))?;
        self.check_emitter(&emitter)?;
        if std::mem::replace(&mut self.flow.spouts[slot].emitter, emitter) != emitter {
            self.presence.wake();
        }
        Ok(())
    }

    fn check_emitter(&self, emitter: &Emitter) -> Result<()> {
        emitter.check()?;
        Fluid::check_count((emitter.width / self.fluid()?.spacing()) as usize)
    }

    /// Removes an emitter, and says whether it was there.
    pub fn remove_emitter(&mut self, id: EmitterId) -> bool {
        self.flow.spouts.find(id).map(|slot| self.flow.spouts.free(slot)).is_some()
    }

    /// Every emitter.
    pub fn emitters(&self) -> impl Iterator<Item = (EmitterId, Emitter)> + '_ {
        self.flow.spouts.live().map(|slot| (self.flow.spouts.id(slot), self.flow.spouts[slot].emitter))
    }

    /// Adds a box that removes every point which comes into it, of a fluid or not.
    ///
    /// # Errors
    ///
    /// If the box is not finite, or has its corners the wrong way round.
    pub fn add_drain(&mut self, area: Aabb) -> Result<DrainId> {
        check_drain(&area)?;
        self.presence.wake();
        Ok(self.flow.drains.insert(area))
    }

    /// Removes a drain, and says whether it was there.
    pub fn remove_drain(&mut self, id: DrainId) -> bool {
        self.flow.drains.find(id).map(|slot| self.flow.drains.free(slot)).is_some()
    }

    /// Every drain.
    pub fn drains(&self) -> impl Iterator<Item = (DrainId, Aabb)> + '_ {
        self.flow.drains.live().map(|slot| (self.flow.drains.id(slot), self.flow.drains[slot]))
    }
}

pub(crate) fn check_drain(area: &Aabb) -> Result<()> {
    let size = finite_vector("a drain", area.max)? - finite_vector("a drain", area.min)?;
    require(size.min() >= 0.0, "a drain", "must have its least corner first")
}
