//! Queries, drawn: a lamp, a laser that reflects, and a shape cast.

use std::f32::consts::TAU;

use fastrand::Rng;
use jostle2d::Result;
use jostle2d::prelude::*;

use super::parts::scenery;
use crate::script::{Script, Sight};
use crate::tools::shapes::{between, random_body};
use crate::{Canvas, Color, Stage};

const RAYS: u16 = 720;
const REFLECTIONS: usize = 6;

/// In metres: further than across the room.
const RANGE: Real = 30.0;

#[derive(Clone, Debug)]
struct Rays;

pub(super) fn build() -> Result<Stage> {
    let mut world = jostle2d::world().gravity([0.0, 0.0]).build()?;
    scenery(&mut world, [Shape::closed_chain(Aabb::new([-10.5, -6.5], [10.5, 6.5]).corners()).restitution(0.5)])?;
    let mut rng = Rng::with_seed(21);
    for index in (0..15u8).filter(|&index| index != 7) {
        let place = Vector::new(Real::from(index % 5) - 2.0, Real::from(index / 5) - 1.0) * 3.7;
        let offset = Vector::new(between(&mut rng, -0.7, 0.7), between(&mut rng, -0.7, 0.7));
        let body = random_body(&mut rng, 1.0, 1.0).position(place + offset).linear_damping(1.0);
        world.add_body(body.angular_velocity(between(&mut rng, -0.5, 0.5)))?;
    }
    Ok(Stage::new(world, Rays))
}

/// Where a ray ends, and the normal there if it hits.
fn trace(world: &World, from: Vector, direction: Vector) -> (Vector, Option<Vector>) {
    let hit = world.query().cast_ray(Ray::new(from, direction).max_distance(RANGE)).ok().flatten();
    hit.map_or((from + direction * RANGE, None), |hit| (hit.point, Some(hit.normal)))
}

impl Script for Rays {
    fn draw_behind(&self, sight: Sight<'_>, canvas: &mut dyn Canvas) {
        let lamp = sight.pointer.unwrap_or_default();
        let direction = |ray: u16| Rotation::new(TAU * Real::from(ray) / Real::from(RAYS)) * Vector::x();
        let ends: Vec<_> = (0..=RAYS).map(|ray| trace(sight.world, lamp, direction(ray)).0).collect();
        for pair in ends.windows(2) {
            canvas.fill(&[lamp, pair[0], pair[1]], Color::YELLOW.faded(0.2));
        }
        canvas.dot(lamp, 12.0, Color::YELLOW);
    }

    fn draw_in_front(&self, sight: Sight<'_>, canvas: &mut dyn Canvas) {
        let sway = (0.25 * sight.world.time()).sin() as Real;
        let (mut from, mut direction) = (Vector::new(-10.2, -6.2), Rotation::new(0.7 + 0.5 * sway) * Vector::x());
        canvas.dot(from, 9.0, Color::RED);
        for _ in 0..REFLECTIONS {
            let (end, normal) = trace(sight.world, from, direction);
            canvas.line(from, end, 2.0, Color::RED);
            let Some(normal) = normal else { break };
            // A millimetre off the surface, so that the next ray starts on this side of it.
            (from, direction) = (end + normal * 1e-3, direction - normal * (2.0 * direction.dot(&normal)));
        }

        let (start, way) = (Pose::new([9.8, 5.0 * sway], 0.4), Vector::new(-RANGE, 0.0));
        let hit = Geometry::rectangle(0.8, 0.8).and_then(|tile| sight.world.query().cast_shape(&tile, start, way));
        let Ok(Some(hit)) = hit else { return };
        let stop = Pose::new(start.position + way.normalize() * hit.distance, start.angle());
        canvas.line(start.position, stop.position, 1.0, Color::TEAL);
        for pose in [start, stop] {
            canvas.stroke(
                &Aabb::new([-0.4, -0.4], [0.4, 0.4]).corners().map(|corner| pose.to_world(corner)),
                true,
                2.0,
                Color::TEAL,
            );
        }
        canvas.dot(hit.point, 6.0, Color::CHALK);
    }
}
