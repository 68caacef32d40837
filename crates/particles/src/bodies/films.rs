//! The fluid of a [crevice](super::seepage), as a bounded force between two bodies.

use jostle2d_math::{Real, Vector, max, min};

use super::proxies::Proxies;

/// One mouth's share of a straight part of a crevice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Film {
    pub(super) proxies: [u32; 2],
    /// The centre of pressure, and the direction from the first body to the second.
    pub(super) place: Vector,
    pub(super) normal: Vector,
    /// It pushes them apart until they move at the `speed`.
    pub(super) force: Real,
    pub(super) speed: Real,
    pub(super) impulse: Real,
}

impl Film {
    /// It `is_first` in its sub-step, or goes on from the last round.
    pub(super) fn solve(&mut self, proxies: &mut Proxies, h: Real, is_first: bool) {
        let Self { proxies: ends, place, normal, force, .. } = *self;
        let [a, b] = ends.map(|proxy| &proxies[proxy]);
        let arms = [a.arm(place), b.arm(place)];
        let response = a.felt_response(arms[0], normal) + b.felt_response(arms[1], normal);
        let opening = normal.dot(&(b.body.velocity_at(arms[1]) - a.body.velocity_at(arms[0])));
        let given = if is_first { 0.0 } else { self.impulse };
        if response > 0.0 {
            let wanted = given + (self.speed - opening) / response;
            self.impulse = min(max(wanted, 0.0), force * h);
            proxies[ends[0]].feel(arms[0], normal * (given - self.impulse));
            proxies[ends[1]].feel(arms[1], normal * (self.impulse - given));
        }
    }
}
