//! The outlines of a fluid, by marching squares on a sparse grid.

use std::collections::BTreeMap;

use jostle2d_math::{Real, Vector, max};

use crate::system::Particles;

/// In cells, of which a point's radius is one: how far a point's field reaches. With the level, it is such that a lone drop
/// is as large as its point, and a flat surface lies at the tops of its points.
const REACH: Real = 2.6;
const LEVEL: Real = 0.75;

/// Nodes to the side of a tile. Each tile also has the first row and column of its neighbours.
const SIDE: i64 = 32;
const STRIDE: usize = SIDE as usize + 1;

/// In cells. Points beyond this are not drawn.
const FARTHEST: Real = 1e15;

/// A side of a cell: its lower or left node, and whether it is upright.
type Side = ([i64; 2], bool);

impl Particles {
    /// The outlines of a fluid, `alpha` of the way through the last step. Those round it run counter-clockwise, and those of
    /// its holes clockwise. A system that is no fluid has none.
    pub fn surface(&self, alpha: Real) -> Vec<Vec<Vector>> {
        let Some(fluid) = self.settings.fluid else { return Vec::new() };
        let mut tiles = BTreeMap::<[i64; 2], Vec<Real>>::new();
        let places = self.points.live().filter_map(|slot| self.position_at(self.points.id(slot), alpha));
        places
            .map(|place| place / fluid.radius)
            .filter(|place| place.amax() < FARTHEST)
            .for_each(|place| spread(place, &mut tiles));
        let mut edges = BTreeMap::new();
        tiles.iter().for_each(|(tile, field)| march(tile.map(|index| index * SIDE), field, &mut edges));

        let mut outlines = Vec::new();
        while let Some((_, (first, mut next))) = edges.pop_first() {
            let mut outline = vec![first * fluid.radius];
            while let Some((corner, after)) = edges.remove(&next) {
                outline.push(corner * fluid.radius);
                next = after;
            }
            outlines.push(outline);
        }
        outlines
    }
}

/// Adds a point's field to the nodes round it.
fn spread(place: Vector, tiles: &mut BTreeMap<[i64; 2], Vec<Real>>) {
    let [[left, right], [bottom, top]] =
        [place.x, place.y].map(|middle| [(middle - REACH).ceil() as i64, (middle + REACH).floor() as i64]);
    for row in (bottom - 1).div_euclid(SIDE)..=top.div_euclid(SIDE) {
        for column in (left - 1).div_euclid(SIDE)..=right.div_euclid(SIDE) {
            let field = tiles.entry([column, row]).or_insert_with(|| vec![0.0; STRIDE * STRIDE]);
            for y in bottom.max(row * SIDE)..=top.min((row + 1) * SIDE) {
                for x in left.max(column * SIDE)..=right.min((column + 1) * SIDE) {
                    let squared = (Vector::new(x as Real, y as Real) - place).norm_squared();
                    let rest = max(1.0 - squared / (REACH * REACH), 0.0);
                    field[(y - row * SIDE) as usize * STRIDE + (x - column * SIDE) as usize] += rest * rest;
                }
            }
        }
    }
}

/// For each side through which the outline enters a cell of this tile: where, and the side through which it leaves.
fn march([left, bottom]: [i64; 2], field: &[Real], edges: &mut BTreeMap<Side, (Vector, Side)>) {
    for (row, column) in (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| (row, column))) {
        let at = row as usize * STRIDE + column as usize;
        // Counter-clockwise, and each side starts from the corner of its index.
        let values = [at, at + 1, at + 1 + STRIDE, at + STRIDE].map(|node| field[node]);
        let is_wet = values.map(|value| value > LEVEL);
        if is_wet == [is_wet[0]; 4] {
            continue;
        }
        let (x, y) = (left + column, bottom + row);
        let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]].map(|[x, y]| Vector::new(x as Real, y as Real));
        let sides = [([x, y], false), ([x + 1, y], true), ([x, y + 1], false), ([x, y], true)];
        for from in (0..4).filter(|&side| is_wet[side] && !is_wet[(side + 1) % 4]) {
            let (next, to) = ((from + 1) % 4, (from + 1..).find(|side| is_wet[(side + 1) % 4]).unwrap_or(from) % 4);
            let share = (values[from] - LEVEL) / (values[from] - values[next]);
            edges.insert(sides[from], (corners[from].lerp(&corners[next], share), sides[to]));
        }
    }
}
