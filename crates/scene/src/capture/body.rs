//! Bodies and their shapes.

use jostle2d_dynamics::{BodyType, Locks};
use jostle2d_gameplay::Character;
use jostle2d_math::{Real, Rotation};
use jostle2d_world::{BodyRef, ShapeRef, World};

use super::{geometry, unknown, unless};
use crate::Error;
use crate::build::{DENSITY, FRICTION};
use crate::controllers::describe_character;
use crate::format::{self, Bits};

pub(super) fn describe(world: &World, body: BodyRef<'_>, name: String, user_data: u64) -> Result<format::Body, Error> {
    let is_locked = |lock| unless(body.locks().contains(lock), false);
    let character = Character::of(world, body.id()).ok();
    let (velocity, angular_velocity) = body.kept_velocity().unwrap_or((body.velocity(), body.angular_velocity()));
    let is_suspended = body.kept_velocity().is_some() && !body.is_frozen();
    let mut described = format::Body {
        name: Some(name),
        stated_type: Some(match body.body_type() {
            BodyType::Static => format::BodyType::Static,
            BodyType::Kinematic => format::BodyType::Kinematic,
            BodyType::Dynamic => format::BodyType::Dynamic,
            other => return Err(unknown(format_args!("a body of the type {other:?}"))),
        }),
        position: unless(body.position().into(), [0.0; 2]),
        angle: unless(body.angle(), 0.0),
        velocity: unless(character.as_ref().map_or(velocity, Character::knock_back).into(), [0.0; 2]),
        angular_velocity: unless(angular_velocity, 0.0),
        mass: body.stated_mass(),
        center_of_mass: body.stated_center_of_mass().map(Into::into),
        inertia: body.stated_inertia(),
        linear_damping: unless(body.linear_damping(), 0.0),
        angular_damping: unless(body.angular_damping(), 0.0),
        gravity_scale: unless(body.gravity_scale(), 1.0),
        fixed_rotation: is_locked(Locks::ROTATION),
        fixed_x: is_locked(Locks::X),
        fixed_y: is_locked(Locks::Y),
        bullet: unless(body.is_bullet(), false),
        allow_sleep: unless(body.allows_sleep(), true),
        asleep: unless(body.is_asleep() && !is_suspended, false),
        frozen: unless(body.is_frozen(), false),
        suspended: unless(is_suspended, false),
        character: character.as_ref().map(describe_character),
        enabled: unless(body.is_enabled(), true),
        user_data: unless(user_data, 0),
        shapes: body.shapes().map(shape).collect::<Result<_, _>>()?,
    };
    // A dynamic body that has lost its last heavy shape keeps the mass that it had.
    if body.body_type() == BodyType::Dynamic && !described.has_mass() {
        described.mass = Some(body.mass());
    }
    Ok(described)
}

fn shape(shape: ShapeRef<'_>) -> Result<format::Shape, Error> {
    Ok(format::Shape {
        geometry: geometry::describe(shape.geometry())?,
        position: unless(shape.offset().position.into(), [0.0; 2]),
        angle: unless(angle_of(shape.offset().rotation), 0.0),
        density: unless(shape.density(), DENSITY),
        friction: unless(shape.friction(), FRICTION),
        static_friction: unless(shape.static_friction(), shape.friction()),
        rolling_resistance: unless(shape.rolling_resistance(), 0.0),
        restitution: unless(shape.restitution(), 0.0),
        surface_velocity: unless(shape.surface_velocity(), 0.0),
        material: shape.material().map(str::to_owned),
        group: unless(Bits(shape.filter().group()), Bits(1)),
        mask: unless(Bits(shape.filter().mask()), Bits::ALL),
        team: unless(shape.filter().team(), 0),
        sensor: unless(shape.is_sensor(), false),
        sees_sensors: unless(shape.sees_sensors(), false),
        break_impulse: unless(shape.break_impulse(), Real::INFINITY),
        force_threshold: unless(shape.force_threshold(), Real::INFINITY),
        responds: unless(shape.responds(), true),
        one_way: shape.one_way().map(|_| true),
        one_way_side: shape.one_way().and_then(|side| unless(side.into(), [0.0, 1.0])),
        drops_through: unless(shape.drops_through(), false),
        hooked: unless(shape.is_hooked(), false),
        user_data: unless(shape.user_data(), 0),
    })
}

/// The arc tangent may be a last bit away from the angle that the rotation was made from.
fn angle_of(rotation: Rotation) -> Real {
    let angle = rotation.angle();
    [angle, angle.next_down(), angle.next_up()]
        .into_iter()
        .find(|&near| Rotation::new(near) == rotation)
        .unwrap_or(angle)
}
