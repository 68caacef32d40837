use jostle2d_base::{Arena, BitSet, Error, FlatMap, Key, NONE, Pool, Result, ShapeId, require, sane_units};
use jostle2d_geometry::internal::{Manifold, interior, patch, pieces};
use jostle2d_geometry::{ContactPatch, Form, Geometry};
use jostle2d_math::{Pose, Real, Vector};
use jostle2d_parallel::Executor;

use crate::query::{Queried, query};
use crate::rules::{CollisionRules, Traits};
use crate::space::{Change, Mobility, Sensed, Space};
use crate::tolerances::Tolerances;
use crate::{Filter, Query};

/// Shapes that the caller moves, and the places where they touch. Nothing pushes anything.
///
/// ```
/// use jostle2d_collision::CollisionWorld;
/// use jostle2d_geometry::Geometry;
/// use jostle2d_math::Pose;
///
/// let mut world = CollisionWorld::new();
/// let door = world.add_fixed(&Geometry::rectangle(1.0, 2.0)?, Pose::IDENTITY)?;
/// world.set_sensor(door, true)?;
/// let player = world.add(&Geometry::circle(0.5)?, Pose::new([0.9, 0.0], 0.0))?;
///
/// let event = world.overlap_events().next().unwrap();
/// assert!(event.has_begun && event.shapes == [door, player]);
/// world.set_pose(player, Pose::new([3.0, 0.0], 0.0))?;
/// assert!(!world.overlap_events().next().unwrap().has_begun);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CollisionWorld {
    space: Space,
    shapes: Arena<ShapeId, Record>,
    contacts: Contacts,
    /// The pairs that have been stopped from colliding, in rising order.
    ignored_pairs: FlatMap<[u32; 2], ()>,
    events: Vec<OverlapEvent>,
}

/// Two shapes have begun to overlap, or have ceased to; see [`CollisionWorld::overlap_events`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OverlapEvent {
    /// The two shapes. A sensor comes first. The id of one that was removed is stale by now.
    pub shapes: [ShapeId; 2],
    /// Whether the first is a sensor.
    pub is_sensor: bool,
    /// Whether they overlap now.
    pub has_begun: bool,
}

#[derive(Clone, Debug)]
struct Record {
    pose: Pose,
    geometry: Geometry,
    rules: CollisionRules,
    is_fixed: bool,
}

impl Record {
    fn has_cell_at(&self, point: Vector) -> bool {
        matches!(self.geometry.form(), Form::Grid(_)) && self.geometry.contains(point)
    }
}

#[derive(Clone, Debug, Default)]
struct Contacts {
    all: Pool<([u32; 2], Manifold)>,
    live: BitSet,
    /// Those whose begin has been counted, and the shapes of such ones that are gone.
    touching: BitSet,
    parted: Vec<[u32; 2]>,
}

impl Contacts {
    fn remove(&mut self, tag: u32) {
        self.parted.extend(self.touching.remove(tag).then(|| self.all[tag].0));
        self.live.remove(tag);
        self.all.free(tag);
    }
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
    ///
    /// # Errors
    ///
    /// If the number is outside that range.
    pub fn with_units_per_meter(units_per_meter: Real) -> Result<Self> {
        Ok(Self::with_tolerances(Tolerances::new(sane_units(units_per_meter)?)))
    }

    fn with_tolerances(tolerances: Tolerances) -> Self {
        // No solver follows, so nothing is gained by keeping an old manifold or passing over a graze.
        let space = Space::new(Tolerances { recycle: 0.0, graze: 0.0, ..tolerances }, Executor::serial());
        let (shapes, contacts, ignored_pairs, events) = Default::default();
        Self { space, shapes, contacts, ignored_pairs, events }
    }

    /// Adds a shape that is tested against all others.
    ///
    /// # Errors
    ///
    /// If the pose is not finite.
    pub fn add(&mut self, geometry: &Geometry, pose: Pose) -> Result<ShapeId> {
        self.insert(geometry, pose, Mobility::Pushed)
    }

    /// Adds a part of the scenery. Such shapes are not tested against each other, and cost nothing while left alone.
    ///
    /// # Errors
    ///
    /// If the pose is not finite.
    pub fn add_fixed(&mut self, geometry: &Geometry, pose: Pose) -> Result<ShapeId> {
        self.insert(geometry, pose, Mobility::Fixed)
    }

    fn insert(&mut self, geometry: &Geometry, pose: Pose, mobility: Mobility) -> Result<ShapeId> {
        let (rules, is_fixed) = (CollisionRules::default(), mobility == Mobility::Fixed);
        let id = self.shapes.insert(Record { pose: pose.checked()?, geometry: geometry.clone(), rules, is_fixed });
        let slot = id.slot();
        self.space.add_owner(slot, mobility, pose.position.into(), pose.rotation);
        self.space.set_awake(slot, !is_fixed);
        self.add_pieces(slot);
        Ok(id)
    }

    fn add_pieces(&mut self, slot: u32) {
        let Record { geometry, rules, .. } = &self.shapes[slot];
        let mut add = |piece| self.space.add_piece(slot, slot, piece, rules);
        interior(geometry, Pose::IDENTITY).into_iter().for_each(&mut add);
        pieces(geometry, Pose::IDENTITY, add);
    }

    /// Removes a shape, and says whether it was there.
    pub fn remove(&mut self, id: ShapeId) -> bool {
        let Some(slot) = self.shapes.find(id) else { return false };
        self.space.clear_owner(slot, |tag| self.contacts.remove(tag));
        self.ignored_pairs.retain(|pair, _| !pair.contains(&slot));
        self.collect_events();
        self.shapes.free(slot);
        true
    }

    /// Where a shape is.
    pub fn pose(&self, id: ShapeId) -> Option<Pose> {
        self.shapes.find(id).map(|slot| self.shapes[slot].pose)
    }

    /// Moves a shape.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a number is not finite.
    pub fn set_pose(&mut self, id: ShapeId, pose: Pose) -> Result<()> {
        let slot = self.find(id)?;
        self.shapes[slot].pose = pose.checked()?;
        self.space.place(slot, pose.position.into(), pose.rotation);
        if self.shapes[slot].is_fixed {
            self.space.expire_pairs(slot);
        }
        Ok(())
    }

    /// Changes what a shape collides with.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn set_filter(&mut self, id: ShapeId, filter: Filter) -> Result<()> {
        self.change_rules(id, |rules| rules.filter = filter)
    }

    /// Makes a shape a sensor, or solid again. A sensor has no contacts, but sees all that is solid, fixed shapes too.
    /// Queries pass over it unless they ask for sensors.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn set_sensor(&mut self, id: ShapeId, is_sensor: bool) -> Result<()> {
        self.change_rules(id, |rules| rules.traits.set(Traits::SENSOR, is_sensor))
    }

    fn change_rules(&mut self, id: ShapeId, change: impl FnOnce(&mut CollisionRules)) -> Result<()> {
        let slot = self.find(id)?;
        let mut rules = self.shapes[slot].rules;
        change(&mut rules);
        let before = std::mem::replace(&mut self.shapes[slot].rules, rules);
        if rules.traits == before.traits {
            self.space.set_rules(slot, slot, &rules, |tag| self.contacts.remove(tag));
        } else {
            // A pair is of one kind for life.
            self.space.remove_pieces(slot, |tag| self.contacts.remove(tag));
            self.add_pieces(slot);
        }
        self.collect_events();
        Ok(())
    }

    /// Stops two shapes from colliding with each other, or lets them again. Filters still apply, and a sensor still sees the other.
    ///
    /// # Errors
    ///
    /// If an id is stale, or both are the same.
    pub fn set_collision_between(&mut self, a: ShapeId, b: ShapeId, collide: bool) -> Result<()> {
        let (a, b) = (self.find(a)?, self.find(b)?);
        require(a != b, "a pair", "must be of two different shapes")?;
        let (pair, pairs) = ([a.min(b), a.max(b)], &mut self.ignored_pairs);
        if if collide { pairs.remove(pair).is_some() } else { pairs.insert(pair, ()).is_none() } {
            self.space.set_excluded(pair, !collide, |tag| self.contacts.remove(tag));
            self.collect_events();
        }
        Ok(())
    }

    /// Every place where two solid shapes now touch or overlap. The patch's normal points from the first shape to the
    /// second. A chain has a patch for each link in contact.
    pub fn contacts(&mut self) -> impl Iterator<Item = (ShapeId, ShapeId, ContactPatch)> + '_ {
        self.update_contacts();
        let (shapes, Contacts { all, live, .. }) = (&self.shapes, &self.contacts);
        let touching = live.iter().map(|tag| &all[tag]).filter(|(_, manifold)| manifold.gap() <= 0.0);
        touching.map(|&([a, b], found)| (shapes.id(a), shapes.id(b), patch(&found, &shapes[a].pose, &shapes[b].pose)))
    }

    /// The pairs of shapes that have begun or ceased to overlap since the last call, as they stand now.
    ///
    /// Each begin has one end, even if a shape is removed. An overlap ends at a gap of about a millimetre, so that a
    /// trembling one does not flicker.
    pub fn overlap_events(&mut self) -> impl Iterator<Item = OverlapEvent> + '_ {
        self.update_contacts();
        let Self { space, shapes, contacts: Contacts { all, live, touching, .. }, .. } = self;
        for tag in live.iter() {
            let (was_touching, (pair, manifold)) = (touching.contains(tag), all[tag]);
            if was_touching != (manifold.gap() <= if was_touching { space.tolerances().touch } else { 0.0 }) {
                touching.set(tag, !was_touching);
                space.note_touch(pair, !was_touching);
            }
        }
        space.sense(&|shape, point| shapes[shape].has_cell_at(point), |_| (Vector::zeros(), 0.0));
        self.collect_events();
        self.events.drain(..)
    }

    fn update_contacts(&mut self) {
        let Self { space, contacts, .. } = self;
        space.find_pairs();
        space.update_contacts(0, |mut tag, change, _, shapes| {
            match *change {
                Change::Parted => contacts.remove(tag),
                Change::Contact { manifold, .. } if tag != NONE => contacts.all[tag].1 = manifold,
                Change::Contact { manifold, .. } => {
                    tag = contacts.all.insert((shapes(), manifold));
                    contacts.live.insert(tag);
                }
            }
            tag
        });
    }

    /// Names the shapes of what has begun and ended, while they still have their slots.
    fn collect_events(&mut self) {
        self.contacts.parted.drain(..).for_each(|pair| self.space.note_touch(pair, false));
        self.space.report_overlaps(|Sensed { shapes, is_sensor, has_begun }| {
            self.events.push(OverlapEvent { shapes: shapes.map(|shape| self.shapes.id(shape)), is_sensor, has_begun });
        });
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

    fn ids(&self, [shape, _]: [u32; 2]) -> (ShapeId, ShapeId) {
        (self.shapes.id(shape), self.shapes.id(shape))
    }

    fn view(&self, shape: u32) -> ShapeId {
        self.shapes.id(shape)
    }

    fn owner(&self, body: ShapeId) -> Option<u32> {
        self.shapes.find(body)
    }

    fn has_cell_at(&self, shape: u32, point: Vector) -> bool {
        self.shapes[shape].has_cell_at(point)
    }
}
