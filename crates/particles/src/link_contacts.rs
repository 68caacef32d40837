//! Points against the links of their own system and of others.
//!
//! n · (v_point − (1 − t) v_a − t v_b) ≥ −gap / h, where n is across the link and t is how far along it the point is.
//!
//! A link is thin, so each contact knows the side that its point belongs on. That changes only round the link's ends.

use jostle2d_collision::internal::BoxTree;
use jostle2d_math::{Aabb, Real, Vector, cross, length, max, min, perp};

use crate::parts::{Crossing, Traits};
use crate::solver::{Conditions, SolverPoints, position, push, solver_id, velocity};
use crate::system::Particles;

/// As shares of a link's length: how near a point may come to it at least, and from how far beyond that it is looked at.
const THINNEST: Real = 0.03;
const SLACK: Real = 0.3;

/// As a share of its link's length: a point that has gone this far through a link is let go.
const DEEPEST: Real = 0.5;

/// The share of an overlap that is mended in a sub-step, and the most that is mended in a step, in thicknesses.
const MENDING: Real = 0.2;
const FASTEST_MENDING: Real = 2.0;

/// No point meets more links in a step. Only a crumpled cloth comes near it.
const MOST_LINKS: usize = 32;

#[derive(Clone, Copy, Debug)]
struct Segment {
    member: u32,
    slot: u32,
    ends: [u32; 2],
}

#[derive(Clone, Copy, Debug)]
struct Contact {
    id: u32,
    segment: Segment,
    /// How far the point must stay from the link's line.
    thickness: Real,
    friction: Real,
    /// One if the point belongs to the left of the link, and minus one if to the right.
    side: Real,
}

/// A point beside one end of a link.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    pub(crate) point: u32,
    pub(crate) end: u32,
    /// Across the link.
    pub(crate) normal: Vector,
    /// From one if it comes to touch the link at that end, to zero if it stays a diameter away, or is at the other end.
    pub(crate) nearness: Real,
}

#[derive(Debug, Default)]
pub(crate) struct LinkContacts {
    segments: Vec<Segment>,
    boxes: Vec<Aabb>,
    tree: BoxTree,
    found: Vec<u32>,
    contacts: Vec<Contact>,
}

impl Segment {
    /// How far to the left of the link a point is, and how far along it, both as shares of its length; and its span.
    fn locate(&self, points: &SolverPoints, id: u32) -> (Real, Real, Vector) {
        let [a, b, point] = [self.ends[0], self.ends[1], id].map(|id| position(&points.state[id as usize]));
        let scale = 1.0 / max((b - a).norm_squared(), Real::MIN_POSITIVE);
        (cross(b - a, point - a) * scale, (b - a).dot(&(point - a)) * scale, b - a)
    }

    fn velocity_at(&self, points: &SolverPoints, share: Real) -> Vector {
        let [a, b] = self.ends.map(|id| velocity(&points.state[id as usize]));
        a + (b - a) * share
    }
}

impl LinkContacts {
    /// Finds the points and links that may meet within `time`.
    pub(crate) fn find(
        &mut self,
        systems: &[Particles],
        points: &SolverPoints,
        conditions: &Conditions<'_>,
        time: Real,
    ) {
        self.contacts.clear();
        let Some(drift) = self.list_segments(systems, points, time) else { return };
        let bounds = self.boxes.iter().fold(Aabb::EMPTY, |bounds, own| bounds.union(own));
        for member in points.members.iter().filter(|member| systems[member.system as usize].settings.meets_particles())
        {
            for id in (member.start..member.end).filter(|&id| !points.traits[id as usize].contains(Traits::GHOST)) {
                let own = way_of(points, id, drift, time);
                if !own.overlaps(&bounds) {
                    continue;
                }
                let mut found = std::mem::take(&mut self.found);
                self.tree.around(conditions.executor.backend(), &own, 0.0, &mut |segment| {
                    found.push(segment);
                    0.0
                });
                found.sort_unstable();
                let contact =
                    |segment: u32| contact(systems, points, conditions, (id, self.segments[segment as usize]), time);
                self.contacts.extend(found.drain(..).filter_map(contact).take(MOST_LINKS));
                self.found = found;
            }
        }
    }

    /// If there are any, returns their mean velocity, from which all ways are seen.
    fn list_segments(&mut self, systems: &[Particles], points: &SolverPoints, time: Real) -> Option<Vector> {
        self.segments.clear();
        for (index, member) in (0..).zip(&points.members) {
            let system = &systems[member.system as usize];
            if system.settings.meets_particles() {
                self.segments.extend(system.links.live().filter(|&slot| system.is_solid(slot)).map(|slot| {
                    let ends = system.links[slot].ends.map(|end| member.start + solver_id(end) as u32);
                    Segment { member: index, slot, ends }
                }));
            }
        }
        let velocities = self.segments.iter().map(|segment| segment.velocity_at(points, 0.5));
        let drift = velocities.reduce(|sum, own| sum + own)? / self.segments.len() as Real;
        self.boxes.clear();
        self.boxes.extend(self.segments.iter().map(|segment| {
            let [a, b] = segment.ends.map(|id| way_of(points, id, drift, time));
            a.union(&b).padded((THINNEST + SLACK) * length(segment.locate(points, 0).2))
        }));
        self.tree.fill(&self.boxes);
        Some(drift)
    }

    /// Each point with each end of a link that it may meet within `time`.
    pub(crate) fn approaches(&self, points: &SolverPoints, time: Real) -> impl Iterator<Item = Approach> {
        self.contacts.iter().flat_map(move |&Contact { id, segment, thickness, side, .. }| {
            let (height, share, span) = segment.locate(points, id);
            let normal = perp(span) * (side / max(length(span), Real::MIN_POSITIVE));
            let parting = normal.dot(&(velocity(&points.state[id as usize]) - segment.velocity_at(points, share)));
            let gap = height.abs() * length(span) - thickness + min(parting, 0.0) * time;
            let is_beside = (0.0..1.0).contains(&share);
            let nearness = if is_beside { (1.0 - 0.5 * gap / points.radii[id as usize]).clamp(0.0, 1.0) } else { 0.0 };
            let ends = segment.ends.into_iter().zip([1.0 - share, share]);
            ends.map(move |(end, weight)| Approach { point: id, end, normal, nearness: nearness * weight })
        })
    }

    /// Returns the deepest overlap, as a share of its link's length.
    pub(crate) fn solve(&mut self, points: &mut SolverPoints, dt: Real) -> Real {
        self.contacts.iter_mut().map(|contact| contact.solve(points, dt)).fold(0.0, max)
    }

    /// Notes the points that are on the wrong sides of links.
    pub(crate) fn remember(&self, systems: &mut [Particles], points: &SolverPoints) {
        points.members.iter().for_each(|member| systems[member.system as usize].crossings.clear());
        for &Contact { id, segment, side, .. } in &self.contacts {
            let (height, share, _) = segment.locate(points, id);
            if (-DEEPEST..=0.0).contains(&(side * height)) && (0.0..=1.0).contains(&share) {
                let system = &mut systems[points.members[segment.member as usize].system as usize];
                system.crossings.push(crossing(points, id, segment, side > 0.0));
            }
        }
        points.members.iter().for_each(|member| systems[member.system as usize].crossings.sort_unstable());
    }
}

fn way_of(points: &SolverPoints, id: u32, drift: Vector, time: Real) -> Aabb {
    let (quad, radius) = (&points.state[id as usize], points.radii[id as usize]);
    Aabb::new(position(quad), position(quad) + (velocity(quad) - drift) * time).padded(radius)
}

fn crossing(points: &SolverPoints, id: u32, segment: Segment, belongs_left: bool) -> Crossing {
    let member = points.members[points.member_index(id)];
    Crossing { link: segment.slot, system: member.system, point: id - member.start - 1, belongs_left }
}

fn contact(
    systems: &[Particles],
    points: &SolverPoints,
    conditions: &Conditions<'_>,
    (id, segment): (u32, Segment),
    time: Real,
) -> Option<Contact> {
    let (own, theirs) = (points.members[points.member_index(id)], points.members[segment.member as usize]);
    let (system, owner) = (&systems[own.system as usize], &systems[theirs.system as usize]);
    let is_met = if own.system == theirs.system {
        // A point does not meet its own links, nor those of its neighbours.
        let ends = system.links[segment.slot].ends;
        system.links_of(id - own.start - 1).all(|link| system.links[link].ends.iter().all(|end| !ends.contains(end)))
    } else {
        system.settings.meets(&owner.settings)
    };
    let (height, share, span) = segment.locate(points, id);
    let [radius, first, second] = [id, segment.ends[0], segment.ends[1]].map(|id| points.radii[id as usize]);
    let thickness = max(radius + min(first, second), THINNEST * length(span));
    let speed = |end: Real| length(velocity(&points.state[id as usize]) - segment.velocity_at(points, end));
    let distance = length(Vector::new(height, share - share.clamp(0.0, 1.0))) * length(span);
    let is_near = distance <= thickness + SLACK * length(span) + max(speed(0.0), speed(1.0)) * time;
    (is_met && is_near).then(|| {
        let is_left = height > 0.0;
        let has_crossed = owner.crossings.binary_search(&crossing(points, id, segment, !is_left)).is_ok();
        let friction =
            conditions.surroundings.map_or(system.settings.friction, |world| world.mix([own.system, theirs.system])[0]);
        Contact { id, segment, thickness, friction, side: if is_left != has_crossed { 1.0 } else { -1.0 } }
    })
}

impl Contact {
    fn solve(&mut self, points: &mut SolverPoints, dt: Real) -> Real {
        let (Self { id, segment, thickness, .. }, h) = (*self, points.h);
        let (height, now, span) = segment.locate(points, id);
        // A link reaches a little past its ends, so that nothing slips in between two.
        let is_within = |share: Real| (-THINNEST..=1.0 + THINNEST).contains(&share);
        if !is_within(now) || self.side * height < -DEEPEST {
            self.side = height.signum();
        }
        let (size, own) = (length(span), velocity(&points.state[id as usize]));
        let (normal, gap) = (perp(span) * (self.side / size), self.side * height * size - thickness);
        let motion = own - segment.velocity_at(points, now.clamp(0.0, 1.0));
        let time = min(max(gap, 0.0) / max(-normal.dot(&motion), Real::MIN_POSITIVE), h);
        let share = now + motion.dot(&span) * time / (size * size);
        if !is_within(share) {
            return 0.0;
        }
        let share = share.clamp(0.0, 1.0);
        let parts = [(id, 1.0), (segment.ends[0], share - 1.0), (segment.ends[1], -share)];
        let response: Real = parts.iter().map(|&(id, part)| points.inverse_masses[id as usize] * part * part).sum();
        let least = if gap > 0.0 { -gap / h } else { min(-MENDING * gap / h, FASTEST_MENDING * thickness / dt) };
        let motion = own - segment.velocity_at(points, share);
        let pressure = least - normal.dot(&motion);
        if !(pressure > 0.0 && response > 0.0) {
            return 0.0;
        }
        let grip = self.friction * pressure;
        let impulse = (normal * pressure - perp(normal) * min(max(cross(normal, motion), -grip), grip)) / response;
        for (id, part) in parts {
            push(&mut points.state[id as usize], impulse * (part * points.inverse_masses[id as usize]));
        }
        -gap / size
    }
}
