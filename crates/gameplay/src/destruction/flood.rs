//! Finds the parts of a body that a carving has cut loose.
//!
//! All that borders on the hole is flooded at once. Round an ordinary crater the floods meet at once, and the search
//! ends. So its cost follows what comes loose, and not what stays.

use std::collections::{BTreeMap, VecDeque};

use jostle2d_base::{Result, ShapeId};
use jostle2d_dynamics::Islands;
use jostle2d_geometry::{Form, Geometry, TileGrid};
use jostle2d_math::{Pose, Real, Vector};
use jostle2d_world::{BodyRef, ShapeRef, World};

use super::fragment::{area, has_area};
use crate::support::is_dynamic;

/// A shape, or one cell of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lump {
    pub(super) shape: ShapeId,
    pub(super) cell: Option<[u32; 2]>,
}

/// What is known of lumps that hold together.
#[derive(Clone, Copy, Default)]
struct Region {
    area: Real,
    /// How many of its lumps have yet to be looked at.
    waiting: usize,
    /// It is too large to come loose, or touches what is fixed.
    is_held: bool,
}

pub(super) struct Flood<'w> {
    pub(super) world: &'w World,
    pub(super) body: BodyRef<'w>,
    /// Lumps that are this near hold together.
    pub(super) tolerance: Real,
    pub(super) largest: Real,
}

impl Flood<'_> {
    /// The lumps of each loose part. If nothing holds any part, the largest stays.
    pub(super) fn loose_parts(&self, seeds: &[Lump]) -> Result<Vec<Vec<Lump>>> {
        let mut reached: BTreeMap<Lump, u32> = seeds.iter().copied().zip(0..).collect();
        let (mut queue, mut islands) = (VecDeque::from_iter(reached.keys().copied()), Islands::default());
        islands.reset(seeds.len());
        let mut regions: BTreeMap<u32, Region> =
            reached.values().map(|&seed| (seed, Region { waiting: 1, ..Region::default() })).collect();
        while let Some(lump) = queue.pop_front().filter(|_| !is_settled(&regions)) {
            let mut region = regions.remove(&islands.of(reached[&lump])).unwrap_or_default();
            region.waiting -= 1;
            for neighbor in if region.is_held { Vec::new() } else { self.visit(lump, &mut region)? } {
                let seed = reached[&lump];
                let other = *reached.entry(neighbor).or_insert_with(|| {
                    queue.push_back(neighbor);
                    region.waiting += 1;
                    seed
                });
                if let Some(Region { area, waiting, is_held }) = regions.remove(&islands.of(other)) {
                    region = Region {
                        area: region.area + area,
                        waiting: region.waiting + waiting,
                        is_held: region.is_held || is_held,
                    };
                    islands.join([seed, other]);
                }
            }
            region.is_held |= region.area > self.largest;
            regions.insert(islands.of(reached[&lump]), region);
        }
        if !regions.values().any(|region| region.is_held) {
            let largest = regions.values_mut().max_by(|a, b| a.area.total_cmp(&b.area).then(a.waiting.cmp(&b.waiting)));
            largest.into_iter().for_each(|region| region.is_held = true);
        }
        let mut parts = BTreeMap::<u32, Vec<Lump>>::new();
        for (lump, root) in reached.into_iter().map(|(lump, seed)| (lump, islands.of(seed))) {
            if !regions[&root].is_held {
                parts.entry(root).or_default().push(lump);
            }
        }
        Ok(parts.into_values().collect())
    }

    /// Adds a lump to its region, and gives its neighbours.
    fn visit(&self, lump: Lump, region: &mut Region) -> Result<Vec<Lump>> {
        let Some(shape) = self.world.shape(lump.shape) else { return Ok(Vec::new()) };
        let (geometry, pose, mut neighbors) = match (shape.geometry().form(), lump.cell) {
            (Form::Grid(grid), Some(cell)) => {
                let (square, pose) = cell_of(grid, cell)?;
                (square, shape.pose() * pose, solid_neighbors(lump.shape, grid, cell).collect())
            }
            _ => (shape.geometry().clone(), shape.pose(), Vec::new()),
        };
        region.area += area(&geometry);
        let is_own = |other: ShapeRef<'_>| other.body().id() == self.body.id();
        let counts = |other: ShapeRef<'_>| {
            other.id() != lump.shape && (is_own(other) || !(is_dynamic(self.body) || is_dynamic(other.body())))
        };
        for hit in self.world.query().only(counts).overlapping(&geometry, pose, self.tolerance)? {
            match self
                .world
                .shape(hit.shape)
                .filter(|&other| is_own(other) && has_area(other.geometry()) && lump.cell.is_none())
            {
                Some(_) => neighbors.push(Lump { shape: hit.shape, cell: None }),
                None => region.is_held |= !is_dynamic(self.body),
            }
        }
        Ok(neighbors)
    }
}

/// Whether more flooding could change nothing: each region is held or complete, but for the one that would stay anyway.
fn is_settled(regions: &BTreeMap<u32, Region>) -> bool {
    let mut open = regions.values().filter(|region| !region.is_held && region.waiting > 0);
    match (open.next(), open.next()) {
        (Some(last), None) => regions.values().all(|region| !region.is_held && region.area <= last.area),
        (first, _) => first.is_none(),
    }
}

/// A cell as a box, with its pose in the grid's frame.
pub(super) fn cell_of(grid: &TileGrid, cell: [u32; 2]) -> Result<(Geometry, Pose)> {
    Ok((Geometry::rectangle(grid.cell_size().x, grid.cell_size().y)?, Pose::new(center_of(grid, cell), 0.0)))
}

pub(super) fn center_of(grid: &TileGrid, cell: [u32; 2]) -> Vector {
    Vector::from(cell.map(|index| index as Real + 0.5)).component_mul(&grid.cell_size())
}

pub(super) fn solid_neighbors(shape: ShapeId, grid: &TileGrid, [column, row]: [u32; 2]) -> impl Iterator<Item = Lump> {
    let cells = [[column.wrapping_sub(1), row], [column + 1, row], [column, row.wrapping_sub(1)], [column, row + 1]];
    cells
        .into_iter()
        .filter(|&[column, row]| grid.is_solid(column, row))
        .map(move |cell| Lump { shape, cell: Some(cell) })
}
