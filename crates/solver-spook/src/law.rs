//! What a row asks of its rate at the end of the step.

use jostle2d_dynamics::{RigidBody, Row, Softness};
use jostle2d_math::{Real, max, min};

/// In steps: the relaxation of a rigid contact, whose stiffness is infinite. It is p2's default.
pub(crate) const CONTACT_RELAXATION: Real = 4.0;

/// In steps: that of a rigid equation. A swinging joint opens anew in each step, so it must be mended sooner.
pub(crate) const JOINT_RELAXATION: Real = 2.0;

/// weight · rate + give · impulse = target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Law {
    pub(crate) weight: Real,
    pub(crate) give: Real,
    pub(crate) target: Real,
    /// The share of its error that the row sets out to mend in one step.
    pub(crate) mending: Real,
}

/// The share of last step's impulse that a row with this mending may start from.
///
/// Where the iterations do not converge, a carried impulse sums up past errors, and so lags behind. With a share
/// above 1 / (1 + mending) that lag makes stacks and chains swing ever wider. Twice the margin damps them.
pub(crate) fn carried_share(mending: Real) -> Real {
    1.0 / (1.0 + 2.0 * mending)
}

/// A row between two bodies, as the step begins.
#[derive(Clone, Copy)]
pub(crate) struct Situation {
    rate: Real,
    inverse_mass: Real,
    h: Real,
    /// What the row takes if it is rigid.
    relaxation: Real,
}

impl Situation {
    pub(crate) fn new(row: &Row, [a, b]: [&RigidBody; 2], h: Real, relaxation: Real) -> Self {
        Self { rate: row.rate(a, b), inverse_mass: row.inverse_mass(a, b), h, relaxation }
    }

    /// SPOOK. For stiffness k, relaxation d and step h:
    ///
    /// ```text
    /// a = 4 / (h (1 + 4d))     b = 4d / (1 + 4d)     ε = 4 / (h² k (1 + 4d))
    /// (G M⁻¹ Gᵀ + ε) λ = −a · error − b · Gv − h G M⁻¹ f
    /// ```
    ///
    /// The new rate is Gv + h G M⁻¹ f + G M⁻¹ Gᵀ λ, so that is: new rate + ε λ = −a · error + (1 − b) Gv.
    /// A damping c is k d h. Multiplying through by h k + 4c lets either of the two be zero.
    pub(crate) fn hold(self, error: Real, softness: Softness) -> Law {
        let h = self.h;
        let (k, c, give) = self.resolve(softness).map_or((1.0, self.relaxation * h, 0.0), |(k, c)| (k, c, 4.0 / h));
        // Undamped, a row that is too stiff for the step rings from one step to the next, and its neighbours feed that.
        // So between (hω)² of one and two, the least relaxation rises to a step.
        let too_stiff = min(max(h * h * k * self.inverse_mass - 1.0, 0.0), 1.0);
        let weight = h * k + 4.0 * max(c, too_stiff * h * k);
        let mending = if weight > 0.0 { 4.0 * h * k / weight } else { 0.0 };
        Law { weight, give, target: k * (h * self.rate - 4.0 * error), mending }
    }

    /// Keeps a gap from going below zero. Short of that it may close within the step, but no more.
    pub(crate) fn keep_apart(self, gap: Real, softness: Softness) -> Law {
        if gap <= 0.0 {
            return self.hold(gap, softness);
        }
        let (k, give) = self.resolve(softness).map_or((1.0, 0.0), |(k, _)| (k, 1.0 / self.h));
        Law { weight: self.h * k, give, target: -k * gap, mending: 1.0 }
    }

    /// Keeps an excess from going above zero: [`Situation::keep_apart`] in a mirror.
    pub(crate) fn keep_under(self, excess: Real, softness: Softness) -> Law {
        let law = Self { rate: -self.rate, ..self }.keep_apart(-excess, softness);
        Law { target: -law.target, ..law }
    }

    /// A motor, or friction.
    pub(crate) fn drive(self, speed: Real, softness: Softness) -> Law {
        let (weight, give) = self.resolve(softness).map_or((1.0, 0.0), |(_, damping)| (self.h * damping, 1.0));
        Law { weight, give, target: weight * speed, mending: 0.0 }
    }

    /// A spring, one of a `crowd` on its bodies.
    pub(crate) fn spring(self, stretch: Real, softness: Softness, crowd: u16) -> Law {
        let (pull, drag) = softness.spring_gains(self.inverse_mass, crowd, self.h, self.h);
        let mending = if drag > 0.0 { min(self.h * pull / drag, 1.0) } else { 0.0 };
        Law { weight: drag, give: 1.0, target: -pull * stretch, mending }
    }

    fn resolve(self, softness: Softness) -> Option<(Real, Real)> {
        softness.resolve(if self.inverse_mass > 0.0 { 1.0 / self.inverse_mass } else { 0.0 }, self.h)
    }
}
