//! Hands the solver its problem.

use jostle2d_collision::internal::Space;
use jostle2d_dynamics::{ActiveList, Islands, Joint, Problem, RigidBody, Thicknesses};
use jostle2d_math::Real;

use crate::body::Bodies;
use crate::builder::Settings;
use crate::constraint::Constraints;
use crate::contacts::Contacts;
use crate::erased::AnySolver;
use crate::material_table::MaterialTable;

/// What the problem only refers to.
#[derive(Debug)]
pub(crate) struct Context<'w> {
    pub(crate) islands: &'w Islands,
    pub(crate) materials: &'w MaterialTable,
    pub(crate) settings: &'w Settings,
    pub(crate) space: &'w Space,
}

impl Thicknesses for Context<'_> {
    fn of(&self, body: u32) -> Real {
        2.0 * self.space.frame(body).inner_radius()
    }
}

impl<'w> Context<'w> {
    /// The active lists are those of the bodies, the contacts and the joints, and have been settled.
    pub(crate) fn problem(
        &'w self,
        lists: [&'w ActiveList; 3],
        states: &'w [RigidBody],
        contacts: &'w Contacts,
        joints: &'w [Joint],
    ) -> Problem<'w> {
        let mut problem = Problem::new(self.settings.dt, lists[0].slots(states), self.space.executor());
        (problem.units_per_meter, problem.is_fresh, problem.bodies.changed) =
            (self.settings.units_per_meter, false, &[]);
        (problem.contacts, problem.joints) = (lists[1].slots(contacts.all.slots()), lists[2].slots(joints));
        (problem.kept_forces, problem.contact_softness) = (contacts.kept_forces.written(), self.materials.softness());
        problem.with_islands(self.islands).with_thicknesses(self)
    }
}

/// Leaves a motion for each awake body.
pub(super) fn solve(
    solver: &mut dyn AnySolver,
    is_fresh: bool,
    bodies: &mut Bodies,
    contacts: &mut Contacts,
    constraints: &mut Constraints,
    context: Context<'_>,
) {
    for list in [&mut bodies.active_list, &mut contacts.active_list, &mut constraints.active_list] {
        list.settle();
    }
    let lists = [&bodies.active_list, &contacts.active_list, &constraints.active_list];
    let mut problem = context.problem(lists, &bodies.states, contacts, &constraints.joints);
    problem.is_fresh = is_fresh;
    solver.run(&problem, bodies.motions.some_mut(bodies.awake.words()));
}
