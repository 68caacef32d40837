//! The forces on a [calm](super::calm) body: those of a still fluid, and a little drag.
//!
//! ```text
//! force = −∮ p n ds + (ρ r |v| + 2π μ) · v        v: the current round it, less its own velocity
//! ```
//!
//! The points still meet it as a wall, but their impulses go to what it lies on. So a bucket has the weight of all that is in it.

use std::f32::consts::TAU;

use jostle2d_base::NONE;
use jostle2d_math::{Real, Vector, cross, length, max, min};

use super::Coupling;
use super::heaps::{Heap, Stone, surrounds};
use super::outlines::Stretch;
use super::proxies::Proxy;
use crate::fluid::pool::Pool;
use crate::solver::SolverPoints;

/// In spacings squared: the area from which a body feels all of the points' own viscosity. That would hold a speck fast.
const RESOLVED: Real = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Buoyancy {
    pub(super) proxy: u32,
    /// The proxy that its heap lies on, if any.
    pub(super) bed: u32,
    /// The force of the pressure, and its moment.
    lift: (Vector, Real),
    /// The share of its area that is under the level.
    pub(super) immersion: Real,
    /// Of the fluid that it displaces.
    mass: Real,
    /// Of the current round it.
    velocity: Vector,
    acceleration: Vector,
    /// The force for a unit of speed.
    drag: Real,
}

/// The force and the moment of a pressure that has this value at the origin, and is never negative.
fn integrate(outline: impl Iterator<Item = Stretch>, pressure: Real, gradient: Vector) -> (Vector, Real) {
    outline.fold((Vector::zeros(), 0.0), |(force, moment), stretch| {
        // An even pressure adds up to nothing, and deep down it would drown the rest in rounding.
        let (rise, swing) = (gradient.dot(&stretch.middle), gradient.dot(&stretch.half()));
        let own = stretch.normal * (-stretch.length * (max(rise, -pressure) + min(pressure, 0.0)));
        let twist = if pressure + rise > 0.0 { swing * stretch.length * stretch.length / 6.0 } else { 0.0 };
        (force + own, moment + cross(stretch.middle, own) + twist)
    })
}

impl Buoyancy {
    /// The outline is measured from the centre of mass.
    pub(super) fn new(
        (heap, &Stone { proxy, current, .. }, body): (&Heap, &Stone, &Proxy),
        outline: impl Iterator<Item = Stretch> + Clone,
        points: &SolverPoints,
        pool: &Pool,
    ) -> Self {
        let Heap { fluid, densities: [lightest, heaviest], bed, .. } = *heap;
        let mut lift = integrate(outline.clone(), heap.level.pressure(body.center()), current.gravity * lightest);
        let gradient = current.gravity * (heaviest - lightest);
        // A heavier fluid adds a pressure of its own, from its own level down.
        if let Some(down) = gradient.try_normalize(0.0) {
            let depth = pool.interface(points, (body.center(), surrounds(body, fluid)), down, heap.densities);
            let more = integrate(outline, -depth * length(gradient), gradient);
            lift = (lift.0 + more.0, lift.1 + more.1);
        }
        let mass = length(lift.0) / max(length(current.gravity), Real::MIN_POSITIVE);
        let immersion = mass / max(fluid.density * body.bulk.area, Real::MIN_POSITIVE);
        let viscosity = pool.viscosity_of(fluid, min(body.bulk.area / (RESOLVED * fluid.spacing().powi(2)), 1.0));
        let form = fluid.density * body.bulk.extent * length(current.velocity - body.body.velocity);
        let drag = min(immersion, 1.0) * (form + TAU * viscosity);
        Self { proxy, bed, lift, immersion, mass, velocity: current.velocity, acceleration: current.acceleration, drag }
    }
}

impl Coupling {
    pub(crate) fn has_calm(&self) -> bool {
        !self.buoyancies.is_empty()
    }

    /// A calm body is as slow to start as the fluid that it displaces, however light it is. That mass speeds up with the fluid.
    pub(super) fn weigh_calm(&mut self, h: Real) {
        for &Buoyancy { proxy, mass, acceleration, .. } in &self.buoyancies {
            let Proxy { bearing, bulk, calm, .. } = &mut self.proxies[proxy];
            let shares = [1.0, 1.0, 0.5 * bulk.extent * bulk.extent];
            bearing.masses.iter_mut().zip(shares).for_each(|(sum, share)| *sum += *calm * mass * share);
            bearing.gain += acceleration * (*calm * mass * h);
        }
    }

    /// Once the points have had all but gravity.
    pub(crate) fn buoy(&mut self, h: Real) {
        for &Buoyancy { proxy, lift, velocity, drag, .. } in &self.buoyancies {
            let proxy = &mut self.proxies[proxy];
            let (body, extent) = (&proxy.body, proxy.bulk.extent);
            let implicit = |drag: Real, response: Real| drag * h / (1.0 + drag * h * response);
            let impulse = lift.0 * h + (velocity - body.velocity) * implicit(drag, body.inverse_mass.max());
            let moment = lift.1 * h - body.angular_velocity * implicit(drag * extent * extent, body.inverse_inertia);
            proxy.feel_instead(impulse, moment);
        }
        self.load_beds();
    }

    /// Hands each bed what the bodies on it have not felt.
    pub(super) fn load_beds(&mut self) {
        for &Buoyancy { proxy, bed, .. } in &self.buoyancies {
            let (center, (impulse, moment)) = (self.proxies[proxy].center(), self.proxies[proxy].take_unfelt());
            if bed != NONE {
                let bed = &mut self.proxies[bed];
                bed.feel_about_center(impulse, moment + cross(bed.arm(center), impulse));
            }
        }
    }
}
