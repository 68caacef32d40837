/// Says which shapes may collide: two do when each one's group has a bit in the other's mask.
///
/// ```
/// use jostle2d_collision::Filter;
///
/// const GROUND: u32 = 1;
/// const PLAYERS: u32 = 2;
/// let player = Filter::new(PLAYERS, GROUND);
/// assert!(player.collides_with(Filter::default()) && !player.collides_with(player));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    group: u32,
    mask: u32,
}

impl Default for Filter {
    /// In group 1, and colliding with every group.
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}

impl Filter {
    /// A member of the groups in `group`, which collides with those in `mask`.
    pub const fn new(group: u32, mask: u32) -> Self {
        Self { group, mask }
    }

    /// The groups that the shape is in, a bit each.
    pub const fn group(self) -> u32 {
        self.group
    }

    /// The groups that the shape collides with, a bit each.
    pub const fn mask(self) -> u32 {
        self.mask
    }

    /// Whether shapes with these filters collide.
    #[inline]
    pub const fn collides_with(self, other: Self) -> bool {
        (self.group & other.mask != 0) & (other.group & self.mask != 0)
    }
}
