//! One level in the many forms in which it may be saved.

use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use jostle2d_import::{Level, Units};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::support::{D, FULL, H, METERS, SLOPE, Stage, map, tile_map, tileset};

fn read_all(mut source: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).unwrap();
    bytes
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    read_all(GzEncoder::new(bytes, Compression::fast()))
}

fn saved(bytes: &[u8]) -> Vec<u8> {
    let stage = Stage::of(Level::from_files(&[("level", bytes)], METERS).unwrap());
    stage.assert_messages(&[]);
    stage.world.to_bytes()
}

#[test]
fn every_layer_format_gives_the_same_world() {
    let (set, cells) = (tileset(&[(FULL, ""), (SLOPE, "")]), [0, 2 | H | D, 1, 1]);
    let expected = saved(tile_map(&set, &[&cells[..2], &cells[2..]]).as_bytes());
    let bytes = cells.map(u32::to_le_bytes).concat();
    let packed = |how: &str, bytes: &[u8]| {
        format!("<data encoding=\"base64\" compression=\"{how}\">\r\n  {}\r\n</data>", BASE64_STANDARD.encode(bytes))
    };
    for data in [
        packed("", &bytes),
        packed("gzip", &gzip(&bytes)),
        packed("zlib", &read_all(ZlibEncoder::new(&bytes[..], Compression::fast()))),
        packed("zstd", &compress_to_vec(&bytes[..], CompressionLevel::Fastest)),
        format!(r#"<data><tile/><tile gid="{}"/><tile gid="1"/><tile gid="1"/></data>"#, cells[1]),
        // The third cell has the flag of a hexagonal map.
        format!("<data encoding=\"csv\">\r\n0,{},<!-- the floor -->\r\n268435457,1,\r\n</data>", cells[1]),
    ] {
        let text = map(2, 2, &format!(r#"{set}<layer name="ground" width="2" height="2">{data}</layer>"#));
        assert!(saved(text.as_bytes()) == expected, "{data}");
    }
}

#[test]
fn every_encoding_gives_the_same_world() {
    let drawing = "<svg width=\"9\" height=\"9\">\n<rect id=\"é\" width=\"4\" height=\"2\"/>\n</svg>".to_owned();
    for text in [tile_map(&tileset(&[(FULL, "")]), &[[1]]).replace("ground", "é"), drawing] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let declared = |encoding| format!("<?xml version=\"1.0\" encoding=\"{encoding}\"?>{text}");
        let forms: [Vec<u8>; 7] = [
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            declared("UTF-16").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            declared("UTF-16").into(),
            declared("ISO-8859-1").chars().map(|letter| letter as u8).collect(),
            gzip(text.as_bytes()),
        ];
        for (index, form) in forms.iter().enumerate() {
            assert!(saved(form) == saved(text.as_bytes()), "form {index} of {text}");
        }
    }
}

/// A map whose tileset and template are in other folders. The tileset's image was missing when it was saved.
pub(crate) const PROJECT: [(&str, &str); 3] = [
    (
        "maps/cave.tmx",
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE map SYSTEM "map.dtd">
<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16" infinite="0">
 <editorsettings><export target="." format="tmx"/></editorsettings>
 <tileset firstgid="5" source="..\art\tiles.tsx"></tileset>
 <layer id="1" name="ground" width="2" height="2"><data encoding="csv">0,0,5,6</data></layer>
 <objectgroup id="2" name="things">
  <object id="1" template="parts/crate.tx" x="0" y="16"/>
  <object id="2" template="./parts/crate.tx" name="big" class="heavy" x="16" y="16" width="32" height="32">
   <properties><property name="mass" type="float" value="9.5"/></properties>
  </object>
 </objectgroup>
</map>"#,
    ),
    (
        "art/tiles.tsx",
        r#"<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="0" columns="0">
 <image source="gone.png"/>
 <tile id="0"><objectgroup draworder="index"><object id="1" width="16" height="16"/></objectgroup></tile>
 <tile id="1"><objectgroup><object id="1"><polygon points="0,0 16,16 0,16"/></object></objectgroup></tile>
 <wangsets><wangset name="old" tile="-1"><wangtile tileid="0" wangid="0x10101010"/></wangset></wangsets>
</tileset>"#,
    ),
    (
        "maps/parts/crate.tx",
        r#"<template>
 <tileset firstgid="1" source="../../art/tiles.tsx"/>
 <object name="crate" type="light" gid="1" width="8" height="8">
  <properties><property name="mass" type="int" value="2"/></properties>
 </object>
</template>"#,
    ),
];

#[test]
fn tilesets_and_templates_come_from_disk_or_from_memory() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("project");
    for (name, text) in PROJECT {
        std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.join(name), text).unwrap();
    }
    for level in [Level::open(folder.join(PROJECT[0].0), Units::Pixels), Level::from_files(&PROJECT, Units::Pixels)] {
        let stage = Stage::of(level.unwrap());
        stage.assert_messages(&[]);
        stage.assert_box("ground", [0.0, 16.0, 32.0, 32.0]);
        stage.assert_box("crate", [0.0, 8.0, 8.0, 16.0]);
        stage.assert_box("big", [16.0, -16.0, 48.0, 16.0]);
        let about = |name| (stage.body(name).mass(), &*stage.level.object(name).unwrap().class);
        assert_eq!(["crate", "big"].map(about), [(2.0, "light"), (9.5, "heavy")]);
    }
    let error = Level::open(&folder, METERS).unwrap_err().to_string();
    assert!(error.ends_with("project: cannot read the file: it is not a plain file"), "{error}");
}
