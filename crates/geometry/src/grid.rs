//! Tile maps. Only the cells at a surface are pieces, so solid ground costs one bit a cell.

use std::sync::Arc;

use jostle2d_base::{Persist, Result, finite, positive, require};
use jostle2d_math::{Aabb, Pose, Real, Vector};

use crate::piece::{Piece, Role};
use crate::{Form, Geometry};

/// 32 MB of bits.
const MOST_CELLS: u64 = 1 << 28;

/// Cells that are solid or empty. See [`Geometry::grid`].
#[derive(Clone, Debug, PartialEq)]
pub struct TileGrid {
    columns: u32,
    rows: u32,
    cell_size: Vector,
    /// Row by row. Clones share them until one is edited.
    bits: Arc<[u64]>,
}

impl Geometry {
    /// A tile map. Cell `(column, row)` has its lower corner at `column` cell widths along x and `row` cell heights
    /// along y, and is solid if `is_solid` says so. Nothing catches on the joins between cells.
    ///
    /// # Errors
    ///
    /// If the cells are not from 1 to 2^28, or their size is not above zero.
    pub fn grid(
        columns: u32,
        rows: u32,
        cell_size: impl Into<Vector>,
        mut is_solid: impl FnMut(u32, u32) -> bool,
    ) -> Result<Self> {
        let (cell_size, cells) = (cell_size.into(), u64::from(columns) * u64::from(rows));
        require((1..=MOST_CELLS).contains(&cells), "a grid", "must have from 1 to 2^28 cells")?;
        let mut bits = vec![0; cells.div_ceil(64) as usize];
        let mut grid = TileGrid { columns, rows, cell_size, bits: Arc::new([]) }.resized(cell_size)?;
        for (index, (column, row)) in grid.cells().enumerate() {
            bits[index / 64] |= u64::from(is_solid(column, row)) << (index % 64);
        }
        grid.bits = bits.into();
        Ok(Self { form: Form::Grid(grid.into()) })
    }
}

#[doc(hidden)]
impl Persist for TileGrid {
    fn save(&self, bytes: &mut Vec<u8>) {
        ([self.columns, self.rows], self.cell_size, self.bits.clone()).save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        let ([columns, rows], cell_size, bits) = <([u32; 2], Vector, Arc<[u64]>)>::load(bytes)?;
        let cells = u64::from(columns) * u64::from(rows);
        require(
            (1..=MOST_CELLS).contains(&cells) && bits.len() as u64 == cells.div_ceil(64),
            "a grid",
            "must be whole",
        )?;
        Self { columns, rows, cell_size, bits }.resized(cell_size)
    }
}

impl TileGrid {
    /// How many cells there are along x.
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// How many cells there are along y.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The width and height of a cell.
    pub fn cell_size(&self) -> Vector {
        self.cell_size
    }

    /// Whether a cell is solid. One outside the grid is not.
    pub fn is_solid(&self, column: u32, row: u32) -> bool {
        self.index(column, row).is_some_and(|index| self.bits[index / 64] >> (index % 64) & 1 == 1)
    }

    /// The column and row of the cell that holds a point of the grid's frame.
    pub fn cell_at(&self, point: impl Into<Vector>) -> Option<[u32; 2]> {
        let cell = point.into().component_div(&self.cell_size);
        let (column, row) = (cell.x as u32, cell.y as u32);
        self.index(column, row).filter(|_| cell.x >= 0.0 && cell.y >= 0.0).map(|_| [column, row])
    }

    /// The same cells at another size.
    pub(crate) fn resized(&self, cell_size: Vector) -> Result<Self> {
        positive("cell width", cell_size.x).and(positive("cell height", cell_size.y))?;
        let grid = Self { cell_size, ..self.clone() };
        finite("the size of a grid", grid.size().max()).map(|_| grid)
    }

    fn size(&self) -> Vector {
        self.cell_size.component_mul(&Vector::new(self.columns as Real, self.rows as Real))
    }

    fn index(&self, column: u32, row: u32) -> Option<usize> {
        (column < self.columns && row < self.rows).then(|| row as usize * self.columns as usize + column as usize)
    }

    fn cells(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
    }

    /// The box around all cells, solid or not.
    pub(crate) fn aabb(&self, pose: &Pose) -> Aabb {
        let size = self.size();
        Aabb::new(pose.position, pose.to_world(size))
            .union(&Aabb::new(pose.to_world([size.x, 0.0]), pose.to_world([0.0, size.y])))
    }

    pub(crate) fn pieces(&self, offset: Pose) -> impl Iterator<Item = Piece> + '_ {
        self.cells().filter_map(move |(column, row)| self.piece(column, row, offset))
    }

    /// A cell's piece, if it is solid and has an empty neighbour.
    fn piece(&self, column: u32, row: u32, offset: Pose) -> Option<Piece> {
        if !self.is_solid(column, row) || around(column, row).all(|(column, row)| self.is_solid(column, row)) {
            return None;
        }
        let corner = |(right, up): (u32, u32)| {
            self.cell_size.component_mul(&Vector::new((column + right) as Real, (row + up) as Real))
        };
        Some(Piece::polygon(&[(0, 0), (1, 0), (1, 1), (0, 1)].map(corner), 0.0, offset).with_role(Role::Part))
    }
}

/// For a grid, a piece that covers all its cells. It is not solid: it lets queries and sensors find what is buried.
pub fn interior(geometry: &Geometry, offset: Pose) -> Option<Piece> {
    let Form::Grid(grid) = &geometry.form else { return None };
    let corners =
        crate::piece::rectangle_corners(grid.size().x, grid.size().y).map(|corner| corner + grid.size() * 0.5);
    Some(Piece::polygon(&corners, 0.0, offset).into_interior(grid.cell_size.min()))
}

/// A cell and its eight neighbours. Those before the first column or row wrap round to far outside.
fn around(column: u32, row: u32) -> impl Iterator<Item = (u32, u32)> {
    (-1..=1)
        .flat_map(move |up| (-1..=1).map(move |right| (column.wrapping_add_signed(right), row.wrapping_add_signed(up))))
}

/// Fills or empties a cell of a grid, and hands `changed` each piece that comes (`true`) or goes with that.
pub fn set_cell(
    geometry: &mut Geometry,
    [column, row]: [u32; 2],
    is_solid: bool,
    offset: Pose,
    mut changed: impl FnMut(Piece, bool),
) -> Result<()> {
    let Form::Grid(grid) = &mut geometry.form else {
        return require(false, "a shape with cells", "must be a grid");
    };
    let Some(index) = grid.index(column, row) else { return require(false, "a cell", "must lie within the grid") };
    if grid.is_solid(column, row) == is_solid {
        return Ok(());
    }
    let nearby = |grid: &TileGrid| {
        around(column, row).map(|(column, row)| grid.piece(column, row, offset)).collect::<smallvec::SmallVec<[_; 9]>>()
    };
    let before = nearby(grid);
    Arc::make_mut(&mut Arc::make_mut(grid).bits)[index / 64] ^= 1 << (index % 64);
    for change in before.into_iter().zip(nearby(grid)) {
        match change {
            (None, Some(piece)) => changed(piece, true),
            (Some(piece), None) => changed(piece, false),
            _ => {}
        }
    }
    Ok(())
}
