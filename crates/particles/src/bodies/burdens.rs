//! The [added mass](ENTRAINED) of light bodies among heavy points, for one sub-step.

use jostle2d_math::{Real, Vector, cross, max, perp};

use super::Coupling;
use super::proxies::Triple;
use super::wetting::novelty;
use crate::solver::{ENTRAINED, SolverPoints, position, push};

/// In m/s. A body that no point is fixed to needs added mass only if it is squeezed. It gets all of it once the impulses on it in a
/// sub-step would give it this speed.
const SQUEEZED: Real = 10.0;

/// The share of the added mass that counts along the surface. With none, a body that is slightly tilted would shoot out from under
/// the points like a wedge.
const SIDEWAYS: Real = 0.02;

/// A point that lies against such a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Burden {
    id: u32,
    proxy: u32,
    /// From the body's centre of mass.
    arm: Vector,
    /// The share of its mass that counts, along x and y.
    share: Vector,
}

/// Sums over the points that lie against one body. Each is weighted by the mass that counts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bearing {
    /// The masses along x and y, and the moment of inertia.
    pub(super) masses: Triple,
    /// Of the points' last impulses, and not weighted.
    pub(super) load: Real,
    /// Of the arms, for the masses along x and along y.
    moments: [Vector; 2],
    /// Of their squares.
    spread: Real,
}

impl Bearing {
    /// Returns the shares of the mass that count along x and y.
    fn add(&mut self, arm: Vector, normal: Vector, mass: Real, load: Real) -> Vector {
        let rows = [normal, perp(normal)].map(|way| [way.x, way.y, cross(arm, way)].map(|part| part * part));
        let shares: Triple = std::array::from_fn(|i| (1.0 - SIDEWAYS) * rows[0][i] + SIDEWAYS * rows[1][i]);
        self.masses.iter_mut().zip(shares).for_each(|(sum, share)| *sum += mass * share);
        self.moments.iter_mut().zip(shares).for_each(|(sum, share)| *sum += arm * (mass * share));
        (self.spread, self.load) = (self.spread + mass * arm.norm_squared(), self.load + load);
        Vector::new(shares[0], shares[1])
    }

    /// A point's part of the momentum that the added masses have gained, as a change of its velocity. The linear momentum goes
    /// along the normals. What that leaves of the angular momentum is a twist about the points' centroid.
    fn refund(&self, [x, y, turning]: Triple, Burden { arm, share, .. }: Burden) -> Vector {
        let divide = |sum: Real, mass: Real| sum / max(mass, Real::MIN_POSITIVE);
        let shift = Vector::new(divide(x, self.masses[0]), divide(y, self.masses[1]));
        let left = turning + self.moments[0].y * shift.x - self.moments[1].x * shift.y;
        let moment = self.moments[0] + self.moments[1];
        let centroid = moment.map(|part| divide(part, self.masses[0] + self.masses[1]));
        // Points that are huddled far from the centre would have to spin faster than the body.
        let twist = divide(left, max(self.spread - moment.dot(&centroid), ENTRAINED * self.spread));
        shift.component_mul(&share) + perp(arm - centroid) * (twist * share.sum())
    }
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
                    let arm = proxy.arm(position(&points.state[id]));
                    let share =
                        proxy.bearing.add(arm, touch.normal, share / points.inverse_masses[id], touch.load) * share;
                    self.burdens.push(Burden { id: group.id, proxy: touch.proxy, arm, share });
                }
            }
        }
        self.proxies.take_on_masses(SQUEEZED * self.tuning.units_per_meter);
    }

    /// The points get back the momentum of the added masses.
    pub(crate) fn shed_masses(&mut self, points: &mut SolverPoints) {
        if !self.burdens.is_empty() {
            for burden in self.burdens.drain(..) {
                let proxy = &self.proxies[burden.proxy];
                push(&mut points.state[burden.id as usize], proxy.bearing.refund(proxy.surplus(), burden));
            }
            self.proxies.shed_masses();
        }
    }
}
