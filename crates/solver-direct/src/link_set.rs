use jostle2d_base::{BitSet, state};
use jostle2d_dynamics::Link;

/// A set of contacts and joints.
#[derive(Debug, Default)]
pub(crate) struct LinkSet {
    pub(crate) joints: BitSet,
    pub(crate) contacts: BitSet,
}

state!(LinkSet { joints, contacts });

impl LinkSet {
    #[inline]
    pub(crate) fn contains(&self, link: Link) -> bool {
        match link {
            Link::Joint(slot) => self.joints.contains(slot),
            Link::Contact(slot) => self.contacts.contains(slot),
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, link: Link, is_in: bool) {
        match link {
            Link::Joint(slot) => self.joints.set(slot, is_in),
            Link::Contact(slot) => self.contacts.set(slot, is_in),
        }
    }
}

/// These joints, and then these contacts.
pub(crate) fn links<'a>(joints: &'a [u32], contacts: &'a [u32]) -> impl Iterator<Item = Link> + 'a {
    joints.iter().copied().map(Link::Joint).chain(contacts.iter().copied().map(Link::Contact))
}
