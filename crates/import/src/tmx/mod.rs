//! Tiled maps. The `tiled` crate reads them, once they have been checked and tidied.

mod artwork;
mod cells;
mod kinds;
mod layer;
mod merge;
mod objects;
mod properties;
mod tidy;

use std::path::Path;

use kurbo::{Rect, Size, Vec2};
use tiled::{Layer, LayerType, Map};

use self::artwork::Gallery;
use crate::draft::Draft;
use crate::error::{Error, Result};
use crate::files::Files;
use crate::limits::{self, Allowance};
use crate::report::Report;
use crate::units::Scale;
use crate::xml::Xml;
use crate::{Properties, Units, figure};

pub(crate) fn read(path: &Path, xml: &Xml<'_>, files: Files<'_>, units: Units) -> Result<(Draft, Properties)> {
    if let Some(other) = xml.root().attribute("orientation").filter(|&orientation| orientation != "orthogonal") {
        return Err(Error::new(format_args!("only orthogonal maps are supported, and this one is {other:?}")));
    }
    let mut report = Report::default();
    let map = load(&tidy::documents(path, xml, files, &mut report)?)?;
    if map.tile_width == 0 || map.tile_height == 0 {
        return Err(Error::new("the map's tilewidth and tileheight must be above zero"));
    }
    let cell_size = Size::new(map.tile_width.into(), map.tile_height.into());
    let properties = properties::read(&map.properties, "the map", &mut report);
    let draft = Draft::new(Scale::new(units, page(&map, cell_size))?, report);
    let mut reader = Reader { draft, gallery: Gallery::default(), cell_size, grid_cells: limits::GRID_CELLS };
    let outermost = Scope { properties, ..Scope::default() };
    map.layers().try_for_each(|layer| reader.layer(layer, &outermost))?;
    Ok((reader.draft, outermost.properties))
}

/// The documents name each other by their index, and the first is the map.
fn load(documents: &[String]) -> Result<Map> {
    let find = |path: &Path| {
        let document = path.to_str().and_then(|name| documents.get(name.parse::<usize>().ok()?));
        document.map(String::as_bytes).ok_or(std::io::Error::from(std::io::ErrorKind::NotFound))
    };
    let map = tiled::Loader::with_reader(find).load_tmx_map("0");
    map.map_err(|error| Error::new(format_args!("the map, or a tileset or template of it, is damaged: {error}")))
}

/// The size that an infinite map states has nothing to do with where its tiles are.
fn page(map: &Map, cell_size: Size) -> Rect {
    let mut boxes = Vec::new();
    let mut layers: Vec<_> = map.layers().filter(|_| map.infinite()).collect();
    while let Some(layer) = layers.pop() {
        match layer.layer_type() {
            LayerType::Group(group) => layers.extend(group.layers()),
            LayerType::Tiles(tiles) => {
                let cell =
                    |[row, column]: [i32; 2]| Rect::from_origin_size((f64::from(column), f64::from(row)), (1.0, 1.0));
                boxes.extend(layer::placed_tiles(&tiles).map(|(at, _)| cell(at)).reduce(|all, one| all.union(one)));
            }
            _ => {}
        }
    }
    if boxes.is_empty() {
        boxes.push(Rect::new(0.0, 0.0, map.width.into(), map.height.into()));
    }
    let (Rect { x0, y0, x1, y1 }, Size { width, height }) = (figure::union(boxes.into_iter()), cell_size);
    Rect::new(x0 * width, y0 * height, x1 * width, y1 * height)
}

/// A layer, with what it has from the groups around it.
#[derive(Default)]
struct Scope {
    name: String,
    /// In pixels.
    offset: Vec2,
    properties: Properties,
    has_parallax: bool,
}

impl Scope {
    fn owner(&self) -> String {
        format!("layer {:?}", self.name)
    }
}

struct Reader {
    draft: Draft,
    gallery: Gallery,
    /// In pixels.
    cell_size: Size,
    grid_cells: Allowance,
}

impl Reader {
    /// Hidden layers count like any other: a layer that is only there to collide is usually hidden.
    fn layer(&mut self, layer: Layer<'_>, outer: &Scope) -> Result<()> {
        let mut scope = Scope {
            name: layer.name.clone(),
            offset: outer.offset + Vec2::new(layer.offset_x.into(), layer.offset_y.into()),
            properties: Properties::default(),
            has_parallax: outer.has_parallax || [layer.parallax_x, layer.parallax_y] != [1.0; 2],
        };
        let (owner, report) = (scope.owner(), &mut self.draft.report);
        scope.properties = properties::read(&layer.properties, &owner, report).within(&outer.properties);
        let settings = &mut scope.properties.settings;
        match layer.layer_type() {
            LayerType::Group(group) => return group.layers().try_for_each(|inner| self.layer(inner, &scope)),
            LayerType::Image(_) if !settings.is_left_out() => {
                report.tell(&owner, "an image has no outline, and is left out")
            }
            _ if scope.has_parallax && settings.collides.is_none() => {
                report.tell(
                    &owner,
                    "it scrolls with parallax, so it does not collide unless its property collides is true",
                );
                settings.collides = Some(false);
            }
            _ => {}
        }
        match layer.layer_type() {
            LayerType::Tiles(tiles) if !settings.is_left_out() => self.tile_layer(&tiles, &layer.user_type, &scope),
            LayerType::Objects(objects) => objects.objects().try_for_each(|object| self.object(object, &scope)),
            _ => Ok(()),
        }
    }
}
