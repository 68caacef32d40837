//! Moves and scales the engine's own constraints along with their bodies.
//!
//! A constraint's anchors and the angle that it counts from are settled when it is attached. So a new one is attached
//! to stand-ins that are placed as the real bodies would be at its zero, and then takes the old one's place.

use jostle2d_base::{BodyId, ConstraintId, Result, finite_vector};
use jostle2d_constraints::{
    Constraint, Distance, End, Ends, Gear, LinearSpring, Lock, Motor, Prismatic, Pulley, Revolute, RotationalSpring,
    Target, Wheel,
};
use jostle2d_dynamics::{Measure, RigidBody};
use jostle2d_math::{Real, Rotation, Vector};
use jostle2d_world::{ConstraintRef, World};

use super::Similarity;
use crate::Tire;
use crate::support::anchors_of;

/// An edit that has been checked.
pub(super) type Refit = Box<dyn FnOnce(&mut World) -> Result<()>>;

/// What a constraint has settled, as it is to be after the change.
struct Fit {
    id: ConstraintId,
    /// From the bodies' origins.
    anchors: [Vector; 2],
    axis: Vector,
    zero: f64,
    dt: Real,
}

/// The edit that a constraint needs for a change of its bodies, if it needs one and its kind is known.
pub(super) fn plan(world: &World, joint: ConstraintRef<'_>, change: Similarity) -> Result<Option<Refit>> {
    let fit = Fit::of(world, joint, change)?;
    let ([a, b], factor) = (fit.anchors, change.factor);
    let length = |length: Option<Real>| length.map(|length| length * factor);
    let range = |limits: Option<[Real; 2]>| limits.map(|limits| limits.map(|limit| limit * factor));
    let slider = |motor: Option<Motor>| motor.map(|motor| with(motor, |motor| motor.target = length(motor.target)));

    if let Some(old) = joint.get::<Gear>() {
        return fit.install(Gear::new(old.ratio));
    }
    if let Some(old) = joint.get::<Pulley>() {
        let [ground_a, ground_b] = old.ground_anchors.map(|anchor| change.of_point(anchor));
        let new = Pulley::new(finite_vector("anchor", ground_a)?, finite_vector("anchor", ground_b)?);
        return fit.install(with(new.local(a, b).ratio(old.ratio), |new| new.length = length(old.length)));
    }
    if let Some(old) = joint.get::<Target>() {
        return fit.install(Target::local(b, change.of_point(old.target), old.max_force).softness(old.softness));
    }
    // The other kinds say nothing of the world when they are between two bodies.
    if joint.body_a().is_some() && factor == 1.0 {
        Ok(None)
    } else if let Some(old) = joint.get::<Revolute>() {
        fit.install(with(Revolute::local(a, b), |new| (new.limits, new.motor) = (old.limits, old.motor)))
    } else if let Some(old) = joint.get::<Prismatic>() {
        let new = Prismatic::local(a, b, fit.axis).lock_rotation(old.locks_rotation);
        fit.install(with(new, |new| (new.limits, new.motor) = (range(old.limits), slider(old.motor))))
    } else if let Some(old) = joint.get::<Wheel>() {
        let new = Wheel::local(a, b, fit.axis).suspension(old.suspension);
        fit.install(with(new, |new| (new.limits, new.motor) = (range(old.limits), old.motor)))
    } else if let Some(old) = joint.get::<Distance>() {
        let settings = (length(old.length), range(old.limits), slider(old.motor));
        fit.install(with(Distance::local(a, b), |new| (new.length, new.limits, new.motor) = settings))
    } else if let Some(old) = joint.get::<LinearSpring>() {
        let new = LinearSpring::local(a, b, old.stiffness).damping(old.damping);
        fit.install(with(new, |new| new.rest_length = length(old.rest_length)))
    } else if let Some(old) = joint.get::<RotationalSpring>() {
        fit.install(RotationalSpring::new(old.stiffness).damping(old.damping).rest_angle(old.rest_angle))
    } else if let Some(old) = joint.get::<Tire>() {
        fit.install(with(old.clone(), |new| new.position *= factor))
    } else if joint.get::<Lock>().is_some() {
        fit.install(Lock::local(a, b))
    } else {
        Ok(None)
    }
}

fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

impl Fit {
    fn of(world: &World, joint: ConstraintRef<'_>, change: Similarity) -> Result<Self> {
        let (mut anchors, mut first_axis, mut zero) = ([Vector::zeros(); 2], None, 0.0);
        for equation in joint.equations() {
            anchors = anchors_of(&equation.measure).unwrap_or(anchors);
            match equation.measure {
                Measure::Offset { axis, .. } => first_axis = first_axis.or(Some(axis)),
                Measure::Angle { ratio, zero: old } => {
                    let ratio = if joint.body_a().is_some() { f64::from(ratio) } else { 0.0 };
                    zero = old + f64::from(change.angle) * (1.0 - ratio);
                }
                _ => {}
            }
        }
        let on_body = |id: BodyId, anchor: Vector| {
            (anchor + world.body(id).map_or_else(Vector::zeros, |body| body.local_center_of_mass())) * change.factor
        };
        let axis = first_axis.unwrap_or(Vector::x());
        let (a, axis) = match joint.body_a() {
            Some(body_a) => (on_body(body_a, anchors[0]), axis),
            None => (change.of_point(anchors[0]), Rotation::new(change.angle) * axis),
        };
        let anchors = [finite_vector("anchor", a)?, finite_vector("anchor", on_body(joint.body_b(), anchors[1]))?];
        Ok(Self { id: joint.id(), anchors, axis, zero, dt: world.dt() })
    }

    fn install<C: Constraint>(&self, mut constraint: C) -> Result<Option<Refit>> {
        let a = RigidBody::fixed(Vector::zeros());
        let mut b = RigidBody::fixed(self.anchors[0] - Rotation::from_f64(self.zero) * self.anchors[1]);
        b.set_angle(self.zero);
        constraint.attach(&Ends::new(End::new(&a, Vector::zeros()), End::new(&b, Vector::zeros()), self.dt))?;
        let id = self.id;
        Ok(Some(Box::new(move |world| world.constraint_mut(id)?.edit(|old: &mut C| *old = constraint))))
    }
}
