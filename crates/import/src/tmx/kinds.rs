//! What a tile adds to its layer, worked out once for all the cells that have it.

use std::collections::BTreeMap;

use jostle2d_dynamics::BodyType;
use jostle2d_geometry::{FillRule, Form, Geometry};
use jostle2d_math::{Vector, min};
use kurbo::{Point, Rect, Size, Vec2};
use tiled::{LayerTile, TileRenderSize};

use super::artwork::Artwork;
use super::{Reader, Scope};
use crate::error::Result;
use crate::figure::Figure;
use crate::settings::{Settings, SurfaceKey};
use crate::solid::{self, Solid};
use crate::tile_layer::Kind;
use crate::units::is_in_reach;

/// In pixels: a corner that is nearer than this to its tile's edge was meant to be on it. Shapes that are drawn
/// without snapping miss by a tenth or two, which would leave a step at every join.
const NEAR_EDGE: f64 = 0.5;

/// As a share of the tile: the same, for tiles of few pixels.
const NEAR_EDGE_SHARE: f64 = 1.0 / 32.0;

/// In pixels: what rounding leaves between an outline and the cell that it fills.
const ROUNDING: f64 = 1e-3;

/// The different settings among a layer's tiles. Only shapes of the same are merged.
#[derive(Default)]
pub(super) struct Surfaces {
    pub(super) all: Vec<Settings>,
    indices: BTreeMap<SurfaceKey, usize>,
}

impl Surfaces {
    fn index(&mut self, settings: Settings) -> usize {
        *self.indices.entry(settings.surface_key()).or_insert_with(|| {
            self.all.push(settings);
            self.all.len() - 1
        })
    }
}

impl Reader {
    pub(super) fn kind(
        &mut self,
        tile: LayerTile<'_>,
        artwork: &Artwork,
        scope: &Scope,
        surfaces: &mut Surfaces,
    ) -> Result<Kind> {
        let (tileset, cell) = (tile.get_tileset(), self.cell_size);
        let properties = artwork.properties.within(&scope.properties);
        let (class, fills, figures) = (artwork.class.clone(), Vec::new(), Vec::new());
        let mut kind = Kind { tileset: tileset.name.clone(), id: tile.id(), class, properties, fills, figures };

        // A tile of another size than its cell stands in the cell's lower left corner.
        let size = if tileset.tile_render_size == TileRenderSize::Grid { cell } else { artwork.size };
        let target = size.to_rect() + Vec2::new(0.0, cell.height - size.height);
        let placement = artwork.placement(target, [tile.flip_h, tile.flip_v, tile.flip_d]);

        let mut areas: BTreeMap<usize, Vec<Vec<Point>>> = BTreeMap::new();
        for (figure, settings) in &artwork.figures {
            self.draft.corners.spend(figure.point_count())?;
            let settings = settings.within(&kind.properties.settings);
            if settings.is_left_out() {
                continue;
            }
            if settings.implied_type() == BodyType::Dynamic {
                self.draft
                    .report
                    .tell(&scope.owner(), "a tile layer cannot be dynamic; place a tile as an object for that");
            }
            let is_round = matches!(figure, Figure::Box { rounding, .. } if *rounding != Vec2::ZERO);
            let figure =
                if is_round { figure.clone() } else { snapped(figure.flattened(&self.draft.scale), artwork.size) };
            let figure = figure.moved(placement);
            if !is_in_reach(figure.bounds()) {
                self.draft
                    .report
                    .tell(&artwork.owner, "a collision shape reaches farther than 1e9 pixels, and is left out");
            } else if !self.draft.solids(&figure, &artwork.owner)?.is_empty() {
                let surface = surfaces.index(settings);
                match self.rings(&figure) {
                    Some(rings) => areas.entry(surface).or_default().extend(rings),
                    None => kind.figures.push((surface, figure)),
                }
            }
        }
        for (surface, parts) in areas {
            // Several shapes may fill the cell together.
            let rings = solid::fill(&parts, FillRule::NonZero).map_or(parts, |whole| rings_of(&whole));
            if fills_cell(&rings, cell.to_rect()) {
                kind.fills.push(surface);
            } else {
                kind.figures.push((surface, Figure::Area { rings, rule: FillRule::NonZero }));
            }
        }
        Ok(kind)
    }

    /// Rings that add up with those of other tiles, whichever way the figure was drawn or flipped. Lines have none,
    /// and circles and capsules are better left round.
    fn rings(&self, figure: &Figure) -> Option<Vec<Vec<Point>>> {
        match figure {
            Figure::Line { .. } => None,
            Figure::Box { frame, rounding } if Solid::exact(*frame, *rounding, &self.draft.scale).is_some() => None,
            Figure::Box { .. } => self.rings(&figure.flattened(&self.draft.scale)),
            Figure::Area { rings, rule } => solid::fill(rings, *rule).ok().map(|polygons| rings_of(&polygons)),
        }
    }
}

/// Outlines run one way, and holes the other.
fn rings_of(polygons: &[Geometry]) -> Vec<Vec<Point>> {
    let point = |vertex: &Vector| Point::new(vertex.x.into(), vertex.y.into());
    let mut rings = Vec::new();
    for geometry in polygons {
        if let Form::Polygon(polygon) = geometry.form() {
            rings.push(polygon.vertices().iter().map(point).collect());
            rings.extend(polygon.holes().iter().map(|hole| hole.iter().rev().map(point).collect()));
        }
    }
    rings
}

fn fills_cell(rings: &[Vec<Point>], cell: Rect) -> bool {
    let is_at = |at: f64, sides: [f64; 2]| sides.iter().any(|side| (at - side).abs() < ROUNDING);
    let is_corner = |point: &Point| is_at(point.x, [cell.x0, cell.x1]) && is_at(point.y, [cell.y0, cell.y1]);
    matches!(rings, [ring] if ring.len() == 4 && ring.iter().all(is_corner))
}

fn snapped(figure: Figure, tile: Size) -> Figure {
    let snap = |at: f64, side: f64| {
        [0.0, side].into_iter().find(|edge| (at - edge).abs() < min(NEAR_EDGE, NEAR_EDGE_SHARE * side)).unwrap_or(at)
    };
    let mut snapped = figure.clone();
    snapped.edit_points(|point| Point::new(snap(point.x, tile.width), snap(point.y, tile.height)));
    // A strip along the edge that is thinner than that was meant, too.
    if matches!(snapped, Figure::Area { .. }) && snapped.bounds().is_zero_area() { figure } else { snapped }
}
