//! Lets a strand feel the mass of the bodies that it carries.
//!
//! Solved in turn, a strand and a heavy body would pass each other only the impulses of a light point, and the strand
//! would stretch. So while strands are solved, a body has a *grip* on the point: impulse = M · (target − v_point).
//! That is linear, so it only changes the point's mass and velocity. The body then gets the opposite impulse.

use std::ops::{Add, Mul};

use jostle2d_math::{Real, Vector, max, perp};
use jostle2d_parallel::lanes::Quad;

use super::Coupling;
use super::proxies::Proxy;
use super::touch::{SolverPoint, Touch, Tuning};
use crate::parts::Traits;
use crate::solver::{Member, SolverPoints, Surroundings, push, velocity};

/// An attachment gives by this share of the point's inverse mass. Less is lost in the rounding of the strand.
const WELD_GIVE: Real = 1e-5;

/// In m/s. Under a load that friction just bears, a gripped point creeps this fast.
const CREEP: Real = 0.01;

/// In steps. Strands that a body lies on resist turning by their tension times the angle of this time. It stands for
/// the rubbing of fibres, without which a body would rock in a hammock for minutes.
const RUBBING: Real = 3.0;

/// A symmetric 2 × 2 matrix. Those here can be nearly singular, hence the double precision.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Symmetric([f64; 3]);

impl Symmetric {
    pub(super) fn uniform(value: Real) -> Self {
        Self([value.into(), 0.0, value.into()])
    }

    /// v vᵀ.
    fn outer(v: Vector) -> Self {
        let (x, y) = (f64::from(v.x), f64::from(v.y));
        Self([x * x, x * y, y * y])
    }

    /// The inverse mass of a body at the end of an arm.
    pub(super) fn of_body(proxy: &Proxy, arm: Vector) -> Self {
        Self([proxy.body.inverse_mass.x.into(), 0.0, proxy.body.inverse_mass.y.into()])
            + Self::outer(perp(arm)) * proxy.body.inverse_inertia
    }

    pub(super) fn trace(self) -> Real {
        (self.0[0] + self.0[2]) as Real
    }

    pub(super) fn inverse(self) -> Self {
        let [xx, xy, yy] = self.0;
        let scale = 1.0 / max(xx * yy - xy * xy, 1e-14 * xx * yy);
        Self([yy * scale, -xy * scale, xx * scale])
    }

    pub(super) fn times(self, v: Vector) -> Vector {
        let ([xx, xy, yy], x, y) = (self.0, f64::from(v.x), f64::from(v.y));
        Vector::new((xx * x + xy * y) as Real, (xy * x + yy * y) as Real)
    }
}

impl Add for Symmetric {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] + other.0[i]))
    }
}

impl Mul<Real> for Symmetric {
    type Output = Self;

    fn mul(self, factor: Real) -> Self {
        Self(self.0.map(|entry| entry * f64::from(factor)))
    }
}

/// What a grip stands for, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Touch(usize),
    Snag(usize),
    Weld,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Grip {
    id: u32,
    proxy: u32,
    source: Source,
    arm: Vector,
    target: Vector,
    /// Its own give at first, and then M: that in series with its share of the body.
    matrix: Symmetric,
}

impl Grip {
    /// On a point that bears this `share` of a touch, and has this inverse mass.
    ///
    /// A contact may let go. So its grip is only as firm as it takes to bear its last load, or to stop the body, within the
    /// tolerance; and it holds on for one sub-step at most.
    fn of(
        (id, source): (u32, Source),
        (touch, point, proxy): (&Touch, &SolverPoint, &Proxy),
        is_struck: bool,
        [share, own]: [Real; 2],
        tuning: &Tuning,
    ) -> Option<Self> {
        let load = share * max(touch.load, if is_struck { touch.threat(point, proxy) } else { 0.0 });
        let give = max(tuning.tolerance / (load * tuning.h), WELD_GIVE * own);
        (touch.is_engaged && give < own).then(|| {
            let slip = max(touch.slip.abs(), CREEP * tuning.units_per_meter);
            let sideways = (slip / (touch.friction(tuning) * touch.load * share)).clamp(WELD_GIVE * own, 1e3 * own);
            let arm = proxy.arm(point.position);
            let target = touch.surface_velocity(proxy, arm) + touch.normal * touch.least_speed(tuning);
            let matrix = Symmetric::outer(touch.normal) * give + Symmetric::outer(perp(touch.normal)) * sideways;
            Self { id, proxy: touch.proxy, source, arm, target, matrix }
        })
    }
}

impl Coupling {
    pub(crate) fn take_grip(&mut self, points: &mut SolverPoints, surroundings: &dyn Surroundings) {
        self.list_grips(points, surroundings);
        if self.grips.is_empty() {
            return;
        }
        if self.mobilities.is_empty() {
            self.mobilities.extend(points.inverse_masses.iter().map(|&inverse_mass| ungripped(inverse_mass)));
        }
        self.grips.sort_unstable_by_key(|grip| (grip.id, grip.source, grip.proxy));
        self.grips.iter().for_each(|grip| self.proxies[grip.proxy].grips += 1.0);
        for grips in self.grips.chunk_by_mut(|a, b| a.id == b.id) {
            let id = grips[0].id as usize;
            let (quad, mut mass) = (&mut points.state[id], Symmetric::uniform(1.0 / points.inverse_masses[id]));
            for grip in &mut *grips {
                let proxy = &self.proxies[grip.proxy];
                grip.matrix = (grip.matrix + Symmetric::of_body(proxy, grip.arm) * proxy.grips).inverse();
                mass = mass + grip.matrix;
                push(quad, mass.inverse().times(grip.matrix.times(grip.target - velocity(quad))));
            }
            let [xx, xy, yy] = mass.inverse().0;
            self.mobilities[id] = [xx as Real, xy as Real, yy as Real, 0.0];
        }
    }

    fn list_grips(&mut self, points: &SolverPoints, surroundings: &dyn Surroundings) {
        let tuning = &self.tuning;
        let inverse_mass = |id: u32| match points.traits[id as usize].contains(Traits::STRUNG) {
            true => points.inverse_masses[id as usize],
            false => 0.0,
        };
        self.grips.clear();
        for weld in self.welds.iter().filter(|weld| inverse_mass(weld.id) > 0.0) {
            let (arm, target) = weld.target(points, &self.proxies[weld.proxy], tuning);
            let matrix = Symmetric::uniform(WELD_GIVE * inverse_mass(weld.id));
            self.grips.push(Grip { id: weld.id, proxy: weld.proxy, source: Source::Weld, arm, target, matrix });
        }
        for group in &self.groups {
            let (id, own) = (group.id, inverse_mass(group.id));
            for index in group.range().filter(|_| own > 0.0) {
                let touch = &mut self.touches[index];
                let (proxy, point) = (&self.proxies[touch.proxy], SolverPoint::at(points, id, tuning));
                let is_struck = proxy.body.is_dynamic() && touch.engage(&point, proxy, surroundings, false);
                let grip = Grip::of((id, Source::Touch(index)), (touch, &point, proxy), is_struck, [1.0, own], tuning);
                self.grips.extend(grip);
            }
            for index in group.snags() {
                let snag = &mut self.snags[index];
                let proxy = &self.proxies[snag.touch.proxy];
                let Some(spot) = snag.engage(points, proxy, tuning) else { continue };
                for (id, weight) in snag.ends.into_iter().zip(snag.weights()) {
                    let (contact, shares) = ((&snag.touch, &spot, proxy), [weight, inverse_mass(id)]);
                    let grip = Grip::of((id, Source::Snag(index)), contact, proxy.body.is_dynamic(), shares, tuning);
                    // The link may go on turning about the corner.
                    let turning = velocity(&points.state[id as usize]) - spot.velocity;
                    self.grips.extend(grip.map(|grip| Grip { target: grip.target + turning, ..grip }));
                }
            }
        }
    }

    /// The inverse masses of a member's points as matrices, if some are gripped; and the damping of its strands.
    pub(crate) fn hold_on(&self, member: &Member) -> (Option<&[Quad]>, Real) {
        let [start, end] = [member.start, member.end].map(|id| self.grips.partition_point(|grip| grip.id < id));
        let is_laden = self.grips[start..end]
            .iter()
            .any(|grip| grip.source != Source::Weld && self.proxies[grip.proxy].body.is_dynamic());
        let damping = if is_laden { RUBBING * self.tuning.dt / self.tuning.h } else { 0.0 };
        ((start < end).then(|| &self.mobilities[member.range()]), damping)
    }

    pub(crate) fn release_grip(&mut self, points: &SolverPoints) {
        for grip in &self.grips {
            let (id, proxy) = (grip.id as usize, &mut self.proxies[grip.proxy]);
            let impulse = grip.matrix.times(grip.target - velocity(&points.state[id]));
            proxy.receive(grip.arm, -impulse);
            (proxy.grips, self.mobilities[id]) = (0.0, ungripped(points.inverse_masses[id]));
            let touch = match grip.source {
                Source::Touch(index) => &mut self.touches[index],
                Source::Snag(index) => &mut self.snags[index].touch,
                Source::Weld => continue,
            };
            touch.gripped += touch.normal.dot(&impulse);
        }
    }
}

fn ungripped(inverse_mass: Real) -> Quad {
    [inverse_mass, 0.0, inverse_mass, 0.0]
}
