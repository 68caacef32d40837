//! A platformer without a window, in pixels with y pointing down. A script plays it: past the rope, up with the lift,
//! onto the ledge and down through it, and then it pushes the crates to the wall.

use jostle2d::gameplay::Character;
use jostle2d::gameplay::assemblies::Chain;
use jostle2d::prelude::*;

/// `#` is rock, `@` the hero, `o` a coin, `x` a crate, `=` a ledge, `L` the lift and `|` the hook of a rope.
const LEVEL: [&str; 10] = [
    "#                        #",
    "#              o         #",
    "#                        #",
    "#    |        ===        #",
    "#           o            #",
    "#                 x x o  #",
    "#          ###############",
    "# @   o    ###############",
    "######## L ###############",
    "##########################",
];

/// In pixels, and so a metre.
const TILE: f32 = 32.0;
const RUN_SPEED: f32 = 4.0 * TILE;
const JUMP_SPEED: f32 = 12.0 * TILE;
const LIFT_SPEED: f32 = 1.0 * TILE;

/// In seconds. A game would pass the real time since its last frame.
const FRAME_TIME: f32 = 1.0 / 144.0;

enum Key {
    Right,
    Jump,
    Down,
    Nothing,
}

/// What the player presses, and for how many seconds until the next key.
const SCRIPT: [(Key, f64); 8] = [
    (Key::Right, 1.9),
    (Key::Nothing, 2.6),
    (Key::Right, 1.5),
    (Key::Nothing, 0.1),
    (Key::Jump, 1.2),
    (Key::Down, 0.8),
    (Key::Right, 3.0),
    (Key::Nothing, 1.0),
];

struct Game {
    hero: Character,
    lift: BodyId,
    coins: Vec<BodyId>,
    crates: Vec<BodyId>,
}

/// The middle of each tile with this sign.
fn places(sign: char) -> impl Iterator<Item = Vector> {
    let tiles = LEVEL.iter().enumerate().flat_map(move |(y, row)| row.match_indices(sign).map(move |(x, _)| (x, y)));
    tiles.map(|(x, y)| Vector::new(x as f32 + 0.5, y as f32 + 0.5) * TILE)
}

fn place(sign: char) -> Vector {
    places(sign).next().expect("the level has this sign")
}

impl Game {
    fn new(world: &mut World) -> jostle2d::Result<Self> {
        let is_rock = |x: u32, y: u32| LEVEL[y as usize].as_bytes()[x as usize] == b'#';
        world.add_body(Body::fixed().shape(Shape::grid(26, 10, [TILE, TILE], is_rock)))?;
        let lift = world.add_body(Body::kinematic().position(place('L')).shape(Shape::rectangle(3.0 * TILE, TILE)))?;
        Chain::new(place('|'), place('|') + Vector::y() * 4.0 * TILE, 12).add_to(world)?;

        let mut add_all = |sign, body: Body| -> jostle2d::Result<Vec<BodyId>> {
            places(sign).map(|place| world.add_body(body.clone().position(place))).collect()
        };
        add_all('=', Body::fixed().shape(Shape::rectangle(TILE, 8.0).one_way([0.0, -1.0])))?;
        let coins = add_all('o', Body::fixed().shape(Shape::circle(10.0).sensor(true)))?;
        let crates = add_all('x', Body::dynamic().shape(Shape::rectangle(TILE, TILE)))?;

        let hero = Character::capsule(20.0, 48.0).position(place('@')).add_to(world)?;
        Ok(Self { hero, lift, coins, crates })
    }

    fn press(&mut self, key: &Key) -> jostle2d::Result<()> {
        match key {
            Key::Right => self.hero.walk(RUN_SPEED)?,
            Key::Nothing => self.hero.walk(0.0)?,
            Key::Jump => self.hero.jump(JUMP_SPEED)?,
            Key::Down => self.hero.drop_through(),
        }
        Ok(())
    }

    fn collect_coins(&mut self, world: &mut World) {
        for event in world.take_events() {
            if let Event::BeginSensor(overlap) = event
                && let Some(coin) = overlap.other(self.hero.body())
            {
                world.remove_body(coin);
                self.coins.retain(|&other| other != coin);
                println!("{:.1} s: a coin, and {} to go", world.time(), self.coins.len());
            }
        }
    }
}

impl Hooks for Game {
    fn before_step(&mut self, world: &mut World) {
        // The lift rises from 2 s to 4 s. It is told first, so that the hero knows where it is going.
        let speed = if (2.0..4.0).contains(&world.time()) { LIFT_SPEED } else { 0.0 };
        world.body_mut(self.lift).and_then(|mut lift| lift.set_velocity([0.0, -speed])).expect("the lift is there");
        self.hero.before_step(world);
    }
}

fn main() -> jostle2d::Result<()> {
    let mut world = jostle2d::world().units_per_meter(TILE).gravity([0.0, 25.0 * TILE]).build()?;
    let mut game = Game::new(&mut world)?;

    for (key, seconds) in &SCRIPT {
        game.press(key)?;
        let until = world.time() + seconds;
        while world.time() < until {
            world.advance_with(FRAME_TIME, &mut game);
            game.collect_coins(&mut world);
        }
    }

    // In tiles. A game would draw each sprite at this pose.
    let drawn_at = |body| world.body(body).expect("only coins are removed").interpolated_pose().position / TILE;
    let (hero, last_crate) = (drawn_at(game.hero.body()), drawn_at(game.crates[1]));
    println!("The hero ends at column {:.1}, and the far crate at {:.1}.", hero.x, last_crate.x);
    assert!(game.coins.is_empty() && game.hero.is_grounded());
    assert!((last_crate.x - 24.5).abs() < 0.05 && (hero.x - 22.7).abs() < 0.1);
    Ok(())
}
