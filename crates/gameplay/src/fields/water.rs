use std::collections::BTreeMap;
use std::f32::consts::PI;

use jostle2d_base::{PointId, Result, finite_vector, non_negative, persist};
use jostle2d_constraints::Similarity;
use jostle2d_math::{Aabb, Pose, Real, Rotation, Vector, cross, max, min, perp};
use jostle2d_particles::{Particles, Point};
use jostle2d_world::{BodyRef, World};

use super::points::{eased, with_links};
use super::{Push, Scope, checked_area, is_felt, lasting_field};
use crate::outline::{Moments, clip, edges};
use crate::support::{acting_gravity, direction, inverse_inertia};

/// Per second. A crate that is dropped in bobs two or three times.
const DRAG: Real = 2.0;

/// As a share of a body's size: a corner that is this near the surface was put there by clipping.
const ON_SURFACE: Real = 1e-5;

/// A box of water. It bears each body up with the weight of what that displaces, and drags it toward its own flow.
///
/// The lift acts on the centroid of the submerged area, so boats right themselves and planks lie flat.
///
/// ```
/// # use jostle2d_gameplay::Water;
/// # use jostle2d_math::Aabb;
/// # use jostle2d_world::{Body, Shape, World};
/// # let mut world = World::builder(jostle2d_solver_soft::Soft::default()).build()?;
/// world.add_controller(Water::new(Aabb::new([-10.0, -5.0], [10.0, 0.0]), 4.0)?)?;
/// let raft = world.add_body(Body::dynamic().shape(Shape::rectangle(3.0, 1.0).density(1.0)))?;
/// for _ in 0..600 {
///     world.step();
/// }
/// // A quarter of it is under water.
/// assert!((world.body(raft).unwrap().position().y - 0.25).abs() < 0.0025);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Water {
    density: Real,
    drag: Real,
    flow: Vector,
    scope: Scope,
}

persist!(Water { density, drag, flow, scope });

/// All that has been set of a [`Water`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is as in the call that sets it")]
pub struct WaterSettings {
    pub area: Aabb,
    pub density: Real,
    pub drag: Real,
    pub flow: Vector,
    pub mask: u32,
}

/// The part of a body that is under water, about its centre of mass.
#[derive(Default)]
struct Submerged {
    moments: Moments,
    /// The length of the waterline, and its second moment.
    waterline: [Real; 2],
    /// How far below the surface the lowest point is.
    depth: Real,
}

impl Water {
    /// Fills a box. Shapes of a lesser [density](jostle2d_world::Shape::density) float, and theirs is 1 by default.
    ///
    /// # Errors
    ///
    /// If the box is not finite, or has its corners the wrong way round, or the density is negative.
    pub fn new(area: Aabb, density: Real) -> Result<Self> {
        let (density, scope) = (non_negative("density", density)?, Scope::new(Some(checked_area(area)?)));
        Ok(Self { density, drag: DRAG, flow: Vector::zeros(), scope })
    }

    /// Per second: a body as dense as the water loses its speed and spin in it as exp(−drag · t). The default is 2.
    ///
    /// # Errors
    ///
    /// If the drag is negative, or is not finite.
    pub fn drag(self, drag: Real) -> Result<Self> {
        Ok(Self { drag: non_negative("drag", drag)?, ..self })
    }

    /// The water's velocity, for a river. By default it is still.
    ///
    /// # Errors
    ///
    /// If the flow is not finite.
    pub fn flow(mut self, flow: impl Into<Vector>) -> Result<Self> {
        self.scope.set(&mut self.flow, finite_vector("flow", flow)?);
        Ok(self)
    }

    /// Moves the water, or changes its level.
    ///
    /// # Errors
    ///
    /// If the box is not finite, or has its corners the wrong way round.
    pub fn set_area(&mut self, area: Aabb) -> Result<()> {
        checked_area(area).map(|area| self.scope.set_area(Some(area)))
    }

    /// What has been set.
    pub fn settings(&self) -> WaterSettings {
        WaterSettings {
            area: self.scope.area.unwrap_or(Aabb::EMPTY),
            density: self.density,
            drag: self.drag,
            flow: self.flow,
            mask: self.scope.mask,
        }
    }

    fn validate(&self) -> Result<()> {
        Self::new(self.settings().area, self.density)?.drag(self.drag)?.flow(self.flow).map(drop)
    }

    fn follow(&mut self, change: &Similarity) {
        self.flow = Rotation::new(change.angle) * self.flow;
    }

    /// How much of a body's area is under water.
    pub fn submerged_area(&self, body: BodyRef<'_>) -> Real {
        self.submerged(body, Vector::zeros(), 0.0).moments.area
    }

    /// Acts for the next step. It does so before each once it is
    /// [added to a world](World::add_controller), or for the steps that it is passed to as a hook.
    ///
    /// # Errors
    ///
    /// If a force would not be finite.
    pub fn apply(&mut self, world: &mut World) -> Result<()> {
        let water = self.clone();
        let push = |world: &World, body: BodyRef<'_>, duration: Real| water.push(world, body, duration);
        self.scope.apply(world, push, |world, system, duration| water.push_points(world, system, duration))
    }

    /// A point displaces its disc, and its share of its links. The area of a ring is lifted by the pressure on its skin.
    fn push_points(&self, world: &World, system: &Particles, duration: Real) -> Vec<(PointId, Vector)> {
        let (Some(area), gravity) = (self.scope.area, acting_gravity(world)) else { return Vec::new() };
        let top = area.corners().into_iter().map(|corner| corner.dot(&gravity)).fold(Real::MAX, min);
        let is_within = |place: Vector| area.contains_point(place);
        let head = |place: Vector| if is_within(place) { place.dot(&gravity) - top } else { 0.0 };
        let mut skins = BTreeMap::<PointId, (Vector, Real)>::new();
        for (_, ring, enclosed) in system.areas() {
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let [a, b] = [from, to].map(|id| system.position(id).unwrap_or_default());
                for (id, place) in [(from, a), (to, b)].into_iter().filter(|&(_, place)| is_within(place)) {
                    let skin = skins.entry(id).or_default();
                    *skin = (skin.0 + perp(b - a) * (0.5 * head(place)), skin.1 + 0.5 * enclosed / ring.len() as Real);
                }
            }
        }
        let roundness = if system.settings().fluid.is_some() { 4.0 } else { PI };
        let push = |(id, point, of_links): (PointId, Point, Real)| {
            let (size, place) =
                (max(2.0 * point.radius, Real::MIN_POSITIVE), point.position + point.velocity * (0.5 * duration));
            let wet = (0.5 + (place - area.min).inf(&(area.max - place)).min() / size).clamp(0.0, 1.0);
            let (own, (pressure, enclosed)) =
                (roundness * point.radius * point.radius + of_links, skins.get(&id).copied().unwrap_or_default());
            let damping = self.drag * (wet * own + enclosed);
            let force = (pressure - gravity * (wet * own) - (point.velocity - self.flow) * damping) * self.density;
            let heave = if wet > 0.0 { gravity.norm() * duration * own / size } else { 0.0 };
            (id, eased(force, gravity * point.mass, duration * self.density * (damping + heave) / point.mass))
        };
        with_links(system, |[a, b], thickness| thickness * (b.position - a.position).norm()).map(push).collect()
    }

    /// As it will be after a `delay`, if the body goes on as it does.
    fn submerged(&self, body: BodyRef<'_>, up: Vector, delay: Real) -> Submerged {
        let (mut submerged, center) = (Submerged::default(), body.center_of_mass() + body.velocity() * delay);
        let Some(area) = self.scope.area else { return submerged };
        let (low, high) = (area.min - center, area.max - center);
        let sides = [(Vector::x(), high.x), (Vector::y(), high.y), (-Vector::x(), -low.x), (-Vector::y(), -low.y)];
        let rotation = body.pose().rotation * Rotation::new(body.angular_velocity() * delay);
        let frame = Pose { position: rotation * -body.local_center_of_mass(), rotation };

        for shape in body.shapes().filter(|&shape| is_felt(shape, self.scope.mask)) {
            for mut part in shape.geometry().convex_parts(frame * shape.offset()) {
                let rounding = ON_SURFACE * part.iter().fold(0.0, |size, corner| max(size, corner.amax()));
                for (outward, level) in sides {
                    if part.iter().any(|corner| corner.dot(&outward) > level) {
                        part = clip(&part, |corner| corner.dot(&outward) - level);
                    }
                }
                submerged.moments.add(&part);
                for (outward, level) in sides.into_iter().filter(|(outward, _)| outward.dot(&up) > 0.0) {
                    submerged.depth =
                        part.iter().fold(submerged.depth, |depth, corner| max(depth, level - corner.dot(&outward)));
                    let is_on_surface = |corner: Vector| corner.dot(&outward) > level - rounding;
                    for (a, b) in edges(&part).filter(|&(a, b)| is_on_surface(a) && is_on_surface(b)) {
                        let (a, b) = (cross(a, up), cross(b, up));
                        submerged.waterline[0] += (b - a).abs();
                        submerged.waterline[1] += (b - a).abs() * (a * a + a * b + b * b) / 3.0;
                    }
                }
            }
        }
        submerged
    }

    fn push(&self, world: &World, body: BodyRef<'_>, duration: Real) -> Option<Push> {
        let gravity = acting_gravity(world) * body.gravity_scale();
        let up = direction(-gravity).unwrap_or_default();
        // The lift at the start of the step would come late going in and last too long coming out, and so add energy.
        let Submerged { moments: Moments { area, first, second }, waterline, depth } =
            self.submerged(body, up, 0.5 * duration);
        if area <= 0.0 {
            return None;
        }
        // Each bit of the submerged area is lifted, and dragged by its own velocity through the water.
        let (slip, spin) = (body.velocity() - self.flow, body.angular_velocity());
        let per_area = (-gravity - slip * self.drag) * self.density;
        let damping = self.drag * self.density;
        let mut force = per_area * area - perp(first) * (damping * spin);
        let mut torque = cross(first, per_area) - second * damping * spin;

        // Heeding how the lift grows as the body sinks or rolls on damps a bobbing that is too quick for the step.
        let [heave, roll] = waterline.map(|moment| moment * self.density * gravity.norm() * duration);
        force -= up * (heave * body.velocity().dot(&up));
        torque -= roll * spin;

        // Within a step, the water must neither more than stop a body nor lift it right out.
        let lift = self.density * gravity.norm() * duration;
        let heave = if depth > 0.0 { max(heave, lift * area / depth) } else { heave };
        let turning = (damping * second + roll + lift * first.norm()) * inverse_inertia(body);
        let response = (damping * area + heave) / body.mass() + turning;
        Some(Push { force, torque, overshoot: duration * response })
    }
}

lasting_field!(Water, "water");
