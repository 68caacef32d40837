//! How two solvers share the sub-steps of one step.

use jostle2d_base::persist_tagged;
use jostle2d_math::Real;

use crate::{Motion, Problem};

/// A contact or a joint, by its slot: an edge of the graph whose nodes are bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Link {
    Joint(u32),
    Contact(u32),
}

impl Link {
    /// The slots of bodies A and B.
    #[inline]
    pub fn bodies(self, problem: &Problem<'_>) -> [u32; 2] {
        match self {
            Self::Joint(slot) => problem.joints[slot].bodies(),
            Self::Contact(slot) => problem.contacts[slot].bodies,
        }
    }

    /// Its island, which is that of its dynamic bodies.
    #[inline]
    pub fn island(self, problem: &Problem<'_>) -> u32 {
        problem.island(self.dynamic_ends(problem)[0])
    }

    /// Its two bodies if both are dynamic, and otherwise the one that is, twice.
    #[inline]
    pub fn dynamic_ends(self, problem: &Problem<'_>) -> [u32; 2] {
        let ([a, b], is_dynamic) = (self.bodies(problem), |body: u32| problem.bodies[body].is_dynamic());
        [if is_dynamic(a) { a } else { b }, if is_dynamic(b) { b } else { a }]
    }
}

persist_tagged!(Link { 0u8 Joint, 1u8 Contact });

/// A link whose load grew so fast in a step that the solver may not have held it.
///
/// A churning pile has thousands in every step, so each brings what it takes to dismiss it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overload {
    /// Which link.
    pub link: Link,
    /// The slots of its bodies.
    pub bodies: [u32; 2],
    /// One over their masses, or zero.
    pub inverse_masses: [Real; 2],
    /// How far the added force alone would move the link's two bodies in a sub-step, in metres or radians.
    pub give: Real,
}

impl Overload {
    /// In metres or radians. A solver need not report a smaller [`Overload::give`].
    pub const LEAST: Real = 5e-4;

    /// An overload of this link.
    #[inline]
    pub fn new(link: Link, bodies: [u32; 2], inverse_masses: [Real; 2], give: Real) -> Self {
        Self { link, bodies, inverse_masses, give }
    }
}

/// Solves some links itself, while a [`Solver`](crate::Solver) solves the others on the same bodies.
///
/// The two are coupled by impulses, as one constraint of a Gauss-Seidel sweep is to the next. In each turn the partner
/// is given its bodies' velocities and their displacements so far, by slot, and changes them. The solver's warm start
/// must repeat, in each sub-step, the change of velocity that the partner made in the one before.
pub trait Partner {
    /// The slots of the bodies that the partner moves. All are active and dynamic.
    fn bodies(&self) -> &[u32];

    /// The turn in each sub-step between the solver's warm start and its first pass.
    fn warm_start(&mut self, motions: &mut [Motion]);

    /// The turn in each sub-step, just before the bodies move.
    fn take_turn(&mut self, motions: &mut [Motion]);

    /// Is told, after the last sub-step, of links that the partner may want to take over.
    fn note(&mut self, overloads: &[Overload]);
}
