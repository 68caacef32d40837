//! Collision detection without a world: the game moves its shapes itself, and asks what they touch.
//!
//! A player walks right, picks up a coin, passes through a ghost and slides along a slanted wall.

use jostle2d_collision::{CollisionWorld, Filter};
use jostle2d_geometry::Geometry;
use jostle2d_math::{Pose, Result, Vector};

const SOLID: u32 = 1;
const GHOSTLY: u32 = 2;

fn main() -> Result<()> {
    let mut shapes = CollisionWorld::new();
    let coin = shapes.add_fixed(&Geometry::circle(0.2)?, Pose::new([2.0, 0.0], 0.0))?;
    let ghost = shapes.add_fixed(&Geometry::capsule(1.0, 0.4)?, Pose::new([4.0, 0.0], 0.0))?;
    let wall = shapes.add_fixed(&Geometry::rectangle(0.5, 8.0)?, Pose::new([6.0, 0.0], -0.5))?;
    let player = shapes.add(&Geometry::circle(0.5)?, Pose::IDENTITY)?;
    shapes.set_filter(ghost, Filter::new(GHOSTLY, GHOSTLY))?;
    shapes.set_filter(player, Filter::new(SOLID, SOLID))?;

    let mut position = Vector::zeros();
    for frame in 0..30 {
        position.x += 0.25;
        shapes.set_pose(player, Pose::new(position, 0.0))?;

        let contacts: Vec<_> = shapes.contacts().collect();
        for (first, second, patch) in contacts {
            // A normal points from the first shape toward the second.
            let (other, way_out) = if second == player { (first, patch.normal()) } else { (second, -patch.normal()) };
            assert_ne!(other, ghost, "the filters keep this pair apart");
            if other == coin {
                shapes.remove(coin);
                println!("frame {frame:2}: picked up the coin");
            } else if other == wall {
                let depth = patch.points().iter().map(|point| -point.gap).fold(0.0, f32::max);
                position += way_out * depth;
                println!("frame {frame:2}: slid along the wall to ({:.2}, {:.2})", position.x, position.y);
            }
        }
    }
    assert!(shapes.pose(coin).is_none() && position.y > 0.0, "the player has the coin, and the wall has turned it");
    Ok(())
}
