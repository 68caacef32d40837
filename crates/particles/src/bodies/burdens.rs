//! The [added mass](ENTRAINED) of light bodies among heavy points, for one sub-step. A fluid that presses on a body
//! also adds the [mass of each wetting](super::wetting::Wetting::mass), which makes that pressure stable however light the body is.

use jostle2d_math::{Real, Vector, cross, max, min, perp};

use super::Coupling;
use super::proxies::Triple;
use super::touch::Touch;
use super::wetting::{Wetting, novelty};
use crate::fluid::pool::Pool;
use crate::parts::Traits;
use crate::solver::{ENTRAINED, SolverPoints, position, push, velocity};

/// In m/s. A body that no point is fixed to needs added mass for its contacts only if it is squeezed. It gets all of it once the
/// impulses on it in a sub-step would give it this speed. Nor may the tension in its ties give it more in a step.
const SQUEEZED: Real = 10.0;

/// The share of the added mass that counts along the surface. With less, a body that is slightly tilted would shoot out from under
/// the points like a wedge.
const SIDEWAYS: Real = 0.25;

/// A body takes on so many times the mass of each wetting. The added masses along x and y and in turning are kept apart, which makes
/// too little of them where a body rocks on its legs.
const MARGIN: Real = 4.0;

/// In m/s. A light body may meet or leave the points that lie against it this fast, and still have their mass added at its own speed.
const SLAM: Real = 2.0;

/// A point that lies against such a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Burden {
    id: u32,
    proxy: u32,
    /// From the body's centre of mass.
    arm: Vector,
    normal: Vector,
    /// The share of its mass that counts, along x and y.
    share: Vector,
    /// Its velocity at the start of the sub-step. The added mass gains whatever it does.
    reference: Vector,
}

/// Sums over the points that lie against one body. Each is weighted by the mass that counts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bearing {
    /// The masses along x and y, and the moment of inertia.
    pub(super) masses: Triple,
    /// The momentum that the first two gain from the points' own motion.
    pub(super) gain: Vector,
    /// Of the points' last impulses and of their whole masses, and not weighted.
    pub(super) load: Real,
    pub(super) weight: Real,
    /// Of the arms, for the masses along x and along y.
    moments: [Vector; 2],
    /// Of their squares.
    spread: Real,
}

impl Bearing {
    /// For a point at this `arm`, and so far out along the normal. Returns the shares of the mass that count along x and y.
    fn add(&mut self, arm: Vector, (normal, distance): (Vector, Real), mass: Real) -> Vector {
        let lever = arm - normal * distance;
        let rows = [normal, perp(normal)].map(|way| [way.x, way.y, cross(lever, way)].map(|part| part * part));
        let shares: Triple = std::array::from_fn(|i| (1.0 - SIDEWAYS) * rows[0][i] + SIDEWAYS * rows[1][i]);
        self.masses.iter_mut().zip(shares).for_each(|(sum, share)| *sum += mass * share);
        self.moments.iter_mut().zip(shares).for_each(|(sum, share)| *sum += arm * (mass * share));
        self.spread += mass * arm.norm_squared();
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

/// The share of a fluid's point that a body takes on.
fn entrain(wetting: &Wetting, points: &SolverPoints, pool: &Pool) -> Real {
    let stable = MARGIN * wetting.mass(pool, points.h) * points.inverse_masses[wetting.id as usize];
    // With the slope, a pressure speeds the body up no faster than it would the fluid. Half of a share counts along each axis.
    let share = max(stable, pool.tautness(wetting.id) * wetting.slope) + 2.0 * wetting.displaced;
    // The point recoils when it is refunded, so the two masses act in series.
    share / (1.0 + share)
}

impl Coupling {
    /// Once the fluid's pressures are known.
    pub(crate) fn take_on_masses(&mut self, points: &mut SolverPoints, pool: &Pool) {
        if !self.proxies.has_dynamic() {
            return;
        }
        self.find_needs(points);
        let mut wettings = self.wettings.iter().peekable();
        for group in &self.groups {
            let (id, touches) = (group.id as usize, &self.touches[group.range()]);
            let radius = max(points.radii[id], self.tuning.tolerance);
            for (index, touch) in touches.iter().enumerate() {
                let (proxy, nearness) = (&mut self.proxies[touch.proxy], min(1.0 - touch.gap / radius, 1.0));
                let wetting = wettings.next_if(|wetting| wetting.touch == group.start + index as u32);
                if !proxy.body.is_dynamic() {
                    continue;
                }
                let mut share = wetting.map_or(0.0, |wetting| entrain(wetting, points, pool));
                if wetting.is_some() {
                    proxy.debris = max(proxy.debris, 1.0 - proxy.resolution(radius));
                }
                if nearness > 0.0 && points.is_loose(group.id) {
                    let is_same_body = |nearer: &Touch| nearer.proxy == touch.proxy;
                    share =
                        max(share, ENTRAINED * proxy.need * nearness * novelty(touches, index, radius, is_same_body));
                }
                if points.traits[id].contains(Traits::FLUID) {
                    share *= 1.0 - proxy.calm;
                }
                if share > 0.0 {
                    let (arm, mass) = (proxy.arm(position(&points.state[id])), share / points.inverse_masses[id]);
                    let share = proxy.bearing.add(arm, (touch.normal, touch.clearance() + radius), mass) * share;
                    let reference = velocity(&points.state[id]);
                    self.burdens.push(Burden {
                        id: group.id,
                        proxy: touch.proxy,
                        arm,
                        normal: touch.normal,
                        share,
                        reference,
                    });
                }
            }
        }
        self.slam(points);
        self.weigh_calm(points.h);
        self.proxies.take_on_masses();
    }

    /// A light body that strikes the points shares its own momentum with them first (von Kármán, 1929). The added mass would otherwise
    /// start out as fast as the body, and a ping-pong ball would splash like a stone.
    fn slam(&mut self, points: &mut SolverPoints) {
        let play = SLAM * self.tuning.units_per_meter;
        for Burden { id, proxy, arm, normal, share, reference } in &mut self.burdens {
            let (proxy, quad) = (&mut self.proxies[*proxy], &mut points.state[*id as usize]);
            let speed = normal.dot(&(velocity(quad) - proxy.body.velocity_at(*arm)));
            if speed.abs() > play {
                let ([x, y, _], own) = (proxy.bearing.masses, points.inverse_masses[*id as usize]);
                let lightness = max(1.0 - 1.0 / (proxy.own_inverse_mass() * max(x, y)), 0.0);
                let response = own / min(share.sum(), 1.0) + proxy.response(*arm, *normal);
                let impulse = *normal * (lightness * (speed - play.copysign(speed)) / response);
                push(quad, -impulse * own);
                *reference -= impulse * own;
                proxy.receive(*arm, impulse);
            }
        }
    }

    fn find_needs(&mut self, points: &SolverPoints) {
        for group in self.groups.iter().filter(|group| points.is_loose(group.id)) {
            let radius = max(points.radii[group.id as usize], self.tuning.tolerance);
            for touch in self.touches[group.range()].iter().filter(|touch| touch.gap < radius) {
                let bearing = &mut self.proxies[touch.proxy].bearing;
                bearing.load += touch.load;
                bearing.weight += 1.0 / points.inverse_masses[group.id as usize];
            }
        }
        self.proxies.find_needs(SQUEEZED * self.tuning.units_per_meter);
        self.proxies.find_ballasts(self.tuning.dt / (SQUEEZED * self.tuning.units_per_meter));
    }

    /// Once the forces have acted. Added mass resists only a body's acceleration against the points (Morison, 1950), so it speeds up
    /// as they do. Otherwise a falling bucket would hang on its water, and stir it.
    pub(crate) fn carry_masses(&mut self, points: &SolverPoints) {
        for &Burden { id, proxy, share, reference, .. } in &self.burdens {
            let change = velocity(&points.state[id as usize]) - reference;
            self.proxies[proxy].bearing.gain += change.component_mul(&share) / points.inverse_masses[id as usize];
        }
        if !self.burdens.is_empty() || self.has_calm() {
            self.proxies.carry_masses();
        }
    }

    /// The points get back the momentum of the added masses.
    pub(crate) fn shed_masses(&mut self, points: &mut SolverPoints) {
        if self.proxies.has_dynamic() {
            for burden in self.burdens.drain(..) {
                let proxy = &self.proxies[burden.proxy];
                push(&mut points.state[burden.id as usize], proxy.bearing.refund(proxy.surplus(), burden));
            }
            self.proxies.shed_masses();
        }
    }
}
