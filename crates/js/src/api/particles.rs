//! Systems of particles.

use jostle2d::particles::{Cloth, Emitter, Fluid, Integrator, Link, Point, PointId, Rope, SoftBody};
use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use super::geometry::Placed;
use crate::bridge::{self, Result};
use crate::member::{Call, Member, by_name, found, members};
use crate::options::{Options, apply};
use crate::record::{Record, records};
use crate::value::{Read, Within, Write, coordinates, list, object, read_point, words, write_as};

/// In kg/m², as in a scene file.
const WATER_DENSITY: Real = 1000.0;

words!(Integrator { "verlet" => Integrator::Verlet, "euler" => Integrator::Euler });

records! {
    Fluid { radius => radius, density => density, viscosity => viscosity, surfaceTension => surface_tension }
    ParticleSettings {
        drag => drag,
        integrator => integrator,
        substeps => substeps,
        friction => friction,
        restitution => restitution,
        material => material,
        selfCollision => self_collision,
        events => events,
        fluid => fluid,
    }
}

impl Read for Fluid {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| Self::new(options.need("radius")?, WATER_DENSITY).with(options))
    }
}

write_as! { Fluid => |fluid| fluid.to_object(); }

pub(super) fn add(world: &mut World, mut options: Options) -> Result<JsValue> {
    let settings = ParticleSettings::new().with(&mut options)?.filter(options.filter()?.unwrap_or_default());
    let label = options.label()?;
    options.finish()?;
    Ok(label.on(world.add_particles(Particles::new(settings)?)))
}

fn view<'a>(call: &'a Call<'_>) -> Result<&'a Particles> {
    found(call.world.particles(call.id()), "system of particles")
}

fn edit<'a>(call: &'a mut Call<'_>) -> Result<&'a mut Particles> {
    Ok(call.world.particles_mut(call.id())?)
}

fn points(system: ParticlesId, points: Vec<PointId>) -> JsValue {
    list(points.into_iter().map(|point| Within(system, point)))
}

fn point_of(call: &Call<'_>, value: &JsValue, name: &str) -> Result<PointId> {
    read_point(value, call.id()).map_err(|fault| fault.at(name))
}

fn vectors(vectors: impl IntoIterator<Item = Vector>) -> JsValue {
    bridge::floats(&coordinates(vectors))
}

/// Adds a point, a link or an emitter, whose options are its fields and a label.
fn add_part<R: Record, K>(
    call: &mut Call<'_>,
    mut options: Options,
    start: impl FnOnce(&mut Options) -> Result<R>,
    add: impl FnOnce(&mut Particles, R) -> jostle2d::Result<K>,
) -> Result<JsValue>
where
    Within<K>: Write,
{
    let (part, label) = (start(&mut options)?.with(&mut options)?, options.label()?);
    options.finish()?;
    Ok(label.on(Within(call.id(), add(edit(call)?, part)?)))
}

impl Read for Rope {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| {
            let rope =
                Self::new(options.need::<Vector>("from")?, options.need::<Vector>("to")?, options.need("links")?);
            Ok(apply!(options, rope, { point: Point => point, link: Link => link }))
        })
    }
}

impl Read for Cloth {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| {
            let (from, to) = (options.need::<Vector>("from")?, options.need::<Vector>("to")?);
            let cloth = Self::new(from, to, options.need("columns")?, options.need("rows")?);
            Ok(
                apply!(options, cloth, { point: Point => point, link: Link => link, shear: Link => shear, bend: Link => bend }),
            )
        })
    }
}

impl Read for SoftBody {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| {
            let body = match options.take::<Vec<Vector>>("outline")? {
                Some(outline) => Self::new(outline),
                None => Self::ball(options.need::<Vector>("center")?, options.need("radius")?, options.need("points")?),
            };
            Ok(apply!(options, body, {
                spacing: Real => spacing,
                pressure: Real => pressure,
                point: Point => point,
                link: Link => link,
                bend: Link => bend,
            }))
        })
    }
}

fn emitter(options: &mut Options) -> Result<Emitter> {
    Ok(Emitter::new(options.need::<Vector>("position")?, options.need::<Vector>("velocity")?, options.need("width")?))
}

pub(super) const MEMBERS: &[Member] = members! { call;
    Get exists() => call.world.particles(call.id()).is_some();
    Get pointCount() => view(call)?.point_count();
    Get asleep() => view(call)?.is_asleep();
    Get aabb() => view(call)?.aabb();
    Call points() => list(view(call)?.points().map(|(id, _)| Within(call.id(), id)));
    Call links() => list(view(call)?.links().map(|(id, ..)| Within(call.id(), id)));
    Call areas() => list(view(call)?.areas().map(|(id, ..)| Within(call.id(), id)));
    Call emitters() => list(view(call)?.emitters().map(|(id, _)| Within(call.id(), id)));
    Call drains() => list(view(call)?.drains().map(|(id, _)| Within(call.id(), id)));
    Call positions() => {
        let (system, alpha) = (view(call)?, call.world.alpha());
        vectors(system.points().filter_map(|(id, _)| system.position_at(id, alpha)))
    };
    Call velocities() => vectors(view(call)?.points().map(|(_, point)| point.velocity));
    Call surface() => list(view(call)?.surface(call.world.alpha()).into_iter().map(vectors));
    Call nearestPoint(place: Vector, reach: Option<Real>) => {
        view(call)?.nearest_point(place, reach.unwrap_or(Real::INFINITY)).map(|id| Within(call.id(), id))
    };
    Call wake() => edit(call)?.wake();
    Build addPoint(options: Options) => {
        add_part(call, options, |options| Ok(Point::at(options.need::<Vector>("position")?)), Particles::add_point)?
    };
    Build addLink(a: JsValue, b: JsValue, options: Options) => {
        let (a, b) = (point_of(call, &a, "a")?, point_of(call, &b, "b")?);
        add_part(call, options, |_| Ok(Link::rigid()), |system, link| system.add_link(a, b, link))?
    };
    Build addArea(ring: Vec<JsValue>, area: Option<Real>) => {
        let ring = ring.iter().map(|point| point_of(call, point, "ring")).collect::<Result<Vec<_>>>()?;
        Within(call.id(), edit(call)?.add_area(&ring, area)?)
    };
    Build addRope(options: Rope) => points(call.id(), edit(call)?.add_rope(options)?);
    Build addCloth(options: Cloth) => points(call.id(), edit(call)?.add_cloth(options)?);
    Build addSoftBody(options: SoftBody) => {
        let (ring, area) = edit(call)?.add_soft_body(options)?;
        object! { points: points(call.id(), ring), area: Within(call.id(), area) }
    };
    Build addEmitter(options: Options) => add_part(call, options, emitter, Particles::add_emitter)?;
    Build addDrain(area: Aabb) => Within(call.id(), edit(call)?.add_drain(area)?);
    Build fill(shape: Placed) => call.world.fill(call.id(), &shape.0, shape.1)?.len();
    Build cut(from: Vector, to: Vector) => edit(call)?.cut(from, to);
    Build remove() => call.world.remove_particles(call.id()).is_some();
};

pub(super) fn settings() -> Vec<Member> {
    by_name(
        ParticleSettings::KEYS,
        |call| Ok(view(call)?.settings().get(call.name).write()),
        |call| {
            let mut settings = view(call)?.settings().clone();
            settings.set(call.name, &call.argument("value")?)?;
            Ok(edit(call)?.set_settings(settings)?.write())
        },
    )
}
