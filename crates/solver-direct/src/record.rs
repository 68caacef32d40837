//! What is kept from step to step of a link that is solved exactly.

use jostle2d_base::{persist, state};
use jostle2d_dynamics::{ContactForces, Link, Problem, Solver};
use jostle2d_math::{Real, Vector, max};
use smallvec::SmallVec;

/// A contact has its two points' rows, and then this one.
pub(crate) const FRICTION: usize = 2;

/// Each equation of a joint has this many rows, whether it uses them or not.
pub(crate) const ROWS_PER_EQUATION: usize = 2;

#[derive(Debug)]
pub(crate) struct Record {
    pub(crate) link: Link,
    /// Its recent peak of [need](crate::load_path::need).
    pub(crate) need: Real,
    /// Its need at the last review. Only one that is seen twice is remembered.
    pub(crate) last_need: Real,
    /// The share of its tolerance that is owed to its lying in a heap. Its rows are springs that give by that much.
    pub(crate) slackness: Real,
    /// Those that follow the spins of bodies A and B.
    pub(crate) flywheels: [Flywheel; 2],
    pub(crate) rows: SmallVec<[RowState; 8]>,
}

state!(Record { link, need, last_need, slackness, flywheels, rows });

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowState {
    /// In the last sub-step.
    pub(crate) force: Real,
    /// Over the last step.
    pub(crate) mean_force: Real,
    /// The part of `force` that was a damper's, in a rigid row that gives.
    pub(crate) viscous_force: Real,
    /// Of a spring, or of the row across a rod.
    pub(crate) flywheel: Flywheel,
    /// The error that is left unmended.
    pub(crate) slop: Real,
    /// The recent peak of the error that could not be mended, because other rows were in the way.
    pub(crate) misfit: Real,
}

persist!(RowState { force, mean_force, viscous_force, flywheel, slop, misfit });

/// What a stiff row or a taut body is dragged toward, in place of rest.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flywheel {
    /// The impulse for each unit of slip between the two.
    pub(crate) drag: Real,
    /// How much faster it moves than what it follows.
    pub(crate) lag: Real,
}

persist!(Flywheel { drag, lag });

/// Where the forces of links come from.
pub(crate) trait Forces {
    fn of_contact(&self, slot: u32) -> ContactForces;
    fn of_equation(&self, slot: u32, index: usize) -> Vector;
}

/// Those to start from, for links that have just been added.
impl Forces for Problem<'_> {
    fn of_contact(&self, slot: u32) -> ContactForces {
        self.start_forces(slot)
    }

    fn of_equation(&self, slot: u32, index: usize) -> Vector {
        self.joints[slot].equations()[index].start_force
    }
}

/// Those that a solver found in its last step.
pub(crate) struct FoundBy<'a, S>(pub(crate) &'a S);

impl<S: Solver> Forces for FoundBy<'_, S> {
    fn of_contact(&self, slot: u32) -> ContactForces {
        self.0.contact_forces(slot)
    }

    fn of_equation(&self, slot: u32, index: usize) -> Vector {
        self.0.equation_force(slot, index)
    }
}

/// A record's own, in a world that steps by so many seconds.
impl Forces for (&Record, Real) {
    fn of_contact(&self, _: u32) -> ContactForces {
        let (Record { rows, .. }, dt) = *self;
        let impulse = (rows[0].mean_force + rows[1].mean_force) * dt;
        ContactForces::new([rows[0].force, rows[1].force], rows[FRICTION].force, impulse)
    }

    fn of_equation(&self, _: u32, index: usize) -> Vector {
        let rows = self.0.rows.as_chunks::<ROWS_PER_EQUATION>().0.get(index);
        rows.map_or_else(Vector::zeros, |[x, y]| Vector::new(x.mean_force, y.mean_force))
    }
}

impl Record {
    pub(crate) fn new(link: Link, problem: &Problem<'_>, forces: &impl Forces) -> Self {
        let row = |force, mean_force| RowState { force, mean_force, ..RowState::default() };
        let rows = match link {
            Link::Contact(slot) => {
                let ContactForces { normal, friction, impulse, .. } = forces.of_contact(slot);
                [row(normal[0], impulse / problem.dt), row(normal[1], 0.0), row(friction, friction)]
                    .into_iter()
                    .collect()
            }
            Link::Joint(slot) => (0..problem.joints[slot].equations().len())
                .map(|index| forces.of_equation(slot, index))
                .flat_map(|force| [row(force.x, force.x), row(force.y, force.y)])
                .collect(),
        };
        Self { link, need: 0.0, last_need: 0.0, slackness: 0.0, flywheels: Default::default(), rows }
    }

    /// The indices of an equation's rows, or of all of a contact's.
    pub(crate) fn rows_of(&self, equation: usize) -> std::ops::Range<usize> {
        let each = if let Link::Contact(_) = self.link { FRICTION + 1 } else { ROWS_PER_EQUATION };
        equation * each..self.rows.len().min((equation + 1) * each)
    }

    pub(crate) fn greater_need(&self) -> Real {
        max(self.need, self.last_need)
    }
}
