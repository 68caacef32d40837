//! A pinball table at its true size, on the default settings: 52 cm wide, with a ball of 27 mm.

use std::f32::consts::PI;

use jostle2d::Result;
use jostle2d::prelude::*;

use crate::Keys;

/// In m/s²: gravity along a table that slopes by 6.5°.
const SLOPE_GRAVITY: Real = 1.11;

/// In metres, and kg.
const BALL: (Real, Real) = (0.0135, 0.08);
const ON_PLUNGER: [Real; 2] = [0.26, 0.0135];

/// In m/s: what the plunger gives, and what a bumper adds.
const LAUNCH: Real = 3.0;
const KICK: Real = 0.6;

/// In rad/s, and N·m: a flipper's stroke takes 25 ms.
const COIL: (Real, Real) = (40.0, 1.5);

/// The user data of a shape.
const BUMPER: u64 = 1;

/// Left and right work the flippers, and down the plunger.
#[derive(Clone, Debug)]
pub struct Pinball {
    /// The one ball, which comes back to the plunger when it drains.
    pub ball: BodyId,
    /// The left hinge and the right one.
    hinges: [ConstraintId; 2],
    /// A hundred for each bumper.
    pub score: u32,
    /// How often the ball has drained.
    pub drained: u32,
}

impl Pinball {
    /// Starts a game.
    pub fn new() -> Result<(World, Self)> {
        let mut world = jostle2d::world().gravity([0.0, -SLOPE_GRAVITY]).build()?;
        let arch =
            (0..=48u8).map(|corner| Pose::new([0.02, 0.8], PI * Real::from(corner) / 48.0).to_world([0.26, 0.0]));
        let lane = [[0.24, 0.7], [0.24, 0.0], [0.28, 0.0]].map(Vector::from);
        let walls = Shape::chain(lane.into_iter().chain(arch).chain([Vector::new(-0.24, 0.0)])).friction(0.02);
        let gate = Shape::line(0.05).position([0.26, 0.715]).angle(0.64).one_way([0.0, 1.0]);
        let deflector = Shape::convex([[-0.24, 0.66], [-0.24, 0.55], [-0.205, 0.57]]).friction(0.02);
        let drain = Shape::rectangle(0.48, 0.02).position([0.0, -0.02]).sensor(true);
        let bumper = |place| Shape::circle(0.028).position(place).restitution(0.5).user_data(BUMPER);
        let bumpers = [[-0.1, 0.72], [0.07, 0.78], [0.0, 0.6], [-0.15, 0.47]].map(bumper);
        world.add_body([walls, gate, deflector, drain].into_iter().chain(bumpers).fold(Body::fixed(), Body::shape))?;

        // The right half of the bottom is the left one in a mirror.
        let guide = Shape::convex([[-0.24, 0.22], [-0.24, 0.1], [-0.097, 0.1], [-0.09, 0.121]]).friction(0.02);
        let guide = world.add_body(Body::fixed().shape(guide))?;
        let rubber = Shape::capsule(0.068, 0.008).position([0.034, 0.0]).friction(0.6).restitution(0.2);
        let flipper = world.add_body(Body::dynamic().mass(0.04).position([-0.09, 0.11]).angle(-0.5).shape(rubber))?;
        world.set_collision_between(guide, flipper, false)?;
        let left = world.add_constraint(Revolute::at([-0.09, 0.11]).limits(0.0, 1.0).to_world(flipper))?;
        let right = world.prefab(&[guide, flipper], [0.0, 0.0])?.mirrored()?;
        let right = world.add_prefab(&right, [0.0, 0.0], 0.0)?.constraints[0];

        let ball = world.add_body(Body::dynamic().mass(BALL.1).position(ON_PLUNGER).shape(Shape::circle(BALL.0)))?;
        Ok((world, Self { ball, hinges: [left, right], score: 0, drained: 0 }))
    }

    /// Takes one step.
    pub fn step(&mut self, world: &mut World, keys: Keys) -> Result<()> {
        for (hinge, turns_left) in self.hinges.into_iter().zip([keys.left, !keys.right]) {
            let motor = Motor::speed(if turns_left { COIL.0 } else { -COIL.0 }, COIL.1);
            if let Ok(mut hinge) = world.constraint_mut(hinge) {
                hinge.edit(|hinge: &mut Revolute| hinge.motor = Some(motor))?;
            }
        }
        world.step();
        let events = world.take_events();
        let Ok(mut ball) = world.body_mut(self.ball) else { return Ok(()) };
        if keys.down && (ball.get().position() - Vector::from(ON_PLUNGER)).norm() < BALL.0 {
            ball.set_velocity([0.0, LAUNCH])?;
        }
        for event in events {
            match event {
                Event::Impact(blow)
                    if blow.contact.shape_data.contains(&BUMPER) && blow.contact.bodies.contains(&self.ball) =>
                {
                    let outward = if blow.contact.bodies[1] == self.ball { blow.normal } else { -blow.normal };
                    ball.apply_impulse(outward * (KICK * BALL.1))?;
                    self.score += 100;
                }
                Event::BeginSensor(drain) if drain.bodies[1] == self.ball => {
                    ball.set_position(ON_PLUNGER).and(ball.set_velocity([0.0, 0.0]))?;
                    self.drained += 1;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
