//! The points, links, areas, emitters and drains of a system of particles.

use jostle2d::particles::{AreaId, DrainId, Emitter, EmitterId, Link, Point, PointId};
use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use crate::bridge::Result;
use crate::member::{Call, Member, by_name, found, members};
use crate::options::Options;
use crate::record::{Record, records};
use crate::value::{Read, Within, Write, list};

records! {
    Point { velocity => velocity, mass => mass, radius => radius, pinned => pinned, collides => collides }
    Emitter { position => position, velocity => velocity, width => width }
    Link {
        length => length,
        stiffness => stiffness,
        damping => damping,
        tearStrain => tear_strain,
        tearForce => tear_force,
        collides => collides,
    }
}

impl Read for Point {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| Self::default().with(options))
    }
}

impl Read for Link {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| Self::rigid().with(options))
    }
}

fn system<'a>(call: &'a Call<'_>) -> Option<&'a Particles> {
    call.world.particles(call.owner())
}

fn edit<'a>(call: &'a mut Call<'_>) -> Result<&'a mut Particles> {
    Ok(call.world.particles_mut(call.owner())?)
}

/// Calls a method of the system, with the part's id and more arguments.
macro_rules! on_part {
    ($call:ident.$method:ident($($argument:expr),*)) => {{
        let id = $call.id();
        edit($call)?.$method(id $(, $argument)*)
    }};
}

/// Removing twice is harmless, even once the system has gone.
macro_rules! remove {
    ($call:ident.$method:ident) => {
        system($call).is_some() && on_part!($call.$method())
    };
}

fn point(call: &Call<'_>) -> Result<Point> {
    found(system(call).and_then(|system| system.point(call.id())), "point")
}

fn edit_point(call: &mut Call<'_>, change: &dyn Fn(Point) -> Point) -> Result<()> {
    let changed = change(point(call)?);
    Ok(on_part!(call.set_point(changed))?)
}

fn link(call: &Call<'_>) -> Result<([PointId; 2], Link)> {
    found(system(call).and_then(|system| system.link(call.id())), "link")
}

fn area<'a>(call: &'a Call<'_>) -> Result<(AreaId, &'a [PointId], Real)> {
    found(system(call).and_then(|system| system.areas().find(|area| area.0 == call.id())), "area")
}

fn emitter(call: &Call<'_>) -> Result<(EmitterId, Emitter)> {
    found(system(call).and_then(|system| system.emitters().find(|emitter| emitter.0 == call.id())), "emitter")
}

fn drain(call: &Call<'_>) -> Result<(DrainId, Aabb)> {
    found(system(call).and_then(|system| system.drains().find(|drain| drain.0 == call.id())), "drain")
}

pub(super) const OF_POINT: &[Member] = members! { call;
    Get exists() => system(call).is_some_and(|system| system.point(call.id()).is_some());
    Get particles() => call.owner();
    Get position() => point(call)?.position;
    Set position(value: Vector) => on_part!(call.set_position(value));
    Get interpolatedPosition() => found(system(call).and_then(|own| own.position_at(call.id(), call.world.alpha())), "point")?;
    Get velocity() => point(call)?.velocity;
    Set velocity(value: Vector) => on_part!(call.set_velocity(value));
    Get mass() => point(call)?.mass;
    Set mass(value: Real) => edit_point(call, &|point| point.mass(value))?;
    Get radius() => point(call)?.radius;
    Set radius(value: Real) => edit_point(call, &|point| point.radius(value))?;
    Get collides() => point(call)?.collides;
    Set collides(value: bool) => edit_point(call, &|point| point.collides(value))?;
    Get pinned() => point(call)?.pinned;
    Set pinned(value: bool) => if value { on_part!(call.pin()) } else { on_part!(call.unpin()) };
    Call applyForce(force: Vector) => on_part!(call.apply_force(force));
    Call dragTo(target: Vector) => on_part!(call.drag_to(target));
    Call attach(body: BodyId, anchor: Option<Vector>) => match anchor {
        Some(anchor) => call.world.attach_local(call.owner(), call.id(), body, anchor),
        None => call.world.attach(call.owner(), call.id(), body),
    };
    Call detach() => on_part!(call.detach());
    Build remove() => remove!(call.remove_point);
};

pub(super) const OF_LINK: &[Member] = members! { call;
    Get exists() => system(call).is_some_and(|system| system.link(call.id()).is_some());
    Get particles() => call.owner();
    Get points() => list(link(call)?.0.map(|point| Within(call.owner(), point)));
    Build remove() => remove!(call.remove_link);
};

pub(super) fn link_properties() -> Vec<Member> {
    by_name(
        Link::KEYS,
        |call| Ok(link(call)?.1.get(call.name).write()),
        |call| {
            let (_, mut link) = link(call)?;
            link.set(call.name, &call.argument("value")?)?;
            Ok(on_part!(call.set_link(link))?.write())
        },
    )
}

pub(super) const OF_AREA: &[Member] = members! { call;
    Get exists() => area(call).is_ok();
    Get particles() => call.owner();
    Get points() => list(area(call)?.1.iter().map(|&point| Within(call.owner(), point)));
    Get enclosed() => found(system(call).and_then(|system| system.enclosed_area(call.id())), "area")?;
    Get target() => area(call)?.2;
    Set target(value: Real) => on_part!(call.set_area(value));
    Build remove() => remove!(call.remove_area);
};

pub(super) const OF_EMITTER: &[Member] = members! { call;
    Get exists() => emitter(call).is_ok();
    Get particles() => call.owner();
    Build remove() => remove!(call.remove_emitter);
};

pub(super) fn emitter_properties() -> Vec<Member> {
    by_name(
        Emitter::KEYS,
        |call| Ok(emitter(call)?.1.get(call.name).write()),
        |call| {
            let (_, mut emitter) = emitter(call)?;
            emitter.set(call.name, &call.argument("value")?)?;
            Ok(on_part!(call.set_emitter(emitter))?.write())
        },
    )
}

pub(super) const OF_DRAIN: &[Member] = members! { call;
    Get exists() => drain(call).is_ok();
    Get particles() => call.owner();
    Get area() => drain(call)?.1;
    Build remove() => remove!(call.remove_drain);
};
