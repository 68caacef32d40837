//! A line and a point against a convex core that is grown by a radius.

use std::hint::select_unpredictable;

use jostle2d_math::{Real, max, min};

use crate::hull::Hull;
use crate::parry::Vec2;

/// A place on the outline: beside an edge, this share of the way from its first corner, or else round that corner.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) distance: Real,
    pub(super) normal: Vec2,
    pub(super) corner: usize,
    pub(super) share: Option<Real>,
}

/// Where a line enters or leaves.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub(super) distance: Real,
    /// Counts the edges, and then the corners.
    feature: usize,
    /// −1 for an entry.
    sign: Real,
}

impl Place {
    pub(super) fn face(&self) -> Option<usize> {
        self.share.map(|_| self.corner)
    }
}

impl Hull<'_> {
    /// Where an endless line enters and leaves. It misses unless it cuts at least `depth` in.
    ///
    /// The outline is made of edges and of discs at the corners, so the line enters with the first of them and leaves
    /// with the last. Which side of it a corner is on comes out the same for all that share the corner: no ray slips
    /// through a join.
    #[inline]
    pub(super) fn span(&self, origin: Vec2, direction: Vec2, depth: Real) -> Option<[Crossing; 2]> {
        let side = |point: Vec2| direction.perp_dot(point - origin);
        let (right, left) = (self.corners.iter())
            .fold((Real::MAX, Real::MIN), |(right, left), &corner| (min(right, side(corner)), max(left, side(corner))));
        if min(left, -right) + self.radius < depth {
            return None;
        }
        // Which edges it crosses cannot be guessed, so each is worked out, and taken or left without a branch.
        let [mut entry, mut exit] = [Real::INFINITY, Real::NEG_INFINITY].map(|distance| (distance, 0));
        for (corner, &normal) in self.normals.iter().enumerate() {
            let [start, end] = self.edge(corner).map(|corner| corner + normal * self.radius);
            let (from, to, rate) = (side(start), side(end), normal.dot(direction));
            let is_crossed = (min(from, to) <= 0.0) & (max(from, to) >= 0.0) & (from != to);
            let distance = normal.dot(start - origin) / rate;
            entry = select_unpredictable(is_crossed & (rate < 0.0) & (distance < entry.0), (distance, corner), entry);
            exit = select_unpredictable(is_crossed & (rate > 0.0) & (distance > exit.0), (distance, corner), exit);
        }
        if self.radius > 0.0 || self.normals.is_empty() {
            for (corner, &center) in self.corners.iter().enumerate() {
                // The half chord is not a number where the line misses, which fails both comparisons.
                let (along, half) = (direction.dot(center - origin), self.half_chord(side(center)));
                entry =
                    select_unpredictable(along - half < entry.0, (along - half, self.normals.len() + corner), entry);
                exit = select_unpredictable(along + half > exit.0, (along + half, self.normals.len() + corner), exit);
            }
        }
        let crossing = |(distance, feature), sign| Crossing { distance, feature, sign };
        (entry.0.is_finite() && exit.0.is_finite()).then(|| [crossing(entry, -1.0), crossing(exit, 1.0)])
    }

    #[inline]
    fn half_chord(&self, offset: Real) -> Real {
        select_unpredictable(offset.abs() <= self.radius, (self.radius - offset) * (self.radius + offset), Real::NAN)
            .sqrt()
    }

    /// All about one end of the [span](Hull::span) of this line.
    #[inline]
    pub(super) fn place(&self, origin: Vec2, direction: Vec2, Crossing { distance, feature, sign }: Crossing) -> Place {
        let side = |point: Vec2| direction.perp_dot(point - origin);
        if let Some(&normal) = self.normals.get(feature) {
            let [from, to] = self.edge(feature).map(|corner| side(corner + normal * self.radius));
            return Place { distance, normal, corner: feature, share: Some(from / (from - to)) };
        }
        let corner = feature - self.normals.len();
        let offset = side(self.corners[corner]);
        let outward = direction * (sign * self.half_chord(offset)) - direction.perp() * offset;
        Place { distance, normal: outward.normalize_or(direction * sign), corner, share: None }
    }

    /// The place nearest to a point, with a negative distance if that is inside.
    pub(super) fn nearest(&self, point: Vec2) -> Place {
        let round = |corner: usize| {
            let offset = point - self.corners[corner];
            let fallback = self.normals.get(corner).copied().unwrap_or(Vec2::Y);
            Place { distance: offset.length(), normal: offset.normalize_or(fallback), corner, share: None }
        };
        let (mut best, mut highest) = (round(0), Real::MIN);
        for (corner, &normal) in self.normals.iter().enumerate() {
            let [start, end] = self.edge(corner);
            let (height, along) = (normal.dot(point - start), normal.perp_dot(point - start));
            let length = normal.perp_dot(end - start);
            highest = max(highest, height);
            if (0.0..=length).contains(&along) {
                // A segment has two edges at the same distance. The point is outside the one that faces it.
                if height.abs() < best.distance || (height >= 0.0 && height <= best.distance) {
                    let share = Some(if length > 0.0 { along / length } else { 0.0 });
                    best = Place { distance: height.abs(), normal, corner, share };
                }
            } else if start.distance_squared(point) < best.distance * best.distance {
                best = round(corner);
            }
        }
        // Far along the line of a core with no area, rounding alone can put a point behind every edge.
        if self.corners.len() > 2 && highest < 0.0 && best.distance <= -2.0 * highest {
            best.distance = highest;
            best.normal = self.normals[best.corner];
        } else if best.share.is_some() && best.normal.dot(point - self.corners[best.corner]) < 0.0 && highest > 0.0 {
            best.normal = -best.normal;
        }
        Place { distance: best.distance - self.radius, ..best }
    }
}
