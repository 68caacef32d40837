use std::fmt::Debug;

use jostle2d_base::{BitSet, Result, positive, require};
use jostle2d_math::Real;
use jostle2d_parallel::Executor;

use crate::islands::Islands;
use crate::{Contact, ContactForces, ContactSoftness, Joint, RigidBody};

/// Bodies, contacts or joints in stable slots: which of them take part, and what has changed since the last step.
///
/// A solver that keeps nothing between steps needs only `all` and `active`. One that does applies `removed`, then
/// `added`, then `changed`. A slot is in both `removed` and `added` when it has started afresh.
#[derive(Debug)]
#[non_exhaustive]
pub struct Slots<'a, T> {
    /// Every slot. One that takes no part, and that no active slot refers to, may hold anything finite.
    pub all: &'a [T],
    /// The slots that take part in this step.
    pub active: &'a [u32],
    /// Active in the last step, and since taken out.
    pub removed: &'a [u32],
    /// Active now, and new to the solver.
    pub added: &'a [u32],
    /// Active in both steps, with new data, or on a body that was added or removed. Bodies are never listed here:
    /// their data is new on every step.
    pub changed: &'a [u32],
}

impl<T> Clone for Slots<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slots<'_, T> {}

impl<'a, T> Slots<'a, T> {
    /// These slots, with no changes listed.
    pub fn new(all: &'a [T], active: &'a [u32]) -> Self {
        Self { all, active, removed: &[], added: &[], changed: &[] }
    }

    /// The active slots with their items.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &'a T)> + use<'a, T> {
        let all = self.all;
        self.active.iter().map(move |&slot| (slot, &all[slot as usize]))
    }

    /// The slots that were active in the last step.
    pub fn last_solved(&self) -> BitSet {
        let mut solved = self.unchanged();
        self.changed.iter().chain(self.removed).for_each(|&slot| _ = solved.insert(slot));
        solved
    }

    /// The slots that are active, and just as they were in the last step.
    pub fn unchanged(&self) -> BitSet {
        let mut same: BitSet = self.active.iter().copied().collect();
        self.added.iter().chain(self.changed).for_each(|&slot| _ = same.remove(slot));
        same
    }
}

impl<T> std::ops::Index<u32> for Slots<'_, T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        &self.all[slot as usize]
    }
}

/// Knows how thick bodies are, which their masses and contacts do not tell.
pub trait Thicknesses: Debug + Sync {
    /// That of a body's thinnest convex part.
    fn of(&self, body: u32) -> Real;
}

/// One step's work for a [`Solver`](crate::Solver).
///
/// The active bodies are the awake ones, dynamic and kinematic. An active contact or joint has an active dynamic body
/// on one side. A body on the other side that is not active stands still, and has no inverse mass.
///
/// ```
/// use jostle2d_dynamics::{Problem, RigidBody, Slots};
/// use jostle2d_parallel::Executor;
///
/// let (bodies, executor) = ([RigidBody::fixed([0.0, 0.0]), RigidBody::dynamic([0.0, 2.0], 1.0, 0.1)?], Executor::serial());
/// let problem = Problem::new(1.0 / 60.0, Slots::new(&bodies, &[1]), &executor);
/// problem.check()?;
/// assert_eq!(problem.bodies.iter().count(), 1);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Problem<'a> {
    /// The length of the step, in seconds.
    pub dt: Real,
    /// What the solver's own lengths and speeds are to be multiplied by.
    pub units_per_meter: Real,
    /// The solver must forget what it knew, ignore the lists of changes, and take every active slot as added.
    pub is_fresh: bool,
    /// The bodies.
    pub bodies: Slots<'a, RigidBody>,
    /// The contacts.
    pub contacts: Slots<'a, Contact>,
    /// The joints.
    pub joints: Slots<'a, Joint>,
    /// What [`Contact::softness`] refers to. The first entry is rigid.
    pub contact_softness: &'a [ContactSoftness],
    /// By contact slot: what [`Problem::start_forces`] gives. It may stop short of the last contacts.
    pub kept_forces: &'a [ContactForces],
    /// The threads and instructions that the solver may use. The answer must not depend on them.
    pub executor: &'a Executor,
    islands: Option<&'a Islands>,
    thicknesses: Option<&'a dyn Thicknesses>,
}

impl<'a> Problem<'a> {
    /// A fresh problem in metres, with these bodies and nothing between them. For driving a solver without a world.
    pub fn new(dt: Real, bodies: Slots<'a, RigidBody>, executor: &'a Executor) -> Self {
        Self {
            dt,
            units_per_meter: 1.0,
            is_fresh: true,
            bodies,
            contacts: Slots::new(&[], &[]),
            joints: Slots::new(&[], &[]),
            contact_softness: const { &[ContactSoftness::RIGID] },
            kept_forces: &[],
            executor,
            islands: None,
            thicknesses: None,
        }
    }

    /// The forces to start from when a contact is added: those it had when it fell asleep, or zero.
    #[inline]
    pub fn start_forces(&self, contact: u32) -> ContactForces {
        self.kept_forces.get(contact as usize).copied().unwrap_or_default()
    }

    /// That of the thinnest convex part of a body with contacts, or zero if it is not known.
    pub fn thickness(&self, body: u32) -> Real {
        self.thicknesses.map_or(0.0, |thicknesses| thicknesses.of(body))
    }

    /// Names the island of an active body. No contact or joint leads from a dynamic body to one on another island.
    ///
    /// An island that has come apart may keep one name for some steps. Names hold for this step only, and are less
    /// than [`Problem::island_bound`].
    #[inline]
    pub fn island(&self, body: u32) -> u32 {
        self.islands.map_or(0, |islands| islands.of(body))
    }

    /// How many closed loops an island's links make, counting those through the ground: none for a chain or a tower,
    /// and many for a pile or a net. Just after an edit it may be a few off.
    #[inline]
    pub fn island_loops(&self, island: u32) -> u32 {
        let in_all =
            || (self.contacts.active.len() + self.joints.active.len()).saturating_sub(self.bodies.active.len());
        self.islands.map_or_else(|| in_all() as u32, |islands| islands.loops(island))
    }

    /// How many bodies an island has, or had some steps ago.
    #[inline]
    pub fn island_size(&self, island: u32) -> u32 {
        self.islands.map_or(self.bodies.active.len() as u32, |islands| islands.size(island))
    }

    /// A number above every island's name, and in proportion to the number of active bodies.
    pub fn island_bound(&self) -> usize {
        self.islands.map_or(1, Islands::bound)
    }

    /// How many islands there are. Those that have come apart or gone may be counted as they were some steps ago.
    pub fn island_count(&self) -> usize {
        self.islands.map_or(1, Islands::count).min(self.bodies.active.len())
    }

    /// Says what is wrong with a problem put together by hand, if anything. A world's problems always pass.
    pub fn check(&self) -> Result<()> {
        positive("dt", self.dt).and(positive("units per meter", self.units_per_meter))?;
        let exist = |slots: &[u32], count: usize| slots.iter().all(|&slot| (slot as usize) < count);
        let (bodies, contacts, joints) = (self.bodies, self.contacts, self.joints);
        let is_whole = exist(bodies.active, bodies.all.len())
            && exist(contacts.active, contacts.all.len())
            && exist(joints.active, joints.all.len())
            && joints.iter().all(|(_, joint)| exist(&joint.bodies(), bodies.all.len()))
            && contacts.iter().all(|(_, contact)| {
                exist(&contact.bodies, bodies.all.len())
                    && exist(&[contact.softness.into()], self.contact_softness.len())
            });
        require(is_whole, "a slot", "must exist")
    }

    /// This problem, with its bodies on these islands. Without them, all are on one.
    #[must_use]
    pub fn with_islands(self, islands: &'a Islands) -> Self {
        Self { islands: Some(islands), ..self }
    }

    /// This problem, with bodies of these thicknesses.
    #[must_use]
    pub fn with_thicknesses(self, thicknesses: &'a dyn Thicknesses) -> Self {
        Self { thicknesses: Some(thicknesses), ..self }
    }
}
