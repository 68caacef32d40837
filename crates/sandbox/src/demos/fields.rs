//! Water, wind and the pull of a planet.

use std::f32::consts::TAU;

use fastrand::Rng;
use jostle2d::Result;
use jostle2d::gameplay::assemblies::Ragdoll;
use jostle2d::gameplay::{PointGravity, Water, Wind};
use jostle2d::prelude::*;

use super::parts::{bar, loose, paint, scenery, with_floor};
use crate::script::{Controls, Script, Sight};
use crate::tools::shapes::{between, random_body, star};
use crate::{Canvas, Color, Stage};

#[derive(Clone, Debug)]
struct Pool;

fn pool() -> Aabb {
    Aabb::new([-9.5, -4.5], [9.5, 0.0])
}

pub(super) fn buoyancy() -> Result<Stage> {
    let mut world = jostle2d::world().build()?;
    let basin = [[-9.5, 1.5], [-9.5, -4.5], [9.5, -4.5], [9.5, 1.5], [99.0, 1.5], [99.0, -99.0], [-99.0, -99.0]];
    scenery(&mut world, [Shape::polygon(basin.into_iter().chain([[-99.0, 1.5]]), &[])])?;
    // The water has a density of 2, so these float with 15% to 90% under it.
    for (index, density) in [0.3, 0.8, 1.3, 1.8].into_iter().enumerate() {
        let cube = Shape::rectangle(1.3, 1.3).density(density);
        world.add_body(loose(cube, [-8.0 + 1.9 * index as Real, 2.5], Color::nth(3 - index)).angle(0.2))?;
    }
    let hull = [[-2.6, 0.7], [-1.8, -0.7], [1.8, -0.7], [2.6, 0.7], [2.2, 0.7], [1.7, 0.1], [-1.7, 0.1], [-2.2, 0.7]];
    world.add_body(loose(Shape::polygon(hull, &[]).density(0.5).friction(0.8), [3.2, 0.6], Color::WOOD))?;
    for x in [2.4, 3.2, 4.0] {
        world.add_body(loose(Shape::rectangle(0.7, 0.7), [x, 1.6], Color::VIOLET))?;
    }
    world.add_body(loose(Shape::circle(0.7).density(0.25), [7.8, -3.0], Color::PINK))?;
    world.add_body(loose(star(3, 0.9, 0.3).density(8.0), [-0.4, 4.0], Color::STEEL))?;
    let swimmer = Ragdoll::new([7.5, 2.5], 2.4).add_to(&mut world)?;
    paint(&mut world, &swimmer, Color::TEAL)?;
    world.add_controller(Water::new(pool(), 2.0)?)?;
    Ok(Stage::new(world, Pool))
}

impl Script for Pool {
    fn draw_in_front(&self, _: Sight<'_>, canvas: &mut dyn Canvas) {
        let corners = pool().corners();
        canvas.fill(&corners, Color::hex(0x2f7fe0).faded(0.35));
        canvas.line(corners[2], corners[3], 2.0, Color::BLUE);
    }
}

/// In m/s.
const UPDRAUGHT: Real = 14.0;

#[derive(Clone, Debug)]
struct Fan(ControllerId);

fn column_of_air() -> Aabb {
    Aabb::new([-1.8, 0.0], [1.8, 7.5])
}

pub(super) fn wind() -> Result<Stage> {
    let mut world = with_floor()?;
    let funnel =
        [-1.0, 1.0].map(|side| [bar([side * 1.2, 0.1], [side * 9.0, 4.5]), bar([side * 9.0, 4.5], [side * 9.0, 12.0])]);
    scenery(&mut world, funnel.into_iter().flatten().map(|bar| bar.friction(0.02)))?;
    let mut rng = Rng::with_seed(3);
    for index in 0..48u8 {
        let position = [1.1 * Real::from(index % 12) - 6.0, 5.0 + 1.1 * Real::from(index / 12)];
        world.add_body(random_body(&mut rng, 0.4, 1.0).position(position).linear_damping(0.2))?;
    }
    for x in [-5.0, 5.0] {
        world.add_body(loose(Shape::circle(0.45).density(10.0), [x, 10.5], Color::STEEL))?;
    }
    let fan = world.add_controller(Wind::new([0.0, UPDRAUGHT])?.area(column_of_air())?)?;
    Ok(Stage::new(world, Fan(fan)))
}

impl Script for Fan {
    fn step(&mut self, world: &mut World, _: &Controls) -> Result<()> {
        // It sways, so that things fall out of it and come round again.
        let velocity = [4.0 * world.time().sin() as Real, UPDRAUGHT];
        world.controller_mut::<Wind>(self.0)?.set_velocity(velocity).map(|()| world.step())
    }

    fn draw_behind(&self, sight: Sight<'_>, canvas: &mut dyn Canvas) {
        let (air, mut rng) = (column_of_air(), Rng::with_seed(5));
        canvas.fill(&air.corners(), Color::BLUE.faded(0.06));
        for _ in 0..40 {
            let share =
                (f64::from(rng.f32()) + sight.world.time() * f64::from(UPDRAUGHT / air.size().y)).fract() as Real;
            let tail = Vector::new(between(&mut rng, air.min.x, air.max.x), share * air.size().y);
            canvas.line(tail, tail + Vector::new(0.0, 0.6), 1.0, Color::BLUE.faded(0.5 * (1.0 - share)));
        }
    }
}

/// The planet's radius in metres, and the gravity at its surface in m/s².
const PLANET: (Real, Real) = (3.0, 12.0);

#[derive(Clone, Debug)]
struct Planet;

pub(super) fn planet() -> Result<Stage> {
    let mut world = jostle2d::world().gravity([0.0, 0.0]).build()?;
    world
        .add_body(Body::fixed().shape(Shape::circle(PLANET.0).friction(0.8)).user_data(Color::hex(0x2c4f73).tint()))?;
    for (tower, floor) in (0..6u8).flat_map(|tower| (0..3u8).map(move |floor| (tower, floor))) {
        let angle = TAU * Real::from(tower) / 6.0;
        let position = Rotation::new(angle) * Vector::new(PLANET.0 + 0.25 + 0.5 * Real::from(floor), 0.0);
        world.add_body(loose(Shape::rectangle(0.5, 0.7).friction(0.8), position, Color::WOOD).angle(angle))?;
    }
    let mut rng = Rng::with_seed(11);
    for (radius, count) in [(6.5, 24u8), (7.6, 32), (8.7, 40), (9.8, 48)] {
        let orbital_speed = PLANET.0 * Real::sqrt(PLANET.1 / radius);
        for turn in (0..count).map(|index| Rotation::new(TAU * Real::from(index) / Real::from(count))) {
            let rock = random_body(&mut rng, 0.32, 1.0).position(turn * Vector::new(radius, 0.0));
            world.add_body(rock.velocity(turn * Vector::new(0.0, orbital_speed)).angular_velocity(rng.f32()))?;
        }
    }
    world.add_controller(PointGravity::new([0.0, 0.0], PLANET.0, PLANET.1)?)?;
    Ok(Stage::new(world, Planet))
}

impl Script for Planet {
    fn draw_behind(&self, _: Sight<'_>, canvas: &mut dyn Canvas) {
        for height in [0.4, 0.9, 1.6] {
            canvas.disc(Vector::zeros(), PLANET.0 + height, Color::BLUE.faded(0.05), Color::BLUE.faded(0.05));
        }
    }
}
