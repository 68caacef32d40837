//! SVG drawings.

use std::f32::consts::PI;

use jostle2d::prelude::*;
use jostle2d_import::Units;

use crate::support::{Stage, assert_near};

pub(crate) fn drawing(content: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
        id="root" width="200" height="100">{content}</svg>"#
    )
}

fn in_pixels(content: &str) -> Stage {
    Stage::clean(&drawing(content), Units::Pixels)
}

#[test]
fn the_view_box_and_units_give_pixels_and_then_metres() {
    for (page, bounds) in [
        (r#"width="4in" height="2in" viewBox="10 10 40 20""#, [0.0, 1.5, 1.0, 2.0]),
        (r#"width="101.6mm" height="288pt" viewBox="10 10 40 20""#, [0.0, 2.5, 1.0, 3.0]),
        (r#"viewBox="-86 -81 192 192""#, [1.0, 1.0, 106.0 / 96.0, 101.0 / 96.0]),
    ] {
        let text = format!(r#"<svg {page}><rect id="a" x="10" y="10" width="10" height="5"/></svg>"#);
        Stage::clean(&text, Units::Meters { pixels_per_meter: 96.0 }).assert_box("a", bounds);
    }
}

#[test]
fn transforms_nest() {
    let stage = in_pixels(
        r#"<g transform="translate(100 20)"><g transform="rotate(90)">
          <rect id="turned" width="10" height="4" transform="scale(2 1)"/>
          <circle id="mirrored" cx="10" r="3" transform="scale(-2 2)"/></g></g>
        <rect id="skewed" width="10" height="10" transform="skewX(45)"/>
        <circle id="stretched" cx="10" cy="10" r="10" transform="scale(3 1)"/>
        <svg x="50" y="50" width="20" height="20" viewBox="0 0 2 2"><rect id="inner" x="1" width="1" height="2"/>
        </svg>"#,
    );
    stage.assert_box("turned", [96.0, 20.0, 100.0, 40.0]);
    stage.assert_box("mirrored", [94.0, -6.0, 106.0, 6.0]);
    stage.assert_box("skewed", [0.0, 0.0, 20.0, 10.0]);
    stage.assert_box("stretched", [0.0, 0.0, 60.0, 20.0]);
    stage.assert_box("inner", [60.0, 50.0, 70.0, 70.0]);
    assert!(matches!(stage.shape("turned").geometry().form(), Form::Rectangle { .. }));
    assert!(matches!(stage.shape("mirrored").geometry().form(), Form::Circle { .. }));
    assert_near([stage.area("skewed") / 100.0, stage.area("stretched") / (300.0 * PI)], [1.0; 2], 0.003);
}

#[test]
fn basic_shapes_and_both_fill_rules_have_their_areas() {
    let frame = "M0 0H40V30H0Z M10 10H20V20H10Z";
    let stage = in_pixels(&format!(
        r#"<style>.holes {{ fill-rule: evenodd }} #wire {{ fill: none; stroke: red }}</style>
        <path id="nonzero" d="{frame}"/><path id="styled" class="holes" d="{frame}"/>
        <g fill-rule="evenodd"><path id="inherited" d="{frame}"/></g>
        <path id="reversed" d="M0 0H40V30H0Z M10 10V20H20V10Z"/><path id="islands" d="M0 0h5v5z M20 0h5v5z"/>
        <rect id="rounded" width="40" height="30" rx="10"/><ellipse id="oval" rx="20" ry="10"/>
        <polygon id="wedge" points="0,0 40,0 0,30"/><polyline id="open" points="0,0 40,0 0,30"/>
        <path id="dome" d="M0 0A20 20 0 0 1 40 0"/><path id="wire" d="{frame}"/>"#
    ));
    for (name, area) in [
        ("nonzero", 1200.0),
        ("styled", 1100.0),
        ("inherited", 1100.0),
        ("reversed", 1100.0),
        ("islands", 25.0),
        ("rounded", 800.0 + 100.0 * PI),
        ("oval", 200.0 * PI),
        ("wedge", 600.0),
        ("open", 600.0),
        ("dome", 200.0 * PI),
    ] {
        assert_near([stage.area(name)], [area], 0.003 * area);
    }
    let loops =
        stage.body("wire").shapes().map(|shape| matches!(shape.geometry().form(), Form::Chain { closed: true, .. }));
    assert_eq!(loops.collect::<Vec<_>>(), [true; 2]);
    assert_eq!(stage.level.object("styled").unwrap().class, "holes");
}

#[test]
fn a_stroke_alone_is_ground_to_stand_on() {
    let text = drawing(
        r#"<line id="wire" y1="80" x2="200" y2="80" stroke="black" stroke-dasharray="1 50"/>
        <circle id="ball" cx="100" cy="20" r="10" data-density="2"/>"#,
    );
    let mut stage = Stage::clean(&text, Units::Meters { pixels_per_meter: 20.0 });
    (0..120).for_each(|_| stage.world.step());
    assert_near([stage.body("ball").position().y, stage.body("ball").mass()], [1.5, 0.5 * PI], 0.01);
}

#[test]
fn a_use_shows_what_it_names() {
    let stage = in_pixels(
        r##"<defs><rect id="brick" class="clay" width="10" height="5" data-friction="0.9"/></defs>
        <symbol id="pair" viewBox="0 0 20 10"><rect width="10" height="5"/><circle cx="15" cy="5" r="5"/></symbol>
        <use id="one" xlink:href="#brick" x="20" y="30" transform="scale(2)"/>
        <use id="again" href="#one" y="-10" data-friction="0.1"/>
        <use id="two" href="#pair" x="100" y="50" width="40" height="20" transform="translate(5)"/>"##,
    );
    stage.assert_box("one", [40.0, 60.0, 60.0, 70.0]);
    stage.assert_box("again", [40.0, 50.0, 60.0, 60.0]);
    stage.assert_box("two", [105.0, 50.0, 145.0, 70.0]);
    assert_eq!((stage.shape("one").friction(), stage.shape("again").friction()), (0.9, 0.1));
    assert_eq!((stage.world.body_count(), &*stage.level.object("one").unwrap().class), (3, "clay"));
}

#[test]
fn elements_without_an_id_join_their_group() {
    let stage = in_pixels(
        r#"<g id="layer" data-restitution="0.5">
          <g id="cart" data-mass="4"><rect width="10" height="10"/><g>
        <rect x="10" width="10" height="10" data-friction="1"/></g></g>
          <rect id="post" x="50" width="2" height="9" data-one-way="true"/><rect id="post" x="60" width="2" height="9"/>
          <circle id="start" cx="7" cy="8" r="1" data-collides="false" data-lives="3"/></g>
        <rect x="90" width="5" height="5" fill-opacity="0"/>"#,
    );
    let objects: Vec<_> = stage.level.objects().iter().map(|object| (&*object.name, &*object.layer)).collect();
    assert_eq!(objects, [("cart", "layer"), ("post", "layer"), ("post", "layer"), ("start", "layer"), ("", "")]);
    let cart = stage.body("cart");
    assert_eq!((cart.mass(), cart.position(), stage.world.body_count()), (4.0, Vector::new(10.0, 5.0), 4));
    assert_eq!(
        cart.shapes().map(|shape| (shape.friction(), shape.restitution())).collect::<Vec<_>>(),
        [(0.3, 0.5), (1.0, 0.5)]
    );
    assert_eq!(stage.shape("post").one_way(), Some(-Vector::y()));
    let start = stage.level.object("start").unwrap();
    assert_eq!((start.position, start.properties.number("lives")), (Vector::new(7.0, 8.0), Some(3.0)));
}

#[test]
fn what_editors_wrap_a_drawing_in_needs_no_message() {
    let text = r##"<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]>
        <svg xmlns="&ns;" xmlns:editor="urn:editor" width="100" height="100" style="background-color: white">
        <title>Cave</title><editor:view id="base"/><metadata><anything/></metadata>
        <g clip-path="url(#page)"><rect id="a" editor:id="b" width="100" height="10" fill="url(#stripes)"/></g>
        <defs><clipPath id="page"><rect width="100" height="100"/></clipPath>
        <pattern id="stripes" width="1" height="1"><image href="stripes.png"/></pattern></defs></svg>"##;
    let stage = Stage::clean(text, Units::Pixels);
    stage.assert_box("a", [0.0, 0.0, 100.0, 10.0]);
    assert_eq!(stage.world.body_count(), 1);
}

pub(crate) const UNUSABLE: &str = r##"<style>@import "more.css"; .off { display: none }</style>
    <clipPath id="disc"><circle r="5"/></clipPath><clipPath id="box"><rect width="5" height="5"/></clipPath>
    <mask id="fade"><rect width="5" height="5" fill="white"/></mask><marker id="arrow"><circle r="9"/></marker>
    <filter id="blur"><feGaussianBlur stdDeviation="2"/></filter>
    <symbol id="sign" overflow="visible"><rect width="9" height="9"/><rect class="off" width="1" height="1"/></symbol>
    <text id="label">Exit</text><image id="photo" href="photo.png" width="9" height="9"/>
    <g id="drafts" class="off"><rect width="9" height="9"/></g>
    <rect id="unseen" width="9" height="9" visibility="hidden"/><rect id="bare" width="9" height="9" fill="none"/>
    <circle id="dot" r="0"/><path id="flat" d="M0 0L9 9"/><use id="lost" href="other.svg#a"/>
        <use id="half" href="#sign"/>
    <rect id="round" width="9" height="9" clip-path="url(#disc)"/>
        <rect id="cut" width="9" height="9" clip-path="url(#box)"/>
    <rect id="faded" width="9" height="9" mask="url(#fade)" filter="url(#blur)"><animate attributeName="x"/></rect>
    <path id="thick" d="M0 0H9" stroke="red" stroke-width="8" marker-end="url(#arrow)"/>
    <path id="torn" d="M0 0H9V9L? 0Z"/><rect id="askew" width="9" height="9" transform="turn(3)"/>"##;

#[test]
fn what_cannot_be_used_is_named() {
    let stage = Stage::new(&drawing(UNUSABLE), Units::Pixels);
    stage.assert_messages(&[
        ("line 2", "style sheet"),
        ("<marker> \"arrow\"", "left out"),
        ("<filter> \"blur\"", "left out"),
        ("<text> \"label\", line 7", "no outline"),
        ("\"photo\"", "no outline"),
        ("<animate> in \"faded\"", "no outline"),
        ("<rect> in \"drafts\"", "hidden"),
        ("\"unseen\"", "hidden"),
        ("\"bare\"", "unpainted"),
        ("\"dot\"", "no size"),
        ("\"flat\"", "must enclose an area"),
        ("\"lost\"", "not in this file"),
        ("\"half\"", "some of it"),
        ("\"round\"", "clip path"),
        ("\"cut\"", "clip path"),
        ("\"faded\"", "mask"),
        ("\"thick\"", "stroke"),
        ("\"torn\"", "attribute d"),
        ("\"askew\"", "attribute transform"),
    ]);
    let names: Vec<_> = stage.level.bodies(&stage.world).map(|(_, object)| &*object.name).collect();
    assert_eq!(names, ["half", "round", "cut", "faded", "thick", "torn", "askew"]);
    stage.assert_box("thick", [0.0, 0.0, 9.0, 0.0]);
}
