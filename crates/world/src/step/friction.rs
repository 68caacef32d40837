//! The kinds of friction that solvers need not know of: a firmer grip at rest, and resistance to rolling.

use jostle2d_dynamics::RigidBody;
use jostle2d_math::{Real, max, min};

use crate::body::Bodies;
use crate::builder::Settings;
use crate::contacts::Contacts;
use crate::erased::AnySolver;

/// In m/s. Surfaces that slip slower than this are at rest on each other. It is well above a solver's jitter.
const SLIP_SPEED: Real = 0.01;

/// The share of a spin that rolling resistance sets out to stop in a step. Several contacts may act on one body.
const BRAKE_SHARE: Real = 0.5;

/// The share of that torque which is remembered, so that a wheel on a slope comes to a true stop.
const MEMORY_SHARE: Real = 0.2;

/// Gives each contact that has two coefficients the one that applies.
pub(super) fn choose_friction(contacts: &mut Contacts, states: &[RigidBody], settings: &Settings) {
    for slot in contacts.sticky.iter() {
        let contact = &contacts.all[slot];
        let [a, b] = contact.bodies.map(|body| &states[body as usize]);
        let slip = contact
            .evaluate(a, b)
            .map(|point| (point.friction_row().rate(a, b) - contact.slip_target).abs())
            .fold(Real::MAX, min);
        let friction = contacts.grips[slot].frictions[usize::from(slip < SLIP_SPEED * settings.units_per_meter)];
        if contact.friction != friction {
            contacts.all[slot].friction = friction;
            contacts.active_list.touch(slot);
        }
    }
}

/// |torque| ≤ rolling resistance · radius · the last step's normal force, against the bodies' relative spin.
pub(super) fn resist_rolling(contacts: &mut Contacts, bodies: &mut Bodies, solver: &dyn AnySolver, dt: Real) {
    for slot in contacts.draggy.iter() {
        let forces = contacts.forces(slot, solver);
        let (contact, grip) = (&contacts.all[slot], &mut contacts.grips[slot]);
        let most = grip.rolling_resistance * max(contact.radii[0], contact.radii[1]) * forces.impulse / dt;
        let in_order = [contact.bodies[0].min(contact.bodies[1]), contact.bodies[0].max(contact.bodies[1])];
        let [a, b] = in_order.map(|body| &bodies.states[body as usize]);
        let inverse_inertia = a.inverse_inertia + b.inverse_inertia;
        if inverse_inertia == 0.0 {
            continue;
        }
        let brake = BRAKE_SHARE * (a.angular_velocity - b.angular_velocity) / (inverse_inertia * dt);
        let torque = max(min(grip.rolling_torque + brake, most), -most);
        // While the brake is at its limit, remembering more of it would only roll the wheel back once it stops.
        let remembered =
            if torque.abs() < most { grip.rolling_torque + MEMORY_SHARE * brake } else { grip.rolling_torque };
        grip.rolling_torque = max(min(remembered, most), -most);
        for (body, torque) in in_order.into_iter().zip([-torque, torque]) {
            if bodies.states[body as usize].is_dynamic() && torque != 0.0 {
                bodies.loads[body].applied.z += torque;
                bodies.forced.insert(body);
            }
        }
    }
}
