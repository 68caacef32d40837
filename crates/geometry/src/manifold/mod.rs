//! Where two pieces touch, or how far apart they are.

mod disc;
mod link;
mod plane;
mod polygon;
mod sided;

use jostle2d_math::{Pose, Real, Vector, length, min};

pub(crate) use self::polygon::best_face;
use crate::parry::{Frame, Vec2, frame, from_parry};
use crate::piece::{Behind, Core, Piece};

/// One or two points of one piece, the incident one, against a face or a corner of the other, the reference.
///
/// All is given on the cores and in the pieces' own frames. So the gaps can be found again exactly after the pieces
/// have slid or rolled: gap = normal · (point − anchor) − radii.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manifold {
    /// The second piece is the reference.
    pub flipped: bool,
    /// The anchor is a corner, so the normal keeps pointing from it at the one point.
    pub radial: bool,
    /// How many points there are.
    pub count: u8,
    /// Out of the reference, in its frame.
    pub normal: Vector,
    /// On the reference's core, in its frame.
    pub anchor: Vector,
    /// On the incident core, in its frame, in the order of the normal turned counter-clockwise. One alone is repeated.
    pub points: [Vector; 2],
    /// At each point: negative where the pieces overlap.
    pub gaps: [Real; 2],
    /// Of the reference, and of the incident piece.
    pub radii: [Real; 2],
}

/// What [`collide`] finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proximity {
    /// No contact. The pieces are at least this far apart.
    Apart(Real),
    /// The pieces are within the margin.
    Near(Manifold),
}

/// The lengths that [`collide`] goes by.
#[derive(Clone, Copy, Debug)]
pub struct Margins {
    /// Pieces farther apart than this have no contact.
    pub contact: Real,
    /// A second point with a wider gap than this is left out.
    pub second_point: Real,
    /// Sharp corners that overlap by less than this slip past each other.
    pub graze: Real,
}

/// The contact of two pieces, given the second one's frame as seen from the first one's.
#[inline(always)]
pub fn collide(first: &Piece, second: &Piece, second_pose: &Pose, margins: &Margins) -> Proximity {
    // The commonest pairs go straight to their kernels, with the pose still in registers.
    let pose = frame(second_pose);
    match (&first.core, &second.core) {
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
        (Core::Plane { .. }, Core::Plane { .. }) => Proximity::Apart(Real::MAX),
        (Core::Plane { normal }, _) => plane::against_hull(a.corners[0], *normal, b, pose, margins),
        (Core::Link { onward, behind: Behind::Wall, .. }, _) => link::against_piece(a, *onward, second, pose, margins),
        (Core::Link { onward, behind, .. }, _) => sided::against_piece(a, *onward, *behind, second, pose, margins),
        _ => disc::against_polygon(a, b, pose, margins),
    }
}

impl Proximity {
    #[inline]
    fn flipped(mut self) -> Self {
        if let Self::Near(manifold) = &mut self {
            manifold.flipped = !manifold.flipped;
        }
        self
    }
}

impl Manifold {
    #[inline]
    fn single(anchor: Vec2, normal: Vec2, point: Vec2, gap: Real, radii: [Real; 2]) -> Self {
        let (normal, anchor, points) = (from_parry(normal), from_parry(anchor), [from_parry(point); 2]);
        Self { flipped: false, radial: false, count: 1, normal, anchor, points, gaps: [gap; 2], radii }
    }

    /// Both points, the nearer one, or no contact, as the margins have it.
    #[inline]
    fn of_two(
        (anchor, normal): (Vec2, Vec2),
        points: [Vec2; 2],
        gaps: [Real; 2],
        radii: [Real; 2],
        margins: &Margins,
    ) -> Proximity {
        let nearer = usize::from(gaps[1] < gaps[0]);
        if gaps[nearer] > margins.contact {
            return Proximity::Apart(gaps[nearer]);
        }
        let single = Self::single(anchor, normal, points[nearer], gaps[nearer], radii);
        let both = Self { count: 2, points: [from_parry(points[0]), from_parry(points[1])], gaps, ..single };
        Proximity::Near(if gaps[1 - nearer] > margins.second_point { single } else { both })
    }

    /// The least gap.
    #[inline]
    pub fn gap(&self) -> Real {
        min(self.gaps[0], self.gaps[1])
    }

    /// Finds the gaps, and a radial normal, again for the incident frame at `pose` in the reference frame.
    #[inline]
    pub fn measure(&mut self, pose: &Pose) {
        let offsets = self.points.map(|point| pose.to_world(point) - self.anchor);
        if self.radial && length(offsets[0]) > 0.0 {
            self.normal = offsets[0] / length(offsets[0]);
        }
        self.gaps = offsets.map(|offset| self.normal.dot(&offset) - self.radii[0] - self.radii[1]);
    }
}
