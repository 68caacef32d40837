//! Vehicles, seen from above. The handle of one has the id of its chassis.

use jostle2d::gameplay::Vehicle;
use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use crate::bridge::Result;
use crate::member::{Call, Member, members};
use crate::options::Options;
use crate::value::{Class, handle, list};

pub(super) fn add(world: &mut World, mut options: Options) -> Result<JsValue> {
    let (chassis, forward, label) = (options.need("chassis")?, options.or("forward", Vector::x())?, options.label()?);
    options.finish()?;
    Ok(label.on(handle(Class::Vehicle, Vehicle::new(world, chassis, forward)?.chassis())))
}

fn view(call: &Call<'_>) -> Result<Vehicle> {
    Ok(Vehicle::of(call.world, call.id())?)
}

pub(super) const MEMBERS: &[Member] = members! { call;
    Get exists() => Vehicle::of(call.world, call.id()).is_ok();
    Get chassis() => view(call)?.chassis();
    Get tires() => list(view(call)?.tires());
    Get speed() => view(call)?.speed(call.world);
    Call steer(angle: Real) => view(call)?.set_steering(call.world, angle);
    Call drive(force: Real) => view(call)?.set_engine_force(call.world, force);
    Call brake(force: Real) => view(call)?.set_brake_force(call.world, force);
    Call setGrip(front: Real, rear: Real) => view(call)?.set_grip(call.world, front, rear);
    Call setTopSpeed(speed: Option<Real>) => view(call)?.set_top_speed(call.world, speed);
    Build remove() => {
        let tires = Vehicle::of(call.world, call.id()).map(|vehicle| vehicle.tires());
        tires.map(|tires| tires.map(|tire| call.world.remove_constraint(tire))).is_ok()
    };
};
