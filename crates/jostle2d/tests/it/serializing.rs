//! The `serde` feature, through JSON, which has no infinity.

use std::fmt::Debug;

use jostle2d::gameplay::{Character, Water};
use jostle2d::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::{Shorthands, grounded, solid_shapes};

#[track_caller]
fn assert_comes_back<T: Serialize + DeserializeOwned + Debug>(value: T) {
    let text = serde_json::to_string(&value).unwrap();
    assert_eq!(format!("{:?}", serde_json::from_str::<T>(&text).expect(&text)), format!("{value:?}"));
}

#[test]
fn ids_values_descriptions_and_events_come_back() {
    let (mut world, _) = grounded();
    let body = solid_shapes(1.0).into_iter().fold(Body::dynamic().position([0.0, 2.0]).mass(3.0), Body::shape);
    let id = world.add(body.clone());
    assert_comes_back((
        id,
        world.first_shape(id),
        Vector::new(1.0, 0.1),
        Pose::new([1.0, 2.0], 0.3),
        Filter::new(2, 5),
    ));
    assert_comes_back(body);
    assert_comes_back([
        Shape::plane().material("ice").one_way([0.0, 1.0]),
        Shape::grid(3, 2, [1.0, 0.5], |column, row| column != row).break_impulse(4.0),
        Shape::chain([[0.0, 0.0], [1.0, 0.0], [2.0, 1.0]]),
        Shape::heightfield([0.0, 1.0, 0.5], 2.0),
        Shape::polygon([[0.0, 0.0], [2.0, 0.0], [1.0, 1.0], [2.0, 2.0], [0.0, 2.0]], &[]),
    ]);
    let motor = Motor::speed(1.0, Real::INFINITY);
    assert_comes_back((
        Revolute::at([1.0, 0.0]).motor(motor).limits(Real::NEG_INFINITY, 1.0),
        Distance::at([0.0, 0.0], [1.0, 0.0]),
    ));
    assert_comes_back((
        Cable::at([0.0, 0.0], [1.0, 0.0]).winch(motor),
        Softness::RIGID,
        ContactMaterial::new().friction(0.1),
    ));
    assert_comes_back(Water::new(Aabb::new([0.0, 0.0], [1.0, 1.0]), 2.0).unwrap());
    assert_comes_back(Character::capsule(0.6, 1.8).position([9.0, 0.9]).add_to(&mut world).unwrap().settings());
    let events = world.run(120);
    assert!(events.len() > 3);
    assert_comes_back(events);
}

#[test]
fn a_bad_geometry_is_an_error() {
    let text = serde_json::to_string(&Geometry::circle(2.0).unwrap()).unwrap();
    assert!(serde_json::from_str::<Geometry>(&text.replace("2.0", "-2.0")).unwrap_err().to_string().contains("radius"));
}
