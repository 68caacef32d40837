use jostle2d_math::{Real, min};

/// A small piece touches within this share of its inner radius.
const TOUCH_SHARE: Real = 0.02;

/// And it grazes within this share: no more than lets its centre stay clear.
const GRAZE_SHARE: Real = 0.5;

/// The lengths that collision goes by, in the world's units.
#[derive(Clone, Copy, Debug)]
pub struct Tolerances {
    /// Pieces this near get a contact, so that the solver can stop them as they meet.
    pub contact: Real,
    /// The most that a pair in contact may shift before its manifold is found again. The idea is Erin Catto's
    /// contact recycling, from Box2D.
    pub recycle: Real,
    /// Sharp corners that overlap by less than this slip past each other.
    pub graze: Real,
    /// Pieces this near count as touching, and sweeps are this exact.
    pub touch: Real,
    /// The most that a piece's box is padded.
    pub padding: Real,
}

impl Tolerances {
    /// For a world with this many units to the metre.
    pub fn new(units_per_meter: Real) -> Self {
        Self {
            // What a body at 1.2 m/s covers in a step of 1/60 s. Slower ones never sink in.
            contact: 0.02 * units_per_meter,
            // Gaps stay exact meanwhile. Only the choice of face and the ends of the patch grow stale.
            recycle: 0.05 * units_per_meter,
            // Well above the depth at which a loaded body rests, and too little to see.
            graze: 0.005 * units_per_meter,
            // Above rounding in a body 1 km across.
            touch: 0.001 * units_per_meter,
            // More means fewer searches of the tree, but more pairs to test.
            padding: 0.1 * units_per_meter,
        }
    }

    /// [`Tolerances::graze`], for a piece with this inner radius.
    #[inline]
    pub fn graze_of(&self, inner_radius: Real) -> Real {
        min(self.graze, GRAZE_SHARE * inner_radius)
    }

    /// [`Tolerances::touch`], for a piece with this inner radius.
    #[inline]
    pub fn touch_of(&self, inner_radius: Real) -> Real {
        min(self.touch, TOUCH_SHARE * inner_radius)
    }

    /// The radius that a dynamic point or line gets. Without one, it has no side of a wall to be on.
    pub fn skin(&self) -> Real {
        0.5 * self.graze
    }
}
