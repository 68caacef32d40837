//! How rigid a rigid row is.
//!
//! ```text
//! impulse = last impulse − weight · (rate − target)
//! ```
//!
//! That is a spring about the row's present place, of stiffness weight / h². Mostly it is far stiffer than any load
//! can show. But real things give a little, or a snug track could not turn and a heap would ring. So a row that has a
//! misfit, or that lies in a heap, is a damped spring whose force grows by a factor of e as it gives by that much.

use jostle2d_math::{Real, max, min};

use super::line::Line;
use crate::record::RowState;

/// The most that a row may outweigh its own bodies. Double precision then has four digits left for their masses.
pub(super) const LARGEST_RIGIDITY: Real = 1e11;

/// The share of its last impulse that a fully rigid row must find anew. So a stress between redundant rows, which moves
/// nothing and would never go, dies away.
const LEAK: f64 = 0.01;

/// In m/s: the fastest that a rigid row springs back when its load is gone. Without that load the system may weigh next to nothing.
const RECOIL: Real = 0.1;

/// In m/s². A row that gives is as stiff as if its load also had to accelerate the system at this rate.
const LEAST_ACCELERATION: Real = 1.0;

/// In m/s². A row with a misfit creeps under a force that would accelerate the system by more than this. Otherwise a
/// linkage that nearly fits would lock, by leverage, at the stiffness that its first hair of misfit gave it.
const YIELD_ACCELERATION: Real = 300.0;

/// In seconds: damping over stiffness, for a row that gives. It is that of the soft solver's contacts.
pub(super) const DAMPING_TIME: Real = 0.1;

/// How many times the system a row with a misfit weighs while errors are mended. With more, the mending would drive a
/// whole machine back to where it fits.
const MISFIT_RIGIDITY: Real = 10.0;

#[derive(Clone, Copy)]
pub(super) struct Rigidity {
    /// The row weighs so many times the system, whose inverse mass along the row is this.
    pub(super) times: Real,
    pub(super) inverse_bulk: Real,
    pub(super) h: Real,
    pub(super) meter: Real,
}

impl Rigidity {
    /// For a line that has its mass, its bounds and its last impulse.
    #[inline(always)]
    pub(super) fn set_weights(self, line: &mut Line, state: &RowState, slackness: Real) {
        let Self { times, inverse_bulk, h, meter } = self;
        let mass = f64::from(line.mass);
        let weight = |times: Real| mass * f64::from(min(times / (line.mass * inverse_bulk), LARGEST_RIGIDITY));
        // Once the load is off, a damper may be holding the spring back. That still counts, or a limp row would throw its bodies.
        let lasting = line.impulse - f64::from(state.viscous_force * h);
        let load = max(line.impulse.abs(), lasting.abs());
        let full = max(weight(times), min(load / f64::from(RECOIL * meter), mass * f64::from(LARGEST_RIGIDITY)));
        let give = max(state.misfit, state.slop * slackness);
        line.mending_weight = if state.misfit > 0.0 { weight(MISFIT_RIGIDITY) } else { full };
        if give == 0.0 {
            return (line.weight, line.base) = (full, (1.0 - LEAK) * line.impulse);
        }
        let impulse_for = |acceleration: Real| f64::from(h * acceleration * meter / inverse_bulk);
        let most = if state.misfit > 0.0 { impulse_for(YIELD_ACCELERATION) } else { f64::INFINITY };
        let elastic = (load + impulse_for(LEAST_ACCELERATION)) * f64::from(h / give);
        let in_series = |weight: f64| 1.0 / (1.0 / full + 1.0 / max(weight, mass));
        let (elastic, whole) = (in_series(elastic), in_series(elastic * f64::from(1.0 + DAMPING_TIME / h)));
        line.base =
            min(max(lasting, max(-most, line.bounds[0])), min(most, line.bounds[1])) * (1.0 - LEAK * whole / full);
        (line.weight, line.viscous_share) = (whole, (1.0 - elastic / whole) as Real);
    }
}
