//! Answers `probe SCENE PROBES` on jostle2d, as the peers' runners do.

mod probes;

use anyhow::{Result, bail};
use jostle2d::prelude::*;
use jostle2d_scene::{Player, Scene};

fn main() -> Result<()> {
    let [_, _, scene, casts] = &std::env::args().collect::<Vec<_>>()[..] else { bail!("usage: probe SCENE PROBES") };
    let mut player = Player::new(&Scene::from_bytes(&std::fs::read(scene)?)?, jostle2d::world())?;
    player.step()?;
    let (query, share) =
        (player.world().query(), |hit: jostle2d::Hit, way: [Real; 2]| hit.distance / Vector::from(way).norm());
    Ok(probes::answer(
        &std::fs::read_to_string(casts)?,
        |origin, way| {
            let hit = query.cast_ray(Ray::between(origin, Vector::from(origin) + Vector::from(way)));
            Some(share(hit.ok()??, way))
        },
        |half_side, center, way| {
            let square = Geometry::rectangle(2.0 * half_side, 2.0 * half_side).ok()?;
            Some(share(query.cast_shape(&square, Pose::new(center, 0.0), way).ok()??, way))
        },
    )?)
}
