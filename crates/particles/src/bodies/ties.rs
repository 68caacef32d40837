//! The contacts and joints of proxies, by Gauss-Seidel on rows that stay fixed through the step.
//!
//! rate + give · impulse = speed − bias · value, with the impulse within its bounds.

use jostle2d_dynamics::Row;
use jostle2d_math::{Real, max, min};

use super::proxies::{Proxies, Proxy};
use super::{Law, Tie};

#[derive(Clone, Copy, Debug)]
pub(super) struct TieRecord {
    proxies: [u32; 2],
    row: Row,
    law: Law,
    bounds: [Real; 2],
    impulse: Real,
    /// Whether a sub-step starts from the last one's impulse.
    remembers: bool,
    /// The impulse has been given in this sub-step. It has not, if the tie was added in the course of it.
    is_applied: bool,
}

impl TieRecord {
    pub(super) fn new(tie: &Tie, proxies: [u32; 2], remembers: bool, h: Real) -> Self {
        let (bounds, impulse) = (tie.bounds.map(|force| force * h), tie.force * h);
        Self { proxies, row: tie.row, law: tie.law, bounds, impulse, remembers, is_applied: false }
    }

    fn rate(&self, proxies: &[Proxy]) -> Real {
        let share = |side: usize| {
            let proxy = &proxies[self.proxies[side] as usize];
            self.row.linear[side].dot(&proxy.velocity) + self.row.angular[side] * proxy.spin
        };
        share(0) + share(1)
    }

    fn response(&self, proxies: &[Proxy]) -> Real {
        let share = |side: usize| {
            let (proxy, linear, angular) =
                (&proxies[self.proxies[side] as usize], self.row.linear[side], self.row.angular[side]);
            linear.component_mul(&linear).dot(&proxy.inverse_mass) + angular * angular * proxy.inverse_inertia
        };
        share(0) + share(1)
    }

    fn apply(&self, proxies: &mut [Proxy], impulse: Real) {
        for side in 0..2 {
            proxies[self.proxies[side] as usize]
                .push(self.row.linear[side] * impulse, self.row.angular[side] * impulse);
        }
    }
}

impl Proxies {
    pub(super) fn has_ties(&self) -> bool {
        !self.ties.is_empty()
    }

    pub(super) fn warm_start_ties(&mut self) {
        for tie in &mut self.ties {
            (tie.impulse, tie.is_applied) = (if tie.remembers { tie.impulse } else { 0.0 }, true);
            tie.apply(&mut self.list, tie.impulse);
        }
    }

    pub(super) fn solve_ties(&mut self) {
        for index in 0..self.ties.len() {
            let (before, rest) = self.ties.split_at_mut(index);
            let (tie, h) = (&mut rest[0], self.h);
            let given = if std::mem::replace(&mut tie.is_applied, true) { tie.impulse } else { 0.0 };
            let (mut bounds, mut give) = (tie.bounds, 0.0);
            let speed = match tie.law {
                Law::Speed(speed) => speed,
                Law::Gap => -max(tie.row.value, 0.0) / h,
                Law::Friction { speed, coefficient, points } => {
                    let load: Real = before[index - points..].iter().map(|normal| normal.impulse).sum();
                    bounds = [-coefficient * load, coefficient * load];
                    speed
                }
                Law::Spring { stiffness, damping, speed } => {
                    let resistance = max(damping + h * stiffness, 1e-18);
                    give = 1.0 / (h * resistance);
                    speed - stiffness / resistance * tie.row.value
                }
            };
            let response = tie.response(&self.list);
            if response > 0.0 {
                let wish = given + (speed - tie.rate(&self.list) - give * given) / (response + give);
                tie.impulse = min(max(wish, bounds[0]), bounds[1]);
                tie.apply(&mut self.list, tie.impulse - given);
            }
        }
    }

    pub(super) fn advance_ties(&mut self) {
        self.ties.iter_mut().for_each(|tie| tie.row.value += self.h * tie.rate(&self.list));
    }
}
