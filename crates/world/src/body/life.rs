//! Adding, finding, disabling and removing bodies.

use jostle2d_base::{BodyId, Key, Result, require};
use jostle2d_collision::internal::Mobility;
use jostle2d_dynamics::{BodyType, Motion, RigidBody};
use jostle2d_math::{Position, Rotation, Vector};
use smallvec::SmallVec;

use super::{Bodies, Body, BodyMut, BodyRecord, BodyRef, GROUND, SleepState, weigh};
use crate::World;
use crate::shape::ShapeRecord;

impl World {
    pub(crate) fn add_ground(&mut self) {
        self.insert_body(BodyRecord { is_enabled: true, ..BodyRecord::default() }, RigidBody::default());
        self.space.add_owner(GROUND, Mobility::Fixed, Position::default(), Rotation::IDENTITY);
    }

    fn insert_body(&mut self, record: BodyRecord, state: RigidBody) -> BodyId {
        let bodies = &mut self.bodies;
        let id = bodies.records.insert(record);
        let (slot, count) = (id.slot() as usize, bodies.records.slots().len());
        bodies.states.grow_with(count, || state);
        bodies.motions.grow_with(count, Motion::default);
        bodies.sleep_states.grow_with(count, SleepState::default);
        (bodies.states[slot], bodies.motions[slot], bodies.sleep_states[slot]) =
            (state, Motion::default(), SleepState::default());
        id
    }

    /// Adds a body with its shapes, or says what is wrong with it.
    ///
    /// # Errors
    ///
    /// If a value of the body or of a shape is out of range, or if the body would be dynamic with terrain on it, or
    /// with no mass or one out of range.
    pub fn add_body(&mut self, body: Body) -> Result<BodyId> {
        body.check()?;
        let count = body.shapes.len();
        let record = |index: usize| body.shapes[index].to_record().map_err(|error| error.in_shape(index, count));
        let shapes: SmallVec<[ShapeRecord; 2]> = (0..count).map(record).collect::<Result<_>>()?;
        let mass = weigh(body.body_type, shapes.iter(), body.stated)?;

        let mut state = RigidBody::default();
        state.set_angle(body.angle);
        state.center = body.position + state.rotation() * mass.center;
        (state.body_type, state.velocity, state.angular_velocity) =
            (body.body_type, body.velocity, body.angular_velocity);
        (state.linear_damping, state.angular_damping) = (body.linear_damping, body.angular_damping);
        let Body { gravity_scale, user_data, locks, is_bullet, is_enabled, .. } = body;
        let record = BodyRecord {
            mass,
            stated: body.stated,
            gravity_scale,
            user_data,
            locks,
            is_bullet,
            is_enabled,
            ..BodyRecord::default()
        };
        let id = self.insert_body(record, state);
        let slot = id.slot();
        for (record, shape) in shapes.into_iter().zip(&body.shapes) {
            self.insert_shape(slot, record, shape);
        }
        self.bodies.sleep_states[slot as usize].allows_sleep = body.allows_sleep;
        self.install_body(slot);
        if body.is_frozen {
            self.freeze(slot);
        }
        if !is_enabled {
            return Ok(id);
        }
        let is_still = body.velocity == Vector::zeros() && body.angular_velocity == 0.0;
        let starts_asleep = body.is_asleep && is_still && body.allows_sleep && self.settings.allows_sleep;
        if starts_asleep && body.body_type != BodyType::Static {
            self.islands.add_asleep(slot);
            self.bodies.sleepers += 1;
            return Ok(id);
        }
        self.graph().enlist(slot);
        // A dynamic body wakes what it touches through its contacts. One that stands still by itself does not.
        if body.body_type != BodyType::Dynamic {
            self.wake_overlapped(slot);
        }
        Ok(id)
    }

    /// Puts a body that has its record, its state and its shapes into the space. It is on no island yet.
    pub(crate) fn install_body(&mut self, body: u32) {
        self.derive_from_mass(body);
        let state = &self.bodies.states[body as usize];
        self.space.add_owner(body, self.bodies.mobility(body), state.center, state.rotation());
        self.add_all_pieces(body);
    }

    fn add_all_pieces(&mut self, body: u32) {
        for index in 0..self.bodies.records[body].shapes.len() {
            self.add_pieces(self.bodies.records[body].shapes[index]);
        }
    }

    /// Removes a body with its shapes, constraints and controller, and says whether it was there.
    pub fn remove_body(&mut self, id: BodyId) -> bool {
        let Ok(body) = self.bodies.find(id) else { return false };
        self.set_enabled(body, false);
        self.particles.release(id);
        self.controllers.release(body);
        self.bodies.kept_velocities.remove(body);
        self.bodies.courses.remove(body);
        while let Some(&joint) = self.bodies.joints[body].last() {
            self.graph().drop_constraint(joint);
        }
        self.space.clear_owner(body, |_| {});
        let partner = |bodies: &Bodies| bodies.ignored_pairs.keys_from([body, 0]).next().filter(|pair| pair[0] == body);
        while let Some([_, other]) = partner(&self.bodies) {
            self.bodies.ignored_pairs.remove([body, other]);
            self.bodies.ignored_pairs.remove([other, body]);
        }
        std::mem::take(&mut self.bodies.records[body]).shapes.into_iter().for_each(|shape| self.free_shape(shape));
        self.bodies.loads.take(body);
        self.bodies.added_masses.take(body);
        self.bodies.forced.remove(body);
        self.bodies.settled.remove(body);
        self.bodies.settled_before.remove(body);
        self.bodies.records.free(body);
        true
    }

    pub(crate) fn set_enabled(&mut self, body: u32, is_enabled: bool) {
        if self.bodies.records[body].is_enabled == is_enabled {
            return;
        }
        if !is_enabled {
            self.withdraw(body);
        }
        self.bodies.records[body].is_enabled = is_enabled;
        self.bodies.sleep_states[body as usize].can_move =
            is_enabled && self.bodies.states[body as usize].body_type != BodyType::Static;
        if is_enabled {
            self.add_all_pieces(body);
            self.graph().enlist(body);
            self.graph().disturb(body);
            self.wake_overlapped(body);
        } else {
            self.graph().edit_space(|space, ended| space.remove_pieces(body, ended));
            self.graph().review_links(body, &mut Vec::new());
        }
    }

    /// A body to read, unless the id is stale.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<BodyRef<'_>> {
        self.bodies.find(id).ok().map(|slot| BodyRef::new(self, slot))
    }

    /// A body to edit, unless the id is stale.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        self.bodies.find(id).map(|slot| BodyMut::new(self, slot))
    }

    /// Every body. A new one may take the place of one that was removed.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.bodies.slots().map(|slot| BodyRef::new(self, slot))
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.bodies.records.count() - 1
    }

    /// The bodies whose sprites may need moving: those that were awake at some time in the last
    /// [`step`](World::step) or [`advance`](World::advance), and those that were woken, stopped or teleported just
    /// before it or since.
    pub fn moved_bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        let Bodies { awake, settled, settled_before, .. } = &self.bodies;
        let still = settled_before.iter().filter(|&slot| !settled.contains(slot)).chain(settled.iter());
        awake.iter().chain(still.filter(|&slot| !awake.contains(slot))).map(|slot| BodyRef::new(self, slot))
    }

    /// Whether a body is among the [`moved_bodies`](World::moved_bodies).
    #[inline]
    pub fn has_moved(&self, id: BodyId) -> bool {
        let Bodies { awake, settled, settled_before, records, .. } = &self.bodies;
        [awake, settled, settled_before].iter().any(|set| set.contains(id.slot())) && records.find(id).is_some()
    }

    /// The pairs of bodies that have been [stopped from colliding](World::set_collision_between), each once.
    pub fn pairs_without_collision(&self) -> impl Iterator<Item = [BodyId; 2]> {
        let pairs = self.bodies.ignored_pairs.keys_from([0; 2]).filter(|[a, b]| a < b);
        pairs.map(|pair| pair.map(|body| self.bodies.records.id(body)))
    }

    /// Whether two bodies have not been [stopped from colliding](World::set_collision_between).
    ///
    /// # Errors
    ///
    /// If an id is stale.
    pub fn collision_between(&self, a: BodyId, b: BodyId) -> Result<bool> {
        Ok(self.bodies.ignored_pairs.get([self.bodies.find(a)?, self.bodies.find(b)?]).is_none())
    }

    /// Stops two bodies from colliding with each other, or lets them again. Filters and constraints still apply.
    ///
    /// # Errors
    ///
    /// If an id is stale, or both are the same.
    pub fn set_collision_between(&mut self, a: BodyId, b: BodyId, collide: bool) -> Result<()> {
        let (a, b) = (self.bodies.find(a)?, self.bodies.find(b)?);
        require(a != b, "a pair", "must be of two different bodies")?;
        let pairs = &mut self.bodies.ignored_pairs;
        if [[a, b], [b, a]]
            .map(|pair| if collide { pairs.remove(pair).is_some() } else { pairs.insert(pair, ()).is_none() })
            == [true; 2]
        {
            self.graph().edit_space(|space, ended| space.set_excluded([a, b], !collide, ended));
            [a, b].into_iter().for_each(|body| self.graph().wake_if_dynamic(body));
        }
        Ok(())
    }
}
