//! Fluid in a crevice between two bodies, where there is room for few points or none. Without its pressure, the fluid round
//! them would hold them together like a suction cup, and a crate would stay on the floor of a flood.
//!
//! ```text
//! 0 ≤ force ≤ ∫ p ds − the force of the points in it        opening speed ≥ INFLOW · √(2 p / ρ) · gap / length
//! ```
//!
//! The head falls evenly along a crevice, as for the uplift under a dam. So each wet *mouth* gives a share that falls to nothing
//! at the other end. A plug is still held in its hole, since no crevice runs under the middle of it. Round a body that is wet all
//! over, a [closure](super::closure) corrects the force, which may then pull.

use jostle2d_math::{Real, Vector, length, max, min};

use super::Coupling;
use super::closure::{Closure, Closures};
use super::crevices::{Foot, Shore, Stride, Survey};
use super::films::Film;
use super::proxies::Proxies;
use crate::fluid::pool::Pool;
use crate::solver::{SolverPoints, Surroundings, position, velocity};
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

/// A closure may change a film's length by so many radii of a point, but by no more than the second number times that length.
const DOUBT: [Real; 2] = [4.0, 3.0];

/// The share of its pressure that a long film may pull with, against points that have jammed in it.
const SUCTION: Real = 0.2;

/// The cosine of the sharpest bend within one film.
const STRAIGHT: Real = 0.9;

#[derive(Debug, Default)]
pub(super) struct Seepage {
    feet: Vec<Foot>,
    survey: Survey,
    films: Vec<Film>,
    closures: Closures,
}

impl Coupling {
    /// In the first sub-step, once the points have had all but gravity.
    pub(crate) fn find_films(
        &mut self,
        systems: &[Particles],
        points: &SolverPoints,
        pool: &Pool,
        surroundings: &dyn Surroundings,
    ) {
        self.list_feet(points, pool);
        let Seepage { feet, survey, films, closures } = &mut self.seepage;
        closures.clear();
        for feet in feet.chunk_by_mut(|a, b| a.owners == b.owners) {
            let [proxy, member] = feet[0].owners;
            let settings = &systems[points.members[member as usize].system as usize].settings;
            let Some(fluid) = settings.fluid else { continue };
            let (body, filter) = (self.proxies[proxy].moving_body(), settings.filter);
            let mut shore = Shore { body, fluid, gravity: Vector::zeros(), filter, points, surroundings };
            shore.find_open(feet, survey);
            let (mut is_closed, first) = (true, films.len());
            shore.each_crevice(feet, survey, |strides, is_wet| {
                lay_films(&shore, strides, is_wet, proxy, &mut self.proxies, films);
                is_closed &= is_wet;
            });
            if is_closed && films.len() > first {
                let (body, gradient) = (&self.proxies[proxy], shore.gravity * fluid.density);
                let pressure = shore.pressure_at(feet, body.body.center.rounded());
                let share = LIFTING_HEAD[0] * length(gradient) * body.bulk.extent / pressure;
                let trust = films[first..].iter().map(|film| independence(&self.proxies, film.proxies)).fold(1.0, min);
                for Film { force, speed, doubt, .. } in &mut films[first..] {
                    *speed *= min(max(share, LIFTING_HEAD[1]), 1.0).sqrt();
                    *doubt = doubt.map(|bound| *force + trust * (bound - *force));
                }
                closures.set(proxy, Closure::new(pressure, gradient, fluid.spacing()).filter(|_| trust > 0.0));
            }
        }
        for ((wetting, image), effect) in self.wettings.iter().zip(&self.images.list).zip(&self.images.effects) {
            let (touch, place) = (&self.touches[wetting.touch as usize], image.place - image.normal * image.distance);
            closures.count(&self.proxies, touch.proxy, place, touch.normal * -(touch.load / points.h + effect.load));
        }
        closures.settle(&self.proxies, films);
    }

    fn list_feet(&mut self, points: &SolverPoints, pool: &Pool) {
        let feet = &mut self.seepage.feet;
        feet.clear();
        let wettings = self.wettings.iter().zip(&self.images.list).zip(&self.images.effects);
        // A piece that is just one more tile of a nearer one is no part of the outline.
        feet.extend(wettings.filter_map(|((wetting, image), effect)| {
            let (touch, quad) = (&self.touches[wetting.touch as usize], &points.state[wetting.id as usize]);
            (self.proxies[touch.proxy].body.is_dynamic() && image.novelty > 0.5).then(|| Foot {
                owners: [touch.proxy, points.member_index(wetting.id) as u32],
                place: position(quad) - touch.normal * touch.clearance(),
                normal: touch.normal,
                load: touch.load / points.h + effect.load,
                pressure: pool.pressure(wetting.id),
                gravity: (wetting.start - velocity(quad)) / points.h,
                is_open: true,
            })
        }));
        feet.sort_unstable_by(|a, b| a.owners.cmp(&b.owners).then(a.place.x.total_cmp(&b.place.x)));
    }
}

/// Zero for *peers*, which are dynamic bodies of like size, and one if either is as good as the ground to the other. In a heap of
/// peers the errors of all the films add up, and no closure can tell them apart.
fn independence(proxies: &Proxies, ends: [u32; 2]) -> Real {
    let [a, b] = ends.map(|end| if proxies[end].body.is_dynamic() { proxies[end].bulk.extent } else { Real::INFINITY });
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
            let doubt = whole * min(DOUBT[0] * radius / area, DOUBT[1]);
            let doubt = [max(lack - doubt, -max(SUCTION * whole, doubt)), max(lack, 0.0) + doubt];
            let (force, normal, doubt) = (max(lack, 0.0) * share, force / whole, doubt.map(|force| force * share));
            let torricelli = (2.0 * first.pressure / shore.fluid.density).sqrt();
            let inflow = INFLOW * torricelli * min((max(gap / sum, 0.0) + ROUGHNESS * radius) / last.distance, 0.5);
            let place = moment / sum;
            let [a, b] = ends.map(|end| {
                let body = shore.surroundings.body(proxies[end].slot);
                normal.dot(&body.velocity_at(proxies[end].arm(place)))
            });
            let creep = max(b - a, 0.0) + CREEP * (length(shore.gravity) * shore.fluid.spacing()).sqrt();
            let speed = min(creep + independence(proxies, ends) * inflow, inflow);
            films.push(Film { proxies: ends, place, normal, force, speed, doubt, impulse: 0.0 });
        }
    }
}

impl Seepage {
    pub(super) fn clear(&mut self) {
        self.films.clear();
    }

    /// It `is_first` in its sub-step, or goes on from the last round.
    pub(super) fn solve(&mut self, proxies: &mut Proxies, h: Real, is_first: bool) {
        self.films.iter_mut().filter(|film| film.force != 0.0).for_each(|film| film.solve(proxies, h, is_first));
    }
}
