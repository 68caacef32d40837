//! Geometry alone: where a hammer balances, how much room it needs, and where it meets the ground.

use jostle2d_geometry::Geometry;
use jostle2d_math::{Pose, Result};

/// In kg/m², for parts 3 cm thick.
const ASH: f32 = 20.0;
const STEEL: f32 = 235.0;

fn main() -> Result<()> {
    let handle = Geometry::capsule(0.3, 0.015)?;
    let head = Geometry::rectangle(0.03, 0.1)?;
    let head_pose = Pose::new([0.18, 0.0], 0.0);

    let hammer = handle.mass_properties(ASH)?.combined(head.mass_properties(STEEL)?.placed(head_pose));
    println!(
        "The hammer weighs {:.2} kg, and balances {:.3} m from the middle of its handle.",
        hammer.mass, hammer.center.x
    );

    let size = handle.aabb(Pose::IDENTITY).union(&head.aabb(head_pose)).size();
    println!("It fits a case of {:.2} by {:.2} m.", size.x, size.y);

    let ground_pose = Pose::new([0.0, -0.048], 0.0);
    let patches = Geometry::plane().contacts(ground_pose, &head, head_pose, 0.0)?;
    for point in patches.iter().flat_map(|patch| patch.points()) {
        println!("Its head is {:.0} mm into the ground at x = {:.3} m.", -1000.0 * point.gap, point.position.x);
    }
    assert_eq!(patches[0].points().len(), 2, "a flat face rests on its two corners");

    // A shape that cannot exist is refused when it is made.
    if let Err(error) = Geometry::convex([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]) {
        println!("Three points in a line make no polygon: {error}.");
    }
    Ok(())
}
