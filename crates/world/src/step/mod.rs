//! One step, stage by stage. Each stage is a function of the sets that it may touch.

mod dangling;
mod forces;
mod friction;
mod impacts;
mod joints;
mod motion;
mod narrow_phase;
mod scan;
mod sensors;
mod sleep;
mod solve;
#[cfg(test)]
mod tests;
mod touching;

use jostle2d_math::Real;

pub(crate) use self::dangling::Repose;
pub(crate) use self::impacts::Impacts;
#[cfg(feature = "particles")]
pub(crate) use self::motion::SLIGHT_PUSH;
pub(crate) use self::motion::expect_motion;
pub(crate) use self::narrow_phase::update_contacts;
pub(crate) use self::sensors::sense;
pub(crate) use self::sleep::list_restless;
pub(crate) use self::solve::Context;
use crate::graph::graph_of;
use crate::hooks::HookedGraph;
use crate::stats::Stopwatch;
use crate::{Hooks, World, cable};

/// `banked_share` is the share of the forces banked by `advance` that this step uses up.
pub(crate) fn run(world: &mut World, banked_share: Real, hooks: &mut dyn Hooks) {
    let (mut stopwatch, dt) = (Stopwatch::start(), world.settings.dt);
    cable::renew(&mut world.graph());
    friction::resist_rolling(&mut world.contacts, &mut world.bodies, &*world.solver, dt);
    forces::apply_forces(&mut world.graph(), banked_share);
    world.space.find_pairs();
    world.timings.broad_phase = stopwatch.lap();

    update_contacts(&mut HookedGraph::new(world, hooks));
    world.timings.narrow_phase = stopwatch.lap();

    friction::choose_friction(&mut world.contacts, &world.bodies.states, &world.settings);
    joints::renew_equations(&mut world.graph());
    world.constraints.wind_goals(dt);
    world.timings.solve = stopwatch.lap();

    world.particles.name_materials(&mut world.materials);
    world.particles.step(&mut graph_of!(world), banked_share);
    world.timings.particles = stopwatch.lap();

    let mut impacts = std::mem::take(&mut world.impacts);
    impacts.withhold(&mut world.graph());
    world.timings.impacts = stopwatch.lap();

    let World { solver, bodies, contacts, constraints, islands, materials, settings, space, .. } = world;
    let context = Context { islands, materials, settings, space };
    solve::solve(&mut **solver, std::mem::take(&mut world.is_solver_fresh), bodies, contacts, constraints, context);
    world.timings.solve += stopwatch.lap();

    let is_landing = |body| world.space.tags(body).any(|slot| impacts.is_withheld(slot));
    world.particles.carry_bodies(&mut world.bodies, dt, world.solver.figures().substeps, is_landing);
    impacts.give_back(&mut world.contacts);
    world.with_list(|world, broken| {
        motion::list_risks(&mut world.graph(), &mut impacts.suspects, broken);
        broken.iter().for_each(|&body| world.set_enabled(body, false));
    });
    impacts.resolve(&mut HookedGraph::new(world, hooks));
    world.impacts = impacts;
    world.particles.follow_bodies(&graph_of!(world));
    world.bodies.shed_added_masses();
    world.timings.impacts += stopwatch.lap();

    motion::move_bodies(&mut world.bodies, &mut world.space, &world.settings);
    world.bodies.follow_poses(world.space.executor());
    world.space.renew_boxes();
    world.particles.expect_pushes(&mut graph_of!(world));
    world.timings.motion = stopwatch.lap();

    cable::wrap(&mut world.graph());
    touching::report_touches(&mut world.graph());
    sense(&mut world.graph());
    world.particles.report_meetings(&mut graph_of!(world));
    world.watch_contacts();
    joints::break_overloaded(&mut world.graph());
    sleep::put_resting_islands_to_sleep(&mut graph_of!(world), &mut world.particles);
    world.timings.upkeep = stopwatch.lap();
}
