//! Constraints and springs. They are written in their bodies' frames, which holds however far they have moved.

use jostle2d_base::BodyId;
use jostle2d_dynamics::{Equation, Measure, Softness};
use jostle2d_math::Real;
use jostle2d_world::{ConstraintRef, World};

use super::{BodyNames, Label, softness, unknown, unless};
use crate::format::{EquationEdit, Joint, JointKind};
use crate::{Error, joint_kinds};

pub(super) fn describe(
    world: &World,
    joint: ConstraintRef<'_>,
    label: Label<'_>,
    names: &BodyNames,
) -> Result<Joint, Error> {
    let body_b = names[&joint.body_b()].clone();
    let own = || unknown(format_args!("the constraint of your own kind \"{}\" on the body \"{body_b}\"", joint.kind()));
    let kind = joint_kinds::describe(joint).ok_or_else(own)?;
    let angle_of =
        |body: Option<BodyId>| body.and_then(|body| world.body(body)).map_or(0.0, |body| f64::from(body.angle()));
    let reference_angle = joint.reference_angle();
    Ok(Joint {
        name: label.name.map(str::to_owned),
        body_a: joint.body_a().map(|body| names[&body].clone()),
        body_b,
        collide_connected: unless(joint.collide_connected(), kind.collides_connected()),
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
