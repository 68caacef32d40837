//! Bodies and shapes in the description. All of it is format version 1.

use std::collections::HashMap;

use jostle2d_base::{Arena, DAMAGED, FlatMap, NONE, Persist, Result, finite, non_negative, persist, positive, require};
use jostle2d_collision::internal::Traits;
use jostle2d_dynamics::{BodyType, Motion, RigidBody};
use jostle2d_geometry::internal::pieces;
use jostle2d_geometry::{Form, Geometry, MassProperties};
use jostle2d_math::{Pose, Position, Real, Vector};

use super::ensure;
use crate::body::{Bodies, BodyRecord, GROUND, Load, MASSES, SleepState, Stated, Wrench};
use crate::breakage::Limits;
use crate::material_table::Material;
use crate::shape::ShapeRecord;
use crate::{Shape, World};

/// Each piece, and each corner of one, takes this much in the cache or more. Shapes share geometry but not pieces, so a
/// forged file could ask for billions.
const BYTES_PER_PIECE: usize = 16;

/// The pieces that even the smallest file may have.
const SPARE_PIECES: usize = 1 << 16;

/// From its origin, along an axis: a shape's offset and size come to less. The squares of such lengths are finite.
const FARTHEST_CENTER: Real = 4e18;

struct SavedBody {
    body_type: BodyType,
    center: Position,
    angle: f64,
    velocity: (Vector, Real),
    damping: [Real; 2],
    shapes: Vec<u32>,
    mass: MassProperties,
    stated_mass: Option<Real>,
    gravity_scale: Real,
    /// Applied, held and banked.
    forces: [[Real; 3]; 3],
    user_data: u64,
    locks: jostle2d_dynamics::Locks,
    is_bullet: bool,
    is_enabled: bool,
    allows_sleep: bool,
    is_asleep: bool,
    still_time: Real,
    /// The last step's shift and turn.
    motion: (Vector, Real),
}

persist! { SavedBody {
    body_type, center, angle, velocity, damping, shapes, mass, stated_mass, gravity_scale, forces, user_data, locks,
    is_bullet, is_enabled, allows_sleep, is_asleep, still_time, motion
} }

struct SavedShape {
    /// An index into the list of geometries.
    geometry: u32,
    offset: Pose,
    density: Real,
    material: Material,
    filter: jostle2d_collision::Filter,
    traits: Traits,
    one_way: Option<Vector>,
    user_data: u64,
}

persist!(SavedShape { geometry, offset, density, material, filter, traits, one_way, user_data });

impl World {
    pub(super) fn save_bodies(&self, bytes: &mut Vec<u8>) {
        let (mut geometries, mut indices, mut shapes) = (Vec::new(), HashMap::new(), Vec::new());
        self.shapes.save_with(&mut shapes, |slot, bytes| {
            let ShapeRecord { ref geometry, offset, density, material, filter, traits, user_data, .. } =
                self.shapes[slot];
            let one_way = self.shapes[slot].one_way();
            let mut key = Vec::new();
            geometry.save(&mut key);
            let geometry = *indices.entry(key).or_insert_with(|| {
                geometries.push(geometry.clone());
                geometries.len() as u32 - 1
            });
            SavedShape { geometry, offset, density, material, filter, traits, one_way, user_data }.save(bytes);
        });
        geometries.save(bytes);
        bytes.append(&mut shapes);
        self.bodies.records.save_with(bytes, |slot, bytes| self.bodies.saved(slot).save(bytes));
        self.bodies.ignored_pairs.save(bytes);
    }

    /// Returns what [`Moment::bodies`](super::description::Moment::bodies) holds.
    #[expect(clippy::type_complexity, reason = "it is named by that field")]
    pub(super) fn load_bodies(
        &mut self,
        bytes: &mut &[u8],
        file_size: usize,
    ) -> Result<Vec<(u32, (bool, Real, Motion))>> {
        let (geometries, mut sizes) = (Vec::<Geometry>::load(bytes)?, Vec::new());
        let piece_count = |geometry: &Geometry| {
            let mut count = 1;
            pieces(geometry, Pose::IDENTITY, |_| count += 1);
            match geometry.form() {
                Form::Convex { vertices, .. } => vertices.len(),
                Form::Polygon(polygon) => polygon.parts().iter().map(Vec::len).sum(),
                _ => count,
            }
        };
        let counts: Vec<usize> = geometries.iter().map(piece_count).collect();
        self.shapes = Arena::load_with(bytes, |bytes| {
            let saved = bytes.map(SavedShape::load).transpose()?;
            sizes.push(saved.as_ref().and_then(|saved| counts.get(saved.geometry as usize)).copied().unwrap_or(0));
            let record = saved.map_or_else(|| Shape::particle().to_record(), |saved| saved.into_record(&geometries))?;
            ensure(record.material.name == 0 || self.materials.name(record.material.name).is_some()).map(|()| record)
        })?;

        let (mut bodies, mut moments) = (Bodies::default(), Vec::new());
        bodies.records = Arena::load_with(bytes, |bytes| {
            let Some(saved) = bytes.map(SavedBody::load).transpose()? else {
                bodies.push(RigidBody::default(), SleepState::default());
                return Ok(BodyRecord::default());
            };
            saved.check()?;
            let motion = Motion::new(saved.velocity.0, saved.velocity.1, saved.motion.0, saved.motion.1);
            if saved.is_enabled && saved.body_type != BodyType::Static {
                moments.push((bodies.states.len() as u32, (saved.is_asleep, saved.still_time, motion)));
            }
            let [applied, held, banked] = saved.forces.map(Wrench::from);
            bodies.loads.set(bodies.states.len() as u32, Load { applied, held, banked });
            bodies.push(saved.state(), SleepState { allows_sleep: saved.allows_sleep, ..SleepState::default() });
            Ok(saved.into_record())
        })?;
        let ignored = FlatMap::<[u32; 2], ()>::load(bytes)?;
        let is_body = |slot: u32| slot != GROUND && bodies.records.is_live(slot);
        ensure(ignored.keys_from([0; 2]).all(|[a, b]| a != b && is_body(a) && ignored.get([b, a]).is_some()))?;
        let is_ground = |record: &BodyRecord| record.is_enabled && record.shapes.is_empty();
        ensure(
            bodies.records.is_live(GROUND)
                && is_ground(&bodies.records[GROUND])
                && bodies.states[0] == RigidBody::default(),
        )?;
        bodies.ignored_pairs = ignored;
        self.bodies = bodies;

        let mut total = 0;
        for body in self.bodies.records.live() {
            let record = &self.bodies.records[body];
            for &shape in &record.shapes {
                ensure(self.shapes.is_live(shape) && std::mem::replace(&mut self.shapes[shape].body, body) == NONE)?;
                ensure(!(self.bodies.states[body as usize].is_dynamic() && self.shapes[shape].geometry.is_terrain()))?;
                total += if record.is_enabled { sizes[shape as usize] as u64 } else { 0 };
            }
        }
        ensure(self.shapes.live().all(|shape| self.shapes[shape].body != NONE))?;
        let is_in_proportion = total <= (SPARE_PIECES + file_size / BYTES_PER_PIECE) as u64;
        require(is_in_proportion, "a saved world", "must not have far more pieces than its size accounts for")?;
        self.install_bodies();
        Ok(moments)
    }

    fn install_bodies(&mut self) {
        for body in self.bodies.slots().collect::<Vec<_>>() {
            self.install_body(body);
            self.bodies.forced.set(body, self.bodies.loads[body] != Load::default());
            if self.bodies.records[body].is_enabled {
                self.graph().enlist(body);
            }
        }
        for pair in self.bodies.ignored_pairs.keys_from([0; 2]).filter(|[a, b]| a < b) {
            self.space.set_excluded(pair, true, |_| {});
        }
    }
}

impl Bodies {
    fn push(&mut self, state: RigidBody, sleep: SleepState) {
        self.states.push(state);
        self.motions.push(Motion::default());
        self.sleep_states.push(sleep);
    }

    fn saved(&self, slot: u32) -> SavedBody {
        let (record, load, index) = (&self.records[slot], &self.loads[slot], slot as usize);
        let (state, sleep, motion) = (&self.states[index], &self.sleep_states[index], &self.motions[index]);
        SavedBody {
            body_type: state.body_type,
            center: state.center,
            angle: state.angle(),
            velocity: (state.velocity, state.angular_velocity),
            damping: [state.linear_damping, state.angular_damping],
            shapes: record.shapes.to_vec(),
            mass: record.mass,
            stated_mass: record.stated.mass,
            gravity_scale: record.gravity_scale,
            forces: [load.applied, load.held, load.banked].map(Into::into),
            user_data: record.user_data,
            locks: record.locks,
            is_bullet: record.is_bullet,
            is_enabled: record.is_enabled,
            allows_sleep: sleep.allows_sleep,
            is_asleep: self.is_asleep(slot),
            still_time: sleep.still_time,
            motion: (motion.shift, motion.turn),
        }
    }
}

impl SavedBody {
    fn check(&self) -> Result<()> {
        let MassProperties { mass, center, inertia, .. } = self.mass;
        let vectors = [self.center.rounded(), self.center.remainder(), self.velocity.0, self.motion.0];
        let numbers = [self.angle as Real, self.velocity.1, self.motion.1, self.still_time, inertia];
        // Motion and summed forces can outgrow what a call accepts.
        ensure(
            vectors
                .iter()
                .flatten()
                .chain(&numbers)
                .chain(self.forces.as_flattened())
                .all(|number| number.abs() < 1e37),
        )?;
        ensure(center.iter().all(|coordinate| coordinate.abs() < FARTHEST_CENTER))?;
        non_negative("damping", self.damping[0]).and(non_negative("damping", self.damping[1]))?;
        finite("gravity scale", self.gravity_scale).and(positive("mass", self.stated_mass.unwrap_or(1.0)))?;
        ensure(!self.is_asleep || (self.allows_sleep && self.velocity == Default::default()))?;
        ensure(match self.body_type {
            BodyType::Dynamic => MASSES.contains(&mass) && inertia >= 0.0,
            _ => self.mass == MassProperties::default(),
        })
    }

    fn state(&self) -> RigidBody {
        let mut state = RigidBody::default();
        state.set_angle(self.angle);
        (state.body_type, state.center, (state.velocity, state.angular_velocity)) =
            (self.body_type, self.center, self.velocity);
        [state.linear_damping, state.angular_damping] = self.damping;
        state
    }

    fn into_record(self) -> BodyRecord {
        let Self { mass, stated_mass, gravity_scale, user_data, locks, is_bullet, is_enabled, .. } = self;
        let shapes = self.shapes.into();
        let stated = Stated { mass: stated_mass, ..Stated::default() };
        BodyRecord { shapes, mass, stated, gravity_scale, user_data, locks, is_bullet, is_enabled, is_frozen: false }
    }
}

impl SavedShape {
    fn into_record(self, geometries: &[Geometry]) -> Result<ShapeRecord> {
        let Self { geometry, offset, density, material, filter, traits, one_way, user_data } = self;
        let geometry = geometries.get(geometry as usize).ok_or(DAMAGED)?.clone();
        let record = ShapeRecord {
            body: NONE,
            material,
            geometry,
            offset,
            density,
            filter,
            user_data,
            has_many_pieces: false,
            traits,
            limits: Limits::NONE,
            blocked_side: one_way.unwrap_or_default(),
        };
        let is_unit = |vector: Vector| (vector.norm() - 1.0).abs() < 1e-3;
        ensure(is_unit(offset.rotation * Vector::x()) && one_way.is_none_or(is_unit))?;
        Shape::from_record(&record, None).to_record().map(|_| record)
    }
}
