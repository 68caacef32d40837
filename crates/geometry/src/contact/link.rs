//! Contacts of one link of a chain. A link alone would stop things on its ends; here a normal is kept only if the
//! chain as a whole has it.

use jostle2d_math::{Real, min};

use super::polygon::Clip;
use super::{Margins, Proximity, collide_hulls};
use crate::hull::Hull;
use crate::parry::{Frame, Vec2, to_parry};
use crate::piece::Piece;

/// The sine of the angle by which a normal may lean over the next link: enough for rounding, too little to feel.
pub(super) const LEAN: Real = 1e-4;

pub(super) fn against_piece(
    link: Hull<'_>,
    onward: [Vec2; 2],
    other: &Piece,
    pose: &Frame,
    margins: &Margins,
) -> Proximity {
    let hull = other.hull();
    let is_disc = hull.corners.len() == 1;
    let alone = collide_hulls(link, hull, pose, &Margins { graze: 0.1 * margins.graze, ..*margins });
    let Proximity::Near(manifold) = alone else { return alone };
    let normal = to_parry(manifold.normal);
    let normal = if manifold.flipped { pose.rotation * -normal } else { normal };
    let along = link.normals[0].perp();
    let tilt = normal.dot(along);
    if tilt.abs() <= LEAN || normal.dot(onward[usize::from(tilt > 0.0)]) <= LEAN {
        return alone;
    }

    // The next link reaches farther along that normal, so this link can only push with its face.
    let unreachable = Proximity::apart(0.0);
    if is_disc {
        return unreachable;
    }
    let center = pose * to_parry(other.center()) - link.corners[0];
    let side = usize::from(link.normals[0].dot(center) < 0.0);
    let clip = Clip::new(link, side, hull, pose);
    if clip.overlap() <= 0.0 {
        return unreachable;
    }
    let is_over_link = (0.0..=along.dot(link.corners[1] - link.corners[0])).contains(&along.dot(center));
    match clip.manifold([link.radius, hull.radius], margins) {
        // Round a sharp bend, a piece that barely touches the link can lie far behind the link's line.
        Proximity::Near(face) if is_over_link || face.gap() > manifold.gap() - 4.0 * margins.graze => {
            Proximity::Near(face)
        }
        Proximity::Near(face) if is_shortest_way_out(link, side, usize::from(tilt > 0.0), onward, hull, pose) => {
            Proximity::Near(face)
        }
        _ => unreachable,
    }
}

/// Whether the link's face on this `side` is the shortest way for a sharp piece out of the peak at this `end`.
/// Then no other link will take the contact.
#[cold]
fn is_shortest_way_out(
    link: Hull<'_>,
    side: usize,
    end: usize,
    onward: [Vec2; 2],
    hull: Hull<'_>,
    pose: &Frame,
) -> bool {
    let (peak, face, onward) = (link.corners[end], link.normals[side], onward[end]);
    if hull.radius > 0.0 || face.dot(onward) >= -LEAN {
        return false;
    }
    let outward = peak - link.corners[1 - end];
    let height =
        |normal: Vec2| hull.corners.iter().map(|&corner| normal.dot(pose * corner - peak)).fold(Real::MAX, min);
    let next_face = if onward.perp().dot(outward) > 0.0 { onward.perp() } else { -onward.perp() };
    let own_faces = hull.normals.iter().map(|&normal| pose.rotation * -normal);
    let round_peak = own_faces.filter(|normal| normal.dot(outward) >= 0.0 && normal.dot(onward) <= 0.0);
    round_peak.chain([next_face]).all(|normal| height(normal) <= height(face))
}
