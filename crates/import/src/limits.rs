//! How much a level may ask for. A short file can ask for a lot, by compression or by using one part many times.

use crate::error::{Error, Result};

/// Levels of elements. The readers go down them by recursion, and this many fit on a small stack.
pub(crate) const DEEPEST: usize = 128;

/// In pixels: the largest coordinate. At any scale that is allowed, it stays within what the engine takes.
pub(crate) const FARTHEST: f64 = 1e9;

/// Of all files, unpacked. A template or an element counts each time that it is used.
pub(crate) const BYTES: Allowance = Allowance::new(64 << 20, "a level must hold at most 64 MiB of text");

/// A map of 4,096 by 4,096, for which the reader needs about half a gigabyte.
pub(crate) const CELLS: Allowance = Allowance::new(1 << 24, "the tile layers must have at most 16,777,216 cells");

/// The reader keeps some hundred bytes for each, used or not.
pub(crate) const TILES: Allowance = Allowance::new(1_000_000, "the tilesets must have at most 1,000,000 tiles");

/// As in a scene file. A grid spans the box around its tiles, however far apart they are.
pub(crate) const GRID_CELLS: Allowance = Allowance::new(64_000_000, "the grids must span at most 64,000,000 cells");

/// As in a scene file. Each becomes about one piece in the world.
pub(crate) const CORNERS: Allowance =
    Allowance::new(2_000_000, "a level must have at most 2,000,000 vertices and tiles at a surface");

/// Each may become a body. An element counts each time that it is used.
pub(crate) const ELEMENTS: Allowance = Allowance::new(500_000, "a drawing must have at most 500,000 elements");

/// Some seconds of work: every rule is tried on every element.
pub(crate) const STYLE_TESTS: Allowance =
    Allowance::new(200_000_000, "the style sheets must need at most 200,000,000 tests of an element");

/// What is left of a limit.
#[derive(Debug)]
pub(crate) struct Allowance {
    left: u64,
    refusal: &'static str,
}

impl Allowance {
    const fn new(left: u64, refusal: &'static str) -> Self {
        Self { left, refusal }
    }

    pub(crate) fn left(&self) -> u64 {
        self.left
    }

    pub(crate) fn spend(&mut self, amount: impl TryInto<u64>) -> Result<()> {
        let left = amount.try_into().ok().and_then(|amount| self.left.checked_sub(amount));
        self.left = left.ok_or_else(|| Error::new(self.refusal))?;
        Ok(())
    }
}
