//! A hash of all that a game can see of a run: states, events and the answers to queries.

use jostle2d::prelude::*;
use jostle2d::{ContactEvent, Hit, Result};

use crate::dice::Dice;

/// FNV-1a, since the standard library's hasher may change with any release.
const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const PRIME: u64 = 0x0100_0000_01b3;

/// In metres: queries reach this far, from points this near the origin, where every scene is busy.
const QUERY_REACH: Real = 12.0;

pub(crate) struct Digest(u64);

impl Digest {
    pub(crate) fn new() -> Self {
        Self(OFFSET_BASIS)
    }

    pub(crate) fn value(&self) -> u64 {
        self.0
    }

    pub(crate) fn observe(&mut self, world: &World, dice: &mut Dice) -> Result<()> {
        self.words([world.state_hash()]);
        world.events().iter().for_each(|event| self.event(event));

        let (query, probe) = (world.query(), Geometry::capsule(0.5, 0.2)?);
        let (from, to) = (dice.vector(QUERY_REACH), dice.vector(QUERY_REACH));
        let pose = Pose::new(from, dice.between(-3.0, 3.0));
        self.hits(query.cast_ray(Ray::between(from, to))?);
        self.hits(query.cast_ray_all(Ray::between(from, to))?);
        self.hits(query.cast_shape(&probe, pose, to - from)?);
        self.hits(query.overlapping(&probe, pose, 1.0)?);
        self.hits(query.nearest(to, QUERY_REACH)?);
        Ok(())
    }

    fn event(&mut self, event: &Event) {
        match event {
            Event::BeginContact(contact) => self.pair(0, contact),
            Event::EndContact(contact) => self.pair(1, contact),
            Event::BeginSensor(overlap) => self.pair(2, overlap),
            Event::EndSensor(overlap) => self.pair(3, overlap),
            Event::Impact(impact) | Event::ContactBroken(impact) => {
                self.pair(4, &impact.contact);
                self.reals([impact.point.x, impact.point.y, impact.normal.x, impact.normal.y, impact.impulse]);
            }
            Event::Sleep(sleeper) => self.words([5, sleeper.body.to_bits()]),
            Event::Wake(sleeper) => self.words([6, sleeper.body.to_bits()]),
            Event::ConstraintBroken(broken) => {
                self.words([7, broken.constraint.to_bits()]);
                self.reals([broken.force.x, broken.force.y, broken.torque]);
            }
            Event::LinkTorn(tear) => self.words([8, tear.system.to_bits(), tear.link.to_bits()]),
            Event::BeginParticleContact(event) => self.words([9, event.system.to_bits(), event.shape.to_bits()]),
            Event::EndParticleContact(event) => self.words([10, event.system.to_bits(), event.shape.to_bits()]),
            // Such as a body that was set aside, which would make a scene that has blown up look steady.
            other => panic!("no scene should cause {other:?}"),
        }
    }

    fn pair(&mut self, kind: u64, contact: &ContactEvent) {
        self.words([kind, contact.shapes[0].to_bits(), contact.shapes[1].to_bits()]);
    }

    fn hits(&mut self, hits: impl IntoIterator<Item = Hit>) {
        for hit in hits {
            self.words([hit.shape.to_bits()]);
            self.reals([hit.point.x, hit.point.y, hit.normal.x, hit.normal.y, hit.distance]);
        }
    }

    fn reals(&mut self, reals: impl IntoIterator<Item = Real>) {
        self.words(reals.into_iter().map(|real| real.to_bits().into()));
    }

    fn words(&mut self, words: impl IntoIterator<Item = u64>) {
        let bytes = words.into_iter().flat_map(u64::to_le_bytes);
        self.0 = bytes.fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME));
    }
}
