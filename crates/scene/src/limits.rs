//! Limits on what a scene's outlines come to, which can be far more than the size of its file suggests.

use jostle2d_geometry::internal::FlatPath;

use crate::fault::{At, Fault, Result, each};
use crate::format::{Body, Command, Document, Geometry};
use crate::outlines;

/// Of one polygon with its holes, or one SVG path. Cutting an outline into parts takes more than linear time.
const MOST_IN_AN_OUTLINE: usize = 100_000;

/// Vertices of polygons, paths and chains, heights, and cells at a surface. Each takes some hundred bytes in a world.
const MOST_PIECES: usize = 2_000_000;

/// Solid or not. That is a map of 8,000 tiles by 8,000.
const MOST_CELLS: usize = 64_000_000;

/// Refuses a scene that is too large to build, before any of it is built.
pub(crate) fn check(document: &Document) -> Result<()> {
    let mut tally = Tally::default();
    each("bodies", &document.bodies, |_, body| tally.add_body(body))?;
    each("actions", &document.actions, |_, action| match &action.command {
        Command::AddBody { body } => tally.add_body(body).at("body"),
        _ => Ok(()),
    })
}

#[derive(Default)]
struct Tally {
    pieces: usize,
    cells: usize,
}

impl Tally {
    fn add_body(&mut self, body: &Body) -> Result<()> {
        each("shapes", &body.shapes, |_, shape| match &shape.geometry {
            Geometry::Polygon { vertices, holes, parts } => {
                self.add_outline(vertices.len() + holes.iter().flatten().map(Vec::len).sum::<usize>())
                    .at("vertices")?;
                self.add_pieces(parts.as_ref().map_or(0, Vec::len)).at("parts")
            }
            &Geometry::Svg { ref path, scale, tolerance, .. } => {
                let tolerance = outlines::svg_tolerance(scale, tolerance)?;
                self.add_outline(FlatPath::new(path, tolerance).at("path")?.point_count()).at("path")
            }
            Geometry::Chain { vertices, .. } => self.add_pieces(vertices.len()).at("vertices"),
            Geometry::Heightfield { heights, .. } => self.add_pieces(heights.len()).at("heights"),
            Geometry::Grid { cells, .. } => self.add_grid(cells).at("cells"),
            _ => Ok(()),
        })
    }

    fn add_outline(&mut self, vertices: usize) -> Result<()> {
        within(vertices, MOST_IN_AN_OUTLINE, "vertices in one outline").and(self.add_pieces(vertices))
    }

    fn add_grid(&mut self, rows: &[String]) -> Result<()> {
        self.cells += rows.len() * rows[0].len();
        within(self.cells, MOST_CELLS, "cells in a scene")?;
        (0..rows.len()).try_for_each(|row| self.add_pieces(surface_cells(rows, row)))
    }

    fn add_pieces(&mut self, count: usize) -> Result<()> {
        self.pieces += count;
        within(self.pieces, MOST_PIECES, "vertices, heights and surface cells in a scene")
    }
}

/// How many solid cells of a row have an empty neighbour, or lie at the edge.
fn surface_cells(rows: &[String], row: usize) -> usize {
    let solid = rows[row].bytes().filter(|&cell| cell == b'#').count();
    let Some([above, own, below]) = rows.get(row.wrapping_sub(1)..row + 2) else { return solid };
    let [above, own, below] = [above, own, below].map(|cells| cells.as_bytes().windows(3));
    solid - above.zip(own).zip(below).filter(|&((a, b), c)| [a, b, c] == [b"###"; 3]).count()
}

fn within(count: usize, limit: usize, what: &str) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Fault::new(format!("goes past the limit of {limit} {what}"))) }
}
