//! Polygons from a bitmap's alpha.
//!
//! A ring follows the cracks between solid and empty pixels. It has a point on each crack, where the alpha passes one
//! half, so that stairs become slopes; and a point at each true corner. Douglas and Peucker's method then thins it out.

use jostle2d_base::{Result, non_negative, require};
use jostle2d_math::{Real, Vector, max};

use crate::drawing::Drawing;
use crate::{FillRule, Geometry};

/// A picture of 16,384 by 16,384.
const MOST_PIXELS: u64 = 1 << 28;

/// The length of all outlines, in pixels. Only noise has more, and would take gigabytes.
const MOST_CRACKS: usize = 4_000_000;

/// Between the alphas that are empty and those that are solid.
const HALF: Real = 127.5;

/// In cracks. A slanted or curved edge never runs straight for so long on both sides of a turn.
const CORNER_RUN: usize = 2;

/// A pixel, or a step from one to the next.
type Cell = [i64; 2];

struct Bitmap<F> {
    size: Cell,
    alpha: F,
}

/// The side of a solid pixel that faces an empty one. A ring runs along it with the solid pixel on its left.
#[derive(Clone, Copy, PartialEq)]
struct Crack {
    pixel: Cell,
    outward: Cell,
}

impl Geometry {
    /// The [polygons](Geometry::polygon) that cover the pixels whose `alpha(x, y)` is 128 or more, the largest first.
    ///
    /// Pixel (x, y) is the unit square from that point on, so y points down the picture. [`Geometry::scaled`] with a
    /// negative y turns it upright. Soft edges are followed between pixels. Edges stray by `tolerance` pixels at most:
    /// 0.5 smooths the stairs of a hard edge away.
    ///
    /// ```
    /// # use jostle2d_geometry::Geometry;
    /// let sprite = Geometry::from_bitmap(32, 32, 0.5, |x, y| if x >= 8 && y < 10 { 255 } else { 0 })?;
    /// assert_eq!(sprite[0].mass_properties(1.0)?.mass, 240.0);
    /// # Ok::<(), jostle2d_base::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the tolerance is negative, or there are over 2^28 pixels, or the outlines are over 4,000,000 pixels long.
    pub fn from_bitmap(width: u32, height: u32, tolerance: Real, alpha: impl Fn(u32, u32) -> u8) -> Result<Vec<Self>> {
        let (pixels, tolerance) = (u64::from(width) * u64::from(height), non_negative("tolerance", tolerance)?);
        require(pixels <= MOST_PIXELS, "a bitmap", "must have at most 2^28 pixels")?;
        let bitmap = Bitmap { size: [width, height].map(i64::from), alpha };
        // Every ring has a crack that faces −x. A bit for each pixel says whether that of its has been followed.
        let (mut followed, mut rings, mut room) = (vec![0u64; pixels.div_ceil(64) as usize], Vec::new(), MOST_CRACKS);
        let bit = |[x, y]: Cell| ((y * bitmap.size[0] + x) as usize / 64, 1 << ((y * bitmap.size[0] + x) % 64));
        for pixel in (0..bitmap.size[1]).flat_map(|y| (0..bitmap.size[0]).map(move |x| [x, y])) {
            let first = Crack { pixel, outward: [-1, 0] };
            if bitmap.is_solid(pixel) && !bitmap.is_solid(first.beyond()) && followed[bit(pixel).0] & bit(pixel).1 == 0
            {
                let around = std::iter::successors(Some(first), |&crack| {
                    Some(bitmap.after(crack)).filter(|&next| next != first)
                });
                let cracks: Vec<_> = around.take(room + 1).collect();
                require(cracks.len() <= room, "the outlines of a bitmap", "must be at most 4,000,000 pixels long")?;
                room -= cracks.len();
                for (word, mask) in
                    cracks.iter().filter(|crack| crack.outward == first.outward).map(|crack| bit(crack.pixel))
                {
                    followed[word] |= mask;
                }
                rings.push(thinned(&bitmap.points(&cracks), tolerance));
            }
        }
        // Thinning may make rings cross.
        Drawing::new(&rings).fill(FillRule::NonZero, 0.0)
    }
}

impl Crack {
    fn beyond(self) -> Cell {
        sum(self.pixel, self.outward)
    }

    fn along(self) -> Cell {
        [-self.outward[1], self.outward[0]]
    }
}

impl<F: Fn(u32, u32) -> u8> Bitmap<F> {
    fn alpha(&self, [x, y]: Cell) -> Option<Real> {
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y))
            .then(|| (self.alpha)(x as u32, y as u32).into())
    }

    fn is_solid(&self, pixel: Cell) -> bool {
        self.alpha(pixel).is_some_and(|alpha| alpha > HALF)
    }

    /// Pixels that meet only at a corner are joined, so that a thin slanted line stays whole.
    fn after(&self, crack: Crack) -> Crack {
        let (along, diagonal) = (crack.along(), sum(crack.beyond(), crack.along()));
        if self.is_solid(diagonal) {
            Crack { pixel: diagonal, outward: along.map(|step| -step) }
        } else if self.is_solid(sum(crack.pixel, along)) {
            Crack { pixel: sum(crack.pixel, along), ..crack }
        } else {
            Crack { outward: along, ..crack }
        }
    }

    /// Where the alpha passes one half across a crack. The edge of the picture cuts straight through.
    fn crossing(&self, crack: Crack) -> Vector {
        let alphas = self.alpha(crack.pixel).zip(self.alpha(crack.beyond()));
        let share = alphas.map_or(0.5, |(inner, outer)| (inner - HALF) / max(inner - outer, 1.0));
        vector(crack.pixel).add_scalar(0.5) + vector(crack.outward) * share
    }

    fn points(&self, cracks: &[Crack]) -> Vec<Vector> {
        let crack = |index: usize| cracks[index % cracks.len()];
        let is_straight =
            |first: usize| (1..CORNER_RUN).all(|more| crack(first + more).outward == crack(first).outward);
        let mut points = Vec::with_capacity(cracks.len());
        for index in cracks.len()..2 * cracks.len() {
            let (this, next) = (crack(index), crack(index + 1));
            points.push(self.crossing(this));
            if this.outward != next.outward && is_straight(index + 1 - CORNER_RUN) && is_straight(index + 1) {
                let [own, other] = [this, next].map(|crack| self.crossing(crack));
                points.push(if this.outward[0] == 0 {
                    Vector::new(other.x, own.y)
                } else {
                    Vector::new(own.x, other.y)
                });
            }
        }
        points
    }
}

fn sum(a: Cell, b: Cell) -> Cell {
    [a[0] + b[0], a[1] + b[1]]
}

fn vector(cell: Cell) -> Vector {
    cell.map(|coordinate| coordinate as Real).into()
}

/// A ring with few of its points. It keeps four at the least, so that nothing thin vanishes.
fn thinned(ring: &[Vector], tolerance: Real) -> Vec<Vector> {
    let point = |index: usize| ring[index % ring.len()];
    let farthest = |indices: std::ops::Range<usize>, distance: &dyn Fn(Vector) -> Real| {
        indices.map(|index| (index, distance(point(index)))).max_by(|a, b| a.1.total_cmp(&b.1))
    };
    // The point that is farthest from any other is a corner, where the first of the ring may not be.
    let opposite = |from: usize| {
        farthest(from..from + ring.len(), &|other| (other - point(from)).norm()).map_or(from, |found| found.0)
    };
    let (start, mut kept) = (opposite(0), Vec::new());
    let mut stretches = vec![(opposite(start), start + ring.len(), 0.0), (start, opposite(start), 0.0)];
    while let Some((from, to, allowed)) = stretches.pop() {
        let chord = point(to) - point(from);
        let off_chord = |other: Vector| {
            let share = (other - point(from)).dot(&chord) / max(chord.norm_squared(), Real::MIN_POSITIVE);
            (other - point(from) - chord * share.clamp(0.0, 1.0)).norm()
        };
        match farthest(from + 1..to, &off_chord).filter(|&(_, distance)| distance > allowed) {
            Some((middle, _)) => stretches.extend([(middle, to, tolerance), (from, middle, tolerance)]),
            None => kept.push(point(from)),
        }
    }
    kept
}
