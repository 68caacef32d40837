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
use super::proxies::Proxies;
use crate::fluid::pool::Pool;
use crate::solver::{SolverPoints, Surroundings, position};
use crate::system::Particles;

/// A crevice opens only as fast as it fills, at this share of Torricelli's speed through its two mouths. So a passing wave of
/// pressure lifts nothing, and a body that weighs next to nothing is not flung.
const INFLOW: Real = 0.5;

/// In radii of a point: the gap between faces that touch, which are never quite smooth.
const ROUGHNESS: Real = 0.2;

/// The cosine of the sharpest bend within one film.
const STRAIGHT: Real = 0.9;

/// One mouth's share of a straight part of a crevice.
#[derive(Clone, Copy, Debug)]
struct Film {
    proxies: [u32; 2],
    /// The centre of pressure, and the direction from the first body to the second.
    place: Vector,
    normal: Vector,
    force: Real,
    speed: Real,
    impulse: Real,
}

#[derive(Debug, Default)]
pub(super) struct Seepage {
    feet: Vec<Foot>,
    survey: Survey,
    films: Vec<Film>,
}

impl Coupling {
    /// In the first sub-step, once the pressures are known.
    pub(crate) fn find_films(
        &mut self,
        systems: &[Particles],
        points: &SolverPoints,
        pool: &Pool,
        surroundings: &dyn Surroundings,
    ) {
        let Seepage { feet, survey, films } = &mut self.seepage;
        feet.clear();
        feet.extend(self.wettings.iter().filter_map(|wetting| {
            let (touch, id) = (&self.touches[wetting.touch as usize], wetting.id);
            (self.proxies[touch.proxy].body.is_dynamic() && wetting.is_outermost).then(|| Foot {
                owners: [touch.proxy, points.member_index(id) as u32],
                place: position(&points.state[id as usize]) - touch.normal * touch.gap,
                normal: touch.normal,
                width: 0.0,
                load: touch.load / points.h + pool.pressure(id) * 2.0 * points.radii[id as usize] * wetting.slope,
                pressure: pool.pressure(id),
                is_open: true,
            })
        }));
        feet.sort_unstable_by(|a, b| a.owners.cmp(&b.owners).then(a.place.x.total_cmp(&b.place.x)));
        for feet in feet.chunk_by_mut(|a, b| a.owners == b.owners) {
            let [proxy, member] = feet[0].owners;
            let settings = &systems[points.members[member as usize].system as usize].settings;
            let Some(fluid) = settings.fluid else { continue };
            let (body, filter) = (self.proxies[proxy].moving_body(), settings.filter);
            let shore = Shore { body, fluid, gravity: pool.gravity, filter, points, surroundings };
            shore.each_crevice(feet, survey, |strides, is_wet| {
                lay_films(&shore, strides, is_wet, proxy, &mut self.proxies, films);
            });
        }
    }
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
    let mut rest = strides;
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
        if length(force) > max(load, 0.0) {
            let cover = proxies.open(first.cover, shore.surroundings);
            // A dynamic cover finds the same crevice from its own side.
            let share = if proxies[cover].body.is_dynamic() { 0.5 } else { 1.0 };
            let (gap, radius) = (max(gap / sum, 0.0), shore.fluid.radius);
            let torricelli = (2.0 * first.pressure / shore.fluid.density).sqrt();
            films.push(Film {
                proxies: [proxy, cover],
                place: moment / sum,
                normal: force / length(force),
                force: (length(force) - load) * share,
                speed: INFLOW * torricelli * min((gap + ROUGHNESS * radius) / last.distance, 0.5),
                impulse: 0.0,
            });
        }
    }
}

impl Seepage {
    pub(super) fn clear(&mut self) {
        self.films.clear();
    }

    /// It `is_first` in its sub-step, or goes on from the last round.
    pub(super) fn solve(&mut self, proxies: &mut Proxies, h: Real, is_first: bool) {
        for film in &mut self.films {
            let ([a, b], Film { place, normal, .. }) = (film.proxies.map(|proxy| &proxies[proxy]), *film);
            let arms = [a.arm(place), b.arm(place)];
            let response = a.response(arms[0], normal) + b.response(arms[1], normal);
            let opening = normal.dot(&(b.body.velocity_at(arms[1]) - a.body.velocity_at(arms[0])));
            let given = if is_first { 0.0 } else { film.impulse };
            if response > 0.0 {
                film.impulse = min(max(given + (film.speed - opening) / response, 0.0), film.force * h);
                proxies[film.proxies[0]].receive(arms[0], normal * (given - film.impulse));
                proxies[film.proxies[1]].receive(arms[1], normal * (film.impulse - given));
            }
        }
    }
}
