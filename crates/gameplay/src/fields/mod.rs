//! Forces on whatever is in a place.
//!
//! A lasting field lets what has come to rest in it sleep, as gravity does. It wakes sleepers only when it starts or
//! changes.

mod explosion;
mod point_gravity;
mod points;
mod water;
mod wind;

use jostle2d_base::{BodyId, PointId, Result, finite, finite_vector, persist, require};
use jostle2d_constraints::Similarity;
use jostle2d_math::{Aabb, Real, Vector, max, min};
use jostle2d_particles::Particles;
use jostle2d_world::{BodyRef, ShapeRef, World};

pub use self::explosion::{Blast, Explosion};
pub use self::point_gravity::{PointGravity, PointGravitySettings};
use self::points::systems_in;
pub use self::water::{Water, WaterSettings};
pub use self::wind::{Wind, WindSettings};
use crate::support::{acting_gravity, bodies_in, inverse_inertia, is_passive};

/// In steps: by default the most that one `advance` takes. After a longer pause, a field has been off.
const LONGEST_FRAME: u64 = 8;

/// In m/s. A body that comes at up to this speed is noticed in the step in which it enters a field.
const APPROACH: Real = 20.0;

/// As a share of a field's force. A loose body whose forces are out of balance by more is still on its way.
const BALANCE: Real = 0.002;

/// What all lasting fields have: whom they reach, and when they last acted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Scope {
    /// `None` is everywhere.
    area: Option<Aabb>,
    mask: u32,
    /// The step before which the field last acted, and its area then.
    #[cfg_attr(feature = "serde", serde(skip))]
    last: Option<(u64, Option<Aabb>)>,
    #[cfg_attr(feature = "serde", serde(skip))]
    is_changed: bool,
}

persist!(Scope { area, mask, last, is_changed });

/// A force at the centre of mass, and a torque.
#[derive(Clone, Copy, Debug)]
struct Push {
    force: Vector,
    torque: Real,
    /// How many times over the force could stop the body, relative to the field, in the time for which it acts.
    ///
    /// Above one it would overshoot, so the body moves as if it were that many times as heavy. A cap on the force would
    /// be as stable, but then a light float or sail could bear no load.
    overshoot: Real,
}

impl Scope {
    fn new(area: Option<Aabb>) -> Self {
        Self { area, mask: u32::MAX, last: None, is_changed: false }
    }

    /// Gives a setting a new value, and notes whether that is a change.
    fn set<T: PartialEq>(&mut self, setting: &mut T, value: T) {
        self.is_changed |= *setting != value;
        *setting = value;
    }

    fn set_area(&mut self, area: Option<Aabb>) {
        self.is_changed |= std::mem::replace(&mut self.area, area) != area;
    }

    /// An area stays upright: it becomes the box round the turned one.
    fn transform(&mut self, change: &Similarity) {
        for area in self.area.iter_mut().chain(self.last.iter_mut().flat_map(|(_, area)| area)) {
            let corners = area.corners().map(|corner| change.point(corner));
            *area = Aabb::new(corners[0], corners[2]).union(&Aabb::new(corners[1], corners[3]));
        }
    }

    fn check(&self) -> Result<()> {
        let mut areas = self.area.into_iter().chain(self.last.and_then(|(_, area)| area));
        areas.try_for_each(|area| finite_vector("area", area.min).and(finite_vector("area", area.max)).map(drop))
    }

    fn wake(&self, world: &mut World) -> Result<()> {
        let areas = [Some(self.area), self.last.map(|(_, area)| area).filter(|&area| area != self.area)];
        for area in areas.into_iter().flatten() {
            for body in reached(world, area, self.mask)? {
                world.body_mut(body)?.wake();
            }
            for system in systems_in(world, area, self.mask).map(|(id, _)| id).collect::<Vec<_>>() {
                world.particles_mut(system)?.wake();
            }
        }
        Ok(())
    }

    /// Pushes each awake body in reach. `push` is also told for how long its answer will act: one step, or for a field
    /// that is applied once a frame, as many as the last frame had. `push_points` does the same for a system of particles.
    fn apply(
        &mut self,
        world: &mut World,
        push: impl Fn(&World, BodyRef<'_>, Real) -> Option<Push>,
        push_points: impl Fn(&World, &Particles, Real) -> Vec<(PointId, Vector)>,
    ) -> Result<()> {
        let pause =
            self.last.and_then(|(step, _)| world.steps().checked_sub(step)).filter(|&steps| steps <= LONGEST_FRAME);
        let wakes = self.is_changed || pause.is_none();
        let duration = world.dt() * pause.unwrap_or(1).max(1) as Real;

        // All pushes are checked before any is given, so that a refusal changes nothing.
        let near = self.area.map(|area| area.padded(APPROACH * world.units_per_meter() * duration));
        let bodies = reached(world, near, self.mask)?.into_iter().filter_map(|id| world.body(id));
        let pushes: Vec<_> = bodies
            .filter(|body| wakes || !body.is_asleep())
            .filter_map(|body| Some((body.id(), push(world, body, duration)?)))
            .collect();
        for (_, push) in &pushes {
            finite_vector("force", push.force)
                .and(finite("torque", push.torque))
                .and(finite("force", push.overshoot))?;
        }
        let systems = systems_in(world, near, self.mask).filter(|(_, system)| wakes || !system.is_asleep());
        let loads: Vec<_> = systems.map(|(id, system)| (id, push_points(world, system, duration))).collect();
        loads
            .iter()
            .flat_map(|(_, forces)| forces)
            .try_for_each(|&(_, force)| finite_vector("force", force).map(drop))?;

        if wakes {
            self.wake(world)?;
        }
        (self.last, self.is_changed) = (Some((world.steps(), self.area)), false);
        for (id, forces) in loads {
            let system = world.particles_mut(id)?;
            forces.into_iter().try_for_each(|(point, force)| system.apply_ambient_force(point, force))?;
        }
        for (id, Push { force, torque, overshoot }) in pushes {
            let Some(body) = world.body(id).filter(|body| !body.is_asleep()) else { continue };
            let is_on_its_way = is_unbalanced(world, body, force, torque) && is_loose(body);
            let added = |own: Real| min(own * max(overshoot - 1.0, 0.0), Real::MAX);
            let (mass, inertia) = (added(body.mass()), added(body.inertia()));
            let mut body = world.body_mut(id)?;
            body.apply_ambient_force(force, torque)?;
            body.apply_added_mass(mass, inertia)?;
            // However slow it is, it would otherwise fall asleep short of where it belongs.
            if is_on_its_way {
                body.wake();
            }
        }
        Ok(())
    }
}

fn is_unbalanced(world: &World, body: BodyRef<'_>, force: Vector, torque: Real) -> bool {
    let (net, slight) = (force + weight(world, body), BALANCE * force.norm());
    let is_turned = inverse_inertia(body) > 0.0 && torque.abs() > slight * (body.inertia() / body.mass()).sqrt();
    net.norm() > slight || is_turned
}

fn is_loose(body: BodyRef<'_>) -> bool {
    body.constraints().next().is_none() && body.contacts().is_empty()
}

fn weight(world: &World, body: BodyRef<'_>) -> Vector {
    acting_gravity(world) * (body.mass() * body.gravity_scale())
}

/// Whether a field with this mask acts on a shape.
fn is_felt(shape: ShapeRef<'_>, mask: u32) -> bool {
    shape.filter().group() & mask != 0 && !shape.is_sensor()
}

/// The dynamic bodies that a field with this area and mask reaches. Characters move by their own rules.
fn reached(world: &World, area: Option<Aabb>, mask: u32) -> Result<Vec<BodyId>> {
    if let Some(area) = area {
        return bodies_in(world, area, &|shape| is_passive(shape.body()) && is_felt(shape, mask));
    }
    let is_in_mask = |body: BodyRef<'_>| mask == u32::MAX || body.shapes().any(|shape| is_felt(shape, mask));
    Ok(world
        .bodies()
        .filter(|&body| is_passive(body) && body.is_enabled() && is_in_mask(body))
        .map(BodyRef::id)
        .collect())
}

fn checked_area(area: Aabb) -> Result<Aabb> {
    finite_vector("area", area.min).and(finite_vector("area", area.max))?;
    require(area.min.x < area.max.x && area.min.y < area.max.y, "area", "must have a width and a height").map(|()| area)
}

/// The calls that all lasting fields share. Each has a `scope`, and an `apply`, a `validate` and a `follow` of its own.
macro_rules! lasting_field {
    ($field:ty, $name:literal) => {
        impl $field {
            /// Acts only on shapes and particles that are in one of these groups.
            #[must_use]
            pub fn mask(mut self, mask: u32) -> Self {
                (self.scope.mask, self.scope.is_changed) = (mask, true);
                self
            }

            /// Wakes the bodies and particles in reach. Call it when you stop passing the field as a hook, or those asleep
            /// in it stay put.
            pub fn wake(&self, world: &mut jostle2d_world::World) -> jostle2d_base::Result<()> {
                self.scope.wake(world)
            }
        }

        impl jostle2d_world::Controller for $field {
            const NAME: &'static str = $name;

            fn act(&mut self, control: jostle2d_world::Control<'_>) {
                jostle2d_world::Hooks::before_step(self, control.world);
            }

            fn retire(&self, control: jostle2d_world::Control<'_>) {
                self.wake(control.world).ok();
            }

            fn check(&self) -> jostle2d_base::Result<()> {
                self.scope.check().and(self.validate())
            }

            fn transform(&mut self, change: &jostle2d_constraints::Similarity) {
                self.scope.transform(change);
                self.follow(change);
            }

            fn save_settings(&self, bytes: &mut Vec<u8>) {
                let scope = Scope { last: None, is_changed: false, ..self.scope };
                jostle2d_base::Persist::save(&Self { scope, ..self.clone() }, bytes);
            }
        }

        impl jostle2d_world::Hooks for $field {
            fn before_step(&mut self, world: &mut jostle2d_world::World) {
                // The settings have been checked, so only a force beyond the range of numbers can be refused.
                self.apply(world).ok();
            }
        }
    };
}
use lasting_field;
