//! A fluid's point that is *pinched* between two faces gives way. The last layer would otherwise carry a stone as ball bearings do.
//!
//! The [images](super::images) then drive much of that layer out. The rest stays in the seam, and bears nothing. No point gets into a
//! crack this way unless its mouth tapers.

use jostle2d_base::NONE;
use jostle2d_math::{Real, max, min};

use super::proxies::Proxies;
use super::touch::{SolverPoint, Touch};
use crate::ramp::ramp;
use crate::solver::Surroundings;

/// The cosines of the widest wedge that pinches at all, and of the widest that does so wholly. A wider one drives its points out by
/// itself.
const WEDGE: [Real; 2] = [0.85, 0.98];

/// The same beside a [calm](super::calm) body, which does not feel the point, and so would crush it in a wedge of any width.
const ANY_WEDGE: [Real; 2] = [-0.3, 0.0];

/// In tolerances: how much deeper than otherwise a point may go into the smaller body, so that the two faces can meet. That is never
/// more than half of the way to the piece's middle. In the larger, which may be a vessel, it would slip out between two pieces.
const DENT: Real = 10.0;

/// In tolerances: how thick it stays against the larger body.
const BERTH: Real = 4.0;

/// Once the touches of a point have been measured.
pub(super) fn give_way(touches: &mut [Touch], point: &SolverPoint, proxies: &Proxies, surroundings: &dyn Surroundings) {
    if !point.is_fluid || touches.len() < 2 {
        return;
    }
    let moves = |touch: &Touch| proxies[touch.proxy].moving_body() != NONE;
    let size = |touch: &Touch| proxies[touch.proxy].size();
    let calmest = touches.iter().map(|touch| proxies[touch.proxy].calm).fold(0.0, max);
    let nearest = touches.iter().map(Touch::clearance).fold(Real::INFINITY, min);
    for index in 0..touches.len() {
        let own = &touches[index];
        if own.clearance() + nearest >= point.radius {
            continue;
        }
        let pinch = |other: &Touch| {
            let tightness = 1.0 - (own.clearance() + other.clearance()) / point.radius;
            let (cosine, calm) =
                (-own.normal.dot(&other.normal), max(proxies[own.proxy].calm, proxies[other.proxy].calm));
            min(tightness, 1.0) * max(ramp(cosine, WEDGE), calm * ramp(cosine, ANY_WEDGE))
        };
        let others = touches.iter().filter(|other| own.clearance() + other.clearance() < point.radius);
        let others = others.filter(|other| other.proxy != own.proxy && (moves(own) || moves(other)));
        let (pinch, is_lesser) = others.fold((0.0, false), |(most, is_lesser), other| {
            let pinch = pinch(other);
            (max(most, pinch), is_lesser || (pinch > 0.0 && size(other) >= size(own)))
        });
        if pinch > 0.0 {
            let thinnest = if is_lesser {
                let room = if moves(own) { 0.5 * surroundings.piece(own.piece).0.inner_radius() } else { 0.0 };
                2.0 * own.tolerance - min(room, DENT * own.tolerance)
            } else {
                // Debris hardly meets the point, so there is no need to give way to it.
                let lesser = touches.iter().filter(|other| size(other) < size(own) && other.clearance() < point.radius);
                let resolution = lesser.map(|other| proxies[other.proxy].resolution(point.radius)).fold(0.0, max);
                max(BERTH * own.tolerance, point.radius * (1.0 - resolution))
            };
            // A calm face must not push it back out as the pinch eases. That would do work, and it would go round and round.
            let reach = own.clearance() + (2.0 - calmest) * point.radius;
            let thickness = min(point.radius + pinch * (thinnest - point.radius), reach);
            touches[index].pinch = pinch;
            touches[index].thin_to(point, max(thickness, thinnest));
        }
    }
}
