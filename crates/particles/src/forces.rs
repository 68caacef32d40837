//! Forces that the user applies. As with bodies, a world's `advance` banks a frame's forces as impulses, and each step
//! draws its share.

use jostle2d_base::{Load, PointId, Result, finite_vector, state};
use jostle2d_math::{Real, Vector};

use crate::Particles;

/// By slot, up to the last point that has a force. Most systems have none, and then pay nothing.
#[derive(Debug, Default)]
pub(crate) struct Forces {
    accounts: Vec<Account>,
}

state!(Forces { accounts });

type Account = Load<Vector>;

impl Forces {
    /// Whether these could be the forces on so many slots.
    pub(crate) fn fit(&self, slots: usize) -> bool {
        let is_finite =
            |account: &Account| (account.applied.abs() + account.held.abs() + account.banked.abs()).sum().is_finite();
        self.accounts.len() <= slots && self.accounts.iter().all(is_finite)
    }

    pub(crate) fn forget(&mut self, slot: u32) {
        if let Some(account) = self.accounts.get_mut(slot as usize) {
            *account = Account::default();
        }
    }

    /// Hands `each` the slots with their forces for this step.
    pub(crate) fn draw(&mut self, banked_share: Real, dt: Real, mut each: impl FnMut(usize, Vector)) {
        for (slot, account) in self.accounts.iter_mut().enumerate() {
            each(slot, account.draw(banked_share, dt));
        }
        if self.accounts.iter().all(|account| account.banked == Vector::zeros()) {
            self.accounts.clear();
        }
    }
}

impl Particles {
    /// Adds to the force on a point. It acts for the next step, or throughout a world's next `advance`.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a number is not finite.
    pub fn apply_force(&mut self, id: PointId, force: impl Into<Vector>) -> Result<()> {
        let (slot, force) = (self.find_point(id)? as usize, finite_vector("force", force)?);
        // A game that applies its wind on every frame, zero or not, should not keep the system awake.
        if force != Vector::zeros() {
            let accounts = &mut self.forces.accounts;
            accounts.resize(accounts.len().max(slot + 1), Account::default());
            accounts[slot].applied += force;
            self.presence.wake();
        }
        Ok(())
    }
}

/// Makes impulses of the forces applied so far, for a frame of this many `seconds`.
pub fn bank_forces(system: &mut Particles, seconds: Real) {
    system.forces.accounts.iter_mut().for_each(|account| account.bank(seconds));
}

/// Keeps the forces applied so far from being banked: they are for one step, not for a frame.
pub fn hold_forces(system: &mut Particles) {
    system.forces.accounts.iter_mut().for_each(Account::hold);
}
