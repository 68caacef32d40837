use std::path::Path;

use jostle2d_base::{BodyId, Digest, ShapeId};
use jostle2d_math::{Aabb, Vector};
use jostle2d_world::World;

use crate::draft::{Contents, Draft, Source};
use crate::files::Files;
use crate::report::Report;
use crate::units::Scale;
use crate::xml::Xml;
use crate::{Error, Object, Properties, Tile, Units};

/// The low bits of a shape's user data, which number its source. The limits allow fewer sources than that.
const SOURCE_BITS: u32 = 24;

/// The bits above those, which tell one level from another. Together they stay exact in any reader of JSON.
const MARK_BITS: u32 = 28;

/// A map or a drawing, ready to be added to worlds.
///
/// It keeps nothing of a world, and knows its shapes by their user data. So it answers just as well for a clone, after
/// a rollback, or for a saved world that another player sent. The user data of the bodies is left to the game.
#[derive(Clone, Debug)]
pub struct Level {
    scale: Scale,
    contents: Contents,
    properties: Properties,
    report: Report,
    /// The user data of the shapes of the first source.
    mark: u64,
}

impl Level {
    /// Reads a Tiled map, with the tilesets and templates that it names, or an SVG drawing. Images are not read.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, is damaged, is of a kind that is not supported or is past a limit, or if the pixels
    /// per metre are out of range. A part that cannot be used is no error, and is named in [`Level::messages`].
    pub fn open(path: impl AsRef<Path>, units: Units) -> Result<Self, Error> {
        Self::read(path.as_ref(), Files::on_disk(), units)
    }

    /// As [`Level::open`], for files in memory, each with its path. The first is the level, and the others are the
    /// tilesets and templates that it names. Nothing is read from disk.
    ///
    /// # Errors
    ///
    /// As [`Level::open`], and if a file that is needed is not among them.
    pub fn from_files(files: &[(&str, impl AsRef<[u8]>)], units: Units) -> Result<Self, Error> {
        let (path, _) = files.first().ok_or_else(|| Error::new("a level needs at least one file"))?;
        Self::read(path.as_ref(), Files::in_memory(files.iter().map(|(path, bytes)| (*path, bytes.as_ref()))), units)
    }

    fn read(path: &Path, files: Files<'_>, units: Units) -> Result<Self, Error> {
        let (draft, properties) = draft(path, files, units.checked()?).map_err(|error| error.in_file(path))?;
        let Draft { scale, mut report, contents, .. } = draft;
        if contents.plans.is_empty() {
            report.tell("the level", "it has nothing to collide with");
        }
        Ok(Self { scale, mark: mark(&contents), contents, properties, report })
    }

    /// Adds all the bodies, and returns them in the order of the file.
    ///
    /// # Errors
    ///
    /// If the world refuses a body for a number that is out of its range. It is then unchanged.
    pub fn add_to(&self, world: &mut World) -> jostle2d_base::Result<Vec<BodyId>> {
        // Removing bodies again would not give back their ids, or put to sleep what they woke.
        let (mut grown, mut ids) = (world.clone(), Vec::new());
        for plan in &self.contents.plans {
            let shapes = plan.shapes.iter().map(|(shape, source)| shape.clone().user_data(self.mark + *source as u64));
            ids.push(grown.add_body(shapes.fold(plan.body.clone(), |body, shape| body.shape(shape)))?);
        }
        *world = grown;
        Ok(ids)
    }

    /// What could not be used, and why: a line for each, for the level's author.
    pub fn messages(&self) -> &[String] {
        &self.report.messages
    }

    /// The box of the map or the page. Of an infinite map, that of the cells which hold tiles.
    pub fn bounds(&self) -> Aabb {
        self.scale.bounds()
    }

    /// Those of the map, or of the drawing's root.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// All objects, markers too, in the order of the file.
    pub fn objects(&self) -> &[Object] {
        &self.contents.objects
    }

    /// The first object of this name.
    pub fn object(&self, name: &str) -> Option<&Object> {
        self.objects().iter().find(|object| object.name == name)
    }

    /// The object that a shape with this user data belongs to, if it is of this level. Events carry that number as
    /// `shape_data`.
    pub fn object_of(&self, shape_data: u64) -> Option<&Object> {
        self.source(shape_data).map(|source| &self.objects()[source.object])
    }

    /// The bodies of this level that a world still has, each with its object.
    pub fn bodies(&self, world: &World) -> impl Iterator<Item = (BodyId, &Object)> {
        world
            .bodies()
            .filter_map(|body| Some((body.id(), body.shapes().find_map(|shape| self.object_of(shape.user_data()))?)))
    }

    /// The first of [those](Level::bodies) with this name. It looks through the world's bodies, so keep the id.
    pub fn body(&self, world: &World, name: &str) -> Option<BodyId> {
        self.bodies(world).find(|(_, object)| object.name == name).map(|(body, _)| body)
    }

    /// The tile of a tile layer that a point on one of its shapes belongs to: the `shape` and `point` of a hit, a
    /// contact or a character's touch. The point may be off the tile by half a cell.
    pub fn tile_at(&self, world: &World, shape: ShapeId, point: impl Into<Vector>) -> Option<Tile<'_>> {
        let (shape, point) = (world.shape(shape)?, jostle2d_base::finite_vector("point", point).ok()?);
        let (layer, surface) = self.source(shape.user_data())?.tiles?;
        self.contents.layers[layer].tile_at(shape, surface, point, &self.scale)
    }

    /// For the command: the names of the properties that only a game can use.
    #[doc(hidden)]
    pub fn custom_properties(&self) -> impl Iterator<Item = &str> {
        self.report.custom_properties.iter().map(String::as_str)
    }

    fn source(&self, shape_data: u64) -> Option<&Source> {
        self.contents.sources.get(usize::try_from(shape_data.checked_sub(self.mark)?).ok()?)
    }
}

/// The root element tells the kind of file, whatever its name.
#[cfg_attr(not(any(feature = "svg", feature = "tiled")), allow(unused_variables))]
fn draft(path: &Path, mut files: Files<'_>, units: Units) -> Result<(Draft, Properties), Error> {
    let text = files.text(path)?;
    let xml = Xml::parse(&text, &mut files.bytes)?;
    match xml.root().tag_name().name() {
        #[cfg(feature = "tiled")]
        "map" => crate::tmx::read(path, &xml, files, units),
        #[cfg(not(feature = "tiled"))]
        "map" => Err(Error::new("a Tiled map needs the feature `tiled` of jostle2d-import")),
        #[cfg(feature = "svg")]
        "svg" => crate::svg::read(&xml, units),
        #[cfg(not(feature = "svg"))]
        "svg" => Err(Error::new("an SVG drawing needs the feature `svg` of jostle2d-import")),
        other => Err(Error::new(format_args!("a level must be a Tiled <map> or an <svg>, but this is a <{other}>"))),
    }
}

/// It comes from names and cells alone, which no platform, line end or scale changes. Its top bit is set, so that the
/// small numbers of a game's own shapes are never taken for a level's.
fn mark(contents: &Contents) -> u64 {
    let mut digest = Digest::default();
    for object in &contents.objects {
        digest.add(&object.id);
        [&object.name, &object.class].into_iter().for_each(|name| digest.add_name(Some(name)));
    }
    contents
        .layers
        .iter()
        .flat_map(|layer| &layer.tiles)
        .for_each(|&(cell, kind)| digest.add(&(cell.map(i32::cast_unsigned), kind)));
    (digest.finish() >> (u64::BITS - MARK_BITS) | 1 << (MARK_BITS - 1)) << SOURCE_BITS
}
