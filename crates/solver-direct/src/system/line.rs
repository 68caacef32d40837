//! One row of the problem.

use jostle2d_math::Real;

use crate::factor::Triple;

/// impulse = clamp(base − weight · (J v − target), bounds)
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line {
    /// The lower first. A body that does not move has the rank after the last.
    pub(super) ranks: [u32; 2],
    pub(super) block: u32,
    pub(super) state: State,
    /// It is a limit or a contact with no gap to speak of.
    pub(super) is_touching: bool,
    /// It is rigid and holds a position, so what it strays from its path is mended.
    pub(super) keeps_to_path: bool,
    pub(super) role: Role,
    pub(super) jacobian: [Triple; 2],
    pub(super) weight: f64,
    /// Its weight while errors are mended.
    pub(super) mending_weight: f64,
    pub(super) target: f64,
    pub(super) base: f64,
    pub(super) bounds: [f64; 2],
    pub(super) impulse: f64,
    /// Of the row's own two bodies.
    pub(super) mass: Real,
    /// The rate at which a rigid row's error is to be mended.
    pub(super) mending: Real,
    /// So much of its error is put down to a misfit, and is not mended.
    pub(super) excused: Real,
    /// The part of the target that lets a gap close.
    pub(super) closing: Real,
    /// The share of a change in its impulse that is a damper's, and does not last.
    pub(super) viscous_share: Real,
    /// Of a rigid row: how far its target is lowered to follow a curved path.
    pub(super) aim: Real,
    /// Of a spring: the part of its weight that drags toward a flywheel.
    pub(super) drag: f64,
    /// Of either: its rate at the last sub-step's velocities.
    pub(super) last_rate: Real,
    /// For each body: force · arm for a unit force along the row.
    pub(super) leverage: [Real; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum State {
    #[default]
    Free,
    AtLower,
    AtUpper,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Role {
    #[default]
    Plain,
    /// Its bounds are this coefficient times the impulses of so many lines before it.
    Friction(Real, u8),
    /// Its impulse and that of the line before it may come to this much, as a vector.
    SecondOfPair(Real),
    /// The sideways stiffness of the taut rod in the line before it, for each unit of that one's impulse.
    Sideways(Real),
}

impl Line {
    #[inline(always)]
    pub(super) fn rate(&self, velocities: &[Triple]) -> f64 {
        self.jacobian[0].dot(&velocities[self.ranks[0] as usize])
            + self.jacobian[1].dot(&velocities[self.ranks[1] as usize])
    }

    /// The impulse without its bounds.
    #[inline(always)]
    pub(super) fn wish(&self, velocities: &[Triple]) -> f64 {
        self.base - self.weight * (self.rate(velocities) - self.target)
    }

    /// The impulse, if the line is in the state that it is taken to be in.
    #[inline(always)]
    pub(super) fn assumed(&self, velocities: &[Triple]) -> f64 {
        match self.state {
            State::Free => self.wish(velocities),
            State::AtLower => self.bounds[0],
            State::AtUpper => self.bounds[1],
        }
    }

    #[inline(always)]
    pub(super) fn bounded(&self, wish: f64) -> (f64, State) {
        match self.bounds {
            [lower, _] if wish <= lower => (lower, State::AtLower),
            [_, upper] if wish >= upper => (upper, State::AtUpper),
            _ => (wish, State::Free),
        }
    }

    #[inline(always)]
    pub(super) fn spread(&self, impulse: f64, onto: &mut [Triple]) {
        onto[self.ranks[0] as usize] += self.jacobian[0] * impulse;
        onto[self.ranks[1] as usize] += self.jacobian[1] * impulse;
    }
}
