//! Constraints and springs. They are written in their bodies' frames, which holds however far they have moved.

use jostle2d_base::{BodyId, finite};
use jostle2d_constraints::{
    Distance, Gear, LinearSpring, Lock, Motor, Prismatic, Pulley, Revolute, RotationalSpring, Target, Wheel,
};
use jostle2d_dynamics::{Equation, Measure, Softness};
use jostle2d_gameplay::{GroundFriction, Tire};
use jostle2d_math::{Real, Vector};
use jostle2d_world::{ConstraintRef, World};

use super::{BodyNames, Label, softness, unknown, unless};
use crate::Error;
use crate::format::{self, Bound, Drive, EquationEdit, Joint, JointKind, LocalAnchors, Rail};

pub(super) fn describe(
    world: &World,
    joint: ConstraintRef<'_>,
    label: Label<'_>,
    names: &BodyNames,
) -> Result<Joint, Error> {
    let body_b = names[&joint.body_b()].clone();
    let own = || unknown(format_args!("the constraint of your own kind \"{}\" on the body \"{body_b}\"", joint.kind()));
    let kind = kind(joint).ok_or_else(own)?;
    let angle_of =
        |body: Option<BodyId>| body.and_then(|body| world.body(body)).map_or(0.0, |body| f64::from(body.angle()));
    let reference_angle = joint.reference_angle();
    Ok(Joint {
        name: label.name.map(str::to_owned),
        body_a: joint.body_a().map(|body| names[&body].clone()),
        body_b,
        collide_connected: unless(joint.collide_connected(), kind.is_spring()),
        // It replaces what is rigid, and nothing in a spring is.
        softness: unless(joint.softness(), Softness::RIGID).filter(|_| !kind.is_spring()).map(softness),
        max_force: unless(joint.max_force(), Real::INFINITY),
        break_force: unless(joint.break_force(), Real::INFINITY),
        break_torque: unless(joint.break_torque(), Real::INFINITY),
        reference_angle: unless(reference_angle, angle_of(Some(joint.body_b())) - angle_of(joint.body_a())),
        phase: match kind {
            JointKind::Gear { .. } => phase(joint),
            JointKind::Prismatic { lock_rotation: Some(false), .. } => None,
            _ => phase(joint).filter(|&phase| kind.has_phase() && phase != reference_angle),
        },
        before: None,
        user_data: unless(label.user_data, 0),
        equations: joint.equations().filter_map(|equation| edit_of(joint, &equation)).collect(),
        kind,
    })
}

fn phase(joint: ConstraintRef<'_>) -> Option<f64> {
    joint.equations().find_map(|equation| match equation.measure {
        Measure::Angle { zero, .. } => Some(zero),
        _ => None,
    })
}

fn edit_of(joint: ConstraintRef<'_>, &Equation { name, .. }: &Equation) -> Option<EquationEdit> {
    let (enabled, softness) =
        (unless(joint.is_equation_enabled(name), true), joint.equation_softness(name).map(softness));
    (enabled.is_some() || softness.is_some()).then(|| EquationEdit { name: name.to_owned(), enabled, softness })
}

fn kind(joint: ConstraintRef<'_>) -> Option<JointKind> {
    Some(if let Some(hinge) = joint.get::<Revolute>() {
        JointKind::Revolute {
            anchor: None,
            local: local(hinge.local_anchors()),
            drive: drive(hinge.limits, hinge.motor),
        }
    } else if let Some(slider) = joint.get::<Prismatic>() {
        JointKind::Prismatic {
            rail: rail(slider.local_anchors(), slider.local_axis()),
            lock_rotation: unless(slider.locks_rotation, true),
            drive: drive(slider.limits, slider.motor),
        }
    } else if let Some(rod) = joint.get::<Distance>() {
        let Drive { limits, motor } = drive(rod.limits, rod.motor);
        let length = rod.length.filter(|&length| length >= Real::MIN_POSITIVE && limits.is_none() && motor.is_none());
        JointKind::Distance {
            local: local(rod.local_anchors()),
            length,
            rod_length: rod.length.xor(length),
            limits,
            motor,
        }
    } else if let Some(weld) = joint.get::<Lock>() {
        JointKind::Lock { anchor: None, local: local(weld.local_anchors()) }
    } else if let Some(gear) = joint.get::<Gear>() {
        JointKind::Gear { ratio: Some(gear.ratio) }
    } else if let Some(wheel) = joint.get::<Wheel>() {
        JointKind::Wheel {
            rail: rail(wheel.local_anchors(), wheel.local_axis()),
            stiffness: None,
            damping: None,
            suspension: Some(softness(wheel.suspension)),
            drive: drive(wheel.limits, wheel.motor),
        }
    } else if let Some(pulley) = joint.get::<Pulley>() {
        let [ground_anchor_a, ground_anchor_b] = pulley.ground_anchors.map(Into::into);
        let (local, ratio) = (local(pulley.local_anchors()), unless(pulley.ratio, 1.0));
        JointKind::Pulley { ground_anchor_a, ground_anchor_b, local, ratio, length: pulley.length }
    } else if let Some(pull) = joint.get::<Target>() {
        JointKind::Target {
            anchor: None,
            local_anchor_b: Some(pull.local_anchor().into()),
            target: Some(pull.target.into()),
            pull_force: Some(Bound(pull.max_force)),
            pull_softness: Some(softness(pull.softness)),
        }
    } else if let Some(tire) = joint.get::<Tire>() {
        JointKind::Tire {
            position: unless(tire.position.into(), [0.0; 2]),
            angle: unless(tire.angle, 0.0),
            grip: tire.grip,
            engine_force: unless(tire.engine_force, 0.0),
            brake_force: unless(tire.brake_force, 0.0),
            top_speed: tire.top_speed,
        }
    } else if let Some(friction) = joint.get::<GroundFriction>() {
        JointKind::GroundFriction { deceleration: friction.deceleration }
    } else if let Some(coil) = joint.get::<LinearSpring>() {
        let LinearSpring { rest_length, stiffness, damping, .. } = *coil;
        JointKind::Linear { local: local(coil.local_anchors()), rest_length, stiffness, damping: unless(damping, 0.0) }
    } else {
        let &RotationalSpring { rest_angle, stiffness, damping, .. } = joint.get()?;
        JointKind::Rotational { rest_angle: unless(rest_angle, 0.0), stiffness, damping: unless(damping, 0.0) }
    })
}

fn local([a, b]: [Vector; 2]) -> LocalAnchors {
    LocalAnchors { local_anchor_a: Some(a.into()), local_anchor_b: Some(b.into()) }
}

fn rail(anchors: [Vector; 2], axis: Vector) -> Rail {
    Rail { local: local(anchors), local_axis: Some(axis.into()), ..Rail::default() }
}

fn drive(limits: Option<[Real; 2]>, motor: Option<Motor>) -> Drive {
    // A limit such as `Real::MAX` is larger than a file's numbers may be, and means that there is none.
    let bound = |limit: Real| Bound(finite("limit", limit).unwrap_or(Real::INFINITY.copysign(limit)));
    Drive {
        limits: limits.map(|limits| limits.map(bound)),
        motor: motor.map(|Motor { speed, max_force, target, .. }| format::Motor {
            speed,
            max_force: Bound(max_force),
            target,
        }),
    }
}
