//! A body's outline, cut into short stretches for sums over it.

use std::f32::consts::{FRAC_PI_4, TAU};

use jostle2d_geometry::internal::Piece;
use jostle2d_math::{Aabb, Real, Rotation, Vector, angle_between, length, max, min, perp};

use crate::ramp::ramp;

/// No edge or arc has more stretches. Only one that is far longer than any pool gets longer ones for that.
const MOST_STRETCHES: Real = 1024.0;

/// How often a stretch that runs into another piece is halved, to find where it does.
const HALVINGS: u32 = 5;

/// As a share of the longest stretch: faces of two pieces that are this near coincide.
const SEAM: Real = 1e-3;

/// In spacings: from the opening at which dry stretches seal nothing, to the one at which they seal wholly.
const SEALED: [Real; 2] = [0.5, 0.25];

/// In spacings: a body may be a hull if so much of its outline faces its centre of mass.
const HOLLOW: [Real; 2] = [0.5, 1.0];

#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub(super) middle: Vector,
    pub(super) normal: Vector,
    pub(super) length: Real,
}

impl Stretch {
    /// From its middle to its counter-clockwise end.
    pub(super) fn half(&self) -> Vector {
        perp(self.normal) * (0.5 * self.length)
    }

    /// Hands over the parts of it that are not hidden.
    fn clip(self, halvings: u32, is_hidden: &impl Fn(Vector) -> bool, found: &mut impl FnMut(Self)) {
        let hides_middle = is_hidden(self.middle);
        let ends = [self.half(), -self.half()];
        if halvings > 0 && ends.iter().any(|end| is_hidden(self.middle + end * (1.0 - 4.0 * SEAM)) != hides_middle) {
            for end in ends {
                let part = Self { middle: self.middle + 0.5 * end, length: 0.5 * self.length, ..self };
                part.clip(halvings - 1, is_hidden, found);
            }
        } else if !hides_middle {
            found(self);
        }
    }
}

/// What the outline of a body shows, as measured from its centre of mass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Form {
    pub(super) bounds: Aabb,
    /// From zero to one: how far it may be a hull.
    pub(super) hollowness: Real,
    /// From zero to one: how far its dry stretches close round a hollow, which is then as good as solid.
    pub(super) sealing: Real,
}

impl Form {
    pub(super) const UNKNOWN: Self = Self { bounds: Aabb::EMPTY, hollowness: 0.0, sealing: 0.0 };

    /// From the stretches, and whether each is dry, in a fluid of this `spacing`.
    pub(super) fn new(outline: impl Iterator<Item = (Stretch, bool)>, spacing: Real) -> Self {
        let (mut bounds, mut inward, mut opening, mut area) = (Aabb::EMPTY, 0.0, Vector::zeros(), 0.0);
        for (Stretch { middle, normal, length }, is_dry) in outline {
            bounds = bounds.union(&Aabb { min: middle, max: middle });
            inward += if middle.dot(&normal) < 0.0 { length } else { 0.0 };
            if is_dry {
                (opening, area) = (opening + normal * length, area - 0.5 * middle.dot(&normal) * length);
            }
        }
        let sealing = ramp(length(opening) / spacing, SEALED) * ramp(area, [0.0, spacing * spacing]);
        Self { bounds, hollowness: ramp(inward / spacing, HOLLOW), sealing }
    }
}

/// Hands over the outline of the union of some pieces, in their frame. No stretch is longer than `longest`.
pub(super) fn each_stretch<'a>(
    pieces: impl Iterator<Item = &'a Piece> + Clone,
    longest: Real,
    mut found: impl FnMut(Stretch),
) {
    let seam = SEAM * longest;
    for (index, piece) in pieces.clone().enumerate() {
        cut(piece, longest, |stretch| {
            // Faces that lie against each other are both hidden. Of those that lie in each other, the first counts.
            let is_hidden = |place: Vector| {
                pieces.clone().enumerate().any(|(other, piece)| {
                    let limit = if other < index { 2.0 * seam } else { 0.0 };
                    other != index && piece.clearance(place + stretch.normal * seam).0 < limit
                })
            };
            stretch.clip(HALVINGS, &is_hidden, &mut found);
        });
    }
}

fn cut(piece: &Piece, longest: Real, mut found: impl FnMut(Stretch)) {
    let corners = || piece.corners().0;
    let (count, radius) = (corners().count(), piece.corners().1);
    let parts = |wanted: Real| {
        let count = min(wanted.ceil(), MOST_STRETCHES);
        (0..count as u32).map(move |index| ((index as Real + 0.5) / count, 1.0 / count))
    };
    let onward = |skipped: usize| corners().chain(corners()).chain(corners()).skip(skipped);
    for ((from, to), next) in corners().zip(onward(1)).zip(onward(2)) {
        let (edge, side) = (to - from, length(to - from));
        let normal = if side > 0.0 { -perp(edge) / side } else { Vector::x() };
        for (way, share) in parts(if side > 0.0 { max(side / longest, 2.0) } else { 0.0 }) {
            found(Stretch { middle: from + edge * way + normal * radius, normal, length: side * share });
        }
        let turn = if count > 2 { angle_between(edge, next - to) } else { TAU / count as Real };
        for (way, share) in parts(if radius > 0.0 { turn * max(radius / longest, 1.0 / FRAC_PI_4) } else { 0.0 }) {
            let normal = Rotation::new(turn * way) * normal;
            found(Stretch { middle: to + normal * radius, normal, length: turn * radius * share });
        }
    }
}
