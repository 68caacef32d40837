//! The games of the examples, with colours and a player's hands.

use jostle2d::Result;
use jostle2d::prelude::*;
use jostle2d_games::{Artillery, Pinball, Platformer};

use super::parts::{draw_coins, draw_eyes, draw_flag, has_passed};
use crate::script::{Controls, Script, Sight};
use crate::{Canvas, Color, Stage};

/// In m/s for each metre from the gunner to the pointer, and at most.
const POWER: Real = 2.0;
const TOP_SPEED: Real = 35.0;

/// On the platformer's last floor.
const FLAG: [Real; 2] = [41.5, 2.0];

fn staged(
    mut world: World,
    game: impl Script + 'static,
    tints: impl IntoIterator<Item = (BodyId, Color)>,
) -> Result<Stage> {
    tints
        .into_iter()
        .try_for_each(|(id, color)| world.body_mut(id).map(|mut body| body.set_user_data(color.tint())))?;
    Ok(Stage::new(world, game))
}

pub(super) fn platformer() -> Result<Stage> {
    let (world, game) = Platformer::host()?;
    let tints = [(game.hero.body(), Color::TEAL)]
        .into_iter()
        .chain(Platformer::left(&world, "mine").map(|mine| (mine, Color::RED)));
    let tints: Vec<_> = tints.chain(Platformer::left(&world, "coin").map(|coin| (coin, Color::YELLOW))).collect();
    staged(world, game, tints)
}

impl Script for Platformer {
    fn step(&mut self, world: &mut World, controls: &Controls) -> Result<()> {
        Platformer::step(self, world, controls.keys)
    }

    fn is_finished(&self, world: &World) -> bool {
        has_passed(world, self.hero.body(), FLAG)
    }

    fn draw_behind(&self, _: Sight<'_>, canvas: &mut dyn Canvas) {
        draw_flag(FLAG, canvas);
    }

    fn draw_in_front(&self, sight: Sight<'_>, canvas: &mut dyn Canvas) {
        canvas.disc(Self::place("hook"), 0.15, Color::STEEL, Color::CHALK);
        draw_coins(sight, Self::left(sight.world, "coin"), canvas);
        draw_eyes(sight, self.hero.body(), self.hero.walking_speed().unwrap_or(0.0).signum(), canvas);
    }

    fn status(&self, world: &World) -> Option<String> {
        Some(format!("Coins left: {}", Self::left(world, "coin").count()))
    }

    fn hero(&self) -> Option<BodyId> {
        Some(self.hero.body())
    }
}

pub(super) fn artillery() -> Result<Stage> {
    let (world, game) = Artillery::new()?;
    let tints = [(game.gunner.body(), Color::RED), (game.land, Color::hex(0x6b4f3a))];
    let tints: Vec<_> = game.panes.iter().map(|&pane| (pane, Color::BLUE)).chain(tints).collect();
    staged(world, game, tints)
}

impl Script for Artillery {
    fn step(&mut self, world: &mut World, controls: &Controls) -> Result<()> {
        Artillery::step(self, world, controls.keys, controls.pointer.unwrap_or(Vector::new(7.0, 11.0)))
    }

    fn takes_keys(&self) -> bool {
        true
    }

    fn press(&mut self, world: &World, point: Vector) -> bool {
        world.query().excluding(self.land).at_point(point, 0.0).is_ok_and(|grabbed| grabbed.is_empty())
    }

    fn release(&mut self, world: &mut World, point: Vector) -> Result<()> {
        let Some(gunner) = world.body(self.gunner.body()) else { return Ok(()) };
        self.fire(world, ((point - gunner.position()) * POWER).cap_magnitude(TOP_SPEED))
    }

    fn draw_in_front(&self, sight: Sight<'_>, canvas: &mut dyn Canvas) {
        let Some((gunner, pointer)) = sight.pose(self.gunner.body()).zip(sight.pointer) else { return };
        let aim = (pointer - gunner.position).cap_magnitude(1.0);
        canvas.line(gunner.position, gunner.position + aim, 0.2 / canvas.pixel(), Color::STEEL);
        draw_eyes(sight, self.gunner.body(), aim.x.signum(), canvas);
    }

    fn status(&self, _: &World) -> Option<String> {
        Some(format!("Craters: {}    Panes left: {}", self.craters, self.panes.len()))
    }
}

pub(super) fn pinball() -> Result<Stage> {
    let (world, game) = Pinball::new()?;
    let flippers = world.constraints().map(|hinge| (hinge.body_b(), Color::RED));
    let tints: Vec<_> = flippers.chain([(game.ball, Color::CHALK)]).collect();
    staged(world, game, tints)
}

impl Script for Pinball {
    fn step(&mut self, world: &mut World, controls: &Controls) -> Result<()> {
        Pinball::step(self, world, controls.keys)
    }

    fn takes_keys(&self) -> bool {
        true
    }

    fn status(&self, _: &World) -> Option<String> {
        Some(format!("Score: {}    Balls lost: {}", self.score, self.drained))
    }
}
