//! Ropes, cloth and soft bodies, made of points and links. Each is checked whole before any of it is added.

mod cloth;
mod rope;
mod soft_body;

use jostle2d_base::{PointId, Result, require};
use jostle2d_math::Vector;

pub use self::cloth::Cloth;
pub use self::rope::Rope;
pub use self::soft_body::SoftBody;
use crate::parts::{MOST_POINTS, Point};
use crate::system::Particles;

fn check_count(count: usize) -> Result<()> {
    require(count <= MOST_POINTS, "the number of points", "must be at most 16,777,216")
}

impl Particles {
    /// Adds a point like `model` at each place, or none.
    pub(crate) fn add_points(
        &mut self,
        places: impl Iterator<Item = Vector> + Clone,
        model: Point,
    ) -> Result<Vec<PointId>> {
        self.check_room(places.size_hint().1.unwrap_or_else(|| places.clone().count()))?;
        let mut points = places.map(|position| Point { position, ..model });
        points.clone().try_for_each(|point| point.check())?;
        points.by_ref().map(|point| self.add_point(point)).collect()
    }
}
