//! Forces that are capped, and forces that are reported.

use jostle2d_base::Result;
use jostle2d_constraints::{Distance, Lock, Motor, Revolute};
use jostle2d_math::{Real, Vector};
use jostle2d_world::{Body, Connect, Event, Shape};

use super::Case;
use super::lab::{G, Lab, Rig, disc, percent_off, worst, wrong};

pub(super) const CASES: &[Case] = &[
    ("a brake holds below its cap, and slips above", 0.01, "rad", brake),
    ("an overloaded constraint pulls at its cap", 1.0, "%", overloaded),
    ("a capped constraint returns at its cap", 2.0, "%", returning),
    ("reactions balance the load", 1.0, "%", reactions),
    ("only overloaded constraints break", 0.0, "wrong", breaking),
];

/// 1 kg, which reaches 2 m to the right of a point.
fn beam(y: Real) -> Body {
    Body::dynamic().position([1.0, y]).mass(1.0).shape(Shape::rectangle(2.0, 0.1))
}

fn brake(rig: &Rig) -> Result<Real> {
    let droop = |share_of_load: Real| {
        let mut world = rig.earth()?;
        let arm = world.add_body(beam(0.0))?;
        world.add_constraint(Revolute::at([0.0; 2]).motor(Motor::speed(0.0, share_of_load * G)).to_world(arm))?;
        Ok(world.run(180).get(arm).angle().abs())
    };
    Ok(if droop(0.6)? > 0.8 { droop(1.2)? } else { Real::INFINITY })
}

fn overloaded(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let (on_rod, on_hinge) = (world.add_body(disc(0.0, 0.0, 2.0))?, world.add_body(disc(5.0, 0.0, 2.0))?);
    world.add_constraint(Distance::at([0.0, 1.0], [0.0; 2]).to_world(on_rod).max_force(5.0))?;
    world.add_constraint(Revolute::at([5.0, 0.0]).to_world(on_hinge).max_force(5.0))?;
    world.run(60);
    Ok(worst([on_rod, on_hinge].map(|bob| percent_off(world.get(bob).velocity().y, 2.5 - G))))
}

fn returning(rig: &Rig) -> Result<Real> {
    let mut world = rig.space()?;
    let (on_rod, on_rope) = (world.add_body(disc(9.0, 0.0, 2.0))?, world.add_body(disc(-9.0, 0.0, 2.0))?);
    // Off both axes, because the cap on two points bounds the force's magnitude and not each part.
    let on_hinge = world.add_body(disc(6.0, 8.0, 2.0))?;
    let link = Distance::local([0.0; 2], [0.0; 2]);
    world.add_constraint(link.clone().length(1.0).to_world(on_rod).max_force(4.0))?;
    world.add_constraint(link.rope(1.0).to_world(on_rope).max_force(4.0))?;
    world.add_constraint(Revolute::local([0.0; 2], [0.0; 2]).to_world(on_hinge).max_force(4.0))?;
    world.run(60);
    let velocities = [(on_rod, [-2.0, 0.0]), (on_rope, [2.0, 0.0]), (on_hinge, [-1.2, -1.6])];
    Ok(worst(velocities.map(|(bob, truth)| 100.0 * (world.get(bob).velocity() - Vector::from(truth)).norm() / 2.0)))
}

fn reactions(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let arm = world.add_body(beam(0.0))?;
    world.add_constraint(Lock::at([0.0; 2]).to_world(arm))?;
    Ok(worst(world.run(120).constraints().flat_map(|lock| {
        [100.0 * (lock.reaction_force() / G - Vector::y()).norm(), percent_off(lock.reaction_torque(), G)]
    })))
}

fn breaking(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let mut hang = |y, force, torque| {
        let arm = world.add_body(beam(y))?;
        world.add_constraint(Lock::at([0.0, y]).to_world(arm).break_force(force * G).break_torque(torque * G))
    };
    let (strong, torn, twisted) = (hang(0.0, 2.0, 2.0)?, hang(-5.0, 0.8, 2.0)?, hang(-10.0, 2.0, 0.8)?);
    let mut reported = Vec::new();
    for _ in 0..60 {
        reported.extend(world.run(1).events().iter().filter_map(|event| match event {
            Event::ConstraintBroken(event) => Some(event.constraint),
            _ => None,
        }));
    }
    let is_broken = |lock| world.constraint(lock).is_none() && reported.contains(&lock);
    Ok(wrong([world.constraint(strong).is_some(), is_broken(torn), is_broken(twisted), reported.len() == 2]))
}
