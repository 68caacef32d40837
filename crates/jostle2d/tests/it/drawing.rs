//! What a renderer is given.

use std::f32::consts::PI;

use jostle2d::math::cross;
use jostle2d::prelude::*;
use jostle2d::{DebugDraw, DrawLayers, DrawStyle, DrawSubject};

use crate::support::{Shorthands, assert_near, grounded, solid_shapes, unit_box, weightless};

#[derive(Default)]
struct Tally {
    length: Real,
    area: Real,
    styles: Vec<DrawStyle>,
}

impl DebugDraw for Tally {
    fn line(&mut self, from: Vector, to: Vector, style: DrawStyle) {
        self.length += (to - from).norm();
        self.styles.push(style);
    }

    fn fill(&mut self, corners: &[Vector], _: DrawStyle) {
        self.area +=
            corners.windows(2).map(|ends| 0.5 * cross(ends[0] - corners[0], ends[1] - corners[0])).sum::<Real>();
    }
}

fn drawn(world: &World, layers: DrawLayers) -> Tally {
    let mut tally = Tally::default();
    world.debug_draw(&mut tally, Aabb::new([-10.0; 2], [10.0; 2]), layers);
    tally
}

#[test]
fn each_solid_shape_is_filled_over_its_area() {
    let arrow = Shape::polygon([[-1.0, -1.0], [1.0, -1.0], [0.2, 0.0], [1.0, 1.0], [-1.0, 1.0]], &[]);
    for shape in solid_shapes(2.0).into_iter().chain([arrow]) {
        let mut world = weightless();
        let body = world.add(Body::dynamic().angle(1.0).shape(shape.clone()));
        world.add(Body::dynamic().position([30.0, 0.0]).shape(shape));
        assert_near(drawn(&world, DrawLayers::SHAPES).area / world.get(body).mass(), 1.0, 0.01);
    }
}

#[test]
fn terrain_is_cut_off_at_the_view() {
    let cases = [
        (Shape::plane(), 200.0, 20.0),
        (Shape::plane().angle(PI).position([0.0, 5.0]), 100.0, 20.0),
        (Shape::heightfield([2.0; 1000], 1.0), 120.0, 10.0),
        (Shape::grid(1000, 2, [1.0, 1.0], |column, _| column < 3), 6.0, 10.0),
    ];
    for (shape, area, length) in cases {
        let mut world = weightless();
        world.add(Body::fixed().shape(shape));
        let tally = drawn(&world, DrawLayers::SHAPES);
        assert_near(tally.area, area, 1e-3);
        assert_near(tally.length, length, 1e-3);
    }
}

#[test]
fn each_layer_draws_its_own_subject() {
    let (mut world, _) = grounded();
    let body = world.add(unit_box(0.0, 0.5));
    world.add_constraint(Revolute::at([0.5, 1.0]).to_world(body)).unwrap();
    world.run(2);
    let layers = [
        (DrawLayers::CONSTRAINTS, DrawSubject::Constraint),
        (DrawLayers::CONTACTS, DrawSubject::Contact),
        (DrawLayers::BOUNDS, DrawSubject::Bounds),
        (DrawLayers::CENTERS, DrawSubject::Center),
    ];
    for (layer, subject) in layers {
        let styles = drawn(&world, layer).styles;
        assert!(!styles.is_empty() && styles.iter().all(|style| style.subject == subject));
    }
    let own = |world: &World| *drawn(world, DrawLayers::SHAPES | DrawLayers::ISLANDS).styles.last().unwrap();
    assert_eq!(
        (own(&world).subject, own(&world).body, own(&world).island.is_some()),
        (DrawSubject::Dynamic, Some(body), true)
    );
    world.run(60);
    assert_eq!((own(&world).subject, own(&world).island), (DrawSubject::Asleep, None));
}
