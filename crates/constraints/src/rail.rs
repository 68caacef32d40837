use jostle2d_dynamics::{Measure, persist};
use jostle2d_math::internal::{finite_vector, length, require};
use jostle2d_math::{Result, Vector, perp};

use crate::Ends;
use crate::anchors::Anchors;

/// A line fixed in body A, and a point of body B that belongs on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rail {
    anchors: Anchors,
    /// A unit vector in A's frame, once attached.
    axis: Vector,
    is_axis_in_world: bool,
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

    pub(crate) fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        if self.is_attached {
            return Ok(());
        }
        let largest = finite_vector("axis", self.axis)?.amax();
        require(largest > 0.0, "axis", "must not be zero")?;
        let axis = self.axis / largest / length(self.axis / largest);
        self.axis = if self.is_axis_in_world { ends.a.body.rotation().inverse() * axis } else { axis };
        self.anchors.attach(ends);
        // Any point of the line will do for A. The one level with B's makes the translation start at zero.
        let [a, b] = self.anchors.local();
        self.anchors = Anchors::on_bodies(a + self.axis * ends.value(self.along()), b);
        self.is_attached = true;
        Ok(())
    }

    pub(crate) fn along(&self) -> Measure {
        Measure::Offset { anchors: self.anchors.local(), axis: self.axis }
    }

    pub(crate) fn across(&self) -> Measure {
        Measure::Offset { anchors: self.anchors.local(), axis: perp(self.axis) }
    }
}
