use jostle2d_base::{BodyId, PointId, Result, finite, finite_vector, positive, setters};
use jostle2d_geometry::Ray;
use jostle2d_math::{Aabb, Pose, Real, Vector, angle_between, max, perp};
use jostle2d_particles::{Particles, Point};
use jostle2d_world::{BodyRef, ShapeRef, World};

use super::is_felt;
use super::points::systems_in;
use crate::support::{bodies_in, direction, find_body, inverse_inertia, is_dynamic};

/// Rays to each shape. They are aimed at it, where an even fan would miss small things far away.
const RAYS: u32 = 16;

/// In metres. A rocket goes off on a wall or just in it, so the blast starts this far in front.
const CLEARANCE: Real = 0.01;

/// One blow outward from a point, from which static and kinematic bodies give cover.
///
/// ```
/// # use jostle2d_gameplay::Explosion;
/// # use jostle2d_world::{Body, Shape, World};
/// # let mut world = World::builder(jostle2d_solver_soft::Soft::default()).build()?;
/// let ball = world.add_body(Body::dynamic().mass(2.0).position([2.5, 0.0]).shape(Shape::circle(0.5)))?;
/// let blasts = Explosion::new([0.0, 0.0], 4.0, 20.0).apply(&mut world)?;
/// // Half-way to the radius, it gets half of the impulse.
/// assert_eq!(blasts[0].body, ball);
/// assert!((world.body(ball).unwrap().velocity().x - 5.0).abs() < 0.01);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Explosion {
    center: Vector,
    radius: Real,
    impulse: Real,
    mask: u32,
    walls: u32,
}

/// What an [`Explosion`] did to one body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Blast {
    /// The body.
    pub body: BodyId,
    /// The share of the full impulse that reached it, from 0 to 1: a measure of damage.
    pub strength: Real,
    /// The impulse.
    pub impulse: Vector,
    /// The middle of the side that was struck, in the world.
    pub point: Vector,
}

impl Explosion {
    /// A body at the centre gets all of `impulse`. That falls evenly with the distance to the body's nearest point, to
    /// nothing at `radius`, and with the share of the body that is under cover. A negative impulse pulls.
    pub fn new(center: impl Into<Vector>, radius: Real, impulse: Real) -> Self {
        Self { center: center.into(), radius, impulse, mask: u32::MAX, walls: u32::MAX }
    }

    setters! {
        /// Strikes only shapes and particles that are in one of these groups.
        fn mask(mask: u32) => mask = mask;
        /// Only walls in one of these groups give cover. With 0, the blast goes through everything.
        fn blocked_by(walls: u32) => walls = walls;
    }

    /// Sets it off, and lists the dynamic bodies that it reached, [characters](crate::Character) among them. It throws
    /// particles too.
    ///
    /// # Errors
    ///
    /// If the radius is not above zero, or a number or a speed that would come of it is not finite.
    pub fn apply(&self, world: &mut World) -> Result<Vec<Blast>> {
        finite_vector("center", self.center)
            .and(positive("radius", self.radius))
            .and(finite("impulse", self.impulse))?;
        let clearance = CLEARANCE * world.units_per_meter();
        let wall = world.query().mask(self.walls).only(is_wall).nearest(self.center, clearance)?;
        let origin = wall.map_or(self.center, |wall| self.center + wall.normal * (clearance - wall.distance));

        let is_target = |shape: ShapeRef<'_>| !is_wall(shape) && is_felt(shape, self.mask);
        let area = Aabb::new(self.center, self.center).padded(self.radius);
        let mut blasts = Vec::new();
        for body in bodies_in(world, area, &is_target)? {
            let body = find_body(world, body)?;
            let Some(blast) = self.blast(world, body, origin)? else { continue };
            // All are checked before any is given, so that a refusal changes nothing.
            let moment = finite("angular impulse", (blast.point - body.center_of_mass()).perp(&blast.impulse))?;
            finite(
                "speed from the impulse",
                blast.impulse.amax() / body.mass() + moment.abs() * inverse_inertia(body),
            )?;
            blasts.push(blast);
        }
        let mut throws = Vec::new();
        for (id, system) in systems_in(world, Some(area), self.mask) {
            throws.push((id, self.throw(world, system, origin)?));
        }
        for blast in &blasts {
            world.body_mut(blast.body)?.apply_impulse_at(blast.impulse, blast.point)?;
        }
        for (id, velocities) in throws {
            let system = world.particles_mut(id)?;
            velocities.into_iter().try_for_each(|(point, velocity)| system.set_velocity(point, velocity))?;
        }
        Ok(blasts)
    }

    /// The new velocities of the points that it reaches. They share the impulse by their masses, as the parts of a body do.
    fn throw(&self, world: &World, system: &Particles, origin: Vector) -> Result<Vec<(PointId, Vector)>> {
        let distance = |point: &Point| max((point.position - self.center).norm() - point.radius, 0.0);
        let near = || system.points().filter(|(_, point)| !point.pinned && distance(point) < self.radius);
        let (mass, mut velocities) = (near().map(|(_, point)| point.mass).sum::<Real>(), Vec::new());
        for (id, point) in near() {
            if self.is_open(world, origin, point.position)? {
                let speed = self.impulse * (1.0 - distance(&point) / self.radius) / mass;
                let velocity = point.velocity + direction(point.position - origin).unwrap_or_default() * speed;
                velocities.push((id, finite_vector("speed from the impulse", velocity)?));
            }
        }
        Ok(velocities)
    }

    /// Whether no wall covers a point. One that it merely leans on does not.
    fn is_open(&self, world: &World, origin: Vector, point: Vector) -> Result<bool> {
        let short = (point - origin).norm() - 0.5 * CLEARANCE * world.units_per_meter();
        let walls = world.query().mask(self.walls).only(is_wall);
        Ok(short <= 0.0 || walls.cast_ray_any(Ray::new(origin, point - origin).max_distance(short))?.is_none())
    }

    fn blast(&self, world: &World, body: BodyRef<'_>, origin: Vector) -> Result<Option<Blast>> {
        let is_own = |shape: ShapeRef<'_>| shape.body().id() == body.id() && is_felt(shape, self.mask);
        let own = world.query().sensors(true).only(is_own);
        let Some(nearest) = own.nearest(self.center, self.radius)? else { return Ok(None) };

        let (mut rays, mut open_rays, mut sum) = (0, 0, Vector::zeros());
        let mut try_point = |point: Vector| -> Result<()> {
            rays += 1;
            if self.is_open(world, origin, point)? {
                (open_rays, sum) = (open_rays + 1, sum + (point - origin));
            }
            Ok(())
        };
        let mut is_seen = false;
        for shape in body.shapes().filter(|&shape| nearest.distance > 0.0 && is_own(shape)) {
            for aim in aims(shape, origin) {
                if let Some(hit) = own.cast_ray(Ray::new(origin, aim))? {
                    is_seen = true;
                    try_point(hit.point)?;
                }
            }
        }
        // No ray can strike a particle, or a body from within.
        if !is_seen {
            try_point(if nearest.distance > 0.0 { nearest.point } else { body.center_of_mass() })?;
        }

        let strength = (1.0 - max(nearest.distance, 0.0) / self.radius) * open_rays as Real / rays as Real;
        let outward = sum / max(open_rays as Real, 1.0);
        let impulse = direction(outward).unwrap_or_default() * (self.impulse * strength);
        Ok((strength > 0.0).then(|| Blast { body: body.id(), strength, impulse, point: origin + outward }))
    }
}

/// Directions that are spread evenly across a shape as it is seen from `origin`.
fn aims(shape: ShapeRef<'_>, origin: Vector) -> impl Iterator<Item = Vector> {
    let toward = direction(shape.aabb().center() - origin).unwrap_or(Vector::x());
    let view = Pose::new(origin, angle_between(Vector::x(), toward)).inverse();
    let bounds = shape.geometry().aabb(view * shape.pose());
    let across = move |ray: u32| bounds.min.y + bounds.size().y * (ray as Real + 0.5) / RAYS as Real;
    (0..RAYS).filter_map(move |ray| direction(toward * bounds.center().x + perp(toward) * across(ray)))
}

fn is_wall(shape: ShapeRef<'_>) -> bool {
    !is_dynamic(shape.body())
}
