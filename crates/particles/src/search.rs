//! Finds the points and links that are in some place.

use jostle2d_base::{Key, NONE, Part};
use jostle2d_geometry::internal::{Course, Piece};
use jostle2d_math::{Aabb, Real, Vector, min};

use crate::parts::{Index, Traits};
use crate::system::Particles;

/// A part that a search has come by.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    /// Which.
    pub part: Part,
    /// Where its two ends are, and how far they came in the last step. Those of a point are the same.
    ends: [Vector; 2],
    shifts: [Vector; 2],
    radius: Real,
}

impl Finding {
    /// Its outline in the world.
    pub fn piece(&self) -> Piece {
        Piece::capsule(self.ends, self.radius)
    }

    /// How far its middle came in the last step.
    pub fn shift(&self) -> Vector {
        0.5 * (self.shifts[0] + self.shifts[1])
    }

    fn of(system: &Particles, part: Part) -> Self {
        let slots = match part {
            Part::Point(point) => [point.slot(); 2],
            Part::Link(link) => system.links[link.slot()].ends,
        };
        let [a, b] = slots.map(|slot| &system.points[slot]);
        let ends = [a.position.rounded(), b.position.rounded()];
        Self { part, ends, shifts: [a.shift, b.shift], radius: min(a.radius, b.radius) }
    }
}

fn index_of(system: &Particles) -> &Index {
    system.presence.survey.index.get(|Index { parts, boxes, tree }| {
        let Particles { points, links, .. } = system;
        parts.clear();
        let solid = points.live().filter(|&slot| !points[slot].traits.contains(Traits::GHOST));
        parts.extend(solid.map(|slot| Part::Point(points.id(slot))));
        parts.extend(links.live().filter(|&slot| system.is_solid(slot)).map(|slot| Part::Link(links.id(slot))));
        boxes.clear();
        boxes.extend(parts.iter().map(|&part| {
            let finding = Finding::of(system, part);
            Aabb::new(finding.ends[0], finding.ends[1]).padded(finding.radius).swept(-finding.shift())
        }));
        tree.fill(boxes);
    })
}

/// Hands `visit` the parts that may be within a finite `reach` of a box. It answers how far to go on looking.
pub fn search_around(system: &Particles, aabb: &Aabb, reach: Real, visit: &mut dyn FnMut(Finding) -> Real) {
    let Index { parts, tree, .. } = index_of(system);
    tree.around(system.executor.backend(), aabb, reach, &mut |item| visit(Finding::of(system, parts[item as usize])));
}

/// Likewise for those that a box of this half size may meet along a ray.
pub fn search_along(system: &Particles, ray: &Course, half_size: Vector, visit: &mut dyn FnMut(Finding) -> Real) {
    let (Index { parts, tree, .. }, backend) = (index_of(system), system.executor.backend());
    tree.along(backend, ray, half_size, &mut |item| visit(Finding::of(system, parts[item as usize])));
}

/// The parts that touched pieces in the last step, with those pieces. It must be asked before any edit.
pub fn touches(system: &Particles) -> impl Iterator<Item = (Part, u32)> + '_ {
    system.memories.iter().filter(|memory| memory.has_touched).filter_map(move |memory| {
        let ([point, piece, link, _], Particles { points, links, .. }) = (memory.key, system);
        let part = match link {
            NONE => points.is_live(point).then(|| Part::Point(points.id(point))),
            _ => links.is_live(link).then(|| Part::Link(links.id(link))),
        };
        Some((part?, piece))
    })
}
