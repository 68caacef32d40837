//! Demos that are mostly about a tool.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use jostle2d::Result;
use jostle2d::gameplay::assemblies::{Ragdoll, Stack};
use jostle2d::prelude::*;

use super::parts::{bar, loose, paint, scenery, slab, walls, with_floor};
use crate::joints::drive::Binding;
use crate::script::{Controls, Script};
use crate::tools::shapes::{between, random_body, star};
use crate::{Color, Stage};

pub(super) fn drop_shapes() -> Result<Stage> {
    let mut world = with_floor()?;
    walls(&mut world, 9.0, 6.0)?;
    scenery(&mut world, [bar([-8.0, 8.0], [-4.2, 5.8]), bar([8.0, 8.0], [4.2, 5.8])])?;
    let blade = Shape::capsule(3.4, 0.14);
    let mill = world.add_body(loose(blade.clone(), [0.0, 4.2], Color::CHALK).shape(blade.angle(FRAC_PI_2)))?;
    world.add_constraint(Revolute::at([0.0, 4.2]).motor(Motor::speed(0.8, 400.0)).to_world(mill))?;

    let mut rng = Rng::with_seed(7);
    for index in 0..66 {
        let (column, row) = ((index % 11) as Real, (index / 11) as Real);
        let position = [1.5 * column - 7.5 + between(&mut rng, -0.1, 0.1), 10.0 + 1.6 * row];
        world.add_body(random_body(&mut rng, 0.6, 1.0).position(position))?;
    }
    Ok(Stage::new(world, ()))
}

/// A cart to start from, whose wheels are bound to the keys.
pub(super) fn workbench() -> Result<Stage> {
    let mut world = with_floor()?;
    walls(&mut world, 9.4, 4.0)?;
    let chassis = world.add_body(loose(Shape::rectangle(2.6, 0.5), [-6.0, 0.8], Color::RED))?;
    for hub in [[-7.0, 0.5], [-5.0, 0.5]] {
        let wheel = world.add_body(loose(Shape::circle(0.5).friction(0.9), hub, Color::STEEL))?;
        let strut = Wheel::at(hub, [0.0, 1.0]).motor(Motor::speed(0.0, 4.0)).between(chassis, wheel);
        world.add_constraint(strut.user_data(Binding { pair: 1, speed: -8.0 }.to_user_data()))?;
    }
    Ok(Stage::new(world, ()))
}

pub(super) fn ragdolls() -> Result<Stage> {
    let mut world = with_floor()?;
    walls(&mut world, 7.4, 9.0)?;
    let stair = |step: u8| {
        let (left, top) = (-7.4 + 0.8 * Real::from(step), 6.0 - 0.6 * Real::from(step));
        [[left, top], [left + 0.8, top]]
    };
    let outline = (0..10).flat_map(stair).chain([[0.6, 0.0], [-7.4, 0.0]]);
    scenery(&mut world, [Shape::polygon(outline, &[]).friction(0.15)])?;
    for index in 0..6u8 {
        let feet = [-6.8 + 1.3 * Real::from(index), 6.4 - 0.5 * Real::from(index)];
        let doll = Ragdoll::new(feet, 2.6).add_to(&mut world)?;
        paint(&mut world, &doll, Color::nth(index.into()))?;
        doll.rotate(&mut world, -0.3, feet)?;
        for &part in doll.bodies() {
            world.body_mut(part)?.set_velocity([2.0, 0.0])?;
        }
    }
    Ok(Stage::new(world, ()))
}

pub(super) fn slicing() -> Result<Stage> {
    let mut world = with_floor()?;
    let window = vec![[-0.7, -0.7], [0.7, -0.7], [0.7, 0.7], [-0.7, 0.7]];
    let frame = Shape::polygon([[-1.5, -1.5], [1.5, -1.5], [1.5, 1.5], [-1.5, 1.5]], &[window]);
    world.add_body(loose(frame, [-6.5, 1.5], Color::BLUE))?;
    world.add_body(loose(Shape::regular_polygon(6, 1.3), [-6.5, 4.3], Color::PINK))?;
    world.add_body(loose(Shape::rectangle(2.6, 6.0), [-2.0, 3.0], Color::ORANGE))?;
    world.add_body(loose(Shape::circle(1.7).rolling_resistance(0.1), [2.2, 1.7], Color::GREEN))?;
    let pendant = world.add_body(loose(star(5, 2.0, 1.0), [6.0, 6.0], Color::YELLOW))?;
    world.add_constraint(Distance::at([6.0, 10.0], [6.0, 7.6]).rope(2.4).to_world(pendant))?;
    Ok(Stage::new(world, ()))
}

pub(super) fn explosions() -> Result<Stage> {
    let mut world = with_floor()?;
    scenery(&mut world, [slab([7.0, 0.0], [7.6, 5.0])])?;
    let brick = Body::dynamic().shape(Shape::rectangle(0.6, 0.6).friction(0.6));
    Stack::new(brick.clone(), 4, 16).at([-9.0, 0.0]).add_to(&mut world)?;
    Stack::pyramid(brick.clone(), 12).at([-2.0, 0.0]).add_to(&mut world)?;
    Stack::new(brick.clone(), 3, 13).at([4.2, 0.0]).add_to(&mut world)?;
    Stack::pyramid(brick, 5).at([9.6, 0.0]).add_to(&mut world)?;
    Ok(Stage::new(world, ()))
}

/// The tile map: its columns and rows, the side of a cell in metres, and its lower left corner.
const CELLS: [u32; 2] = [80, 36];
const CELL: Real = 0.25;
const CORNER: [Real; 2] = [-10.0, 2.0];

/// In metres: the radius of the hole that the pointer digs.
const SPADE: Real = 0.6;

#[derive(Clone, Debug)]
struct Digging {
    earth: ShapeId,
    /// Where the spade last was, while the button is down.
    spade: Option<Vector>,
}

fn cell_center(column: u32, row: u32) -> Vector {
    Vector::from(CORNER) + Vector::new(column as Real + 0.5, row as Real + 0.5) * CELL
}

pub(super) fn digging() -> Result<Stage> {
    let mut world = with_floor()?;
    walls(&mut world, 10.0, 12.0)?;
    let caves = [([-5.0, 11.0], 3.2), ([5.0, 11.0], 3.2), ([0.0, 5.5], 1.6)];
    let is_solid = |column, row| {
        caves.iter().all(|&(center, radius)| (cell_center(column, row) - Vector::from(center)).norm() > radius)
    };
    let ground = world.add_body(Body::fixed().position(CORNER).user_data(Color::hex(0x5a4538).tint()))?;
    let earth = world.body_mut(ground)?.add_shape(Shape::grid(CELLS[0], CELLS[1], [CELL, CELL], is_solid))?;
    for (center, color) in [(-5.0, Color::BLUE), (5.0, Color::YELLOW)] {
        for index in 0..110u8 {
            let (column, row) = (Real::from(index % 11), Real::from(index / 11));
            let position = [center + 0.38 * (column - 5.0) + 0.02 * row, 9.5 + 0.38 * row];
            world.add_body(loose(Shape::circle(0.17).friction(0.0), position, color))?;
        }
    }
    Ok(Stage::new(world, Digging { earth, spade: None }))
}

impl Digging {
    /// Clears all the way from the last place, since a pointer moves in leaps.
    fn dig_to(&mut self, world: &mut World, to: Vector) -> Result<()> {
        let (Some(from), Ok(mut earth)) = (self.spade, world.shape_mut(self.earth)) else { return Ok(()) };
        self.spade = Some(to);
        let stroke = to - from;
        for (column, row) in (0..CELLS[0]).flat_map(|column| (0..CELLS[1]).map(move |row| (column, row))) {
            let offset = cell_center(column, row) - from;
            let share = (offset.dot(&stroke) / stroke.norm_squared().max(Real::MIN_POSITIVE)).clamp(0.0, 1.0);
            if (offset - stroke * share).norm() < SPADE {
                earth.set_cell(column, row, false)?;
            }
        }
        Ok(())
    }
}

impl Script for Digging {
    fn step(&mut self, world: &mut World, controls: &Controls) -> Result<()> {
        match controls.pointer.filter(|_| controls.is_pressed) {
            Some(pointer) => self.dig_to(world, pointer)?,
            None => self.spade = None,
        }
        world.step();
        Ok(())
    }

    /// A dig may start in the air. Only a press on a ball is left to the hand.
    fn press(&mut self, world: &World, point: Vector) -> bool {
        let balls = world.query().only(|shape| shape.body().body_type() == BodyType::Dynamic);
        self.spade = balls.at_point(point, 0.0).is_ok_and(|hits| hits.is_empty()).then_some(point);
        self.spade.is_some()
    }

    fn release(&mut self, world: &mut World, point: Vector) -> Result<()> {
        self.dig_to(world, point).map(|()| self.spade = None)
    }
}
