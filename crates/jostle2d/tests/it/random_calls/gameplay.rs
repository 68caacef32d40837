//! Calls of the gameplay layer, on whatever the other calls have made of the world.

use jostle2d::Result;
use jostle2d::gameplay::assemblies::{Bridge, Car, Chain, Cradle, Mesh};
use jostle2d::gameplay::{
    Blade, Character, DragTool, Explosion, GroundFriction, Group, PointGravity, Shatter, Stencil, Vehicle, Water, Wind,
};
use jostle2d::prelude::*;

use super::caller::Caller;

/// What is kept from call to call. Its bodies may be edited or removed meanwhile.
#[derive(Clone, Default)]
pub(super) struct Toys {
    hero: Option<Character>,
    vehicle: Option<Vehicle>,
    hand: DragTool,
    group: Group,
}

impl Caller {
    pub(super) fn play(&mut self, world: &mut World) -> Result<()> {
        let (here, there, size, body) = (self.place(), self.place(), self.number(0.2, 2.0), self.body(world));
        match self.random.u8(..28) {
            0 => self.toys.hero = Some(Character::capsule(0.5 * size, size).position(here).add_to(world)?),
            1..8 => self.steer_hero(world)?,
            8 => self.toys.vehicle = Some(Vehicle::new(world, body, here)?),
            9 => self.toys.vehicle.as_ref().map_or(Ok(()), |vehicle| vehicle.set_engine_force(world, size))?,
            10 => self.toys.vehicle.as_ref().map_or(Ok(()), |vehicle| vehicle.set_grip(world, size, here.y))?,
            11 => drop(world.add_constraint(GroundFriction::new(size).to_world(body))?),
            12 => drop(self.toys.hand.grab(world, here)?),
            13 => self.toys.hand.move_to(world, here)?,
            14 => drop(Explosion::new(here, size, self.number(0.0, 5.0)).blocked_by(1).apply(world)?),
            15 => PointGravity::new(here, size, self.number(-9.0, 9.0))?.apply(world)?,
            16 => Water::new(Aabb::new(here, there), size)?.apply(world)?,
            17 => Wind::new(here)?.apply(world)?,
            18 => drop(Blade::line(here, there).slice(world, body)?),
            19 => self.toys.group = self.assemble(world)?,
            20 => self.toys.group.translate(world, here - there)?,
            21 => self.toys.group.rotate(world, size, here)?,
            22 => self.toys.group.scale(world, size, here)?,
            23 => drop(Stencil::new(self.geometry()?, Pose::new(here, size)).loosen_up_to(9.0).carve(world, body)?),
            24 => Stencil::new(self.geometry()?, Pose::new(here, size)).fill(world, body)?,
            25 => drop(Shatter::new(here, self.random.usize(..5)).apply(world, body)?),
            26 => drop(world.add_controller(Water::new(Aabb::new(here, there), size)?)?),
            _ => self.toys.group.remove(world),
        }
        Ok(())
    }

    fn steer_hero(&mut self, world: &mut World) -> Result<()> {
        let (choice, speed, place) = (self.random.u8(..8), self.number(-5.0, 5.0), self.place());
        let Some(hero) = &mut self.toys.hero else { return Ok(()) };
        match choice {
            0 => hero.walk(speed),
            1 => hero.jump(speed),
            2 => hero.set_up(place),
            3 => hero.teleport(world, place),
            4 => hero.crouch(speed),
            _ => hero.update(world),
        }
    }

    fn assemble(&mut self, world: &mut World) -> Result<Group> {
        let (start, end, size, count) = (self.place(), self.place(), self.number(0.2, 1.0), self.random.usize(..4));
        match self.random.u8(..5) {
            0 => Chain::new(start, end, count).tie_end(self.body(world)).add_to(world),
            1 => Bridge::new(start, end, count).add_to(world),
            2 => Cradle::new(start, count, 0.2 * size, size).add_to(world),
            3 => Mesh::new(start, count, 2, size).add_to(world),
            _ => Ok(Car::at(start, size).add_to(world)?.group().clone()),
        }
    }
}
