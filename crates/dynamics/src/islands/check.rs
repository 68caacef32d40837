//! Checks islands that were read from a file.

use jostle2d_base::{BitSet, Result, require};

use super::{Islands, Node};

/// The most bodies and links that all islands may count together. Half the range is left for those to come.
const MOST_COUNTED: u64 = u32::MAX as u64 / 2;

impl Islands {
    /// Says whether these are islands of the `awake` bodies, and rings of those `asleep`.
    pub fn check(&self, awake: &BitSet, asleep: &BitSet) -> Result<()> {
        let Self { links, nodes, count, may_have_split: _ } = self;
        let mut counted = 0;
        for (node, &Node { parent, size, edges, ring: _ }) in (0..).zip(nodes) {
            // The smaller set joins the larger, so no path leads in a circle or is longer than 32.
            let is_doubled = nodes.get(parent as usize).is_some_and(|above| above.size / 2 >= size);
            require(size > 0 && (parent == node || is_doubled), "an island", "must be a balanced tree")?;
            counted += if parent == node { u64::from(size) + u64::from(edges) } else { 0 };
        }
        let link = |body: u32| links.get(body as usize).copied();
        let has_node = |body: u32| link(body).is_some_and(|node| (node as usize) < nodes.len());
        require(counted <= MOST_COUNTED && awake.iter().all(has_node), "an awake body", "must have an island")?;
        let names: BitSet = awake.iter().map(|body| self.of(body)).collect();
        require((names.count()..=nodes.len()).contains(count), "the islands", "must be counted")?;
        let followers: BitSet = asleep.iter().filter_map(link).filter(|&next| asleep.contains(next)).collect();
        require(followers == *asleep, "the sleeping bodies", "must form rings")
    }
}
