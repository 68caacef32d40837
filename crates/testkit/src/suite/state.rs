//! What a solver keeps between steps: through sleep, removal, cloning and saving.

use jostle2d_base::{BodyId, Result};
use jostle2d_constraints::{Distance, Revolute};
use jostle2d_math::Real;
use jostle2d_world::{Connect, World};

use super::Case;
use super::lab::{G, Lab, Rig, cube, disc, percent_off, worst, wrong};

pub(super) const CASES: &[Case] = &[
    ("a stack sleeps, and wakes when struck", 0.0, "wrong", sleeping),
    ("a stack wakes when its support goes", 0.02, "m", support_goes),
    ("a sleeping joint keeps its force", 1.0, "%", sleeping_joint),
    ("a slot that is used again starts afresh", 0.01, "m", reused_slot),
    ("a clone goes on identically", 0.0, "wrong", cloning),
    ("a loaded solver goes on as a restarted one", 0.0, "wrong", reloading),
];

/// Three boxes that have had time to fall asleep.
fn settled_stack(rig: &Rig) -> Result<(World, [BodyId; 3])> {
    let mut world = rig.ground(0.6)?;
    world.set_allow_sleep(true);
    let boxes = [world.add_body(cube(0.0, 0.5))?, world.add_body(cube(0.0, 1.5))?, world.add_body(cube(0.0, 2.5))?];
    world.run(120);
    Ok((world, boxes))
}

fn sleeping(rig: &Rig) -> Result<Real> {
    let (mut world, boxes) = settled_stack(rig)?;
    let slept = boxes.map(|body| world.get(body).is_asleep());
    world.add_body(disc(-1.5, 2.5, 1.0).velocity([6.0, 0.0]))?;
    let is_pushed = world.run(20).get(boxes[2]).position().x > 0.1;
    Ok(wrong(slept.into_iter().chain([is_pushed])))
}

fn support_goes(rig: &Rig) -> Result<Real> {
    let (mut world, [bottom, middle, top]) = settled_stack(rig)?;
    world.remove_body(bottom);
    world.run(120);
    Ok(worst([world.get(middle).position().y - 0.5, world.get(top).position().y - 1.5]))
}

fn sleeping_joint(rig: &Rig) -> Result<Real> {
    let mut world = rig.builder().allow_sleep(true).build()?;
    let lamp = world.add_body(disc(0.0, -1.0, 3.0))?;
    world.add_constraint(Revolute::at([0.0; 2]).to_world(lamp))?;
    let error = |world: &World| worst(world.constraints().map(|hook| percent_off(hook.reaction_force().y, 3.0 * G)));
    let asleep = if world.run(90).get(lamp).is_asleep() { error(&world) } else { Real::INFINITY };
    world.body_mut(lamp)?.wake();
    Ok(worst([asleep, error(world.run(1))]))
}

fn reused_slot(rig: &Rig) -> Result<Real> {
    let mut world = rig.ground(0.6)?;
    let place = |world: &mut World, mass| {
        let bodies = [world.add_body(cube(0.0, 0.5).mass(mass))?, world.add_body(disc(5.0, 3.0, mass))?];
        world.add_constraint(Distance::at([5.0, 5.0], [5.0, 3.0]).rope(2.0).to_world(bodies[1])).map(|_| bodies)
    };
    let heavy = place(&mut world, 1e6)?;
    world.run(30);
    for body in heavy {
        world.remove_body(body);
    }
    let [standing, hanging] = place(&mut world, 0.01)?;
    world.run(10);
    Ok(worst([world.distance(standing, [0.0, 0.5]), world.distance(hanging, [5.0, 3.0])]))
}

/// Boxes that tumble and a pendulum that swings through them, a second in.
fn busy_world(rig: &Rig) -> Result<World> {
    let mut world = rig.ground(0.6)?;
    for level in [0.0, 1.0, 2.0, 3.0, 4.0] {
        world.add_body(cube(0.2 * level, 0.5 + 1.1 * level))?;
    }
    let bob = world.add_body(disc(-3.0, 4.0, 5.0))?;
    world.add_constraint(Revolute::at([0.0, 4.0]).limits(-1.0, 2.0).to_world(bob))?;
    world.run(60);
    Ok(world)
}

/// In how many of the next steps the two differ.
fn disagreements(mut first: World, mut second: World) -> Real {
    wrong((0..90).map(|_| first.run(1).state_hash() == second.run(1).state_hash()))
}

fn cloning(rig: &Rig) -> Result<Real> {
    let world = busy_world(rig)?;
    Ok(disagreements(world.clone(), world))
}

fn reloading(rig: &Rig) -> Result<Real> {
    let (mut loaded, mut restarted) = (busy_world(rig)?, busy_world(rig)?);
    (rig.reload)(&mut loaded)?;
    (rig.restart)(&mut restarted);
    Ok(disagreements(loaded, restarted))
}
