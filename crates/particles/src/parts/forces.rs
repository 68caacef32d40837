//! Forces that the user applies. As with bodies, a world's `advance` banks a frame's forces as impulses, and each step
//! draws its share.

use jostle2d_base::{Load, lengthen, state};
use jostle2d_math::{Real, Vector};

/// By slot, up to the last point that has a force. Most systems have none, and then pay nothing.
#[derive(Debug, Default)]
pub(crate) struct Forces {
    pub(crate) accounts: Vec<Account>,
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

    pub(crate) fn add(&mut self, slot: u32, force: Vector) {
        lengthen(&mut self.accounts, slot as usize + 1);
        self.accounts[slot as usize].applied += force;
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
