//! A ball on two springs, which are taken away as it passes the fork.

use jostle2d::Result;
use jostle2d::prelude::*;

use super::parts::{loose, scenery, slab, with_floor};
use crate::script::{Controls, Script, Sight};
use crate::{Canvas, Color, Stage};

const FORK: [Real; 2] = [-9.5, 3.2];

/// In metres: from the middle of the fork to each tip, and the shortest pull that counts as a shot.
const TIP: Real = 0.55;
const SHORTEST_PULL: Real = 0.5;

/// In N/m for each band. A pull of two metres gives the 2 kg ball 16 m/s.
const STIFFNESS: Real = 70.0;

/// In seconds.
const RELOAD_TIME: f64 = 1.0;

#[derive(Clone, Debug)]
struct Slingshot {
    /// The ball in the sling, and its bands.
    loaded: Option<(BodyId, [ConstraintId; 2])>,
    /// From the fork to where the ball was last held.
    pull: Vector,
    reload_at: f64,
    targets: Vec<BodyId>,
    shots: u32,
}

pub(super) fn build() -> Result<Stage> {
    let mut world = with_floor()?;
    scenery(&mut world, [slab([2.0, 0.0], [10.0, 1.0])])?;
    let mut targets = Vec::new();
    for floor in 0..3u8 {
        let (base, rooms) = (1.0 + 2.1 * Real::from(floor), 3 - floor);
        let left = 6.0 - Real::from(rooms);
        for x in (0..=rooms).map(|post| left + 2.0 * Real::from(post)) {
            world.add_body(loose(Shape::rectangle(0.36, 1.8).friction(0.6), [x, base + 0.9], Color::WOOD))?;
        }
        for x in (0..rooms).map(|room| left + 1.0 + 2.0 * Real::from(room)) {
            world.add_body(loose(Shape::rectangle(1.98, 0.3).friction(0.6), [x, base + 1.95], Color::BLUE))?;
            targets.push(world.add_body(loose(Shape::circle(0.4), [x, base + 0.4], Color::GREEN))?);
        }
    }
    world.add_body(loose(Shape::trapezoid(1.8, 0.0, 1.2), [6.0, 7.9], Color::ORANGE))?;
    let mut sling = Slingshot { loaded: None, pull: Vector::zeros(), reload_at: 0.0, targets, shots: 0 };
    sling.load(&mut world)?;
    Ok(Stage::new(world, sling))
}

fn tips() -> [Vector; 2] {
    [-TIP, TIP].map(|side| Vector::from(FORK) + Vector::new(side, 0.0))
}

impl Slingshot {
    fn standing(&self, world: &World) -> usize {
        // The castle's base is a metre high.
        self.targets.iter().filter_map(|&id| world.body(id)).filter(|body| body.position().y > 1.0).count()
    }

    fn load(&mut self, world: &mut World) -> Result<()> {
        let shape = Shape::circle(0.42).restitution(0.3).rolling_resistance(0.1);
        let ball = world.add_body(loose(shape, FORK, Color::RED).mass(2.0).bullet(true))?;
        let [left, right] = tips().map(|tip| LinearSpring::at(tip, FORK, STIFFNESS).rest_length(0.0).damping(0.5));
        let bands = [world.add_constraint(left.to_world(ball))?, world.add_constraint(right.to_world(ball))?];
        (self.loaded, self.pull) = (Some((ball, bands)), Vector::zeros());
        Ok(())
    }
}

impl Script for Slingshot {
    fn step(&mut self, world: &mut World, controls: &Controls) -> Result<()> {
        match self.loaded.and_then(|(ball, bands)| Some((world.body(ball)?, bands))) {
            Some((ball, _)) if controls.held == Some(ball.id()) => self.pull = ball.position() - Vector::from(FORK),
            Some((ball, bands)) => {
                let has_passed = (ball.position() - Vector::from(FORK)).dot(&self.pull) < 0.0;
                if has_passed && self.pull.norm() > SHORTEST_PULL {
                    bands.into_iter().for_each(|band| _ = world.remove_constraint(band));
                    (self.loaded, self.reload_at) = (None, world.time() + RELOAD_TIME);
                    self.shots += 1;
                }
            }
            None if world.time() >= self.reload_at => self.load(world)?,
            None => {}
        }
        world.step();
        Ok(())
    }

    fn draw_behind(&self, _: Sight<'_>, canvas: &mut dyn Canvas) {
        let ([left, right], crotch) = (tips(), Vector::new(FORK[0], FORK[1] - 1.2));
        let (width, color) = (0.22 / canvas.pixel(), Color::WOOD.mix(Color::BACKGROUND, 0.35));
        canvas.line(Vector::new(FORK[0], 0.0), crotch, width, color);
        canvas.stroke(&[left, crotch, right], false, width, color);
    }

    fn status(&self, world: &World) -> Option<String> {
        Some(format!("Shots: {}    Left on the castle: {}", self.shots, self.standing(world)))
    }

    fn is_finished(&self, world: &World) -> bool {
        self.standing(world) == 0
    }
}
