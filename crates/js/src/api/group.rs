//! Assemblies, and many bodies as one. In JavaScript a group is a plain object with lists of bodies and constraints.

use jostle2d::gameplay::Group;
use jostle2d::gameplay::assemblies::{Bridge, Car, Chain, Cradle, Mesh, Ragdoll, Stack};
use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use super::body;
use crate::bridge::Result;
use crate::member::{Member, members};
use crate::options::{Options, apply};
use crate::value::{Read, Write, list, object, write_as};

impl Read for Group {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| {
            let mut group = Self::new();
            options.need::<Vec<_>>("bodies")?.into_iter().for_each(|body| group.add_body(body));
            options.or("constraints", Vec::new())?.into_iter().for_each(|constraint| group.add_constraint(constraint));
            Ok(group)
        })
    }
}

write_as! {
    Group => |group| object! {
        bodies: list(group.bodies().iter().copied()), constraints: list(group.constraints().iter().copied()),
    };
}

/// Reads what all assemblies but stacks have, and adds one.
macro_rules! assemble {
    ($world:expr, $options:ident, $assembly:expr) => {{
        let mut assembly = apply!($options, $assembly, { density: Real => density, friction: Real => friction });
        if let Some(filter) = $options.filter()? {
            assembly = assembly.filter(filter);
        }
        $options.finish()?;
        assembly.add_to($world)?
    }};
}

fn stack(world: &mut World, options: &mut Options, is_pyramid: bool) -> Result<Group> {
    let (described, rows) = (options.need::<body::Described>("body")?, options.need("rows")?);
    let body = described.body.clone();
    let stack = if is_pyramid { Stack::pyramid(body, rows) } else { Stack::new(body, options.need("columns")?, rows) };
    let (base, gap) = (options.or("position", Vector::zeros())?, options.or("gap", Vector::zeros())?);
    options.finish()?;
    let group = stack.at(base).gap(gap.x, gap.y).add_to(world)?;
    group.bodies().iter().for_each(|&body| drop(described.label(world, body)));
    Ok(group)
}

fn chain(world: &mut World, options: &mut Options) -> Result<Group> {
    let chain = Chain::new(options.need::<Vector>("from")?, options.need::<Vector>("to")?, options.need("links")?);
    let chain = apply!(options, chain, { thickness: Real => thickness, tieStart: Option<BodyId> => tie_start, tieEnd: BodyId => tie_end });
    Ok(assemble!(world, options, if options.or("pinEnd", false)? { chain.pin_end() } else { chain }))
}

fn bridge(world: &mut World, options: &mut Options) -> Result<Group> {
    let bridge = Bridge::new(options.need::<Vector>("from")?, options.need::<Vector>("to")?, options.need("planks")?);
    Ok(assemble!(world, options, apply!(options, bridge, { thickness: Real => thickness, sag: Real => sag })))
}

fn mesh(world: &mut World, options: &mut Options) -> Result<Group> {
    let (corner, spacing) = (options.need::<Vector>("position")?, options.need("spacing")?);
    let mesh = Mesh::new(corner, options.need("columns")?, options.need("rows")?, spacing);
    let mesh = apply!(options, mesh, { knotRadius: Real => knot_radius, softness: Softness => softness });
    let mesh = if options.or("braced", false)? { mesh.braced() } else { mesh };
    Ok(assemble!(world, options, if options.or("pinTop", false)? { mesh.pin_top() } else { mesh }))
}

fn car(world: &mut World, options: &mut Options) -> Result<Group> {
    let car = Car::at(options.need::<Vector>("position")?, options.need("length")?);
    Ok(assemble!(world, options, apply!(options, car, { wheelRadius: Real => wheel_radius })).group().clone())
}

fn ragdoll(world: &mut World, options: &mut Options) -> Result<Group> {
    Ok(assemble!(world, options, Ragdoll::new(options.need::<Vector>("position")?, options.need("height")?)))
}

fn cradle(world: &mut World, options: &mut Options) -> Result<Group> {
    let (top, balls) = (options.need::<Vector>("position")?, options.need("balls")?);
    let cradle = Cradle::new(top, balls, options.need("radius")?, options.need("length")?);
    Ok(assemble!(world, options, apply!(options, cradle, { liftFirst: Real => lift_first })))
}

fn copy(world: &mut World, group: &Group, mut options: Options) -> Result<JsValue> {
    let (origin, is_mirrored) = (options.or("origin", Vector::zeros())?, options.or("mirrored", false)?);
    let (position, angle) = (options.need::<Vector>("position")?, options.or("angle", 0.0)?);
    options.finish()?;
    let prefab = group.prefab(world, origin)?;
    let prefab = if is_mirrored { prefab.mirrored()? } else { prefab };
    Ok(Group::from(world.add_prefab(&prefab, position, angle)?).write())
}

pub(super) const MEMBERS: &[Member] = members! { call;
    Build addStack(options: Options) => stack(call.world, &mut { options }, false)?;
    Build addPyramid(options: Options) => stack(call.world, &mut { options }, true)?;
    Build addChain(options: Options) => chain(call.world, &mut { options })?;
    Build addBridge(options: Options) => bridge(call.world, &mut { options })?;
    Build addMesh(options: Options) => mesh(call.world, &mut { options })?;
    Build addCar(options: Options) => car(call.world, &mut { options })?;
    Build addRagdoll(options: Options) => ragdoll(call.world, &mut { options })?;
    Build addCradle(options: Options) => cradle(call.world, &mut { options })?;
    Build copyGroup(group: Group, options: Options) => copy(call.world, &group, options)?;
    Call translateGroup(group: Group, offset: Vector) => group.translate(call.world, offset);
    Call rotateGroup(group: Group, angle: Real, pivot: Vector) => group.rotate(call.world, angle, pivot);
    Call scaleGroup(group: Group, factor: Real, pivot: Vector) => group.scale(call.world, factor, pivot);
};
