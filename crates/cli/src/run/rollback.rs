//! `--rollback`: after every step, goes back and plays the last few again.

use std::collections::VecDeque;

use jostle2d_scene::Player;

pub(super) struct Rewinder {
    depth: usize,
    /// The player at each of the last steps, oldest first.
    past: VecDeque<Player>,
}

impl Rewinder {
    pub(super) fn new(depth: usize, player: &Player) -> Self {
        Self { depth, past: VecDeque::from([player.clone()]) }
    }

    /// Follows a step. The run goes on from the replay, so a difference that does not show yet will later.
    pub(super) fn check(&mut self, player: &mut Player) -> Result<(), String> {
        let mut newest = if self.past.len() > self.depth { self.past.pop_front() } else { None };
        newest.get_or_insert_with(|| player.clone()).clone_from(player);
        self.past.extend(newest);
        player.clone_from(&self.past[0]);
        let start = player.world().steps();
        for first_time in self.past.iter().skip(1).map(Player::world) {
            player.step().map_err(|error| error.to_string())?;
            let world = player.world();
            if world.state_hash() != first_time.state_hash() || world.events() != first_time.events() {
                return Err(format!("step {} came out differently after a rollback to step {start}", world.steps()));
            }
        }
        Ok(())
    }
}
