//! Particles used alone, against answers known from mechanics.

mod edits;
mod grains;
mod links;
mod motion;

use jostle2d_math::{Real, Vector};
use jostle2d_particles::{ParticleSettings, Particles, PointId};

const GRAVITY: Real = 9.82;
const DT: Real = 1.0 / 60.0;

fn weightless() -> ParticleSettings {
    ParticleSettings::new().gravity([0.0, 0.0])
}

fn run(system: &mut Particles, steps: usize) {
    (0..steps).for_each(|_| system.step(DT).unwrap());
}

fn place(system: &Particles, point: PointId) -> Vector {
    system.position(point).unwrap()
}

fn length_of(system: &Particles, rope: &[PointId]) -> Real {
    rope.windows(2).map(|pair| (place(system, pair[1]) - place(system, pair[0])).norm()).sum()
}

fn momentum(system: &Particles) -> Vector {
    system.points().map(|(_, point)| point.velocity * point.mass).sum()
}

#[track_caller]
fn assert_near(found: Real, expected: Real, tolerance: Real) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected} ± {tolerance}");
}
