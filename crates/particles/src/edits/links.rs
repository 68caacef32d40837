use jostle2d_base::{Error, Key, LinkId, NONE, PointId, Result, finite_vector, require};
use jostle2d_math::{Vector, cross, length, max, min};

use crate::parts::{Link, LinkRecord, Traits};
use crate::system::Particles;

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

    /// Whether a live link collides.
    pub(crate) fn is_solid(&self, link: u32) -> bool {
        let LinkRecord { collides, ends, .. } = self.links[link];
        collides && ends.iter().all(|&end| !self.points[end].traits.contains(Traits::GHOST))
    }

    pub(crate) fn ends_of(&self, link: u32) -> [PointId; 2] {
        self.links[link].ends.map(|end| self.points.id(end))
    }

    pub(crate) fn span(&self, [a, b]: [u32; 2]) -> Vector {
        self.points[b].position - self.points[a].position
    }
}
