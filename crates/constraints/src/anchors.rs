use jostle2d_dynamics::persist;
use jostle2d_math::Vector;

use crate::Ends;

/// A point on each body, which may have been given as one point in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Anchors {
    /// Until the constraint is attached.
    in_world: Option<Vector>,
    local: [Vector; 2],
}

persist!(Anchors { in_world, local });

impl Anchors {
    pub(crate) fn at(point: impl Into<Vector>) -> Self {
        Self { in_world: Some(point.into()), ..Self::default() }
    }

    pub(crate) fn on_bodies(a: impl Into<Vector>, b: impl Into<Vector>) -> Self {
        Self { in_world: None, local: [a.into(), b.into()] }
    }

    pub(crate) fn attach(&mut self, ends: &Ends<'_>) {
        if let Some(point) = self.in_world.take() {
            self.local = [ends.a, ends.b].map(|end| end.to_local(point.into()));
        }
    }

    pub(crate) fn local(&self) -> [Vector; 2] {
        self.local
    }
}
