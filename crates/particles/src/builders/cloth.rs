use jostle2d_base::{PointId, Result, require, setters};
use jostle2d_math::{Real, Vector};

use super::check_count;
use crate::parts::{Link, Point};
use crate::system::Particles;

/// A grid of points, linked along its rows and columns.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Cloth {
    corners: [Vector; 2],
    columns: usize,
    rows: usize,
    point: Point,
    link: Link,
    shear: Option<Link>,
    bend: Option<Link>,
}

impl Cloth {
    /// A cloth of `columns` by `rows` points with rigid links. Its first row runs along x from `corner`.
    pub fn new(corner: impl Into<Vector>, opposite: impl Into<Vector>, columns: usize, rows: usize) -> Self {
        let corners = [corner.into(), opposite.into()];
        Self { corners, columns, rows, point: Point::default(), link: Link::rigid(), shear: None, bend: None }
    }

    setters! {
        /// What each point is like, but for its position.
        fn point(point: Point) => point = point;
        /// What the links along the rows and columns are like.
        fn link(link: Link) => link = link;
        /// Adds links across both diagonals of each cell. Rigid ones would make a plate, so they are usually springs.
        /// Like those that bend, they do not collide.
        fn shear(link: Link) => shear = Some(link.collides(false));
        /// Adds links to the next point but one along each row and column, which resist folding.
        fn bend(link: Link) => bend = Some(link.collides(false));
    }
}

impl Particles {
    /// Adds a cloth, and returns its points row by row.
    ///
    /// # Errors
    ///
    /// If it has under two columns or rows, too many points, or a number out of range.
    pub fn add_cloth(&mut self, cloth: Cloth) -> Result<Vec<PointId>> {
        let Cloth { corners: [corner, opposite], columns, rows, .. } = cloth;
        require(columns >= 2 && rows >= 2, "a cloth", "must have at least two columns and two rows")?;
        check_count(columns.saturating_mul(rows))?;
        // Each kind of link joins these two places of a window that slides over the grid.
        let kinds = [
            (Some(cloth.link), [[0, 0], [1, 0]]),
            (Some(cloth.link), [[0, 0], [0, 1]]),
            (cloth.shear, [[0, 0], [1, 1]]),
            (cloth.shear, [[1, 0], [0, 1]]),
            (cloth.bend, [[0, 0], [2, 0]]),
            (cloth.bend, [[0, 0], [0, 2]]),
        ];
        kinds.iter().filter_map(|(link, _)| *link).try_for_each(|link| link.check())?;
        let cell = (opposite - corner).component_div(&Vector::new((columns - 1) as Real, (rows - 1) as Real));
        let place = |i: usize| corner + cell.component_mul(&Vector::new((i % columns) as Real, (i / columns) as Real));
        let points = self.add_points((0..columns * rows).map(place), cloth.point)?;
        for (link, window) in kinds {
            for index in 0..points.len() {
                let ends = window.map(|[across, down]| {
                    let (column, row) = (index % columns + across, index / columns + down);
                    (column < columns && row < rows).then(|| points[row * columns + column])
                });
                if let (Some(link), [Some(a), Some(b)]) = (link, ends) {
                    self.add_link(a, b, link)?;
                }
            }
        }
        Ok(points)
    }
}
