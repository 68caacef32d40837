//! One step, stage by stage.

mod forces;
mod friction;
mod impacts;
mod motion;
mod screen;
mod sensors;
mod touching;

use jostle2d_dynamics::Problem;
use jostle2d_dynamics::internal::with_islands;
use jostle2d_math::Real;

pub(crate) use self::impacts::Impacts;
use crate::stats::Stopwatch;
use crate::{Hooks, World};

impl World {
    /// `banked_share` is the share of the forces banked by `advance` that this step uses up.
    pub(crate) fn run_stages(&mut self, banked_share: Real, hooks: &mut dyn Hooks) {
        let mut watch = Stopwatch::start();
        self.resist_rolling();
        self.apply_forces(banked_share);
        self.space.find_pairs();
        self.timings.broad_phase = watch.lap();

        self.update_contacts(hooks);
        self.edit_contacts(hooks);
        self.timings.narrow_phase = watch.lap();

        self.choose_friction();
        self.renew_equations();
        self.wind_goals();
        self.timings.solve = watch.lap();

        self.step_particles(banked_share);
        self.timings.particles = watch.lap();

        self.withhold_impacts();
        self.timings.impacts = watch.lap();

        self.solve();
        self.timings.solve += watch.lap();

        self.follow_particles();
        self.resolve_impacts(hooks);
        self.shed_added_masses();
        self.timings.impacts += watch.lap();

        self.move_bodies();
        self.space.renew_boxes();
        self.timings.motion = watch.lap();

        self.report_touches();
        self.sense();
        self.break_overloaded_constraints();
        self.put_resting_islands_to_sleep();
        self.timings.upkeep = watch.lap();
    }

    fn solve(&mut self) {
        let Self { bodies, contacts, constraints, .. } = self;
        [&mut bodies.roster, &mut contacts.roster, &mut constraints.roster]
            .into_iter()
            .for_each(|roster| roster.settle());
        let mut problem = Problem::new(self.settings.dt, bodies.roster.slots(&bodies.states), self.space.executor());
        problem.units_per_meter = self.settings.units_per_meter;
        problem.is_fresh = std::mem::take(&mut self.is_solver_fresh);
        problem.bodies.changed = &[];
        problem.contacts = contacts.roster.slots(contacts.all.slots());
        problem.joints = constraints.roster.slots(&constraints.joints);
        problem.kept_forces = contacts.kept_forces.written();
        problem.contact_softness = self.materials.softness();
        self.solver.run(&with_islands(problem, &self.islands), bodies.motions.some_mut(bodies.awake.words()));
    }
}
