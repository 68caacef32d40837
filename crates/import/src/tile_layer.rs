//! What is kept of a tile layer, to tell which tile is at a point of its merged shapes.

use jostle2d_geometry::Form;
use jostle2d_math::{Vector, max, min};
use jostle2d_world::ShapeRef;
use kurbo::{BezPath, ParamCurveNearest, PathEl, Point, Rect, Shape, Size, Vec2};

use crate::Properties;
use crate::figure::Figure;
use crate::units::Scale;

/// As a share of a cell: how far off its tile a point may be. That of a contact lies between the two shapes.
const SLACK: f64 = 0.5;

/// A tile in a layer of a map.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tile<'a> {
    /// The name of the layer.
    pub layer: &'a str,
    /// As Tiled counts: from 0 at the left. An infinite map has negative ones too.
    pub column: i32,
    /// In the same way, from the top.
    pub row: i32,
    /// The middle of that cell, in the world.
    pub center: Vector,
    /// The name of its tileset.
    pub tileset: &'a str,
    /// Its number in the tileset, from 0.
    pub id: u32,
    /// Its class in the tileset.
    pub class: &'a str,
    /// Its own, and those of its tileset, its layer, the groups around that, and the map.
    pub properties: &'a Properties,
}

/// A row and a column, which sort in the order of reading.
pub(crate) type Cell = [i32; 2];

/// A tile of a tileset, flipped in one way, as it is in one layer.
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(crate) tileset: String,
    pub(crate) id: u32,
    pub(crate) class: String,
    pub(crate) properties: Properties,
    /// The surfaces with which it fills just its cell.
    pub(crate) fills: Vec<usize>,
    /// Its other figures, each with its surface, in pixels from the upper left corner of its cell.
    pub(crate) figures: Vec<(usize, Figure)>,
}

#[derive(Clone, Debug)]
pub(crate) struct TileLayer {
    pub(crate) name: String,
    /// In pixels.
    pub(crate) cell_size: Size,
    /// From the body's origin to the upper left corner of cell (0, 0), in pixels.
    pub(crate) offset: Vec2,
    /// The tiles that collide, in order, each with the index of its kind.
    pub(crate) tiles: Vec<(Cell, u32)>,
    pub(crate) kinds: Vec<Kind>,
    /// The box around a cell and the figures of all kinds.
    pub(crate) reach: Rect,
}

impl TileLayer {
    /// A cell's upper left corner, in pixels from the body's origin.
    pub(crate) fn corner(&self, [row, column]: Cell) -> Vec2 {
        self.offset + Vec2::new(f64::from(column) * self.cell_size.width, f64::from(row) * self.cell_size.height)
    }

    pub(crate) fn tile_at(
        &self,
        shape: ShapeRef<'_>,
        surface: usize,
        point: Vector,
        scale: &Scale,
    ) -> Option<Tile<'_>> {
        let point = scale.to_pixels(shape.body().to_local(point)).to_point();
        let square = self.cell_size.to_rect();
        let middle = |cell| scale.vector(self.corner(cell) + square.center().to_vec2());
        let slack = SLACK * min(square.width(), square.height());
        let is_grid = matches!(shape.geometry().form(), Form::Grid(_));

        let gap = |&(cell, kind): &(Cell, u32)| {
            let (kind, point) = (&self.kinds[kind as usize], point - self.corner(cell));
            if is_grid {
                // The game may have carved the cell away.
                let is_there =
                    kind.fills.contains(&surface) && shape.geometry().contains(shape.offset().to_local(middle(cell)));
                return is_there.then(|| gap_to_box(square, point));
            }
            let figures = kind.figures.iter().filter(|(own, _)| *own == surface);
            figures.map(|(_, figure)| gap_to_figure(figure, point, scale)).reduce(min)
        };
        let reach = if is_grid { square } else { self.reach }.inflate(slack, slack);
        let near = self.tiles_reaching(point, reach).filter_map(|tile| Some((gap(tile)?, tile)));
        let (_, &(cell, kind)) = near.filter(|&(gap, _)| gap <= slack).min_by(|a, b| a.0.total_cmp(&b.0))?;

        let Kind { tileset, id, class, properties, .. } = &self.kinds[kind as usize];
        let ([row, column], center) = (cell, shape.body().to_world(middle(cell)));
        Some(Tile { layer: &self.name, column, row, center, tileset, id: *id, class, properties })
    }

    /// The tiles for which a box, given from their cell's corner, may hold a point.
    fn tiles_reaching(&self, point: Point, reach: Rect) -> impl Iterator<Item = &(Cell, u32)> {
        let (point, Size { width, height }) = (point - self.offset, self.cell_size);
        let [left, right] = [reach.x1, reach.x0].map(|side| ((point.x - side) / width).floor() as i32);
        let [top, bottom] = [reach.y1, reach.y0].map(|side| ((point.y - side) / height).floor() as i32);
        let row = |tile: Option<&(Cell, u32)>| tile.map_or(0, |&([row, _], _)| row);
        (top.max(row(self.tiles.first()))..=bottom.min(row(self.tiles.last()))).flat_map(move |row| {
            let first = self.tiles.partition_point(|&(cell, _)| cell < [row, left]);
            self.tiles[first..].iter().take_while(move |&&(cell, _)| cell <= [row, right])
        })
    }
}

fn gap_to_box(bounds: Rect, point: Point) -> f64 {
    let beyond = |low: f64, high: f64, at: f64| max(max(low - at, at - high), 0.0);
    crate::figure::length(Vec2::new(beyond(bounds.x0, bounds.x1, point.x), beyond(bounds.y0, bounds.y1, point.y)))
}

/// Zero inside. The rings of a kind's area do not cross, and its holes run the other way.
fn gap_to_figure(figure: &Figure, point: Point, scale: &Scale) -> f64 {
    let trace = |points: &[Point], is_closed: bool| {
        let step = |(index, &point)| if index == 0 { PathEl::MoveTo(point) } else { PathEl::LineTo(point) };
        points.iter().enumerate().map(step).chain(is_closed.then_some(PathEl::ClosePath)).collect::<Vec<_>>()
    };
    let (path, is_filled) = match figure {
        Figure::Box { .. } => return gap_to_figure(&figure.flattened(scale), point, scale),
        Figure::Area { rings, .. } => (rings.iter().flat_map(|ring| trace(ring, true)).collect(), true),
        Figure::Line { points, is_closed } => (BezPath::from_vec(trace(points, *is_closed)), false),
    };
    if is_filled && path.contains(point) {
        return 0.0;
    }
    // The accuracy matters only for curves.
    path.segments().map(|edge| edge.nearest(point, 0.0).distance_sq).fold(f64::INFINITY, min).sqrt()
}
