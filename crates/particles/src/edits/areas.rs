use jostle2d_base::{AreaId, Error, Key, PointId, Result, positive, require};
use jostle2d_math::Real;

use crate::parts::{Traits, signed_area};
use crate::system::Particles;

impl Particles {
    /// Has a ring of points keep an `area`, or with `None` the one that it has now. The ring may run either way round.
    ///
    /// The area bursts when one of the points is removed, or a link between two neighbours on the ring.
    ///
    /// # Errors
    ///
    /// If the ring is not of three or more different points that exist, or the area is not above zero.
    pub fn add_area(&mut self, ring: &[PointId], area: impl Into<Option<Real>>) -> Result<AreaId> {
        let mut slots: Vec<u32> = ring.iter().map(|&id| self.find_point(id)).collect::<Result<_>>()?;
        let present = signed_area(slots.iter().map(|&slot| self.span([slots[0], slot])));
        slots.sort_unstable();
        require(slots.len() >= 3 && slots.is_sorted_by(|a, b| a < b), "a ring", "must be 3 or more different points")?;
        let area = positive("area", area.into().unwrap_or(present.abs()))?;
        slots.iter().for_each(|&slot| self.points[slot].traits |= Traits::RINGED);
        self.presence.revise();
        Ok(self.areas.add(ring, present < 0.0, area))
    }

    /// Changes the area that a ring keeps: pumps it up, or lets it down.
    ///
    /// # Errors
    ///
    /// If the id is stale, or the area is not above zero.
    pub fn set_area(&mut self, id: AreaId, area: Real) -> Result<()> {
        let slot = self.areas.records.find(id).ok_or(Error::not_found("area"))?;
        self.areas.records[slot].area = positive("area", area)?;
        self.presence.wake();
        Ok(())
    }

    /// Lets a ring take any area, and says whether the id was live.
    pub fn remove_area(&mut self, id: AreaId) -> bool {
        let Some(slot) = self.areas.records.find(id) else { return false };
        self.areas.remove(slot);
        self.presence.wake();
        true
    }

    /// Every ring, counter-clockwise, with the area that it is to keep.
    pub fn areas(&self) -> impl Iterator<Item = (AreaId, &[PointId], Real)> + '_ {
        let records = &self.areas.records;
        records.live().map(|slot| (records.id(slot), self.areas.ring(slot), records[slot].area))
    }

    /// The area that a ring encloses now, unless the id is stale.
    pub fn enclosed_area(&self, id: AreaId) -> Option<Real> {
        let ring = self.areas.ring(self.areas.records.find(id)?);
        Some(signed_area(ring.iter().map(|point| self.span([ring[0].slot(), point.slot()]))))
    }
}
