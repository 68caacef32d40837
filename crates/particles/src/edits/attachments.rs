//! A world makes attachments, since only it knows the bodies.

use jostle2d_base::{BodyId, Key, PointId, Result};
use jostle2d_math::Vector;

use crate::parts::Attachment;
use crate::solver::MOST_SUBSTEPS;
use crate::system::Particles;

impl Particles {
    /// The points that are fixed to bodies.
    pub fn attachments(&self) -> impl Iterator<Item = Attachment> + '_ {
        self.attachments.iter().copied()
    }

    /// Frees a point from every body, and says whether it was fixed to one.
    pub fn detach(&mut self, point: PointId) -> bool {
        detach_where(self, |attachment| attachment.point == point)
    }
}

/// Fixes a point to a body, in place of an earlier attachment of the same two.
pub fn attach(system: &mut Particles, point: PointId, body: BodyId, local_anchor: Vector) -> Result<()> {
    let slot = system.find_point(point)?;
    let attachment = Attachment { point, body, local_anchor };
    match system.attachments.binary_search_by_key(&(slot, body), |other| (other.point.slot(), other.body)) {
        Ok(index) => system.attachments[index] = attachment,
        Err(index) => system.attachments.insert(index, attachment),
    }
    // The load is not known yet. Starting soft and firming up under it would set it bouncing.
    if system.links_of(slot).any(|link| system.links[link].stiffness.is_infinite()) {
        system.firmness = MOST_SUBSTEPS;
    }
    system.presence.revise();
    Ok(())
}

/// Removes some attachments, and says whether there were any.
pub fn detach_where(system: &mut Particles, goes: impl Fn(&Attachment) -> bool) -> bool {
    let before = system.attachments.len();
    system.attachments.retain(|attachment| !goes(attachment));
    let has_changed = system.attachments.len() < before;
    if has_changed {
        system.presence.revise();
    }
    has_changed
}
