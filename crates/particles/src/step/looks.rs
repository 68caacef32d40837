//! How often in a step the points that collide look for each other.
//!
//! A look finds all that may meet if they keep their velocities. That costs as the square of their ways, and it misses what
//! a point meets once it has been struck. So fast points look several times, each for a part of the step.

use jostle2d_math::{Real, Vector, max, min};

use crate::system::Particles;

/// In radii: the root mean square of the ways in one look, and the longest that it is worth another look to avoid.
const TYPICAL_WAY: Real = 16.0;
const LONGEST_WAY: Real = 4.0;

/// The longest way is heeded for so many looks of one point in a step. One grain that has fallen off the world must not slow
/// a large heap.
const SPARE_WORK: Real = 4000.0;

const MOST_LOOKS: Real = 256.0;

/// The means are taken over about so many points.
const SAMPLE: usize = 500;

pub(super) fn looks<'a>(members: impl Iterator<Item = &'a Particles> + Clone, dt: Real) -> u32 {
    let has_grains = |system: &Particles| system.settings.self_collision && system.settings.fluid.is_none();
    if !members.clone().any(has_grains) {
        return 1;
    }
    let systems = members.filter(|system| system.settings.meets_particles());
    let count = systems.clone().map(Particles::point_count).sum::<usize>() as Real;
    let points = |stride: usize| {
        let slots = systems.clone().flat_map(move |system| system.points.slots().iter().step_by(stride));
        slots.filter(|point| point.mass > 0.0)
    };
    let (velocity, radius, sampled) = points(1 + count as usize / SAMPLE)
        .fold((Vector::zeros(), 0.0, 0.0), |sums, point| {
            (sums.0 + point.velocity, sums.1 + point.radius, sums.2 + 1.0)
        });
    let (velocity, scale) = (velocity / sampled, dt * sampled / radius);
    let top_speed = systems.clone().map(|system| system.presence.top_speed).fold(0.0, max);
    if !(radius > 0.0 && 2.0 * top_speed * scale > LONGEST_WAY) {
        return 1;
    }
    let squares = points(1).map(|point| ((point.velocity - velocity) * scale).norm_squared());
    // No search is longer than one through all the points.
    let (sum, longest) = squares.fold((0.0, 0.0), |(sum, longest), own| (sum + min(own, count), max(longest, own)));
    let spare = min(longest.sqrt() / LONGEST_WAY, SPARE_WORK / count);
    min(max((sum / count).sqrt() / TYPICAL_WAY, spare), MOST_LOOKS).ceil() as u32
}
