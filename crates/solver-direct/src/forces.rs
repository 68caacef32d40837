use jostle2d_dynamics::ContactForces;
use jostle2d_math::internal::Tracked;
use jostle2d_math::{Real, Vector, state};
use smallvec::SmallVec;

/// What the last step found for the islands that are solved directly, by slot.
#[derive(Debug, Default)]
pub(crate) struct Forces {
    pub(crate) contacts: Tracked<ContactForces>,
    pub(crate) joints: Tracked<SmallVec<[Vector; 4]>>,
    /// Of each body: Σ force · arm over its joints, which is how hard they resist its turning, in N·m/rad.
    pub(crate) tautness: Tracked<Real>,
}

state!(Forces { contacts, joints, tautness });

impl Forces {
    pub(crate) fn of_equation(&self, joint: u32, equation: usize) -> Vector {
        self.joints[joint as usize].get(equation).copied().unwrap_or_default()
    }
}
