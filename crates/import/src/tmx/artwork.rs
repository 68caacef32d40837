//! A tile as its tileset has it, and how Tiled puts it in a place.

use std::collections::HashMap;
use std::rc::Rc;

use jostle2d_math::min;
use kurbo::{Affine, Rect, Size, Vec2};
use tiled::{FillMode, ObjectShape, Tileset};

use super::{objects, properties};
use crate::Properties;
use crate::figure::{self, Figure};
use crate::report::Report;
use crate::settings::Settings;

pub(super) struct Artwork {
    /// Its name in messages.
    pub(super) owner: String,
    pub(super) class: String,
    /// With those of its tileset.
    pub(super) properties: Properties,
    /// In pixels.
    pub(super) size: Size,
    /// Its collision shapes, in pixels from its upper left corner, each with its own settings.
    pub(super) figures: Vec<(Figure, Settings)>,
    offset: Vec2,
    keeps_proportions: bool,
}

/// Horizontal, vertical and diagonal.
pub(super) type Flips = [bool; 3];

impl Artwork {
    /// From the tile's own pixels to a box that it is drawn in.
    pub(super) fn placement(&self, target: Rect, [horizontal, vertical, diagonal]: Flips) -> Affine {
        let mut stretch = Vec2::new(target.width() / self.size.width, target.height() / self.size.height);
        if self.keeps_proportions {
            stretch = Vec2::splat(min(stretch.x, stretch.y));
        }
        let stretch = Affine::scale_non_uniform(stretch.x, stretch.y);
        let mut middle = target.center() + (stretch * self.offset.to_point()).to_vec2();
        let mut swap = Affine::IDENTITY;
        if diagonal {
            // Width and height change places, and the lower left corner stays.
            middle += Vec2::splat(0.5 * (target.height() - target.width()));
            swap = Affine::new([0.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
        }
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        let mirror = Affine::scale_non_uniform(sign(horizontal), sign(vertical));
        Affine::translate(middle.to_vec2()) * mirror * swap * stretch * Affine::translate(-0.5 * self.size.to_vec2())
    }
}

/// The tiles that have been looked at. A tileset is known by its address, since those of templates have no index.
#[derive(Default)]
pub(super) struct Gallery {
    tiles: HashMap<(*const Tileset, u32), Rc<Artwork>>,
    /// The properties of each, and whether any of its tiles has a collision shape.
    tilesets: HashMap<*const Tileset, (Properties, bool)>,
}

impl Gallery {
    /// A tile, if the tileset has it.
    pub(super) fn tile(&mut self, tileset: &Tileset, id: u32, report: &mut Report) -> Option<Rc<Artwork>> {
        // Tiled counts no tiles in an image that it cannot find.
        let is_uncounted = tileset.tilecount == 0 && tileset.image.is_some();
        let is_collection = tileset.image.is_none() && tileset.tiles().len() >= tileset.tilecount as usize;
        if !(tileset.get_tile(id).is_some() || is_uncounted || (id < tileset.tilecount && !is_collection)) {
            return None;
        }
        let (shared, has_shapes) = self.tilesets.entry(tileset).or_insert_with(|| {
            let is_outline =
                |object: &tiled::ObjectData| !matches!(object.shape, ObjectShape::Point(..) | ObjectShape::Text { .. });
            let has_shapes = tileset.tiles().any(|(_, tile)| collision_objects(&tile).iter().any(is_outline));
            (properties::read(&tileset.properties, &format!("tileset {:?}", tileset.name), report), has_shapes)
        });
        let make = || Rc::new(artwork(tileset, id, shared, *has_shapes, report));
        Some(self.tiles.entry((tileset, id)).or_insert_with(make).clone())
    }
}

fn collision_objects(tile: &tiled::TileData) -> &[tiled::ObjectData] {
    tile.collision.as_ref().map_or(&[], |layer| layer.object_data())
}

fn artwork(tileset: &Tileset, id: u32, shared: &Properties, has_shapes: bool, report: &mut Report) -> Artwork {
    let owner = format!("tile {id} of tileset {:?}", tileset.name);
    let (found, blank) = (tileset.get_tile(id), tiled::TileData::default());
    let tile = found.as_deref().unwrap_or(&blank);
    let mut size = Size::new(tileset.tile_width.max(1).into(), tileset.tile_height.max(1).into());
    match tile.image_rect {
        Some(image) if image.width > 0 && image.height > 0 => size = Size::new(image.width.into(), image.height.into()),
        Some(_) => report.tell(&owner, "the size of its image is not saved, so that of the tileset's tiles is taken"),
        None => {}
    }

    let mut figures = Vec::new();
    for object in collision_objects(tile) {
        let owner = objects::owner(object, &owner);
        let settings = properties::read(&object.properties, &owner, report).settings;
        if settings.mass.is_some() || settings.body_type.is_some() || settings.fixed_rotation.is_some() {
            report.tell(
                &owner,
                "mass, body_type and fixed_rotation are not used on a collision shape; set them on the tile",
            );
        }
        let frame =
            Affine::translate((f64::from(object.x), f64::from(object.y))) * figure::turn(objects::angle(object));
        match objects::figure(&object.shape) {
            Some(figure) => figures.push((figure.moved(frame), settings)),
            None => report.tell(&owner, "a point or a text in a tile has no outline, and is left out"),
        }
    }
    let own = properties::read(&tile.properties, &owner, report);
    if !has_shapes {
        figures.push((Figure::rectangle(size.to_rect()), Settings::default()));
    } else if figures.is_empty() && own.settings.need_a_shape() {
        report.tell(&owner, "it has no collision shape, as others of its tileset do, so its properties are not used");
    }
    Artwork {
        owner,
        class: tile.user_type.clone(),
        properties: own.within(shared),
        size,
        figures,
        offset: Vec2::new(tileset.offset_x.into(), tileset.offset_y.into()),
        keeps_proportions: tileset.fill_mode == FillMode::PreserveAspectFit,
    }
}
