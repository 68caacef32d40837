//! Every joint and spring, in flailing strings and in one large net, beside chains with heavy loads.

use jostle2d::Result;
use jostle2d::gameplay::assemblies::Chain;
use jostle2d::prelude::*;

use super::Script;
use super::parts::{jumbled, movable_shapes};
use crate::dice::Dice;

/// The net is too large for one group of the soft solver, and so has a boundary.
const NET_COLUMNS: usize = 40;
const NET_ROWS: usize = 28;

const STRINGS: usize = 70;
const BODIES_PER_STRING: usize = 6;

/// The arms of the `match` in [`join`].
const KINDS: usize = 16;

/// A body, and where it starts.
type End = (BodyId, Vector);

pub(super) fn build(world: &mut World, dice: &mut Dice) -> Result<Script> {
    let ceiling = world.add_body(Body::fixed())?;
    add_net(world, ceiling, dice)?;

    // Lines and points cannot be turned by a joint as the others can.
    let shapes = &movable_shapes()[..9];
    for string in 0..STRINGS {
        let mut above = (ceiling, Vector::new(1.5 * string as Real - 50.0, 12.0));
        for link in 0..BODIES_PER_STRING {
            let place = above.1 + Vector::new(0.6, -0.8);
            let below = (world.add_body(jumbled(shapes, place, dice))?, place);
            join(world, (string * 5 + link * 3) % KINDS, above, below)?;
            above = below;
        }
    }

    // The default solver hands these to the direct one.
    for (x, mass) in [(60.0, 300.0), (66.0, 3000.0), (72.0, 1000.0)] {
        let load = world.add_body(Body::dynamic().mass(mass).position([x + 8.0, 8.0]).shape(Shape::circle(1.0)))?;
        Chain::new([x, 12.0], [x + 8.0, 8.0], 20).tie_end(load).add_to(world)?;
    }

    let dragged = world.add_body(Body::dynamic().position([0.0, -5.0]).shape(Shape::regular_polygon(5, 1.5)))?;
    let hand = world.add_constraint(Target::at([0.5, -5.0], 2000.0).to_world(dragged))?;
    Ok(Box::new(move |world, dice| {
        world.constraint_mut(hand)?.edit(|hand: &mut Target| hand.target += dice.vector(1.0))
    }))
}

fn add_net(world: &mut World, ceiling: BodyId, dice: &mut Dice) -> Result<()> {
    let mut knots: Vec<End> = Vec::new();
    for index in 0..NET_COLUMNS * NET_ROWS {
        let place = Vector::new((index % NET_COLUMNS) as Real - 20.0, 3.0 - (index / NET_COLUMNS) as Real);
        let knot =
            world.add_body(Body::dynamic().position(place).velocity(dice.vector(5.0)).shape(Shape::circle(0.4)))?;
        let above = index.checked_sub(NET_COLUMNS).map_or((ceiling, place + Vector::y()), |above| knots[above]);
        join(world, dice.below(KINDS), above, (knot, place))?;
        if index % NET_COLUMNS > 0 {
            let sideways = Revolute::at(place).between(knots[index - 1].0, knot);
            world.add_constraint(sideways.break_force(dice.between(20.0, 4000.0)))?;
        }
        knots.push((knot, place));
    }
    Ok(())
}

fn join(world: &mut World, kind: usize, (a, from): End, (b, to): End) -> Result<ConstraintId> {
    let (middle, axis, soft) = ((from + to) * 0.5, to - from, Softness::from_frequency(6.0, 0.4));
    match kind {
        0 => world.add_constraint(Revolute::at(middle).between(a, b)),
        1 => world.add_constraint(Revolute::at(middle).limits(-0.3, 0.2).between(a, b)),
        2 => world.add_constraint(Revolute::at(middle).motor(Motor::speed(4.0, 10.0)).between(a, b)),
        3 => world.add_constraint(Revolute::at(middle).motor(Motor::position(1.0, 3.0, 30.0)).between(a, b)),
        4 => world.add_constraint(Prismatic::at(to, axis).limits(-0.2, 0.3).between(a, b)),
        5 => {
            let slider = Prismatic::at(to, axis).lock_rotation(false).motor(Motor::speed(-0.2, 80.0));
            world.add_constraint(slider.between(a, b))
        }
        6 => world.add_constraint(Distance::at(from, to).between(a, b).max_force(150.0)),
        7 => world.add_constraint(Distance::at(from, to).rope(1.2).between(a, b).collide_connected(true)),
        8 => world.add_constraint(Distance::at(from, to).limits(0.7, 1.5).motor(Motor::speed(0.5, 40.0)).between(a, b)),
        9 => world.add_constraint(Lock::at(middle).between(a, b).break_torque(40.0)),
        10 => world.add_constraint(Lock::at(middle).between(a, b).softness(soft)),
        11 => {
            world.add_constraint(Distance::at(from, to).between(a, b))?;
            world.add_constraint(Gear::new(-1.5).between(a, b))
        }
        12 => {
            let wheel = Wheel::at(to, axis).suspension(soft).limits(-0.3, 0.3).motor(Motor::speed(9.0, 2.0));
            world.add_constraint(wheel.between(a, b))
        }
        13 => world.add_constraint(Pulley::new(from + Vector::y(), to + Vector::y()).ratio(1.5).between(a, b)),
        14 => world.add_constraint(LinearSpring::at(from, to, 300.0).damping(0.5).between(a, b)),
        _ => {
            world.add_constraint(Revolute::at(middle).between(a, b))?;
            world.add_constraint(RotationalSpring::new(8.0).damping(0.05).rest_angle(0.4).between(a, b))
        }
    }
}
