//! Plays the pinball table of crates/games/src/pinball.rs for two minutes without a window. The ball moves by twice its
//! width in a step, and a flipper by half its stroke, yet nothing passes through anything.

use jostle2d::prelude::*;
use jostle2d_games::{Keys, Pinball};

fn main() -> jostle2d::Result<()> {
    let (mut world, mut game) = Pinball::new()?;
    let (mut shots, mut fastest, mut raised_until) = (0, 0.0, 0);
    while world.time() < 120.0 {
        let ball = world.body(game.ball).expect("the ball stays");
        let (place, before) = (ball.position(), ball.velocity());
        // The walls are 26 cm from the table's middle line, and from its end.
        let from_middle = place - Vector::new(0.02, place.y.min(0.8));
        assert!(from_middle.norm() < 0.26 - 0.006, "the ball is in a wall at {place:?}");
        assert!(!ball.is_asleep(), "the ball is stuck at {place:?}");

        if place.x.abs() < 0.06 && place.y + before.y * world.dt() < 0.125 && world.steps() > raised_until + 6 {
            raised_until = world.steps() + 8;
        }
        let is_raised = world.steps() < raised_until;
        game.step(&mut world, Keys { left: is_raised, right: is_raised, up: false, down: true })?;

        let after = world.body(game.ball).expect("the ball stays").velocity();
        shots += u32::from(is_raised && before.y < 0.5 && after.y > 1.0 && place.x < 0.2);
        fastest = after.norm().max(fastest);
    }
    println!("{shots} shots, {} points and {} balls lost, at up to {fastest:.1} m/s.", game.score, game.drained);
    assert!(shots >= 20 && game.score >= 1000 && (3.0..8.0).contains(&fastest));
    Ok(())
}
