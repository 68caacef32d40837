//! Plays the platformer of crates/games/src/platformer.rs without a window: through a tunnel, onto a mine, and over a pit
//! on a rope. A guest joins in mid-swing, and ends on the host's hash.

use jostle2d::Result;
use jostle2d::prelude::*;
use jostle2d_games::{Keys, Platformer};

const RUN: Keys = Keys { right: true, ..Keys::NONE };

/// The host's world and game, and then those of each guest. All get the same keys.
struct Match(Vec<(World, Platformer)>);

impl Match {
    fn place(&self) -> Vector {
        let (world, game) = &self.0[0];
        world.body(game.hero.body()).expect("the hero stays").position()
    }

    fn hold(&mut self, keys: Keys, until: impl Fn(Vector, &Platformer) -> bool) -> Result<()> {
        while !until(self.place(), &self.0[0].1) {
            assert!(self.0[0].0.time() < 30.0, "the hero is stuck at {:?}", self.place());
            self.0.iter_mut().try_for_each(|(world, game)| game.step(world, keys))?;
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let mut play = Match(vec![Platformer::host()?]);

    play.hold(RUN, |place, game| place.x > 12.0 && game.hero.wall().is_some())?;
    play.hold(Keys { down: true, ..RUN }, |place, _| place.x > 15.0)?;
    play.hold(RUN, |place, _| place.x > 16.0)?;
    assert!(play.0[0].1.hero.is_crouching() && !play.0[0].1.hero.can_stand());

    play.hold(RUN, |_, game| game.hero.knock_back().x < 0.0)?;
    let struck = play.place();
    play.hold(Keys::NONE, |_, game| game.hero.is_grounded() && game.hero.knock_back().x == 0.0)?;
    println!("The mine throws the hero back by {:.1} m.", struck.x - play.place().x);
    assert!(struck.x - play.place().x > 2.0);

    play.hold(RUN, |place, _| place.x > 23.0)?;
    play.hold(Keys { up: true, ..RUN }, |place, _| place.x > 27.5)?;
    let (host, game) = &play.0[0];
    assert!(game.rope(host).is_some());
    let world = jostle2d::loader().load(&host.to_bytes())?;
    let game = Platformer::join(&world).expect("the world has its hero");
    play.0.push((world, game));

    play.hold(Keys { up: true, ..RUN }, |place, _| place.x > 29.3)?;
    play.hold(RUN, |place, _| place.x > 42.0)?;
    let [host, guest] = [0, 1].map(|player| &play.0[player].0);
    println!(
        "After {:.1} s the host has {:016x}, and the guest {:016x}.",
        host.time(),
        host.state_hash(),
        guest.state_hash()
    );
    assert_eq!(host.state_hash(), guest.state_hash());
    assert!(Platformer::left(guest, "mine").count() == 0 && Platformer::left(guest, "coin").count() == 1);
    Ok(())
}
