//! Land from a bitmap, shells that go through glass and leave craters, and a grappling hook.

use jostle2d::gameplay::{Character, Explosion, Shatter, Stencil};
use jostle2d::prelude::*;
use jostle2d::{Impact, Result};

use crate::Keys;

const PIXELS_PER_METER: Real = 10.0;

/// The user data of shapes.
const GLASS: u64 = 1;
const SHELL: u64 = 2;

/// In kg, and N·s: a pane takes 2 m/s from a shell.
const SHELL_MASS: Real = 10.0;
const GLASS_STRENGTH: Real = 20.0;

/// In metres, and N·s.
const CRATER: Real = 1.5;
const BLAST: (Real, Real) = (3.0, 60.0);

/// In m². More rock than this does not fall.
const LARGEST_ROCK: Real = 40.0;

/// In metres, m/s and N: to what length the hook's winch reels in, how fast, and how hard.
const WINCH: (Real, Real, Real) = (2.0, 3.0, 3000.0);

/// In m/s.
const WALK_SPEED: Real = 4.0;

/// Left and right walk. Up throws the hook where the gunner aims, and climbs for as long as it is held.
#[derive(Clone, Debug)]
pub struct Artillery {
    /// The player.
    pub gunner: Character,
    /// The ground.
    pub land: BodyId,
    /// The panes that are whole.
    pub panes: Vec<BodyId>,
    /// The cable of the grappling hook, while that holds.
    pub hook: Option<ConstraintId>,
    /// How many shells have burst.
    pub craters: u32,
}

/// What a game would read from a picture: level ground, an overhang on a pillar, and a hill.
fn alpha(column: u32, row: u32) -> u8 {
    let [x, y] = [column, 160 - row].map(|pixels| pixels as Real / PIXELS_PER_METER);
    let is_overhang = (1.0..if y > 11.0 { 10.0 } else { 3.0 }).contains(&x) && y <= 13.0;
    if y <= 4.0 + Real::max((x - 24.0) * (40.0 - x) / 16.0, 0.0) || is_overhang { 255 } else { 0 }
}

impl Artillery {
    /// Starts a game.
    pub fn new() -> Result<(World, Self)> {
        let mut world = jostle2d::world().build()?;
        let mut land = Body::fixed().position([0.0, 16.0]);
        for outline in Geometry::from_bitmap(400, 160, 0.7, alpha)? {
            let upright = outline.scaled(Vector::new(1.0, -1.0) / PIXELS_PER_METER)?;
            land = land.shape(Shape::new(upright).friction(0.8).density(100.0));
        }
        let land = world.add_body(land)?;
        let glass = Shape::rectangle(0.3, 4.0).density(4.0).break_impulse(GLASS_STRENGTH).user_data(GLASS);
        let panes = [18.0, 21.0].map(|x| world.add_body(Body::fixed().position([x, 6.0]).shape(glass.clone())));
        let panes = panes.into_iter().collect::<Result<_>>()?;
        let gunner = Character::capsule(0.7, 1.4).position([7.0, 4.7]).mass(70.0).add_to(&mut world)?;
        Ok((world, Self { gunner, land, panes, hook: None, craters: 0 }))
    }

    /// Fires a shell from the gunner.
    pub fn fire(&self, world: &mut World, velocity: Vector) -> Result<()> {
        let Some((gunner, aim)) = world.body(self.gunner.body()).zip(velocity.try_normalize(0.0)) else {
            return Ok(());
        };
        let shell = Body::dynamic().mass(SHELL_MASS).position(gunner.position() + aim).velocity(velocity);
        world.add_body(shell.shape(Shape::circle(0.2).user_data(SHELL))).map(drop)
    }

    /// Takes one step, with the gunner aiming at a point.
    pub fn step(&mut self, world: &mut World, keys: Keys, aim: Vector) -> Result<()> {
        self.gunner.walk(WALK_SPEED * keys.sideways())?;
        match self.hook {
            None if keys.up => self.hook = self.throw_hook(world, aim)?,
            Some(hook) if !keys.up && world.remove_constraint(hook) => {}
            _ => {}
        }
        world.step_with(&mut self.gunner);
        self.hook = self.hook.filter(|&hook| world.constraint(hook).is_some());
        for event in world.take_events() {
            match event {
                Event::ContactBroken(blow) => self.shatter(world, &blow)?,
                Event::Impact(blow) if !blow.contact.shape_data.contains(&GLASS) => self.burst(world, &blow)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn throw_hook(&self, world: &mut World, aim: Vector) -> Result<Option<ConstraintId>> {
        let gunner = self.gunner.body();
        let Some(hand) = world.body(gunner).map(|body| body.position()).filter(|&hand| hand != aim) else {
            return Ok(None);
        };
        let hit = world.query().excluding(gunner).cast_ray(Ray::new(hand, aim - hand))?;
        let cable = |point| Cable::at(point, hand).winch(Motor::position(WINCH.0, WINCH.1, WINCH.2));
        hit.map(|hit| world.add_constraint(cable(hit.point).between(hit.body, gunner))).transpose()
    }

    fn shatter(&mut self, world: &mut World, blow: &Impact) -> Result<()> {
        let mut broken = self.panes.extract_if(.., |pane| blow.contact.bodies.contains(pane));
        broken.try_for_each(|pane| Shatter::new(blow.point, 10).apply(world, pane).map(drop))
    }

    fn burst(&mut self, world: &mut World, blow: &Impact) -> Result<()> {
        let side = blow.contact.shape_data.iter().position(|&data| data == SHELL);
        if side.is_some_and(|side| world.remove_body(blow.contact.bodies[side])) {
            Stencil::new(Geometry::circle(CRATER)?, Pose::new(blow.point, 0.0))
                .loosen_up_to(LARGEST_ROCK)
                .carve_all(world)?;
            Explosion::new(blow.point, BLAST.0, BLAST.1).apply(world)?;
            self.craters += 1;
        }
        Ok(())
    }
}
