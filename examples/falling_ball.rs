//! The smallest whole program: a ball falls on the ground, bounces, and falls asleep.

use jostle2d::prelude::*;

/// In seconds. A game would pass the real time since its last frame.
const FRAME_TIME: f32 = 1.0 / 144.0;

fn main() -> jostle2d::Result<()> {
    let mut world = jostle2d::world().gravity([0.0, -9.82]).build()?;
    world.add_body(Body::fixed().shape(Shape::plane()))?;
    let rubber = Shape::circle(1.0).restitution(0.5);
    let ball = world.add_body(Body::dynamic().mass(5.0).position([0.0, 10.0]).shape(rubber))?;

    while world.time() < 6.0 {
        // The world takes as many fixed steps as the frame has time for, which may be none.
        world.advance(FRAME_TIME);
        for event in world.take_events() {
            match event {
                Event::Impact(hit) => {
                    println!("{:.2} s: hits the ground at {:.1} m/s", world.time(), hit.approach_speed)
                }
                Event::Sleep(_) => println!("{:.2} s: falls asleep", world.time()),
                _ => {}
            }
        }
    }

    // Draw the interpolated pose, which moves smoothly at any frame rate.
    let height = world.body(ball).expect("nothing removed the ball").interpolated_pose().position.y;
    println!("The ball rests with its centre {height:.2} m up.");
    assert!((height - 1.0).abs() < 0.01);
    Ok(())
}
