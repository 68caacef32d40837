//! Two peers play one game over a slow line. Each guesses the other's input, rewinds when it guessed wrong, and ends
//! with the same world.

use jostle2d::Snapshot;
use jostle2d::prelude::*;

/// Steps that an input takes to reach the other peer.
const LAG: usize = 6;
const STEPS: usize = 300;

struct Peer {
    world: World,
    players: [BodyId; 2],
    /// For each player, the pushes known so far, by step.
    inputs: [Vec<Real>; 2],
    /// The world before each of the last steps.
    history: Vec<Snapshot>,
    rewinds: usize,
}

impl Peer {
    fn new() -> jostle2d::Result<Self> {
        let mut world = jostle2d::world().build()?;
        world.add_body(Body::fixed().shape(Shape::chain([[-8.0, 9.0], [-8.0, 0.0], [8.0, 0.0], [8.0, 9.0]])))?;
        for index in 0..30 {
            let place = [0.55 * (index % 5) as Real - 1.0, 0.25 + 0.5 * (index / 5) as Real];
            world.add_body(Body::dynamic().position(place).shape(Shape::rectangle(0.5, 0.5)))?;
        }
        let ball = |x: Real| Body::dynamic().position([x, 0.5]).mass(2.0).shape(Shape::circle(0.5));
        let players = [world.add_body(ball(-5.0))?, world.add_body(ball(5.0))?];
        let history = vec![world.snapshot(); LAG + 1];
        Ok(Self { world, players, inputs: Default::default(), history, rewinds: 0 })
    }

    /// A player whose input has not come yet is taken to go on as before.
    fn guess(&self, player: usize, step: usize) -> Real {
        self.inputs[player].get(step).or(self.inputs[player].last()).copied().unwrap_or(0.0)
    }

    fn receive(&mut self, player: usize, push: Real) {
        let step = self.inputs[player].len();
        if step < self.world.steps() as usize && push != self.guess(player, step) {
            self.world.restore(&self.history[step % (LAG + 1)]);
            self.rewinds += 1;
        }
        self.inputs[player].push(push);
    }

    fn play_until(&mut self, end: usize) -> jostle2d::Result<()> {
        for step in self.world.steps() as usize..end {
            self.world.save_into(&mut self.history[step % (LAG + 1)]);
            for (player, body) in self.players.into_iter().enumerate() {
                let push = self.guess(player, step);
                self.world.body_mut(body)?.apply_force([push, 0.0])?;
            }
            self.world.step();
        }
        Ok(())
    }
}

/// What each player does with the stick.
fn input(player: usize, step: usize) -> Real {
    [30.0, -30.0, 0.0][(player + step / (37 + 16 * player)) % 3]
}

fn main() -> jostle2d::Result<()> {
    let (mut peers, mut steps_apart) = ([Peer::new()?, Peer::new()?], 0);
    for now in 0..STEPS + LAG {
        for (own, peer) in peers.iter_mut().enumerate() {
            if now < STEPS {
                peer.receive(own, input(own, now));
            }
            if let Some(sent) = now.checked_sub(LAG) {
                peer.receive(1 - own, input(1 - own, sent));
            }
            peer.play_until(STEPS.min(now + 1))?;
        }
        steps_apart += usize::from(peers[0].world.state_hash() != peers[1].world.state_hash());
    }
    let [first, second] = peers.each_ref().map(|peer| peer.world.state_hash());
    println!(
        "apart on {steps_apart} steps, {} and {} rewinds, and then {first:016x} and {second:016x}",
        peers[0].rewinds, peers[1].rewinds
    );
    assert!(steps_apart > 0 && first == second);
    Ok(())
}
