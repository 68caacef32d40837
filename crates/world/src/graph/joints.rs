//! Adding, renewing and removing the joints that the solver gets for constraints.

use jostle2d_base::{ConstraintId, Key, Result, is_finite};
use jostle2d_dynamics::{Goal, Joint};
use jostle2d_math::Vector;
use smallvec::SmallVec;

use super::Graph;
use crate::Cable;
use crate::body::GROUND;
use crate::constraint::ConstraintRecord;

impl Graph<'_> {
    pub(crate) fn add_constraint(&mut self, record: ConstraintRecord, bodies: [u32; 2]) -> Result<ConstraintId> {
        let joint = record.to_joint(bodies, &self.bodies.ends(bodies, self.settings.dt))?;
        let id = self.constraints.records.insert(record);
        self.install_joint(id.slot(), joint);
        Ok(id)
    }

    /// Puts the joint of a new record to work.
    pub(crate) fn install_joint(&mut self, slot: u32, joint: Joint) {
        let (bodies, options) = (joint.bodies(), self.constraints.records[slot].options);
        self.constraints.joints.grow_with(slot as usize + 1, Joint::default);
        self.constraints.joints[slot as usize] = Joint::default();
        self.constraints.cables.set(slot, self.constraints.records[slot].get::<Cable>().is_some());
        self.replace_joint(slot, joint);
        bodies.into_iter().for_each(|body| self.bodies.joints[body].push(slot));
        if !options.collide_connected {
            self.set_joint_exclusion(bodies, true);
        }
        // A level that is being put together from sleeping bodies stays asleep.
        if self.clock.steps > 0 || self.constraints.is_driven(slot) {
            self.wake_joint(slot);
        }
        let is_active = bodies.iter().all(|&body| self.bodies.records[body].is_enabled) && self.connect(bodies);
        self.set_joint_active(slot, is_active);
    }

    pub(crate) fn drop_constraint(&mut self, slot: u32) {
        if self.constraints.cables.remove(slot) {
            self.constraints.spans_of(slot).into_iter().for_each(|span| self.drop_constraint(span));
        }
        let bodies = self.constraints.joints[slot as usize].bodies();
        self.wake_joint(slot);
        self.set_joint_active(slot, false);
        for body in bodies {
            let joints = &mut self.bodies.joints[body];
            joints.iter().rposition(|&other| other == slot).map(|index| joints.swap_remove(index));
        }
        if !self.constraints.records[slot].options.collide_connected {
            self.set_joint_exclusion(bodies, false);
        }
        self.replace_joint(slot, Joint::default());
        self.constraints.forget_windings(slot);
        self.constraints.blows.retain(|[joint, _], _| joint != slot);
        self.constraints.records.free(slot);
        self.disconnect(bodies);
    }

    pub(crate) fn wake_joint(&mut self, slot: u32) {
        self.constraints.joints[slot as usize].bodies().into_iter().for_each(|body| self.wake_if_dynamic(body));
    }

    pub(crate) fn set_joint_exclusion(&mut self, bodies: [u32; 2], is_excluded: bool) {
        if bodies[0] != GROUND {
            self.edit_space(|space, ended| space.set_excluded(bodies, is_excluded, ended));
        }
    }

    pub(crate) fn set_joint_active(&mut self, slot: u32, is_active: bool) {
        if !is_active {
            self.keep_joint_forces(slot);
        }
        let constraints = &mut self.constraints;
        let record = &constraints.records[slot];
        constraints.breakable.set(slot, is_active && constraints.joints[slot as usize].is_breakable());
        constraints.renewed.set(slot, is_active && record.constraint.is_renewed());
        constraints.driven.set(slot, is_active && constraints.is_driven(slot));
        constraints.active_list.set_active(slot, is_active);
        constraints.active_list.touch(slot);
    }

    pub(crate) fn keep_joint_forces(&mut self, slot: u32) {
        if self.constraints.active_list.is_solved(slot) {
            // The force that has had a body set aside would do so again as soon as it was enabled.
            let force = |index| Some(self.solver.equation(slot, index)).filter(is_finite).unwrap_or_default();
            self.constraints.joints[slot as usize].set_start_forces(force);
        }
    }

    /// Puts in new equations, which take over the forces of the old ones.
    pub(crate) fn replace_joint(&mut self, slot: u32, mut joint: Joint) {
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
    pub(crate) fn renew_joint(&mut self, slot: u32) {
        let bodies = self.constraints.joints[slot as usize].bodies();
        if let Ok(joint) = self.constraints.records[slot].to_joint(bodies, &self.bodies.ends(bodies, self.settings.dt))
        {
            self.replace_joint(slot, joint);
        }
    }

    /// Renews those of a body's joints whose equations depend on how it stands, so that they read right at once.
    pub(crate) fn follow_teleport(&mut self, body: u32) {
        for index in 0..self.bodies.joints[body].len() {
            let slot = self.bodies.joints[body][index];
            if self.constraints.renewed.contains(slot) {
                self.renew_joint(slot);
            }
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
}
