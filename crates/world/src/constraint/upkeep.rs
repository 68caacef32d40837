//! Keeps the solver's joints in step with their constraints and bodies, and breaks the overloaded ones.

use jostle2d_base::is_finite;
use jostle2d_dynamics::{Goal, Joint};
use jostle2d_math::{Real, Vector, length};
use smallvec::SmallVec;

use super::ConstraintRef;
use crate::{ConstraintEvent, Event, EventKinds, World};

impl World {
    pub(crate) fn set_joint_active(&mut self, slot: u32, is_active: bool) {
        if !is_active {
            self.keep_joint_forces(slot);
        }
        let constraints = &mut self.constraints;
        let record = &constraints.records[slot];
        let is_breakable = record.options.break_force.min(record.options.break_torque) < Real::INFINITY;
        constraints.breakable.set(slot, is_active && is_breakable);
        constraints.renewed.set(slot, is_active && record.constraint.is_renewed());
        constraints.driven.set(slot, is_active && constraints.is_driven(slot));
        constraints.active_list.set_active(slot, is_active);
        constraints.active_list.touch(slot);
    }

    /// An equation's mean force in the last step in which it was awake.
    pub(crate) fn equation_force(&self, slot: u32, index: usize) -> Vector {
        let steady = if self.constraints.active_list.is_solved(slot) {
            self.solver.equation(slot, index)
        } else {
            let equation = self.constraints.joints[slot as usize].equations().get(index);
            equation.map_or_else(Vector::zeros, |equation| equation.start_force)
        };
        self.constraints.blows.get([slot, index as u32]).map_or(steady, |blow| steady + blow / self.settings.dt)
    }

    pub(crate) fn keep_joint_forces(&mut self, slot: u32) {
        if self.constraints.active_list.is_solved(slot) {
            // The force that has had a body set aside would do so again as soon as it was enabled.
            let force = |index| Some(self.solver.equation(slot, index)).filter(is_finite).unwrap_or_default();
            self.constraints.joints[slot as usize].set_start_forces(force);
        }
    }

    /// Puts in new equations, which take over the forces of the old ones.
    pub(super) fn replace_joint(&mut self, slot: u32, mut joint: Joint) {
        let old = &mut self.constraints.joints[slot as usize];
        joint.set_start_forces(|index| {
            old.equations().get(index).map_or_else(Vector::zeros, |equation| equation.start_force)
        });
        for (joint, sign) in [(&*old, -1), (&joint, 1)] {
            let springs = joint.equations().iter().filter(|equation| matches!(equation.goal, Goal::Spring(_))).count();
            for body in joint.bodies() {
                let state = &mut self.bodies.states[body as usize];
                // Only a body that moves can be shaken by its springs, and the ground may hold thousands.
                let count = &mut self.bodies.springs[body];
                *count = count.saturating_add_signed(sign * springs as i32);
                state.springs = if state.is_dynamic() { (*count).min(u16::MAX.into()) as u16 } else { 0 };
            }
        }
        *old = joint;
        self.set_joint_active(slot, self.constraints.active_list.is_active(slot));
    }

    /// Asks a constraint for its equations again. If they are not valid now, it keeps the ones that it has.
    fn renew_joint(&mut self, slot: u32) {
        let bodies = self.constraints.joints[slot as usize].bodies();
        if let Ok(joint) = self.constraints.records[slot].to_joint(bodies, &self.ends(bodies)) {
            self.replace_joint(slot, joint);
        }
    }

    /// After a body's mass has changed, its joints' anchors have moved, and their forces would be a bad start.
    pub(crate) fn restart_joints(&mut self, body: u32) {
        for slot in SmallVec::<[u32; 8]>::from_slice(&self.bodies.joints[body]) {
            self.renew_joint(slot);
            self.constraints.joints[slot as usize].set_start_forces(|_| Vector::zeros());
            self.constraints.active_list.restart(slot);
        }
    }

    pub(crate) fn renew_equations(&mut self) {
        self.with_list(|world, slots| {
            world.constraints.renewed.list_into(slots);
            slots.iter().for_each(|&slot| world.renew_joint(slot));
        });
    }

    pub(crate) fn break_overloaded_constraints(&mut self) {
        self.with_list(|world, slots| {
            world.constraints.breakable.list_into(slots);
            for &slot in &*slots {
                let (view, options) = (ConstraintRef::new(world, slot), world.constraints.records[slot].options);
                let (force, torque) = view.reaction();
                if length(force) > options.break_force || torque.abs() > options.break_torque {
                    let (body_a, body_b, user_data) = (view.body_a(), view.body_b(), options.user_data);
                    let event = ConstraintEvent {
                        step: world.clock.steps + 1,
                        constraint: view.id(),
                        body_a,
                        body_b,
                        user_data,
                        force,
                        torque,
                    };
                    if world.events.kinds.contains(EventKinds::BREAKS) {
                        world.events.list.push(Event::ConstraintBroken(event));
                    }
                    world.drop_constraint(slot);
                }
            }
        });
    }
}
