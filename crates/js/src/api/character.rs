//! Characters. The handle of one has the id of its body.

use jostle2d::gameplay::{Character, CharacterSettings, Touch};
use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use crate::bridge::Result;
use crate::member::{Call, Member, by_name, members};
use crate::options::{Options, apply};
use crate::record::{Record, records};
use crate::value::{Class, Read, Write, choose, handle, list, object, write_as};

records! {
    CharacterSettings {
        up => up,
        gravity => gravity,
        topDown => top_down,
        maxSlope => max_slope,
        stepHeight => step_height,
        snapDistance => snap_distance,
        groundAcceleration => ground_acceleration,
        airAcceleration => air_acceleration,
        jumpGrace => jump_grace,
        pushForce => push_force,
        leastFriction => least_friction,
    }
}

write_as! {
    Touch => |touch| object! { body: touch.body, shape: touch.shape, point: touch.point, normal: touch.normal };
}

struct IsBox(bool);

impl Read for IsBox {
    fn read(value: &JsValue) -> Result<Self> {
        Ok(Self(choose(value, &["capsule", "box"])? == 1))
    }
}

pub(super) fn add(world: &mut World, mut options: Options) -> Result<JsValue> {
    let options = &mut options;
    let figure = if options.or("shape", IsBox(false))?.0 { Character::rectangle } else { Character::capsule };
    let mut builder = apply!(options, figure(options.need("width")?, options.need("height")?), {
        position: Vector => position,
        mass: Real => mass,
        up: Vector => up,
        gravity: Real => gravity,
        maxSlope: Real => max_slope,
        stepHeight: Real => step_height,
        snapDistance: Real => snap_distance,
        jumpGrace: Real => jump_grace,
        pushForce: Real => push_force,
        leastFriction: Real => least_friction,
    });
    builder = builder.acceleration(
        options.or("groundAcceleration", Real::INFINITY)?,
        options.or("airAcceleration", Real::INFINITY)?,
    );
    if options.or("topDown", false)? {
        builder = builder.top_down();
    }
    let (builder, label) = (builder.filter(options.filter()?.unwrap_or_default()), options.label()?);
    options.finish()?;
    let body = builder.add_to(world)?.body();
    // Events and queries give the body, so that has the label too.
    label.on(body);
    Ok(label.on(handle(Class::Character, body)))
}

fn view(call: &Call<'_>) -> Result<Character> {
    Ok(Character::of(call.world, call.id())?)
}

/// Gives an order, and hands it to the world at once.
fn order(call: &mut Call<'_>, give: &dyn Fn(&mut Character) -> jostle2d::Result<()>) -> Result<()> {
    let mut character = view(call)?;
    Ok(give(&mut character).and_then(|()| character.update(call.world))?)
}

pub(super) const MEMBERS: &[Member] = members! { call;
    Get exists() => Character::of(call.world, call.id()).is_ok();
    Get body() => view(call)?.body();
    Get grounded() => view(call)?.is_grounded();
    Get ground() => view(call)?.ground();
    Get wall() => view(call)?.wall();
    Get ceiling() => view(call)?.ceiling();
    Get touches() => list(view(call)?.touches().iter().copied());
    Get crushed() => view(call)?.is_crushed();
    Get crouching() => view(call)?.is_crouching();
    Get canStand() => view(call)?.can_stand();
    Get knockBack() => view(call)?.knock_back();
    Get velocity() => view(call)?.velocity();
    Set velocity(value: Vector) => order(call, &|character| character.set_velocity(value))?;
    Call walk(speed: Real) => order(call, &|character| character.walk(speed))?;
    Call jump(speed: Real) => order(call, &|character| character.jump(speed))?;
    Call crouch(height: Real) => order(call, &|character| character.crouch(height))?;
    Call stand() => order(call, &|character| { character.stand(); Ok(()) })?;
    Call dropThrough() => order(call, &|character| { character.drop_through(); Ok(()) })?;
    Call teleport(position: Vector) => view(call)?.teleport(call.world, position);
    Build remove() => call.world.remove_body(call.id());
};

pub(super) fn settings() -> Vec<Member> {
    by_name(
        CharacterSettings::KEYS,
        |call| Ok(view(call)?.settings().get(call.name).write()),
        |call| {
            let mut settings = view(call)?.settings();
            settings.set(call.name, &call.argument("value")?)?;
            order(call, &|character| character.set_settings(settings)).map(Write::write)
        },
    )
}
