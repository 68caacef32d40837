//! Shapes.

use jostle2d::prelude::*;
use jostle2d::{ShapeMut, ShapeRef};
use wasm_bindgen::JsValue;

use super::geometry;
use crate::bridge::Result;
use crate::member::{Call, Member, found, members, properties};
use crate::options::{Label, Options, apply};
use crate::value::{Bits, Read, list};

pub(super) struct Described(pub(super) Shape, pub(super) Label);

impl Read for Described {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| {
            let mut shape = apply!(options, Shape::new(geometry::read(options)?), {
                position: Vector => position,
                angle: Real => angle,
                density: Real => density,
                friction: Real => friction,
                staticFriction: Real => static_friction,
                rollingResistance: Real => rolling_resistance,
                restitution: Real => restitution,
                surfaceVelocity: Real => surface_velocity,
                sensor: bool => sensor,
                seesSensors: bool => sees_sensors,
                responds: bool => responds,
                oneWay: Vector => one_way,
                dropsThrough: bool => drops_through,
                hooked: bool => hooked,
                breakImpulse: Real => break_impulse,
                forceThreshold: Real => force_threshold,
            });
            if let Some(name) = options.take::<String>("material")? {
                shape = shape.material(&name);
            }
            Ok(Self(shape.filter(options.filter()?.unwrap_or_default()), options.label()?))
        })
    }
}

fn view<'a>(call: &'a Call<'_>) -> Result<ShapeRef<'a>> {
    found(call.world.shape(call.id()), "shape")
}

fn edit<'a>(call: &'a mut Call<'_>) -> Result<ShapeMut<'a>> {
    Ok(call.world.shape_mut(call.id())?)
}

fn refilter(call: &mut Call<'_>, change: &dyn Fn(Filter) -> Filter) -> Result<()> {
    let filter = change(view(call)?.filter());
    edit(call).map(|mut shape| shape.set_filter(filter))
}

fn shift(call: &mut Call<'_>, position: Option<Vector>, angle: Option<Real>) -> Result<()> {
    let mut offset = view(call)?.offset();
    offset.position = position.unwrap_or(offset.position);
    offset.rotation = angle.map_or(offset.rotation, Rotation::new);
    Ok(edit(call)?.set_offset(offset)?)
}

pub(super) const PROPERTIES: &[Member] = properties! { view, edit;
    density: Real => density, set_density;
    friction: Real => friction, set_friction;
    staticFriction: Real => static_friction, set_static_friction;
    rollingResistance: Real => rolling_resistance, set_rolling_resistance;
    restitution: Real => restitution, set_restitution;
    surfaceVelocity: Real => surface_velocity, set_surface_velocity;
    sensor: bool => is_sensor, set_sensor;
    seesSensors: bool => sees_sensors, set_sees_sensors;
    responds: bool => responds, set_responds;
    oneWay: Option<Vector> => one_way, set_one_way;
    dropsThrough: bool => drops_through, set_drops_through;
    hooked: bool => is_hooked, set_hooked;
    breakImpulse: Real => break_impulse, set_break_impulse;
    forceThreshold: Real => force_threshold, set_force_threshold;
};

pub(super) const MEMBERS: &[Member] = members! { call;
    Get exists() => call.world.shape(call.id()).is_some();
    Get body() => view(call)?.body().id();
    Get aabb() => view(call)?.aabb();
    Get geometry() => geometry::write(view(call)?.geometry());
    Set geometry(value: Geometry) => edit(call)?.set_geometry(value);
    Get position() => view(call)?.offset().position;
    Set position(value: Vector) => shift(call, Some(value), None)?;
    Get angle() => view(call)?.offset().angle();
    Set angle(value: Real) => shift(call, None, Some(value))?;
    Get material() => view(call)?.material();
    Set material(value: Option<String>) => edit(call)?.set_material(value.as_deref());
    Get group() => view(call)?.filter().group();
    Set group(value: Bits) => refilter(call, &|old| Filter::new(value.0, old.mask()).with_team(old.team()))?;
    Get mask() => view(call)?.filter().mask();
    Set mask(value: Bits) => refilter(call, &|old| Filter::new(old.group(), value.0).with_team(old.team()))?;
    Get team() => view(call)?.filter().team();
    Set team(value: i32) => refilter(call, &|old| old.with_team(value))?;
    Call overlaps() => list(view(call)?.overlaps().map(|shape| shape.id()));
    Call setCell(column: u32, row: u32, solid: bool) => edit(call)?.set_cell(column, row, solid);
    Call setHeights(first: usize, heights: Vec<Real>) => edit(call)?.set_heights(first, &heights);
    Build remove() => call.world.remove_shape(call.id());
};
