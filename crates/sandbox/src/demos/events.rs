//! What a game hears from its world, and how it can overrule a contact.

use fastrand::Rng;
use jostle2d::prelude::*;
use jostle2d::{Result, ShapeRef};

use super::parts::{bar, loose, scenery, walls, with_floor};
use crate::script::{Controls, Script, Sight};
use crate::tools::shapes::between;
use crate::{Canvas, Color, Stage};

/// In seconds: between two balls, and how long a flash shows.
const INTERVAL: f64 = 0.35;
const FLASH_TIME: f64 = 0.35;

/// In m/s: a slower impact makes no flash.
const HARD_HIT: Real = 2.5;

const MOST_BALLS: usize = 60;

#[derive(Clone, Debug)]
struct Events {
    sensor: ShapeId,
    entries: u32,
    balls: Vec<BodyId>,
    next_ball_at: f64,
    /// Where, how hard and when.
    flashes: Vec<(Vector, Real, f64)>,
    rng: Rng,
}

pub(super) fn build() -> Result<Stage> {
    let mut world = with_floor()?;
    walls(&mut world, 8.0, 8.0)?;
    scenery(&mut world, [bar([-7.0, 10.0], [-2.0, 8.5]), bar([3.0, 4.0], [3.0, 0.1])])?;
    let sieve = bar([-8.0, 6.5], [3.0, 4.0]).hooked(true);
    world.add_body(Body::fixed().shape(sieve).user_data(Color::BLUE.rim().tint()))?;
    let zone = world.add_body(Body::fixed().position([5.5, 1.5]))?;
    let sensor = world.body_mut(zone)?.add_shape(Shape::rectangle(4.6, 2.9).sensor(true))?;
    let events = Events {
        sensor,
        entries: 0,
        balls: Vec::new(),
        next_ball_at: 0.0,
        flashes: Vec::new(),
        rng: Rng::with_seed(2),
    };
    Ok(Stage::new(world, events))
}

struct Sieve;

impl Hooks for Sieve {
    fn allow_pair(&mut self, a: ShapeRef<'_>, b: ShapeRef<'_>) -> bool {
        [a, b].iter().all(|shape| shape.body().user_data() != Color::BLUE.tint())
    }
}

impl Script for Events {
    fn step(&mut self, world: &mut World, _: &Controls) -> Result<()> {
        let now = world.time();
        if now >= self.next_ball_at {
            self.next_ball_at = now + INTERVAL;
            let color = if self.rng.bool() { Color::BLUE } else { Color::ORANGE };
            let position = [between(&mut self.rng, -6.5, -3.0), 12.5];
            self.balls.push(world.add_body(loose(Shape::circle(0.32).restitution(0.3), position, color))?);
            if self.balls.len() > MOST_BALLS {
                world.remove_body(self.balls.remove(0));
            }
        }
        world.step_with(&mut Sieve);
        self.flashes.retain(|&(.., time)| now - time < FLASH_TIME);
        for event in world.events() {
            match event {
                Event::Impact(hit) if hit.approach_speed > HARD_HIT => {
                    self.flashes.push((hit.point, hit.approach_speed, now))
                }
                Event::BeginSensor(_) => self.entries += 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn draw_in_front(&self, sight: Sight<'_>, canvas: &mut dyn Canvas) {
        for &(point, speed, time) in &self.flashes {
            let age = ((sight.world.time() - time) / FLASH_TIME).min(1.0) as Real;
            let radius = 0.1 * speed.min(15.0) * age.sqrt();
            canvas.disc(point, radius, Color::CHALK.faded(0.25 * (1.0 - age)), Color::CHALK.faded(1.0 - age));
        }
        if let Some(sensor) = sight.world.shape(self.sensor) {
            let label = format!("{} inside", sensor.overlaps().count());
            canvas.text(sensor.pose().to_world([0.0, 1.9]), &label, Color::GREEN);
        }
    }

    fn status(&self, _: &World) -> Option<String> {
        Some(format!("Entered the sensor: {}", self.entries))
    }
}
