use jostle2d_base::{Arena, BitSet, Error, Key, NONE, Pool, Result, ShapeId, sane_units};
use jostle2d_geometry::internal::{Manifold, interior, patch, pieces};
use jostle2d_geometry::{ContactPatch, Form, Geometry};
use jostle2d_math::{Pose, Real, Vector};
use jostle2d_parallel::Executor;

use crate::query::{Queried, query};
use crate::rules::CollisionRules;
use crate::space::{Change, Mobility, Space};
use crate::tolerances::Tolerances;
use crate::{Filter, Query};

/// Shapes that the caller moves, and the places where they touch. Nothing pushes anything.
#[derive(Clone, Debug)]
pub struct CollisionWorld {
    space: Space,
    shapes: Arena<ShapeId, (Pose, Geometry)>,
    manifolds: Pool<([u32; 2], Manifold)>,
    live: BitSet,
}

impl Default for CollisionWorld {
    fn default() -> Self {
        Self::new()
    }
}

impl CollisionWorld {
    /// An empty world, measured in metres.
    pub fn new() -> Self {
        Self::with_tolerances(Tolerances::new(1.0))
    }

    /// An empty world in other units, such as pixels: from 1e-6 to 1e6 to the metre.
    pub fn with_units_per_meter(units_per_meter: Real) -> Result<Self> {
        Ok(Self::with_tolerances(Tolerances::new(sane_units(units_per_meter)?)))
    }

    fn with_tolerances(tolerances: Tolerances) -> Self {
        // No solver follows, so nothing is gained by keeping an old manifold or passing over a graze.
        let space = Space::new(Tolerances { recycle: 0.0, graze: 0.0, ..tolerances }, Executor::serial());
        Self { space, shapes: Arena::default(), manifolds: Pool::default(), live: BitSet::default() }
    }

    /// Adds a shape that is tested against all others.
    pub fn add(&mut self, geometry: &Geometry, pose: Pose) -> Result<ShapeId> {
        self.insert(geometry, pose, Mobility::Pushed)
    }

    /// Adds a part of the scenery. Such shapes are not tested against each other, and cost nothing while left alone.
    pub fn add_fixed(&mut self, geometry: &Geometry, pose: Pose) -> Result<ShapeId> {
        self.insert(geometry, pose, Mobility::Fixed)
    }

    fn insert(&mut self, geometry: &Geometry, pose: Pose, mobility: Mobility) -> Result<ShapeId> {
        let id = self.shapes.insert((pose.checked()?, geometry.clone()));
        let slot = id.slot();
        self.space.add_owner(slot, mobility, pose.position.into(), pose.rotation);
        self.space.set_awake(slot, mobility != Mobility::Fixed);
        let mut add = |piece| self.space.add_piece(slot, slot, piece, &CollisionRules::default());
        interior(geometry, Pose::IDENTITY).into_iter().for_each(&mut add);
        pieces(geometry, Pose::IDENTITY, add);
        Ok(id)
    }

    /// Removes a shape, and says whether it was there.
    pub fn remove(&mut self, id: ShapeId) -> bool {
        let Some(slot) = self.shapes.find(id) else { return false };
        self.space.clear_owner(slot, |tag| forget(&mut self.manifolds, &mut self.live, tag));
        self.shapes.free(slot);
        true
    }

    /// Where a shape is.
    pub fn pose(&self, id: ShapeId) -> Option<Pose> {
        self.shapes.find(id).map(|slot| self.shapes[slot].0)
    }

    /// Moves a shape.
    pub fn set_pose(&mut self, id: ShapeId, pose: Pose) -> Result<()> {
        let slot = self.find(id)?;
        self.shapes[slot].0 = pose.checked()?;
        self.space.place(slot, pose.position.into(), pose.rotation);
        Ok(())
    }

    /// Changes what a shape collides with.
    pub fn set_filter(&mut self, id: ShapeId, filter: Filter) -> Result<()> {
        let slot = self.find(id)?;
        let rules = CollisionRules { filter, ..CollisionRules::default() };
        self.space.set_rules(slot, slot, &rules, |tag| forget(&mut self.manifolds, &mut self.live, tag));
        Ok(())
    }

    /// Every place where two shapes now touch or overlap. The patch's normal points from the first shape to the
    /// second. A chain has a patch for each link in contact.
    pub fn contacts(&mut self) -> impl Iterator<Item = (ShapeId, ShapeId, ContactPatch)> + '_ {
        self.space.find_pairs();
        self.space.update_contacts(0, |tag, change, _, shapes| {
            match *change {
                Change::Parted => forget(&mut self.manifolds, &mut self.live, tag),
                Change::Contact { manifold, .. } if tag != NONE => self.manifolds[tag].1 = manifold,
                Change::Contact { manifold, .. } => {
                    let tag = self.manifolds.insert((shapes(), manifold));
                    self.live.insert(tag);
                    return tag;
                }
            }
            tag
        });
        let (shapes, manifolds) = (&self.shapes, &self.manifolds);
        let touching = self.live.iter().map(|tag| &manifolds[tag]).filter(|(_, manifold)| manifold.gap() <= 0.0);
        touching.map(|&([a, b], manifold)| (shapes.id(a), shapes.id(b), patch(&manifold, &shapes[a].0, &shapes[b].0)))
    }

    /// Starts on a ray cast, a shape cast or another question about where the shapes are.
    pub fn query(&self) -> Query<'_, Self> {
        query(self)
    }

    fn find(&self, id: ShapeId) -> Result<u32> {
        self.shapes.find(id).ok_or(Error::not_found("shape"))
    }
}

#[doc(hidden)]
impl Queried for CollisionWorld {
    type Body = ShapeId;
    type Shape<'w> = ShapeId;

    fn space(&self) -> &Space {
        &self.space
    }

    fn ids(&self, shape: u32) -> (ShapeId, ShapeId) {
        (self.shapes.id(shape), self.shapes.id(shape))
    }

    fn view(&self, shape: u32) -> ShapeId {
        self.shapes.id(shape)
    }

    fn owner(&self, body: ShapeId) -> Option<u32> {
        self.shapes.find(body)
    }

    fn has_cell_at(&self, shape: u32, point: Vector) -> bool {
        let geometry = &self.shapes[shape].1;
        matches!(geometry.form(), Form::Grid(_)) && geometry.contains(point)
    }
}

fn forget(manifolds: &mut Pool<([u32; 2], Manifold)>, live: &mut BitSet, tag: u32) {
    manifolds.free(tag);
    live.remove(tag);
}
