//! The convex parts that collision works on. Each is a core (a point, a segment or a polygon) grown by a radius.

use std::sync::Arc;

use jostle2d_base::Persist;
use jostle2d_math::{Aabb, Pose, Real, Vector, max, min, perp};
use smallvec::SmallVec;

use crate::hull::{Hull, farthest};
use crate::outline::direction;
use crate::parry::{Vec2, frame, from_parry, to_parry};

/// How far a plane reaches: as far as any accepted position, yet finite under sums and products.
const PLANE_REACH: Real = 1e18;

/// Corners that a piece holds in itself. A box has four.
const INLINE: usize = 4;

/// Which of a link's two normals is on the left of the way that it runs.
pub(crate) const FRONT: usize = 1;

/// A convex part of a geometry, placed in its body's frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub(crate) core: Core,
    radius: Real,
    center: Vec2,
    inner_radius: Real,
    reach: Real,
    role: Role,
}

/// What a piece is of its geometry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// All of it, or a link.
    Whole,
    /// A part, some of whose faces may lie against other parts.
    Part,
    /// The box around a grid's cells.
    Interior,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Core {
    Point,
    Small {
        count: u8,
        corners: [Vec2; INLINE],
        normals: [Vec2; INLINE],
    },
    /// The corners, then the normals.
    Large(Arc<[Vec2]>),
    /// A segment of a chain. `onward` points from each end along the next link, and is zero at an open end.
    Link {
        corners: [Vec2; 2],
        normals: [Vec2; 2],
        onward: [Vec2; 2],
        behind: Behind,
    },
    Plane {
        normal: Vec2,
    },
}

/// What a link does to a piece on the other side than its [`FRONT`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Behind {
    /// It blocks that too.
    Wall,
    /// It lets it pass.
    Nothing,
    /// It lifts it out, from as far as `depth` along `down` beneath its higher end.
    Ground { down: Vec2, depth: Real },
}

impl Persist for Piece {
    fn save(&self, bytes: &mut Vec<u8>) {
        let Self { core, radius, center, inner_radius, reach, role } = self;
        core.save(bytes);
        (from_parry(*center), [*radius, *inner_radius, *reach], *role).save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> jostle2d_base::Result<Self> {
        let (core, (center, [radius, inner_radius, reach], role)) = Persist::load(bytes)?;
        Ok(Self { core, radius, center: to_parry(center), inner_radius, reach, role })
    }
}

impl Piece {
    /// A disc, or with no radius a point.
    pub fn disc(center: Vector, radius: Real) -> Self {
        let center = to_parry(center);
        Self { core: Core::Point, radius, center, inner_radius: radius, reach: center.length(), role: Role::Whole }
    }

    /// The segment between two places, with a radius round it.
    pub fn capsule([from, to]: [Vector; 2], radius: Real) -> Self {
        if from == to { Self::disc(from, radius) } else { Self::polygon(&[from, to], radius, Pose::IDENTITY) }
    }

    /// A box about the origin. It may have no width or no height.
    pub fn rectangle(size: Vector) -> Self {
        let corners = rectangle_corners(size.x, size.y).map(to_parry);
        let core = Core::Small { count: 4, corners, normals: [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X] };
        Self { core, inner_radius: 0.5 * size.min(), reach: corners[0].length(), ..Self::disc(Vector::zeros(), 0.0) }
    }

    pub(crate) fn plane(offset: Pose) -> Self {
        let (core, center) =
            (Core::Plane { normal: to_parry(offset.rotation * Vector::y()) }, to_parry(offset.position));
        Self { core, radius: 0.0, center, inner_radius: PLANE_REACH, reach: PLANE_REACH, role: Role::Whole }
    }

    /// This segment, as a link of a chain.
    pub(crate) fn into_link(self, onward: [Vec2; 2], behind: Behind) -> Self {
        let (corners, normal) = (self.hull().edge(0), self.hull().normals[0]);
        Self { core: Core::Link { corners, normals: [normal, -normal], onward, behind }, ..self }
    }

    pub(crate) fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// This, as the interior of a grid whose cells are this thick.
    pub(crate) fn into_interior(self, cell: Real) -> Self {
        Self { role: Role::Interior, inner_radius: cell, ..self }
    }

    /// Whether some of its faces may lie against other pieces of its geometry.
    #[inline]
    pub fn is_part(&self) -> bool {
        self.role == Role::Part
    }

    /// Whether this is the [interior](crate::internal::interior) of a grid.
    #[inline]
    pub fn is_interior(&self) -> bool {
        self.role == Role::Interior
    }

    /// The normal of a plane, and otherwise zero.
    pub fn up(&self) -> Vector {
        if let Core::Plane { normal } = self.core { from_parry(normal) } else { Vector::zeros() }
    }

    pub(crate) fn polygon(vertices: &[Vector], radius: Real, offset: Pose) -> Self {
        let count = vertices.len();
        let normal = |i: usize| offset.rotation * -perp(direction(vertices[i], vertices[(i + 1) % count]));
        let placed = vertices.iter().map(|&vertex| offset.to_world(vertex));
        let both: SmallVec<[Vec2; 16]> = placed.chain((0..count).map(normal)).map(to_parry).collect();
        let (corners, normals) = both.split_at(count);
        let center = corners.iter().sum::<Vec2>() / count as Real;
        let depth = corners.iter().zip(normals).map(|(corner, normal)| normal.dot(corner - center));
        let padded = |list: &[Vec2]| std::array::from_fn(|i| list[i.min(count - 1)]);
        Self {
            core: match count {
                ..=INLINE => Core::Small { count: count as u8, corners: padded(corners), normals: padded(normals) },
                _ => Core::Large(both[..].into()),
            },
            radius,
            center,
            inner_radius: max(depth.fold(Real::INFINITY, min), 0.0) + radius,
            reach: corners.iter().map(|corner| corner.length()).fold(0.0, max),
            role: Role::Whole,
        }
    }

    /// The core. That of a plane is one point of its surface.
    #[inline]
    pub(crate) fn hull(&self) -> Hull<'_> {
        let (corners, normals) = match &self.core {
            Core::Point | Core::Plane { .. } => (std::slice::from_ref(&self.center), &[][..]),
            Core::Small { count, corners, normals } => {
                (&corners[..usize::from(*count)], &normals[..usize::from(*count)])
            }
            Core::Large(both) => both.split_at(both.len() / 2),
            Core::Link { corners, normals, .. } => (&corners[..], &normals[..]),
        };
        Hull { corners, normals, radius: self.radius }
    }

    /// The corners of the core, and how far the outline stands out from them. A disc has one, and a plane none.
    pub fn corners(&self) -> (impl Iterator<Item = Vector> + '_, Real) {
        let corners = if self.is_plane() { &[] } else { self.hull().corners };
        (corners.iter().copied().map(from_parry), self.radius)
    }

    /// A point well inside.
    #[inline]
    pub fn center(&self) -> Vector {
        from_parry(self.center)
    }

    /// The radius of the largest disc about [`Piece::center`] that fits inside.
    #[inline]
    pub fn inner_radius(&self) -> Real {
        self.inner_radius
    }

    /// About how far the outline reaches from [`Piece::center`]. It is endless for what goes on in other pieces.
    pub fn outer_radius(&self) -> Real {
        let is_whole = self.role == Role::Whole && !matches!(self.core, Core::Link { .. } | Core::Plane { .. });
        if is_whole { self.hull().corners[0].distance(self.center) + self.radius } else { Real::MAX }
    }

    /// How far the core reaches from the frame's origin: the most that the outline moves per radian of turn.
    #[inline]
    pub fn reach(&self) -> Real {
        self.reach
    }

    /// The greatest dot product of a point of the piece with a unit vector.
    pub fn reach_along(&self, direction: Vector) -> Real {
        let direction = to_parry(direction);
        if matches!(self.core, Core::Plane { normal } if normal.dot(direction) < 1.0 - 1e-6) {
            return PLANE_REACH;
        }
        self.hull().corners.iter().map(|corner| corner.dot(direction)).fold(Real::MIN, max) + self.radius
    }

    /// The ends, counter-clockwise, of the core's edge that faces most along a direction. A disc has none.
    pub fn edge_facing(&self, direction: Vector) -> Option<[Vector; 2]> {
        let hull = self.hull();
        (!hull.normals.is_empty()).then(|| hull.edge(farthest(hull.normals, to_parry(direction))).map(from_parry))
    }

    /// This piece, grown by `skin` if it has no thickness.
    #[must_use]
    pub fn with_skin(self, skin: Real) -> Self {
        let is_bare = self.radius == 0.0 && self.hull().corners.len() <= 2 && !self.is_plane();
        if is_bare { Self { radius: skin, inner_radius: skin, ..self } } else { self }
    }

    /// Whether this is a plane.
    #[inline]
    pub fn is_plane(&self) -> bool {
        matches!(self.core, Core::Plane { .. })
    }

    /// Whether this is a link that blocks only from its front, and `point` of its frame is behind it.
    #[inline]
    pub(crate) fn has_behind_it(&self, point: impl Fn() -> Vector) -> bool {
        matches!(self.core, Core::Link { corners, normals, behind: Behind::Nothing | Behind::Ground { .. }, .. }
            if normals[FRONT].dot(to_parry(point()) - corners[0]) < 0.0)
    }

    /// The least box that holds this, with its frame at `pose`.
    #[inline(always)]
    pub fn aabb(&self, pose: &Pose) -> Aabb {
        // Discs, capsules and boxes are all four corners, some of them repeated, and need no branch.
        let center = [self.center; INLINE];
        let corners = match &self.core {
            Core::Point => &center,
            Core::Small { corners, .. } => corners,
            _ => return self.aabb_of_any(pose),
        };
        let (cos, sin) = (pose.rotation.cos(), pose.rotation.sin());
        let (mut x, mut y) = ([0.0; INLINE], [0.0; INLINE]);
        for (index, corner) in corners.iter().enumerate() {
            (x[index], y[index]) = (cos * corner.x - sin * corner.y, sin * corner.x + cos * corner.y);
        }
        let low = Vector::new(min(min(x[0], x[2]), min(x[1], x[3])), min(min(y[0], y[2]), min(y[1], y[3])));
        let high = Vector::new(max(max(x[0], x[2]), max(x[1], x[3])), max(max(y[0], y[2]), max(y[1], y[3])));
        let radius = Vector::new(self.radius, self.radius);
        Aabb { min: low - radius + pose.position, max: high + radius + pose.position }
    }

    fn aabb_of_any(&self, pose: &Pose) -> Aabb {
        let frame = frame(pose);
        if let Core::Plane { normal } = self.core {
            return plane_aabb(frame * self.center, frame.rotation * normal);
        }
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for &corner in self.hull().corners {
            let turned = frame.rotation * corner;
            (low, high) = (low.min(turned), high.max(turned));
        }
        if let Core::Link { behind: Behind::Ground { down, depth }, corners, .. } = self.core {
            let top = min(down.dot(corners[0]), down.dot(corners[1]));
            for corner in corners {
                let foot = frame.rotation * (corner + down * (top + depth - down.dot(corner)));
                (low, high) = (low.min(foot), high.max(foot));
            }
        }
        Aabb { min: from_parry(low - self.radius) + pose.position, max: from_parry(high + self.radius) + pose.position }
    }
}

/// Counter-clockwise, from the bottom left.
pub(crate) fn rectangle_corners(width: Real, height: Real) -> [Vector; 4] {
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| Vector::new(x * width, y * height))
}

/// Everything, less the empty side of a plane that lies exactly along an axis.
fn plane_aabb(point: Vec2, normal: Vec2) -> Aabb {
    let mut bounds = Aabb::new([-PLANE_REACH; 2], [PLANE_REACH; 2]);
    for axis in (0..2).filter(|&axis| normal[1 - axis] == 0.0) {
        let open_side = if normal[axis] > 0.0 { &mut bounds.max } else { &mut bounds.min };
        open_side[axis] = point[axis];
    }
    bounds
}
