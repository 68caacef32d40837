//! The [added mass](crate::solver::ENTRAINED) of light bodies among heavy points, for one sub-step.

use jostle2d_math::{Real, Vector, max};

use super::Coupling;
use super::wetting::novelty;
use crate::solver::{SolverPoints, position, push};

/// In m/s. A body that no point is fixed to needs added mass only if it is squeezed. It gets all of it once the impulses on it in a
/// sub-step would give it this speed.
const SQUEEZED: Real = 10.0;

/// A point that lies against such a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Burden {
    id: u32,
    proxy: u32,
    /// The share of its mass that counts, along x and y.
    share: Vector,
}

impl Coupling {
    pub(crate) fn take_on_masses(&mut self, points: &SolverPoints) {
        if !self.proxies.has_dynamic() {
            return;
        }
        for group in self.groups.iter().filter(|group| points.is_loose(group.id)) {
            let (id, touches) = (group.id as usize, &self.touches[group.range()]);
            let radius = max(points.radii[id], self.tuning.tolerance);
            for (index, touch) in touches.iter().enumerate() {
                let (proxy, nearness) = (&mut self.proxies[touch.proxy], 1.0 - touch.gap / radius);
                if proxy.body.is_dynamic() && nearness > 0.0 {
                    let share: Real = novelty(touches, index, radius) * nearness.clamp(0.0, 1.0);
                    let mass = share / points.inverse_masses[id];
                    proxy.bear(position(&points.state[id]), touch.normal, mass, touch.load);
                    let share = touch.normal.component_mul(&touch.normal) * share;
                    self.burdens.push(Burden { id: group.id, proxy: touch.proxy, share });
                }
            }
        }
        self.proxies.take_on_masses(SQUEEZED * self.tuning.units_per_meter);
    }

    /// The points get back the momentum of the added masses.
    pub(crate) fn shed_masses(&mut self, points: &mut SolverPoints) {
        if !self.burdens.is_empty() {
            for Burden { id, proxy, share } in self.burdens.drain(..) {
                push(&mut points.state[id as usize], self.proxies[proxy].refund().component_mul(&share));
            }
            self.proxies.shed_masses();
        }
    }
}
