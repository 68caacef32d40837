//! Finds the fluid that a moving body squeezes hardest, for the [review](Pool::review) of a step.

use jostle2d_base::{NONE, refill};
use jostle2d_math::{Aabb, Real};

use super::Coupling;
use crate::fluid::pool::Pool;
use crate::solver::{SolverPoints, position};

/// So many more points, with no compression, count toward each body's mean. A speck then does not outrank a piston.
const BYSTANDERS: Real = 10.0;

/// Over the size of a body's wetted part: how far round that the window reaches.
const MARGIN: Real = 0.5;

/// The points that wet one body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    bounds: Aabb,
    count: Real,
    compressions: Real,
}

impl Coupling {
    /// After the last sub-step. It is empty if no moving body is wet.
    pub(crate) fn window(&mut self, points: &SolverPoints, pool: &Pool) -> Aabb {
        refill(&mut self.patches, self.proxies.count(), Patch { bounds: Aabb::EMPTY, count: 0.0, compressions: 0.0 });
        for wetting in &self.wettings {
            let proxy = self.touches[wetting.touch as usize].proxy;
            if self.proxies[proxy].moving_body() != NONE {
                let (patch, place) = (&mut self.patches[proxy as usize], position(&points.state[wetting.id as usize]));
                patch.bounds = patch.bounds.union(&Aabb { min: place, max: place });
                (patch.count, patch.compressions) =
                    (patch.count + 1.0, patch.compressions + pool.compression(wetting.id));
            }
        }
        let mean = |patch: &Patch| patch.compressions / (patch.count + BYSTANDERS);
        let worst = self.patches.iter().filter(|patch| patch.count > 0.0).max_by(|a, b| mean(a).total_cmp(&mean(b)));
        worst.map_or(Aabb::EMPTY, |Patch { bounds, .. }| bounds.padded(MARGIN * bounds.size().max()))
    }
}
