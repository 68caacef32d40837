//! A pool table from above, at eight times life size.

use jostle2d::gameplay::GroundFriction;
use jostle2d::prelude::*;
use jostle2d::{ContactEvent, Result};

use super::parts::{loose, put_back};
use crate::script::{Controls, Script, Sight};
use crate::{Canvas, Color, Stage};

/// Half the length and width of the cloth.
const HALF: [Real; 2] = [10.0, 5.0];
const BALL: Real = 0.3;
const POCKET: Real = 0.6;
const SPOT: [Real; 2] = [-5.0, 0.0];

/// In m/s for each metre that the cue is drawn back, and at most.
const POWER: Real = 8.0;
const TOP_SPEED: Real = 35.0;

/// In m/s²: how the cloth slows a ball.
const ROLLING: Real = 1.3;

#[derive(Clone, Debug)]
struct Billiards {
    cue_ball: BodyId,
    is_aiming: bool,
    potted: u32,
}

fn pockets() -> impl Iterator<Item = Vector> {
    [-1.0, 1.0].into_iter().flat_map(|side| {
        [[-HALF[0], HALF[1]], [0.0, HALF[1] + 0.3], [HALF[0], HALF[1]]].map(|[x, y]| Vector::new(x, side * y))
    })
}

pub(super) fn build() -> Result<Stage> {
    let mut world = jostle2d::world().gravity([0.0, 0.0]).build()?;
    world.set_contact_material("ball", "cushion", ContactMaterial::new().restitution(0.8))?;
    let [x, y] = HALF;
    let long = [[0.6, y], [x - 0.75, y], [x - 0.25, y + 0.5], [0.45, y + 0.5]];
    let short = [[x, -y + 0.75], [x + 0.5, -y + 0.25], [x + 0.5, y - 0.25], [x, y - 0.75]];
    let mirrored = |outline: [[Real; 2]; 4], [across, up]: [Real; 2]| outline.map(|[x, y]| [x * across, y * up]);
    let cushions = [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(|sides| mirrored(long, sides));
    for outline in cushions.into_iter().chain([short, mirrored(short, [-1.0, 1.0])]) {
        let cushion = Shape::convex(outline).material("cushion");
        world.add_body(Body::fixed().shape(cushion).user_data(Color::hex(0x17583f).tint()))?;
    }
    let sensors = pockets().map(|at| Shape::circle(POCKET - BALL + 0.1).position(at).sensor(true));
    world.add_body(sensors.fold(Body::fixed(), Body::shape).user_data(Color::hex(0x07090d).tint()))?;

    let cue_ball = add_ball(&mut world, SPOT.into(), Color::CHALK)?;
    // Tight, as a player racks. With gaps, the blow runs down the two edges and leaves the rest standing.
    let rack = (0..5u8).flat_map(|row| (0..=row).map(move |place| (Real::from(row), Real::from(place))));
    for (number, (row, place)) in rack.enumerate() {
        let position = Vector::new(4.5 + row * 1.733 * BALL, (2.0 * place - row) * 1.0005 * BALL);
        add_ball(&mut world, position, if number == 4 { Color::hex(0x20242e) } else { Color::nth(3 * number) })?;
    }
    Ok(Stage::new(world, Billiards { cue_ball, is_aiming: false, potted: 0 }))
}

fn add_ball(world: &mut World, position: Vector, color: Color) -> Result<BodyId> {
    let shape = Shape::circle(BALL).friction(0.02).restitution(0.96).material("ball");
    let ball = world.add_body(loose(shape, position, color))?;
    world.add_constraint(GroundFriction::new(ROLLING).to_world(ball)).map(|_| ball)
}

impl Script for Billiards {
    fn step(&mut self, world: &mut World, controls: &Controls) -> Result<()> {
        self.is_aiming &= controls.is_pressed;
        world.step();
        for event in world.take_events() {
            let Event::BeginSensor(ContactEvent { bodies: [_, ball], .. }) = event else { continue };
            if ball == self.cue_ball {
                put_back(world, ball, SPOT)?;
            } else if world.body(ball).is_some_and(|body| body.body_type() == BodyType::Dynamic) {
                self.potted += u32::from(world.remove_body(ball));
            }
        }
        Ok(())
    }

    fn press(&mut self, world: &World, point: Vector) -> bool {
        self.is_aiming = world.body(self.cue_ball).is_some_and(|ball| (ball.position() - point).norm() < 3.0 * BALL);
        self.is_aiming
    }

    fn release(&mut self, world: &mut World, point: Vector) -> Result<()> {
        self.is_aiming = false;
        let Ok(mut ball) = world.body_mut(self.cue_ball) else { return Ok(()) };
        ball.set_velocity(((ball.get().position() - point) * POWER).cap_magnitude(TOP_SPEED))
    }

    fn draw_behind(&self, _: Sight<'_>, canvas: &mut dyn Canvas) {
        let cloth = Aabb::new(-Vector::from(HALF), HALF);
        canvas.fill(&cloth.padded(1.0).corners(), Color::hex(0x5a3d2b));
        canvas.fill(&cloth.padded(0.5).corners(), Color::hex(0x1f7352));
        pockets().for_each(|at| canvas.disc(at, POCKET, Color::hex(0x07090d), Color::hex(0x07090d)));
    }

    fn draw_in_front(&self, sight: Sight<'_>, canvas: &mut dyn Canvas) {
        let (Some(ball), Some(pointer), true) = (sight.pose(self.cue_ball), sight.pointer, self.is_aiming) else {
            return;
        };
        let Some(aim) = (ball.position - pointer).try_normalize(0.0) else { return };
        canvas.line(pointer, pointer - aim * 7.0, 0.16 / canvas.pixel(), Color::WOOD);
        let others = sight.world.query().excluding(self.cue_ball);
        let hit = Geometry::circle(BALL).and_then(|circle| others.cast_shape(&circle, ball, aim * 4.0 * HALF[0]));
        if let Ok(Some(hit)) = hit {
            let ghost = ball.position + aim * hit.distance;
            canvas.line(ball.position, ghost, 1.0, Color::CHALK.faded(0.6));
            canvas.disc(ghost, BALL, Color::CHALK.faded(0.15), Color::CHALK);
        }
    }

    fn is_finished(&self, _: &World) -> bool {
        self.potted >= 15
    }

    fn status(&self, _: &World) -> Option<String> {
        Some(format!("Potted: {}", self.potted))
    }
}
