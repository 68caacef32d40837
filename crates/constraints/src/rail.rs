use jostle2d_base::{Result, finite_vector, require};
use jostle2d_dynamics::{Measure, persist};
use jostle2d_math::{Real, Vector, length, perp};

use crate::anchors::Anchors;
use crate::{Ends, Transform};

/// The most that rounding leaves the length of a unit vector away from 1.
const ROUNDING: Real = 4.0 * Real::EPSILON;

/// A line fixed in body A, and a point of body B that belongs on it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Rail {
    pub(crate) anchors: Anchors,
    /// A unit vector in A's frame, once attached.
    pub(crate) axis: Vector,
    is_axis_in_world: bool,
    /// The anchor on A is where the translation is zero.
    is_attached: bool,
}

persist!(Rail { anchors, axis, is_axis_in_world, is_attached });

impl Rail {
    pub(crate) fn at(anchor: impl Into<Vector>, axis: impl Into<Vector>) -> Self {
        Self { anchors: Anchors::at(anchor), axis: axis.into(), is_axis_in_world: true, is_attached: false }
    }

    pub(crate) fn on_bodies(a: impl Into<Vector>, b: impl Into<Vector>, axis: impl Into<Vector>) -> Self {
        Self { anchors: Anchors::on_bodies(a, b), axis: axis.into(), is_axis_in_world: false, is_attached: false }
    }

    /// One that was given in the world has both anchors at one point, and so needs no change.
    pub(crate) fn zero_at_anchor(self) -> Self {
        Self { is_attached: self.is_attached || !self.is_axis_in_world, ..self }
    }

    pub(crate) fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        let largest = finite_vector("axis", self.axis)?.amax();
        require(largest > 0.0, "axis", "must not be zero")?;
        let axis = self.axis / largest / length(self.axis / largest);
        if self.is_attached {
            // Scaling a unit vector again could change its last bit on every edit.
            self.axis = if (length(self.axis) - 1.0).abs() <= ROUNDING { self.axis } else { axis };
            return Ok(());
        }
        self.axis = if self.is_axis_in_world { ends.a.body.rotation().inverse() * axis } else { axis };
        self.anchors.attach(ends);
        // Any point of the line will do for A. The one level with B's makes the translation start at zero.
        let [a, b] = self.anchors.local();
        self.anchors = Anchors::on_bodies(a + self.axis * ends.value(self.along()), b);
        self.is_attached = true;
        Ok(())
    }

    pub(crate) fn transform(&mut self, change: &Transform) {
        self.anchors.transform(change);
        self.axis = change.axis(self.axis);
    }

    pub(crate) fn mirror(&mut self) {
        self.anchors.mirror();
        self.axis.x = -self.axis.x;
    }

    pub(crate) fn along(&self) -> Measure {
        Measure::Offset { anchors: self.anchors.local(), axis: self.axis }
    }

    pub(crate) fn across(&self) -> Measure {
        Measure::Offset { anchors: self.anchors.local(), axis: perp(self.axis) }
    }
}
