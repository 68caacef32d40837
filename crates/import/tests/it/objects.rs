//! The objects of object layers.

use std::f32::consts::{FRAC_PI_2, PI};

use jostle2d::prelude::*;
use jostle2d_import::Units;

use crate::support::{H, METERS, Stage, assert_near, map, properties, tileset};

/// In a map of 10 by 10 metres.
fn objects(tileset: &str, objects: &str) -> String {
    map(10, 10, &format!(r#"{tileset}<objectgroup name="things">{objects}</objectgroup>"#))
}

#[test]
fn a_rectangle_turns_clockwise_about_its_upper_left_corner() {
    let text = objects("", r#"<object name="a" x="32" y="16" width="48" height="16" rotation="90"/>"#);
    let stage = Stage::clean(&text, METERS);
    stage.assert_box("a", [1.0, 6.0, 2.0, 9.0]);
    let body = stage.body("a");
    assert_near([body.position().x, body.position().y, body.angle()], [1.5, 7.5, -FRAC_PI_2], 1e-6);
    assert_eq!(*stage.shape("a").geometry(), Geometry::rectangle(3.0, 1.0).unwrap());
    let stage = Stage::clean(&text, Units::Pixels);
    stage.assert_box("a", [16.0, 16.0, 32.0, 64.0]);
    assert_eq!(stage.body("a").angle(), FRAC_PI_2);
}

#[test]
fn every_kind_of_outline() {
    let text = objects(
        "",
        r#"<object name="disc" x="16" y="16" width="32" height="32"><ellipse/></object>
        <object name="oval" width="64" height="32"><ellipse/></object>
        <object name="pill" width="16" height="48"><capsule/></object>
        <object name="ell" x="16" y="160"><polygon points="0,0 32,0  32,-16 16,-16 16,-48 0,-48"/></object>
        <object name="bow" y="160"><polygon points="0,0 32,-32 32,0 0,-32"/></object>
        <object name="wire" x="16" y="160" rotation="-90"><polyline points="0,0 32,0 48,16"/></object>"#,
    );
    let stage = Stage::clean(&text, METERS);
    assert_eq!(*stage.shape("disc").geometry(), Geometry::circle(1.0).unwrap());
    assert_eq!(*stage.shape("pill").geometry(), Geometry::capsule(2.0, 0.5).unwrap());
    stage.assert_box("disc", [1.0, 7.0, 3.0, 9.0]);
    stage.assert_box("oval", [0.0, 8.0, 4.0, 10.0]);
    stage.assert_box("pill", [0.0, 7.0, 1.0, 10.0]);
    stage.assert_box("ell", [1.0, 0.0, 3.0, 3.0]);
    stage.assert_box("wire", [1.0, 0.0, 2.0, 3.0]);
    assert_near(["oval", "ell", "bow"].map(|name| stage.area(name)), [2.0 * PI, 4.0, 2.0], 0.02);
    assert!(stage.shape_at([2.5, 0.5]).is_some() && stage.shape_at([2.5, 2.5]).is_none());
    assert!(matches!(stage.shape("wire").geometry().form(), Form::Chain { closed: false, .. }));
}

#[test]
fn a_tile_object_is_scaled_flipped_turned_and_aligned() {
    let set = tileset(&[(r#"<object width="8" height="4"/>"#, "")]);
    let check = |set: &str, attributes: &str, bounds| {
        let text = objects(set, &format!(r#"<object name="a" x="100" y="100" {attributes}/>"#));
        Stage::clean(&text, Units::Pixels).assert_box("a", bounds);
    };
    check(&set, r#"gid="1""#, [100.0, 84.0, 108.0, 88.0]);
    check(&set, r#"gid="1" width="32" height="48""#, [100.0, 52.0, 116.0, 64.0]);
    check(&set, &format!(r#"gid="{}" width="32" height="48""#, 1 | H), [116.0, 52.0, 132.0, 64.0]);
    check(&set, r#"gid="1" width="32" height="48" rotation="90""#, [136.0, 100.0, 148.0, 116.0]);
    let centered = set.replace("columns", r#"objectalignment="center" columns"#);
    check(&centered, r#"gid="1" width="32" height="48""#, [84.0, 76.0, 100.0, 88.0]);
    let offset = set.replace("<image", r#"<tileoffset x="1" y="2"/><image"#);
    check(&offset, r#"gid="1" width="32" height="48""#, [102.0, 58.0, 118.0, 70.0]);
}

#[test]
fn a_tile_object_inherits_from_its_tile() {
    let set = tileset(&[
        (r#"<object width="16" height="16"><ellipse/></object>"#, "sensor=true worth=1 sound=ping"),
        ("", ""),
    ]);
    let list = format!(
        r#"<object name="coin" gid="1" y="160">{}</object><object name="bat" gid="2" y="160"/>"#,
        properties("worth=5")
    );
    let stage = Stage::clean(&objects(&set, &list), METERS);
    let coin = stage.level.object("coin").unwrap();
    assert_eq!(
        (&*coin.class, coin.properties.number("worth"), coin.properties.text("sound")),
        ("class 0", Some(5.0), Some("ping"))
    );
    assert!(stage.shape("coin").is_sensor());
    assert_eq!((stage.level.object("bat").unwrap().position, stage.world.body_count()), (Vector::new(0.5, 0.5), 1));
}

#[test]
fn markers_have_a_place_and_properties_and_no_body() {
    let list = r#"<object id="4" name="start" type="spawn" x="24" y="120"><properties>
          <property name="lives" type="int" value="3"/><property name="hard" type="bool" value="true"/>
          <property name="tint" type="color" value=""/><property name="door" type="object" value="5"/>
          <property name="words">one &amp;
two</property>
          <property name="gun" type="class"><properties><property name="range" type="float" value="2.5"/>
        </properties></property>
          <property name="stops" type="list"><item type="int" value="7"/><item value="home"/></property>
        </properties><point/></object>
        <object id="5" name="room" width="32" height="64"><properties><property name="collides" value="false"/>
        </properties></object>
        <object name="floor" width="1" height="1"/>"#;
    let stage = Stage::clean(&objects("", list), METERS);
    let (start, room) = (stage.level.object("start").unwrap(), stage.level.object("room").unwrap());
    assert_eq!((start.position, &*start.class, &*start.layer, start.id), (Vector::new(1.5, 2.5), "spawn", "things", 4));
    assert_eq!(
        ["lives", "door", "gun.range", "stops.0"].map(|name| start.properties.number(name).unwrap()),
        [3.0, 5.0, 2.5, 7.0]
    );
    assert_eq!(
        ["tint", "words", "stops.1"].map(|name| start.properties.text(name).unwrap()),
        ["", "one &\ntwo", "home"]
    );
    assert_eq!((start.properties.flag("hard"), start.properties.flag("easy")), (Some(true), None));
    assert_eq!((room.position, stage.world.body_count()), (Vector::new(1.0, 8.0), 1));
}

#[test]
fn properties_make_bodies_move() {
    let object = |name, list| {
        format!(r#"<object name="{name}" width="32" height="16" rotation="90">{}</object>"#, properties(list))
    };
    let list = [
        object("crate", "mass=7 fixedRotation=true"),
        object("rock", "density=3"),
        object("plank", "body_type=Dynamic"),
        object("lift", "body_type=kinematic mass=1 one_way=true"),
        object("door", "one_way=left"),
    ];
    let stage = Stage::clean(&objects("", &list.concat()), METERS);
    assert_eq!(["crate", "rock", "plank"].map(|name| stage.body(name).mass()), [7.0, 6.0, 2.0]);
    assert_eq!(["lift", "door"].map(|name| stage.body(name).body_type()), [BodyType::Kinematic, BodyType::Static]);
    assert_eq!(["crate", "rock"].map(|name| stage.body(name).locks()), [Locks::ROTATION, Locks::empty()]);
    let side = |name| stage.shape(name).pose().rotation * stage.shape(name).one_way().unwrap();
    assert_near([side("lift").y, side("door").x], [1.0, -1.0], 1e-6);
}

#[test]
fn an_object_that_cannot_be_used_is_named() {
    let list = format!(
        r#"<object id="1" name="sign" width="9" height="9"><text>Hi</text></object>
        <object id="2" width="9"/>
        <object id="3"><polygon points="0,0 5,5 9,9"/></object>
        <object id="4"><polyline points=""/></object>
        <object id="5" gid="77"/>
        <object id="6" name="rope">{}<polyline points="0,0 9,9"/></object>
        <object id="7" name="ghost" width="9" height="9">{}</object>
        <object id="8">{}<point/></object>"#,
        properties("mass=1"),
        properties("density=0 sensor=maybe"),
        properties("sensor=true"),
    );
    let stage = Stage::new(&objects("", &list), METERS);
    stage.assert_messages(&[
        ("object 1 \"sign\" in layer \"things\"", "text"),
        ("object 2", "must enclose an area"),
        ("object 3", "must enclose an area"),
        ("object 4", "two or more"),
        ("object 5", "in no tileset"),
        ("object 6", "a line cannot be dynamic"),
        ("object 7", "a mass must be"),
        ("object 7", "sensor must be true or false"),
        ("object 8", "only a marker"),
    ]);
    assert_eq!(["rope", "ghost"].map(|name| stage.body(name).body_type()), [BodyType::Static; 2]);
    assert_eq!(stage.level.objects().len(), 3);
}
