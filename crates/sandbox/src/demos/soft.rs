//! Cloth, soft bodies and grains.

use std::collections::HashMap;
use std::f32::consts::PI;
use std::sync::Arc;

use fastrand::Rng;
use jostle2d::Result;
use jostle2d::particles::{Cloth, Link, LinkId, Point, PointId, SoftBody};
use jostle2d::prelude::*;

use super::parts::{bar, loose, scenery, walls, with_floor};
use crate::script::{Script, Sight};
use crate::tools::shapes::between;
use crate::{Canvas, Color, Stage};

const COLUMNS: usize = 49;
const ROWS: usize = 29;

/// The cloth's cells, each filled for as long as its four links hold.
#[derive(Clone, Debug)]
struct Weave {
    system: ParticlesId,
    cells: Arc<[([PointId; 4], Vec<LinkId>)]>,
}

pub(super) fn cloth() -> Result<Stage> {
    let mut world = with_floor()?;
    let mut system = Particles::new(ParticleSettings::new().drag(0.4).substeps(8).user_data(Color::TEAL.tint()))?;
    let thread = Link::spring(400.0, 0.1).tear_strain(1.5);
    let knot = Point::default().mass(0.004).radius(0.02).velocity([0.8, 0.0]);
    let points = system.add_cloth(Cloth::new([-6.0, 10.0], [6.0, 3.0], COLUMNS, ROWS).point(knot).link(thread))?;
    points[..COLUMNS].iter().step_by(4).try_for_each(|&point| system.pin(point))?;

    let links: HashMap<_, _> = system.links().flat_map(|(id, [a, b], _)| [((a, b), id), ((b, a), id)]).collect();
    let cell = |first: usize| {
        let ring = [0, 1, COLUMNS + 1, COLUMNS].map(|offset| points[first + offset]);
        (ring, (0..4).filter_map(|side| links.get(&(ring[side], ring[(side + 1) % 4])).copied()).collect())
    };
    let cells = (0..COLUMNS * (ROWS - 1)).filter(|first| first % COLUMNS != COLUMNS - 1).map(cell).collect();
    let system = world.add_particles(system);
    Ok(Stage::new(world, Weave { system, cells }))
}

impl Script for Weave {
    fn draw_behind(&self, sight: Sight<'_>, canvas: &mut dyn Canvas) {
        let Some(system) = sight.world.particles(self.system) else { return };
        for (index, (ring, links)) in self.cells.iter().enumerate() {
            if links.iter().all(|&link| system.link(link).is_some()) {
                let stripe = if (index % (COLUMNS - 1) / 4).is_multiple_of(2) { Color::TEAL } else { Color::BLUE };
                let corners = ring.map(|point| system.position_at(point, sight.alpha).unwrap_or_default());
                canvas.fill(&corners, stripe.rim());
            }
        }
    }
}

pub(super) fn soft_bodies() -> Result<Stage> {
    let mut world = with_floor()?;
    walls(&mut world, 7.0, 8.0)?;
    scenery(&mut world, [bar([-7.0, 5.0], [-3.0, 3.6]), Shape::circle(0.6).position([2.5, 3.2])])?;
    let skin = Point::default().mass(0.04).radius(0.1);
    let block = |[x, y]: [Real; 2], half: Real| {
        let corners = [[x - half, y - half], [x + half, y - half], [x + half, y + half], [x - half, y + half]];
        (SoftBody::new(corners).spacing(0.17).bend(Link::spring(1500.0, 1.0)), true)
    };
    let ball = |center: [Real; 2], radius: Real| {
        let skin = SoftBody::ball(center, radius, (2.0 * PI * radius / 0.15) as usize);
        (skin.link(Link::spring(600.0, 1.0)).pressure(1.15), false)
    };
    let jellies = [
        ball([-5.3, 7.0], 1.1),
        ball([-2.4, 8.5], 0.8),
        block([-0.3, 5.5], 0.9),
        ball([2.2, 7.5], 1.3),
        ball([5.3, 6.0], 0.9),
        block([-4.5, 1.3], 0.8),
    ];
    for (index, (jelly, is_braced)) in jellies.into_iter().enumerate() {
        let settings = ParticleSettings::new().self_collision(true).substeps(8).friction(0.4).drag(0.05);
        let mut system = Particles::new(settings.user_data(Color::nth(3 * index).tint()))?;
        let (ring, _) = system.add_soft_body(jelly.point(skin))?;
        // Springs through the inside make it remember its corners.
        for (place, &point) in ring.iter().enumerate().filter(|_| is_braced) {
            for ahead in [ring.len() / 8, ring.len() / 3] {
                system.add_link(point, ring[(place + ahead) % ring.len()], Link::spring(25.0, 0.1).collides(false))?;
            }
        }
        world.add_particles(system);
    }
    for position in [[0.0, 9.5], [5.3, 9.0]] {
        world.add_body(loose(Shape::rectangle(1.1, 1.1).density(1.5), position, Color::WOOD))?;
    }
    Ok(Stage::new(world, ()))
}

pub(super) fn grains() -> Result<Stage> {
    let mut world = with_floor()?;
    walls(&mut world, 6.0, 4.0)?;
    let side = |x: Real| [bar([x * 0.5, 6.5], [x * 3.6, 8.8]), bar([x * 3.6, 8.8], [x * 3.6, 13.0])];
    scenery(&mut world, [-1.0, 1.0].into_iter().flat_map(side))?;
    let hub = [0.8, 4.0];
    let paddles = (0..3u8).map(|paddle| Shape::capsule(2.8, 0.08).angle(PI * Real::from(paddle) / 3.0));
    let wheel = paddles.fold(Body::dynamic().position(hub).angular_damping(0.5), Body::shape);
    let wheel = world.add_body(wheel.user_data(Color::BLUE.tint()))?;
    world.add_constraint(Revolute::at(hub).to_world(wheel))?;
    world.add_body(loose(Shape::circle(0.7).density(3.0), [-4.0, 0.7], Color::RED))?;

    let mut rng = Rng::with_seed(4);
    for (layer, color) in [Color::YELLOW, Color::ORANGE, Color::PINK].into_iter().enumerate() {
        let settings = ParticleSettings::new().self_collision(true).friction(0.5).user_data(color.tint());
        let mut sand = Particles::new(settings)?;
        for index in 1000 * layer..1000 * (layer + 1) {
            let (column, row) = ((index % 66) as Real, (index / 66) as Real);
            let position = [0.1 * column - 3.25 + between(&mut rng, -0.004, 0.004), 9.0 + 0.1 * row];
            sand.add_point(Point::at(position).radius(between(&mut rng, 0.04, 0.048)).mass(0.008))?;
        }
        world.add_particles(sand);
    }
    Ok(Stage::new(world, ()))
}
