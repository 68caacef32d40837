//! One step, stage by stage.

mod forces;
mod friction;
mod impacts;
mod motion;
mod scan;
mod sensors;
mod touching;

use jostle2d_dynamics::Problem;
use jostle2d_math::Real;

pub(crate) use self::impacts::Impacts;
use crate::stats::Stopwatch;
use crate::{Hooks, World};

impl World {
    /// `banked_share` is the share of the forces banked by `advance` that this step uses up.
    pub(crate) fn run_stages(&mut self, banked_share: Real, hooks: &mut dyn Hooks) {
        let mut stopwatch = Stopwatch::start();
        self.resist_rolling();
        self.apply_forces(banked_share);
        self.space.find_pairs();
        self.timings.broad_phase = stopwatch.lap();

        self.update_contacts(hooks);
        self.edit_contacts(hooks);
        self.timings.narrow_phase = stopwatch.lap();

        self.choose_friction();
        self.renew_equations();
        self.wind_goals();
        self.timings.solve = stopwatch.lap();

        self.step_particles(banked_share);
        self.timings.particles = stopwatch.lap();

        self.withhold_impacts();
        self.timings.impacts = stopwatch.lap();

        self.solve();
        self.timings.solve += stopwatch.lap();

        self.follow_particles();
        self.resolve_impacts(hooks);
        self.shed_added_masses();
        self.timings.impacts += stopwatch.lap();

        self.move_bodies();
        self.space.renew_boxes();
        self.timings.motion = stopwatch.lap();

        self.report_touches();
        self.sense();
        self.break_overloaded_constraints();
        self.put_resting_islands_to_sleep();
        self.timings.upkeep = stopwatch.lap();
    }

    fn solve(&mut self) {
        let Self { bodies, contacts, constraints, .. } = self;
        [&mut bodies.active_list, &mut contacts.active_list, &mut constraints.active_list]
            .into_iter()
            .for_each(|active_list| active_list.settle());
        let mut problem =
            Problem::new(self.settings.dt, bodies.active_list.slots(&bodies.states), self.space.executor());
        problem.units_per_meter = self.settings.units_per_meter;
        problem.is_fresh = std::mem::take(&mut self.is_solver_fresh);
        problem.bodies.changed = &[];
        problem.contacts = contacts.active_list.slots(contacts.all.slots());
        problem.joints = constraints.active_list.slots(&constraints.joints);
        problem.kept_forces = contacts.kept_forces.written();
        problem.contact_softness = self.materials.softness();
        self.solver.run(&problem.with_islands(&self.islands), bodies.motions.some_mut(bodies.awake.words()));
    }
}
