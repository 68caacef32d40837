use jostle2d_base::{Load, NONE, PointId, Result, finite_vector, non_negative};
use jostle2d_math::{Real, Vector, min};

use crate::parts::MASSES;
use crate::system::Particles;

impl Particles {
    /// Adds to the force on a point. It acts for the next step, or throughout a world's next `advance`.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a number is not finite.
    pub fn apply_force(&mut self, id: PointId, force: impl Into<Vector>) -> Result<()> {
        let (slot, force) = (self.find_point(id)?, finite_vector("force", force)?);
        // A game that applies its wind on every frame, zero or not, should not keep the system awake.
        if force != Vector::zeros() {
            self.forces.add(slot, force);
            self.presence.wake();
        }
        Ok(())
    }

    /// Applies a force as gravity does: it neither wakes the system nor keeps it awake. This is for fields and standing
    /// loads, under which things should come to rest.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a number is not finite.
    pub fn apply_ambient_force(&mut self, id: PointId, force: impl Into<Vector>) -> Result<()> {
        let (slot, force) = (self.find_point(id)?, finite_vector("force", force)?);
        if !self.is_asleep() {
            self.forces.add(slot, force);
        }
        Ok(())
    }

    /// Makes a point harder to accelerate for the next step, as if something rode on it. It weighs no more, and the system
    /// neither wakes nor stays awake. If the point has links, that step takes longer.
    ///
    /// # Errors
    ///
    /// If the id is stale, or the mass is negative or is not finite.
    pub fn apply_added_mass(&mut self, id: PointId, mass: Real) -> Result<()> {
        let (slot, mass) = (self.find_point(id)?, non_negative("added mass", mass)?);
        if mass > 0.0 && !self.is_asleep() {
            self.added_masses.push((slot, mass));
        }
        Ok(())
    }

    /// Before a step, in which gravity will act on the added masses too.
    pub(crate) fn take_on_added_masses(&mut self, gravity: Vector) {
        for &(slot, mass) in &self.added_masses {
            let point = &mut self.points[slot];
            if point.inverse_mass > 0.0 {
                let whole = min(1.0 / point.inverse_mass + mass, *MASSES.end());
                self.forces.add(slot, gravity * (1.0 / point.inverse_mass - whole));
                point.inverse_mass = 1.0 / whole;
                self.plan.is_stale |= point.first_link != NONE;
            }
        }
    }

    /// Within a step, for the rest of it.
    pub(crate) fn set_inertia(&mut self, slot: u32, mass: Real) {
        self.added_masses.push((slot, 0.0));
        (self.points[slot].inverse_mass, self.plan.is_stale) = (1.0 / mass, true);
    }

    pub(crate) fn shed_added_masses(&mut self) {
        for (slot, _) in self.added_masses.drain(..) {
            let point = &mut self.points[slot];
            point.inverse_mass = if point.inverse_mass > 0.0 { 1.0 / point.mass } else { 0.0 };
            self.plan.is_stale |= point.first_link != NONE;
        }
    }
}

/// Makes impulses of the forces applied so far, for a frame of this many `seconds`.
pub fn bank_forces(system: &mut Particles, seconds: Real) {
    system.forces.accounts.iter_mut().for_each(|account| account.bank(seconds));
}

/// Keeps the forces applied so far from being banked: they are for one step, not for a frame.
pub fn hold_forces(system: &mut Particles) {
    system.forces.accounts.iter_mut().for_each(Load::hold);
}
