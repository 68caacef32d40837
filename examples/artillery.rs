//! Plays the artillery game of crates/games/src/artillery.rs without a window: up to the overhang on the grappling hook, a
//! shell through two panes into the hill, and two that bring the overhang down.

use jostle2d::Result;
use jostle2d::prelude::*;
use jostle2d_games::{Artillery, Keys};

/// The underside of the overhang.
const AIM: [Real; 2] = [7.0, 11.0];

fn hold(world: &mut World, game: &mut Artillery, keys: Keys, seconds: u32) -> Result<()> {
    (0..60 * seconds).try_for_each(|_| game.step(world, keys, AIM.into()))
}

fn area_of_land(world: &World, game: &Artillery) -> Result<Real> {
    let shapes = world.body(game.land).expect("some land is left").shapes();
    shapes.map(|shape| Ok(shape.geometry().mass_properties(1.0)?.mass)).sum()
}

fn main() -> Result<()> {
    let (mut world, mut game) = Artillery::new()?;

    hold(&mut world, &mut game, Keys { up: true, ..Keys::NONE }, 4)?;
    let height = world.body(game.gunner.body()).expect("the gunner stays").position().y;
    println!("The gunner hangs {:.2} m below the hook.", AIM[1] - height);
    assert!((AIM[1] - height - 2.0).abs() < 0.05);
    hold(&mut world, &mut game, Keys::NONE, 2)?;
    hold(&mut world, &mut game, Keys { right: true, ..Keys::NONE }, 2)?;

    let (area, bodies) = (area_of_land(&world, &game)?, world.body_count());
    game.fire(&mut world, Vector::new(30.0, 4.0))?;
    hold(&mut world, &mut game, Keys::NONE, 3)?;
    let (lost, shards) = (area - area_of_land(&world, &game)?, world.body_count() + 2 - bodies);
    println!("A shell makes {shards} shards of two panes, and a crater of {lost:.1} m².");
    assert!(game.panes.is_empty() && shards >= 14 && game.craters == 1 && (3.0..4.0).contains(&lost));

    for _ in 0..2 {
        game.fire(&mut world, Vector::new(-30.0, 9.0))?;
        hold(&mut world, &mut game, Keys::NONE, 3)?;
    }
    let rock = world.bodies().max_by(|a, b| a.mass().total_cmp(&b.mass())).expect("there are bodies");
    println!("The overhang, of {:.0} kg, has come down to {:.1} m.", rock.mass(), rock.center_of_mass().y);
    assert!(rock.mass() > 1800.0 && rock.center_of_mass().y < 9.0);
    Ok(())
}
