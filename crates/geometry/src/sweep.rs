//! When two moving pieces first touch, from parry2d.

use jostle2d_math::{Pose, Real, Rotation, Vector};
use parry2d::query::sweep_toi::{Sweep, SweepToiStatus, sweep_time_of_impact};

use crate::parry::{Vec2, frame};
use crate::piece::Piece;

/// In radians. A sweep knows only its two end poses, so it cannot tell a larger turn from a smaller one the other way.
const LARGEST_TURN: Real = 1.5;

/// A frame's steady motion through one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Path {
    /// Where the frame begins.
    pub start: Pose,
    /// How far its origin moves.
    pub shift: Vector,
    /// How far it turns about its origin, in radians.
    pub turn: Real,
}

impl Path {
    /// The frame after this share of the step.
    #[inline]
    pub fn at(&self, share: Real) -> Pose {
        let turn = Rotation::new(share * self.turn.clamp(-LARGEST_TURN, LARGEST_TURN));
        Pose { position: self.start.position + self.shift * share, rotation: turn * self.start.rotation }
    }

    fn sweep(&self) -> Sweep {
        Sweep::from_poses(&frame(&self.start), &frame(&self.at(1.0)), Vec2::ZERO)
    }
}

/// The share of the step after which the pieces touch, give or take `tolerance` in distance. It is zero for pieces
/// that touch from the start. Neither may be a plane. A one-sided link is never hit from behind.
pub fn time_of_impact(a: &Piece, path_a: &Path, b: &Piece, path_b: &Path, tolerance: Real) -> Option<Real> {
    let seen = |piece: &Piece, path: &Path, from: &Path| from.start.to_local(path.start.to_world(piece.center()));
    if a.has_behind_it(|| seen(b, path_b, path_a)) || b.has_behind_it(|| seen(a, path_a, path_b)) {
        return None;
    }
    let (proxy_a, proxy_b) = (a.hull().proxy(), b.hull().proxy());
    let impact = sweep_time_of_impact(&proxy_a, &path_a.sweep(), &proxy_b, &path_b.sweep(), 1.0, tolerance);
    // A search that failed has still advanced only to where the pieces are apart, so its answer errs early.
    (impact.status != SweepToiStatus::Separated).then_some(impact.fraction)
}
