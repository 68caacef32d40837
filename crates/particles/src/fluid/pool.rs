//! All the fluids of an island, through one step.

use jostle2d_base::refill;
use jostle2d_math::{Real, Vector, exp, length, max, min};
use jostle2d_parallel::lanes::{LANES, Quad};
use jostle2d_parallel::{Executor, dispatch};

use super::clusters::{CHUNK, Clusters};
use super::forces::{Cluster, EXCUSED, Site, Task, Tuning, find_forces, find_pressures, own_direction};
use super::kernel::{BREADTH, SUPPORT, norm};
use crate::parts::{Fluid, Strain, Traits};
use crate::solver::{SolverPoints, push, velocity};
use crate::system::Particles;

/// The compression that the modulus aims at, two thirds of the way down a pool.
const COMPRESSION: Real = 0.015;

/// In spacings: how far sound goes in a sub-step. It is stable to about two.
const COURANT: Real = 1.5;

/// Over the speed of sound and the spacing: the viscosity that keeps the points from jostling.
const LEAST_VISCOSITY: Real = 0.004;

/// The suction of a lone point, times the spacing, over the surface tension. It was fitted to Rayleigh's period of a drop.
const SUCTION: Real = 12.0;

/// Past this many sub-steps, a fluid gives way more instead.
const MOST_SUBSTEPS: Real = 512.0;

/// Enough for the most viscous fluid in a step of 0.1 s.
const MOST_VISCOUS_SUBSTEPS: Real = 0.1 * Fluid::MOST_VISCOSITY / VISCOUS_LIMIT;

/// A modulus that changed in every step would keep a pool ringing. So it rises this much further than it must, and stays
/// until its strain is under a share of the usual one. Then it loses a share in each time of relaxation, but at least the
/// last share is left after a step.
const STIFFENING: Real = 1.2;
const SLACK: Real = 0.5;
const PATIENCE: Real = 0.2;
const SOFTENING: Real = 0.95;

/// In 1/s. A modulus that kept up with a blow would make it elastic, and water would bounce out of a dropped bucket.
const FASTEST_STIFFENING: Real = 24.0;

/// No stiffness frees a point that is trapped, so a few of those must not raise the modulus for ever. In finding the typical
/// strain, none counts for more than the first number, and each point, and so many more, weigh against it with the last.
const TRAPPED: Real = 0.05;
const FEW: Real = 200.0;
const SLIGHT: Real = 0.001;

/// Sound is at least this many times as fast as the points' mean speed, so that a stream is stiff before it lands. No point
/// counts for more than so many spacings in a step: one that has fallen off the world must not slow the rest.
const OUTRUN: Real = 5.0;
const FASTEST: Real = 8.0;

/// The most viscosity · h / spacing² that is stable, with room to spare.
const VISCOUS_LIMIT: Real = 0.1;

/// The least modulus, times the spacing, over the surface tension.
const TENSION_MARGIN: Real = 100.0;

/// In the times that sound takes to cross the fluid: how long the excused compression takes to follow.
const RELAXATION: Real = 2.0;

/// A fluid that has been crushed swells again at this share of sqrt(gravity · size), which lifts it by a four-hundredth of its
/// size. Any faster, and water that lands flat would rebound. Without gravity it regains the second share in each second.
const RECOVERY: Real = 0.07;
const SLOWEST_RECOVERY: Real = 0.1;

/// The most that a fluid's depth is taken to be, over the root of its area.
const SLENDEREST: Real = 8.0;

/// The most that a strain grows from one step's last sub-step to the next one's first. More has come of an edit, and is
/// excused. If it is more than the second number, as for a point that was put among others, the point shrinks instead.
const LARGEST_RISE: Real = 0.02;
const CROWDED: Real = 0.15;

/// The most that walls fill. A point on its own is then under no pressure, however it is hemmed in.
const MOST_WALLS: Real = 0.6;

/// A rise that is not worth another pass.
const ROUNDING: Real = 1e-3;

/// How often in a step points may shrink. Each time their neighbours get more room too.
const MOST_SHRINKINGS: usize = 4;

/// The share by which a shrunken point grows in a step. With less, an emitter under water would shrink points faster.
const GROWTH: Real = 0.05;

/// In spacings: how far beyond the support neighbours are listed, and how far the fastest point may go before they are
/// listed anew. The kernel is next to nothing for some way within its support. They serve for at least so many sub-steps.
const SKIN: Real = 0.1;
const STALE: Real = 0.5;
const SHORTEST_SERVICE: u32 = 4;

/// In spacings, over the root of its shrinkage: how far a shrunken point is moved off its place in a step, since those on one spot, or in
/// one line, would never part.
const SHAKE: Real = 0.01;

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
    coarsest: Real,
    /// The modulus that a number of sub-steps bears, over the square of that number.
    unit: Real,
    /// How many times as much it may be pressed as the stiffest fluid, before an emitter stalls.
    pub(crate) softness: Real,
    /// The dynamic one, in this step.
    pub(crate) least_viscosity: Real,
    pub(crate) gravity: Vector,
    tuning: Tuning,
    has_begun: bool,
    /// The greatest share by which a point has grown for this step.
    growth: Real,
    /// The ids of the points.
    ids: Vec<u32>,
    /// By id.
    strains: Vec<Strain>,
    places: Vec<u32>,
    neighbors: Clusters,
    /// For how many more sub-steps they serve.
    service: u32,
    sites: Vec<Site>,
    clusters: Vec<Cluster>,
    pressures: Vec<[Real; 2]>,
}

impl Pool {
    pub(crate) fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// Before a step: picks the modulus, and returns how many sub-steps that needs.
    pub(crate) fn plan(&mut self, systems: &[Particles], island: &[u32], dt: Real) -> u32 {
        let members = || island.iter().map(|&index| &systems[index as usize]);
        let fluids = || members().filter_map(|system| Some((system, system.settings.fluid?)));
        self.kinds.clear();
        self.ids.clear();
        let Some((_, first)) = fluids().next() else { return 0 };
        (self.lightest, self.finest, self.coarsest) = (first.density, first.spacing(), first.spacing());
        for (_, fluid) in fluids() {
            (self.lightest, self.finest) = (min(self.lightest, fluid.density), min(self.finest, fluid.spacing()));
            self.coarsest = max(self.coarsest, fluid.spacing());
        }
        self.tuning.has_tension = fluids().any(|(_, fluid)| fluid.surface_tension > 0.0);
        self.is_mixed = self.tuning.has_tension || fluids().any(|(_, fluid)| fluid != first);
        let pace = COURANT * self.finest / dt;
        self.unit = self.lightest * pace * pace;
        let mut substeps: Real = 1.0;
        for (system, fluid) in fluids() {
            let modulus = max(system.flow.next_modulus, TENSION_MARGIN * fluid.surface_tension / fluid.spacing());
            substeps = max(substeps, max((modulus / self.unit).sqrt(), system.settings.substeps as Real));
        }
        let substeps = min(substeps, MOST_SUBSTEPS);
        self.softness = MOST_SUBSTEPS / substeps;
        self.tuning.modulus = self.unit * substeps * substeps;
        let viscous =
            fluids().map(|(_, fluid)| fluid.viscosity * dt / (VISCOUS_LIMIT * fluid.spacing() * fluid.spacing()));
        min(viscous.fold(substeps, max), MOST_VISCOUS_SUBSTEPS).ceil() as u32
    }

    /// Once the points have been loaded.
    pub(crate) fn prepare(&mut self, systems: &[Particles], points: &SolverPoints, gravity: Vector) {
        if points.members.iter().all(|member| systems[member.system as usize].settings.fluid.is_none()) {
            return;
        }
        let (modulus, mut area) = (self.tuning.modulus, 0.0);
        let sound = (modulus / self.lightest).sqrt();
        (self.growth, self.gravity) = (0.0, gravity);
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
            for (own, &Strain { pressing, excused, shrinkage }) in
                self.strains[member.range()][1..].iter_mut().zip(&flow.strains)
            {
                let grown = max((1.0 + shrinkage) / (1.0 + GROWTH) - 1.0, 0.0);
                let excused = excused + pressing * (1.0 - kept);
                *own = Strain { pressing: pressing * kept, excused, shrinkage: grown };
                self.is_mixed |= grown > 0.0;
                self.growth = max(self.growth, (shrinkage - grown) / (1.0 + grown));
            }
        }
        let depth = COMPRESSION * sound * sound / length(gravity);
        let size = max(min(depth, SLENDEREST * area.sqrt()), area.sqrt());
        let relaxing = min(points.h * sound / (RELAXATION * size), 0.5);
        (self.tuning.norm, self.tuning.relaxing, self.has_begun) = (norm(), relaxing, false);
        self.tuning.recovery = points.h * max(RECOVERY * (length(gravity) / size).sqrt(), SLOWEST_RECOVERY);
        self.service = 0;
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
        }
        self.service -= 1;
        self.sites.iter_mut().zip(&self.neighbors.ids).for_each(|(site, &id)| site.quad = points.state[id as usize]);
    }

    /// The cluster and the lane of a point.
    fn place(&self, id: u32) -> (usize, usize) {
        (self.places[id as usize] as usize / LANES, self.places[id as usize] as usize % LANES)
    }

    /// Adds to how much walls fill a point's neighbourhood in this sub-step.
    pub(crate) fn add_wall(&mut self, id: u32, fill: Real) {
        let (cluster, lane) = self.place(id);
        let walls = &mut self.clusters[cluster].walls[lane];
        *walls = min(*walls + fill, MOST_WALLS);
    }

    /// Once the sub-step has been solved.
    pub(crate) fn pressure(&self, id: u32) -> Real {
        self.pressures[self.places[id as usize] as usize][0]
    }

    fn find_neighbors(&mut self, points: &SolverPoints, executor: &Executor) {
        if self.has_begun {
            self.put_strains_back();
        }
        self.neighbors.find(
            &self.ids,
            &points.state,
            (SUPPORT * if self.tuning.has_tension { BREADTH } else { 1.0 } + SKIN) * self.coarsest,
            executor,
        );
        let count = self.neighbors.ids.len();
        self.sites.resize(count, Site::default());
        self.pressures.resize(count, [0.0; 2]);
        refill(&mut self.clusters, count / LANES, Cluster::default());
        let mut fastest: Real = 0.0;
        for place in 0..count {
            let (id, is_real) = (self.neighbors.ids[place], self.neighbors.is_real[place]);
            if is_real {
                self.places[id as usize] = place as u32;
                self.load_point(id, points);
                fastest = max(fastest, velocity(&points.state[id as usize]).norm_squared());
            } else {
                self.sites[place] = self.sites[place - 1];
            }
        }
        self.service = ((STALE * self.finest / (fastest.sqrt() * points.h)) as u32).max(SHORTEST_SERVICE);
    }

    fn load_point(&mut self, id: u32, points: &SolverPoints) {
        let Some(Kind { fluid, mut nature }) = self.kinds[points.member_index(id)] else { return };
        let ((cluster, lane), strain) = (self.place(id), self.strains[id as usize]);
        let cluster = &mut self.clusters[cluster];
        // A shrunken point is as dense as the others, or a crowd would sink like a stone.
        cluster.mobility[lane] = points.h * nature[0] * points.inverse_masses[id as usize];
        nature[0] /= 1.0 + strain.shrinkage;
        self.sites[self.places[id as usize] as usize].nature = nature;
        (cluster.strain[lane], cluster.excused[lane]) = (strain.pressing, strain.excused);
        cluster.tension[lane] = SUCTION * fluid.surface_tension / fluid.spacing();
    }

    fn put_strains_back(&mut self) {
        for &id in &self.ids {
            let ((cluster, lane), strain) = (self.place(id), &mut self.strains[id as usize]);
            (strain.pressing, strain.excused) =
                (self.clusters[cluster].strain[lane], self.clusters[cluster].excused[lane]);
        }
    }

    /// At the start of a step: makes room for what edits have put among the points. Says whether there was any.
    fn excuse_edits(&mut self, points: &SolverPoints, may_shrink: bool) -> bool {
        let rise = |pool: &Self, id: u32| {
            let ((cluster, lane), strain) = (pool.place(id), pool.strains[id as usize]);
            pool.clusters[cluster].compression[lane] - strain.excused - strain.pressing - LARGEST_RISE - pool.growth
        };
        if !self.ids.iter().any(|&id| rise(self, id) > ROUNDING) {
            return false;
        }
        let shrinks = may_shrink && self.ids.iter().any(|&id| rise(self, id) > CROWDED);
        for index in 0..self.ids.len() {
            let id = self.ids[index];
            let (rise, strain) = (max(rise(self, id), 0.0), &mut self.strains[id as usize]);
            if !shrinks {
                strain.excused += rise;
            } else if rise > CROWDED {
                strain.shrinkage = min(strain.shrinkage + rise, Fluid::MOST_POINTS as Real);
            }
            self.load_point(id, points);
        }
        self.is_mixed |= shrinks;
        true
    }

    fn find_pressures(&mut self, executor: &Executor) {
        let (sites, tuning, is_mixed, backend) = (&self.sites[..], self.tuning, self.is_mixed, executor.backend());
        let (lists, size) = (&self.neighbors.lists, CHUNK * LANES);
        let tasks = self.clusters.chunks_mut(CHUNK).zip(self.pressures.chunks_mut(size)).enumerate();
        executor.for_each(tasks, |(index, (clusters, pressures))| {
            let task = Task { sites, first: index * size, lists: &lists[index], clusters, tuning };
            match is_mixed {
                true => dispatch!(backend, simd => find_pressures::<_, true>(simd, task, pressures)),
                false => dispatch!(backend, simd => find_pressures::<_, false>(simd, task, pressures)),
            }
        });
    }

    /// Gives the points the impulses of pressure, viscosity and surface tension.
    pub(crate) fn solve(&mut self, points: &mut SolverPoints, executor: &Executor) {
        self.find_pressures(executor);
        if !std::mem::replace(&mut self.has_begun, true) {
            for round in 0..=MOST_SHRINKINGS {
                if !self.excuse_edits(points, round < MOST_SHRINKINGS) {
                    break;
                }
                self.find_pressures(executor);
            }
            self.shake_crowds(points);
        }
        let (sites, tuning, is_mixed, backend) = (&self.sites[..], self.tuning, self.is_mixed, executor.backend());
        let (lists, size, pressures) = (&self.neighbors.lists, CHUNK * LANES, &self.pressures[..]);
        executor.for_each(self.clusters.chunks_mut(CHUNK).enumerate(), |(index, clusters)| {
            let task = Task { sites, first: index * size, lists: &lists[index], clusters, tuning };
            match is_mixed {
                true => dispatch!(backend, simd => find_forces::<_, true>(simd, task, pressures)),
                false => dispatch!(backend, simd => find_forces::<_, false>(simd, task, pressures)),
            }
        });
        for (cluster, ids) in self.clusters.iter_mut().zip(self.neighbors.ids.as_chunks::<LANES>().0) {
            (0..LANES).for_each(|lane| push(&mut points.state[ids[lane] as usize], cluster.change.get(lane)));
            cluster.walls = Default::default();
        }
    }

    fn shake_crowds(&self, points: &mut SolverPoints) {
        for &id in &self.ids {
            let shrinkage = self.strains[id as usize].shrinkage;
            if shrinkage > 0.0 && points.inverse_masses[id as usize] > 0.0 {
                points.nudges[id as usize] += own_direction(id) * (SHAKE * self.finest * shrinkage.sqrt());
                points.is_nudged = true;
            }
        }
    }

    /// After a step: hands the strains back, and notes the modulus that the next one needs.
    pub(crate) fn review(&mut self, systems: &mut [Particles], points: &SolverPoints, dt: Real) {
        if self.is_empty() {
            return;
        }
        self.put_strains_back();
        let (mut sums, fastest) = (Vector::zeros(), FASTEST * self.finest / dt);
        let mut speed = 0.0;
        for &id in &self.ids {
            let is_free =
                points.inverse_masses[id as usize] > 0.0 && !points.traits[id as usize].contains(Traits::HELD);
            let strain = if is_free { min(self.strains[id as usize].pressing, TRAPPED) } else { 0.0 };
            sums += Vector::new(strain, strain * strain);
            speed += min(length(velocity(&points.state[id as usize])), fastest);
        }
        let doubt = (self.ids.len() as Real + FEW) * SLIGHT;
        let (strain, sound) = (sums.y / (sums.x + doubt), OUTRUN * speed / self.ids.len() as Real);
        let load = strain / (COMPRESSION * (1.0 - EXCUSED));
        let share = if load > 1.0 {
            // Shrunken points that swell are no blow, but a load that lasts.
            min(STIFFENING * load, if self.growth > 0.0 { Real::INFINITY } else { exp(FASTEST_STIFFENING * dt) })
        } else if load < SLACK {
            max(1.0 - PATIENCE * self.tuning.relaxing * dt / points.h, SOFTENING)
        } else {
            1.0
        };
        let next = min(max(self.tuning.modulus * share, self.lightest * sound * sound), Real::MAX);
        for (member, _) in points.members.iter().zip(&self.kinds).filter(|(_, kind)| kind.is_some()) {
            let flow = &mut systems[member.system as usize].flow;
            (flow.modulus, flow.next_modulus) = (min(self.tuning.modulus, Real::MAX), next);
            flow.strains.clear();
            flow.strains.extend(&self.strains[member.range()][1..]);
        }
    }
}
