use jostle2d_dynamics::persist;
use jostle2d_math::Vector;

use crate::{Ends, Transform};

/// A point on each body. They may have been given in the world, until the constraint is attached.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Anchors {
    points: [Vector; 2],
    are_in_world: bool,
}

persist!(Anchors { points, are_in_world });

impl Anchors {
    pub(crate) fn at(point: impl Into<Vector>) -> Self {
        Self { points: [point.into(); 2], are_in_world: true }
    }

    pub(crate) fn in_world(a: impl Into<Vector>, b: impl Into<Vector>) -> Self {
        Self { points: [a.into(), b.into()], are_in_world: true }
    }

    pub(crate) fn on_bodies(a: impl Into<Vector>, b: impl Into<Vector>) -> Self {
        Self { points: [a.into(), b.into()], are_in_world: false }
    }

    pub(crate) fn attach(&mut self, ends: &Ends<'_>) {
        if std::mem::take(&mut self.are_in_world) {
            self.points = [ends.a.to_local(self.points[0].into()), ends.b.to_local(self.points[1].into())];
        }
    }

    pub(crate) fn transform(&mut self, change: &Transform) {
        self.points = change.anchors(self.points);
    }

    pub(crate) fn mirror(&mut self) {
        self.points.iter_mut().for_each(|point| point.x = -point.x);
    }

    pub(crate) fn local(&self) -> [Vector; 2] {
        self.points
    }
}
