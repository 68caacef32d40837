//! Hands the solver its problem.

use jostle2d_dynamics::{Islands, Problem};
use jostle2d_parallel::Executor;

use crate::body::Bodies;
use crate::builder::Settings;
use crate::constraint::Constraints;
use crate::contacts::Contacts;
use crate::erased::AnySolver;
use crate::material_table::MaterialTable;

/// What the problem only refers to.
pub(super) struct Context<'w> {
    pub(super) islands: &'w Islands,
    pub(super) materials: &'w MaterialTable,
    pub(super) settings: &'w Settings,
    pub(super) executor: &'w Executor,
}

/// Leaves a motion for each awake body.
pub(super) fn solve(
    solver: &mut dyn AnySolver,
    is_fresh: bool,
    bodies: &mut Bodies,
    contacts: &mut Contacts,
    constraints: &mut Constraints,
    Context { islands, materials, settings, executor }: Context<'_>,
) {
    for list in [&mut bodies.active_list, &mut contacts.active_list, &mut constraints.active_list] {
        list.settle();
    }
    let mut problem = Problem::new(settings.dt, bodies.active_list.slots(&bodies.states), executor);
    (problem.units_per_meter, problem.is_fresh, problem.bodies.changed) = (settings.units_per_meter, is_fresh, &[]);
    problem.contacts = contacts.active_list.slots(contacts.all.slots());
    problem.joints = constraints.active_list.slots(&constraints.joints);
    (problem.kept_forces, problem.contact_softness) = (contacts.kept_forces.written(), materials.softness());
    solver.run(&problem.with_islands(islands), bodies.motions.some_mut(bodies.awake.words()));
}
