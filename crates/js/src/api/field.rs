//! Water, wind and point gravity.

use jostle2d::Controller;
use jostle2d::gameplay::{PointGravity, Water, Wind};
use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use crate::bridge::Result;
use crate::member::{Call, Member, members};
use crate::options::Options;

pub(super) fn add(world: &mut World, mut options: Options) -> Result<JsValue> {
    /// Calls a setter that may refuse, if its option is given.
    macro_rules! maybe {
        ($field:ident.$setter:ident, $type:ty) => {
            if let Some(value) = options.take::<$type>(stringify!($setter))? {
                $field = $field.$setter(value)?;
            }
        };
    }
    let (kind, mask, label) = (options.kind(&["water", "wind", "pointGravity"])?, options.mask()?, options.label()?);
    let id = match kind {
        "water" => {
            let mut water = Water::new(options.need("area")?, options.need("density")?)?;
            maybe!(water.drag, Real);
            maybe!(water.flow, Vector);
            options.finish().map(|()| world.add_controller(water.mask(mask)))
        }
        "wind" => {
            let mut wind = Wind::new(options.need::<Vector>("velocity")?)?;
            maybe!(wind.density, Real);
            maybe!(wind.area, Aabb);
            options.finish().map(|()| world.add_controller(wind.mask(mask)))
        }
        _ => {
            let center = options.need::<Vector>("center")?;
            let mut planet = PointGravity::new(center, options.need("radius")?, options.need("acceleration")?)?;
            maybe!(planet.range, Real);
            planet = if options.or("uniform", false)? { planet.uniform() } else { planet };
            options.finish().map(|()| world.add_controller(planet.mask(mask)))
        }
    };
    Ok(label.on(id??))
}

fn view<'a, C: Controller>(call: &'a Call<'_>) -> Option<&'a C> {
    call.world.controller(call.id())
}

fn edit<'a, C: Controller>(call: &'a mut Call<'_>) -> Result<&'a mut C> {
    Ok(call.world.controller_mut(call.id())?)
}

pub(super) const MEMBERS: &[Member] = members! { call;
    Get exists() => call.world.controllers().any(|(id, ..)| id == call.id());
    Get type() => {
        let (water, wind) = (view::<Water>(call).map(|_| "water"), view::<Wind>(call).map(|_| "wind"));
        crate::member::found(water.or(wind).or(view::<PointGravity>(call).map(|_| "pointGravity")), "field")?
    };
    Get area() => view(call).map(|water: &Water| water.settings().area).or(view(call).and_then(|wind: &Wind| wind.settings().area));
    Set area(value: Aabb) => match view::<Wind>(call).cloned() {
        Some(wind) => *edit(call)? = wind.area(value)?,
        None => edit::<Water>(call)?.set_area(value)?,
    };
    Get velocity() => view(call).map(|wind: &Wind| wind.settings().velocity);
    Set velocity(value: Vector) => edit::<Wind>(call)?.set_velocity(value);
    Get center() => view(call).map(|planet: &PointGravity| planet.settings().center);
    Set center(value: Vector) => edit::<PointGravity>(call)?.set_center(value);
    Get acceleration() => view(call).map(|planet: &PointGravity| planet.settings().acceleration);
    Set acceleration(value: Real) => edit::<PointGravity>(call)?.set_acceleration(value);
    Build remove() => call.world.remove_controller(call.id());
};
