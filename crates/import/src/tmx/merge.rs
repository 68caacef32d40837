//! Joins a layer's tiles into few shapes: whole cells into grids, areas into polygons, and lines into chains.

use std::collections::BTreeMap;

use jostle2d_geometry::{FillRule, Geometry};
use kurbo::{Affine, Point};

use super::Reader;
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::solid::Solid;
use crate::tile_layer::{Cell, TileLayer};

/// In cells: the side of the squares within which figures are merged. It keeps a polygon's coordinates small, and so
/// exact, in a map of any size. The engine smooths the joins that are left.
const DISTRICT: i32 = 128;

/// In a pixel: ends of lines that round to the same of these steps are joined.
const STEPS: f64 = 64.0;

/// The figures of one surface in one district, in pixels from the district's corner.
#[derive(Default)]
struct Batch {
    rings: Vec<Vec<Point>>,
    lines: Vec<Vec<Point>>,
    others: Vec<Figure>,
}

impl Reader {
    /// The solids, each with its surface.
    pub(super) fn merge(&mut self, layer: &TileLayer, owner: &str) -> Result<Vec<(usize, Solid)>> {
        let mut filled: BTreeMap<usize, Vec<Cell>> = BTreeMap::new();
        let mut batches: BTreeMap<(usize, Cell), Batch> = BTreeMap::new();
        for &(cell, kind) in &layer.tiles {
            let kind = &layer.kinds[kind as usize];
            // Nothing else bounds how many grids a cell is in.
            self.draft.corners.spend(kind.fills.len().saturating_sub(1))?;
            kind.fills.iter().for_each(|&surface| filled.entry(surface).or_default().push(cell));
            for (surface, figure) in &kind.figures {
                self.draft.corners.spend(figure.point_count())?;
                let district = cell.map(|index| index - index.rem_euclid(DISTRICT));
                let batch = batches.entry((*surface, district)).or_default();
                match figure.clone().moved(Affine::translate(layer.corner(cell) - layer.corner(district))) {
                    Figure::Area { rings, .. } => batch.rings.extend(rings),
                    Figure::Line { points, is_closed: false } => batch.lines.push(points),
                    other => batch.others.push(other),
                }
            }
        }

        let mut solids = Vec::new();
        for (surface, cells) in filled {
            solids.push((surface, self.grid(layer, &cells)?));
        }
        for ((surface, district), Batch { rings, lines, others }) in batches {
            let area = (!rings.is_empty()).then_some(Figure::Area { rings, rule: FillRule::NonZero });
            let corner = self.draft.scale.vector(layer.corner(district));
            for figure in area.into_iter().chain(joined(lines)).chain(others) {
                let made = self.draft.solids(&figure, owner)?.into_iter();
                solids.extend(made.map(|solid| (surface, Solid { position: solid.position + corner, ..solid })));
            }
        }
        Ok(solids)
    }

    /// The least grid that holds these cells, of which there is at least one.
    fn grid(&mut self, layer: &TileLayer, cells: &[Cell]) -> Result<Solid> {
        let span = |axis: usize| {
            cells.iter().fold((i32::MAX, i32::MIN), |(low, high), cell| (low.min(cell[axis]), high.max(cell[axis])))
        };
        let ((top, bottom), (left, right)) = (span(0), span(1));
        let (rows, columns) = (bottom.abs_diff(top) + 1, right.abs_diff(left) + 1);
        self.grid_cells.spend(u64::from(rows) * u64::from(columns))?;

        // A grid's rows run along the world's y.
        let step = self.draft.scale.vector(layer.cell_size.to_vec2());
        let (first_row, first_edge) = if step.y < 0.0 { (bottom, bottom + 1) } else { (top, top) };
        let place = |&[row, column]: &Cell| [column.abs_diff(left), row.abs_diff(first_row)];
        let index = |[column, row]: [u32; 2]| row as usize * columns as usize + column as usize;
        let mut solid = vec![false; rows as usize * columns as usize];
        cells.iter().for_each(|cell| solid[index(place(cell))] = true);

        let is_solid = |column: u32, row: u32| column < columns && row < rows && solid[index([column, row])];
        let is_buried = |&[column, row]: &[u32; 2]| {
            let sides = [(-1, 0), (1, 0), (0, -1), (0, 1)];
            sides.iter().all(|&(x, y)| is_solid(column.wrapping_add_signed(x), row.wrapping_add_signed(y)))
        };
        self.draft.corners.spend(cells.iter().map(place).filter(|cell| !is_buried(cell)).count())?;
        let grid = Geometry::grid(columns, rows, step.abs(), is_solid).map_err(Error::new)?;
        Ok(Solid::at(self.draft.scale.vector(layer.corner([first_edge, left])), grid))
    }
}

/// Lines that meet end to end, as one. Each has two points or more.
fn joined(mut lines: Vec<Vec<Point>>) -> Vec<Figure> {
    let key = |point: Point| [point.x, point.y].map(|at| (at * STEPS).round() as i64);
    let mut ends: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, line) in lines.iter().enumerate() {
        [line[0], line[line.len() - 1]].into_iter().for_each(|end| ends.entry(key(end)).or_default().push(index));
    }
    let mut figures = Vec::new();
    for index in 0..lines.len() {
        let mut points = std::mem::take(&mut lines[index]);
        // It grows at one end and then at the other. A line that has been taken is empty.
        for _ in 0..2 {
            while let Some(end) = points.last().map(|&end| key(end))
                && let Some(next) = ends.get_mut(&end).and_then(Vec::pop)
            {
                let mut next = std::mem::take(&mut lines[next]);
                if next.first().is_some_and(|&first| key(first) != end) {
                    next.reverse();
                }
                points.extend(next.iter().skip(1));
            }
            points.reverse();
        }
        if let [first, .., last] = points[..] {
            figures.push(Figure::Line { is_closed: key(first) == key(last), points });
        }
    }
    figures
}
