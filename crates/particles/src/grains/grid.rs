//! Finds the points that may meet within a step.
//!
//! Cells are numbered row by row, and the numbers wrap round. So the grid needs no bounds, and with the points sorted
//! by number, those of neighbouring cells lie side by side and are tested eight at a time.

use jostle2d_base::refill;
use jostle2d_math::{Aabb, Real, Vector, max, min};
use jostle2d_parallel::lanes::{LANES, Lanes, Simd, Wide, WideVector};

use crate::solver::{SolverPoints, position, velocity};

/// The skin of a Verlet list, as a share of the radius: how far a point may stray before its pairs are found anew. In a heap this takes in the
/// six nearest neighbours, and hardly any more.
pub(super) const SKIN: Real = 0.3;

/// Cells are as wide as the largest point with its path, unless that is more than this many times the mean.
const OVERSIZE: Real = 1.25;

/// The most pairs that an ordinary point finds. Only points on top of each other come near it.
const MOST_PAIRS: usize = 24;

/// A point's way through the step, as seen from the mean motion of all.
#[derive(Clone, Copy, Debug)]
struct Path {
    id: u32,
    cell: u32,
    middle: Vector,
    half: Vector,
    /// The radius with the skin, and that with half the path.
    reach: Real,
    extent: Real,
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    paths: Vec<Path>,
    /// By rank.
    pub(super) ids: Vec<u32>,
    cells: Vec<u32>,
    /// By rank, with room to read past the end: the fields of [`Path`] from `middle` on.
    fields: [Vec<Real>; 6],
    /// By cell: its first rank.
    starts: Vec<u32>,
    half_cell: Real,
    /// The least and the greatest column and row.
    corners: [[i32; 2]; 2],
    /// Cells to a row, and one less than the number of cells.
    width: u32,
    mask: u32,
}

/// The means over the points that collide.
#[derive(Clone, Copy, Debug)]
pub(super) struct Means {
    pub(super) count: usize,
    pub(super) position: Vector,
    pub(super) velocity: Vector,
    pub(super) radius: Real,
}

impl Grid {
    /// Sorts the `solid` points, and notes in `anchors` where each was taken to be.
    pub(super) fn fill(
        &mut self,
        points: &SolverPoints,
        solid: &[u32],
        means: &Means,
        dt: Real,
        anchors: &mut [Vector],
    ) {
        let (mut bounds, mut widest, mut sum) = (Aabb::EMPTY, 0.0, 0.0);
        self.paths.clear();
        self.paths.extend(solid.iter().map(|&id| {
            let (quad, reach) = (&points.state[id as usize], points.radii[id as usize] * (1.0 + SKIN));
            let half = (velocity(quad) - means.velocity) * (0.5 * dt);
            let travel = max(half.x.abs(), half.y.abs());
            let (middle, extent) = (position(quad) + half, reach + travel);
            (bounds, widest, sum) =
                (bounds.union(&Aabb { min: middle, max: middle }), max(widest, extent), sum + extent);
            anchors[id as usize] = middle - means.position;
            Path { id, cell: 0, middle, half, reach, extent }
        }));
        self.half_cell = max(min(widest, OVERSIZE * sum / solid.len() as Real), Real::MIN_POSITIVE);
        self.corners = [bounds.min, bounds.max].map(|corner| self.cell_at(corner));
        let [columns, rows] = [0, 1].map(|axis| u64::from(self.corners[1][axis].abs_diff(self.corners[0][axis])) + 4);
        let count = columns.saturating_mul(rows).min(2 * solid.len() as u64 + 64).next_power_of_two();
        (self.width, self.mask) = (columns.min(count.isqrt().max(count / rows)) as u32, count as u32 - 1);
        self.sort();
    }

    fn sort(&mut self) {
        let mut paths = std::mem::take(&mut self.paths);
        refill(&mut self.starts, self.mask as usize + 3, 0);
        for path in &mut paths {
            path.cell = self.number(self.cell_at(path.middle));
            self.starts[path.cell as usize + 2] += 1;
        }
        self.starts.iter_mut().fold(0, |before, start| {
            *start += before;
            *start
        });
        self.ids.resize(paths.len(), 0);
        self.cells.resize(paths.len(), 0);
        self.fields.iter_mut().for_each(|field| field.resize(paths.len() + LANES, 0.0));
        for (index, path) in paths.iter().enumerate() {
            let next = &mut self.starts[path.cell as usize + 1];
            self.ids[*next as usize] = index as u32;
            *next += 1;
        }
        let [x, y, half_x, half_y, reach, extent] = self.fields.each_mut().map(|field| &mut field[..paths.len()]);
        for (rank, (id, cell)) in self.ids.iter_mut().zip(&mut self.cells).enumerate() {
            let path = &paths[*id as usize];
            (*id, *cell, reach[rank], extent[rank]) = (path.id, path.cell, path.reach, path.extent);
            (x[rank], y[rank], half_x[rank], half_y[rank]) = (path.middle.x, path.middle.y, path.half.x, path.half.y);
        }
        self.paths = paths;
    }

    #[inline]
    fn cell_at(&self, place: Vector) -> [i32; 2] {
        let scaled = place * (0.5 / self.half_cell);
        [scaled.x, scaled.y].map(|number| (number as i32).saturating_sub((number < 0.0).into()))
    }

    #[inline]
    fn number(&self, [column, row]: [i32; 2]) -> u32 {
        let (column, row) = (column.wrapping_sub(self.corners[0][0]), row.wrapping_sub(self.corners[0][1]));
        (row as u32).wrapping_mul(self.width).wrapping_add(column as u32).wrapping_add(1) & self.mask
    }

    /// Appends the pairs of ranks that are up to this one to find. An ordinary point finds the ordinary ones ahead of
    /// it. One that is too large or too fast for the cells finds all that are smaller.
    #[inline(always)]
    pub(super) fn search<S: Simd>(&self, simd: S, rank: usize, pairs: &mut Vec<[u32; 2]>) {
        let (cell, extent) = (self.cells[rank], self.fields[5][rank]);
        let below = cell + self.width;
        if extent <= self.half_cell && below < self.mask {
            let (start, most) = (|cell: u32| self.starts[cell as usize] as usize, pairs.len() + MOST_PAIRS);
            self.scan::<S, false>(simd, rank, rank + 1..start(cell + 2), most, pairs);
            self.scan::<S, false>(simd, rank, start(below - 1)..start(below + 2), most, pairs);
            return;
        }
        let most = pairs.len().saturating_add((MOST_PAIRS as Real * (1.0 + extent / self.half_cell)) as usize);
        let (middle, span) = (Vector::new(self.fields[0][rank], self.fields[1][rank]), Vector::repeat(2.0 * extent));
        let [low, high] = [middle - span, middle + span].map(|corner| self.cell_at(corner));
        let low = [0, 1].map(|axis| low[axis].max(self.corners[0][axis]));
        let [columns, rows] =
            [0, 1].map(|axis| high[axis].min(self.corners[1][axis]).abs_diff(low[axis]).saturating_add(1));
        let (first, rows, columns) = match extent <= self.half_cell {
            true => (cell, 2, 3),
            false if columns <= self.width && rows <= self.mask / self.width => (self.number(low), rows, columns),
            false => (0, 1, self.mask + 1),
        };
        for row in 0..rows {
            // The two rows of an ordinary point come here only where the numbers wrap round.
            let is_own_row = extent <= self.half_cell && row == 0;
            let from = (first + row * self.width - u32::from(extent <= self.half_cell && row == 1)) & self.mask;
            let to = from + columns - u32::from(is_own_row);
            let start = |cell: u32| self.starts[cell.min(self.mask + 1) as usize] as usize;
            let wrapped = 0..start(to.saturating_sub(self.mask + 1));
            for ranks in [if is_own_row { rank + 1 } else { start(from) }..start(to), wrapped] {
                if extent <= self.half_cell {
                    self.scan::<S, false>(simd, rank, ranks, most, pairs);
                } else {
                    self.scan::<S, true>(simd, rank, ranks, most, pairs);
                }
            }
        }
    }

    #[inline(always)]
    fn scan<S: Simd, const IS_WIDE: bool>(
        &self,
        simd: S,
        rank: usize,
        mut ranks: std::ops::Range<usize>,
        most: usize,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        while ranks.start < ranks.end && pairs.len() < most {
            let [x, y, half_x, half_y, reach, extent] = &self.fields;
            let first = ranks.start;
            let offset = WideVector { x: eight(simd, x, first) - x[rank], y: eight(simd, y, first) - y[rank] };
            let half = WideVector {
                x: eight(simd, half_x, first) - half_x[rank],
                y: eight(simd, half_y, first) - half_y[rank],
            };
            let (one, reach) = (Wide::splat(simd, 1.0), eight(simd, reach, first) + reach[rank]);
            let nearest = offset - half * (offset.dot(half) / (half.dot(half) + Real::MIN_POSITIVE)).clamp(-one, one);
            let largest = one.constant(if IS_WIDE { extent[rank] } else { self.half_cell });
            let is_near = nearest.dot(nearest).lt(reach * reach) & eight(simd, extent, first).le(largest);
            let mut found = is_near.bits() & ((1 << (ranks.end - first).min(LANES)) - 1);
            while found != 0 {
                let other = first + found.trailing_zeros() as usize;
                if !IS_WIDE || other > rank || extent[other] < extent[rank] {
                    pairs.push([rank as u32, other as u32]);
                }
                found &= found - 1;
            }
            ranks.start += LANES;
        }
    }
}

#[inline(always)]
fn eight<S: Simd>(simd: S, numbers: &[Real], first: usize) -> Wide<S> {
    let mut lanes = Lanes::default();
    lanes.0.copy_from_slice(&numbers[first..first + LANES]);
    lanes.load(simd)
}
