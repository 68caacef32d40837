//! What has been applied to a body, and that no step has used yet.
//!
//! A call of `advance` may take no step or several. So it banks the frame's forces as impulses, and each step draws
//! the share that its length is of the time still owed.

use std::mem::take;
use std::ops::{Add, Div, Mul, Sub};

use jostle2d_base::persist;
use jostle2d_math::{Real, Vector};

/// A force along x and y, and a torque.
pub(crate) type Wrench = jostle2d_math::nalgebra::Vector3<Real>;

/// A mass and an inertia. They are banked and drawn as forces are, so that a force never acts without its added mass.
pub(crate) type AddedMass = Load<Vector>;

/// An amount that acts on a body for a time: by default, a force and a torque.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Load<T = Wrench> {
    /// Since the last step or `advance`.
    pub(crate) applied: T,
    /// Applied by the hook after a step, and so for the next step whenever that comes.
    pub(crate) held: T,
    /// What `advance` has made of applied amounts by multiplying them by its time.
    pub(crate) banked: T,
}

persist!(AddedMass { applied, held, banked });

impl<T> Load<T>
where
    T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<Real, Output = T> + Div<Real, Output = T>,
{
    pub(crate) fn bank(&mut self, seconds: Real) {
        self.banked = self.banked + take(&mut self.applied) * seconds;
    }

    pub(crate) fn hold(&mut self) {
        self.held = self.held + take(&mut self.applied);
    }

    /// Takes out what acts throughout a step.
    pub(crate) fn draw(&mut self, banked_share: Real, dt: Real) -> T {
        let drawn = self.banked * banked_share;
        self.banked = self.banked - drawn;
        take(&mut self.applied) + take(&mut self.held) + drawn / dt
    }
}
