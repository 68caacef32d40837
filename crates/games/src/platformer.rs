//! A cave from a Tiled map, with a tunnel to crouch through, a mine, and a pit to swing over.

use std::sync::LazyLock;

use jostle2d::Result;
use jostle2d::gameplay::{Character, Explosion};
use jostle2d::prelude::*;
use jostle2d_import::{Level, Units};

use crate::Keys;

static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    let files = [("cave.tmx", include_str!("../levels/cave.tmx"))];
    Level::from_files(&files, Units::Meters { pixels_per_meter: 32.0 }).expect("the map is part of the program")
});

/// In m/s², and m/s. Twice the real gravity makes a jump feel crisp. This one rises 2.5 m.
const GRAVITY: Real = 20.0;
const RUN_SPEED: Real = 6.0;
const JUMP_SPEED: Real = 10.0;

/// In metres: the hero's height in a tunnel of one tile, and how far it throws its rope.
const CROUCHED: Real = 0.9;
const ROPE_REACH: Real = 4.5;

/// In metres, and N·s. It throws the hero's 70 kg back faster than it runs.
const BLAST: (Real, Real) = (4.0, 800.0);

/// Left and right run, and down crouches. Up jumps, and held on, throws the rope at a hook in reach.
///
/// All its state is in the world, so a copy of that is a copy of the game.
#[derive(Clone, Debug)]
pub struct Platformer {
    /// The player.
    pub hero: Character,
}

impl Platformer {
    /// Starts a match.
    pub fn host() -> Result<(World, Self)> {
        let mut world = jostle2d::world().gravity([0.0, -GRAVITY]).build()?;
        LEVEL.add_to(&mut world)?;
        let hero = Character::capsule(0.6, 1.6).position(Self::place("start")).mass(70.0).add_to(&mut world)?;
        Ok((world, Self { hero }))
    }

    /// Takes part in a match that is under way.
    pub fn join(world: &World) -> Option<Self> {
        Character::all(world).next().map(|hero| Self { hero })
    }

    /// Where the map has its `"start"` or its `"hook"`.
    pub fn place(name: &str) -> Vector {
        LEVEL.object(name).map_or(Vector::zeros(), |marker| marker.position)
    }

    /// Each `"coin"` or each `"mine"` that is left.
    pub fn left<'a>(world: &'a World, class: &'a str) -> impl Iterator<Item = BodyId> + 'a {
        LEVEL.bodies(world).filter(move |(_, object)| object.class == class).map(|(body, _)| body)
    }

    /// The rope that the hero hangs on.
    pub fn rope(&self, world: &World) -> Option<ConstraintId> {
        world.body(self.hero.body())?.constraints().find(|joint| joint.get::<Cable>().is_some()).map(|rope| rope.id())
    }

    /// Takes one step.
    pub fn step(&mut self, world: &mut World, keys: Keys) -> Result<()> {
        if let Some(place) = world.body(self.hero.body()).map(|body| body.position()) {
            self.steer(world, place, keys)?;
        }
        world.step_with(&mut self.hero);
        for event in world.take_events() {
            let Event::BeginSensor(touch) = event else { continue };
            let Some(object) = LEVEL.object_of(touch.shape_data[0]) else { continue };
            if touch.bodies[1] == self.hero.body() && world.remove_body(touch.bodies[0]) && object.class == "mine" {
                Explosion::new(object.position, BLAST.0, BLAST.1).apply(world)?;
            }
        }
        Ok(())
    }

    fn steer(&mut self, world: &mut World, place: Vector, keys: Keys) -> Result<()> {
        let (hook, rope, hero) = (Self::place("hook"), self.rope(world), &mut self.hero);
        hero.walk(RUN_SPEED * keys.sideways())?;
        if keys.down {
            hero.crouch(CROUCHED)?
        } else {
            hero.stand()
        }
        match rope {
            Some(rope) if !keys.up => _ = world.remove_constraint(rope),
            None if keys.up && hero.velocity().y < 0.0 && (hook - place).norm() < ROPE_REACH => {
                world.add_constraint(Cable::at(hook, place).to_world(hero.body()))?;
            }
            None if keys.up && hero.is_grounded() => hero.jump(JUMP_SPEED)?,
            _ => {}
        }
        if place.y < -2.0 { hero.teleport(world, Self::place("start")) } else { Ok(()) }
    }
}
