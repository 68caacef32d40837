//! All the fluids of an island, through one step.

mod current;
mod review;
mod stiffness;
mod swelling;

use std::mem::take;

use jostle2d_base::refill;
use jostle2d_math::{Real, Vector, length, max, min};
use jostle2d_parallel::lanes::{LANES, Lanes, Quad, VectorLanes};
use jostle2d_parallel::{Executor, dispatch};

pub(crate) use self::current::Current;
use self::review::{COMPRESSION, SOFTENING};
use self::stiffness::VISCOUS_LIMIT;
use super::clusters::{CHUNK, Clusters};
use super::forces::{Cluster, HEMMED, Task, Tuning, find_forces, find_pressures};
use super::kernel::{BREADTH, SUPPORT, norm};
use crate::parts::{Fluid, Strain, Traits};
use crate::ramp::ramp;
use crate::solver::{Conditions, SolverPoints, push, velocity};
use crate::system::Particles;

/// Over the speed of sound and the spacing: the viscosity that keeps the points from jostling.
const LEAST_VISCOSITY: Real = 0.003;

/// The suction of a lone point, times the spacing, over the surface tension. It was fitted to Rayleigh's period of a drop.
const SUCTION: Real = 12.3;

/// In the times that sound takes to cross the fluid: how long the excused compression takes to follow.
const RELAXATION: Real = 2.0;

/// The most that a fluid's depth is taken to be, over the root of its area.
const SLENDEREST: Real = 8.0;

/// In the roots of its area: the change of depth that a point may go through without that being a blow.
const HEADS: Real = 2.0;

/// In m/s². A fluid in less gravity takes blows and swells as if it had this much.
const LEAST_PULL: Real = 1.0;

/// In spacings: how far the fastest point may go before its neighbours are listed anew. The kernel is next to nothing for that
/// far within its support. They serve for at least so many sub-steps.
const STALE: Real = 0.5;
const SHORTEST_SERVICE: u32 = 4;

/// What the points of one system have in common.
#[derive(Clone, Copy, Debug)]
struct Kind {
    fluid: Fluid,
    nature: Quad,
}

#[derive(Debug, Default)]
pub(crate) struct Pool {
    /// By member of the island.
    kinds: Vec<Option<Kind>>,
    is_mixed: bool,
    /// The least density, and the least and the greatest spacing.
    lightest: Real,
    finest: Real,
    pub(crate) coarsest: Real,
    /// The modulus that a number of sub-steps bears, over the square of that number.
    unit: Real,
    /// How many times as much it may be pressed as the stiffest fluid, before an emitter stalls.
    pub(crate) softness: Real,
    /// The dynamic one, in this step.
    least_viscosity: Real,
    gravity: Vector,
    tuning: Tuning,
    /// For the next step, or for this one if it is taken again.
    pub(crate) next_modulus: Real,
    is_confined: bool,
    lull: Real,
    has_begun: bool,
    /// The most that a strain can have grown since the last sub-step, but for edits.
    largest_rise: Real,
    /// The ids of the points.
    ids: Vec<u32>,
    /// In their order: the compressions and velocities that they began the step with.
    outsets: Vec<(Real, Vector)>,
    /// By id.
    strains: Vec<Strain>,
    places: Vec<u32>,
    neighbors: Clusters,
    /// For how many more sub-steps they serve.
    service: u32,
    /// By place: a point's area, half of its support, its dynamic viscosity, and the number of its kind of fluid.
    natures: Vec<Quad>,
    pressures: Vec<[Real; 2]>,
    clusters: Vec<Cluster>,
    /// By cluster: how much of each neighbourhood walls fill.
    walls: Vec<Lanes>,
    /// The change of velocity for a unit of force on a unit of area, which is zero for a pinned point, and the whole change.
    mobilities: Vec<Lanes>,
    changes: Vec<VectorLanes>,
    /// By task: the work that blows have taken in this sub-step.
    works: Vec<Real>,
}

impl Pool {
    pub(crate) fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// Once the points have been loaded.
    pub(crate) fn prepare(&mut self, systems: &[Particles], points: &SolverPoints, conditions: &Conditions<'_>) {
        if points.members.iter().all(|member| systems[member.system as usize].settings.fluid.is_none()) {
            return;
        }
        let (modulus, mut area) = (self.tuning.law.modulus, 0.0);
        let sound = (modulus / self.lightest).sqrt();
        self.gravity = conditions.gravity;
        self.least_viscosity = LEAST_VISCOSITY * self.lightest * sound * self.finest;
        refill(&mut self.strains, points.state.len(), Strain::default());
        self.places.resize(points.state.len(), 0);
        for member in &points.members {
            let Particles { settings, flow, points: records, .. } = &systems[member.system as usize];
            let kind = settings.fluid.map(|fluid| self.kind_of(fluid, points.h));
            self.kinds.push(kind);
            let Some(kind) = kind else { continue };
            area += kind.nature[0] * records.count() as Real;
            self.ids
                .extend((member.start..member.end).filter(|&id| !points.traits[id as usize].contains(Traits::GHOST)));
            // With another modulus it starts from the pressures that it had, or it would gain energy.
            let kept = min(flow.modulus / modulus, 1.0 / SOFTENING);
            for (own, &strain) in self.strains[member.range()][1..].iter_mut().zip(&flow.strains) {
                let Strain { pressing, excused, lasting, .. } = strain;
                let excused = excused + pressing * (1.0 - kept);
                *own = Strain { pressing: pressing * kept, excused, lasting: lasting * kept, ..strain };
            }
        }
        let depth = COMPRESSION * sound * sound / length(self.gravity);
        let size = max(min(depth, SLENDEREST * area.sqrt()), area.sqrt());
        let pull = max(length(self.gravity), LEAST_PULL * conditions.units_per_meter);
        self.tuning.law.relaxing = min(points.h * sound / (RELAXATION * size), 0.5);
        self.tuning.law.head = HEADS * pull * area.sqrt() / (sound * sound);
        (self.tuning.norm, self.has_begun, self.service) = (norm(), false, 0);
        self.swell(points, area, pull, conditions.dt);
    }

    fn kind_of(&self, fluid: Fluid, h: Real) -> Kind {
        let (spacing, same) = (fluid.spacing(), |kind: &Option<Kind>| kind.is_some_and(|kind| kind.fluid == fluid));
        let fluid_viscosity = min(fluid.viscosity, VISCOUS_LIMIT * spacing * spacing / h);
        let viscosity = max(fluid.density * fluid_viscosity, self.least_viscosity);
        let number = self.kinds.iter().position(same).unwrap_or(self.kinds.len());
        Kind { fluid, nature: [spacing * spacing, 0.5 * SUPPORT * spacing, viscosity, number as Real] }
    }

    /// Starts a sub-step.
    pub(crate) fn begin(&mut self, points: &SolverPoints, executor: &Executor) {
        if self.service == 0 {
            self.find_neighbors(points, executor);
        } else {
            self.neighbors.follow(&points.state);
        }
        self.service -= 1;
        refill(&mut self.walls, self.clusters.len(), Lanes::default());
    }

    /// The cluster and the lane of a point.
    fn place(&self, id: u32) -> (usize, usize) {
        (self.places[id as usize] as usize / LANES, self.places[id as usize] as usize % LANES)
    }

    /// Adds to how much walls fill a point's neighbourhood in this sub-step.
    pub(crate) fn add_wall(&mut self, id: u32, fill: Real) {
        let (cluster, lane) = self.place(id);
        self.walls[cluster][lane] += fill;
    }

    /// The part of a point's [pressure](Self::pressure) that walls bear: they do no work on it once they can fill no more.
    pub(crate) fn wall_pressure(&self, id: u32) -> Real {
        let (cluster, lane) = self.place(id);
        self.pressure(id) * ramp(self.walls[cluster][lane], [HEMMED[1], HEMMED[0]])
    }

    /// A point's pressure, as it has been of late.
    pub(crate) fn lasting_pressure(&self, id: u32) -> Real {
        let Strain { lasting, excused, .. } = self.strains[id as usize];
        lasting * self.modulus() / (1.0 + max(excused, 0.0)).powi(2)
    }

    /// Once the points have been [squeezed](Self::squeeze).
    pub(crate) fn pressure(&self, id: u32) -> Real {
        self.pressures[self.places[id as usize] as usize][0]
    }

    /// Once the points have been [squeezed](Self::squeeze).
    pub(crate) fn compression(&self, id: u32) -> Real {
        let (cluster, lane) = self.place(id);
        max(self.clusters[cluster].strains.compression[lane], 0.0)
    }

    /// See [`Strains::tautness`](super::strain::Strains::tautness).
    pub(crate) fn tautness(&self, id: u32) -> Real {
        let (cluster, lane) = self.place(id);
        self.clusters[cluster].strains.tautness(lane)
    }

    /// A point's area, and half of its support.
    pub(crate) fn size(&self, id: u32) -> [Real; 2] {
        let [area, half, ..] = self.natures[self.places[id as usize] as usize];
        [area, half]
    }

    /// The dynamic one that a point's fluid has, or this share of the least if that is more.
    pub(crate) fn viscosity(&self, id: u32, points: &SolverPoints, share: Real) -> Real {
        self.kinds[points.member_index(id)].map_or(0.0, |kind| self.viscosity_of(kind.fluid, share))
    }

    pub(crate) fn viscosity_of(&self, fluid: Fluid, share: Real) -> Real {
        max(fluid.density * fluid.viscosity, share * self.least_viscosity)
    }

    pub(crate) fn norm(&self) -> Real {
        self.tuning.norm
    }

    pub(crate) fn modulus(&self) -> Real {
        self.tuning.law.modulus
    }

    fn find_neighbors(&mut self, points: &SolverPoints, executor: &Executor) {
        if self.has_begun {
            self.put_strains_back();
        }
        self.neighbors.find(
            &self.ids,
            &points.state,
            SUPPORT * if self.tuning.has_tension { BREADTH } else { 1.0 } * self.coarsest,
            executor,
        );
        let count = self.neighbors.ids.len();
        self.natures.resize(count, [0.0; 4]);
        self.pressures.resize(count, [0.0; 2]);
        refill(&mut self.clusters, count / LANES, Cluster::default());
        refill(&mut self.mobilities, count / LANES, Lanes::default());
        self.changes.resize(count / LANES, VectorLanes::default());
        self.works.resize(count.div_ceil(CHUNK * LANES), 0.0);
        let mut fastest: Real = 0.0;
        for place in 0..count {
            let (id, is_real) = (self.neighbors.ids[place], self.neighbors.is_real[place]);
            if is_real {
                self.places[id as usize] = place as u32;
                self.load_point(id, points);
                fastest = max(fastest, velocity(&self.neighbors.quads[place]).norm_squared());
            } else {
                self.natures[place] = self.natures[place - 1];
            }
        }
        self.service = ((STALE * self.finest / (fastest.sqrt() * points.h)) as u32).max(SHORTEST_SERVICE);
    }

    fn load_point(&mut self, id: u32, points: &SolverPoints) {
        let Some(Kind { fluid, mut nature }) = self.kinds[points.member_index(id)] else { return };
        let ((cluster, lane), strain) = (self.place(id), self.strains[id as usize]);
        // A shrunken point is as dense as the others, or a crowd would sink like a stone.
        self.mobilities[cluster][lane] = points.h * nature[0] * points.inverse_masses[id as usize];
        nature[0] /= 1.0 + strain.shrinkage;
        self.natures[cluster * LANES + lane] = nature;
        self.clusters[cluster].strains.load(lane, &strain);
        self.clusters[cluster].tension[lane] = SUCTION * fluid.surface_tension / fluid.spacing();
    }

    fn put_strains_back(&mut self) {
        for (place, &id) in self.neighbors.ids.iter().enumerate().filter(|&(place, _)| self.neighbors.is_real[place]) {
            self.clusters[place / LANES].strains.store(place % LANES, &mut self.strains[id as usize]);
        }
    }

    fn task(&self, index: usize) -> Task<'_> {
        let Self { neighbors: Clusters { lists, quads, .. }, natures, walls, mobilities, tuning, .. } = self;
        Task { first: index * CHUNK * LANES, lists: &lists[index], quads, natures, walls, mobilities, tuning: *tuning }
    }

    fn find_pressures(&mut self, executor: &Executor) {
        let (mut clusters, mut pressures, mut works) =
            (take(&mut self.clusters), take(&mut self.pressures), take(&mut self.works));
        let tasks = clusters.chunks_mut(CHUNK).zip(pressures.chunks_mut(CHUNK * LANES)).zip(&mut works).enumerate();
        executor.for_each(tasks, |(index, ((clusters, pressures), work))| {
            let (task, backend) = (self.task(index), executor.backend());
            *work = match self.is_mixed {
                true => dispatch!(backend, simd => find_pressures::<_, true>(simd, task, clusters, pressures)),
                false => dispatch!(backend, simd => find_pressures::<_, false>(simd, task, clusters, pressures)),
            };
        });
        (self.clusters, self.pressures, self.works) = (clusters, pressures, works);
    }

    /// Finds the pressures, once the walls have been added.
    pub(crate) fn squeeze(&mut self, points: &mut SolverPoints, executor: &Executor) {
        self.find_pressures(executor);
        if !std::mem::replace(&mut self.has_begun, true) {
            self.make_room(points, executor);
            self.note_outsets(points);
        }
        if self.works.iter().sum::<Real>() < 0.0 {
            let pressures = self.pressures.as_chunks_mut::<LANES>().0;
            self.clusters.iter_mut().zip(pressures).for_each(|(cluster, own)| cluster.strains.relieve(own));
        }
    }

    /// Gives the points the impulses of pressure, viscosity and surface tension.
    pub(crate) fn solve(&mut self, points: &mut SolverPoints, executor: &Executor) {
        let mut changes = take(&mut self.changes);
        executor.for_each(changes.chunks_mut(CHUNK).enumerate(), |(index, changes)| {
            let (task, backend, pressures) = (self.task(index), executor.backend(), &self.pressures[..]);
            match self.is_mixed {
                true => dispatch!(backend, simd => find_forces::<_, true>(simd, task, pressures, changes)),
                false => dispatch!(backend, simd => find_forces::<_, false>(simd, task, pressures, changes)),
            }
        });
        for (change, ids) in changes.iter().zip(self.neighbors.ids.as_chunks::<LANES>().0) {
            (0..LANES).for_each(|lane| push(&mut points.state[ids[lane] as usize], change.get(lane)));
        }
        self.changes = changes;
    }
}
