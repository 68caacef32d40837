//! What all constraints have.

use jostle2d::prelude::*;
use jostle2d::{ConstraintMut, ConstraintRef};

use super::constraint_kinds;
use crate::bridge::Result;
use crate::member::{Call, Member, found, members, properties};
use crate::value::list;

pub(super) fn view<'a>(call: &'a Call<'_>) -> Result<ConstraintRef<'a>> {
    found(call.world.constraint(call.id()), "constraint")
}

pub(super) fn edit<'a>(call: &'a mut Call<'_>) -> Result<ConstraintMut<'a>> {
    Ok(call.world.constraint_mut(call.id())?)
}

pub(super) const PROPERTIES: &[Member] = properties! { view, edit;
    collideConnected: bool => collide_connected, set_collide_connected;
    breakForce: Real => break_force, set_break_force;
    breakTorque: Real => break_torque, set_break_torque;
};

pub(super) const MEMBERS: &[Member] = members! { call;
    Get exists() => call.world.constraint(call.id()).is_some();
    Get type() => constraint_kinds::name_of(view(call)?);
    Get bodyA() => view(call)?.body_a();
    Get bodyB() => view(call)?.body_b();
    Get angle() => view(call)?.angle();
    Get translation() => view(call)?.translation();
    Get force() => view(call)?.reaction_force();
    Get torque() => view(call)?.reaction_torque();
    Get path() => view(call)?.cable_path(call.world.alpha());
    Get equations() => list(view(call)?.equations().map(|equation| equation.name));
    // A target has these two as settings of its own.
    Get softness() => view(call)?.get().map_or(view(call)?.softness(), |target: &Target| target.softness);
    Set softness(value: Softness) => match view(call)?.get::<Target>() {
        Some(_) => edit(call)?.edit(|target: &mut Target| target.softness = value),
        None => edit(call)?.set_softness(value),
    };
    Get maxForce() => view(call)?.get().map_or(view(call)?.max_force(), |target: &Target| target.max_force);
    Set maxForce(value: Real) => match view(call)?.get::<Target>() {
        Some(_) => edit(call)?.edit(|target: &mut Target| target.max_force = value),
        None => edit(call)?.set_max_force(value),
    };
    Call equationForce(name: String) => found(view(call)?.equation_force(&name), "equation")?;
    Call setEquationEnabled(name: String, enabled: bool) => edit(call)?.set_equation_enabled(&name, enabled);
    Call setEquationSoftness(name: String, softness: Softness) => edit(call)?.set_equation_softness(&name, softness);
    Build remove() => call.world.remove_constraint(call.id());
};
