//! What fields share in acting on particles.

use jostle2d_base::{Key, ParticlesId, PointId};
use jostle2d_math::{Aabb, Real, Vector, max, min};
use jostle2d_particles::{Particles, Point};
use jostle2d_world::World;

/// The systems that a field with this area and mask may reach.
pub(super) fn systems_in(
    world: &World,
    area: Option<Aabb>,
    mask: u32,
) -> impl Iterator<Item = (ParticlesId, &Particles)> {
    world.particle_systems().filter(move |(_, system)| {
        system.settings().filter.group() & mask != 0 && area.is_none_or(|area| area.overlaps(&system.aabb()))
    })
}

/// Each point that is free to move, with a `measure` of what lies between its neighbours and itself. That is given the
/// ends and the thickness of each link that collides. Each end gets half of the share that no point covers.
pub(super) fn with_links(
    system: &Particles,
    measure: impl Fn([Point; 2], Real) -> Real,
) -> impl Iterator<Item = (PointId, Point, Real)> {
    let mut shares = Vec::new();
    for (_, ids, _) in system.links().filter(|(.., link)| link.collides) {
        let [Some(a), Some(b)] = ids.map(|id| system.point(id).filter(|point| point.collides)) else { continue };
        let bare = max(1.0 - (a.radius + b.radius) / max((b.position - a.position).norm(), Real::MIN_POSITIVE), 0.0);
        let half = 0.5 * bare * measure([a, b], 2.0 * min(a.radius, b.radius));
        for slot in ids.map(|id| id.slot() as usize) {
            jostle2d_base::lengthen(&mut shares, slot + 1);
            shares[slot] += half;
        }
    }
    let free = system.points().filter(|(_, point)| !point.pinned);
    free.map(move |(id, point)| (id, point, shares.get(id.slot() as usize).copied().unwrap_or(0.0)))
}

/// A force that would stop a point `overshoot` times over, eased as added mass would ease it.
pub(super) fn eased(force: Vector, weight: Vector, overshoot: Real) -> Vector {
    if overshoot > 1.0 { (force + weight) / overshoot - weight } else { force }
}
