//! The tools of `gameplay`, which do sums of their own outside the step.

use jostle2d::Result;
use jostle2d::gameplay::assemblies::{Bridge, Car, Cradle, Ragdoll};
use jostle2d::gameplay::{
    Blade, Character, Explosion, GroundFriction, PointGravity, Shatter, Stencil, Vehicle, Water, Wind,
};
use jostle2d::prelude::*;

use super::Script;
use super::parts::{add_terrain, jumbled, movable_shapes};
use crate::dice::Dice;

const STEPS_PER_BLOW: u64 = 10;

pub(super) fn build(world: &mut World, dice: &mut Dice) -> Result<Script> {
    add_terrain(world, dice)?;
    let shapes = movable_shapes();
    for index in 0..160 {
        world.add_body(jumbled(&shapes, [(index % 40) as Real - 20.0, 3.0 + (index / 40) as Real], dice))?;
    }
    Ragdoll::new([-24.0, 1.0], 1.8).add_to(world)?;
    Bridge::new([-10.0, 9.0], [2.0, 9.0], 12).sag(0.5).add_to(world)?;
    Cradle::new([30.0, 12.0], 5, 0.3, 2.0).lift_first(1.0).add_to(world)?;
    Car::at([-35.0, 0.2], 3.0).add_to(world)?.drive(world, 8.0)?;

    let from_above = Body::dynamic().mass(900.0).gravity_scale(0.0).shape(Shape::rectangle(4.0, 2.0));
    let chassis = world.add_body(from_above.clone().position([0.0, 25.0]))?;
    let obstacle = world.add_body(from_above.position([6.0, 26.0]))?;
    world.add_constraint(GroundFriction::new(3.0).to_world(obstacle))?;
    let vehicle = Vehicle::new(world, chassis, [1.0, 0.0])?;
    vehicle.set_engine_force(world, 6000.0)?;

    let mut heroes = [
        Character::capsule(0.6, 1.8).position([-15.0, 1.0]).add_to(world)?,
        Character::rectangle(0.6, 1.4).position([4.0, 1.0]).add_to(world)?,
    ];
    let hoist = Cable::at([-4.0, 12.0], [4.0, 1.0]).winch(Motor::speed(-1.0, 40.0));
    world.add_constraint(hoist.to_world(heroes[1].body()))?;
    world.add_controller(Water::new(Aabb::new([6.0, -2.0], [20.0, 3.0]), 4.0)?)?;
    world.add_controller(Wind::new([-6.0, 1.0])?)?;
    world.add_controller(PointGravity::new([-10.0, 14.0], 3.0, 12.0)?)?;
    let pane = Body::fixed().shape(Shape::rectangle(2.0, 0.3).break_impulse(0.5));

    Ok(Box::new(move |world, dice| {
        if world.steps() % STEPS_PER_BLOW == 1 {
            let spot = Vector::new(dice.between(-18.0, 18.0), 2.5);
            Explosion::new(spot, 4.0, 5.0).apply(world)?;
            Blade::segment(spot + dice.vector(5.0), spot + dice.vector(5.0)).slice_all(world)?;
            Stencil::new(Geometry::circle(0.7)?, Pose::new(spot, 0.0)).loosen_up_to(2.0).carve_all(world)?;
            world.add_body(pane.clone().position([spot.x, 1.5]))?;
            let cracked = world.add_body(pane.clone().position([spot.x, 8.0]))?;
            Shatter::new(spot, 5).apply(world, cracked)?;
            vehicle.set_steering(world, dice.between(-0.4, 0.4))?;
            heroes[dice.below(2)].jump(5.0)?;
            heroes[dice.below(2)].walk(dice.between(-6.0, 6.0))?;
        }
        heroes.iter_mut().try_for_each(|hero| hero.update(world))
    }))
}
