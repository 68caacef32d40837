//! Dragging.

use jostle2d::gameplay::DragTool;
use jostle2d::particles::PointId;
use jostle2d::{BodyId, BodyType, ParticlesId, Ray, Real, Result, Vector, World};

use super::{Pointer, REACH};

/// Per second: how fast a held particle closes on the pointer. A mouse moves in jerks, which would tear any cloth.
const PURSUIT: Real = 25.0;

/// What the pointer holds in one world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hand {
    tool: DragTool,
    pinch: Option<Pinch>,
    /// Where the pointer last was.
    at: Vector,
}

/// A held particle.
#[derive(Clone, Copy, Debug)]
struct Pinch {
    system: ParticlesId,
    point: PointId,
    was_pinned: bool,
}

impl Hand {
    /// Says whether there was anything to take hold of.
    pub(super) fn grab(&mut self, world: &mut World, pointer: Pointer) -> Result<bool> {
        self.release(world);
        let reach = REACH * pointer.pixel;
        let is_on_body =
            world.query().only(|shape| shape.body().body_type() == BodyType::Dynamic).nearest(pointer.at, 0.0)?;
        let pinch = is_on_body.is_none().then(|| pinch_at(world, pointer.at, 2.0 * reach)).flatten();
        *self = Self { tool: DragTool::new().reach(reach), pinch, at: pointer.at };
        Ok(pinch.is_some() || self.tool.grab(world, pointer.at)?.is_some())
    }

    /// While time stands still a particle cannot be pulled, so it is carried.
    pub(super) fn move_to(&mut self, world: &mut World, point: Vector, is_paused: bool) -> Result<()> {
        self.at = point;
        if let Some(pinch) = self.pinch.filter(|_| is_paused) {
            world.particles_mut(pinch.system)?.set_position(pinch.point, point)?;
        }
        self.tool.move_to(world, point)
    }

    pub(crate) fn before_step(&self, world: &mut World) -> Result<()> {
        let Some(pinch) = self.pinch else { return Ok(()) };
        let Some(point) = world.particles(pinch.system).and_then(|system| system.point(pinch.point)) else {
            return Ok(());
        };
        let mut goal = point.position.lerp(&self.at, (PURSUIT * world.dt()).min(1.0));
        // A dragged point is pinned, so no wall would stop it. It slides along them instead.
        if let Some(direction) = (goal - point.position).try_normalize(0.0) {
            let walls = world.query().only(|shape| shape.body().body_type() == BodyType::Static);
            let ray = Ray::between(point.position, goal + direction * point.radius);
            if let Some(hit) = walls.cast_ray(ray)? {
                let clearance = point.radius.max(0.01 * world.units_per_meter());
                goal += hit.normal * ((hit.point - goal).dot(&hit.normal) + clearance).max(0.0);
            }
        }
        world.particles_mut(pinch.system)?.drag_to(pinch.point, goal)
    }

    pub(crate) fn release(&mut self, world: &mut World) {
        self.tool.release(world);
        if let Some(pinch) = self.pinch.take().filter(|pinch| !pinch.was_pinned) {
            // It fails only if the point is gone, and then there is nothing to let go of.
            world.particles_mut(pinch.system).and_then(|system| system.unpin(pinch.point)).ok();
        }
    }

    pub(crate) fn body(&self, world: &World) -> Option<BodyId> {
        self.tool.held(world)
    }

    /// The system of the particle that it holds.
    pub(super) fn system(&self) -> Option<ParticlesId> {
        self.pinch.map(|pinch| pinch.system)
    }

    /// The joint by which it holds a body.
    pub(crate) fn pull(&self) -> Option<jostle2d::ConstraintId> {
        self.tool.constraint()
    }
}

/// The nearest particle within reach, or else the nearest one of a soft body that the place is inside. A fluid gives no hold.
fn pinch_at(world: &World, place: Vector, reach: Real) -> Option<Pinch> {
    let solids = world.particle_systems().filter(|(_, system)| system.settings().fluid.is_none());
    let candidates = solids.flat_map(|(id, system)| {
        let rings = system.areas().map(|(_, ring, _)| ring);
        let around = rings.filter(move |ring| encloses(ring.iter().filter_map(|&point| system.position(point)), place));
        let points = system.nearest_point(place, reach).into_iter().chain(around.flatten().copied());
        points.filter_map(move |point| Some((id, point, system.point(point)?)))
    });
    let distance = |position: Vector| (position - place).norm();
    let (system, point, state) = candidates.min_by(|a, b| distance(a.2.position).total_cmp(&distance(b.2.position)))?;
    Some(Pinch { system, point, was_pinned: state.pinned })
}

/// Whether a ray from the place toward +x crosses the ring an odd number of times.
fn encloses(ring: impl Iterator<Item = Vector> + Clone, place: Vector) -> bool {
    let edges = ring.clone().zip(ring.cycle().skip(1)).filter(|(a, b)| (a.y > place.y) != (b.y > place.y));
    edges.filter(|(a, b)| a.x + (b.x - a.x) * (place.y - a.y) / (b.y - a.y) > place.x).count() % 2 == 1
}
