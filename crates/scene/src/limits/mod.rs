//! Limits on what a scene's outlines come to, which can be far more than the size of its file suggests.
//!
//! Reading a large file takes seconds, so they are checked before that, in one walk over its punctuation. Malformed
//! JSON counts as nothing, and is left for the reader to refuse.

mod skim;

use std::borrow::Cow;

use jostle2d_geometry::internal::FlatPath;
use jostle2d_math::Real;
use serde::Deserialize;

use self::skim::{Place, Skim};
use crate::fault::{self, Fault};
use crate::format::xy;
use crate::json::{Counts, Value, Walk, positive, unquoted};
use crate::{Error, outlines};

/// Of one polygon with its holes, or one SVG path. Cutting an outline into parts takes more than linear time.
const MOST_IN_AN_OUTLINE: usize = 100_000;

/// Vertices of polygons, paths and chains, heights, and cells at a surface. Each takes some hundred bytes in a world.
const MOST_PIECES: usize = 2_000_000;

/// Solid or not. That is a map of 8,000 tiles by 8,000.
const MOST_CELLS: usize = 64_000_000;

/// Of the edges of all SVG paths. Each may become a vertex of two polygons.
const MOST_CROSSINGS: usize = 1_000_000;

/// Refuses a scene that is too large to read or to build, before any of it is read.
pub(crate) fn check(text: &str) -> Result<(), Error> {
    let (mut walk, mut counts) = (Walk::new(text), Counts::default());
    let (mut shape, mut tally) = (Skim::default(), Tally::default());
    while let Some(mark) = walk.next() {
        counts.add(&walk, mark)?;
        if shape.follow(&walk, mark) {
            tally.add_shape(&walk, &shape)?;
        }
    }
    // Crossings take the longest to count, so no other refusal waits for them.
    let mut crossings = 0;
    for (place, path) in tally.paths {
        let counted = path.crossing_count().map_err(Fault::from).and_then(|count| {
            crossings += count;
            within(crossings, MOST_CROSSINGS, "crossings of paths in a scene")
        });
        counted.map_err(|fault| place.error(text, fault))?;
    }
    Ok(())
}

#[derive(Default)]
struct Tally {
    pieces: usize,
    cells: usize,
    paths: Vec<(Place, FlatPath)>,
}

/// Of a grid. A bare `Cow` always copies.
#[derive(Deserialize)]
struct Row<'a>(#[serde(borrow)] Cow<'a, str>);

impl Tally {
    fn add_shape(&mut self, walk: &Walk, shape: &Skim) -> Result<(), Error> {
        let at = |key, added: fault::Result<()>| added.map_err(|fault| shape.place(key).error(walk.text, fault));
        let items = |key| shape.entry(key).items;
        match &*unquoted(shape.text(walk, "type")).unwrap_or_default() {
            "polygon" => {
                at("vertices", self.add_outline(items("vertices") + shape.entry("holes").inner_items))?;
                at("parts", self.add_pieces(items("parts")))
            }
            "svg" => match unquoted(shape.text(walk, "path")).zip(svg_tolerance(walk, shape)) {
                Some((data, tolerance)) => at("path", self.add_path(&data, tolerance, shape.place("path"))),
                None => Ok(()),
            },
            "chain" => at("vertices", self.add_pieces(items("vertices"))),
            "heightfield" => at("heights", self.add_pieces(items("heights"))),
            "grid" => {
                let rows: Vec<Row> = serde_json::from_str(shape.text(walk, "cells")).unwrap_or_default();
                at("cells", self.add_grid(&rows))
            }
            _ => Ok(()),
        }
    }

    fn add_outline(&mut self, vertices: usize) -> fault::Result<()> {
        within(vertices, MOST_IN_AN_OUTLINE, "vertices in one outline").and(self.add_pieces(vertices))
    }

    fn add_path(&mut self, data: &str, tolerance: Real, place: Place) -> fault::Result<()> {
        let path = FlatPath::new(data, tolerance)?;
        self.add_outline(path.point_count())?;
        self.paths.push((place, path));
        Ok(())
    }

    fn add_grid(&mut self, rows: &[Row]) -> fault::Result<()> {
        self.cells += rows.iter().map(|row| row.0.len()).sum::<usize>();
        within(self.cells, MOST_CELLS, "cells in a scene")?;
        (0..rows.len()).try_for_each(|row| self.add_pieces(surface_cells(rows, row)))
    }

    fn add_pieces(&mut self, count: usize) -> fault::Result<()> {
        self.pieces += count;
        within(self.pieces, MOST_PIECES, "vertices, heights and surface cells in a scene")
    }
}

/// None if the reader will refuse the keys that it comes from.
fn svg_tolerance(walk: &Walk, shape: &Skim) -> Option<Real> {
    let value =
        |key| Some(shape.text(walk, key)).filter(|text| !text.is_empty()).and_then(|text| Value::parse(text).ok());
    let (scale, tolerance) = (value("scale").map(xy).transpose(), value("tolerance").map(positive).transpose());
    outlines::svg_tolerance(scale.ok()?, tolerance.ok()?).ok()
}

/// How many solid cells of a row have an empty neighbour, or lie at the edge.
fn surface_cells(rows: &[Row], row: usize) -> usize {
    let solid = rows[row].0.bytes().filter(|&cell| cell == b'#').count();
    let Some([above, own, below]) = rows.get(row.wrapping_sub(1)..row + 2) else { return solid };
    let [above, own, below] = [above, own, below].map(|cells| cells.0.as_bytes().windows(3));
    solid - above.zip(own).zip(below).filter(|&((a, b), c)| [a, b, c] == [b"###"; 3]).count()
}

fn within(count: usize, limit: usize, what: &str) -> fault::Result<()> {
    if count <= limit { Ok(()) } else { Err(Fault::new(format!("goes past the limit of {limit} {what}"))) }
}
