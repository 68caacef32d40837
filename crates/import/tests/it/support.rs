//! Short ways to write a level, and to ask a world about it.

use jostle2d::prelude::*;
use jostle2d::{BodyRef, ShapeRef};
use jostle2d_import::{Level, Units};

/// A tile is a metre.
pub(crate) const METERS: Units = Units::Meters { pixels_per_meter: 16.0 };

/// The flags of a cell.
pub(crate) const H: u32 = 1 << 31;
pub(crate) const V: u32 = 1 << 30;
pub(crate) const D: u32 = 1 << 29;

pub(crate) const FULL: &str = r#"<object width="16" height="16"/>"#;
/// It rises to the right.
pub(crate) const SLOPE: &str = r#"<object y="16"><polygon points="0,0 16,-16 16,0"/></object>"#;

/// From a list such as `friction=0.5 sensor=true`.
pub(crate) fn properties(list: &str) -> String {
    let property =
        |pair: &str| pair.split_once('=').map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    format!("<properties>{}</properties>", list.split_whitespace().filter_map(property).collect::<String>())
}

/// Tiles of 16 pixels from number 1 on, each with its collision shapes and its properties.
pub(crate) fn tileset(tiles: &[(&str, &str)]) -> String {
    let tile = |(id, (shapes, list)): (usize, &(&str, &str))| {
        format!(r#"<tile id="{id}" type="class {id}">{}<objectgroup>{shapes}</objectgroup></tile>"#, properties(list))
    };
    let (count, tiles) = (tiles.len(), tiles.iter().enumerate().map(tile).collect::<String>());
    format!(
        r#"<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="{count}" columns="1">
        <image source="missing.png" width="16" height="64"/>{tiles}</tileset>"#
    )
}

pub(crate) fn layer(name: &str, rows: &[impl AsRef<[u32]>]) -> String {
    let cells: Vec<_> = rows.iter().flat_map(AsRef::as_ref).map(u32::to_string).collect();
    let (width, height, cells) = (rows[0].as_ref().len(), rows.len(), cells.join(","));
    format!(r#"<layer name="{name}" width="{width}" height="{height}"><data encoding="csv">{cells}</data></layer>"#)
}

pub(crate) fn map(width: usize, height: usize, content: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="16" tileheight="16">{content}</map>"#
    )
}

pub(crate) fn tile_map(tileset: &str, rows: &[impl AsRef<[u32]>]) -> String {
    map(rows[0].as_ref().len(), rows.len(), &format!("{tileset}{}", layer("ground", rows)))
}

pub(crate) struct Stage {
    pub(crate) level: Level,
    pub(crate) world: World,
}

impl Stage {
    pub(crate) fn of(level: Level) -> Self {
        let mut world = jostle2d::world().gravity([0.0, -10.0]).build().unwrap();
        level.add_to(&mut world).unwrap();
        Self { level, world }
    }

    pub(crate) fn new(text: &str, units: Units) -> Self {
        Self::of(Level::from_files(&[("level", text)], units).unwrap())
    }

    /// For a level that must have no message.
    pub(crate) fn clean(text: &str, units: Units) -> Self {
        let stage = Self::new(text, units);
        stage.assert_messages(&[]);
        stage
    }

    /// Each message has the two parts of one of these, and there is no other.
    #[track_caller]
    pub(crate) fn assert_messages(&self, expected: &[(&str, &str)]) {
        let messages = self.level.messages();
        for (who, what) in expected {
            assert!(
                messages.iter().any(|line| line.contains(who) && line.contains(what)),
                "{who}: {what}: {messages:#?}"
            );
        }
        assert_eq!(messages.len(), expected.len(), "{messages:#?}");
    }

    #[track_caller]
    pub(crate) fn body(&self, name: &str) -> BodyRef<'_> {
        self.world.body(self.level.body(&self.world, name).expect(name)).unwrap()
    }

    #[track_caller]
    pub(crate) fn shape(&self, name: &str) -> ShapeRef<'_> {
        assert_eq!(self.body(name).shapes().count(), 1, "{name}");
        self.body(name).shapes().next().unwrap()
    }

    pub(crate) fn area(&self, name: &str) -> Real {
        self.body(name).shapes().map(|shape| shape.geometry().mass_properties(1.0).unwrap().mass).sum()
    }

    pub(crate) fn shape_at(&self, point: [Real; 2]) -> Option<ShapeRef<'_>> {
        self.world.shape(self.world.query().sensors(true).at_point(point, 0.0).unwrap().first()?.shape)
    }

    /// Left, least y, right, greatest y.
    #[track_caller]
    pub(crate) fn assert_box(&self, name: &str, expected: [Real; 4]) {
        let Aabb { min, max } = self.body(name).aabb();
        assert_near([min.x, min.y, max.x, max.y], expected, 2e-3);
    }
}

#[track_caller]
pub(crate) fn assert_near<const N: usize>(found: [Real; N], expected: [Real; N], slack: Real) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= slack), "{found:?} is not {expected:?}");
}

#[track_caller]
pub(crate) fn assert_refused(files: &[(&str, impl AsRef<[u8]>)], cause: &str) {
    let error = Level::from_files(files, METERS).map(drop).expect_err(cause).to_string();
    assert!(error.contains(cause), "{error:?} lacks {cause:?}");
}
