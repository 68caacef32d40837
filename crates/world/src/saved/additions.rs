//! What format version 2 has added to the end of the description. A world that has none of it writes nothing.

use jostle2d_base::{Digest, FlatMap, Persist, Result, ShapeId, is_finite, persist};
use jostle2d_dynamics::{BodyType, Motion};
use jostle2d_math::{Real, Vector};

use super::{Loader, ensure};
use crate::World;
use crate::body::{Course, GROUND, Stated};
use crate::breakage::Limits;

/// The first five are by the slots of bodies and shapes.
#[derive(Default)]
struct Additions {
    centers_and_inertias: FlatMap<u32, (Option<Vector>, Option<Real>)>,
    frozen: FlatMap<u32, ()>,
    kept_velocities: FlatMap<u32, (Vector, Real)>,
    courses: FlatMap<u32, Course>,
    limits: FlatMap<u32, Limits>,
    broken: FlatMap<[ShapeId; 2], ()>,
}

persist!(Additions { centers_and_inertias, frozen, kept_velocities, courses, limits, broken });

impl World {
    /// Unless there are none, and no controllers either.
    fn additions(&self) -> Option<Additions> {
        let (kept_velocities, courses) = (self.bodies.kept_velocities.clone(), self.bodies.courses.clone());
        let mut all =
            Additions { kept_velocities, courses, broken: self.breakage.broken.clone(), ..Additions::default() };
        for (body, record) in self.bodies.slots().map(|body| (body, &self.bodies.records[body])) {
            if record.stated.center.is_some() || record.stated.inertia.is_some() {
                all.centers_and_inertias.insert(body, (record.stated.center, record.stated.inertia));
            }
            if record.is_frozen {
                all.frozen.insert(body, ());
            }
        }
        self.breakage.watched.iter().for_each(|shape| _ = all.limits.insert(shape, self.shapes[shape].limits));
        let counts = [
            all.centers_and_inertias.entries().len(),
            all.kept_velocities.entries().len(),
            all.courses.entries().len(),
            all.limits.entries().len(),
            all.broken.entries().len(),
        ];
        (counts != [0; 5] || self.controllers.has_had_any()).then_some(all)
    }

    pub(super) fn save_additions(&self, bytes: &mut Vec<u8>) {
        if let Some(additions) = self.additions() {
            additions.save(bytes);
            self.controllers.save(bytes);
        }
    }

    pub(crate) fn digest_additions(&self, digest: &mut Digest) {
        if let Some(additions) = self.additions() {
            digest.add(&additions);
            self.controllers.digest(digest);
        }
    }

    /// `moments` are those of [`Moment::bodies`](super::description::Moment::bodies).
    pub(super) fn load_additions(
        &mut self,
        bytes: &mut &[u8],
        loader: &Loader,
        moments: &[(u32, (bool, Real, Motion))],
    ) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let Additions { centers_and_inertias, frozen, kept_velocities, courses, limits, broken } =
            Additions::load(bytes)?;
        let is_body = |world: &Self, slot: u32| slot != GROUND && world.bodies.records.is_live(slot);
        for &(body, (center, inertia)) in centers_and_inertias.entries() {
            ensure(is_body(self, body))?;
            let stated = &mut self.bodies.records[body].stated;
            *stated = Stated { center, inertia, ..*stated };
            stated.check()?;
        }
        for &(body, ()) in frozen.entries() {
            ensure(is_body(self, body) && kept_velocities.get(body).is_some())?;
            self.freeze(body);
        }
        let is_asleep =
            |body: u32| moments.binary_search_by_key(&body, |moment| moment.0).is_ok_and(|index| moments[index].1.0);
        let is_kinematic =
            |body: u32| is_body(self, body) && self.bodies.states[body as usize].body_type == BodyType::Kinematic;
        ensure(kept_velocities.keys_from(0).all(|body| frozen.get(body).is_some() || is_asleep(body)))?;
        ensure(courses.keys_from(0).all(is_kinematic) && is_finite(&courses) && is_finite(&kept_velocities))?;
        (self.bodies.kept_velocities, self.bodies.courses) = (kept_velocities, courses);
        for &(shape, limits) in limits.entries() {
            ensure(self.shapes.is_live(shape)).and(limits.check())?;
            self.shapes[shape].limits = limits;
            self.breakage.watch(shape, limits);
        }
        self.breakage.broken = broken.clone();
        broken.entries().iter().for_each(|&([mover, _], ())| self.renew_rules_of(mover));
        self.load_controllers(bytes, loader)
    }
}
