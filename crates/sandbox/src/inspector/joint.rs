//! The fields of a joint.

use std::f32::consts::FRAC_PI_4;

use jostle2d::ConstraintRef;
use jostle2d::prelude::*;

use super::number::show;
use super::{Sheet, Subject};
use crate::Session;
use crate::joints::drive::{self, Binding, KEY_PAIRS};

/// In m/s²: a new motor's force, over the mass that it joins. That lifts it a few times over.
const MOTOR_STRENGTH: Real = 30.0;

/// In rad/s. It is clockwise, so that the right key drives a car to the right.
const MOTOR_SPIN: Real = -4.0;

pub(super) fn list(sheet: &mut Sheet, session: &Session, joint: ConstraintRef<'_>) {
    let id = joint.id();
    list_own(sheet, joint);
    list_motor(sheet, session.world(), joint);
    list_limits(sheet, session.world(), joint);
    sheet.number("Breaks at force", joint.break_force(), move |session, force| {
        session.build(|world| Ok(world.constraint_mut(id)?.set_break_force(force)?))
    });
    sheet.number("Breaks at torque", joint.break_torque(), move |session, torque| {
        session.build(|world| Ok(world.constraint_mut(id)?.set_break_torque(torque)?))
    });
    sheet.switch("Bodies collide", joint.collide_connected(), move |session, collides| {
        session.build(|world| Ok(world.constraint_mut(id).map(|mut joint| joint.set_collide_connected(collides))?))
    });
    sheet.reading(
        "Force, torque",
        format!("{}, {}", show(joint.reaction_force().norm()), show(joint.reaction_torque())),
    );
    joint
        .body_a()
        .into_iter()
        .chain([joint.body_b()])
        .for_each(|body| sheet.link("Body", session, Subject::Body(body)));
}

fn list_own(sheet: &mut Sheet, joint: ConstraintRef<'_>) {
    let id = joint.id();
    /// A number that one kind has, or may have.
    macro_rules! numbers {
        ($($label:literal: $kind:ident.$field:ident $(if $is_shown:expr)?;)+) => {$(
            if let Some(value) = joint.get::<$kind>()$(.filter($is_shown))?.and_then(|own| Option::<Real>::from(own.$field)) {
                sheet.number($label, value, move |session, value| {
                    session.build(|world| Ok(world.constraint_mut(id)?.edit(|own: &mut $kind| own.$field = value.into())?))
                });
            }
        )+};
    }
    numbers! {
        "Length": Distance.length if |rod| rod.limits.is_none() && rod.motor.is_none();
        "Length": Cable.length;
        "Length": Pulley.length;
        "Ratio": Pulley.ratio;
        "Ratio": Gear.ratio;
        "Stiffness": LinearSpring.stiffness;
        "Damping": LinearSpring.damping;
        "Rest length": LinearSpring.rest_length;
        "Stiffness": RotationalSpring.stiffness;
        "Damping": RotationalSpring.damping;
        "Pulls with": Target.max_force;
    }
    // The law of a strut goes by the masses that it joins, unless it was given in N/m.
    if let Some((law, [strength, damping])) = joint.get::<Wheel>().map(|wheel| wheel.suspension.law()) {
        let (label, softness): (_, fn(Real, Real) -> Softness) = match law {
            jostle2d::dynamics::Law::Physical => ("Stiffness", Softness::new),
            jostle2d::dynamics::Law::Frequency => ("Bounce, Hz", Softness::from_frequency),
            _ => return,
        };
        sheet.number(label, strength, move |session, value| {
            session.build(|world| {
                Ok(world.constraint_mut(id)?.edit(|wheel: &mut Wheel| wheel.suspension = softness(value, damping))?)
            })
        });
    }
}

/// Half the size of its second body.
fn reach(world: &World, joint: ConstraintRef<'_>) -> Real {
    world.body(joint.body_b()).map_or(0.0, |body| 0.5 * body.aabb().size().max()).max(0.01 * world.units_per_meter())
}

fn usual_motor(world: &World, joint: ConstraintRef<'_>) -> Motor {
    let masses = [joint.body_a(), Some(joint.body_b())].into_iter().filter_map(|id| Some(world.body(id?)?.mass()));
    let force = MOTOR_STRENGTH * world.units_per_meter() * masses.filter(|mass| mass.is_finite()).sum::<Real>();
    let turns = joint.get::<Revolute>().is_some() || joint.get::<Wheel>().is_some();
    if turns { Motor::speed(MOTOR_SPIN, force * reach(world, joint)) } else { Motor::speed(reach(world, joint), force) }
}

fn list_motor(sheet: &mut Sheet, world: &World, joint: ConstraintRef<'_>) {
    let Some(motor) = drive::motor(joint) else { return };
    let (id, usual, binding, data) = (joint.id(), usual_motor(world, joint), Binding::of(joint), joint.user_data());
    // The motor is set in any case, so that the engine checks its numbers.
    let set = move |session: &mut Session, motor: Option<Motor>, pair: usize| {
        if pair > 0 && binding.is_none() && data != 0 {
            return Err("they are kept in the user data, which this file uses for something else".into());
        }
        session.build(|world| {
            drive::set_motor(world, id, motor)?;
            let bound = motor.filter(|_| pair > 0).map(|motor| Binding { pair, speed: motor.speed }.to_user_data());
            world.constraint_mut(id)?.set_user_data(bound.unwrap_or(if binding.is_some() { 0 } else { data }));
            Ok(())
        })
    };
    sheet.switch("Motor", motor.is_some(), move |session, is_on| set(session, is_on.then_some(usual), 0));
    let Some(mut motor) = motor else { return };
    motor.speed = binding.map_or(motor.speed, |binding| binding.speed);
    let pair = binding.map_or(0, |binding| binding.pair);
    let mut number = |label, value, field: fn(&mut Motor) -> &mut Real| {
        sheet.number(label, value, move |session, value| {
            let mut motor = motor;
            *field(&mut motor) = value;
            set(session, Some(motor), pair)
        });
    };
    number("Motor speed", motor.speed, |motor| &mut motor.speed);
    number("Motor force", motor.max_force, |motor| &mut motor.max_force);
    sheet.choice("Keys", pair, KEY_PAIRS, move |session, pair| set(session, Some(motor), pair));
}

fn list_limits(sheet: &mut Sheet, world: &World, joint: ConstraintRef<'_>) {
    let Some(limits) = drive::limits(joint) else { return };
    let (id, is_angle) = (joint.id(), joint.get::<Revolute>().is_some());
    let usual = match joint.get::<Distance>() {
        Some(rod) => [0.0, joint.translation().or(rod.length).unwrap_or_default()],
        None if is_angle => [-FRAC_PI_4, FRAC_PI_4].map(|side| joint.angle() + side),
        None => [-1.0, 1.0].map(|side| joint.translation().unwrap_or_default() + side * reach(world, joint)),
    };
    let set = move |session: &mut Session, limits| session.build(|world| Ok(drive::set_limits(world, id, limits)?));
    sheet.switch("Limits", limits.is_some(), move |session, is_on| set(session, is_on.then_some(usual)));
    let Some([lower, upper]) = limits else { return };
    let ([least, most], unit) =
        if is_angle { (["Least, °", "Most, °"], Real::to_radians(1.0)) } else { (["Least", "Most"], 1.0) };
    sheet.number(least, lower / unit, move |session, value| {
        set(session, Some([if value.is_finite() { value * unit } else { Real::NEG_INFINITY }, upper]))
    });
    sheet.number(most, upper / unit, move |session, value| set(session, Some([lower, value * unit])));
}
