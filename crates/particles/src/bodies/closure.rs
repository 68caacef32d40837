//! Makes the [films](super::films) round a body agree with Archimedes.
//!
//! ```text
//! Σ force / pressure = ∮ n ds = 0        over the points and the films together, and the same for their moments
//! ```
//!
//! The mouth of a crevice is known only to within a spacing, and deep down the pressure on that much can outweigh the whole
//! buoyancy. But a body that is wet all round has a *closed* outline, and what its sum lacks of zero is that error.

use jostle2d_base::lengthen;
use jostle2d_math::{Real, Vector, cross, length, max, min};

use super::films::Film;
use super::proxies::{Proxies, Proxy, Triple};

/// Rounds of Gauss–Seidel. One settles the force on a lone body, and the others its moment, and a stack.
const SWEEPS: usize = 24;

/// One body that is wet all round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Closure {
    /// Of a still fluid, at the centre of mass.
    pressure: Real,
    gradient: Vector,
    spacing: Real,
    sum: Triple,
}

impl Closure {
    /// There is none just under the surface, where the points' forces say little of the outline.
    pub(super) fn new(pressure: Real, gradient: Vector, spacing: Real) -> Option<Self> {
        let is_deep = pressure > length(gradient) * spacing && pressure.is_normal();
        is_deep.then_some(Self { pressure, gradient, spacing, sum: [0.0; 3] })
    }

    /// What a force adds to the sum. The moment's lever is between a spacing and the body's size, so that neither part is slow to
    /// settle.
    fn term(&self, body: &Proxy, place: Vector, force: Vector) -> Triple {
        let arm = body.arm(place);
        let area = force / max(self.pressure + self.gradient.dot(&arm), length(self.gradient) * self.spacing);
        [area.x, area.y, cross(arm, area) / (max(body.bulk.extent, self.spacing) * self.spacing).sqrt()]
    }

    fn add(&mut self, term: Triple, times: Real) {
        self.sum = std::array::from_fn(|i| self.sum[i] + term[i] * times);
    }
}

#[derive(Debug, Default)]
pub(super) struct Closures {
    /// By proxy.
    list: Vec<Option<Closure>>,
}

impl Closures {
    pub(super) fn clear(&mut self) {
        self.list.clear();
    }

    pub(super) fn set(&mut self, proxy: u32, closure: Option<Closure>) {
        lengthen(&mut self.list, proxy as usize + 1);
        self.list[proxy as usize] = closure;
    }

    /// Counts a point's force on a `place` of a body's outline.
    pub(super) fn count(&mut self, proxies: &Proxies, proxy: u32, place: Vector, force: Vector) {
        if let Some(Some(closure)) = self.list.get_mut(proxy as usize) {
            closure.add(closure.term(&proxies[proxy], place, force), 1.0);
        }
    }

    /// Calls back with the closures at a film's ends, and what a unit of its force adds to them.
    fn each_end(&mut self, proxies: &Proxies, film: &Film, mut visit: impl FnMut(&mut Closure, Triple)) {
        for (proxy, way) in film.proxies.into_iter().zip([-film.normal, film.normal]) {
            if let Some(Some(closure)) = self.list.get_mut(proxy as usize) {
                visit(closure, closure.term(&proxies[proxy], film.place, way));
            }
        }
    }

    /// Once the points have been counted: changes the films, as far as they are in doubt, for the least squares of the sums.
    pub(super) fn settle(&mut self, proxies: &Proxies, films: &mut [Film]) {
        if self.list.is_empty() {
            return;
        }
        let dot = |a: &Triple, b: &Triple| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        for film in &*films {
            self.each_end(proxies, film, |closure, term| closure.add(term, film.force));
        }
        for _ in 0..SWEEPS {
            for film in &mut *films {
                let (mut excess, mut response) = (0.0, 0.0);
                self.each_end(proxies, film, |closure, term| {
                    (excess, response) = (excess + dot(&term, &closure.sum), response + dot(&term, &term));
                });
                if response > 0.0 {
                    let force = min(max(film.force - excess / response, film.doubt[0]), film.doubt[1]);
                    self.each_end(proxies, film, |closure, term| closure.add(term, force - film.force));
                    film.force = force;
                }
            }
        }
    }
}
