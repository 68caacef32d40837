//! A link against a corner of a piece: a *snag*. Any other part of a convex piece meets one of the link's points first.
//!
//! The place on the link that faces the corner is solved as a point would be. With t its share of the way along:
//!
//! v = (1 − t) v_a + t v_b,    w = (1 − t)² w_a + t² w_b,    and the normal is across the link.

use jostle2d_geometry::internal::Piece;
use jostle2d_math::{Real, Vector, length, max, perp};

use super::proxies::Proxy;
use super::touch::{PASSING_DEPTH, SolverPoint, Touch, Tuning};
use crate::solver::{SolverPoints, position, velocity};

/// In a link's radii: how near to a corner a pinned end counts as being at it.
const ROOT: Real = 3.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Snag {
    /// The ids of the link's points.
    pub(super) ends: [u32; 2],
    /// The link's slot, and the corner's index.
    pub(super) key: [u32; 2],
    /// In the body's frame, and how far the outline stands out from it.
    corner: (Vector, Real),
    /// How far along the link the corner is, and how fast that grows with a way in the plane.
    share: Real,
    gradient: Vector,
    pub(super) touch: Touch,
}

impl Snag {
    pub(super) fn new(ends: [u32; 2], key: [u32; 2], corner: (Vector, Real), touch: Touch) -> Self {
        Self { ends, key, corner, share: 0.0, gradient: Vector::zeros(), touch }
    }

    /// How much each end counts.
    pub(super) fn weights(&self) -> [Real; 2] {
        let share = self.share.clamp(0.0, 1.0);
        [1.0 - share, share]
    }

    pub(super) fn spot(&self, points: &SolverPoints, tuning: &Tuning) -> SolverPoint {
        SolverPoint::between(self.ends.map(|id| SolverPoint::at(points, id, tuning)), self.weights())
    }

    pub(super) fn measure(&mut self, points: &SolverPoints, proxy: &Proxy, piece: &Piece, tuning: &Tuning) {
        let [a, b] = self.ends.map(|id| proxy.arm(position(&points.state[id as usize])));
        let (rotation, span, old) = (proxy.body.rotation(), length(b - a), self.touch.normal);
        let offset = rotation * self.corner.0 - a;
        self.gradient = (b - a) / max(span * span, Real::MIN_POSITIVE);
        self.share = offset.dot(&self.gradient);
        let spot = self.spot(points, tuning);
        self.touch.begin(&spot, proxy);

        // A piece that touches a link lies wholly to one side of it.
        let (across, is_loaded) = (perp(self.gradient) * span, self.touch.load > 0.0 && self.is_within());
        let was_measured = is_loaded && old != Vector::zeros();
        let normal = across * across.dot(&if was_measured { old } else { a - rotation * piece.center() }).signum();
        let (gap, local) = (-normal.dot(&offset) - self.corner.1 - self.touch.thickness(&spot), rotation.inverse());
        let arm = local * proxy.arm(spot.position);
        let is_passing = !is_loaded && gap < -PASSING_DEPTH * self.touch.tolerance && {
            let is_clear = piece.clearance(arm).0 > self.touch.thickness(&spot);
            is_clear || self.touch.may_pass() || gap < -0.5 * piece.inner_radius()
        };
        // A rope may be pinned in a shape or at its very corner, and then leaves it whichever way it likes.
        let is_rooted = || {
            self.ends.iter().zip([a, b]).any(|(&id, end)| {
                points.inverse_masses[id as usize] == 0.0
                    && (piece.clearance(local * end).0 < -self.touch.tolerance
                        || length(local * end - self.corner.0) < self.corner.1 + ROOT * self.touch.thickness(&spot))
            })
        };
        let is_met = !is_rooted()
            && span > 0.0
            && !is_passing
            && self.touch.blocks_along(local * normal)
            && piece.sided_clearance(arm).is_some();
        self.touch.load = if is_loaded { self.touch.load } else { 0.0 };
        self.touch.face(&spot, proxy, is_met.then_some((normal, gap)));
    }

    fn is_within(&self) -> bool {
        (0.0..=1.0).contains(&self.share)
    }

    /// The place that rests on the corner, or is about to run into it.
    pub(super) fn engage(&mut self, points: &SolverPoints, proxy: &Proxy, tuning: &Tuning) -> Option<SolverPoint> {
        let Touch { gap, normal, tolerance, is_engaged, .. } = self.touch;
        if is_engaged || gap == Real::INFINITY {
            return is_engaged.then(|| self.spot(points, tuning));
        }
        let [a, b] = self.ends.map(|id| velocity(&points.state[id as usize]) * tuning.h + points.nudges[id as usize]);
        let way =
            a + (b - a) * self.weights()[1] - proxy.body.velocity_at(proxy.body.rotation() * self.corner.0) * tuning.h;
        let closing = -normal.dot(&way);
        let time = if gap > tolerance { gap / max(closing, Real::MIN_POSITIVE) } else { 0.0 };
        let share = self.share - self.gradient.dot(&way) * time;
        (time <= 1.0 && (0.0..=1.0).contains(&share)).then(|| {
            (self.share, self.touch.is_engaged) = (share, true);
            self.spot(points, tuning)
        })
    }

    pub(super) fn solve(&mut self, points: &mut SolverPoints, proxy: &mut Proxy, tuning: &Tuning) {
        if let Some(before) = self.engage(points, proxy, tuning) {
            let mut spot = before;
            self.touch.resolve(&mut spot, proxy);
            spot.share_out(&before, points, self.ends, self.weights());
        }
    }
}
