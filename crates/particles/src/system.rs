use jostle2d_base::{Arena, LinkId, PointId, Result, cached, copied, positive, require, state};
use jostle2d_math::{Aabb, Real, Vector, length, max};
use jostle2d_parallel::Executor;

use crate::area::Areas;
use crate::bodies::Memory;
use crate::forces::Forces;
use crate::grains::Pairs;
use crate::link::LinkRecord;
use crate::links::Plan;
use crate::point::{PointRecord, Traits};
use crate::step::{Conditions, Stage};
use crate::{Attachment, ParticleSettings, Tear};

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
    /// The pinned points that are to move in the next step, by slot, and where to.
    pub(crate) goals: Vec<(u32, Vector)>,
    pub(crate) plan: Plan,
    /// Of all the systems that step together, in the first of them.
    pub(crate) pairs: Pairs,
    /// The forces between points and shapes, sorted.
    pub(crate) memories: Vec<Memory>,
    /// How many sub-steps it takes to hold the links and areas, as far as experience shows.
    pub(crate) firmness: Real,
    pub(crate) presence: Presence,
    pub(crate) tears: Vec<Tear>,
    pub(crate) executor: Executor,
    pub(crate) stage: Option<Box<Stage>>,
}

copied! { Particles {
    settings, points, links, areas, attachments, forces, goals, plan, pairs, memories, firmness, presence, tears,
    executor, ..stage
} }

cached!(Particles { points, links, areas, attachments, forces, goals, plan, pairs, memories, firmness, presence, tears, ..settings, executor, stage });

/// What a world keeps track of.
#[derive(Debug)]
pub struct Presence {
    /// Holds every point's disc.
    pub bounds: Aabb,
    /// No point is faster.
    pub top_speed: Real,
    /// For how long every point has been at rest, in seconds.
    pub still_time: Real,
    /// Any edit clears this.
    pub is_asleep: bool,
    /// The slots of the moving bodies that it touched or held in its last step, sorted.
    pub partners: Vec<u32>,
    /// Counts the edits that change which points collide, or how.
    pub revision: u32,
}

state!(Presence { bounds, top_speed, still_time, is_asleep, partners, revision });

impl Default for Presence {
    fn default() -> Self {
        let (bounds, partners) = (Aabb::EMPTY, Vec::new());
        Self { bounds, top_speed: 0.0, still_time: 0.0, is_asleep: false, partners, revision: 0 }
    }
}

impl Presence {
    /// Wakes the system, for at least the time that it takes to fall asleep.
    pub fn wake(&mut self) {
        (self.is_asleep, self.still_time) = (false, 0.0);
    }

    /// Wakes the system, and has its pairs found anew.
    pub fn revise(&mut self) {
        self.revision = self.revision.wrapping_add(1);
        self.wake();
    }

    pub(crate) fn include(&mut self, point: &PointRecord) {
        let center = point.position.rounded();
        self.bounds = self.bounds.union(&Aabb { min: center, max: center }.padded(point.radius));
        self.top_speed = max(self.top_speed, length(point.velocity));
        self.wake();
    }
}

impl Particles {
    /// An empty system, or what is wrong with the settings.
    ///
    /// # Errors
    ///
    /// If a setting is not finite or is negative, or the sub-steps are not from 1 to 256.
    pub fn new(settings: ParticleSettings) -> Result<Self> {
        settings.check().map(|()| Self { settings, ..Self::default() })
    }

    /// What holds for all points.
    pub fn settings(&self) -> &ParticleSettings {
        &self.settings
    }

    /// Replaces the settings.
    ///
    /// # Errors
    ///
    /// As [`Particles::new`].
    pub fn set_settings(&mut self, settings: ParticleSettings) -> Result<()> {
        settings.check()?;
        if self.settings != settings {
            self.settings = settings;
            self.presence.revise();
        }
        Ok(())
    }

    /// Sets the threads and vector instructions for [`Particles::step`]. The motion does not depend on them.
    pub fn set_executor(&mut self, executor: Executor) {
        self.executor = executor;
    }

    /// Lets `dt` pass, in any unit of time. A system in a world is stepped by the world instead.
    ///
    /// # Errors
    ///
    /// If `dt` is not from 1e-9 to 1e6.
    pub fn step(&mut self, dt: Real) -> Result<()> {
        require((1e-9..=1e6).contains(&positive("dt", dt)?), "dt", "must be from 1e-9 to 1e6")?;
        let (mut stage, executor) = (self.stage.take().unwrap_or_default(), self.executor.clone());
        let conditions = Conditions::alone(dt, self.settings.gravity, &executor);
        stage.step(std::slice::from_mut(self), &[0], &conditions);
        self.stage = Some(stage);
        Ok(())
    }

    /// The links that tore in the last step. A world reports them as events too.
    pub fn tears(&self) -> &[Tear] {
        &self.tears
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
    system.tears.clear();
}

/// The centres and radii of the points that collide.
pub fn discs(system: &Particles) -> impl Iterator<Item = (Vector, Real)> + '_ {
    let solid = system.points.slots().iter().filter(|point| !point.traits.contains(Traits::GHOST));
    solid.map(|point| (point.position.rounded(), point.radius))
}
