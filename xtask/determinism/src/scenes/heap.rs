//! Every shape in one heap on every kind of ground, stirred, shot at, and thinned out as it falls.

use jostle2d::Result;
use jostle2d::prelude::*;

use super::Script;
use super::parts::{add_terrain, jumbled, movable_shapes};
use crate::dice::Dice;

const COLUMNS: usize = 110;
const ROWS: usize = 16;

/// In metres. Neighbours touch from the start, so that the heap is soon one island.
const SPACING: Real = 0.7;

/// By this step the boxes on the shelf have slept for a while.
const STRIKE_STEP: u64 = 60;

pub(super) fn build(world: &mut World, dice: &mut Dice) -> Result<Script> {
    add_terrain(world, dice)?;
    let cushion = ContactMaterial::new().softness(Softness::from_frequency(8.0, 0.7));
    world.set_contact_material("soft", "soft", cushion)?;
    world.add_body(Body::kinematic().position([0.0, 3.0]).angular_velocity(3.0).shape(Shape::rectangle(5.0, 0.4)))?;
    world.add_body(Body::fixed().position([-8.0, 5.0]).shape(Shape::regular_polygon(5, 3.0).sensor(true)))?;

    world.add_body(Body::fixed().position([50.0, 5.0]).shape(Shape::rectangle(12.0, 1.0)))?;
    for place in 0..8 {
        world
            .add_body(Body::dynamic().position([46.0 + 1.1 * place as Real, 6.0]).shape(Shape::rectangle(1.0, 1.0)))?;
    }

    let shapes = movable_shapes();
    let place = |index: usize| [SPACING * (index % COLUMNS) as Real - 38.0, 0.5 + SPACING * (index / COLUMNS) as Real];
    let bodies = (0..COLUMNS * ROWS).map(|index| world.add_body(jumbled(&shapes, place(index), dice)));
    let mut bodies = bodies.collect::<Result<Vec<_>>>()?;

    Ok(Box::new(move |world, dice| {
        let victim = dice.below(bodies.len());
        world.remove_body(bodies[victim]);
        let shot = jumbled(&shapes, [dice.between(-30.0, 30.0), 15.0], dice).bullet(dice.one_in(2));
        bodies[victim] = world.add_body(shot.velocity([dice.between(-40.0, 40.0), -70.0]))?;
        if world.steps() == STRIKE_STEP {
            world.add_body(Body::dynamic().position([42.0, 6.2]).velocity([30.0, 0.0]).shape(Shape::circle(0.4)))?;
        }
        Ok(())
    }))
}
