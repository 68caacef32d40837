//! The modulus, which follows the load, and the number of sub-steps that it takes.

use jostle2d_math::{Real, Vector, length, max, min};

use super::Pool;
use crate::fluid::strain::EXCUSED;
use crate::parts::{Fluid, Traits};
use crate::solver::{SolverPoints, velocity};
use crate::system::Particles;

/// The compression that the modulus aims at, two thirds of the way down a pool.
pub(super) const COMPRESSION: Real = 0.015;

/// In spacings: how far sound goes in a sub-step. It is stable to about two.
const COURANT: Real = 1.5;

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
pub(super) const SOFTENING: Real = 0.95;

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
pub(super) const VISCOUS_LIMIT: Real = 0.1;

/// The least modulus, times the spacing, over the surface tension.
const TENSION_MARGIN: Real = 100.0;

impl Pool {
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
        self.tuning.law.modulus = self.unit * substeps * substeps;
        let viscous =
            fluids().map(|(_, fluid)| fluid.viscosity * dt / (VISCOUS_LIMIT * fluid.spacing() * fluid.spacing()));
        min(viscous.fold(substeps, max), MOST_VISCOUS_SUBSTEPS).ceil() as u32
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
            STIFFENING * load
        } else if load < SLACK {
            max(1.0 - PATIENCE * self.tuning.law.relaxing * dt / points.h, SOFTENING)
        } else {
            1.0
        };
        let next = min(max(self.tuning.law.modulus * share, self.lightest * sound * sound), Real::MAX);
        for (member, _) in points.members.iter().zip(&self.kinds).filter(|(_, kind)| kind.is_some()) {
            let flow = &mut systems[member.system as usize].flow;
            (flow.modulus, flow.next_modulus) = (min(self.tuning.law.modulus, Real::MAX), next);
            flow.strains.clear();
            flow.strains.extend(&self.strains[member.range()][1..]);
        }
    }
}
