//! Explosions, craters, shards and cuts.

use jostle2d::gameplay::{Blade, Blast, Explosion, Shatter, Stencil};
use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use super::geometry::Placed;
use crate::bridge::Result;
use crate::member::{Member, members};
use crate::options::{Options, apply};
use crate::value::{Bits, Read, object, write_as};

impl Read for Explosion {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| {
            let explosion =
                Self::new(options.need::<Vector>("center")?, options.need("radius")?, options.need("impulse")?);
            let explosion = explosion.mask(options.mask()?);
            Ok(options.take("blockedBy")?.map_or(explosion.clone(), |Bits(walls)| explosion.blocked_by(walls)))
        })
    }
}

impl Read for Shatter {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| {
            let shatter = Self::new(options.need::<Vector>("point")?, options.need("pieces")?);
            Ok(shatter.seed(options.or("seed", 0u32)?.into()))
        })
    }
}

write_as! {
    Blast => |blast| object! { body: blast.body, strength: blast.strength, impulse: blast.impulse, point: blast.point };
}

fn stencil(Placed(geometry, pose): Placed, options: &JsValue) -> Result<Stencil> {
    Options::parse(options, |options| {
        Ok(apply!(options, Stencil::new(geometry, pose).mask(options.mask()?), { loosenUpTo: Real => loosen_up_to }))
    })
}

fn blade(from: Vector, to: Vector, options: &JsValue) -> Result<Blade> {
    Ok(Blade::segment(from, to).mask(Options::parse(options, Options::mask)?))
}

pub(super) const OF_WORLD: &[Member] = members! { call;
    Call explode(options: Explosion) => options.apply(call.world);
    Build carve(shape: Placed, options: JsValue) => stencil(shape, &options)?.carve_all(call.world);
    Build slice(from: Vector, to: Vector, options: JsValue) => blade(from, to, &options)?.slice_all(call.world);
};

pub(super) const OF_BODY: &[Member] = members! { call;
    Build carve(shape: Placed, options: JsValue) => stencil(shape, &options)?.carve(call.world, call.id());
    Build fill(shape: Placed) => Stencil::new(shape.0, shape.1).fill(call.world, call.id());
    Build slice(from: Vector, to: Vector, options: JsValue) => blade(from, to, &options)?.slice(call.world, call.id());
    Build shatter(options: Shatter) => options.apply(call.world, call.id());
};
