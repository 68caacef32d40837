//! Finds an order of elimination that makes little fill-in: always the body with the fewest neighbours next.
//! A chain or a tree is eaten from its tips, and fills in nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use jostle2d_base::NONE;

/// Which blocks of a factor are not zero. Bodies go by their rank in the order of elimination.
#[derive(Debug, Default)]
pub(crate) struct Pattern {
    /// The rank of each node of the graph.
    pub(crate) ranks: Vec<u32>,
    /// Column `k` has the blocks from `starts[k]` to `starts[k + 1]`.
    pub(crate) starts: Vec<u32>,
    /// Each block's row, rising within a column.
    pub(crate) rows: Vec<u32>,
    /// For every two blocks of a column, in the order that factorising takes them: the block that they update.
    pub(crate) updates: Vec<u32>,
}

impl Pattern {
    pub(crate) fn column(&self, rank: usize) -> std::ops::Range<usize> {
        self.starts[rank] as usize..self.starts[rank + 1] as usize
    }

    /// The block for two neighbours.
    pub(crate) fn block(&self, a: u32, b: u32) -> u32 {
        let column = self.column(a.min(b) as usize);
        (column.start + self.rows[column].partition_point(|&row| row < a.max(b))) as u32
    }
}

/// Memory for ordering.
#[derive(Clone, Debug, Default)]
pub(crate) struct Orderer {
    /// By body slot: its node in the graph at hand.
    pub(crate) nodes: Vec<u32>,
    pub(crate) edges: Vec<[u32; 2]>,
    neighbors: Vec<Vec<u32>>,
    /// Count of neighbours, time of entry, node. Ties go to the oldest, so a chain is eaten from both ends in turn,
    /// and the processor can work on the two at once.
    queue: BinaryHeap<Reverse<(u32, u32, u32)>>,
}

impl Orderer {
    pub(crate) fn order(&mut self, count: usize, edges: &[[u32; 2]], pattern: &mut Pattern) {
        self.neighbors.resize_with(self.neighbors.len().max(count), Vec::new);
        let neighbors = &mut self.neighbors[..count];
        neighbors.iter_mut().for_each(Vec::clear);
        for &[a, b] in edges {
            neighbors[a as usize].push(b);
            neighbors[b as usize].push(a);
        }
        self.queue.clear();
        for (node, list) in (0..).zip(&mut *neighbors) {
            list.sort_unstable();
            list.dedup();
            self.queue.push(Reverse((list.len() as u32, node, node)));
        }
        let Pattern { ranks, starts, rows, updates } = pattern;
        [&mut *ranks, starts, rows, updates].into_iter().for_each(Vec::clear);
        ranks.resize(count, NONE);
        let mut time = count as u32;
        while let Some(Reverse((degree, _, node))) = self.queue.pop() {
            if ranks[node as usize] != NONE || neighbors[node as usize].len() != degree as usize {
                continue;
            }
            ranks[node as usize] = starts.len() as u32;
            let first = rows.len();
            starts.push(first as u32);
            rows.append(&mut neighbors[node as usize]);
            for &neighbor in &rows[first..] {
                let list = &mut neighbors[neighbor as usize];
                if let Ok(index) = list.binary_search(&node) {
                    list.remove(index);
                }
                for &other in rows[first..].iter().filter(|&&other| other != neighbor) {
                    if let Err(index) = list.binary_search(&other) {
                        list.insert(index, other);
                    }
                }
                time += 1;
                self.queue.push(Reverse((list.len() as u32, time, neighbor)));
            }
        }
        starts.push(rows.len() as u32);
        rows.iter_mut().for_each(|row| *row = ranks[*row as usize]);
        starts.windows(2).for_each(|column| rows[column[0] as usize..column[1] as usize].sort_unstable());
        for rank in 0..count {
            let column = pattern.column(rank);
            for (earlier, later) in
                column.clone().flat_map(|earlier| (earlier + 1..column.end).map(move |later| (earlier, later)))
            {
                pattern.updates.push(pattern.block(pattern.rows[earlier], pattern.rows[later]));
            }
        }
    }
}
