//! What has been applied to a body or a point, and that no step has used yet.
//!
//! A call of `advance` may take no step or several. So it banks the frame's forces as impulses, and each step draws
//! the share that its length is of the time still owed.

use std::mem::take;
use std::ops::{Add, Div, Mul, Sub};

use crate::{Real, Vector, persist};

/// An amount that acts for a time, such as a force.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load<T> {
    /// Since the last step or `advance`.
    pub applied: T,
    /// Applied by the hook after a step, and so for the next step whenever that comes.
    pub held: T,
    /// What `advance` has made of applied amounts by multiplying them by its time.
    pub banked: T,
}

persist!(Load<Vector> { applied, held, banked });

impl<T> Load<T>
where
    T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<Real, Output = T> + Div<Real, Output = T>,
{
    /// Turns what has been applied into an impulse over this time.
    pub fn bank(&mut self, seconds: Real) {
        self.banked = self.banked + take(&mut self.applied) * seconds;
    }

    /// Keeps what has been applied for the next step.
    pub fn hold(&mut self) {
        self.held = self.held + take(&mut self.applied);
    }

    /// Takes out what acts throughout a step.
    pub fn draw(&mut self, banked_share: Real, dt: Real) -> T {
        let drawn = self.banked * banked_share;
        self.banked = self.banked - drawn;
        take(&mut self.applied) + take(&mut self.held) + drawn / dt
    }
}
