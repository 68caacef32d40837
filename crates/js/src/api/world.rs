//! The world's settings, and what adds things to it.

use jostle2d::gameplay::Character;
use jostle2d::prelude::*;
use jostle2d::{BoxedSolver, Stats};
use jostle2d_scene::{SolverChoice, SolverKind};
use wasm_bindgen::JsValue;

use super::{body, character, constraint_kinds, field, particles, vehicle};
use crate::bridge::{self, Result};
use crate::member::{Call, Member, members, properties};
use crate::options::{Options, apply};
use crate::value::{Class, Read, choose, handle, list, object};

/// In m/s², as in a world that is given no gravity.
const GRAVITY: Real = 9.82;

pub(crate) fn new_world(options: &JsValue) -> Result<World> {
    let options = &mut Options::read(options)?;
    let mut builder = options.take::<BoxedSolver>("solver")?.map_or_else(jostle2d::world, World::builder);
    if let Some(pixels) = options.take::<Real>("pixelsPerMeter")? {
        builder = builder.units_per_meter(pixels).gravity([0.0, GRAVITY * pixels]);
    }
    let builder = apply!(options, builder, {
        gravity: Vector => gravity,
        dt: Real => dt,
        maxSteps: u32 => max_steps,
        maxSpeed: Real => max_speed,
        maxAngularSpeed: Real => max_angular_speed,
        allowSleep: bool => allow_sleep,
        sleepSpeed: Real => sleep_speed,
        sleepTime: Real => sleep_time,
        impactSpeed: Real => impact_speed,
    });
    options.finish()?;
    Ok(builder.build()?)
}

impl Read for SolverKind {
    fn read(value: &JsValue) -> Result<Self> {
        Ok(Self::ALL[choose(value, &Self::ALL.map(Self::name))?])
    }
}

/// A name, or a name with settings.
impl Read for BoxedSolver {
    fn read(value: &JsValue) -> Result<Self> {
        let mut choice = SolverChoice::default();
        if value.is_string() {
            choice.kind = SolverKind::read(value)?;
            return Ok(choice.solver()?);
        }
        Options::parse(value, |options| {
            choice.kind = options.or("name", choice.kind)?;
            if choice.kind == SolverKind::Spook {
                choice.iterations = options.or("iterations", choice.iterations)?;
                choice.tolerance = options.or("tolerance", choice.tolerance)?;
                choice.splits_islands = options.or("islandSplitting", choice.splits_islands)?;
            } else {
                choice.substeps = options.or("substeps", choice.substeps)?;
            }
            Ok(choice.solver()?)
        })
    }
}

fn world<'a>(call: &'a mut Call<'_>) -> Result<&'a mut World> {
    Ok(call.world)
}

pub(super) const PROPERTIES: &[Member] = properties! { world, world;
    gravity: Vector => gravity, set_gravity;
    gravityEnabled: bool => is_gravity_enabled, set_gravity_enabled;
    dt: Real => dt, set_dt;
    timeScale: Real => time_scale, set_time_scale;
    allowSleep: bool => allows_sleep, set_allow_sleep;
    solver: BoxedSolver => solver_name, set_solver;
    defaultContactMaterial: ContactMaterial => default_contact_material, set_default_contact_material;
};

pub(super) const MEMBERS: &[Member] = members! { call;
    Get pixelsPerMeter() => call.world.units_per_meter();
    Get time() => call.world.time();
    Get steps() => call.world.steps();
    Get stats() => stats(call.world.stats());
    Get bodies() => list(call.world.bodies().map(|body| body.id()));
    Get constraints() => list(call.world.constraints().map(|constraint| constraint.id()));
    Get characters() => list(Character::all(call.world).map(|character| handle(Class::Character, character.body())));
    Get fields() => list(call.world.controllers().filter(|(_, _, body)| body.is_none()).map(|(id, ..)| id));
    Get particleSystems() => list(call.world.particle_systems().map(|(id, _)| id));
    Call movedBodies() => list(call.world.moved_bodies().map(|body| body.id()));
    Call poses() => poses(call.world);
    Call stateHash() => format!("{:016x}", call.world.state_hash()).as_str();
    Call setContactMaterial(a: String, b: String, options: ContactMaterial) => call.world.set_contact_material(&a, &b, options);
    Call setCollisionBetween(a: BodyId, b: BodyId, collide: bool) => call.world.set_collision_between(a, b, collide);
    Call shiftOrigin(origin: Vector) => call.world.shift_origin(origin);
    Build addBody(options: body::Described) => options.add_to(call.world)?;
    Build addConstraint(options: Options) => constraint_kinds::add(call.world, options)?;
    Build addCharacter(options: Options) => character::add(call.world, options)?;
    Build addVehicle(options: Options) => vehicle::add(call.world, options)?;
    Build addField(options: Options) => field::add(call.world, options)?;
    Build addParticles(options: Options) => particles::add(call.world, options)?;
    Build clear() => call.world.clear();
};

fn poses(world: &World) -> JsValue {
    let mut numbers = Vec::with_capacity(3 * world.body_count());
    for pose in world.bodies().map(|body| body.interpolated_pose()) {
        numbers.extend([pose.position.x, pose.position.y, pose.angle()]);
    }
    bridge::floats(&numbers)
}

fn stats(stats: Stats) -> JsValue {
    object! {
        bodies: stats.bodies, awakeBodies: stats.awake_bodies, shapes: stats.shapes, constraints: stats.constraints,
        contacts: stats.contacts, substeps: stats.solver.substeps, iterations: stats.solver.iterations,
    }
}
