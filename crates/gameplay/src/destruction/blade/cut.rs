//! Cuts a body's shapes into fragments. Everything here is in the body's frame.

use jostle2d_base::Result;
use jostle2d_geometry::Geometry;
use jostle2d_math::{Real, Vector, max, min, perp};
use jostle2d_world::{BodyRef, ShapeRef};

use crate::destruction::fragment::{Fragment, densities};
use crate::outline::{clip, edges};

/// As a share of a body's reach from its origin. A corner this near the blade is on it, so that no sliver is cut whose
/// outline would be mostly rounding.
const THINNEST: Real = 2e-4;

/// Where a blade goes right through a body.
pub(super) struct Cut {
    along: Vector,
    /// How far to the left of the origin the blade's line runs.
    level: Real,
    /// How far along the line the blade reaches.
    span: [Real; 2],
    /// The stretches of the line that are within the body, and that the blade covers from end to end.
    gashes: Vec<[Real; 2]>,
    /// The other stretches within the body.
    spared: Vec<[Real; 2]>,
    pub(super) tolerance: Real,
}

impl Cut {
    pub(super) fn through(body: BodyRef<'_>, along: Vector, level: Real, span: [Real; 2]) -> Self {
        let parts: Vec<_> = body.shapes().flat_map(parts_of).collect();
        let tolerance = THINNEST * parts.iter().flatten().fold(0.0, |reach, corner| max(reach, corner.amax()));
        let mut cut = Self { along, level, span, gashes: Vec::new(), spared: Vec::new(), tolerance };

        let mut chords: Vec<_> = parts.iter().filter_map(|part| cut.chord(part)).collect();
        chords.sort_by(|a, b| a[0].total_cmp(&b[0]));
        for [start, end] in chords {
            match cut.gashes.last_mut() {
                Some(last) if start <= last[1] + tolerance => last[1] = max(last[1], end),
                _ => cut.gashes.push([start, end]),
            }
        }
        let is_covered = |chord: &&[Real; 2]| span[0] - tolerance <= chord[0] && chord[1] <= span[1] + tolerance;
        (cut.gashes, cut.spared) = cut.gashes.iter().partition(is_covered);
        cut
    }

    /// How far to the left of the line a point is.
    fn height(&self, point: Vector) -> Real {
        let height = point.dot(&perp(self.along)) - self.level;
        if height.abs() > self.tolerance { height } else { 0.0 }
    }

    /// The stretch of the line that is in a convex outline, or on it.
    fn chord(&self, part: &[Vector]) -> Option<[Real; 2]> {
        let crossings = edges(part).filter_map(|(a, b)| self.crossing(a, b));
        crossings.map(|place| [place; 2]).reduce(|a, b| [min(a[0], b[0]), max(a[1], b[1])])
    }

    /// How far along the line the way from `a` up to `b` meets it.
    fn crossing(&self, a: Vector, b: Vector) -> Option<Real> {
        let (from, to) = (self.height(a), self.height(b));
        let share = if from == 0.0 { 0.0 } else { from / (from - to) };
        (from == 0.0 || from * to.signum() < 0.0 && to != 0.0).then(|| (a + (b - a) * share).dot(&self.along))
    }

    fn is_in(&self, stretches: &[[Real; 2]], place: Real) -> bool {
        stretches.iter().any(|[start, end]| (start - self.tolerance..=end + self.tolerance).contains(&place))
    }

    fn side<'a>(&self, corners: impl Iterator<Item = &'a Vector> + Clone) -> i8 {
        let has_side = |side: Real| i8::from(corners.clone().any(|&corner| self.height(corner) * side > 0.0));
        has_side(1.0) - has_side(-1.0)
    }

    fn reaches(&self, part: &[Vector]) -> bool {
        self.chord(part).is_some_and(|chord| self.is_in(&self.gashes, 0.5 * (chord[0] + chord[1])))
    }

    fn splits(&self, part: &[Vector]) -> bool {
        let has_side = |side: Real| part.iter().any(|&corner| self.height(corner) * side > 0.0);
        has_side(1.0) && has_side(-1.0) && self.reaches(part)
    }

    /// Whether the blade has gone between two fragments that touch at a point.
    pub(super) fn severs(&self, fragments: [&Fragment; 2], point: Vector) -> bool {
        fragments[0].side * fragments[1].side < 0 && !self.is_in(&self.spared, point.dot(&self.along))
    }

    /// Whether the blade has gone between two fragments that do not touch.
    pub(super) fn separates(&self, [a, b]: [Vector; 2]) -> bool {
        self.crossing(a, b).is_some_and(|place| (self.span[0]..=self.span[1]).contains(&place))
    }

    pub(super) fn fragments(&self, body: BodyRef<'_>) -> Result<Vec<Fragment>> {
        let (density_of, mut fragments) = (densities(body), Vec::new());
        for shape in body.shapes() {
            let (density, parts) = (density_of(shape), parts_of(shape));
            // A concave shape may come apart along the edges between its parts, with none of them split.
            let comes_apart = parts.iter().any(|part| self.splits(part) || parts.len() > 1 && self.reaches(part));
            if density == 0.0 || !comes_apart {
                fragments
                    .push(Fragment { side: self.side(parts.iter().flatten()), ..Fragment::of(shape, None, density)? });
                continue;
            }
            for part in parts {
                let halves = |side: Real| clip(&part, |corner| self.height(corner) * side);
                for outline in if self.splits(&part) { vec![halves(1.0), halves(-1.0)] } else { vec![part.clone()] } {
                    let part = Geometry::convex(outline.iter().map(|&corner| shape.offset().to_local(corner)))?;
                    fragments.push(Fragment {
                        side: self.side(outline.iter()),
                        ..Fragment::of(shape, Some(part), density)?
                    });
                }
            }
        }
        Ok(fragments)
    }
}

fn parts_of(shape: ShapeRef<'_>) -> Vec<Vec<Vector>> {
    shape.geometry().convex_parts(shape.offset())
}
