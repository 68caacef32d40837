//! The joints on offer, and how a stroke makes one.

use std::f32::consts::TAU;

use jostle2d::constraints::Constraint;
use jostle2d::prelude::*;

use crate::Outcome;
use crate::tools::{Pointer, REACH};

/// In hertz, and as a share of the critical damping: how a new spring bounces with what it carries.
const BOUNCE: (Real, Real) = (1.5, 0.2);

/// In pixels: how far above the higher body a pulley's wheels hang.
const PULLEY_HEIGHT: Real = 120.0;

/// In m/s²: a target pulls with at most its body's mass times this.
const TARGET_STRENGTH: Real = 200.0;

/// What the joint tool makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "`help` describes each")]
pub enum JointKind {
    #[default]
    Hinge,
    Weld,
    Slider,
    Wheel,
    Rod,
    Tether,
    Spring,
    Coil,
    Gear,
    Pulley,
    Cable,
    Target,
}

impl JointKind {
    /// All of them, each with a word for its button and a line on how to make it.
    pub const ALL: [(Self, &str, &str); 12] = [
        (Self::Hinge, "Hinge", "Click where two bodies overlap, or on one to hinge it to the world."),
        (Self::Weld, "Weld", "Click where two bodies overlap, or on one to weld it to the world."),
        (Self::Slider, "Slider", "Drag from a body the way that it should slide."),
        (Self::Wheel, "Wheel", "Click on a wheel that overlaps its chassis, or drag along its strut."),
        (Self::Rod, "Rod", "Drag from a body to another, or to the background."),
        (Self::Tether, "Tether", "A rod that may go slack. Drag from a body to another, or to the background."),
        (Self::Spring, "Spring", "Drag from a body to another, or to the background."),
        (Self::Coil, "Coil", "A spring against turning. Click where two bodies overlap, or on one."),
        (Self::Gear, "Gear", "Drag from one wheel to another. Their sizes give the ratio."),
        (Self::Pulley, "Pulley", "Drag from one body to another."),
        (Self::Cable, "Cable", "It wraps round what it meets. Drag from a body to another, or to the background."),
        (Self::Target, "Target", "Drag from a body to where it should be pulled."),
    ];
}

/// The bodies at a point that may move, the smallest first.
fn bodies_at(world: &World, point: Vector, pixel: Real) -> Outcome<Vec<BodyId>> {
    let movable = world.query().only(|shape| shape.body().body_type() != BodyType::Static);
    let mut hits = movable.at_point(point, 0.0)?;
    if hits.is_empty() {
        hits.extend(movable.nearest(point, REACH * pixel)?);
    }
    let mut bodies: Vec<_> = hits.iter().filter_map(|hit| world.body(hit.body)).collect();
    bodies.sort_by(|a, b| a.aabb().size().norm().total_cmp(&b.aabb().size().norm()).then(a.id().cmp(&b.id())));
    bodies.dedup_by_key(|body| body.id());
    Ok(bodies.iter().map(|body| body.id()).collect())
}

/// `a` is `None` for the world.
fn add<C: Constraint>(world: &mut World, joint: C, a: Option<BodyId>, b: BodyId) -> Outcome<ConstraintId> {
    Ok(world.add_constraint(match a {
        Some(a) => joint.between(a, b),
        None => joint.to_world(b),
    })?)
}

/// The stiffness and the damping with which a mass or an inertia bounces as a new spring should.
fn spring_for(mass: Real) -> (Real, Real) {
    (mass * (TAU * BOUNCE.0).powi(2), 2.0 * BOUNCE.1 * mass * TAU * BOUNCE.0)
}

/// Makes a joint of a stroke from a point to the pointer.
pub(crate) fn join(world: &mut World, kind: JointKind, from: Vector, pointer: Pointer) -> Outcome<ConstraintId> {
    use JointKind as Kind;
    let (under, is_click) =
        (bodies_at(world, from, pointer.pixel)?, (pointer.at - from).norm() < REACH * pointer.pixel);
    let (a, b, [on_a, on_b]) =
        if matches!(kind, Kind::Hinge | Kind::Weld | Kind::Slider | Kind::Wheel | Kind::Coil | Kind::Target) {
            (under.get(1).copied(), *under.first().ok_or("start on a body that is not static")?, [from, pointer.at])
        } else {
            let start = under.first().copied();
            let end = bodies_at(world, pointer.at, pointer.pixel)?.into_iter().find(|&end| Some(end) != start);
            match (start, end) {
                _ if is_click => return Err("this joint has two ends: drag from one to the other".into()),
                (start, Some(end)) => (start, end, [from, pointer.at]),
                (Some(start), None) => (None, start, [pointer.at, from]),
                (None, None) => return Err("one end must be on a body that is not static".into()),
            }
        };
    let dynamic = || {
        [a, Some(b)].into_iter().filter_map(|id| world.body(id?)).filter(|body| body.body_type() == BodyType::Dynamic)
    };
    let mass = dynamic().map(|body| body.mass()).reduce(Real::min).ok_or("one of its bodies must be dynamic")?;
    let inertia = dynamic().map(|body| body.inertia()).fold(Real::MAX, Real::min);
    let width = |id: BodyId| world.body(id).map_or(1.0, |body| body.aabb().size().max());
    let axis = |usual: Vector| if is_click { usual } else { pointer.at - from };
    match kind {
        Kind::Hinge => add(world, Revolute::at(from), a, b),
        Kind::Weld => add(world, Lock::at(from), a, b),
        Kind::Slider => add(world, Prismatic::at(from, axis(Vector::x())), a, b),
        Kind::Wheel => {
            // A wheel that turns about any other point would limp.
            let hub = world.body(b).map_or(from, |wheel| wheel.center_of_mass());
            add(world, Wheel::at(hub, axis(Vector::y())), a, b)
        }
        Kind::Rod => add(world, Distance::at(on_a, on_b), a, b),
        Kind::Tether => add(world, Distance::at(on_a, on_b).rope((on_b - on_a).norm()), a, b),
        Kind::Spring => add(world, LinearSpring::at(on_a, on_b, spring_for(mass).0).damping(spring_for(mass).1), a, b),
        Kind::Coil => add(world, RotationalSpring::new(spring_for(inertia).0).damping(spring_for(inertia).1), a, b),
        Kind::Gear => add(world, Gear::new(-width(a.ok_or("a gear needs two bodies")?) / width(b)), a, b),
        Kind::Pulley => {
            let height = on_a.y.max(on_b.y) + PULLEY_HEIGHT * pointer.pixel;
            let pulley = Pulley::new([on_a.x, height], [on_b.x, height]).at(on_a, on_b);
            add(world, pulley, Some(a.ok_or("a pulley needs two bodies")?), b)
        }
        Kind::Cable => add(world, Cable::at(on_a, on_b), a, b),
        Kind::Target => {
            let mut target = Target::at(from, mass * TARGET_STRENGTH * world.units_per_meter());
            target.target = pointer.at;
            add(world, target, None, b)
        }
    }
}
