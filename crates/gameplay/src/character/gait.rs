//! What a character has been told, and what carries over from one of its steps to the next.

use jostle2d_base::persist;
use jostle2d_math::{Real, Vector};

use super::ground::Ground;
use super::push::Pushing;

/// What the game has asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Intent {
    pub(super) walk: Option<Real>,
    /// The speed, and for how many seconds the wish has waited.
    pub(super) jump: Option<(Real, Real)>,
    pub(super) drops: bool,
    /// The height to crouch to.
    pub(super) crouch: Option<Real>,
}

persist!(Intent { walk, jump, drops, crouch });

/// Speeds are to the right; on the ground, along it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Gait {
    /// What steering changes.
    pub(super) run: Real,
    /// The speed upward. It is zero on the ground.
    pub(super) rise: Real,
    /// What the last platform gave, and what a rope has. They last until the character lands.
    pub(super) drift: Real,
    pub(super) swing: Real,
    /// What blows have given, which only friction and walls take away. It has an upward part only when seen from above.
    pub(super) knock: Vector,
    /// The force with which its feet hold it still against what leans on it.
    pub(super) brace: Real,
    pub(super) ground: Option<Ground>,
    /// Seconds since the character left the ground, unless it did so on purpose.
    pub(super) falling_for: Option<Real>,
    /// For how many more seconds one-way platforms let the character through.
    pub(super) dropping_for: Real,
    pub(super) pushing: Option<Pushing>,
    /// While a load holds it back: the way that it pulls, and the most speed that its strength allows in the next step.
    pub(super) towing: Option<(Vector, Real)>,
    /// A constraint has pulled on it since it left the ground.
    pub(super) is_swinging: bool,
    pub(super) is_crushed: bool,
    /// It crouches, and has no room to stand.
    pub(super) is_cramped: bool,
}

persist! { Gait {
    run, rise, drift, swing, knock, brace, ground, falling_for, dropping_for, pushing, towing,
    is_swinging, is_crushed, is_cramped
} }

impl Gait {
    /// All its speeds to the right.
    pub(super) fn sideways(&self) -> Real {
        self.run + self.drift + self.swing + self.knock.x
    }
}
