//! Files that are damaged, of another kind, or past a limit.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jostle2d_import::{Level, Units};

use crate::drawings::{UNUSABLE, drawing};
use crate::forms::{PROJECT, gzip};
use crate::support::{FULL, METERS, SLOPE, assert_refused, map, tile_map, tileset};

#[track_caller]
fn refused(text: &str, cause: &str) {
    assert_refused(&[("level", text)], cause);
}

#[test]
fn other_kinds_of_file_are_refused_by_name() {
    for orientation in ["isometric", "staggered", "hexagonal", "oblique"] {
        refused(&map(1, 1, "").replace("orthogonal", orientation), orientation);
    }
    refused(r#" {"type": "map"}"#, "save maps as .tmx");
    refused(PROJECT[1].1, "this is a <tileset>");
    refused("", "not well-formed XML");
    assert_refused(&[("level.png", b"\x89PNG")], "level.png: line 1: the file is not text");
    assert_refused(&[("", ""); 0], "at least one file");
    assert_refused(&[PROJECT[0], ("art/tiles.tsx", "{}")], "tiles.tsx: JSON is not read");
    for pixels_per_meter in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let error = Level::from_files(&PROJECT, Units::Meters { pixels_per_meter }).unwrap_err();
        assert!(error.to_string().starts_with("pixels per meter must be"));
    }
}

#[test]
fn a_fault_is_told_with_its_file_and_line() {
    let edited = |from: &str, to: &str, cause: &str| {
        assert_refused(&PROJECT.map(|(name, text)| (name, text.replace(from, to))), cause);
    };
    edited("0,0,5,6", "0,0,5", "cave.tmx: line 6: there must be 4 cells for this width and height, but there are 3");
    edited("0,0,5,6", "0,0,5,6,6", "but there are more");
    edited("0,0,5,6", "0,0,5,-6", "line 6: a cell must be a whole number");
    edited("\"csv\">0,0,5,6", "\"base64\" compression=\"lzma\">AAAA", "the compression \"lzma\" is not supported");
    edited("\"csv\">0,0,5,6", "\"base64\" compression=\"zlib\">AAAA", "cells are damaged");
    edited("infinite=\"0\"", "infinite=\"1\"", "in chunks");
    edited("16,16 0,16", "16,NaN 0,16", "tiles.tsx: line 4: a point's y must be a number");
    edited("name=\"tiles\" tilewidth=\"16\"", "", "tiles.tsx: line 1: a <tileset> must have the attribute tilewidth");
    edited("height=\"2\" tilewidth=\"16\"", "height=\"2\" tilewidth=\"0\"", "above zero");
    edited("\"parts/crate.tx", "\"gone.tx", "gone.tx: the level needs this file");
    edited("\"parts/crate.tx", "\"../art/tiles.tsx", "must be a <template>");
    edited("\"parts/crate.tx", "\"//crate.tx", "is not a local file");
    edited("name=\"crate\"", "template=\"../parts/crate.tx\"", "in a circle");
    edited("<object id=\"1\" width", "<object template=\"../maps/parts/crate.tx\" width", "in a circle");
    refused(r#"<svg width="0" height="5"/>"#, "above zero");
}

#[test]
fn a_small_map_cannot_ask_for_much() {
    let small = tile_map(&tileset(&[(FULL, "")]), &[[1]]);
    refused(&small.replace(r#"width="1" height="1""#, r#"width="60000" height="60000""#), "16,777,216 cells");
    refused(&small.replace(r#"tilecount="1""#, r#"tilecount="4000000000""#), "1,000,000 tiles");
    let zeros = format!("\"base64\" compression=\"gzip\">{}<", BASE64_STANDARD.encode(gzip(&vec![0; 1 << 20])));
    refused(&small.replace("\"csv\">1<", &zeros), "there are more");
    let chunk = |at| format!(r#"<chunk x="{at}" y="{at}" width="1" height="1">1</chunk>"#);
    let far_apart =
        small.replace("<map", r#"<map infinite="1""#).replace(">1<", &format!(">{}{}<", chunk(-9000), chunk(9000)));
    refused(&far_apart, "64,000,000 cells");
    refused(&map(1, 1, &("<group>".repeat(50_000) + &"</group>".repeat(50_000))), "128 deep");
    refused(&small.replace("ground", &"n".repeat(1001)), "1,000 bytes");

    let zigzag: String = (0..1000).map(|x| format!("{x},{} ", x % 2)).collect();
    let saw = format!(r#"<object><polyline points="{zigzag}"/></object>"#);
    refused(&tile_map(&tileset(&[(&saw, "")]), &[[1; 50]; 50]), "2,000,000 vertices");
    let copies = map(1, 1, &format!("<objectgroup>{}</objectgroup>", r#"<object template="saw.tx"/>"#.repeat(20_000)));
    assert_refused(&[("copies.tmx", copies), ("saw.tx", format!("<template>{saw}</template>"))], "64 MiB");
}

#[test]
fn a_small_drawing_cannot_ask_for_much() {
    assert_refused(&[("large.svgz", gzip(&vec![b' '; 1 << 20]).repeat(70))], "64 MiB");
    let doubled =
        |level: u32| format!(r##"<g id="g{}"><use href="#g{level}"/><use href="#g{level}"/></g>"##, level + 1);
    refused(&drawing(&(0..40).map(doubled).collect::<String>()), "500,000 elements");
    refused(&drawing(r##"<g id="a"><use href="#a"/></g>"##), "lead back to itself");
    let entity = format!("<!DOCTYPE svg [<!ENTITY e '{}'>]>", "x".repeat(100_000));
    refused(&(entity + &drawing(&"&e;".repeat(1000))), "64 MiB");
    refused(&drawing(r#"<path d="M0 0A1e300 1e300 0 1 1 5 5"/>"#), "at most 1e9");
    refused(&drawing(r#"<circle r="1e38"/>"#), "at most 1e9");
    let nest = "<g>".repeat(60) + &"</g>".repeat(60);
    refused(&drawing(&format!("<style>a {}{{ fill: red }}</style>{nest}", "g ".repeat(12))), "style sheets");

    // Each marker is drawn at every corner of the one before.
    let marked = |level: u32| format!(r#"<path d="M0 0h1v1h1v1h1v1h1v1z" marker-mid="url(#m{level})"/>"#);
    let markers: String =
        (0..30).map(|level| format!(r#"<marker id="m{level}">{}</marker>"#, marked(level + 1))).collect();
    let level = Level::from_files(&[("markers.svg", drawing(&(markers + &marked(0))))], METERS).unwrap();
    assert_eq!(level.objects().len(), 1);
}

/// Puts odd values in the place of a few numbers, or takes a few attributes away.
fn damaged(text: &str, dice: &mut fastrand::Rng) -> String {
    const ODD: [&str; 14] = [
        "0",
        "-1",
        "0.5",
        "3",
        "1e-30",
        "1e-7",
        "1e9",
        "-1e9",
        "3e38",
        "1e999",
        "65536",
        "2147483649",
        "4294967295",
        "",
    ];
    let mut text = text.to_owned();
    for _ in 0..dice.usize(1..4) {
        let is_number = |letter: char| letter.is_ascii_digit();
        let starts: Vec<_> =
            text.match_indices(is_number).map(|(at, _)| at).filter(|&at| !text[..at].ends_with(is_number)).collect();
        let start = starts[dice.usize(..starts.len())];
        let end = start + text[start..].find(|letter| !is_number(letter)).unwrap();
        match text[..start]
            .rfind(' ')
            .filter(|_| text[..start].ends_with('"') && text[end..].starts_with('"') && dice.u8(..5) == 0)
        {
            Some(name) => text.replace_range(name..=end, ""),
            None => text.replace_range(start..end, ODD[dice.usize(..ODD.len())]),
        }
    }
    text
}

#[test]
fn no_damage_makes_a_panic() {
    let round = r#"<object x="1" y="2" width="9" height="5" rotation="30"><ellipse/></object>
        <object x="1" width="4" height="9"><capsule/></object><object y="3"><polyline points="0,0 8,1 16,0"/>
        </object>"#;
    let content = r#"<group offsetx="1"><layer width="2" height="2" offsety="2"><data encoding="csv">
        <chunk x="0" y="-2" width="2" height="2">1,2,3,536870915</chunk></data></layer></group>
        <objectgroup><object gid="3" x="1" y="2" width="3" height="4" rotation="5">
        <properties><property name="density" value="2"/></properties></object>
        <object gid="2" width="8" height="4"><properties><property name="mass" value="2"/></properties></object>
        </objectgroup>"#;
    let set = tileset(&[(FULL, ""), (SLOPE, "friction=1"), (round, "")])
        .replace("<image", r#"<tileoffset x="0" y="0"/><image"#);
    let infinite = map(2, 2, &(set + content)).replace("<map", r#"<map infinite="1""#);
    let curves = r##"<svg viewBox="0 0 90 50" width="200"><g transform="matrix(1 0 0 1 2 3) rotate(20) scale(2)" stroke="red">
        <path id="a" d="M1 2C3 9 5 6 7 1Q9 9 4 4A5 3 10 1 0 2 8z" stroke-width="1" data-mass="1"/>
        <rect x="1" y="2" width="9" height="8" rx="2" fill="none"/><ellipse cx="3" rx="2em" ry="4%" font-size="9"/></g>
        <symbol id="s" viewBox="0 0 4 4"><use href="#a" x="1"/></symbol><use href="#s" width="9" height="9"/></svg>"##;
    let (unusable, mut dice, mut read) = (drawing(UNUSABLE), fastrand::Rng::with_seed(1), 0);
    for round in 0..4000 {
        let files = [&PROJECT[..], &[("a", &infinite)], &[("b", curves)], &[("c", &unusable)]][round % 4].to_vec();
        let victim = dice.usize(..files.len());
        let mut files: Vec<_> = files.into_iter().map(|(name, text)| (name, text.to_owned())).collect();
        files[victim].1 = damaged(&files[victim].1, &mut dice);
        match Level::from_files(&files, METERS) {
            Ok(level) => {
                let mut world = jostle2d::world().build().unwrap();
                let bodies = level.add_to(&mut world).unwrap_or_default();
                assert_eq!(level.bodies(&world).count(), bodies.len());
                for shape in world.bodies().flat_map(|body| body.shapes()) {
                    let tile = level.tile_at(&world, shape.id(), shape.aabb().center());
                    assert!(tile.is_none_or(|tile| tile.center.norm().is_finite()));
                }
                read += 1;
            }
            Err(error) => assert!(!error.to_string().contains("broke down"), "{}", files[victim].1),
        }
    }
    assert!(read > 1000, "only {read} could be read, so the damage is too great to test much");
}
