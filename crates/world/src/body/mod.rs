//! Bodies: how they are described, stored, read and edited.

mod builder;
mod course;
mod edit;
mod life;
mod load;
mod mass;
mod poses;
mod suspension;
mod trend;
mod view;
mod waking;

use jostle2d_base::{Arena, BitSet, BodyId, Error, FlatMap, Result, Sparse, Tracked, cached, copied, persist};
use jostle2d_collision::internal::{Mobility, Risk};
use jostle2d_constraints::{End, Ends};
use jostle2d_dynamics::{ActiveList, BodyType, Locks, Motion, RigidBody};
use jostle2d_geometry::MassProperties;
use jostle2d_math::{Real, Vector};
use smallvec::SmallVec;

pub use self::builder::Body;
pub(crate) use self::course::Course;
pub use self::edit::BodyMut;
pub(crate) use self::load::{AddedMass, Load, Wrench};
pub(crate) use self::mass::{MASSES, Stated, weigh};
pub use self::poses::BodyPose;
pub(crate) use self::trend::Trend;
pub use self::view::BodyRef;
use crate::builder::Settings;

/// The slot of a hidden static body at the origin, which stands for the world in constraints.
pub(crate) const GROUND: u32 = 0;

/// All lists are indexed by slot. They are split by how often a step reads them.
#[derive(Debug, Default)]
pub(crate) struct Bodies {
    pub(crate) records: Arena<BodyId, BodyRecord>,
    pub(crate) states: Tracked<RigidBody>,
    /// Of the last step, which is also what interpolation goes back along.
    pub(crate) motions: Tracked<Motion>,
    pub(crate) sleep_states: Tracked<SleepState>,
    /// Only those of slow bodies are up to date.
    pub(crate) trends: Sparse<Trend>,
    /// Of dangling limbs: where the centre and the outline have been, and for how many seconds.
    pub(crate) limb_places: Sparse<((Vector, Real), Real)>,
    pub(crate) joints: Sparse<SmallVec<[u32; 4]>>,
    /// How many equations of those joints are springs.
    pub(crate) springs: Sparse<u32>,
    pub(crate) loads: Sparse<Load>,
    pub(crate) added_masses: Sparse<AddedMass>,
    /// Within a step: the bodies that have added mass, as they were without it.
    pub(crate) unladen: Vec<(u32, RigidBody)>,
    pub(crate) awake: BitSet,
    pub(crate) active_list: ActiveList,
    /// In the order of that list.
    pub(crate) poses: Tracked<BodyPose>,
    pub(crate) sleepers: usize,
    /// Bodies that have stopped being awake, or were teleported, since the last call that steps returned.
    pub(crate) settled: BitSet,
    /// What `settled` held when that call returned.
    pub(crate) settled_before: BitSet,
    pub(crate) forced: BitSet,
    /// Pairs that the user has stopped from colliding, each both ways round.
    pub(crate) ignored_pairs: FlatMap<[u32; 2], ()>,
    /// The velocities with which frozen bodies, and those that were put to sleep, will go on.
    pub(crate) kept_velocities: FlatMap<u32, (Vector, Real)>,
    /// Of the kinematic bodies that have been told where to go.
    pub(crate) courses: FlatMap<u32, Course>,
    /// For each task that looks at the motions: the bodies that it left for a closer look.
    pub(crate) held_back: Vec<Vec<(u32, Risk)>>,
    /// While contacts are scanned: the bodies that are not at rest. Unlike `sleep_states`, it stays in the cache.
    pub(crate) restless: BitSet,
    /// By island, while dangling limbs are looked for.
    pub(crate) reposes: Vec<crate::step::Repose>,
}

copied!(Bodies { records, states, motions, sleep_states, trends, limb_places, joints, springs, loads, added_masses, awake, active_list, poses, sleepers, settled, settled_before, forced, ignored_pairs, kept_velocities, courses, ..unladen, held_back, restless, reposes });

cached!(Bodies { states, motions, sleep_states, trends, limb_places, joints, added_masses, awake, active_list, sleepers, settled, settled_before, forced, ..records, poses, springs, loads, unladen, ignored_pairs, kept_velocities, courses, held_back, restless, reposes });

#[derive(Debug, Default)]
pub(crate) struct BodyRecord {
    pub(crate) shapes: SmallVec<[u32; 4]>,
    /// Zero unless the body is dynamic.
    pub(crate) mass: MassProperties,
    pub(crate) stated: Stated,
    pub(crate) gravity_scale: Real,
    pub(crate) user_data: u64,
    pub(crate) locks: Locks,
    pub(crate) is_bullet: bool,
    pub(crate) is_enabled: bool,
    pub(crate) is_frozen: bool,
}

copied!(BodyRecord { shapes, mass, stated, gravity_scale, user_data, locks, is_bullet, is_enabled, is_frozen });

/// What sleep goes by.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SleepState {
    /// For how long the body has been slower than the sleep speed, in seconds.
    pub(crate) still_time: Real,
    /// How far its outline reaches from its centre of mass.
    pub(crate) extent: Real,
    /// It was so in the last step.
    pub(crate) is_slow: bool,
    pub(crate) allows_sleep: bool,
    pub(crate) is_dynamic: bool,
    /// The body is enabled, and not static.
    pub(crate) can_move: bool,
}

persist!(SleepState { still_time, extent, is_slow, allows_sleep, is_dynamic, can_move });

impl Bodies {
    pub(crate) fn find(&self, id: BodyId) -> Result<u32> {
        self.records.find(id).filter(|&slot| slot != GROUND).ok_or(Error::not_found("body"))
    }

    /// The slots of the user's bodies.
    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> + '_ {
        self.records.live().skip(1)
    }

    #[inline]
    pub(crate) fn is_asleep(&self, body: u32) -> bool {
        self.sleep_states[body as usize].can_move && !self.awake.contains(body)
    }

    /// Whether the body is awake, and could push a sleeper: a kinematic one must be moving for that.
    #[inline]
    pub(crate) fn is_stirring(&self, body: u32) -> bool {
        let state = &self.states[body as usize];
        self.awake.contains(body)
            && (state.is_dynamic() || state.velocity != Vector::zeros() || state.angular_velocity != 0.0)
    }

    /// Whether a body has been slow for long enough, and would stay put.
    pub(crate) fn is_tired(&self, body: u32, settings: &Settings) -> bool {
        self.sleep_states[body as usize].still_time >= settings.sleep_time && self.trends[body].stays_put(settings)
    }

    /// Notes the awake bodies that were too fast to sleep in the last step, or have been disturbed since.
    pub(crate) fn note_restless(&mut self) {
        let is_restless = |sleep: &SleepState| !sleep.is_slow || sleep.still_time <= 0.0;
        self.restless.select(&self.awake, |body| is_restless(&self.sleep_states[body as usize]));
    }

    /// Whether neither body is among those last [noted](Self::note_restless).
    #[inline]
    pub(crate) fn are_at_rest(&self, [a, b]: [u32; 2]) -> bool {
        !(self.restless.contains(a) | self.restless.contains(b))
    }

    pub(crate) fn ends(&self, bodies: [u32; 2], dt: Real) -> Ends<'_> {
        let [a, b] = bodies.map(|body| End::new(&self.states[body as usize], self.records[body].mass.center));
        Ends::new(a, b, dt)
    }

    pub(crate) fn mobility(&self, body: u32) -> Mobility {
        match self.states[body as usize].body_type {
            BodyType::Dynamic if self.records[body].is_bullet => Mobility::Bullet,
            BodyType::Dynamic => Mobility::Pushed,
            BodyType::Kinematic => Mobility::Driven,
            _ => Mobility::Fixed,
        }
    }
}
