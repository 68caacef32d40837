//! *Debris* is a dynamic body that reaches less than a spacing from its centre. A fluid's points are too coarse to flow round it, and
//! would hold it fast. So the smaller it is, the less it meets them, and the more it is moved by their mean flow (Anderson and
//! Jackson, 1967; Morison, 1950).
//!
//! ```text
//! force = ρ A · (the flow's acceleration − gravity) + ρ A · the relative acceleration + (ρ r |v| + 2π μ) · v
//! ```
//!
//! The first term is buoyancy, the second is a [burden](super::burdens), and the last is the drag at the relative velocity v.
//!
//! Each point round it also pushes it by its own pressure, for the area that it takes from that point. That is the buoyancy too, and
//! unlike the first term it makes no energy, so a crowd comes to rest. But it is uneven, and would fling a light body or trap a deep one.
//! So it serves only for a hefty body that floats, and to part the points for one that is [calm](super::calm).

use std::f32::consts::TAU;

use jostle2d_math::{Real, Vector, length, max};

use super::Coupling;
use super::images::Image;
use super::wetting::Wetting;
use crate::fluid::kernel::{steepness, weight};
use crate::fluid::pool::Pool;
use crate::ramp::ramp;
use crate::solver::{SolverPoints, push, velocity};

/// The fullness from which a body begins to be wet, and that at which it is wholly.
const SHORE: [Real; 2] = [0.35, 0.65];

/// As a share of a point's mass: from the body that the points' pressures would fling, to the one that they would not.
const HEFTY: [Real; 2] = [0.03, 0.1];

/// One point round one such body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Immersion {
    proxy: u32,
    wetting: u32,
    /// What the point adds to the fullness at the body's centre: by itself, and with its images.
    direct: Real,
    fullness: Real,
    /// The force on the point for a unit of its pressure, which goes with the area that the body takes from it.
    repulsion: Vector,
}

impl Coupling {
    /// Once the points have their images. Tells the fluid of the area that debris takes.
    pub(super) fn immerse(&mut self, points: &SolverPoints, pool: &mut Pool) {
        self.list_immersions(points, pool);
        for immersions in self.immersions.chunk_by(|a, b| a.proxy == b.proxy) {
            let body = &mut self.proxies[immersions[0].proxy];
            let sums: Vector = immersions.iter().map(|own| Vector::new(own.direct, own.fullness)).sum();
            body.fullness = sums.y;
            let wetness = ramp(body.fullness, SHORE);
            for &Immersion { wetting, direct, .. } in immersions.iter().filter(|_| sums.x > 0.0) {
                let (area, wetting) = (self.images.list[wetting as usize].area, &mut self.wettings[wetting as usize]);
                // The points give way to the rest by themselves.
                let resolution = body.resolution(points.radii[wetting.id as usize]);
                let fill = (1.0 - resolution * resolution) * body.bulk.area * direct / area;
                pool.add_wall(wetting.id, fill);
                wetting.displaced = fill * wetness / sums.x;
            }
        }
    }

    fn list_immersions(&mut self, points: &SolverPoints, pool: &Pool) {
        self.immersions.clear();
        if !self.proxies.has_dynamic() {
            return;
        }
        let mut first = 0;
        for wettings in self.wettings.chunk_by(|a, b| a.id == b.id) {
            let proxies = || wettings.iter().map(|wetting| self.touches[wetting.touch as usize].proxy);
            let images = || proxies().zip(&self.images.list[first..]);
            for (index, (proxy, image)) in images().enumerate() {
                let body = &self.proxies[proxy];
                let is_first = || proxies().take(index).all(|other| other != proxy);
                let resolution = body.resolution(points.radii[wettings[0].id as usize]);
                if resolution < 1.0 && is_first() {
                    let (offset, inverse) = (-body.arm(image.place), 0.25 / (image.half * image.half));
                    let scale = wettings[index].exposure * pool.norm() * inverse * image.area;
                    let nearness = |more: Real| max(1.0 - (offset.norm_squared() + more) * inverse, 0.0);
                    let fill = |more: Real| scale * weight(nearness(more));
                    let mirrored = |wall: &Image| {
                        let distance = max(wall.distance + wall.normal.dot(&offset), 0.0);
                        wall.novelty * wall.flatness * fill(4.0 * wall.distance * distance)
                    };
                    let walls: Real = images().filter(|wall| wall.0 != proxy).map(|wall| mirrored(wall.1)).sum();
                    let (wetting, direct) = ((first + index) as u32, fill(0.0));
                    let taken = (1.0 - resolution * resolution) * body.bulk.area;
                    let repulsion = offset * (-2.0 * inverse * scale * steepness(nearness(0.0)) * taken);
                    self.immersions.push(Immersion { proxy, wetting, direct, fullness: direct + walls, repulsion });
                }
            }
            first += wettings.len();
        }
        self.immersions.sort_unstable_by_key(|immersion| (immersion.proxy, immersion.wetting));
    }

    /// Once the points have had all but gravity.
    pub(crate) fn carry_debris(&mut self, points: &mut SolverPoints, pool: &Pool) {
        for immersions in self.immersions.chunk_by(|a, b| a.proxy == b.proxy) {
            let body = &mut self.proxies[immersions[0].proxy];
            let wettings = || immersions.iter().map(|immersion| &self.wettings[immersion.wetting as usize]);
            let (mut mass, mut squares, mut viscosity) = (0.0, 0.0, 0.0);
            let (mut momentum, mut gain) = (Vector::zeros(), Vector::zeros());
            for wetting in wettings() {
                let (own, [area, _]) =
                    (wetting.displaced / points.inverse_masses[wetting.id as usize], pool.size(wetting.id));
                (mass, squares) = (mass + own, squares + own * wetting.displaced);
                momentum += wetting.start * own;
                gain += (velocity(&points.state[wetting.id as usize]) - wetting.start) * own;
                // Some of the points' own viscosity brings a floating chip to rest.
                viscosity += wetting.displaced * area * pool.viscosity(wetting.id, points, body.bulk.area / area);
            }
            let own = points.inverse_masses[self.wettings[immersions[0].wetting as usize].id as usize];
            let firmness = ramp(own / body.own_inverse_mass(), HEFTY) * (1.0 - body.trust) + body.calm;
            let (mut lift, mut drag, mut pushes) = (Vector::zeros(), Vector::zeros(), Vector::zeros());
            if mass > 0.0 {
                // The mean flow gives way by this much for a unit of impulse.
                let (recoil, slip) = (squares / mass / mass, momentum / mass - body.body.velocity);
                let rate = points.h * (mass * body.bulk.extent * length(slip) + TAU * viscosity) / body.bulk.area;
                drag = slip * (rate / (1.0 + rate * (recoil + body.body.inverse_mass.max())));
                lift = gain * ((1.0 - firmness) / (1.0 + mass * recoil));
                body.wet_mass = max(body.wet_mass, mass);
                wettings()
                    .for_each(|own| push(&mut points.state[own.id as usize], (lift + drag) * (-own.displaced / mass)));
            }
            for (Immersion { repulsion, .. }, &Wetting { id, .. }) in immersions.iter().zip(wettings()) {
                let own = repulsion * (points.h * pool.wall_pressure(id));
                push(&mut points.state[id as usize], own * (firmness * points.inverse_masses[id as usize]));
                pushes -= own;
            }
            // The lift stands in for its share of the pushes.
            body.feel(Vector::zeros(), drag + pushes);
            body.receive(Vector::zeros(), lift - pushes * (1.0 - firmness));
        }
    }
}
