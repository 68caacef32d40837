//! Finds the manifold of two pieces: the kernel for each kind of pair, and the rules of planes and links.

mod disc;
mod link;
mod plane;
mod polygon;
mod sided;

use jostle2d_math::{Pose, Real};

pub(crate) use self::polygon::{Clip, PREFERENCE, best_face};
use crate::general::{self, is_forced};
use crate::hull::Hull;
use crate::manifold::{Margins, Proximity};
use crate::parry::{Frame, Vec2, frame};
use crate::piece::{Behind, Core, Piece};

/// The contact of two pieces, given the second one's frame as seen from the first one's.
#[inline(always)]
pub fn collide(first: &Piece, second: &Piece, second_pose: &Pose, margins: &Margins) -> Proximity {
    // The commonest pairs go straight to their kernels, with the pose still in registers.
    let pose = frame(second_pose);
    match (&first.core, &second.core) {
        _ if is_forced() && rank(first).max(rank(second)) <= 1 => {
            general::manifold(first.hull(), second.hull(), &pose, margins)
        }
        (Core::Point, Core::Point) => {
            let disc = first.hull();
            disc::against_corner(disc.corners[0], disc.radius, Vec2::Y, second.hull(), &pose, margins)
        }
        (Core::Small { .. } | Core::Large(_), Core::Point) => {
            disc::against_polygon(first.hull(), second.hull(), &pose, margins)
        }
        (Core::Small { .. } | Core::Large(_), Core::Small { .. } | Core::Large(_)) => {
            polygon::against_polygon(first.hull(), second.hull(), &pose, margins)
        }
        _ if rank(second) > rank(first) => collide_ranked(second, first, &pose.inverse(), margins).flipped(),
        _ => collide_ranked(first, second, &pose, margins),
    }
}

/// A polygon or a segment against any core.
#[inline(always)]
fn collide_hulls(a: Hull<'_>, b: Hull<'_>, pose: &Frame, margins: &Margins) -> Proximity {
    match b.corners.len() {
        _ if is_forced() => general::manifold(a, b, pose, margins),
        1 => disc::against_polygon(a, b, pose, margins),
        _ => polygon::against_polygon(a, b, pose, margins),
    }
}

/// Of two pieces, the one of higher rank comes first in the kernels.
#[inline]
fn rank(piece: &Piece) -> u8 {
    match piece.core {
        Core::Point => 0,
        Core::Small { .. } | Core::Large(_) => 1,
        Core::Link { .. } => 2,
        Core::Plane { .. } => 3,
    }
}

#[inline(never)]
fn collide_ranked(first: &Piece, second: &Piece, pose: &Frame, margins: &Margins) -> Proximity {
    let (a, b) = (first.hull(), second.hull());
    match (&first.core, &second.core) {
        (Core::Plane { .. }, Core::Plane { .. }) => Proximity::apart(Real::MAX),
        (Core::Plane { normal }, _) => plane::against_hull(a.corners[0], *normal, b, pose, margins),
        (Core::Link { onward, behind: Behind::Wall, .. }, _) => link::against_piece(a, *onward, second, pose, margins),
        (Core::Link { onward, behind, .. }, _) => sided::against_piece(a, *onward, *behind, second, pose, margins),
        _ => disc::against_polygon(a, b, pose, margins),
    }
}
