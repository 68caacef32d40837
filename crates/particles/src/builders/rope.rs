use jostle2d_base::{PointId, Result, require, setters};
use jostle2d_math::{Real, Vector};

use super::check_count;
use crate::parts::{Link, Point};
use crate::system::Particles;

/// A straight row of points, each linked to the next.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Rope {
    ends: [Vector; 2],
    links: usize,
    point: Point,
    link: Link,
}

impl Rope {
    /// A rope of this many rigid links, and one point more.
    pub fn new(from: impl Into<Vector>, to: impl Into<Vector>, links: usize) -> Self {
        Self { ends: [from.into(), to.into()], links, point: Point::default(), link: Link::rigid() }
    }

    setters! {
        /// What each point is like, but for its position.
        fn point(point: Point) => point = point;
        /// What each link is like.
        fn link(link: Link) => link = link;
    }
}

impl Particles {
    /// Adds a rope, and returns its points from end to end.
    ///
    /// # Errors
    ///
    /// If it has no link, too many, or a number out of range.
    pub fn add_rope(&mut self, rope: Rope) -> Result<Vec<PointId>> {
        require(rope.links > 0, "a rope", "must have a link")?;
        check_count(rope.links.saturating_add(1)).and(rope.link.check())?;
        let place = |index: usize| rope.ends[0].lerp(&rope.ends[1], index as Real / rope.links as Real);
        let points = self.add_points((0..=rope.links).map(place), rope.point)?;
        points.windows(2).try_for_each(|pair| self.add_link(pair[0], pair[1], rope.link).map(drop))?;
        Ok(points)
    }
}
