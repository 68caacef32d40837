//! Links: how they are described, stored, edited and cut.

use jostle2d_base::{
    Error, Key, LinkId, NONE, PointId, Result, finite_vector, non_negative, persist, positive, require, setters,
};
use jostle2d_math::{Real, Vector, cross, length, max, min};

use crate::Particles;
use crate::point::Traits;

/// What holds two points at a distance. Linked points do not collide with each other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// At rest. With `None`, the default, it is the points' distance when the link is added.
    pub length: Option<Real>,
    /// Hooke's constant: force over stretch. `None` is rigid.
    pub stiffness: Option<Real>,
    /// Of a spring: force over the speed of stretching.
    pub damping: Real,
    /// The link tears once it is longer than at rest by this share. A rigid one stretches only when it is forced to.
    pub tear_strain: Option<Real>,
    /// The link tears once it pulls with more than this force.
    pub tear_force: Option<Real>,
}

persist!(Link { length, stiffness, damping, tear_strain, tear_force });

impl Link {
    /// A rod, which neither stretches nor shortens.
    pub fn rigid() -> Self {
        Self::default()
    }

    /// A spring: force = −`stiffness` · stretch − `damping` · the speed of stretching.
    pub fn spring(stiffness: Real, damping: Real) -> Self {
        Self { stiffness: Some(stiffness), damping, ..Self::default() }
    }

    setters! {
        /// This link, with a length at rest.
        fn length(length: Real) => length = Some(length);
        /// This link, tearing above a [strain](field@Self::tear_strain).
        fn tear_strain(strain: Real) => tear_strain = Some(strain);
        /// This link, tearing above a force.
        fn tear_force(force: Real) => tear_force = Some(force);
    }

    pub(crate) fn check(&self) -> Result<()> {
        non_negative("length", self.length.unwrap_or_default())?;
        non_negative("stiffness", self.stiffness.unwrap_or_default())?;
        non_negative("damping", self.damping)?;
        positive("tear strain", self.tear_strain.unwrap_or(1.0))?;
        positive("tear force", self.tear_force.unwrap_or(1.0)).map(drop)
    }
}

/// A link that tore, and has been removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tear {
    /// The id that the link had.
    pub link: LinkId,
    /// The points that it joined.
    pub points: [PointId; 2],
    /// Midway between them.
    pub position: Vector,
}

persist!(Tear { link, points, position });

/// In its numbers, infinity stands for rigid and for never.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinkRecord {
    pub(crate) ends: [u32; 2],
    /// The next link of each end.
    pub(crate) next: [u32; 2],
    /// From the first end to the second, when the link was made. Strands follow straight lines of these.
    pub(crate) direction: Vector,
    pub(crate) length: Real,
    pub(crate) stiffness: Real,
    pub(crate) damping: Real,
    pub(crate) tear_strain: Real,
    pub(crate) tear_force: Real,
    /// As of the last time that the strands were taken apart.
    pub(crate) tension: Real,
}

persist!(LinkRecord { ends, next, direction, length, stiffness, damping, tear_strain, tear_force, tension });

impl LinkRecord {
    /// Which of the ends this point is.
    pub(crate) fn side_of(&self, point: u32) -> usize {
        usize::from(self.ends[1] == point)
    }

    pub(crate) fn with(self, link: Link) -> Self {
        let [stiffness, tear_strain, tear_force] =
            [link.stiffness, link.tear_strain, link.tear_force].map(|number| number.unwrap_or(Real::INFINITY));
        let (length, damping) = (link.length.unwrap_or(self.length), link.damping);
        Self { length, stiffness, damping, tear_strain, tear_force, ..self }
    }

    pub(crate) fn describe(&self) -> Link {
        let [stiffness, tear_strain, tear_force] =
            [self.stiffness, self.tear_strain, self.tear_force].map(|number| number.is_finite().then_some(number));
        Link { length: Some(self.length), stiffness, damping: self.damping, tear_strain, tear_force }
    }
}

impl Particles {
    /// Links two points.
    ///
    /// # Errors
    ///
    /// If an id is stale, both are the same, or a number of the link is out of range.
    pub fn add_link(&mut self, a: PointId, b: PointId, link: Link) -> Result<LinkId> {
        let ends = [self.find_point(a)?, self.find_point(b)?];
        require(a != b, "a link", "must join two different points")?;
        link.check()?;
        let span = self.span(ends);
        let next = ends.map(|end| self.points[end].first_link);
        let direction = span.try_normalize(0.0).unwrap_or_default();
        let record = LinkRecord { ends, next, direction, length: length(span), ..LinkRecord::default() };
        let id = self.links.insert(record.with(link));
        ends.into_iter().for_each(|end| self.points[end].first_link = id.slot());
        self.links_changed();
        Ok(id)
    }

    /// Removes a link, and says whether it was there. An area with the link on its ring bursts.
    pub fn remove_link(&mut self, id: LinkId) -> bool {
        self.links.find(id).map(|slot| self.drop_link(slot)).is_some()
    }

    /// Replaces all that describes a link. If that gives no length, the link keeps the one it has.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a number of the link is out of range.
    pub fn set_link(&mut self, id: LinkId, link: Link) -> Result<()> {
        let slot = self.links.find(id).ok_or(Error::not_found("link"))?;
        link.check()?;
        self.links[slot] = self.links[slot].with(link);
        self.plan.is_stale = true;
        self.presence.wake();
        Ok(())
    }

    /// A link's points and description, unless the id is stale.
    pub fn link(&self, id: LinkId) -> Option<([PointId; 2], Link)> {
        self.links.find(id).map(|slot| (self.ends_of(slot), self.links[slot].describe()))
    }

    /// Every link, with its points.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, [PointId; 2], Link)> + '_ {
        self.links.live().map(|slot| (self.links.id(slot), self.ends_of(slot), self.links[slot].describe()))
    }

    /// How many links there are.
    pub fn link_count(&self) -> usize {
        self.links.count()
    }

    /// Removes the links that cross the line between two places, and says how many there were.
    ///
    /// # Errors
    ///
    /// If the start of a cut or the end of a cut is not finite.
    pub fn cut(&mut self, from: impl Into<Vector>, to: impl Into<Vector>) -> Result<usize> {
        let (from, to) = (finite_vector("the start of a cut", from)?, finite_vector("the end of a cut", to)?);
        let before = self.links.count();
        for slot in 0..self.links.slots().len() as u32 {
            let [a, b] = self.links[slot].ends.map(|end| self.points[end].position - from.into());
            // A point on the line counts to one side, so a cut right through it leaves no link across.
            let is_across = (cross(to - from, a) > 0.0) != (cross(to - from, b) > 0.0);
            let [first, last] = [-a, to - from - a].map(|tip| cross(b - a, tip));
            if self.links.is_live(slot) && is_across && min(first, last) <= 0.0 && max(first, last) >= 0.0 {
                self.drop_link(slot);
            }
        }
        Ok(before - self.links.count())
    }

    pub(crate) fn drop_link(&mut self, slot: u32) {
        let LinkRecord { ends, next, .. } = self.links[slot];
        for (end, next) in ends.into_iter().zip(next) {
            match self.links_of(end).take_while(|&other| other != slot).last() {
                Some(before) => {
                    let side = self.links[before].side_of(end);
                    self.links[before].next[side] = next;
                }
                None => self.points[end].first_link = next,
            }
        }
        if ends.iter().all(|&end| self.points[end].traits.contains(Traits::RINGED)) {
            let [a, b] = self.ends_of(slot);
            let is_link = |edge: (&PointId, &PointId)| edge == (&a, &b) || edge == (&b, &a);
            self.areas.remove_where(|ring| ring.iter().zip(ring.iter().cycle().skip(1)).any(is_link));
        }
        self.links.free(slot);
        self.links_changed();
    }

    fn links_changed(&mut self) {
        self.plan.is_stale = true;
        self.presence.revise();
    }

    /// The slots of a point's links, the newest first.
    pub(crate) fn links_of(&self, point: u32) -> impl Iterator<Item = u32> + '_ {
        let some = |slot: u32| (slot != NONE).then_some(slot);
        let next = move |&slot: &u32| some(self.links[slot].next[self.links[slot].side_of(point)]);
        std::iter::successors(some(self.points[point].first_link), next)
    }

    pub(crate) fn ends_of(&self, link: u32) -> [PointId; 2] {
        self.links[link].ends.map(|end| self.points.id(end))
    }

    pub(crate) fn span(&self, [a, b]: [u32; 2]) -> Vector {
        self.points[b].position - self.points[a].position
    }
}
