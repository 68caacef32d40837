//! A joint holds a load that is let go at rest, if it is a little stronger than that load.

use jostle2d::prelude::*;

use crate::support::{GRAVITY, Shorthands};

/// Builds something of a size with a load of a mass. Returns the joint that bears it, and the mass that it bears.
type Rig = fn(&mut World, Real, Real) -> (ConstraintId, Real);

fn ball(place: [Real; 2], radius: Real, mass: Real) -> Body {
    Body::dynamic().position(place).mass(mass).shape(Shape::circle(radius))
}

fn ropes_in_series(world: &mut World, size: Real, mass: Real) -> (ConstraintId, Real) {
    let [top, middle, end] = [0.0, -size, -2.0 * size].map(|y| [0.0, y]);
    let [knot, load] = [(middle, 1.0), (end, mass)].map(|(place, mass)| world.add(ball(place, 0.1 * size, mass)));
    world.add_constraint(Distance::at(middle, end).limits(0.0, size).between(knot, load)).unwrap();
    (world.add_constraint(Distance::at(top, middle).limits(0.0, size).to_world(knot)).unwrap(), mass + 1.0)
}

fn cable_over_a_sheave(world: &mut World, size: Real, mass: Real) -> (ConstraintId, Real) {
    let sheave = world.add(ball([0.0, 5.0 * size], 0.5 * size, 1.0));
    let load = world.add(ball([0.5 * size, 0.0], 0.1 * size, mass));
    world.add_constraint(Revolute::at([0.0, 5.0 * size]).to_world(sheave)).unwrap();
    let cable = Cable::at([-0.5 * size, 0.0], [0.5 * size, 0.0]).via([[0.0, 6.0 * size]]);
    (world.add_constraint(cable.to_world(load)).unwrap(), mass)
}

/// The lowest crate is light.
fn stack_on_a_shelf(world: &mut World, size: Real, mass: Real) -> (ConstraintId, Real) {
    let shelf = world.add(Body::dynamic().mass(1.0).shape(Shape::rectangle(2.0 * size, 0.2 * size)));
    for level in 0..8 {
        let body = Body::dynamic().mass(if level == 0 { 1.0 } else { mass }).shape(Shape::rectangle(size, size));
        world.add(body.position([0.0, (0.6 + level as Real) * size]));
    }
    (world.add_constraint(Lock::at([0.0; 2]).to_world(shelf)).unwrap(), 2.0 + 7.0 * mass)
}

fn holds(rig: Rig, [size, mass, rate]: [Real; 3], strength: Real) -> bool {
    let mut world = jostle2d::world().gravity([0.0, -GRAVITY]).dt(1.0 / rate).build().unwrap();
    let (joint, borne) = rig(&mut world, size, mass);
    world.constraint_mut(joint).unwrap().set_break_force(strength * borne * GRAVITY).unwrap();
    world.run(rate as usize / 2);
    world.constraint(joint).is_some()
}

#[test]
fn a_joint_breaks_at_its_load_and_not_above_it() {
    for (index, rig) in [ropes_in_series, cable_over_a_sheave, stack_on_a_shelf].into_iter().enumerate() {
        for mass in [1.0, 5.0, 20.0, 300.0, 1e4] {
            for (size, rate) in [(0.1, 30.0), (0.1, 240.0), (1.0, 60.0), (10.0, 30.0), (10.0, 240.0)] {
                let case = [size, mass, rate];
                assert!(holds(rig, case, 1.03) && !holds(rig, case, 0.97), "rig {index}: {case:?}");
            }
        }
    }
}

#[test]
fn a_joint_that_is_made_breakable_later_holds_a_sudden_load() {
    let mut world = jostle2d::world().gravity([0.0, -0.01]).allow_sleep(false).build().unwrap();
    let (rope, borne) = ropes_in_series(&mut world, 1.0, 20.0);
    world.run(30);
    world.constraint_mut(rope).unwrap().set_break_force(1.03 * borne * GRAVITY).unwrap();
    world.set_gravity([0.0, -GRAVITY]).unwrap();
    world.run(30);
    assert!(world.constraint(rope).is_some());
}
