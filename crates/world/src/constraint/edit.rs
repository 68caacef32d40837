use std::sync::Arc;

use jostle2d_base::{ConstraintId, Error, Result};
use jostle2d_constraints::{Constraint, Similarity, Transform};
use jostle2d_dynamics::Softness;
use jostle2d_math::Real;

use super::{ConstraintRecord, ConstraintRef, Tweak};
use crate::World;
use crate::body::GROUND;

/// A constraint or a spring in a world, to edit. A change to its equations wakes its bodies.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// # let hinge = world.add_constraint(Revolute::at([0.0, 2.0]).to_world(ball))?;
/// world.constraint_mut(hinge)?.edit(|hinge: &mut Revolute| hinge.motor = Some(Motor::speed(1.0, 100.0)))?;
/// assert!(world.constraint(hinge).unwrap().get::<Revolute>().unwrap().motor.is_some());
/// # Ok::<(), jostle2d::Error>(())
/// ```
pub struct ConstraintMut<'w> {
    world: &'w mut World,
    slot: u32,
}

impl std::fmt::Debug for ConstraintMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ConstraintMut").field(&self.get().id()).finish()
    }
}

impl<'w> ConstraintMut<'w> {
    pub(super) fn new(world: &'w mut World, slot: u32) -> Self {
        Self { world, slot }
    }

    /// The constraint, to read.
    pub fn get(&self) -> ConstraintRef<'_> {
        ConstraintRef::new(self.world, self.slot)
    }

    fn bodies(&self) -> [u32; 2] {
        self.world.constraints.joints[self.slot as usize].bodies()
    }

    /// Changes what is particular to the kind of constraint, as in `edit(|hinge: &mut Revolute| hinge.motor = None)`.
    ///
    /// # Errors
    ///
    /// If the constraint is of another kind, or the change puts a number out of range. It then stays as it was.
    pub fn edit<C: Constraint>(&mut self, change: impl FnOnce(&mut C)) -> Result<()> {
        let wrong_kind = Error::invalid("the constraint", "must be of the kind that the edit is for");
        let mut constraint = self.get().get::<C>().ok_or(wrong_kind)?.clone();
        change(&mut constraint);
        constraint.attach(&self.world.bodies.ends(self.bodies(), self.world.settings.dt))?;
        self.revise(|record| record.constraint = Arc::new(constraint))
    }

    /// Makes a change on a copy, and keeps it only if its equations are valid.
    fn revise(&mut self, change: impl FnOnce(&mut ConstraintRecord)) -> Result<()> {
        let (slot, mut record) = (self.slot, self.world.constraints.records[self.slot].clone());
        change(&mut record);
        let mut joint =
            record.to_joint(self.bodies(), &self.world.bodies.ends(self.bodies(), self.world.settings.dt))?;
        let old = &self.world.constraints.joints[slot as usize];
        joint.set_start_forces(|index| old.equations().get(index).map_or_else(Default::default, |old| old.start_force));
        // A game that sets its motor on every frame, changed or not, should not keep the bodies awake.
        let is_changed = joint != *old;
        self.world.constraints.note_moved_goals(slot, &joint, self.world.settings.max_speed);
        self.world.constraints.records[slot] = record;
        self.world.graph().replace_joint(slot, joint);
        if is_changed {
            self.world.graph().wake_joint(slot);
        }
        Ok(())
    }

    /// Switches the equation of this name off, or back on.
    ///
    /// # Errors
    ///
    /// If no equation has this name.
    pub fn set_equation_enabled(&mut self, name: &str, is_enabled: bool) -> Result<()> {
        self.tweak(name, |tweak| tweak.is_enabled = is_enabled)
    }

    /// Gives the equation of this name a softness of its own.
    ///
    /// # Errors
    ///
    /// If no equation has this name, or a number of the softness is negative.
    pub fn set_equation_softness(&mut self, name: &str, softness: Softness) -> Result<()> {
        self.tweak(name, |tweak| tweak.softness = Some(softness))
    }

    fn tweak(&mut self, name: &str, change: impl FnOnce(&mut Tweak)) -> Result<()> {
        let equation = self.get().equations().find(|equation| equation.name == name);
        let name = equation.ok_or(Error::not_found("equation"))?.name;
        self.revise(|record| {
            let index = record.tweaks.iter().position(|tweak| tweak.name == name).unwrap_or_else(|| {
                record.tweaks.push(Tweak { name, is_enabled: true, softness: None });
                record.tweaks.len() - 1
            });
            change(&mut record.tweaks[index]);
        })
    }

    /// See [`Connection::collide_connected`](crate::Connection::collide_connected).
    pub fn set_collide_connected(&mut self, collide_connected: bool) {
        let options = &mut self.world.constraints.records[self.slot].options;
        if std::mem::replace(&mut options.collide_connected, collide_connected) != collide_connected {
            let (bodies, mut graph) = (self.bodies(), self.world.graph());
            graph.wake_joint(self.slot);
            graph.set_joint_exclusion(bodies, !collide_connected);
        }
    }

    /// See [`Connection::softness`](crate::Connection::softness).
    ///
    /// # Errors
    ///
    /// If a number of it is negative or not finite.
    pub fn set_softness(&mut self, softness: Softness) -> Result<()> {
        self.revise(|record| record.options.softness = softness)
    }

    /// See [`Connection::max_force`](crate::Connection::max_force).
    ///
    /// # Errors
    ///
    /// If it is negative, or not a number.
    pub fn set_max_force(&mut self, max_force: Real) -> Result<()> {
        self.revise(|record| record.options.max_force = max_force)
    }

    /// See [`Connection::break_force`](crate::Connection::break_force).
    ///
    /// # Errors
    ///
    /// If it is negative, or not a number.
    pub fn set_break_force(&mut self, break_force: Real) -> Result<()> {
        self.revise(|record| record.options.break_force = break_force)
            .map(|()| self.world.graph().wake_joint(self.slot))
    }

    /// See [`Connection::break_torque`](crate::Connection::break_torque).
    ///
    /// # Errors
    ///
    /// If it is negative, or not a number.
    pub fn set_break_torque(&mut self, break_torque: Real) -> Result<()> {
        self.revise(|record| record.options.break_torque = break_torque)
            .map(|()| self.world.graph().wake_joint(self.slot))
    }

    /// See [`Connection::user_data`](crate::Connection::user_data).
    pub fn set_user_data(&mut self, user_data: u64) {
        self.world.constraints.records[self.slot].options.user_data = user_data;
    }
}

impl World {
    /// Moves, turns and resizes the anchors, axes and lengths of constraints whose bodies are about to undergo the same.
    /// Each constraint should be listed once.
    ///
    /// # Errors
    ///
    /// If an id is stale, or a number would leave its range. Then none is changed.
    pub fn transform_constraints(&mut self, ids: &[ConstraintId], similarity: Similarity) -> Result<()> {
        let slots = ids.iter().map(|&id| self.constraints.find(id)).collect::<Result<Vec<_>>>()?;
        let records = self.transformed_constraints(slots.into_iter(), similarity)?;
        records.into_iter().try_for_each(|(slot, new)| ConstraintMut::new(self, slot).revise(|record| *record = new))
    }

    pub(crate) fn transformed_constraints(
        &self,
        slots: impl Iterator<Item = u32>,
        similarity: Similarity,
    ) -> Result<Vec<(u32, ConstraintRecord)>> {
        let transformed = |slot: u32| {
            let bodies = self.constraints.joints[slot as usize].bodies();
            Ok((slot, self.transformed_record(&self.constraints.records[slot], bodies, similarity)?))
        };
        slots.map(transformed).collect()
    }

    pub(crate) fn transformed_record(
        &self,
        record: &ConstraintRecord,
        bodies: [u32; 2],
        similarity: Similarity,
    ) -> Result<ConstraintRecord> {
        let (change, ends) =
            (Transform { similarity, is_to_world: bodies[0] == GROUND }, self.bodies.ends(bodies, self.settings.dt));
        let constraint = record.constraint.transformed(&change, &ends)?;
        let record =
            ConstraintRecord { constraint, zero_angle: change.angle(record.zero_angle, 1.0), ..record.clone() };
        record.to_joint(bodies, &ends).map(|_| record)
    }
}
