//! The objects of object layers.

use jostle2d_geometry::FillRule;
use kurbo::{Point, Rect, Size, Vec2};
use tiled::{ObjectAlignment, ObjectData, ObjectShape};

use super::{Reader, Scope, properties};
use crate::Object;
use crate::draft::Place;
use crate::error::Result;
use crate::figure::Figure;

impl Reader {
    pub(super) fn object(&mut self, source: tiled::Object<'_>, scope: &Scope) -> Result<()> {
        let (owner, report) = (owner(&source, &scope.owner()), &mut self.draft.report);
        let own = properties::read(&source.properties, &owner, report);
        let mut object = Object {
            name: source.name.clone(),
            class: source.user_type.clone(),
            layer: scope.name.clone(),
            id: source.id(),
            properties: own.within(&scope.properties),
            ..Object::default()
        };
        let origin = Point::new(source.x.into(), source.y.into()) + scope.offset;
        let mut place = Place { origin, angle: angle(&source), middle: None };
        let mut parts = Vec::new();

        if let Some(tile) = source.get_tile() {
            let Some(artwork) = self.gallery.tile(tile.get_tileset(), tile.id(), report) else {
                report.tell(&owner, "its tile is in no tileset, so it is left out");
                return Ok(());
            };
            let target = tile_box(&source.shape, artwork.size, tile.get_tileset().object_alignment);
            let placement = artwork.placement(target, [tile.flip_h, tile.flip_v, tile.flip_d]);
            place.middle = Some(placement * artwork.size.to_rect().center());
            object.properties = own.within(&artwork.properties).within(&scope.properties);
            if object.class.is_empty() {
                object.class.clone_from(&artwork.class);
            }
            for (figure, settings) in &artwork.figures {
                parts.push((figure.clone().moved(placement), settings.within(&object.properties.settings)));
            }
            if parts.is_empty() && object.properties.settings.need_a_shape() {
                report.tell(&owner, "its tile has no collision shape, so it is only a marker");
            }
        } else if let Some(figure) = figure(&source.shape) {
            parts.push((figure, object.properties.settings.clone()));
        } else if matches!(source.shape, ObjectShape::Text { .. }) && !object.properties.settings.is_left_out() {
            report.tell(&owner, "text has no outline, and is left out");
            return Ok(());
        } else if own.settings.need_a_shape() {
            report.tell(&owner, "a point has no outline, so it is only a marker");
        }
        self.draft.corners.spend(parts.iter().map(|(figure, _)| figure.point_count()).sum::<usize>())?;
        self.draft.add_object(object, &owner, place, parts)
    }
}

/// An object's name in messages.
pub(super) fn owner(object: &ObjectData, within: &str) -> String {
    match &*object.name {
        "" => format!("object {} in {within}", object.id()),
        name => format!("object {} {name:?} in {within}", object.id()),
    }
}

pub(super) fn angle(object: &ObjectData) -> f64 {
    f64::from(object.rotation).to_radians()
}

/// In the object's own frame. A point or a text has none.
pub(super) fn figure(shape: &ObjectShape) -> Option<Figure> {
    let bounds = |width: f32, height: f32| Rect::new(0.0, 0.0, width.into(), height.into()).abs();
    let list = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| Point::new(x.into(), y.into())).collect::<Vec<_>>();
    match *shape {
        // A click with the rectangle tool makes one of no size, which was the only point that early versions had.
        ObjectShape::Rect { width: 0.0, height: 0.0 } | ObjectShape::Point(..) | ObjectShape::Text { .. } => None,
        ObjectShape::Rect { width, height } => Some(Figure::rectangle(bounds(width, height))),
        ObjectShape::Ellipse { width, height } => Some(Figure::ellipse(bounds(width, height))),
        ObjectShape::Capsule { width, height } => Some(Figure::capsule(bounds(width, height))),
        // This is the rule by which Tiled shades a polygon that crosses itself.
        ObjectShape::Polygon { ref points } => {
            Some(Figure::Area { rings: vec![list(points)], rule: FillRule::EvenOdd })
        }
        ObjectShape::Polyline { ref points } => {
            Some(Figure::Line { points: list(points), is_closed: points.first() == points.last() })
        }
    }
}

/// Where a tile object is drawn, in its own frame.
fn tile_box(shape: &ObjectShape, tile_size: Size, alignment: ObjectAlignment) -> Rect {
    let size = match *shape {
        ObjectShape::Rect { width, height } => {
            let or = |side: f32, default: f64| if side == 0.0 { default } else { side.into() };
            Size::new(or(width, tile_size.width), or(height, tile_size.height))
        }
        _ => tile_size,
    };
    let (x, y) = match alignment {
        ObjectAlignment::TopLeft => (0.0, 0.0),
        ObjectAlignment::Top => (0.5, 0.0),
        ObjectAlignment::TopRight => (1.0, 0.0),
        ObjectAlignment::Left => (0.0, 0.5),
        ObjectAlignment::Center => (0.5, 0.5),
        ObjectAlignment::Right => (1.0, 0.5),
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => (0.0, 1.0),
        ObjectAlignment::Bottom => (0.5, 1.0),
        ObjectAlignment::BottomRight => (1.0, 1.0),
    };
    size.to_rect() - Vec2::new(x * size.width, y * size.height)
}
