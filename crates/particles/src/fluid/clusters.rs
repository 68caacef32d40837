//! Finds the neighbours of a fluid's points.
//!
//! The points are sorted into rows, and along each. Eight in a row are a *cluster*, which has one list of all that are near
//! any of them. So a kernel takes one neighbour against eight points at a time, and gathers nothing. The layout is after
//! Páll and Hess, "A flexible algorithm for calculating pair interactions on SIMD architectures" (2013).

use jostle2d_base::{NONE, lengthen};
use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_parallel::lanes::{IN_ORDER, LANES, Quad, Simd, Wide, WideVector, gather};
use jostle2d_parallel::{Executor, dispatch};

use crate::solver::position;

/// Clusters to a task: some tens of microseconds of work.
pub(super) const CHUNK: usize = 128;

/// A key for sorting is a row, a column and an index, with so many bits for each of the first two. Points beyond that range
/// share the outermost row or column, which is only slow.
const CELL_BITS: u32 = 20;
const INDEX_BITS: u32 = u64::BITS - 2 * CELL_BITS;

/// The last row or column.
const LAST: i64 = (1 << CELL_BITS) - 1;

/// Columns to the height of a row.
const COLUMNS: i64 = 4;

/// No list is longer. Only a thousand points on one spot come near it, and they feel nothing until they have spread.
pub(super) const LONGEST_LIST: usize = 1024;

/// The lists of one task's clusters, as places.
#[derive(Debug, Default)]
pub(super) struct Lists {
    places: Vec<u32>,
    ends: Vec<u32>,
}

impl Lists {
    pub(super) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.places[start as usize..end as usize])
    }
}

#[derive(Debug, Default)]
pub(super) struct Clusters {
    keys: Vec<u64>,
    /// By *place*, eight to a cluster. A row's last cluster is filled up with its last point.
    pub(super) ids: Vec<u32>,
    /// By place: the row and the column, which rise. Those that only fill a cluster up have the last column.
    cells: Vec<u64>,
    /// By place.
    pub(super) is_real: Vec<bool>,
    pub(super) quads: Vec<Quad>,
    pub(super) lists: Vec<Lists>,
    /// The height of a row.
    reach: Real,
}

/// The row and the column of a place. A margin at both ends lets a search look next door without wrapping round.
#[inline]
fn cell(place: Vector, reach: Real) -> [u64; 2] {
    [place.y * (1.0 / reach), place.x * (COLUMNS as Real / reach)].map(|scaled| {
        let floor = i64::from(scaled as i32) - i64::from(scaled < 0.0);
        (floor + (1 << (CELL_BITS - 1))).clamp(2 * COLUMNS, LAST - 2 * COLUMNS) as u64
    })
}

impl Clusters {
    /// Sorts the points with these `ids`, and lists those that are within `reach` of each cluster.
    pub(super) fn find(&mut self, ids: &[u32], state: &[Quad], reach: Real, executor: &Executor) {
        self.reach = reach;
        self.sort(ids, state);
        let tasks = self.ids.len().div_ceil(CHUNK * LANES);
        lengthen(&mut self.lists, tasks);
        let (cells, quads) = (&self.cells[..], &self.quads[..]);
        executor.for_each(self.lists[..tasks].iter_mut().enumerate(), |(task, lists)| {
            let firsts = (task * CHUNK * LANES..cells.len()).step_by(LANES).take(CHUNK);
            dispatch!(executor.backend(), simd => list(simd, cells, quads, firsts, reach, lists));
        });
    }

    /// Hands over the ids of the points that were in a box when they were sorted, and of some round it.
    pub(super) fn each_near(&self, bounds: &Aabb, mut found: impl FnMut(u32)) {
        let [[bottom, left], [top, right]] = [bounds.min, bounds.max].map(|corner| cell(corner, self.reach));
        let seek = |row: u64, column: u64| self.cells.partition_point(|&cell| cell < row << CELL_BITS | column);
        let mut next = seek(bottom, 0);
        while let Some(row) = self.cells.get(next).map(|cell| cell >> CELL_BITS).filter(|&row| row <= top) {
            (seek(row, left)..seek(row, right + 1)).for_each(|place| found(self.ids[place]));
            next = seek(row + 1, 0);
        }
    }

    fn sort(&mut self, ids: &[u32], state: &[Quad]) {
        let reach = self.reach;
        self.keys.clear();
        self.keys.extend(ids.iter().take(1 << INDEX_BITS).zip(0..).map(|(&id, index)| {
            let [row, column] = cell(position(&state[id as usize]), reach);
            (row << CELL_BITS | column) << INDEX_BITS | index
        }));
        self.keys.sort_unstable();
        self.ids.clear();
        self.cells.clear();
        self.is_real.clear();
        for row in self.keys.chunk_by(|a, b| (a ^ b) >> (CELL_BITS + INDEX_BITS) == 0) {
            self.ids.extend(row.iter().map(|key| ids[(key & ((1 << INDEX_BITS) - 1)) as usize]));
            self.cells.extend(row.iter().map(|key| key >> INDEX_BITS));
            self.is_real.resize(self.ids.len(), true);
            let end = self.ids.len().next_multiple_of(LANES);
            self.ids.resize(end, self.ids.last().copied().unwrap_or(NONE));
            self.cells.resize(end, row[0] >> INDEX_BITS | LAST as u64);
            self.is_real.resize(end, false);
        }
        self.follow(state);
    }

    /// Takes the points as they are now, and keeps the lists.
    pub(super) fn follow(&mut self, state: &[Quad]) {
        self.quads.clear();
        self.quads.extend(self.ids.iter().map(|&id| state[id as usize]));
    }
}

#[inline(always)]
fn list<S: Simd>(
    simd: S,
    cells: &[u64],
    quads: &[Quad],
    firsts: impl Iterator<Item = usize>,
    reach: Real,
    Lists { places, ends }: &mut Lists,
) {
    let (row, margin, reach) = (1 << CELL_BITS, COLUMNS as u64, Wide::splat(simd, reach * reach));
    let (mut count, mut cursors) = (0, None);
    ends.clear();
    for first in firsts {
        let [x, y, ..] = gather(simd, &IN_ORDER, |lane| quads[first + lane as usize]);
        let own = cells[first..first + LANES].iter().copied();
        let (low, high) =
            (cells[first] - margin, own.filter(|cell| !cell & (row - 1) != 0).max().unwrap_or(0) + margin);
        let spans = [[low - row, high - row], [low, high], [low + row, high + row]];
        let cursors = cursors.get_or_insert_with(|| spans.map(|[low, _]| cells.partition_point(|&cell| cell < low)));
        if places.len() <= count + LONGEST_LIST {
            places.resize(count + 2 * LONGEST_LIST, 0);
        }
        let (list, mut length) = (&mut places[count..count + LONGEST_LIST], 0);
        for ([low, high], cursor) in spans.into_iter().zip(cursors) {
            while cells.get(*cursor).is_some_and(|&cell| cell < low) {
                *cursor += 1;
            }
            for (place, (&cell, quad)) in (*cursor as u32..).zip(cells[*cursor..].iter().zip(&quads[*cursor..])) {
                if cell > high || length >= LONGEST_LIST {
                    break;
                }
                let offset = WideVector { x: x - quad[0], y: y - quad[1] };
                list[length] = place;
                length += usize::from(offset.dot(offset).lt(reach).any());
            }
        }
        count += length;
        ends.push(count as u32);
    }
}
