//! Particles with no world, as in a sketch: pixels, y down, and a step of 1. A curtain is cut, and its foot falls.

use jostle2d_math::Result;
use jostle2d_particles::{Cloth, Link, ParticleSettings, Particles};

const COLUMNS: usize = 30;

fn main() -> Result<()> {
    let mut particles = Particles::new(ParticleSettings::new().gravity([0.0, 0.3]).drag(0.01))?;
    let curtain = Cloth::new([100.0, 20.0], [390.0, 210.0], COLUMNS, 20).shear(Link::spring(0.05, 0.01));
    let points = particles.add_cloth(curtain)?;
    for &point in &points[..COLUMNS] {
        particles.pin(point)?;
    }

    for frame in 0..=120 {
        if frame == 60 {
            println!("cut {} links", particles.cut([0.0, 115.0], [500.0, 115.0])?);
        }
        for &point in &points {
            particles.apply_force(point, [0.02, 0.0])?;
        }
        particles.step(1.0)?;
        if let (0, Some(corner)) = (frame % 20, particles.position(points[points.len() - 1])) {
            println!("frame {frame:3}: the lowest corner is at ({:.0}, {:.0})", corner.x, corner.y);
            assert_eq!(corner.y > 215.0, frame > 60, "it hangs until it is cut");
        }
    }
    Ok(())
}
