//! Contacts of a link that pushes only toward its front: one of a one-sided chain, or of a heightfield.

use super::link::{self, LEAN};
use super::{Margins, Proximity, plane};
use crate::hull::Hull;
use crate::parry::{Frame, Vec2, to_parry};
use crate::piece::{Behind, FRONT, Piece};

pub(super) fn against_piece(
    link: Hull<'_>,
    onward: [Vec2; 2],
    behind: Behind,
    other: &Piece,
    pose: &Frame,
    margins: &Margins,
) -> Proximity {
    // The distance to the link says nothing of how soon a piece behind it comes into play.
    let ignored = Proximity::apart(0.0);
    let (front, center) = (link.normals[FRONT], pose * to_parry(other.center()));
    let along = -front.perp();
    let out_the_front = || plane::against_hull(link.corners[0], front, other.hull(), pose, margins);
    let beyond = |way: Vec2| [way.dot(center - link.corners[0]) < 0.0, way.dot(center - link.corners[1]) > 0.0];
    let beyond_link = beyond(along);

    let is_behind = front.dot(center - link.corners[0]) < 0.0;
    if is_behind {
        let mut beyond_ends = beyond_link;
        if let Behind::Ground { down, depth } = behind {
            beyond_ends = beyond(down.perp());
            if beyond_ends == [false; 2] {
                let is_within = link.corners.iter().all(|&corner| down.dot(center - corner) <= depth);
                if !is_within {
                    return ignored;
                }
                // Under a valley, the link's own normal leads into the other slope. The way out is by the join.
                let Some(end) = beyond_link.iter().position(|&is_beyond| is_beyond) else { return out_the_front() };
                let toward_join = (link.corners[end] - center).normalize_or(front);
                return plane::against_hull(link.corners[end], toward_join, other.hull(), pose, margins);
            }
        }
        // A piece that tips over an open end leans on it for a while after its centre has dropped behind.
        if !(0..2).any(|end| beyond_ends[end] && onward[end] == Vec2::ZERO) {
            return ignored;
        }
    }

    let two_sided = link::against_piece(link, onward, other, pose, margins);
    let manifold = match two_sided {
        Proximity::Near(manifold) => manifold,
        _ if is_behind => return ignored,
        // The way into the ground leads round an axis as well as across it.
        Proximity::Apart(gap, _) if behind != Behind::Nothing => return Proximity::apart(gap),
        apart => return apart,
    };
    let normal = to_parry(manifold.normal);
    let normal = if manifold.flipped { pose.rotation * -normal } else { normal };
    let tilt = normal.dot(along);
    // Round a sharp peak, a normal may turn more than a right angle from the front.
    let is_round_peak = tilt.abs() > LEAN && front.dot(onward[usize::from(tilt > 0.0)]) < -LEAN;
    let is_downward = matches!(behind, Behind::Ground { down, .. } if normal.dot(down) > LEAN);
    if !is_downward && (is_round_peak || normal.dot(front) > -LEAN) {
        two_sided
    } else if !is_behind && beyond_link == [false; 2] {
        out_the_front()
    } else {
        ignored
    }
}
