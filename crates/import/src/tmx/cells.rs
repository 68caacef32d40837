//! A layer's cells, from any of Tiled's encodings to plain base64 of just the stated size.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use roxmltree::Node;
use ruzstd::decoding::StreamingDecoder;

use super::tidy::{number, whole};
use crate::error::{Error, Result};
use crate::limits::Allowance;
use crate::xml::{self, Writer};

/// A flag of a cell that stays behind in a map that once was hexagonal.
pub(super) const TURNED_HEXAGON: u32 = 1 << 28;

const BYTES_IN_CELL: usize = 4;

/// In cells: the side of the squares in which the reader keeps an infinite layer, however few of them a chunk has.
const BLOCK: i64 = tiled::ChunkData::WIDTH as i64;

pub(super) fn tidy(data: Node<'_, '_>, allowance: &mut Allowance, out: &mut Writer) -> Result<()> {
    let chunks = || data.children().filter(|child| child.has_tag_name("chunk"));
    let is_infinite = data.document().root_element().attribute("infinite") == Some("1");
    let has_bare_cells = data.children().any(|child| child.has_tag_name("tile")) || !xml::text(data).trim().is_empty();
    if (is_infinite && has_bare_cells) || (!is_infinite && chunks().next().is_some()) {
        return Err(Error::new("a layer must have its cells in chunks if, and only if, the map is infinite"));
    }
    out.open("data", [("encoding", "base64")]);
    if !is_infinite {
        let [width, height] = size(data.parent().unwrap_or(data))?;
        allowance.spend(u64::from(width) * u64::from(height))?;
        out.text(&recoded(data, data, width as usize * height as usize)?);
    }
    for chunk in chunks() {
        let [width, height] = size(chunk)?;
        let start = |name| number(name, chunk.attribute(name).unwrap_or_default()).map(|start| start as i64);
        let (x, y) = (start("x")?, start("y")?);
        let span =
            |start: i64, length: u32| (start.rem_euclid(BLOCK) + i64::from(length.max(1)) + BLOCK - 1) / BLOCK * BLOCK;
        allowance.spend(span(x, width).saturating_mul(span(y, height)))?;
        let place = [("x", x), ("y", y), ("width", width.into()), ("height", height.into())];
        out.open("chunk", place.map(|(name, value)| (name, value.to_string())));
        out.text(&recoded(data, chunk, width as usize * height as usize)?);
        out.close("chunk");
    }
    out.close("data");
    Ok(())
}

fn size(node: Node<'_, '_>) -> Result<[u32; 2]> {
    let side = |name| whole(name, node.attribute(name).unwrap_or_default());
    Ok([side("width")?, side("height")?])
}

/// The cells in `holder`, which is the layer's `data` or a chunk of that.
fn recoded(data: Node<'_, '_>, holder: Node<'_, '_>, count: usize) -> Result<String> {
    // One cell too many is enough for a refusal.
    let (text, most) = (xml::text(holder), count + 1);
    let mut bytes = match data.attribute("encoding") {
        Some("base64") => unpacked(&text, data.attribute("compression").unwrap_or_default(), most * BYTES_IN_CELL)?,
        Some("csv") => packed(
            text.split(|letter: char| letter == ',' || letter.is_whitespace())
                .filter(|cell| !cell.is_empty())
                .take(most),
        )?,
        None => packed(xml::elements(holder).map(|tile| tile.attribute("gid").unwrap_or("0")).take(most))?,
        Some(other) => {
            return Err(Error::new(format_args!("the encoding {other:?} is not supported; save the layer as CSV")));
        }
    };
    if bytes.len() != count * BYTES_IN_CELL {
        let found = bytes.len() / BYTES_IN_CELL;
        let found = if found >= count { "more".to_owned() } else { found.to_string() };
        return Err(Error::new(format_args!(
            "there must be {count} cells for this width and height, but there are {found}"
        )));
    }
    for cell in bytes.as_chunks_mut::<BYTES_IN_CELL>().0 {
        *cell = (u32::from_le_bytes(*cell) & !TURNED_HEXAGON).to_le_bytes();
    }
    Ok(BASE64_STANDARD.encode(bytes))
}

fn packed<'a>(cells: impl Iterator<Item = &'a str>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for cell in cells {
        bytes.extend(whole("a cell", cell)?.to_le_bytes());
    }
    Ok(bytes)
}

fn unpacked(text: &str, compression: &str, most_bytes: usize) -> Result<Vec<u8>> {
    let damaged = |cause: &dyn std::fmt::Display| Error::new(format_args!("the layer's cells are damaged: {cause}"));
    let packed =
        BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).map_err(|error| damaged(&error))?;
    let source: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(|error| damaged(&error))?),
        other => {
            return Err(Error::new(format_args!("the compression {other:?} is not supported; save the layer as CSV")));
        }
    };
    let mut bytes = Vec::new();
    source.take(most_bytes as u64).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
