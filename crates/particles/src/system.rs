use std::any::Any;

use jostle2d_base::{Arena, LinkId, PointId, Result, cached, copied};
use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_parallel::Executor;

use crate::grains::pairs::Pairs;
use crate::links::Plan;
use crate::parts::{Areas, Attachment, Crossing, Flow, Forces, LinkRecord, Memory, PointRecord, Presence, Tear};
use crate::settings::ParticleSettings;

/// A system of point masses, with the links between them.
///
/// A call that is given a bad value refuses it and changes nothing. A clone goes on exactly as the original does.
///
/// ```
/// use jostle2d_particles::{Link, Particles, Point};
///
/// let mut system = Particles::default();
/// let [hook, bob] = [system.add_point(Point::at([0.0, 0.0]))?, system.add_point(Point::at([1.0, 0.0]))?];
/// system.pin(hook)?;
/// system.add_link(hook, bob, Link::rigid())?;
/// system.step(0.1)?;
/// assert!((system.point(bob).unwrap().position.norm() - 1.0).abs() < 0.01);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Particles {
    pub(crate) settings: ParticleSettings,
    pub(crate) points: Arena<PointId, PointRecord>,
    pub(crate) links: Arena<LinkId, LinkRecord>,
    pub(crate) areas: Areas,
    /// Sorted by their points' slots.
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) forces: Forces,
    /// For the next step: slots of points, and how much each is to take on.
    pub(crate) added_masses: Vec<(u32, Real)>,
    /// The pinned points that are to move in the next step, by slot, and where to.
    pub(crate) goals: Vec<(u32, Vector)>,
    pub(crate) flow: Flow,
    pub(crate) plan: Plan,
    /// Of all the systems that step together, in the first of them.
    pub(crate) pairs: Pairs,
    /// The forces between points and shapes, sorted.
    pub(crate) memories: Vec<Memory>,
    /// Those of its links, sorted.
    pub(crate) crossings: Vec<Crossing>,
    /// How many sub-steps it takes to hold the links and areas, as far as experience shows.
    pub(crate) firmness: Real,
    pub(crate) presence: Presence,
    pub(crate) tears: Vec<Tear>,
    pub(crate) executor: Executor,
    /// The memory that it works in when it steps alone. Only the step knows its type.
    pub(crate) stage: Option<Box<dyn Any + Send + Sync>>,
}

copied! { Particles {
    settings, points, links, areas, attachments, forces, added_masses, goals, flow, plan, pairs, memories, crossings, firmness, presence, tears,
    executor, ..stage
} }

cached!(Particles { points, links, areas, attachments, forces, added_masses, goals, flow, plan, pairs, memories, crossings, firmness, presence, tears, ..settings, executor, stage });

impl Particles {
    /// An empty system, or what is wrong with the settings.
    ///
    /// # Errors
    ///
    /// If a setting is not finite or is negative, the sub-steps are not from 1 to 256, or the fluid is out of range.
    pub fn new(settings: ParticleSettings) -> Result<Self> {
        settings.check().map(|()| Self { settings, ..Self::default() })
    }

    /// What holds for all points.
    pub fn settings(&self) -> &ParticleSettings {
        &self.settings
    }

    /// Sets the threads and vector instructions for [`Particles::step`]. The motion does not depend on them.
    pub fn set_executor(&mut self, executor: Executor) {
        self.executor = executor;
    }

    /// The links that tore in the last step. A world reports them as events too.
    pub fn tears(&self) -> &[Tear] {
        &self.tears
    }

    /// A box round all its points. It may be too large until the next step, and is empty if there never were any.
    pub fn aabb(&self) -> Aabb {
        self.presence.bounds
    }

    /// Whether the system has come to rest in a world, and is no longer stepped. Any edit wakes it.
    pub fn is_asleep(&self) -> bool {
        self.presence.is_asleep
    }

    /// Wakes the system.
    pub fn wake(&mut self) {
        self.presence.wake();
    }
}

/// What a world keeps track of.
pub fn presence(system: &Particles) -> &Presence {
    &system.presence
}

/// What a world keeps track of.
pub fn presence_mut(system: &mut Particles) -> &mut Presence {
    &mut system.presence
}

/// Stops every point.
pub fn fall_asleep(system: &mut Particles) {
    for slot in 0..system.points.slots().len() as u32 {
        let point = &mut system.points[slot];
        (point.velocity, point.shift) = (Vector::zeros(), Vector::zeros());
    }
    (system.presence.is_asleep, system.presence.top_speed) = (true, 0.0);
    system.presence.survey.clear();
    system.tears.clear();
}
