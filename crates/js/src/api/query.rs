//! Rays, casts and overlaps, among shapes and among particles.

use jostle2d::gameplay::DragTool;
use jostle2d::prelude::*;
use jostle2d::{Hit, ParticleHit, ParticleQuery, Query};
use wasm_bindgen::JsValue;

use super::geometry::Placed;
use crate::bridge::Result;
use crate::member::{Member, members};
use crate::options::{Options, apply};
use crate::value::{Read, Within, object, write_as};

/// Which shapes a query looks at.
struct Among {
    mask: u32,
    has_sensors: bool,
    has_back_faces: bool,
    excluded: Vec<BodyId>,
}

impl Read for Among {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| {
            Ok(Self {
                mask: options.mask()?,
                has_sensors: options.or("sensors", false)?,
                has_back_faces: options.or("backFaces", false)?,
                excluded: options.or("exclude", Vec::new())?,
            })
        })
    }
}

impl Among {
    fn of<'w>(&self, world: &'w World) -> Query<'w, World> {
        let query = world.query().mask(self.mask).sensors(self.has_sensors);
        self.excluded.iter().fold(query, |query, &body| query.excluding(body))
    }

    fn ray(&self, from: Vector, to: Vector) -> Ray {
        Ray::between(from, to).back_faces(self.has_back_faces)
    }
}

/// Which systems of particles a query looks at.
struct AmongParticles(u32);

impl Read for AmongParticles {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, Options::mask).map(Self)
    }
}

impl AmongParticles {
    fn of<'w>(&self, world: &'w World) -> ParticleQuery<'w> {
        world.query_particles().mask(self.0)
    }
}

write_as! {
    Hit => |hit| object! { body: hit.body, shape: hit.shape, point: hit.point, normal: hit.normal, distance: hit.distance };
    ParticleHit => |hit| object! {
        particles: hit.system, part: Within(hit.system, hit.part), point: hit.point, normal: hit.normal, distance: hit.distance,
    };
}

/// The constraint by which a drag tool holds a body. It is all the state that the tool has.
fn grab(world: &mut World, point: Vector, mut options: Options) -> Result<Option<ConstraintId>> {
    let options = &mut options;
    let mut tool =
        apply!(options, DragTool::new().mask(options.mask()?), { maxForce: Real => max_force, reach: Real => reach });
    options.finish()?;
    tool.grab(world, point)?;
    Ok(tool.constraint())
}

pub(super) const MEMBERS: &[Member] = members! { call;
    Call raycast(from: Vector, to: Vector, options: Among) => options.of(call.world).cast_ray(options.ray(from, to));
    Call raycastAll(from: Vector, to: Vector, options: Among) => options.of(call.world).cast_ray_all(options.ray(from, to));
    Call castShape(shape: Placed, translation: Vector, options: Among) => {
        options.of(call.world).cast_shape(&shape.0, shape.1, translation)
    };
    Call castShapeAll(shape: Placed, translation: Vector, options: Among) => {
        options.of(call.world).cast_shape_all(&shape.0, shape.1, translation)
    };
    Call queryPoint(point: Vector, options: Among) => options.of(call.world).at_point(point, 0.0);
    Call queryBox(area: Aabb, options: Among) => options.of(call.world).overlapping_box(area);
    Call queryShape(shape: Placed, options: Among) => options.of(call.world).overlapping(&shape.0, shape.1, 0.0);
    Call nearest(point: Vector, reach: Real, options: Among) => options.of(call.world).nearest(point, reach);
    Call raycastParticles(from: Vector, to: Vector, options: AmongParticles) => {
        options.of(call.world).cast_ray_all(Ray::between(from, to))
    };
    Call queryParticles(shape: Placed, options: AmongParticles) => options.of(call.world).overlapping(&shape.0, shape.1, 0.0);
    Build grab(point: Vector, options: Options) => grab(call.world, point, options)?;
};
