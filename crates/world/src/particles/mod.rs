//! Systems of particles in a world.

mod draw;
mod events;
mod follow;
mod islands;
pub(crate) mod query;
mod saved;
mod sleep;
mod step;
mod surroundings;

use jostle2d_base::{
    Arena, BitSet, BodyId, Digest, Error, Key, ParticlesId, PointId, Result, Reused, copied, finite_vector,
};
use jostle2d_constraints::Similarity;
use jostle2d_geometry::Geometry;
use jostle2d_math::{Aabb, Pose, Position, Real, Rotation, Vector};
use jostle2d_particles::internal::{
    Stage, attach, bank_forces, detach_where, digest_system, hold_forces, presence_mut, transport,
};
use jostle2d_particles::{Particles, Point};

use self::events::Meeting;
use self::islands::SystemIslands;
use self::surroundings::Surface;
use crate::body::Trend;
use crate::graph::graph_of;
use crate::{BodyRef, World};

#[derive(Debug, Default)]
pub(crate) struct Systems {
    ids: Arena<ParticlesId, ()>,
    /// By slot. That of a removed system holds an empty one.
    all: Reused<Particles>,
    trends: Vec<Trend>,
    /// A moving body and a system that touched or held it in its last step, sorted.
    partners: Vec<[u32; 2]>,
    /// Sorted.
    meetings: Vec<Meeting>,
    scratch: Scratch,
}

copied!(Systems { ids, all, trends, partners, meetings, ..scratch });

/// It carries nothing from one step to the next.
#[derive(Debug, Default)]
struct Scratch {
    stage: Stage,
    islands: SystemIslands,
    /// By system.
    materials: Vec<Surface>,
    /// The pieces that may leave their boxes in this step: all, and those near one island.
    hasty: [Vec<(u32, [Aabb; 2])>; 2],
    loans: Vec<step::Loan>,
    strays: Vec<follow::Stray>,
    /// A system that asks for events, a piece that may note it, and whether that is a sensor's.
    sensors: Vec<(u32, u32, bool)>,
    meetings: Vec<Meeting>,
}

impl Systems {
    fn live(&self) -> impl Iterator<Item = (u32, &Particles)> {
        self.ids.live().map(|slot| (slot, &self.all[slot as usize]))
    }

    pub(crate) fn clear(&mut self) {
        for slot in 0..self.all.len() as u32 {
            if self.ids.is_live(slot) {
                self.remove(slot);
            }
        }
    }

    fn remove(&mut self, slot: u32) -> Particles {
        self.ids.free(slot);
        self.partners.retain(|&[_, system]| system != slot);
        std::mem::take(&mut self.all[slot as usize])
    }

    pub(crate) fn bank_forces(&mut self, seconds: Real) {
        self.all.iter_mut().for_each(|system| bank_forces(system, seconds));
    }

    pub(crate) fn hold_forces(&mut self) {
        self.all.iter_mut().for_each(hold_forces);
    }

    /// Frees the points that were attached to a body which is being removed.
    pub(crate) fn release(&mut self, body: BodyId) {
        for system in self.all.iter_mut() {
            detach_where(system, |attachment| attachment.body == body);
        }
        self.partners.retain(|&[partner, _]| partner != body.slot());
    }

    /// Moves every system as the origin shifts.
    pub(crate) fn shift(&mut self, change: &Similarity) {
        self.all.iter_mut().for_each(|system| transport(system, |place| change.position(place), Rotation::IDENTITY));
    }

    /// The bodies that a system with no pins ties to this one.
    pub(crate) fn fellows_of(&self, body: BodyId) -> impl Iterator<Item = u32> {
        let hangs = move |system: &&Particles| system.attachments().any(|held| held.body == body) && !is_pinned(system);
        self.all.iter().filter(hangs).flat_map(|system| system.attachments().map(|held| held.body.slot()))
    }

    /// Moves the systems that hang on these bodies and on nothing else.
    pub(crate) fn carry_hanging(&mut self, bodies: &BitSet, place: &dyn Fn(Position) -> Position, rotation: Rotation) {
        for system in self.all.iter_mut().filter(|system| system.attachments().next().is_some()) {
            if system.attachments().all(|held| bodies.contains(held.body.slot())) && !is_pinned(system) {
                transport(system, place, rotation);
                presence_mut(system).revise();
            }
        }
    }

    pub(crate) fn digest(&self, digest: &mut Digest) {
        self.live().for_each(|(_, system)| digest_system(system, digest));
    }
}

fn is_pinned(system: &Particles) -> bool {
    system.points().any(|(_, point)| point.pinned)
}

impl World {
    /// Adds a system of particles. From now on the world steps it, with the world's gravity and threads.
    ///
    /// Attachments that it had in some world are dropped.
    pub fn add_particles(&mut self, mut system: Particles) -> ParticlesId {
        detach_where(&mut system, |_| true);
        presence_mut(&mut system).revise();
        let (id, all) = (self.particles.ids.insert(()), &mut self.particles.all);
        if id.slot() as usize == all.len() {
            all.push(&Particles::default());
        }
        all[id.slot() as usize] = system;
        self.particles.trends.resize(all.len(), Trend::default());
        id
    }

    /// Takes a system out and hands it back, unless the id is stale. What rested on it wakes.
    pub fn remove_particles(&mut self, id: ParticlesId) -> Option<Particles> {
        let slot = self.particles.ids.find(id)?;
        self.particles.wake_partners(&mut graph_of!(self), |_, system| system == slot);
        let mut system = self.particles.remove(slot);
        detach_where(&mut system, |_| true);
        self.particles.wake_in(&presence_mut(&mut system).bounds);
        system.wake();
        Some(system)
    }

    /// A system to read, unless the id is stale.
    pub fn particles(&self, id: ParticlesId) -> Option<&Particles> {
        self.particles.ids.find(id).map(|slot| &self.particles.all[slot as usize])
    }

    /// A system to edit, unless the id is stale. An edit wakes it, and with the next step what it touches or holds.
    pub fn particles_mut(&mut self, id: ParticlesId) -> Result<&mut Particles> {
        let slot = self.particles.ids.find(id).ok_or(Error::not_found("particle system"))?;
        Ok(&mut self.particles.all[slot as usize])
    }

    /// Every system. A new one may take the place of one that was removed.
    pub fn particle_systems(&self) -> impl Iterator<Item = (ParticlesId, &Particles)> {
        self.particles.live().map(|(slot, system)| (self.particles.ids.id(slot), system))
    }

    /// As [`Particles::fill`], but round the shapes that the fluid would collide with.
    ///
    /// # Errors
    ///
    /// If the id is stale, or as [`Particles::fill`].
    pub fn fill(&mut self, system: ParticlesId, geometry: &Geometry, pose: Pose) -> Result<Vec<PointId>> {
        let mut places = self.particles_mut(system)?.places_in(geometry, pose)?;
        let settings = self.particles_mut(system)?.settings().clone();
        let (solids, margin) =
            (self.query().filter(settings.filter), settings.fluid.map_or(0.0, |fluid| 0.5 * fluid.radius));
        places.retain(|&place| solids.nearest(place, margin).is_ok_and(|hit| hit.is_none()));
        let system = self.particles_mut(system)?;
        places.into_iter().map(|place| system.add_point(Point::at(place))).collect()
    }

    /// Fixes a point to a body where it is now, until [`Particles::detach`] or the removal of either.
    ///
    /// The point does not collide with that body, and nor do the system's other points while they lie within it.
    ///
    /// # Errors
    ///
    /// If an id is stale.
    pub fn attach(&mut self, system: ParticlesId, point: PointId, body: BodyId) -> Result<()> {
        let place = self.particles_mut(system)?.position(point).ok_or(Error::not_found("point"))?;
        let local_anchor = BodyRef::new(self, self.bodies.find(body)?).to_local(place);
        self.attach_local(system, point, body, local_anchor)
    }

    /// As [`World::attach`], at a place given in the body's frame. The point is pulled there within a few steps.
    ///
    /// # Errors
    ///
    /// If an id is stale, or the anchor is not finite.
    pub fn attach_local(
        &mut self,
        system: ParticlesId,
        point: PointId,
        body: BodyId,
        local_anchor: impl Into<Vector>,
    ) -> Result<()> {
        let (slot, local_anchor) = (self.bodies.find(body)?, finite_vector("anchor", local_anchor)?);
        attach(self.particles_mut(system)?, point, body, local_anchor)?;
        self.graph().wake_if_dynamic(slot);
        Ok(())
    }
}
