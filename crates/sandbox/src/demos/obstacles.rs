//! A level for the character controller: steps, slopes, ledges, a lift, a belt and a seesaw.

use jostle2d::gameplay::Character;
use jostle2d::gameplay::assemblies::{Bridge, Stack};
use jostle2d::prelude::*;
use jostle2d::{ContactEvent, Result};

use super::parts::{draw_coins, draw_eyes, draw_flag, has_passed, loose, paint, scenery, slab};
use crate::script::{Controls, Keys, Script, Sight};
use crate::{Canvas, Color, Stage};

const START: [Real; 2] = [0.0, 0.8];
const FLAG: [Real; 2] = [50.0, 7.0];

/// In m/s², and m/s. Twice the real gravity makes a jump feel crisp. This one rises 2.5 m.
const GRAVITY: Real = 20.0;
const RUN_SPEED: Real = 6.5;
const JUMP_SPEED: Real = 10.0;

/// In kg/m²: a crate of one metre weighs what the hero can just push briskly.
const DENSITY: Real = 15.0;

const COINS: [[Real; 2]; 10] = [
    [3.0, 0.8],
    [-3.5, 3.0],
    [-3.5, 7.0],
    [9.5, 2.4],
    [16.0, 2.2],
    [24.0, 3.0],
    [32.0, 4.0],
    [38.0, 2.5],
    [44.5, 8.0],
    [49.0, 8.0],
];

#[derive(Clone, Debug)]
struct Obstacles {
    hero: Character,
    lift: BodyId,
    coins: Vec<BodyId>,
    last_keys: Keys,
    /// -1 or 1.
    facing: Real,
}

pub(super) fn build() -> Result<Stage> {
    let mut world = jostle2d::world().gravity([0.0, -GRAVITY]).build()?;
    let steps = [[5.0, 0.0], [5.0, 0.25], [5.6, 0.25], [5.6, 0.5], [6.2, 0.5], [8.5, 1.5], [12.0, 1.5]];
    let near = [[-7.0, -9.0], [-7.0, 9.0], [-6.0, 9.0], [-6.0, 0.0]].into_iter().chain(steps).chain([[12.0, -9.0]]);
    let far =
        [[20.0, -9.0], [20.0, 1.5], [43.0, 1.5], [43.0, 1.0], [46.0, 1.0], [46.0, 7.0], [52.0, 7.0], [52.0, -9.0]];
    scenery(&mut world, [Shape::polygon(near, &[]).friction(0.7), Shape::polygon(far, &[]).friction(0.7)])?;
    for top in [2.0, 4.0, 6.0] {
        let ledge = slab([-5.0, top - 0.15], [-2.0, top]).one_way([0.0, 1.0]);
        world.add_body(Body::fixed().shape(ledge).user_data(Color::TEAL.rim().tint()))?;
    }
    scenery(&mut world, [slab([35.5, 1.5], [41.5, 1.75]).surface_velocity(-3.0)])?;

    let bridge = Bridge::new([12.0, 1.4], [20.0, 1.4], 12).density(4.0 * DENSITY).add_to(&mut world)?;
    paint(&mut world, &bridge, Color::WOOD)?;
    let crate_ = loose(Shape::rectangle(0.8, 0.8).density(DENSITY), [0.0, 0.0], Color::ORANGE);
    Stack::pyramid(crate_, 2).at([26.0, 1.5]).add_to(&mut world)?;
    let seesaw = world.add_body(loose(Shape::rectangle(5.0, 0.2).density(4.0 * DENSITY), [32.0, 2.2], Color::BLUE))?;
    world.add_constraint(Revolute::at([32.0, 2.2]).to_world(seesaw))?;
    let lift = world.add_body(Body::kinematic().position([44.5, 1.3]).shape(Shape::rectangle(2.8, 0.4)))?;

    let coin = |at| Body::fixed().position(at).shape(Shape::circle(0.25).sensor(true)).user_data(Color::YELLOW.tint());
    let coins = COINS.into_iter().map(|at| world.add_body(coin(at))).collect::<Result<_>>()?;
    let hero = Character::capsule(0.7, 1.5).position(START).acceleration(60.0, 30.0).mass(30.0);
    let hero = hero.user_data(Color::RED.tint()).add_to(&mut world)?;
    Ok(Stage::new(world, Obstacles { hero, lift, coins, last_keys: Keys::default(), facing: 1.0 }))
}

impl Obstacles {
    fn steer(&mut self, world: &mut World, keys: Keys) -> Result<()> {
        let Some(body) = world.body(self.hero.body()) else { return Ok(()) };
        if body.position().y < -10.0 {
            self.hero.teleport(world, START)?;
        }
        self.hero.walk(RUN_SPEED * keys.sideways())?;
        if keys.left != keys.right {
            self.facing = keys.sideways();
        }
        if keys.up && !self.last_keys.up {
            self.hero.jump(JUMP_SPEED)?;
        }
        if keys.down {
            self.hero.drop_through();
        }
        self.last_keys = keys;
        self.hero.update(world)
    }
}

impl Script for Obstacles {
    fn step(&mut self, world: &mut World, controls: &Controls) -> Result<()> {
        let (phase, dt) = (0.8 * world.time(), world.dt());
        if let Ok(mut lift) = world.body_mut(self.lift) {
            let height = 4.05 - 2.75 * phase.cos() as Real;
            lift.set_velocity([0.0, (height - lift.get().position().y) / dt])?;
        }
        self.steer(world, controls.keys)?;
        world.step();
        for event in world.take_events() {
            if let Event::BeginSensor(ContactEvent { bodies: [coin, visitor], .. }) = event
                && visitor == self.hero.body()
            {
                world.remove_body(coin);
                self.coins.retain(|&other| other != coin);
            }
        }
        Ok(())
    }

    fn is_finished(&self, world: &World) -> bool {
        has_passed(world, self.hero.body(), FLAG)
    }

    fn draw_behind(&self, _: Sight<'_>, canvas: &mut dyn Canvas) {
        draw_flag(FLAG, canvas);
    }

    fn draw_in_front(&self, sight: Sight<'_>, canvas: &mut dyn Canvas) {
        draw_coins(sight, self.coins.iter().copied(), canvas);
        draw_eyes(sight, self.hero.body(), self.facing, canvas);
    }

    fn status(&self, _: &World) -> Option<String> {
        Some(format!("Coins: {} of {}", COINS.len() - self.coins.len(), COINS.len()))
    }

    fn hero(&self) -> Option<BodyId> {
        Some(self.hero.body())
    }
}
