//! Shapes: geometry with a place on a body, a surface and a filter.

mod builder;
mod cells;
mod edit;
mod reshape;
mod view;

use jostle2d_base::{Error, Key, Result, ShapeId};
use jostle2d_collision::Filter;
use jostle2d_collision::internal::{CollisionRules, Traits};
use jostle2d_geometry::internal::Piece;
use jostle2d_geometry::{Geometry, MassProperties};
use jostle2d_math::{Pose, Real, Vector};
use smallvec::SmallVec;

pub use self::builder::Shape;
pub use self::edit::ShapeMut;
pub use self::view::ShapeRef;
use crate::World;
use crate::body::{Stated, weigh};
use crate::breakage::Limits;
use crate::material_table::Material;

pub(crate) type Shapes = jostle2d_base::Arena<ShapeId, ShapeRecord>;

#[derive(Clone, Debug)]
pub(crate) struct ShapeRecord {
    pub(crate) body: u32,
    pub(crate) material: Material,
    pub(crate) geometry: Geometry,
    pub(crate) offset: Pose,
    pub(crate) density: Real,
    pub(crate) filter: Filter,
    pub(crate) user_data: u64,
    pub(crate) has_many_pieces: bool,
    /// Those that the user sets, but for `one_way`.
    pub(crate) traits: Traits,
    /// A unit vector in the shape's frame, or zero.
    pub(crate) blocked_side: Vector,
    pub(crate) limits: Limits,
}

impl ShapeRecord {
    /// How far it reaches from a place in its body's frame, along either axis.
    pub(crate) fn reach_from(&self, place: Vector) -> Real {
        let bounds = self.geometry.aabb(Pose { position: self.offset.position - place, ..self.offset });
        bounds.min.abs().sup(&bounds.max.abs()).max()
    }

    pub(crate) fn one_way(&self) -> Option<Vector> {
        Some(self.blocked_side).filter(|side| *side != Vector::zeros())
    }
}

impl World {
    fn rules_of(&self, shape: u32) -> CollisionRules {
        let record @ &ShapeRecord { body, filter, mut traits, offset, blocked_side, .. } = &self.shapes[shape];
        traits.set(Traits::ONE_WAY, record.one_way().is_some());
        traits.set(Traits::SEES_SENSORS, traits.contains(Traits::SENSOR | Traits::SEES_SENSORS));
        if self.controllers.of_body(body).is_some() || self.breakage.is_breaking_through(self.shapes.id(shape)) {
            traits.insert(Traits::HOOKED);
        }
        CollisionRules { filter, traits, blocked_side: offset.rotation * blocked_side }
    }

    /// A shape to read, unless the id is stale.
    pub fn shape(&self, id: ShapeId) -> Option<ShapeRef<'_>> {
        self.shapes.find(id).map(|slot| ShapeRef::new(self, slot))
    }

    /// A shape to edit, unless the id is stale.
    pub fn shape_mut(&mut self, id: ShapeId) -> Result<ShapeMut<'_>> {
        self.shapes.find(id).map(|slot| ShapeMut::new(self, slot)).ok_or(Error::not_found("shape"))
    }

    /// Removes a shape, and says whether it was there. A dynamic body that would be left with no mass keeps what it had.
    pub fn remove_shape(&mut self, id: ShapeId) -> bool {
        let Some(shape) = self.shapes.find(id) else { return false };
        let body = self.shapes[shape].body;
        self.remove_pieces(shape);
        self.bodies.records[body].shapes.retain(|other| *other != shape);
        self.free_shape(shape);
        let (body_type, record) = (self.bodies.states[body as usize].body_type, &self.bodies.records[body]);
        let (stated, before) = (record.stated, record.mass);
        let as_before = Stated { mass: Some(before.mass), ..stated };
        let mass = self.weigh_as(body, body_type, stated).or_else(|_| self.weigh_as(body, body_type, as_before));
        self.set_mass_properties(body, mass.unwrap_or(before));
        true
    }

    pub(crate) fn free_shape(&mut self, shape: u32) {
        self.breakage.watched.remove(shape);
        self.shapes.free(shape);
    }

    pub(crate) fn add_shape(&mut self, body: u32, shape: &Shape) -> Result<ShapeId> {
        let record = shape.to_record()?;
        let mass = self.weigh_with(body, None, &record)?;
        let id = self.insert_shape(body, record, shape);
        self.graph().wake(body);
        self.set_mass_properties(body, mass);
        self.add_pieces(id.slot());
        self.wake_near_shape(id.slot(), -self.space.tolerances().graze);
        Ok(id)
    }

    /// What a body would weigh with one more shape, and without the one that it is `replacing`.
    fn weigh_with(&self, body: u32, replacing: Option<u32>, shape: &ShapeRecord) -> Result<MassProperties> {
        let record = &self.bodies.records[body];
        let own = record.shapes.iter().map(|&slot| if Some(slot) == replacing { shape } else { &self.shapes[slot] });
        weigh(
            self.bodies.states[body as usize].body_type,
            own.chain(replacing.is_none().then_some(shape)),
            record.stated,
        )
    }

    pub(crate) fn insert_shape(&mut self, body: u32, mut record: ShapeRecord, shape: &Shape) -> ShapeId {
        record.body = body;
        record.material.name = shape.material.as_deref().map_or(0, |name| self.materials.intern(name));
        let id = self.shapes.insert(record);
        self.breakage.watch(id.slot(), shape.limits);
        self.bodies.records[body].shapes.push(id.slot());
        id
    }

    pub(crate) fn add_pieces(&mut self, shape: u32) {
        let (body, rules) = (self.shapes[shape].body, self.rules_of(shape));
        if self.bodies.records[body].is_enabled {
            let mut pieces = SmallVec::<[Piece; 1]>::new();
            self.each_piece(shape, |piece| pieces.push(piece));
            self.shapes[shape].has_many_pieces =
                pieces.len() > 1 || matches!(self.shapes[shape].geometry.form(), jostle2d_geometry::Form::Grid(_));
            pieces.into_iter().for_each(|piece| self.space.add_piece(body, shape, piece, &rules));
        }
    }

    pub(crate) fn renew_rules(&mut self, shape: u32) {
        let (body, rules) = (self.shapes[shape].body, self.rules_of(shape));
        self.graph().edit_space(|space, ended| space.set_rules(body, shape, &rules, ended));
    }

    /// The same, unless the shape is gone.
    pub(crate) fn renew_rules_of(&mut self, shape: ShapeId) {
        self.shapes.find(shape).into_iter().for_each(|shape| self.renew_rules(shape));
    }

    pub(crate) fn renew_rules_of_body(&mut self, body: u32) {
        self.bodies.records[body].shapes.clone().into_iter().for_each(|shape| self.renew_rules(shape));
    }

    fn remove_pieces(&mut self, shape: u32) {
        let body = self.shapes[shape].body;
        self.graph().wake(body);
        self.wake_near_shape(shape, self.space.tolerances().contact);
        self.with_pieces(shape, |world, proxies| {
            world.graph().edit_space(|space, ended| space.remove_listed_pieces(body, proxies, ended));
        });
    }

    /// Wakes what lies within `gap` of a shape. The rest of its body is not looked at, since that may be a whole level.
    fn wake_near_shape(&mut self, shape: u32, gap: Real) {
        if self.bodies.records[self.shapes[shape].body].is_enabled {
            self.particles.wake_in(&ShapeRef::new(self, shape).aabb().padded(self.space.tolerances().contact));
        }
        if self.bodies.sleepers > 0 {
            self.with_pieces(shape, |world, proxies| {
                world.wake_found(|space, found| {
                    proxies.iter().for_each(|&proxy| space.neighbors_of_piece(proxy, gap, &mut *found));
                });
            });
        }
    }

    fn with_pieces(&mut self, shape: u32, work: impl FnOnce(&mut Self, &[u32])) {
        self.with_list(|world, proxies| {
            world.space.list_pieces(world.shapes[shape].body, shape, || ShapeRef::new(world, shape).aabb(), proxies);
            work(world, proxies);
        });
    }
}
