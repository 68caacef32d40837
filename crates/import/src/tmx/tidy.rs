//! Checks a map and the files that it names, and writes them again in the one form that the `tiled` crate is safe with.
//!
//! That crate trusts the sizes in a file, follows templates in circles, and gives no line for a fault. It also refuses
//! some things that Tiled writes, such as a colour that is not set or an image that was not found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::cells::{self, TURNED_HEXAGON};
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::limits::{self, Allowance, FARTHEST};
use crate::report::Report;
use crate::xml::{self, Writer, Xml};

/// A map names a template, that a tileset, and a collision shape there a template again.
const DEEPEST_FILE: usize = 4;

/// Elements that only the editor or a renderer has a use for.
const DECOR: &[&str] = &["animation", "editorsettings", "grid", "terraintypes", "transformations", "wangsets"];

/// It stands before the map's tilesets, and catches the tiles of none, which would otherwise be read as empty cells.
const NO_TILESET: &str = r#"<tileset firstgid="1" tilewidth="1" tileheight="1" tilecount="0" columns="0"/>"#;

/// The map, and then its tilesets and templates. They name each other by their index in this list.
pub(super) fn documents(path: &Path, xml: &Xml<'_>, files: Files<'_>, report: &mut Report) -> Result<Vec<String>> {
    let (documents, indices) = (vec![String::new()], BTreeMap::new());
    let mut tidier = Tidier { files, report, documents, indices, cells: limits::CELLS, tiles: limits::TILES };
    tidier.documents[0] = tidier.document(&File { path, xml, depth: 1 })?;
    Ok(tidier.documents)
}

struct File<'a, 't> {
    path: &'a Path,
    xml: &'a Xml<'t>,
    depth: usize,
}

struct Tidier<'a, 'f> {
    files: Files<'f>,
    report: &'a mut Report,
    documents: Vec<String>,
    /// Of the files that are done, by their root element and their path.
    indices: BTreeMap<(&'static str, PathBuf), usize>,
    cells: Allowance,
    tiles: Allowance,
}

impl Tidier<'_, '_> {
    fn document(&mut self, file: &File<'_, '_>) -> Result<String> {
        let mut out = Writer::default();
        self.element(file, file.xml.root(), &mut out).map(|()| out.0)
    }

    /// The new name of a file that another names.
    fn include(&mut self, from: &File<'_, '_>, reference: &str, root: &'static str) -> Result<String> {
        let key = (root, files::resolve(from.path, reference)?);
        if !self.indices.contains_key(&key) {
            if from.depth == DEEPEST_FILE {
                return Err(Error::new("tilesets and templates name each other in a circle, or over 4 files deep"));
            }
            let document = self.open(&key.1, root, from.depth + 1).map_err(|error| error.in_file(&key.1))?;
            self.indices.insert(key.clone(), self.documents.len());
            self.documents.push(document);
        } else if root == "template" {
            // Each object gets a copy of its template.
            self.files.bytes.spend(self.documents[self.indices[&key]].len())?;
        }
        Ok(self.indices[&key].to_string())
    }

    fn open(&mut self, path: &Path, root: &str, depth: usize) -> Result<String> {
        let text = self.files.text(path)?;
        let xml = Xml::parse(&text, &mut self.files.bytes)?;
        match xml.root().tag_name().name() {
            found if found == root => self.document(&File { path, xml: &xml, depth }),
            found => Err(Error::new(format_args!("this must be a <{root}>, but is a <{found}>"))),
        }
    }

    fn element(&mut self, file: &File<'_, '_>, node: Node<'_, '_>, out: &mut Writer) -> Result<()> {
        let (tag, line) = (node.tag_name().name(), file.xml.line(node));
        let parent = node.parent_element().map_or("", |parent| parent.tag_name().name());
        let is_in_tile = || node.ancestors().nth(2).is_some_and(|outer| outer.has_tag_name("tile"));
        let mut tell = |what: &str| self.report.tell(&format!("{}, line {line}", file.path.display()), what);
        match (parent, tag) {
            ("layer", "data") => return cells::tidy(node, &mut self.cells, out).map_err(|error| error.on_line(line)),
            ("objectgroup", "properties") if is_in_tile() => {
                tell("these properties are not used; set them on the tile, or on its collision shapes");
            }
            _ if is_known(parent, tag) => return self.copy(file, node, out).map_err(|error| error.on_line(line)),
            _ if DECOR.contains(&tag) || parent == "image" => {}
            _ => tell(&format!("a <{tag}> in a <{parent}> is not known, and is left out")),
        }
        Ok(())
    }

    fn copy(&mut self, file: &File<'_, '_>, node: Node<'_, '_>, out: &mut Writer) -> Result<()> {
        let tag = node.tag_name().name();
        let attributes = self.attributes(file, node)?;
        let is_reference = tag == "tileset" && attributes.contains_key("source");
        if matches!(tag, "property" | "item") {
            // A member is named after all that it lies in.
            let outer = node.ancestors().skip(1).filter(|outer| outer.has_tag_name("property"));
            self.files.bytes.spend(outer.filter_map(|outer| outer.attribute("name")).map(str::len).sum::<usize>())?;
        }
        out.open(tag, attributes);
        match tag {
            "map" => out.0.push_str(NO_TILESET),
            // A value of several lines.
            "property" | "item" if xml::elements(node).next().is_none() => out.text(&xml::text(node)),
            _ => {}
        }
        xml::elements(node).filter(|_| !is_reference).try_for_each(|child| self.element(file, child, out))?;
        out.close(tag);
        Ok(())
    }

    /// Those that matter here, checked.
    fn attributes<'a>(&mut self, file: &File<'_, '_>, node: Node<'a, '_>) -> Result<BTreeMap<&'a str, String>> {
        let tag = node.tag_name().name();
        let is_reference = tag == "tileset" && node.has_attribute("source");
        if is_reference && node.parent_element().is_none() {
            return Err(Error::new("a tileset file must hold the tileset, and not name another"));
        }
        let (defaults, required) = defaults_and_required(if is_reference { "reference" } else { tag });
        if let Some(missing) = required.iter().find(|&&name| !node.has_attribute(name)) {
            return Err(Error::new(format_args!("a <{tag}> must have the attribute {missing}")));
        }
        let mut kept: BTreeMap<_, _> = defaults.iter().map(|&(name, value)| (name, value.to_owned())).collect();
        for (name, value) in node.attributes().map(|attribute| (attribute.name(), attribute.value())) {
            let value = match (tag, name) {
                ("tileset", "source") => self.include(file, value, "tileset")?,
                ("tileset", "firstgid") => whole(name, value)?.to_string(),
                _ if is_reference => continue,
                ("object", "template") => self.include(file, value, "template")?,
                ("object", "gid") => (whole(name, value)? & !TURNED_HEXAGON).to_string(),
                ("tileset", "tilecount") => self.tiles.spend(whole(name, value)?).map(|()| value.trim().to_owned())?,
                ("property" | "item", "type") if !matches!(value, "class" | "list") => continue,
                ("object", "width" | "height") => number(name, value)?.to_string(),
                (_, "id" | "width" | "height" | "tilewidth" | "tileheight") => whole(name, value)?.to_string(),
                (_, "x" | "y" | "rotation" | "offsetx" | "offsety" | "parallaxx" | "parallaxy") => {
                    number(name, value)?.to_string()
                }
                (_, "points") => points(value)?,
                (_, "name" | "type" | "class" | "value" | "infinite") => value.to_owned(),
                (_, "objectalignment" | "tilerendersize" | "fillmode") => value.to_owned(),
                _ => continue,
            };
            // Tiled 1.9 wrote `class`, which the reader would let a template's overrule.
            kept.insert(if name == "class" { "type" } else { name }, value);
        }
        Ok(kept)
    }
}

fn is_known(parent: &str, tag: &str) -> bool {
    matches!(
        (parent, tag),
        ("", _)
            | ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group")
            | ("map" | "template", "tileset")
            | ("tileset", "tile" | "tileoffset")
            | ("tileset" | "tile" | "imagelayer", "image")
            | ("tile", "objectgroup")
            | ("objectgroup" | "template", "object")
            | ("object", "capsule" | "ellipse" | "point" | "polygon" | "polyline" | "text")
            | (_, "properties")
            | ("properties", "property")
            | ("property" | "item", "item")
    )
}

/// Of an element's attributes: those that the reader demands though nothing here needs them, and those that are needed.
fn defaults_and_required(tag: &str) -> (&'static [(&'static str, &'static str)], &'static [&'static str]) {
    match tag {
        "map" => (&[("version", "1"), ("orientation", "orthogonal")], &["width", "height", "tilewidth", "tileheight"]),
        "tileset" => (&[("tilecount", "0"), ("columns", "0"), ("firstgid", "1")], &["tilewidth", "tileheight"]),
        "reference" => (&[], &["firstgid"]),
        "image" => (&[("source", ""), ("width", "0"), ("height", "0")], &[]),
        "tileoffset" => (&[("x", "0"), ("y", "0")], &[]),
        "layer" => (&[], &["width", "height"]),
        "tile" => (&[], &["id"]),
        "property" => (&[], &["name"]),
        "polygon" | "polyline" => (&[], &["points"]),
        _ => (&[], &[]),
    }
}

pub(super) fn whole(name: &str, value: &str) -> Result<u32> {
    let fault = |_| Error::new(format_args!("{name} must be a whole number of up to 32 bits, but is {value:?}"));
    value.trim().parse().map_err(fault)
}

pub(super) fn number(name: &str, value: &str) -> Result<f64> {
    let number = value.trim().parse().ok().filter(|number: &f64| number.abs() <= FARTHEST);
    number.ok_or_else(|| Error::new(format_args!("{name} must be a number of at most 1e9, but is {value:?}")))
}

fn points(list: &str) -> Result<String> {
    let point = |pair: &str| {
        let (x, y) =
            pair.split_once(',').ok_or_else(|| Error::new(format_args!("a point must be x,y, but is {pair:?}")))?;
        Ok(format!("{},{}", number("a point's x", x)?, number("a point's y", y)?))
    };
    let points = list.split_whitespace().map(point).collect::<Result<Vec<_>>>()?;
    // Tiled can save an outline with no points. As one point, it is named like any other that is too small.
    Ok(if points.is_empty() { "0,0".to_owned() } else { points.join(" ") })
}
