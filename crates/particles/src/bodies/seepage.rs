//! Fluid in a crevice between two bodies, where there is room for few points or none. Without its pressure, the fluid round
//! them would hold them together like a suction cup, and a crate would stay on the floor of a flood.
//!
//! ```text
//! 0 ≤ force ≤ ∫ p ds − the force of the points in it        opening speed ≥ INFLOW · √(2 p / ρ) · gap / length
//! ```
//!
//! The head falls evenly along a crevice, as for the uplift under a dam. So each wet *mouth* gives a share that falls to nothing
//! at the other end. A plug is still held in its hole, since no crevice runs under the middle of it.

use jostle2d_math::{Real, Vector, length, max, min};

use super::Coupling;
use super::crevices::{Foot, Shore, Stride, Survey};
use super::films::Film;
use super::proxies::Proxies;
use crate::fluid::pool::Pool;
use crate::solver::{SolverPoints, Surroundings, velocity};
use crate::system::Particles;

/// A crevice opens only as fast as it fills, at this share of Torricelli's speed through its two mouths. So a passing wave of
/// pressure lifts nothing, and a body that weighs next to nothing is not flung.
const INFLOW: Real = 0.5;

/// A body that is wet all round is lifted by the head across it, and not by the whole depth. So the pressure for that speed is the head
/// over this many times its extent, but at least the second share of the whole. With more, a light stone would hop on a deep floor.
const LIFTING_HEAD: [Real; 2] = [6.0, 0.002];

/// In √(gravity · spacing): how much faster in a step a film may part two [peers](independence). With more, a heap would simmer.
const CREEP: Real = 0.01;

/// In radii of a point: the gap between faces that touch, which are never quite smooth.
const ROUGHNESS: Real = 0.2;

/// In radii of a point: how much of a film between peers is left out. Its mouths are known no better, and the pressure on what is
/// not there would keep a floating crowd moving.
const DOUBT: Real = 4.0;

/// The cosine of the sharpest bend within one film.
const STRAIGHT: Real = 0.9;

#[derive(Debug, Default)]
pub(super) struct Seepage {
    /// By body, then by member, and then from left to right.
    pub(super) feet: Vec<Foot>,
    survey: Survey,
    films: Vec<Film>,
}

impl Coupling {
    /// In the first sub-step, once the fluid's pressures are known.
    pub(super) fn find_feet(
        &mut self,
        systems: &[Particles],
        points: &SolverPoints,
        pool: &Pool,
        surroundings: &dyn Surroundings,
    ) {
        let Seepage { feet, survey, .. } = &mut self.seepage;
        // A piece that is just one more tile of a nearer one is no part of the outline.
        feet.extend((0..).zip(&self.wettings).zip(&self.images.list).filter_map(|((index, wetting), image)| {
            let touch = &self.touches[wetting.touch as usize];
            (self.proxies[touch.proxy].body.is_dynamic() && image.novelty > 0.5).then(|| Foot {
                owners: [touch.proxy, points.member_index(wetting.id) as u32],
                wetting: index,
                point: image.place,
                place: image.place - touch.normal * touch.clearance(),
                normal: touch.normal,
                pressure: pool.pressure(wetting.id),
                lasting: pool.lasting_pressure(wetting.id),
                load: 0.0,
                is_open: true,
            })
        }));
        feet.sort_unstable_by(|a, b| a.owners.cmp(&b.owners).then(a.place.x.total_cmp(&b.place.x)));
        for feet in feet.chunk_by_mut(|a, b| a.owners == b.owners) {
            let [proxy, member] = feet[0].owners;
            let Some(shore) = Shore::new(systems, points, surroundings, member) else { continue };
            Shore { body: self.proxies[proxy].slot, ..shore }.find_open(feet, survey);
        }
    }

    /// In the same sub-step, once the points have had all but gravity.
    pub(crate) fn find_films(&mut self, systems: &[Particles], points: &SolverPoints, surroundings: &dyn Surroundings) {
        let Seepage { feet, survey, films } = &mut self.seepage;
        for feet in feet.chunk_by_mut(|a, b| a.owners == b.owners) {
            let [proxy, member] = feet[0].owners;
            let Some(shore) = Shore::new(systems, points, surroundings, member) else { continue };
            let (mut gains, mut count) = (Vector::zeros(), 0.0);
            for foot in &mut *feet {
                let (wetting, effect) =
                    (&self.wettings[foot.wetting as usize], &self.images.effects[foot.wetting as usize]);
                foot.load = self.touches[wetting.touch as usize].load / points.h + effect.load;
                if foot.is_open {
                    (gains, count) =
                        (gains + velocity(&points.state[wetting.id as usize]) - wetting.start, count + 1.0);
                }
            }
            let shore =
                Shore { body: self.proxies[proxy].slot, gravity: -gains / (points.h * max(count, 1.0)), ..shore };
            let (mut is_closed, first) = (true, films.len());
            shore.each_crevice(feet, survey, |strides, is_wet| {
                lay_films(&shore, strides, is_wet, proxy, &mut self.proxies, films);
                is_closed &= is_wet;
            });
            if is_closed && films.len() > first {
                let (body, gradient) = (&self.proxies[proxy], length(shore.gravity) * shore.fluid.density);
                let share = LIFTING_HEAD[0] * gradient * body.bulk.extent / shore.pressure_at(feet, body.center());
                films[first..].iter_mut().for_each(|film| film.speed *= min(max(share, LIFTING_HEAD[1]), 1.0).sqrt());
            }
        }
    }
}

/// Zero for *peers*, which are dynamic bodies of like size, and one if either is as good as the ground to the other. In a heap of
/// peers the errors of all the films add up.
fn independence(proxies: &Proxies, ends: [u32; 2]) -> Real {
    let [a, b] = ends.map(|end| proxies[end].size());
    min(max(max(a, b) / min(a, b) - 2.0, 0.0), 1.0)
}

fn lay_films(
    shore: &Shore<'_>,
    strides: &[Stride],
    is_wet: bool,
    proxy: u32,
    proxies: &mut Proxies,
    films: &mut Vec<Film>,
) {
    let Some(last) = strides.last().filter(|last| last.distance > 0.0) else { return };
    let (mut rest, radius) = (strides, shore.fluid.radius);
    while let Some(first) = rest.first() {
        let is_alike = |stride: &&Stride| stride.cover == first.cover && stride.across.dot(&first.across) > STRAIGHT;
        let straight;
        (straight, rest) = rest.split_at(1 + rest[1..].iter().take_while(is_alike).count());
        let (mut force, mut moment, mut sum, mut load, mut gap) = (Vector::zeros(), Vector::zeros(), 0.0, 0.0, 0.0);
        for stride in straight {
            let way = stride.distance / last.distance;
            let own =
                stride.area * max(stride.pressure - way * if is_wet { stride.pressure } else { last.pressure }, 0.0);
            (force, moment, sum) = (force + stride.across * own, moment + stride.place * own, sum + own);
            (load, gap) = (load + stride.load * if is_wet { 1.0 - way } else { 1.0 }, gap + stride.gap * own);
        }
        let whole = length(force);
        if whole > 0.0 {
            let ends = [proxy, proxies.open(first.cover, shore.surroundings)];
            // A dynamic cover finds the same crevice from its own side.
            let share = if proxies[ends[1]].body.is_dynamic() { 0.5 } else { 1.0 };
            let lack = whole * min(proxies[ends[0]].solidity(radius), proxies[ends[1]].solidity(radius)) - load;
            let area: Real = straight.iter().map(|stride| stride.area).sum();
            let doubt = (1.0 - independence(proxies, ends)) * whole * DOUBT * radius / area;
            // The load is known only to the weight of a point. A film that came and went with that would rock a floating body.
            let grain = shore.fluid.density * shore.fluid.spacing().powi(2) * length(shore.gravity);
            let (force, normal) = (max(lack - doubt - grain, 0.0) * share, force / whole);
            let torricelli = (2.0 * first.pressure / shore.fluid.density).sqrt();
            let inflow = INFLOW * torricelli * min((max(gap / sum, 0.0) + ROUGHNESS * radius) / last.distance, 0.5);
            let place = moment / sum;
            let [a, b] = ends.map(|end| {
                let body = shore.surroundings.body(proxies[end].slot);
                normal.dot(&body.velocity_at(proxies[end].arm(place)))
            });
            let creep = max(b - a, 0.0) + CREEP * (length(shore.gravity) * shore.fluid.spacing()).sqrt();
            let speed = min(creep + independence(proxies, ends) * inflow, inflow);
            films.push(Film { proxies: ends, place, normal, force, speed, impulse: 0.0 });
        }
    }
}

impl Seepage {
    pub(super) fn clear(&mut self) {
        self.feet.clear();
        self.films.clear();
    }

    /// It `is_first` in its sub-step, or goes on from the last round.
    pub(super) fn solve(&mut self, proxies: &mut Proxies, h: Real, is_first: bool) {
        self.films.iter_mut().filter(|film| film.force > 0.0).for_each(|film| film.solve(proxies, h, is_first));
    }
}
