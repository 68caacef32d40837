//! A tile layer as one body.

use std::collections::HashMap;

use jostle2d_dynamics::BodyType;
use jostle2d_world::Body;
use tiled::{ChunkData, LayerTile};

use super::kinds::Surfaces;
use super::{Reader, Scope};
use crate::draft::{Plan, Source};
use crate::error::Result;
use crate::tile_layer::{Cell, TileLayer};
use crate::{Object, figure};

/// The cells that hold a tile, in the order of reading within each chunk.
pub(super) fn placed_tiles<'a, 'm>(
    layer: &'a tiled::TileLayer<'m>,
) -> Box<dyn Iterator<Item = (Cell, LayerTile<'m>)> + 'a> {
    let block = |rows: u32, columns: u32| {
        (0..rows as i32).flat_map(move |row| (0..columns as i32).map(move |column| [row, column]))
    };
    match layer {
        // A layer of no width may state any height.
        tiled::TileLayer::Finite(layer) if layer.width() == 0 => Box::new(std::iter::empty()),
        tiled::TileLayer::Finite(layer) => Box::new(
            block(layer.height(), layer.width())
                .filter_map(|[row, column]| Some(([row, column], layer.get_tile(column, row)?))),
        ),
        tiled::TileLayer::Infinite(layer) => {
            // They come in a hash map's order.
            let mut chunks: Vec<_> = layer.chunks().collect();
            chunks.sort_by_key(|&((x, y), _)| (y, x));
            Box::new(chunks.into_iter().flat_map(move |((x, y), chunk)| {
                let (top, left) = (y * ChunkData::HEIGHT as i32, x * ChunkData::WIDTH as i32);
                let tile = move |[row, column]: Cell| Some(([top + row, left + column], chunk.get_tile(column, row)?));
                block(ChunkData::HEIGHT, ChunkData::WIDTH).filter_map(tile)
            }))
        }
    }
}

impl Reader {
    pub(super) fn tile_layer(&mut self, source: &tiled::TileLayer<'_>, class: &str, scope: &Scope) -> Result<()> {
        let mut surfaces = Surfaces::default();
        let layer = self.gather(source, scope, &mut surfaces)?;
        let solids = self.merge(&layer, &scope.owner())?;
        if solids.is_empty() {
            return Ok(());
        }
        let (contents, scale) = (&mut self.draft.contents, &self.draft.scale);
        let is_kinematic = scope.properties.settings.body_type == Some(BodyType::Kinematic);
        let first = contents.sources.len();
        let shapes = solids
            .into_iter()
            .map(|(surface, solid)| (surfaces.all[surface].shape(solid, 0.0, scale), first + surface));
        contents.plans.push(Plan {
            body: if is_kinematic { Body::kinematic() } else { Body::fixed() },
            shapes: shapes.collect(),
        });

        let (object, index) = (contents.objects.len(), contents.layers.len());
        contents
            .sources
            .extend((0..surfaces.all.len()).map(|surface| Source { object, tiles: Some((index, surface)) }));
        contents.layers.push(layer);
        contents.objects.push(Object {
            name: scope.name.clone(),
            class: class.to_owned(),
            layer: scope.name.clone(),
            properties: scope.properties.clone(),
            ..Object::default()
        });
        Ok(())
    }

    /// Finds the tiles that collide, and their kinds.
    fn gather(&mut self, source: &tiled::TileLayer<'_>, scope: &Scope, surfaces: &mut Surfaces) -> Result<TileLayer> {
        let (mut tiles, mut kinds, mut indices) = (Vec::new(), Vec::new(), HashMap::new());
        let (mut strays, mut first_stray, mut has_decor) = (0, None, false);
        for (cell, tile) in placed_tiles(source) {
            let key = (tile.tileset_index(), tile.id(), [tile.flip_h, tile.flip_v, tile.flip_d]);
            let index = match indices.get(&key) {
                Some(&index) => index,
                None => {
                    let Some(artwork) = self.gallery.tile(tile.get_tileset(), tile.id(), &mut self.draft.report) else {
                        (strays, first_stray) = (strays + 1, first_stray.or(Some(cell)));
                        continue;
                    };
                    self.draft.corners.spend(1)?;
                    let kind = self.kind(tile, &artwork, scope, surfaces)?;
                    has_decor |= !kind.properties.settings.is_left_out();
                    let index = (!kind.fills.is_empty() || !kind.figures.is_empty()).then_some(kinds.len() as u32);
                    kinds.extend(index.map(|_| kind));
                    *indices.entry(key).or_insert(index)
                }
            };
            tiles.extend(index.map(|index| (cell, index)));
        }
        let (owner, report) = (scope.owner(), &mut self.draft.report);
        if let Some([row, column]) = first_stray {
            let place = format!("{strays} in all, the first at column {column}, row {row}");
            report.tell(&owner, format_args!("tiles that are in no tileset are left out: {place}"));
        }
        if has_decor && tiles.is_empty() {
            report.tell(&owner, "none of its tiles has a collision shape, so it is left out");
        }
        tiles.sort_unstable();
        let boxes = kinds.iter().flat_map(|kind| &kind.figures).map(|(_, figure)| figure.bounds());
        let reach = figure::union(boxes.chain([self.cell_size.to_rect()]));
        let offset = scope.offset - self.draft.scale.origin.to_vec2();
        Ok(TileLayer { name: scope.name.clone(), cell_size: self.cell_size, offset, tiles, kinds, reach })
    }
}
