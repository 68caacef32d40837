//! Small things that several tools need.

use jostle2d_base::{BodyId, Error, Result, finite_vector, require};
use jostle2d_dynamics::{BodyType, Locks};
use jostle2d_math::{Aabb, Real, Vector, max};
use jostle2d_world::{BodyRef, ShapeRef, World};

use crate::character::Walker;

/// In m/s². Default forces are stated as weights, at least on Earth, so that they mean something in a world without gravity.
const EARTH_GRAVITY: Real = 9.82;

/// The world's gravity, or Earth's if that is more.
pub(crate) fn nominal_gravity(world: &World) -> Real {
    max(world.gravity().norm(), EARTH_GRAVITY * world.units_per_meter())
}

pub(crate) fn find_body(world: &World, id: BodyId) -> Result<BodyRef<'_>> {
    world.body(id).ok_or(Error::not_found("body"))
}

pub(crate) fn is_dynamic(body: BodyRef<'_>) -> bool {
    body.body_type() == BodyType::Dynamic
}

pub(crate) fn is_character(body: BodyRef<'_>) -> bool {
    body.controller::<Walker>().is_some()
}

/// Whether a body is dynamic, and has no will of its own.
pub(crate) fn is_passive(body: BodyRef<'_>) -> bool {
    is_dynamic(body) && !is_character(body)
}

/// The unit vector along `vector`, unless that is zero.
pub(crate) fn direction(vector: Vector) -> Option<Vector> {
    // Squares of very small or large components would leave the range of numbers.
    let largest = vector.amax();
    (largest > 0.0).then(|| (vector / largest).normalize())
}

/// The unit vector along an argument.
pub(crate) fn unit(name: &'static str, vector: impl Into<Vector>) -> Result<Vector> {
    direction(finite_vector(name, vector)?).ok_or(Error::invalid(name, "must not be zero"))
}

/// Passes a cap, which may be infinite.
pub(crate) fn limit(name: &'static str, value: Real) -> Result<Real> {
    require(value >= 0.0, name, "must not be negative").map(|()| value)
}

/// How much an impulse along a unit `direction` at the end of `arm` changes the speed there, for each unit.
pub(crate) fn mobility(body: BodyRef<'_>, arm: Vector, direction: Vector) -> Real {
    let lever = arm.perp(&direction);
    1.0 / body.mass() + lever * lever * inverse_inertia(body)
}

/// Zero for a body that does not turn.
pub(crate) fn inverse_inertia(body: BodyRef<'_>) -> Real {
    let turns = body.inertia() > 0.0 && !body.locks().contains(Locks::ROTATION);
    if turns { 1.0 / body.inertia() } else { 0.0 }
}

/// The bodies that have a `wanted` shape in an area, in the order of their ids.
pub(crate) fn bodies_in(world: &World, area: Aabb, wanted: &dyn Fn(ShapeRef<'_>) -> bool) -> Result<Vec<BodyId>> {
    let hits = world.query().sensors(true).only(wanted).overlapping_box(area)?;
    let mut bodies: Vec<BodyId> = hits.iter().map(|hit| hit.body).collect();
    bodies.sort_unstable();
    bodies.dedup();
    Ok(bodies)
}

/// The world's gravity, unless that is switched off.
pub(crate) fn acting_gravity(world: &World) -> Vector {
    if world.is_gravity_enabled() { world.gravity() } else { Vector::zeros() }
}
