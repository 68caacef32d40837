//! What is known of a system's place among other things.

use jostle2d_base::{persist, state};
use jostle2d_math::{Aabb, Real, length, max};

use super::point::PointRecord;
use super::survey::Survey;

/// What a world keeps track of.
#[derive(Debug)]
pub struct Presence {
    /// Holds every point's disc.
    pub bounds: Aabb,
    /// No point is faster.
    pub top_speed: Real,
    /// For how long every point has been at rest, in seconds.
    pub still_time: Real,
    /// Any edit clears this.
    pub is_asleep: bool,
    /// The slots of the moving bodies that it touched or held in its last step, sorted.
    pub partners: Vec<u32>,
    /// Counts the edits that change which points collide, or how.
    pub revision: u32,
    /// Any edit or step clears this.
    pub(crate) survey: Survey,
}

state!(Presence { bounds, top_speed, still_time, is_asleep, partners, revision, survey });

impl Default for Presence {
    fn default() -> Self {
        let (bounds, partners, survey) = (Aabb::EMPTY, Vec::new(), Survey::default());
        Self { bounds, top_speed: 0.0, still_time: 0.0, is_asleep: false, partners, revision: 0, survey }
    }
}

impl Presence {
    /// Wakes the system, for at least the time that it takes to fall asleep.
    pub fn wake(&mut self) {
        (self.is_asleep, self.still_time) = (false, 0.0);
        self.survey.clear();
    }

    /// Wakes the system, and has its pairs found anew.
    pub fn revise(&mut self) {
        self.revision = self.revision.wrapping_add(1);
        self.wake();
    }

    pub(crate) fn include(&mut self, point: &PointRecord) {
        let center = point.position.rounded();
        self.bounds = self.bounds.union(&Aabb { min: center, max: center }.padded(point.radius));
        self.top_speed = max(self.top_speed, length(point.velocity));
        self.wake();
    }
}

/// The force between a piece of a shape and a point, or a link that starts from it, at the end of a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Memory {
    /// The point's slot and the piece. For a link, then its slot and the piece's corner, and otherwise `NONE`.
    pub(crate) key: [u32; 4],
    /// Along the normal, and along the surface.
    pub(crate) force: [Real; 2],
    /// At some time in the step.
    pub(crate) has_touched: bool,
}

persist!(Memory { key, force, has_touched });

/// A point that has been pressed through a link, and must go back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Crossing {
    pub(crate) link: u32,
    pub(crate) system: u32,
    pub(crate) point: u32,
    pub(crate) belongs_left: bool,
}

persist!(Crossing { link, system, point, belongs_left });
