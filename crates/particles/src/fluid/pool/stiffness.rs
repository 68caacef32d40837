//! The modulus of a step, and the number of sub-steps that it takes.

use jostle2d_math::{Real, max, min};

use super::Pool;
use crate::parts::Fluid;
use crate::system::Particles;

/// In spacings: how far sound goes in a sub-step. It is stable to about two.
const COURANT: Real = 1.5;

/// Past this many sub-steps, a fluid gives way more instead.
const MOST_SUBSTEPS: Real = 512.0;

/// Enough for the most viscous fluid in a step of 0.1 s.
const MOST_VISCOUS_SUBSTEPS: Real = 0.1 * Fluid::MOST_VISCOSITY / VISCOUS_LIMIT;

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
        self.is_confined = fluids().any(|(system, _)| system.flow.is_confined);
        self.lull = fluids().map(|(system, _)| system.flow.lull).fold(Real::INFINITY, min);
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
}
